#include "models/workload/what_if.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "models/setting_path.h"
#include "models/text.h"
#include "models/units.h"
#include "proto/scenario.pb.h"

namespace headroom {
namespace {

constexpr double kMostLoad = 1000;

bool fits(const std::string& pattern, const std::string& name) {
  return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

struct Test {
  const std::vector<std::string>& patterns;
  const std::string& name;

  [[nodiscard]] bool passes() const {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return fits(pattern, name); });
  }
};

std::array<Test, 5> tests_of(const JobFilter& filter, const Trace& trace, const Job& job) {
  return {{{filter.queues, trace.names[job.queue]},
           {filter.users, trace.names[job.user]},
           {filter.names, trace.names[job.name]},
           {filter.projects, trace.names[job.project]},
           {filter.jobs, job.id}}};
}

double checked_load(double load) {
  if (load >= 0 && load <= kMostLoad) return load;
  throw InputError(fmt::format("{} is not between 0 and {}; 1.5 is half as many jobs again", load, kMostLoad));
}

bool are_new(const std::string& users) {
  if (users.empty() || lower(users) == "same" || lower(users) == "new") return lower(users) == "new";
  throw InputError(fmt::format("'{}' is neither same nor new", users));
}

class WhatIfReader {
 public:
  WhatIfReader(const pb::Scenario& settings, int source, const Trace& trace)
      : message_(settings.traces(source)),
        path_(SettingPath(settings, "traces").item(source, message_.name())),
        source_(source),
        trace_(trace) {}

  [[nodiscard]] WhatIf read(const TimeZone& zone) const {
    const Time zero = trace_.dated && !trace_.jobs.empty() ? trace_.jobs.front().submit : 0;
    const auto time = [&](const std::string& text) { return parse_time(text, zero, zone); };
    WhatIf what_if{
        .from = take("from", message_.from(), time, 0),
        .to = take("to", message_.to(), time, kNever),
        .warm_up = take("warm_up", message_.warm_up(), parse_duration, 0),
        .only = read_filter(message_.only(), path_ / "only"),
        .except = read_filter(message_.except(), path_ / "except"),
        .new_names = {message_.rename_queues().begin(), message_.rename_queues().end()},
        .load = (path_ / "load").parse([&] { return message_.has_load() ? checked_load(message_.load()) : 1; }),
        .new_users = (path_ / "load_users").parse([&] { return are_new(message_.load_users()); }),
        .jitter = take("jitter", message_.jitter(), parse_duration, 0),
        .seed = static_cast<std::uint64_t>(message_.seed())};
    if (what_if.to <= what_if.from) throw InputError((path_ / "to").say("it is not after 'from'"));
    if (!what_if.new_names.empty() || !message_.queue_load().empty()) read_queues(what_if);
    return what_if;
  }

 private:
  Time take(const char* key, const std::string& text, auto parser, Time otherwise) const {
    return text.empty() ? otherwise : (path_ / key).parse([&] { return parser(text); });
  }

  /// Each once, of this file's jobs.
  [[nodiscard]] std::vector<std::string> names_in(NameId Job::* field) const {
    std::set<std::string_view> names;
    for (const Job& job : trace_.jobs) {
      if (job.source == source_) names.insert(field != nullptr ? trace_.names[job.*field] : job.id);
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
        if (std::ranges::none_of(names, [&](const std::string& name) { return fits(pattern, name); }))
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
      if (name != "*" && std::ranges::count(queues, name) == 0) refuse_unknown(path, name, queues);
      if (new_name.empty()) throw InputError(path.say("the new name is empty"));
    }
    for (std::string& queue : queues) queue = std::string(what_if.renamed(queue));
    for (const auto& entry : std::map(message_.queue_load().begin(), message_.queue_load().end())) {
      const SettingPath path = path_ / "queue_load" / entry.first;
      if (std::ranges::count(queues, entry.first) == 0) refuse_unknown(path, entry.first, queues);
      what_if.queue_load[entry.first] = path.parse([&] { return checked_load(parse_number(entry.second)); });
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
  auto found = new_names.find(queue);
  if (found == new_names.end()) found = new_names.find("*");
  return found == new_names.end() ? queue : found->second;
}

std::vector<WhatIf> read_what_ifs(const pb::Scenario& settings, const Trace& trace, const TimeZone& zone) {
  std::vector<WhatIf> what_ifs;
  what_ifs.reserve(settings.traces_size());
  for (int source = 0; source < settings.traces_size(); ++source)
    what_ifs.push_back(WhatIfReader(settings, source, trace).read(zone));
  return what_ifs;
}

}  // namespace headroom
