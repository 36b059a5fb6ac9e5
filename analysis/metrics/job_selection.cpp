#include "analysis/metrics/job_selection.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "models/text/diagnostics.h"
#include "models/text/text.h"
#include "models/text/units.h"
#include "models/values/limits.h"

namespace headroom {

void JobSelection::add(std::string_view condition) {
  const std::string key = lower(trim(condition.substr(0, condition.find('='))));
  const std::string value(trim(condition.substr(condition.find('=') + 1)));
  const std::map<std::string, NameId Job::*> facts{
      {"user", &Job::user}, {"name", &Job::name}, {"project", &Job::project}, {"job", nullptr}};
  if (key == "width") {
    set_width(value);
  } else if (facts.contains(key)) {
    patterns_.emplace_back(facts.at(key), boost::replace_all_copy(value, "[", "\\["));
  } else {
    throw InputError(fmt::format("jobs cannot be selected by '{}', only by user, name, project, job or width", key));
  }
  text_ += key + "=" + value + ":";
}

void JobSelection::set_width(std::string_view range) {
  const std::size_t dash = range.find('-');
  const auto bound = [](std::string_view text, std::int64_t open) {
    return trim(text).empty() ? open : parse_integer(trim(text), 0, kMaxTasks);
  };
  least_width_ = bound(range.substr(0, dash), 0);
  most_width_ = bound(range.substr(dash + 1), INT64_MAX);
}

bool JobSelection::has(const Trace& trace, JobId id) const {
  const Job& job = trace.jobs[id];
  for (const auto& [fact, pattern] : patterns_) {
    // A job with no name goes by its id, as in `explain`.
    const bool by_id = fact == nullptr || (fact == &Job::name && job.name == 0);
    const std::string text(by_id ? trace.id_of(job) : trace.names[job.*fact]);
    if (fnmatch(pattern.c_str(), text.c_str(), 0) != 0) return false;
  }
  std::int64_t width = 0;
  for (const StageId stage : trace.stages_of(id)) width = std::max<std::int64_t>(width, trace.stages[stage].tasks);
  return width >= least_width_ && width <= most_width_;
}

}  // namespace headroom
