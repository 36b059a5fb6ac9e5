#include "models/readers/builders/trace_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "models/values/limits.h"
#include "models/values/stage_graph.h"

namespace headroom {
namespace {

template <typename List>
void put_in_order(List& items, const std::vector<std::uint32_t>& order) {
  List ordered;
  // NOLINTNEXTLINE(performance-inefficient-vector-operation): PackedRows has no `reserve`.
  for (const std::uint32_t item : order) ordered.push_back(items[item]);
  items = std::move(ordered);
}

}  // namespace

TraceBuilder::TraceBuilder(const ResourceTypes& resources) {
  trace_.resources = resources;
  name_index_.number("", [](NameId) { return ""; });
}

void TraceBuilder::begin_file(const std::string& path, std::uint32_t log, bool by_rules, JobSource kind) {
  sources_.push_back({path, static_cast<JobId>(trace_.jobs.size()), by_rules, log, kind});
  job_index_ = {};
}

const TraceBuilder::Source& TraceBuilder::source_of(JobId job) const {
  return *(std::ranges::upper_bound(sources_, job, {}, &Source::first_job) - 1);
}

Origin TraceBuilder::origin_of(StageId stage) const {
  return {source_of(trace_.stages[stage].job).path, lines_[stage]};
}

void TraceBuilder::refuse(StageId stage, std::string_view why) const {
  throw InputError(origin_of(stage), fmt::format("job '{:.80}' {}", trace_.id_of(trace_.stages[stage].job), why));
}

void TraceBuilder::refuse_record(std::string_view why) const { throw InputError({sources_.back().path, line_}, why); }

NameId TraceBuilder::intern(std::string_view name) {
  if (name.empty()) return 0;
  const NameId id = name_index_.number(name, [&](NameId known) -> std::string_view { return trace_.names[known]; });
  if (id == trace_.names.size()) trace_.names.emplace_back(name);
  return id;
}

std::uint32_t TraceBuilder::intern(const OptionsRecord& record) {
  SlurmOptions options = record.rest;
  options.qos = intern(record.qos);
  options.features = intern(record.features);
  options.reservation = intern(record.reservation);
  options.gpu_type = intern(record.gpu_type);
  const auto [entry, added] = option_index_.try_emplace(options, trace_.options.size());
  if (added) trace_.options.push_back(options);
  return entry->second;
}

void TraceBuilder::add(int line, const JobRecord& job, const StageRecord& record) {
  line_ = line;
  const JobId known = known_job(job.id);
  const JobId id = known == kNone ? trace_.jobs.size() : known;
  std::uint32_t stages = 0;
  const auto take_record = [&](Job& held) {
    merge(id, held, job);
    stages = ++held.stages.count;
  };
  if (known == kNone) {
    Job added{.id = trace_.keep_id(job.id), .submit = kNever, .source = sources_.back().log};
    added.stages.first = lines_.size();
    take_record(added);
    trace_.jobs.push_back(added);
  } else {
    trace_.jobs.change(id, take_record);
  }
  lines_.push_back(line);
  trace_.stages.push_back(stage_of(record, id, stages));
}

void TraceBuilder::replace(StageId id, int line, const JobRecord& job, const StageRecord& record) {
  line_ = line;
  const JobId own = trace_.stages[id].job;
  trace_.jobs.change(own, [&](Job& held) {
    held = {.id = held.id, .submit = kNever, .stages = held.stages, .source = held.source};
    merge(own, held, job);
  });
  trace_.stages.set(id, stage_of(record, own, 1));
}

void TraceBuilder::remove_jobs_of(std::span<const StageId> stages) {
  if (stages.empty()) return;
  std::vector<bool> gone(trace_.jobs.size());
  for (const StageId stage : stages) gone[trace_.stages[stage].job] = true;
  placed_.resize(trace_.jobs.size());
  remove_jobs(gone);
  job_index_ = {};
}

Stage TraceBuilder::stage_of(const StageRecord& record, JobId job, std::uint32_t stages_in_job) {
  Stage stage = record.stage;
  stage.job = job;
  stage.name = intern(record.name);
  stage.label = intern(record.label);
  stage.recorded_hosts = intern(record.recorded_hosts);
  stage.after = {static_cast<std::uint32_t>(trace_.dependencies.size()),
                 static_cast<std::uint32_t>(record.after.size())};
  for (const std::string_view name : record.after) trace_.dependencies.push_back(intern(name));
  set_durations(stage, record.durations);
  check_limits(stage, stages_in_job);
  return stage;
}

JobId TraceBuilder::known_job(std::string_view id) {
  const JobId first = sources_.back().first_job;
  const JobId found =
      job_index_.find(id, trace_.jobs.size() - first, [&](JobId known) { return trace_.id_of(first + known); });
  return found == kNone ? kNone : first + found;
}

bool TraceBuilder::file_has_job(std::string_view id) { return known_job(id) != kNone; }

void TraceBuilder::merge(JobId id, Job& job, const JobRecord& record) {
  const auto agree = [&](auto& held, const auto& given, const auto& unset, std::string_view what) {
    if (given == unset || held == given) return;
    if (held != unset) {
      refuse_record(
          fmt::format("job '{:.80}' has another {} on an earlier row (it begins on line {}); the rows of "
                      "one job must agree, and different jobs need different names",
                      trace_.id_of(job), what, lines_[job.stages.first]));
    }
    held = given;
  };
  const auto agree_on_name = [&](NameId& held, std::string_view given, std::string_view what) {
    if (!given.empty() && trace_.names[held] != given) agree(held, intern(given), NameId{0}, what);
  };
  agree(job.submit, record.submit, kNever, "submit");
  agree_on_name(job.user, record.user, "user");
  agree_on_name(job.queue, record.queue, "queue");
  agree_on_name(job.name, record.name, "name");
  agree_on_name(job.project, record.project, "project");
  agree(job.priority, record.priority, std::nullopt, "priority");
  agree(job.deadline, record.deadline, kNever, "deadline");
  agree(job.recorded_start, record.recorded_start, kNever, "recorded_start");
  agree(job.recorded_end, record.recorded_end, kNever, "recorded_end");
  agree(job.held, record.held, Time{0}, "held");
  agree(job.cancelled, record.cancelled, kNever, "cancelled");
  agree(job.options, intern(record.options), std::uint32_t{0}, "qos, features or other option of sbatch");
  job.warm_up |= record.warm_up;
  job.from_totals |= record.from_totals;
  if (!record.placed) return;
  placed_.resize(std::max<std::size_t>(placed_.size(), id + 1));
  agree(placed_[id], record.placed, std::nullopt, "placed");
}

void TraceBuilder::set_durations(Stage& stage, std::span<const Time> durations) {
  if (stage.kind == StageKind::kMaster) {
    if (stage.tasks != 1) refuse_record(fmt::format("a 'master' stage is one task, not {}", stage.tasks));
    if (stage.after.count != 0) refuse_record("a 'master' stage starts first, so it can have no 'after'");
    if (stage.think_time != 0) refuse_record("a 'master' stage starts at once, so it has no 'think_time'");
    return;
  }
  if (stage.startup + stage.shutdown != 0) refuse_record("only a 'master' stage has a 'startup' or a 'shutdown'");
  if (durations.empty()) refuse_record("this stage has no duration; only a 'master' stage needs none");
  if (durations.size() != 1 && std::ssize(durations) != stage.tasks) {
    refuse_record(
        fmt::format("there are {} durations for {} tasks; give one, or one a task", durations.size(), stage.tasks));
  }
  const auto [shortest, longest] = std::ranges::minmax(durations);
  stage.duration = std::max<Time>(longest, 1);
  if (shortest == longest) return;
  stage.durations = {static_cast<std::uint32_t>(trace_.durations.size()), static_cast<std::uint32_t>(stage.tasks)};
  for (const Time duration : durations) trace_.durations.push_back(std::max<Time>(duration, 1));
}

void TraceBuilder::check_limits(const Stage& stage, std::uint32_t stages_in_job) {
  try {
    size_.add(stage, stages_in_job);
  } catch (const InputError& error) {
    refuse_record(error.what());
  }
}

Trace TraceBuilder::finish() && {
  job_index_ = {};
  group_stages();
  stage_named_.assign(trace_.names.size(), kNone);
  for (JobId job = 0; job < trace_.jobs.size(); ++job) {
    check_stages(job);
    for (const StageId stage : trace_.stages_of(job)) resolve_dependencies(stage);
    complete(job);
  }
  measure_jobs();
  sort_jobs();
  return std::move(trace_);
}

/// Brings the stages of each job together, in file order.
void TraceBuilder::group_stages() {
  if (std::ranges::is_sorted(trace_.stages, {}, [](const Stage& stage) { return stage.job; })) return;
  std::vector<StageId> next_of_job;
  StageId first = 0;
  trace_.jobs.change_all([&](Job& job) {
    job.stages.first = first;
    next_of_job.push_back(first);
    first += job.stages.count;
  });
  std::vector<StageId> order(trace_.stages.size());
  for (StageId id = 0; id < order.size(); ++id) order[next_of_job[trace_.stages[id].job]++] = id;
  put_in_order(lines_, order);
  put_in_order(trace_.stages, order);
}

void TraceBuilder::check_stages(JobId job) {
  const Slice stages = trace_.jobs[job].stages;
  bool has_master = false;
  for (const StageId id : trace_.stages_of(job)) {
    const Stage& stage = trace_.stages[id];
    if (stage.kind == StageKind::kMaster && std::exchange(has_master, true)) refuse(id, "has a second 'master' stage");
    const StageId namesake = std::exchange(stage_named_[stage.name], id);
    if (stage.name != 0 && namesake != kNone && namesake >= stages.first) {
      refuse(id, fmt::format("has a stage '{:.80}' already, on line {}; rename one", trace_.names[stage.name],
                             lines_[namesake]));
    }
  }
  if (has_master && stages.count == 1 && trace_.stages[stages.first].own_time() == 0) {
    refuse(stages.first, "has only a 'master' stage; add a row for its tasks, or give it a 'startup'");
  }
}

void TraceBuilder::resolve_dependencies(StageId id) {
  const Stage& stage = trace_.stages[id];
  const std::span after = std::span(trace_.dependencies).subspan(stage.after.first, stage.after.count);
  for (StageId& earlier : after) {
    const std::string& name = trace_.names[earlier];
    earlier = stage_named_[earlier];
    if (earlier != kNone && trace_.stages[earlier].job == stage.job) continue;
    std::vector<std::string> names;
    for (const StageId other : trace_.stages_of(stage.job)) names.push_back(trace_.names[trace_.stages[other].name]);
    refuse(id, fmt::format("has no stage '{:.80}' to wait for{}", name, did_you_mean(name, names)));
  }
  // Every stage waits for the master to start, and none can wait for it to end.
  const auto end = std::remove_if(after.begin(), after.end(),
                                  [&](StageId earlier) { return trace_.stages[earlier].kind == StageKind::kMaster; });
  std::sort(after.begin(), end);
  const std::size_t count = std::unique(after.begin(), end) - after.begin();
  if (count < after.size()) trace_.stages.change(id, [&](Stage& own) { own.after.count = count; });
}

bool TraceBuilder::was_placed(JobId job) const {
  const std::optional<bool> said = job < placed_.size() ? placed_[job] : std::nullopt;
  return said.value_or(trace_.jobs[job].recorded_start != kNever);
}

void TraceBuilder::complete(JobId id) {
  const Job& job = trace_.jobs[id];
  if (job.submit == kNever) refuse(job.stages.first, "has no submit time");
  if (job.cancelled < job.submit) refuse(job.stages.first, "is cancelled before it is submitted");
  const bool placed = was_placed(id) && !source_of(id).by_rules;
  if (job.user != 0 && job.queue != 0 && !placed) return;
  trace_.jobs.change(id, [&](Job& own) {
    if (own.user == 0) own.user = intern("user");
    if (own.queue == 0) own.queue = intern("default");
    own.placed |= placed;
  });
}

void TraceBuilder::measure_jobs() {
  if (const std::vector<StageId> cycle = find_critical_paths(trace_); !cycle.empty()) {
    std::string names;
    for (const StageId stage : cycle) names += trace_.names[trace_.stages[stage].name] + " after ";
    refuse(cycle[0], fmt::format("has stages that wait for each other: {:.400}{}", names,
                                 trace_.names[trace_.stages[cycle[0]].name]));
  }
  for (const Job& job : trace_.jobs) {
    if (job.critical_path <= kMaxDuration) continue;
    refuse(job.stages.first, fmt::format("would run past the limit of {} days", kMaxDuration / kDay));
  }
}

/// Stages stay where they are: only their jobs' numbers change.
void TraceBuilder::sort_jobs() {
  if (std::ranges::is_sorted(trace_.jobs, {}, [](const Job& job) { return job.submit; })) return;
  std::vector<Time> submits;
  submits.reserve(trace_.jobs.size());
  for (const Job& job : trace_.jobs) submits.push_back(job.submit);
  std::vector<JobId> order(submits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](JobId job) { return submits[job]; });
  std::vector<JobId> places(order.size());
  for (JobId place = 0; place < order.size(); ++place) places[order[place]] = place;
  trace_.stages.change_all([&](Stage& stage) { stage.job = places[stage.job]; });
  put_in_order(trace_.jobs, order);
}

}  // namespace headroom
