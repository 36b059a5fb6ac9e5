#include "models/readers/lsf/lsb_acct.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "models/readers/builders/batch_log.h"
#include "models/readers/io/log_records.h"
#include "models/readers/lsf/lsb_acct_record.h"
#include "models/readers/lsf/lsb_acct_request.h"
#include "models/readers/lsf/lsb_acct_unit.h"
#include "models/readers/open_record.h"
#include "models/settings/setting_path.h"
#include "models/text/text.h"
#include "models/text/units.h"
#include "models/values/limits.h"
#include "proto/scenario.pb.h"

namespace headroom {
namespace {

constexpr std::string_view kJobFinish = "\"JOB_FINISH\"";
constexpr double kKibInMib = 1024;

/// What the scenario says of the site whose log it is. A file's own options come first.
struct Site {
  explicit Site(TraceContext& context)
      : memory_unit(context.options.take("memory_unit", parse_memory_unit)),
        memory_per(context.options.take("memory_per", parse_reserved_per)),
        reference_cpuf(context.options.take("reference_cpuf", parse_reference_cpuf)) {
    if (context.settings == nullptr) return;
    const pb::Batch& batch = context.settings->batch();
    const SettingPath path(*context.settings, "batch");
    if (!memory_unit && !batch.memory_unit().empty())
      memory_unit = (path / "memory_unit").parse([&] { return parse_memory_unit(batch.memory_unit()); });
    if (!memory_per && !batch.memory_per().empty())
      memory_per = (path / "memory_per").parse([&] { return parse_reserved_per(batch.memory_per()); });
    for (int position = 0; position < batch.queues_size(); ++position) {
      const pb::BatchQueue& queue = batch.queues(position);
      (path / "queues").item(position, queue.name()).parse([&] { check_requirement(queue.requirement()); });
      requirements.emplace(queue.name(), queue.requirement());
    }
  }

  [[nodiscard]] std::string_view requirement_of(std::string_view queue) const {
    const auto found = requirements.find(queue);
    return found == requirements.end() ? "" : found->second;
  }

  std::optional<double> memory_unit;
  std::optional<ReservedPer> memory_per;
  std::optional<double> reference_cpuf;
  std::map<std::string_view, std::string_view> requirements;  ///< By queue.
};

/// The requests for memory that have no unit, of one version of LSF. Logs that were joined may be of several sites.
struct BareMemory {
  MemoryUnitVote vote;
  std::deque<std::pair<std::size_t, double>> stages;  ///< The position of each, and the number for one task.
};

bool begins_record(std::string_view line) {
  const std::size_t end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789", 1);
  return line.starts_with('"') && end > 1 && end != line.npos && line.substr(end).starts_with("\" \"") &&
         line.size() > end + 3 && is_digit(line[end + 3]);
}

std::int32_t count_of(const JobFinish::Hosts& hosts) { return std::max(static_cast<std::int32_t>(hosts.size()), 1); }

/// `4*a,2*b`, or with equal shares `a,b`.
std::string list_of(const JobFinish::Hosts& hosts, bool with_tasks) {
  std::string list;
  for (const auto& [host, tasks] : hosts) {
    if (!list.empty()) list += ',';
    if (with_tasks && tasks > 1 && hosts.size() > 1) list += fmt::format("{}*", tasks);
    list += host;
  }
  return list;
}

class LsbAcct {
 public:
  explicit LsbAcct(TraceContext& context)
      : context_(context), import_(context.import), log_(context), site_(context), open_(import_) {}

  void read(LineReader& lines) {
    origin_ = lines.origin();
    read_log_records(lines, import_, [&](std::string_view line) { return take(line, lines); }, [&] { add(lines); });
    open_.abandon();
  }

  /// Only the whole log shows the unit.
  void settle_memory_unit() {
    for (const auto& [version, bare] : bare_memory_) {
      const std::string_view name = bare.vote.unit();
      const double unit = parse_memory_unit(name);
      for (const auto& [id, number] : bare.stages) {
        const double memory = std::min<double>(number * unit, kMaxAmount);
        context_.builder.stages().change(id, [&](Stage& stage) { log_.ask(stage, "memory", memory, origin_); });
      }
      import_.note(
          fmt::format("rusage[mem] has no unit, and is taken as {} {}; give lsf.conf to --config, or set "
                      "options.memory_unit, to be sure.",
                      name, name == "MB" ? "by LSF's default" : "since that fits what the jobs used"));
    }
  }

 private:
  /// False until a record is whole.
  bool take(std::string_view line, const LineReader& lines) {
    if (open_.is_open() && begins_record(trim(line))) open_.abandon();
    if (open_.is_open()) {
      open_.append(line, lines.line());
      return (has_odd_quotes(line) || lines.unended()) && parse(open_.close(), lines.unended());
    }
    try {
      return parse(line, lines.unended());
    } catch (const InputError&) {
      if (lines.unended() || !has_odd_quotes(line) || !begins_record(trim(line))) throw;
      open_.append(line, lines.line());
      return false;
    }
  }

  bool parse(std::string_view line, bool unended) {
    line = trim(line);
    if (line.empty() || line[0] == '#') return false;
    if (!line.starts_with(kJobFinish)) {
      if (line[0] != '"' || line.find("\" \"") == line.npos) throw InputError("it does not begin with a record's type");
      flaw_ = "not a JOB_FINISH record";
      return true;
    }
    job_ = parse_job_finish(line, unended);
    flaw_ = why_unusable();
    if (!flaw_.empty()) return true;
    guesses_.clear();
    read_job();
    read_gangs();
    check_limits(run_);
    return true;
  }

  [[nodiscard]] std::string_view why_unusable() const {
    if (job_.start == 0) return "never started";
    if (job_.submit == 0) return "no submit time";
    return job_.tasks == 0 ? "no processor count" : "";
  }

  void guess(std::string_view rule) {
    if (std::ranges::count(guesses_, rule) == 0) guesses_.push_back(rule);
  }

  void read_job() {
    id_ = job_.index > 0 ? fmt::format("{}[{}]", job_.job_id, job_.index) : std::string(job_.job_id);
    name_ = unquote(job_.name);
    const Time span = job_.end - job_.start;
    run_ = {.job = {.id = id_,
                    .submit = job_.submit,
                    .user = job_.user,
                    .queue = job_.queue,
                    .name = name_,
                    .project = job_.project,
                    .deadline = job_.deadline > 0 ? job_.deadline : kNever,
                    .recorded_start = job_.start,
                    .recorded_end = job_.end},
            .eligible = std::max(job_.begin, std::min(job_.submit + job_.ineligible.value_or(0), job_.start)),
            .run_time = job_.run_time > 0 ? std::min(job_.run_time, span) : span,
            .limit = job_.run_limit};
    if (site_.reference_cpuf && job_.host_factor > 0) run_.speed = job_.host_factor / *site_.reference_cpuf;
    if (job_.cpu_seconds >= 0) run_.cpu_time = std::llrint(std::min<double>(job_.cpu_seconds * kSecond, kMaxWork));
    if (job_.peak_kib > 0) run_.peak_memory = job_.peak_kib / kKibInMib;
    if (job_.tail_is_unread) guess("its last fields are in no known layout, so it has no run limit");
    if (!job_.dependency.empty() && !job_.ineligible)
      guess("it depended on other jobs, but may start from its submission");
  }

  /// The terms of a compound requirement take the job's tasks in turn, and the last takes all that are left.
  void read_gangs() {
    const Requirement requirement(job_.requirement, job_.effective_requirement, site_.requirement_of(job_.queue));
    if (requirement.alternative_is_unknown)
      guess("its record does not say which of its alternative requirements it got, so it asks for the first");
    bare_gangs_.clear();
    bare_total_ = 0;
    std::int32_t first = 0;
    for (const RequirementTerm& term : requirement.terms) {
      const std::int32_t left = job_.tasks - first;
      const std::int32_t tasks =
          term.tasks == 0 || &term == &requirement.terms.back() ? left : std::min(term.tasks, left);
      if (tasks > 0) read_gang(term, tasks, job_.hosts_of(first, tasks));
      first += tasks;
    }
    if (run_.gangs.size() > 1)
      guess("its requirement is compound, so each term is a stage, which may start without the others");
  }

  std::int32_t tasks_per_host(const RequirementTerm& term, std::int32_t tasks) {
    const std::optional<std::string_view> span = tasks > 1 ? term.span() : std::nullopt;
    if (!span || value_in(*span, "hosts") == "-1") return 0;
    if (value_in(*span, "hosts") == "1") return tasks;
    const std::string_view tile = value_in(*span, "ptile");
    if (!tile.empty() && is_digit(tile[0]))
      return std::min(static_cast<std::int32_t>(parse_integer(tile, 0, kMaxTasksPerStage)), tasks);
    guess("its span is neither hosts=1 nor ptile=N, so its slots may lie anywhere");
    return 0;
  }

  void read_gang(const RequirementTerm& term, std::int32_t tasks, const JobFinish::Hosts& ran_on) {
    std::int32_t hosts = count_of(ran_on);
    // A task holds several slots where it has a host to itself, or is bound to several cores.
    BatchGang gang{tasks, tasks_per_host(term, tasks), 1.0 * kCore * std::max(job_.slots, job_.tasks) / job_.tasks};
    if (gang.tasks_per_host > 0) hosts = (tasks + gang.tasks_per_host - 1) / gang.tasks_per_host;
    const std::optional<Reserved> memory = term.reserved("mem");
    const std::optional<Reserved> gpus = term.reserved("ngpus_physical");
    const ReservedPer memory_per =
        memory ? memory->per.value_or(site_.memory_per.value_or(kPerHost)) : ReservedPer::kJob;
    const ReservedPer gpus_per = gpus ? gpus->per.value_or(kPerHost) : ReservedPer::kJob;
    if (gang.tasks_per_host > 0 && tasks % gang.tasks_per_host != 0 &&
        (memory_per == kPerHost || gpus_per == kPerHost)) {
      guess("its slots do not divide evenly among its hosts, so each host is one task, with an equal share");
      gang.make_one_task_a_host(hosts);
    }
    const auto in_all = [&](const Reserved& amount, ReservedPer per) {
      return amount.number * (per == ReservedPer::kJob ? 1 : (per == kPerHost ? hosts : tasks));
    };
    if (gpus) gang.gpu = in_all(*gpus, gpus_per) * kPerCount / gang.tasks;
    if (memory) {
      gang.memory = in_mib(*memory, in_all(*memory, memory_per)) / gang.tasks;
      if (tasks > 1 && !memory->per && !site_.memory_per)
        guess("rusage[mem] is taken as for each host; lsb.params or options.memory_per may say task or job");
    } else if (run_.peak_memory) {
      gang.memory = *run_.peak_memory * tasks / job_.tasks / gang.tasks;
      guess("it reserved no memory, so it asks for the most that it used");
    }
    gang.hosts = list_of(ran_on, gang.tasks == tasks);
    run_.gangs.push_back(std::move(gang));
  }

  /// Of the gang that is being read. An amount whose unit is not known yet stays as it is.
  double in_mib(const Reserved& memory, double amount) {
    if (!memory.unit.empty()) return amount * parse_memory_unit(memory.unit);
    if (site_.memory_unit) return amount * *site_.memory_unit;
    bare_gangs_.push_back(run_.gangs.size());
    bare_total_ += amount;
    return amount;
  }

  void add(const LineReader& lines) {
    origin_.line = lines.line();
    if (!flaw_.empty()) return import_.drop(flaw_, origin_.line);
    context_.clock.date(job_.submit, origin_.file, origin_.line);
    if (log_.add(run_, origin_) == kNone) return;
    for (const std::string_view rule : guesses_) import_.guess(rule, origin_.line);
    if (bare_gangs_.empty()) return;
    BareMemory& bare = bare_memory_[std::string(job_.version)];
    const std::int32_t hosts = count_of(job_.hosts_of(0, job_.tasks));
    bare.vote.add(bare_total_ / hosts, run_.peak_memory.value_or(0) / hosts);
    const std::size_t first = context_.builder.stages().size() - run_.gangs.size();
    for (const std::size_t gang : bare_gangs_) bare.stages.emplace_back(first + gang, run_.gangs[gang].memory);
  }

  static constexpr ReservedPer kPerHost = ReservedPer::kHost;

  TraceContext& context_;
  Import& import_;
  BatchLog log_;
  Site site_;
  OpenRecord open_;
  Origin origin_;
  std::map<std::string, BareMemory> bare_memory_;  ///< By version.

  // Of the record that is being read.
  JobFinish job_;
  BatchRun run_;
  std::string id_;
  std::string name_;
  std::string_view flaw_;
  std::vector<std::string_view> guesses_;  ///< They count only if the run is kept.
  std::vector<std::size_t> bare_gangs_;    ///< Those whose memory has no unit,
  double bare_total_ = 0;                  ///< and its sum.
};

}  // namespace

bool is_lsb_acct(std::string_view start) {
  return std::ranges::any_of(split(start, "\r\n"), [](std::string_view line) {
    line = trim(line);
    return line.starts_with(kJobFinish) && trim(line.substr(kJobFinish.size())).starts_with('"');
  });
}

void read_lsb_acct(LineReader& lines, TraceContext& context) {
  LsbAcct reader(context);
  for (LineReader* file = &lines; file != nullptr; file = context.next_file()) reader.read(*file);
  reader.settle_memory_unit();
  context.import.note("of a job's resource requirement, only mem, ngpus_physical and span are replayed.");
}

double parse_reference_cpuf(std::string_view text) {
  if (const double factor = parse_number(text); factor > 0) return factor;
  throw InputError(fmt::format("'{}' is not above 0", text));
}

}  // namespace headroom
