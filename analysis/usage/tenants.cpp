#include "analysis/usage/tenants.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <unordered_map>

#include "analysis/metrics/metrics.h"
#include "analysis/metrics/supply.h"
#include "analysis/output/text_table.h"
#include "sim/accounting/ledger.h"

namespace headroom {
namespace {

constexpr std::string_view kNoName = "(none)";

/// Those of a queue and then of each above it. A queue may be named by its path or by any end of that.
std::vector<std::string_view> names_that_cover(std::string_view path) {
  std::vector<std::string_view> names;
  for (; !path.empty(); path = path.substr(0, path.find('.') == std::string_view::npos ? 0 : path.rfind('.'))) {
    for (std::size_t from = 0; from < path.size(); from = std::min(path.find('.', from), path.size()) + 1)
      names.push_back(path.substr(from));
  }
  return names;
}

/// Finds a job's team. A member that names more goes first; then a user before a project, and a queue before its
/// parent.
class Teams {
 public:
  explicit Teams(const std::vector<TeamMember>& members) {
    for (const TeamMember& member : members) teams_[{member.user, member.project, member.queue}] = member.team;
  }

  [[nodiscard]] std::string_view of(std::string_view user, std::string_view project, std::string_view queue) const {
    using Names = std::pair<std::string_view, std::string_view>;
    const auto in_queue = [&](Names names) { return in_queue_or_above(names.first, names.second, queue); };
    const auto anywhere = [&](Names names) { return find(names.first, names.second, ""); };
    for (const std::string_view team : {in_queue({user, project}), anywhere({user, project}), in_queue({user, ""}),
                                        in_queue({"", project}), anywhere({user, ""}), anywhere({"", project})}) {
      if (!team.empty()) return team;
    }
    return in_queue({"", ""});
  }

 private:
  using Key = std::array<std::string_view, 3>;

  [[nodiscard]] std::string_view find(std::string_view user, std::string_view project, std::string_view queue) const {
    const auto found = teams_.find({user, project, queue});
    return found == teams_.end() ? "" : found->second;
  }

  [[nodiscard]] std::string_view in_queue_or_above(std::string_view user, std::string_view project,
                                                   std::string_view path) const {
    for (const std::string_view name : names_that_cover(path)) {
      if (const std::string_view team = find(user, project, name); !team.empty()) return team;
    }
    return "";
  }

  std::map<Key, std::string_view> teams_;
};

/// Empty for a job that has none.
std::function<std::string_view(JobId)> namer(const ResultsFile& file, const std::string& by,
                                             const std::vector<TeamMember>& members) {
  const Trace& trace = *file.scenario().trace;
  const RunResult& result = file.result();
  const auto field = [&](NameId Job::* name) {
    return [&trace, name](JobId job) -> std::string_view { return trace.names[trace.jobs[job].*name]; };
  };
  auto queue = [&, paths = std::make_shared<std::map<NameId, std::string>>()](JobId job) -> std::string_view {
    if (!has_only_default_queue(result)) return queue_name(trace, trace.jobs[job], result, result.jobs[job]);
    std::string& path = (*paths)[trace.jobs[job].queue];
    if (path.empty()) path = path_of_queue(trace.names[trace.jobs[job].queue]);
    return path;
  };
  if (by == "queue") return queue;
  if (by == "user") return field(&Job::user);
  if (by == "name") return field(&Job::name);
  if (by == "project" || by == "account") return field(&Job::project);
  if (by == "job") return [&](JobId job) -> std::string_view { return trace.id_of(job); };
  if (by != "team")
    throw InputError({"--by"}, fmt::format("'{}' is none of queue, user, name, project, account, team and job", by));
  if (members.empty())
    throw InputError({"--by"}, "no teams are known; give --teams a CSV with a column team, and queue, user or project");
  return [teams = Teams(members), user = field(&Job::user), project = field(&Job::project), queue](JobId job) {
    return teams.of(user(job), project(job), queue(job));
  };
}

double work_of(const Trace& trace, JobId job, const Resources& cluster) {
  constexpr double kLeastShare = 1e-9;
  double work = 0;
  for (const StageId id : trace.stages_of(job)) {
    const Stage& stage = trace.stages[id];
    const double share = std::max<double>(largest_share(stage.size, cluster), kLeastShare);
    work += share * static_cast<double>(stage.duration + stage.startup) * stage.tasks;
  }
  return work;
}

/// A job's user, project and queue, or the cells of a row of the teams.
using Cells = std::array<std::string, 3>;

/// Every row that some job would match.
std::set<Cells> rows_that_match(const ResultsFile& file) {
  const std::array names{namer(file, "user", {}), namer(file, "project", {}), namer(file, "queue", {})};
  std::set<std::array<std::string_view, 3>> jobs;
  for (JobId job = 0; job < file.result().jobs.size(); ++job)
    jobs.insert({names[0](job), names[1](job), names[2](job)});
  std::set<Cells> rows;
  for (const auto& job : jobs) {
    std::vector<std::string_view> queues = names_that_cover(job[2]);
    queues.emplace_back();
    for (const std::string_view queue : queues) {
      for (const std::string& user : {std::string(job[0]), {}}) {
        for (const std::string& project : {std::string(job[1]), {}}) rows.insert({user, project, std::string(queue)});
      }
    }
  }
  return rows;
}

}  // namespace

void warn_of_idle_members(const ResultsFile& file, const std::vector<TeamMember>& members, Warnings& warnings) {
  constexpr std::array kColumns{"user", "project", "queue"};
  const std::set<Cells> matching = rows_that_match(file);
  std::array<std::vector<std::string>, 3> known;  // By column, sorted.
  for (const Cells& row : matching) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (std::ranges::count(row, "") == 2 && !row[at].empty()) known[at].push_back(row[at]);
    }
  }
  for (const TeamMember& member : members) {
    const Cells row{member.user, member.project, member.queue};
    if (matching.contains(row)) continue;
    std::string cells;
    std::string hint;
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (row[at].empty()) continue;
      cells += fmt::format("{} {} '{}'", cells.empty() ? "with" : " and", kColumns[at], row[at]);
      if (hint.empty() && !std::ranges::binary_search(known[at], row[at])) hint = did_you_mean(row[at], known[at]);
    }
    warnings.push_back(fmt::format("the row of team '{}' {} matches no job{}", member.team, cells, hint));
  }
}

Tenants::Tenants(const ResultsFile& file, const std::string& by, std::size_t most, const std::vector<TeamMember>& teams)
    : by(by) {
  const Trace& trace = *file.scenario().trace;
  const Resources cluster = cluster_size(file.scenario().cluster);
  const auto name_of = namer(file, by, teams);
  std::unordered_map<std::string_view, std::uint32_t> numbers;
  std::vector<std::pair<double, std::string_view>> met;
  for (JobId job = 0; job < trace.jobs.size(); ++job) {
    const auto [entry, added] = numbers.try_emplace(name_of(job), met.size());
    if (added) met.emplace_back(0, entry->first);
    met[entry->second].first += work_of(trace, job, cluster);
    of_job.push_back(entry->second);
  }
  std::vector<std::uint32_t> busiest(met.size());
  std::iota(busiest.begin(), busiest.end(), 0);
  std::ranges::stable_sort(busiest, std::greater(), [&](std::uint32_t number) { return met[number].first; });
  std::vector<std::uint32_t> places(met.size());
  for (const std::uint32_t number : busiest) {
    if (names.size() < most)
      names.emplace_back(met[number].second.empty() ? kNoName : met[number].second);
    else if (names.size() == most)
      names.push_back(fmt::format("({})", counted(std::ssize(busiest) - most, "other")));
    places[number] = static_cast<std::uint32_t>(names.size() - 1);
  }
  for (std::uint32_t& tenant : of_job) tenant = places[tenant];
}

bool Tenants::known() const {
  return names.size() > 1 || (!names.empty() && names.front() != (by == "queue" ? "root.default" : kNoName));
}

}  // namespace headroom
