#include "models/readers/lsb_acct_record.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "models/diagnostics.h"
#include "models/limits.h"
#include "models/text.h"
#include "models/units.h"

namespace headroom {
namespace {

constexpr std::int64_t kAnyInteger = std::numeric_limits<std::int64_t>::max();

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

  std::string_view next() {
    if (done()) throw InputError(fmt::format("it ends after {} fields", taken_));
    ++taken_;
    const bool quoted = at_string();
    const std::size_t length = quoted ? string_length() : std::ranges::find_if(rest_, is_blank) - rest_.begin();
    const std::string_view field = quoted ? rest_.substr(1, length - 2) : rest_.substr(0, length);
    rest_ = trim(rest_.substr(length));
    return field;
  }

  std::string_view string() {
    if (!done() && !at_string()) throw InputError(fmt::format("field {} is not a string in quotes", taken_ + 1));
    return next();
  }
  std::int64_t integer(std::int64_t least, std::int64_t most) { return parse_integer(next(), least, most); }
  double number() { return parse_number(next()); }
  Time time() { return std::max<Time>(integer(-1, kMaxTime / kSecond), 0) * kSecond; }
  std::int64_t count() { return integer(0, kMaxTasksPerStage); }

  void skip(std::int64_t fields) {
    for (; fields > 0; --fields) next();
  }

 private:
  [[nodiscard]] std::size_t string_length() const {
    for (std::size_t at = rest_.find('"', 1); at != rest_.npos; at = rest_.find('"', at + 2)) {
      if (at + 1 == rest_.size() || rest_[at + 1] != '"') return at + 1;
    }
    throw InputError(fmt::format("field {} has no closing quote", taken_));
  }

  std::string_view rest_;
  int taken_ = 0;
};

/// A host is listed once for each slot, or with SHORT_EVENTFILE as `4*host`.
std::int64_t take_slots(Fields& fields) {
  std::int64_t slots = 0;
  for (std::int64_t hosts = fields.count(); hosts > 0; --hosts) {
    const std::string_view host = fields.string();
    const std::size_t star = host.find('*');
    slots += star == host.npos ? 1 : parse_integer(host.substr(0, star), 0, kMaxTasksPerStage);
  }
  return slots;
}

void take_submission(Fields& fields, bool is_volclava, JobFinish& job) {
  constexpr std::int64_t kHasPostExec = 0x40000000;
  job.end = fields.time();
  job.job_id = fields.next();
  parse_integer(job.job_id, 0, kAnyInteger);
  fields.skip(1);  // userId
  const std::int64_t options = fields.integer(-kAnyInteger, kAnyInteger);
  job.processors = static_cast<std::int32_t>(fields.count());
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
  job.slots_held = take_slots(fields);
  fields.skip(1);  // jStatus
  job.host_factor = fields.number();
  job.name = fields.string();
  fields.string();  // command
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

}  // namespace

JobFinish parse_job_finish(std::string_view line, bool unended) {
  Fields fields(line);
  fields.skip(1);
  const std::string_view written = fields.string();
  const std::int64_t version = parse_integer(written.substr(0, written.find('.')), 0, kAnyInteger);
  const bool is_volclava = version >= 20 && version <= 22;
  JobFinish job;
  take_submission(fields, is_volclava, job);
  take_execution(fields, job);
  if (version < 9 || is_volclava) return job;
  try {
    take_tail(fields, job);
  } catch (const InputError&) {
    if (unended) throw;
    job.tail_is_unread = true;
  }
  return job;
}

}  // namespace headroom
