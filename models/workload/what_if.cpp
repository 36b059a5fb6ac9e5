#include "models/workload/what_if.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "models/settings/setting_path.h"
#include "models/text/either.h"
#include "models/text/period.h"
#include "models/text/text.h"
#include "models/text/units.h"
#include "proto/scenario.pb.h"

namespace headroom {
namespace {

/// Only `*` and `?` are special: LSF's jobs have names like `123[4]`.
bool fits(const std::string& pattern, const std::string& name) {
  if (pattern.find_first_of("*?") == std::string::npos) return pattern == name;
  std::string escaped;
  for (const char c : pattern) escaped.append(c == '[' || c == '\\' ? "\\" : "") += c;
  return fnmatch(escaped.c_str(), name.c_str(), 0) == 0;
}

/// `prod` and `root.prod` are one queue.
std::string without_root(const std::string& queue) {
  constexpr std::string_view kRoot = "root.";
  return queue.starts_with(kRoot) ? queue.substr(kRoot.size()) : queue;
}

bool fits_queue(const std::string& pattern, const std::string& queue) {
  return fits(without_root(pattern), without_root(queue)) || (pattern.starts_with('*') && fits(pattern, queue));
}

auto find_queue(const auto& by_queue, const std::string& queue) {
  auto found = by_queue.find(queue);
  if (found == by_queue.end()) found = by_queue.find(without_root(queue));
  return found == by_queue.end() ? by_queue.find("root." + queue) : found;
}

bool has_queue(const std::vector<std::string>& queues, const std::string& queue) {
  return std::ranges::count(queues, without_root(queue), without_root) > 0;
}

struct Test {
  const std::vector<std::string>& patterns;
  std::string_view name;
  bool (*matches)(const std::string& pattern, const std::string& name) = fits;

  [[nodiscard]] bool passes() const {
    return std::ranges::any_of(patterns,
                               [&](const std::string& pattern) { return matches(pattern, std::string(name)); });
  }
};

std::array<Test, 5> tests_of(const JobFilter& filter, const Trace& trace, const Job& job) {
  return {{{filter.queues, trace.names[job.queue], fits_queue},
           {filter.users, trace.names[job.user]},
           {filter.names, trace.names[job.name]},
           {filter.projects, trace.names[job.project]},
           {filter.jobs, trace.id_of(job)}}};
}

bool are_new(const std::string& users) { return !users.empty() && parse_either(users, "same", "new") == "new"; }

/// Slurm reads `60` as minutes and `60:00` as minutes and seconds, which other durations here do not.
Time parse_cap(const std::string& text) {
  const Time cap = parse_period(text);
  const auto colons = std::ranges::count(text, ':');
  if (is_letter(trim(text).back()) || colons == 2 || (colons == 1 && text.find('-') != text.npos)) return cap;
  throw InputError(fmt::format("'{:.80}' needs a unit, as in 60m or 12h, since Slurm would read it as minutes", text));
}

class WhatIfReader {
 public:
  WhatIfReader(const pb::Scenario& settings, int source, int log, const Trace& trace)
      : message_(settings.traces(source)),
        path_(SettingPath(settings, "traces").item(source, message_.name())),
        source_(log),
        trace_(trace) {}

  [[nodiscard]] WhatIf read(const TimeZone& zone) const {
    const Time zero = trace_.dated && !trace_.jobs.empty() ? trace_.jobs.front().submit : 0;
    const auto time = [&](const std::string& text) { return parse_time(text, zero, zone); };
    WhatIf what_if{.from = take("from", message_.from(), time, 0),
                   .to = take("to", message_.to(), time, kNever),
                   .warm_up = take("warm_up", message_.warm_up(), parse_duration, 0),
                   .only = read_filter(message_.only(), path_ / "only"),
                   .except = read_filter(message_.except(), path_ / "except"),
                   .new_names = {message_.rename_queues().begin(), message_.rename_queues().end()},
                   .load = message_.has_load() ? message_.load() : 1,
                   .new_users = (path_ / "load_users").parse([&] { return are_new(message_.load_users()); }),
                   .jitter = take("jitter", message_.jitter(), parse_duration, 0),
                   .seed = static_cast<std::uint64_t>(message_.seed()),
                   .limits = read_limits()};
    if (what_if.to <= what_if.from) throw InputError((path_ / "to").say("it is not after 'from'"));
    if (!what_if.new_names.empty() || !message_.queue_load().empty()) read_queues(what_if);
    return what_if;
  }

 private:
  Time take(const char* key, const std::string& text, auto parser, Time otherwise) const {
    return text.empty() ? otherwise : (path_ / key).parse([&] { return parser(text); });
  }

  [[nodiscard]] TimeLimits read_limits() const {
    TimeLimits limits{.cap = take("limit_cap", message_.limit_cap(), parse_cap, kNever),
                      .restart_overhead = take("restart_overhead", message_.restart_overhead(), parse_duration, 0)};
    if (message_.has_limit_factor()) limits.factor = message_.limit_factor();
    if (limits.restart_overhead >= limits.cap)
      throw InputError((path_ / "restart_overhead").say("it is not shorter than limit_cap, so no job would get on"));
    return limits;
  }

  /// Each once, of this log's jobs.
  [[nodiscard]] std::vector<std::string> names_in(NameId Job::* field) const {
    std::set<std::string_view> names;
    for (const Job& job : trace_.jobs) {
      if (job.source == source_) names.insert(field != nullptr ? trace_.names[job.*field] : trace_.id_of(job));
    }
    return {names.begin(), names.end()};
  }

  [[noreturn]] static void refuse_unknown(const SettingPath& path, const std::string& name,
                                          const std::vector<std::string>& names) {
    throw InputError(path.say(fmt::format("no job of this trace has '{}'{}", name, did_you_mean(name, names))));
  }

  [[nodiscard]] JobFilter read_filter(const pb::JobFilter& filter, const SettingPath& path) const {
    const auto patterns = [&](const char* key, const auto& list, NameId Job::* field) {
      const std::vector<std::string> names = list.empty() ? std::vector<std::string>() : names_in(field);
      for (const std::string& pattern : list) {
        const auto matches = field == &Job::queue ? fits_queue : fits;
        if (std::ranges::none_of(names, [&](const std::string& name) { return matches(pattern, name); }))
          refuse_unknown(path / key, pattern, names);
      }
      return std::vector<std::string>(list.begin(), list.end());
    };
    return {patterns("queues", filter.queues(), &Job::queue), patterns("users", filter.users(), &Job::user),
            patterns("names", filter.names(), &Job::name), patterns("projects", filter.projects(), &Job::project),
            patterns("jobs", filter.jobs(), nullptr)};
  }

  void read_queues(WhatIf& what_if) const {
    std::vector<std::string> queues = names_in(&Job::queue);
    for (const auto& [name, new_name] : what_if.new_names) {
      const SettingPath path = path_ / "rename_queues" / name;
      if (name != "*" && !has_queue(queues, name)) refuse_unknown(path, name, queues);
      if (new_name.empty()) throw InputError(path.say("the new name is empty"));
    }
    for (std::string& queue : queues) queue = std::string(what_if.renamed(queue));
    for (const auto& entry : std::map(message_.queue_load().begin(), message_.queue_load().end())) {
      const SettingPath path = path_ / "queue_load" / entry.first;
      if (!has_queue(queues, entry.first)) refuse_unknown(path, entry.first, queues);
      what_if.queue_load[entry.first] = parse_number(entry.second);
    }
  }

  const pb::TraceFile& message_;
  SettingPath path_;
  std::uint32_t source_;
  const Trace& trace_;
};

}  // namespace

bool JobFilter::matches_all(const Trace& trace, const Job& job) const {
  return std::ranges::all_of(tests_of(*this, trace, job),
                             [](const Test& test) { return test.patterns.empty() || test.passes(); });
}

bool JobFilter::matches_any(const Trace& trace, const Job& job) const {
  return std::ranges::any_of(tests_of(*this, trace, job), &Test::passes);
}

const std::string& WhatIf::renamed(const std::string& queue) const {
  auto found = find_queue(new_names, queue);
  if (found == new_names.end()) found = new_names.find("*");
  return found == new_names.end() ? queue : found->second;
}

std::optional<double> WhatIf::own_load(const std::string& queue) const {
  const auto own = find_queue(queue_load, queue);
  return own == queue_load.end() ? std::nullopt : std::optional(own->second);
}

std::vector<WhatIf> read_what_ifs(const pb::Scenario& settings, const Trace& trace, const TimeZone& zone) {
  std::vector<WhatIf> what_ifs;
  what_ifs.reserve(settings.traces_size());
  for (const int first : trace.first_of_log) {
    const int source = static_cast<int>(what_ifs.size());
    const WhatIf& own = what_ifs.emplace_back(WhatIfReader(settings, source, first, trace).read(zone));
    if (own == WhatIf() || own == what_ifs[first]) continue;
    throw InputError(SettingPath(settings, "traces")
                         .item(source, settings.traces(source).name())
                         .say(fmt::format("{} is read as one log with {}, so set its changes on traces.{}",
                                          settings.traces(source).file(), settings.traces(first).file(), first)));
  }
  return what_ifs;
}

}  // namespace headroom
