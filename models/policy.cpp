#include "models/policy.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/settings.h"
#include "models/settings/fields.h"
#include "models/text.h"
#include "proto/scenario.pb.h"

namespace headroom {
namespace {

/// The keys of the policies' sections that the settings have.
std::vector<std::string> sections(const pb::Scenario& settings) {
  std::vector<std::string> keys;
  if (settings.has_capacity()) keys.emplace_back("capacity");
  if (!settings.plans().empty()) keys.emplace_back("plans");
  return keys;
}

}  // namespace

void choose_policy(pb::Scenario& settings, std::string_view name) {
  const Origin flag{"--policy"};
  const std::vector<std::string> policies{"capacity", "plan"};
  const std::string policy = lower(name);
  if (std::ranges::count(policies, policy) == 0) {
    throw InputError(flag, fmt::format("'{}' is not one of the policies ({}){}", name, fmt::join(policies, ", "),
                                       did_you_mean(name, policies)));
  }
  if (policy == "plan" && settings.plans().empty()) {
    throw InputError(flag, "the policy 'plan' needs a scenario file that has 'plans'");
  }
  const Section root = root_section(settings);
  const std::string kept = policy == "plan" ? "plans" : policy;
  for (const std::string& key : sections(settings)) {
    if (key != kept) root.clear(root.field(key, flag));
  }
  if (policy == "capacity") settings.mutable_capacity();
}

void settle_policy(pb::Scenario& settings) {
  const std::vector<std::string> keys = sections(settings);
  if (keys.empty()) settings.mutable_capacity();
  if (keys.size() < 2) return;
  const auto place = [&](const std::string& key) {
    return origin_of(settings, key == "plans" ? "plans.0" : key).text();
  };
  throw InputError(
      fmt::format("a run has one policy, but there are settings for '{}' ({}) and for '{}' ({}); remove one", keys[0],
                  place(keys[0]), keys[1], place(keys[1])));
}

Policy policy_of(const pb::Scenario& settings) { return settings.plans().empty() ? Policy::kCapacity : Policy::kPlan; }

}  // namespace headroom
