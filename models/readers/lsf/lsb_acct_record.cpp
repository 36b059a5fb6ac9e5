#include "models/readers/lsf/lsb_acct_record.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <limits>

#include "models/text/diagnostics.h"
#include "models/text/text.h"
#include "models/text/units.h"
#include "models/values/limits.h"

namespace headroom {
namespace {

constexpr std::int64_t kAnyInteger = std::numeric_limits<std::int64_t>::max();

bool is_field_end(std::string_view rest) { return rest.empty() || is_blank(rest[0]); }

bool is_before_string(std::string_view rest) { return is_field_end(rest) && trim(rest).starts_with('"'); }

/// The 19 numbers of a job's usage take more room than this.
bool is_before_usage(std::string_view rest) {
  const auto in_numbers = [](char c) { return is_digit(c) || is_blank(c) || c == '.' || c == '-'; };
  return is_field_end(rest) && std::ranges::all_of(rest.substr(0, 32), in_numbers);
}

/// Hands out the fields of a line in turn.
class Fields {
 public:
  explicit Fields(std::string_view line) : rest_(trim(line)) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] bool at_string() const { return rest_.starts_with('"'); }
  [[nodiscard]] bool at_number() const {
    const std::string_view word = rest_.substr(0, rest_.find(' '));
    return !word.empty() && std::ranges::all_of(word, [](char c) { return is_digit(c) || c == '-'; });
  }

  /// `may_follow` tells whether a text may come after a string.
  std::string_view next(bool (*may_follow)(std::string_view) = is_field_end) {
    if (done()) throw InputError(fmt::format("it ends after {} fields", taken_));
    ++taken_;
    const bool quoted = at_string();
    const std::size_t length =
        quoted ? string_length(may_follow) : std::ranges::find_if(rest_, is_blank) - rest_.begin();
    const std::string_view field = quoted ? rest_.substr(1, length - 2) : rest_.substr(0, length);
    rest_ = trim(rest_.substr(length));
    return field;
  }

  std::string_view string(bool (*may_follow)(std::string_view) = is_field_end) {
    if (!done() && !at_string()) throw InputError(fmt::format("field {} is not a string in quotes", taken_ + 1));
    return next(may_follow);
  }
  std::int64_t integer(std::int64_t least, std::int64_t most) { return parse_integer(next(), least, most); }
  double number() { return parse_number(next()); }
  Time time() { return std::max<Time>(integer(-1, kMaxTime / kSecond), 0) * kSecond; }
  std::int64_t count() { return integer(0, kMaxTasksPerStage); }

  void skip(std::int64_t fields) {
    for (; fields > 0; --fields) next();
  }
  /// For fields that a record may lack. False if there is none after them.
  bool skip_optional(std::int64_t fields) {
    for (; fields > 0 && !done(); --fields) next();
    return !done();
  }

 private:
  /// LSF doubles the quotes in a string, but not all of its descendants do. Then only what follows shows its end.
  [[nodiscard]] std::size_t string_length(bool (*may_follow)(std::string_view)) const {
    std::size_t at = rest_.find('"', 1);
    while (at != rest_.npos && rest_.substr(at + 1).starts_with('"')) at = rest_.find('"', at + 2);
    if (at != rest_.npos && may_follow(rest_.substr(at + 1))) return at + 1;
    for (at = rest_.find('"', 1); at != rest_.npos; at = rest_.find('"', at + 1)) {
      if (may_follow(rest_.substr(at + 1))) return at + 1;
    }
    throw InputError(fmt::format("field {} has no closing quote", taken_));
  }

  std::string_view rest_;
  int taken_ = 0;
};

/// A host is listed once for each task, or with SHORT_EVENTFILE as `4*host`. Gives the number of tasks.
std::int32_t take_hosts(Fields& fields, JobFinish::Hosts& hosts) {
  std::int32_t total = 0;
  for (std::int64_t listed = fields.count(); listed > 0; --listed) {
    const std::string_view text = fields.string();
    const std::size_t star = text.find('*');
    const std::string_view host = text.substr(star + 1);
    const auto tasks = static_cast<std::int32_t>(
        star == text.npos ? 1 : parse_integer(text.substr(0, star), 0, kMaxTasksPerStage - total));
    if (hosts.empty() || hosts.back().host != host) hosts.push_back({host});
    hosts.back().tasks += tasks;
    total += tasks;
  }
  if (total > kMaxTasksPerStage) throw InputError("its hosts are past the limit");
  return total;
}

void take_submission(Fields& fields, bool is_volclava, JobFinish& job) {
  constexpr std::int64_t kHasPostExec = 0x40000000;
  job.end = fields.time();
  job.job_id = fields.next();
  parse_integer(job.job_id, 0, kAnyInteger);
  fields.skip(1);  // userId
  const std::int64_t options = fields.integer(-kAnyInteger, kAnyInteger);
  job.tasks = static_cast<std::int32_t>(fields.count());
  job.submit = fields.time();
  job.begin = fields.time();
  job.deadline = fields.time();
  job.start = fields.time();
  job.user = fields.string();
  job.queue = fields.string();
  job.requirement = fields.string();
  job.dependency = fields.string();
  fields.skip(is_volclava && (options & kHasPostExec) != 0 ? 8 : 7);  // preExecCmd to jobFile
  fields.skip(fields.count());                                        // askedHosts
}

void take_execution(Fields& fields, JobFinish& job) {
  if (const std::int32_t tasks = take_hosts(fields, job.hosts); tasks > 0) job.tasks = tasks;
  fields.skip(1);  // jStatus
  job.host_factor = fields.number();
  job.name = fields.string(is_before_string);
  fields.string(is_before_usage);  // command
  job.cpu_seconds = fields.number();
  job.cpu_seconds += fields.number();
  fields.skip(17);  // The other usage numbers.
  fields.string();  // mailUser
  job.project = fields.string();
  fields.skip(3);                          // exitStatus, maxNumProcessors, loginShell
  if (fields.at_string()) fields.skip(1);  // timeEvent, which OpenLava's descendants leave out
  job.index = fields.integer(-1, kAnyInteger);
  job.peak_kib = fields.number();
  fields.skip(1);  // maxRSwap
}

/// Builds differ in how many numbers a host's usage has, so the run limit is found from the string that follows it.
void take_tail(Fields& fields, JobFinish& job) {
  fields.skip(21);                  // inFileSpool to jobDescription
  fields.skip(2 * fields.count());  // submitExt
  std::int64_t hosts = fields.count();
  std::array<std::string_view, 3> last;  // runLimit, options3, avgMem
  while (hosts > 0 || !fields.at_string()) {
    if (!fields.at_number()) --hosts;
    last = {last[1], last[2], fields.next()};
  }
  job.run_limit = parse_integer(last[0], -1, kMaxTime / kSecond) * kSecond;
  job.effective_requirement = fields.string();
}

/// LSF 9 and 10 added these one by one, so a record may end before any of them.
void take_later_fields(Fields& fields, JobFinish& job) {
  if (!fields.skip_optional(9)) return;  // srcCluster to outdir
  job.run_time = fields.time();
  if (fields.done()) return;
  fields.string();                                                         // subcwd
  if (fields.done() || !fields.skip_optional(2 * fields.count())) return;  // networkAlloc
  fields.string();                                                         // affinity
  if (!fields.skip_optional(5)) return;                                    // serial_job_energy to gflops
  JobFinish::Hosts allocated;
  job.slots = take_hosts(fields, allocated);
  if (fields.done()) return;
  if (const Time seconds = fields.integer(-1, kMaxTime / kSecond); seconds >= 0) job.ineligible = seconds * kSecond;
}

}  // namespace

JobFinish parse_job_finish(std::string_view line, bool unended) {
  Fields fields(line);
  fields.skip(1);
  const std::string_view written = fields.string();
  const std::int64_t version = parse_integer(written.substr(0, written.find('.')), 0, kAnyInteger);
  const bool is_volclava = version >= 20 && version <= 22;
  JobFinish job{.version = written};
  take_submission(fields, is_volclava, job);
  take_execution(fields, job);
  if (version < 9 || is_volclava) return job;
  try {
    job.tail_is_unread = true;
    take_tail(fields, job);
    job.tail_is_unread = false;
    take_later_fields(fields, job);
  } catch (const InputError&) {
    if ((unended && job.tail_is_unread) || has_odd_quotes(line)) throw;
  }
  return job;
}

JobFinish::Hosts JobFinish::hosts_of(std::int32_t first, std::int32_t count) const {
  Hosts parts;
  std::int32_t task = 0;
  for (const OnHost& each : hosts) {
    const std::int32_t tasks = std::min(task + each.tasks, first + count) - std::max(task, first);
    if (tasks > 0) parts.push_back({each.host, tasks});
    task += each.tasks;
  }
  std::ranges::sort(parts, {}, &OnHost::host);
  Hosts merged;
  for (const OnHost& part : parts) {
    if (merged.empty() || merged.back().host != part.host) merged.push_back({part.host});
    merged.back().tasks += part.tasks;
  }
  return merged;
}

std::string unquote(std::string_view written) {
  std::string text(written);
  if (written.find('"') != written.npos) boost::replace_all(text, R"("")", R"(")");
  return text;
}

bool has_odd_quotes(std::string_view line) { return std::ranges::count(line, '"') % 2 == 1; }

}  // namespace headroom
