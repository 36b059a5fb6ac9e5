#include "models/workload/reshape.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "models/text/units.h"
#include "models/values/limits.h"
#include "models/values/random.h"
#include "models/values/trace_size.h"
#include "models/workload/what_if.h"
#include "proto/scenario.pb.h"

namespace headroom {
namespace {

/// A job of the new workload.
struct Pick {
  JobId job;
  std::int32_t copy;  ///< From 2; the original is 1.
  Time submit;
  NameId user;
  NameId queue;
  bool warm_up = false;
};
using Picks = std::vector<Pick>;

/// What a random number is for. Each has its own, so that one setting never disturbs another's draws.
enum class Purpose : std::uint8_t { kChoice, kTime, kJitter };

/// A random rank for each place in a row, such that the lowest ranks are spread evenly over every stretch of it: each
/// pair of neighbours has one rank in the lower half, each four have one in the lowest quarter, and so on.
std::uint64_t even_rank(std::uint64_t place, int bits, std::uint64_t seed) {
  std::uint64_t rank = 0;
  for (; bits > 0; --bits, place >>= 1U) {
    std::uint64_t state = seed + (place >> 1U << 6U) + bits;
    rank = rank << 1U | ((place ^ draw(state)) & 1U);
  }
  return rank;
}

/// How many of the sorted times lie in the stretch of that length, counted from `hour`, that has `time`.
double count_beside(const std::vector<Time>& times, Time time, Time hour, Time length) {
  const Time from = time - (time - hour) % length;
  return static_cast<double>(std::ranges::lower_bound(times, from + length) - std::ranges::lower_bound(times, from));
}

/// The shortest stretch around `time` that has more of its hour's submissions than chance explains; else the hour.
Time burst_length(const std::vector<Time>& times, Time time, Time hour) {
  const double others = count_beside(times, time, hour, kHour) - 1;
  for (const Time length : {kSecond, 10 * kSecond, kMinute, 5 * kMinute, 15 * kMinute}) {
    const double expected = others * static_cast<double>(length) / kHour;
    if (count_beside(times, time, hour, length) - 1 > expected + 3 * std::sqrt(expected) + 1) return length;
  }
  return kHour;
}

class Reshaper {
 public:
  Reshaper(const Trace& trace, const TimeZone& zone)
      : old_(trace),
        zone_(zone),
        new_{.resources = trace.resources,
             .durations = trace.durations,
             .options = trace.options,
             .names = trace.names,
             .dated = trace.dated,
             .imports = trace.imports} {
    for (NameId id = 0; id < trace.names.size(); ++id) name_ids_.emplace(trace.names[id], id);
  }

  /// Returns what it did, in sentences.
  std::vector<std::string> add(std::uint32_t source, const WhatIf& what_if) {
    what_if_ = &what_if;
    said_.clear();
    Picks picks = select(source);
    if (picks.empty()) return said_;
    for (const auto& [name, new_name] : what_if.new_names)
      said_.push_back(fmt::format("the queue {} is renamed {}.", name, new_name));
    first_ = picks.front().submit;
    last_ = picks.back().submit;
    drew_lots_ = false;
    copied_ = false;
    if (what_if.load != 1 || !what_if.queue_load.empty()) picks = scale(picks);
    if (what_if.warm_up > 0) mark_warm_up(picks);
    if (what_if.jitter > 0) jitter(picks);
    note_idle_settings();
    picks_.insert(picks_.end(), picks.begin(), picks.end());
    return said_;
  }

  Trace finish() && {
    std::ranges::sort(picks_, {}, [](const Pick& pick) { return std::tuple(pick.submit, pick.copy, pick.job); });
    for (const Pick& pick : picks_) append(pick);
    std::unordered_set<std::string_view> ids;
    for (const Job& job : new_.jobs) {
      const std::string_view id = new_.id_of(job);
      if (id.find('~') == std::string::npos || ids.insert(id).second) continue;
      throw InputError(fmt::format(
          "a copy would be named '{}', which the trace has already; set the load on the original trace", id));
    }
    return std::move(new_);
  }

 private:
  NameId intern(const std::string& name) {
    const auto [entry, added] = name_ids_.try_emplace(name, new_.names.size());
    if (added) new_.names.push_back(name);
    return entry->second;
  }

  /// It hangs on the job's name alone, and not on the draws for other jobs.
  [[nodiscard]] std::uint64_t random_state(const Pick& pick, Purpose purpose) const {
    std::uint64_t state =
        what_if_->seed << 32U | static_cast<std::uint64_t>(pick.copy) << 2U | static_cast<std::uint64_t>(purpose);
    return draw(state) ^ stable_hash(old_.id_of(pick.job));
  }

  Picks select(std::uint32_t source) {
    const WhatIf& what_if = *what_if_;

    Picks picks;
    std::size_t all = 0;
    for (JobId id = 0; id < old_.jobs.size(); ++id) {
      const Job& job = old_.jobs[id];
      if (job.source != source) continue;
      ++all;
      if (job.submit < what_if.from - what_if.warm_up || job.submit >= what_if.to) continue;
      if (!what_if.only.matches_all(old_, job) || what_if.except.matches_any(old_, job)) continue;
      picks.push_back({id, 1, job.submit, job.user, intern(what_if.renamed(old_.names[job.queue])), job.warm_up});
    }
    if (picks.size() < all)
      said_.push_back(fmt::format("the window and the filters keep {} of its {} jobs.", picks.size(), all));
    return picks;
  }

  Picks scale(const Picks& originals) {
    std::map<NameId, std::pair<double, Picks>> groups;  // A queue with a load of its own, or kNone for all the others.
    std::int64_t stages = 0;
    for (const Pick& pick : originals) {
      const std::optional<double> own_load = what_if_->own_load(new_.names[pick.queue]);
      auto& [load, own] = groups[own_load ? pick.queue : kNone];
      load = own_load.value_or(what_if_->load);
      own.push_back(pick);
      stages += old_.jobs[pick.job].stages.count * static_cast<std::int64_t>(std::ceil(load));
    }
    if (stages > kMaxStages) throw InputError(fmt::format("the load would pass the limit of {} stages", kMaxStages));
    list_submissions(originals);
    Picks picks;
    for (const auto& [queue, group] : groups) scale_group(group.second, group.first, picks);
    const auto copies = std::ranges::count_if(picks, [](const Pick& pick) { return pick.copy > 1; });
    const auto removed = std::ssize(originals) - (std::ssize(picks) - copies);
    copied_ = copies > 0;
    if (removed + copies == 0) said_.emplace_back("the load changes nothing, as the count of jobs is rounded.");
    if (removed > 0) said_.push_back(fmt::format("the load removes {} of its jobs.", removed));
    if (copies > 0) {
      said_.push_back(fmt::format("the load adds {} copies of its jobs, named JOB~2 and on, from {} users.", copies,
                                  what_if_->new_users ? "new" : "the same"));
    }
    return picks;
  }

  /// Each round of copies takes the jobs in an order of its own, so a higher load contains a lower one.
  void scale_group(const Picks& originals, double load, Picks& picks) {
    auto wanted = static_cast<std::size_t>(std::llround(load * static_cast<double>(originals.size())));
    drew_lots_ |= wanted != 0 && wanted != originals.size();
    for (std::int32_t copy = 1; wanted > 0; ++copy) {
      std::vector<std::pair<double, std::size_t>> order = turns(originals, copy);
      order.resize(std::min(order.size(), wanted));
      wanted -= order.size();
      for (const auto& [turn, index] : order)
        picks.push_back(copy == 1 ? originals[index] : copy_of(originals[index], copy));
    }
  }

  /// The jobs in a random order, with each queue's spaced evenly through it from a random first place. So any first
  /// part gives each queue its share at all times, and a small queue a fair chance of a job.
  [[nodiscard]] std::vector<std::pair<double, std::size_t>> turns(const Picks& originals, std::int32_t copy) const {
    std::map<NameId, std::vector<std::pair<std::uint64_t, std::size_t>>> queues;
    for (std::size_t index = 0; index < originals.size(); ++index)
      queues[originals[index].queue].emplace_back(0, index);
    std::vector<std::pair<double, std::size_t>> order;
    order.reserve(originals.size());
    for (auto& [queue, lots] : queues) {
      Pick first = originals[lots.front().second];
      first.copy = copy;
      std::uint64_t state = random_state(first, Purpose::kChoice);
      const std::uint64_t seed = draw(state);
      const int bits = static_cast<int>(std::bit_width(lots.size())) + 1;
      std::uint64_t in_row = draw(state) % std::bit_ceil(lots.size());
      for (auto& [lot, index] : lots) lot = even_rank(in_row++, bits, seed);
      std::ranges::sort(lots);
      double place = std::ldexp(static_cast<double>(draw(state) >> 40U), -24);
      for (const auto& [lot, index] : lots) order.emplace_back(place++ / static_cast<double>(lots.size()), index);
    }
    std::ranges::sort(order);
    return order;
  }

  void note_idle_settings() {
    if (what_if_->seed != 0 && !drew_lots_ && what_if_->jitter == 0)
      said_.emplace_back("seed has no effect, as there is no jitter and no load that picks or copies jobs.");
    if (what_if_->new_users && !copied_) said_.emplace_back("load_users has no effect, as no load copies a job.");
  }

  void list_submissions(const Picks& originals) {
    submissions_.clear();
    for (const Pick& pick : originals) {
      for (const NameId queue : {pick.queue, kNone}) submissions_[queue].push_back(pick.submit);
    }
  }

  /// In the same hour, and in the same burst of its queue or of all queues, so that peaks grow with the load.
  Pick copy_of(Pick pick, std::int32_t copy) {
    pick.copy = copy;
    if (what_if_->new_users) pick.user = intern(fmt::format("{}~{}", new_.names[pick.user], copy));
    const Time hour = pick.submit - (zone_.wall_clock(pick.submit) + kDay) % kHour;
    const Time length = std::min(burst_length(submissions_[pick.queue], pick.submit, hour),
                                 burst_length(submissions_[kNone], pick.submit, hour));
    const Time from = pick.submit - (pick.submit - hour) % length;
    std::uint64_t state = random_state(pick, Purpose::kTime);
    pick.submit = draw_between(state, std::max(from, first_), std::min(from + length - 1, last_));
    return pick;
  }

  void mark_warm_up(Picks& picks) {
    const Time end = what_if_->from > 0 ? what_if_->from : first_ + what_if_->warm_up;
    for (Pick& pick : picks) pick.warm_up = pick.submit < end;
  }

  /// A user's new times are dealt to their jobs in the old order.
  void jitter(Picks& picks) {
    std::ranges::sort(picks, {},
                      [](const Pick& pick) { return std::tuple(pick.user, pick.submit, pick.copy, pick.job); });
    std::vector<std::pair<NameId, Time>> times;
    times.reserve(picks.size());
    for (const Pick& pick : picks) {
      std::uint64_t state = random_state(pick, Purpose::kJitter);
      times.emplace_back(pick.user, draw_between(state, std::max<Time>(pick.submit - what_if_->jitter, 0),
                                                 pick.submit + what_if_->jitter));
    }
    std::ranges::sort(times);
    for (std::size_t index = 0; index < picks.size(); ++index) picks[index].submit = times[index].second;
    said_.push_back(fmt::format("submissions are moved by up to {}, with seed {}.", format_duration(what_if_->jitter),
                                static_cast<std::int32_t>(what_if_->seed)));
  }

  void append(const Pick& pick) {
    const Job& original = old_.jobs[pick.job];
    const auto id = static_cast<JobId>(new_.jobs.size());
    Job job = original;
    for (Time* time : {&job.deadline, &job.recorded_start, &job.recorded_end, &job.cancelled}) {
      if (*time != kNever) *time = std::max<Time>(*time + pick.submit - original.submit, 0);
    }
    const std::string_view name = old_.id_of(original);
    job.id = pick.copy > 1 ? new_.keep_id(fmt::format("{}~{}", name, pick.copy)) : new_.keep_id(name);
    if (pick.copy > 1) job.recorded_start = job.recorded_end = kNever;  // It has no history.
    job.submit = pick.submit;
    job.user = pick.user;
    job.queue = pick.queue;
    job.warm_up = pick.warm_up;
    job.stages.first = new_.stages.size();
    new_.jobs.push_back(job);
    for (const Stage& stage : old_.own_stages(original)) {
      size_.add(stage, job.stages.count);
      Stage added = stage;
      added.job = id;
      added.after.first = new_.dependencies.size();
      new_.stages.push_back(added);
      for (const StageId earlier : old_.after(stage))
        new_.dependencies.push_back(earlier - original.stages.first + job.stages.first);
    }
  }

  const Trace& old_;
  const TimeZone& zone_;
  Trace new_;
  std::unordered_map<std::string, NameId> name_ids_;
  Picks picks_;
  TraceSize size_;

  // Of the file in hand.
  const WhatIf* what_if_ = nullptr;
  Time first_ = 0;
  Time last_ = 0;
  bool drew_lots_ = false;
  bool copied_ = false;
  std::map<NameId, std::vector<Time>> submissions_;  ///< By queue, and all of them under kNone.
  std::vector<std::string> said_;
};

void apply_time_limits(const pb::Scenario& settings, const std::vector<WhatIf>& what_ifs, Trace& trace,
                       Scenario& scenario) {
  std::vector<TimeLimits> limits(what_ifs.size());
  std::ranges::transform(what_ifs, limits.begin(), &WhatIf::limits);
  const std::vector<std::vector<std::string>> sentences = change_time_limits(trace, limits);
  for (int source = 0; source < settings.traces_size(); ++source) {
    if (std::cmp_not_equal(scenario.trace->first_of_log[source], source)) continue;
    for (const std::string& said : sentences[source])
      scenario.notes.push_back(settings.traces(source).file() + ": " + said);
  }
}

void note_warm_up(Scenario& scenario) {
  const PackedRows<Job>& jobs = scenario.trace->jobs;
  const auto warm = std::ssize(jobs) - scenario.trace->counted_jobs();
  if (warm == 0) return;
  if (warm == std::ssize(jobs))
    throw InputError("every job lies in the warm-up, so there is nothing to measure; shorten warm_up");
  scenario.notes.push_back(fmt::format("{} more jobs were a warm-up, and count in no figure but that of tasks.", warm));
}

}  // namespace

void reshape_workload(const pb::Scenario& settings, Scenario& scenario) {
  const std::vector<WhatIf> what_ifs = read_what_ifs(settings, *scenario.trace, scenario.timezone);
  if (std::ranges::count(what_ifs, WhatIf()) < std::ssize(what_ifs)) {
    Reshaper reshaper(*scenario.trace, scenario.timezone);
    for (int source = 0; source < settings.traces_size(); ++source) {
      if (std::cmp_not_equal(scenario.trace->first_of_log[source], source)) continue;
      for (const std::string& said : reshaper.add(source, what_ifs[source]))
        scenario.notes.push_back(settings.traces(source).file() + ": " + said);
    }
    Trace reshaped = std::move(reshaper).finish();
    if (reshaped.jobs.empty() && !scenario.trace->jobs.empty()) {
      throw InputError(fmt::format(
          "no job is left after the windows, filters and loads; the traces' submissions run from {} to {}",
          scenario.when(scenario.trace->jobs.front().submit), scenario.when(scenario.trace->jobs.back().submit)));
    }
    apply_time_limits(settings, what_ifs, reshaped, scenario);
    scenario.trace = std::make_shared<Trace>(std::move(reshaped));
  }
  note_warm_up(scenario);
}

Trace jittered(const Trace& trace, Time most, std::uint32_t seed) {
  Trace one_log = trace;
  one_log.jobs.change_all([](Job& job) { job.source = 0; });
  const TimeZone unused;
  const WhatIf what_if{.jitter = most, .seed = seed};
  Reshaper reshaper(one_log, unused);
  reshaper.add(0, what_if);
  return std::move(reshaper).finish();
}

}  // namespace headroom
