#include "models/readers/lsb_acct.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/limits.h"
#include "models/readers/batch_log.h"
#include "models/readers/log_records.h"
#include "models/readers/lsb_acct_record.h"
#include "models/text.h"
#include "models/units.h"

namespace headroom {
namespace {

constexpr std::string_view kJobFinish = "\"JOB_FINISH\"";
constexpr double kKibInMib = 1024;
constexpr double kMibInTib = 1 << 20;

/// In MiB.
double parse_memory_unit(std::string_view text) {
  std::string unit = lower(trim(text));
  if (unit.size() > 1 && (unit.substr(1) == "b" || unit.substr(1) == "ib")) unit.resize(1);
  const std::size_t power = unit.size() == 1 ? std::string_view("kmgt").find(unit[0]) : std::string::npos;
  if (power == std::string::npos) throw InputError(fmt::format("'{:.80}' is not KB, MB, GB or TB", text));
  return std::pow(kKibInMib, static_cast<double>(power) - 1);
}

enum class Per : std::uint8_t { kJob, kHost, kSlot };

Per parse_per(std::string_view text) {
  const std::string word = lower(trim(text));
  if (word == "job") return Per::kJob;
  if (word == "host") return Per::kHost;
  if (word == "slot" || word == "task") return Per::kSlot;
  throw InputError(fmt::format("'{:.80}' is not job, host or slot", text));
}

/// What `rusage[mem=4:duration=5]` has for the section `rusage[` and the key `mem`; empty if nothing.
std::string_view value_in(std::string_view requirement, std::string_view section, std::string_view key) {
  for (std::size_t at = requirement.find(section); at != requirement.npos; at = requirement.find(section)) {
    requirement.remove_prefix(at + section.size());
    const std::string_view body = requirement.substr(0, requirement.find(']'));
    requirement.remove_prefix(body.size());
    for (const std::string_view term : split(body, ",:|")) {
      const std::size_t equals = term.find('=');
      if (equals != term.npos && trim(term.substr(0, equals)) == key) return trim(term.substr(equals + 1));
    }
  }
  return "";
}

/// An amount in `rusage`: `4096`, `4G`, `2/task`, or phases such as `(400 50)`, of which the first counts.
struct Reserved {
  double number = 0;
  std::string_view unit;
  std::optional<Per> per;

  explicit Reserved(std::string_view text) {
    if (const std::size_t slash = text.find('/'); slash != text.npos) {
      per = parse_per(text.substr(slash + 1));
      text = text.substr(0, slash);
    }
    if (text.starts_with('(')) text = split(trim(text.substr(1)), " )")[0];
    const std::size_t digits = std::ranges::find_if(text, is_letter) - text.begin();
    number = parse_number(text.substr(0, digits));
    unit = text.substr(digits);
  }
};

class LsbAcct {
 public:
  explicit LsbAcct(TraceContext& context)
      : context_(context),
        import_(context.import),
        log_(context),
        memory_unit_(context.options.take("memory_unit", parse_memory_unit)),
        memory_per_(context.options.take("memory_per", parse_per)),
        reference_cpuf_(context.options.take("reference_cpuf", parse_reference_cpuf)) {}

  void read(LineReader& lines) {
    read_log_records(
        lines, import_, [&](std::string_view line) { return parse(line, lines.unended()); }, [&] { add(lines); });
  }

 private:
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
    run_.identity = std::hash<std::string_view>()(line);
    read_slots();
    read_memory();
    check_limits(run_);
    return true;
  }

  [[nodiscard]] std::string_view why_unusable() const {
    if (job_.start == 0) return "never started";
    if (job_.submit == 0) return "no submit time";
    return job_.processors == 0 ? "no processor count" : "";
  }

  void read_job() {
    name_ = job_.index > 0 ? fmt::format("{}[{}]", job_.job_id, job_.index) : std::string(job_.job_id);
    run_ = {.job = {.id = name_,
                    .submit = job_.submit,
                    .user = job_.user,
                    .queue = job_.queue,
                    .name = job_.name,
                    .project = job_.project,
                    .deadline = job_.deadline > 0 ? job_.deadline : kNever,
                    .recorded_start = job_.start,
                    .recorded_end = job_.end},
            .eligible = job_.begin,
            .duration = job_.end - job_.start,
            .limit = job_.run_limit,
            .slots = job_.processors};
    if (reference_cpuf_ && job_.host_factor > 0) {
      run_.duration = std::llrint(
          std::min(static_cast<double>(run_.duration) * job_.host_factor / *reference_cpuf_, 2.0 * kMaxDuration));
    }
    if (job_.cpu_seconds >= 0) run_.cpu_time = std::llrint(std::min<double>(job_.cpu_seconds * kSecond, kMaxWork));
    if (job_.tail_is_unread) guesses_.emplace_back("its last fields are in no known layout, so it has no run limit");
    if (!job_.dependency.empty()) {
      guesses_.emplace_back("it depended on other jobs, but may start from its submission");
    }
  }

  /// What the user asked for, or else what the queue added.
  [[nodiscard]] std::string_view required(std::string_view section, std::string_view key) const {
    const std::string_view value = value_in(job_.requirement, section, key);
    return value.empty() ? value_in(job_.effective_requirement, section, key) : value;
  }

  void read_slots() {
    if (job_.slots_held != job_.processors) {
      guesses_.emplace_back("its hosts list another number of slots, but it takes those that it asked for");
    }
    if (run_.slots > 1) read_span();
    const std::string_view gpus = required("rusage[", "ngpus_physical");
    if (gpus.empty()) return;
    const Reserved reserved(gpus);
    run_.gpu = reserved.number * 1000 / slots_in(reserved.per.value_or(Per::kHost));
  }

  void read_span() {
    for (const std::string_view requirement : {job_.requirement, job_.effective_requirement}) {
      const std::string_view tile = value_in(requirement, "span[", "ptile");
      if (value_in(requirement, "span[", "hosts") == "1") {
        run_.slots_per_host = run_.slots;
      } else if (!tile.empty() && is_digit(tile[0])) {
        run_.slots_per_host = static_cast<std::int32_t>(parse_integer(tile, 0, kMaxTasksPerStage));
      } else if (requirement.find("span[") != requirement.npos) {
        guesses_.emplace_back("its span is neither hosts=1 nor ptile=N, so its slots may lie anywhere");
      } else {
        continue;
      }
      return;
    }
  }

  [[nodiscard]] double slots_in(Per per) const {
    if (per == Per::kSlot) return 1;
    return per == Per::kHost && run_.slots_per_host > 0 ? std::min(run_.slots_per_host, run_.slots) : run_.slots;
  }

  void read_memory() {
    const double peak = std::min(job_.peak_kib / kKibInMib / run_.slots, 2.0 * kMaxAmount);
    if (peak > 0) run_.memory_used = std::llrint(peak);
    const std::string_view text = required("rusage[", "mem");
    if (text.empty()) {
      run_.memory = peak;
      if (peak > 0) guesses_.emplace_back("it reserved no memory, so it asks for the most that it used");
      return;
    }
    const Reserved reserved(text);
    const double unit = reserved.unit.empty() ? memory_unit_.value_or(1) : parse_memory_unit(reserved.unit);
    run_.memory = reserved.number * unit / slots_in(reserved.per.value_or(memory_per_.value_or(Per::kJob)));
    if (reserved.unit.empty() && !memory_unit_) {
      guesses_.emplace_back(run_.memory < kMibInTib
                                ? "rusage[mem] is taken as MB; options.memory_unit gives another unit"
                                : "rusage[mem] is taken as MB, which makes it over 1 TiB a slot; if "
                                  "the site counts in KB, set options.memory_unit");
    }
    if (run_.slots > 1 && !reserved.per && !memory_per_) {
      guesses_.emplace_back("rusage[mem] is taken as for the whole job; options.memory_per may say host or slot");
    }
  }

  void add(const LineReader& lines) {
    if (!flaw_.empty()) return import_.drop(flaw_, lines.line());
    context_.clock.date(job_.submit, lines.path(), lines.line());
    if (!log_.add(run_, lines)) return;
    for (const std::string_view rule : guesses_) import_.guess(rule, lines.line());
  }

  TraceContext& context_;
  Import& import_;
  BatchLog log_;
  std::optional<double> memory_unit_;
  std::optional<Per> memory_per_;
  std::optional<double> reference_cpuf_;
  JobFinish job_;
  BatchRun run_;
  std::string name_;
  std::string_view flaw_;
  std::vector<std::string_view> guesses_;  ///< They count only if the run is kept.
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
  context.import.note("of a job's resource requirement, only mem, ngpus_physical and span are replayed.");
}

double parse_reference_cpuf(std::string_view text) {
  if (const double factor = parse_number(text); factor > 0) return factor;
  throw InputError(fmt::format("'{}' is not above 0", text));
}

}  // namespace headroom
