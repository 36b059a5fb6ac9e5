#include "analysis/usage/tenants.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/supply.h"
#include "analysis/text_table.h"
#include "models/diagnostics.h"
#include "sim/ledger.h"

namespace headroom {
namespace {

constexpr std::string_view kNoName = "(none)";

NameId Job::* field_of(const std::string& by) {
  if (by == "user") return &Job::user;
  if (by == "name") return &Job::name;
  if (by == "project") return &Job::project;
  throw InputError({"--by"}, fmt::format("'{}' is none of pool, user, name and project", by));
}

}  // namespace

Tenants::Tenants(const Scenario& scenario, const std::string& by, std::size_t most)
    : by(by), field(field_of(by)), by_name(scenario.trace->names.size()) {
  constexpr double kLeastShare = 1e-9;
  const Trace& trace = *scenario.trace;
  const Resources cluster = cluster_size(scenario.cluster);
  std::vector<double> work(trace.names.size());
  for (const Stage& stage : trace.stages) {
    const double share = std::max<double>(largest_share(stage.size, cluster), kLeastShare);
    work[trace.jobs[stage.job].*field] += share * static_cast<double>(stage.duration) * stage.tasks;
  }
  std::vector<NameId> busiest;
  for (NameId name = 0; name < work.size(); ++name) {
    if (work[name] > 0) busiest.push_back(name);
  }
  std::ranges::stable_sort(busiest, std::greater(), [&](NameId name) { return work[name]; });
  for (const NameId name : busiest) {
    if (names.size() < most)
      names.emplace_back(name == 0 ? kNoName : trace.names[name]);
    else if (names.size() == most)
      names.push_back(fmt::format("({})", counted(std::ssize(busiest) - most, "other")));
    by_name[name] = static_cast<std::uint32_t>(names.size() - 1);
  }
}

bool Tenants::known() const { return names.size() > 1 || (!names.empty() && names.front() != kNoName); }

}  // namespace headroom
