#include "analysis/policies/policy.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "analysis/policies/validate.h"
#include "analysis/usage/fair_shares.h"
#include "models/settings/policy.h"
#include "proto/scenario.pb.h"
#include "sim/batch/scheduler.h"
#include "sim/batch/slurm/scheduler.h"
#include "sim/capacity/scheduler.h"
#include "sim/fair/scheduler.h"
#include "sim/plan/scheduler.h"

namespace headroom {
namespace {

void check_nothing(const Scenario& /*scenario*/, Warnings& /*warnings*/) {}

std::unique_ptr<Scheduler> no_scheduler(Engine& /*engine*/, bool /*exhaustive*/, Warnings& /*warnings*/) {
  return nullptr;
}

Tunables nothing_to_tune(const Scenario& /*scenario*/) { return {}; }

void validate_recorded(const Scenario& /*scenario*/, bool /*csv*/, Warnings& /*warnings*/) {
  throw InputError("the policy 'recorded' has no queues to check; use 'headroom run'");
}

const std::array kPolicies{
    Policy{"capacity", capacity::make_scheduler, check_capacity, validate_capacity, tunables_of_capacity,
           shares_by_guarantee},
    Policy{"fair", fair::make_scheduler, check_fair, validate_fair, tunables_of_fair, stored_shares},
    Policy{"plan", plan::make_scheduler, check_nothing, validate_plans, tunables_of_plans, shares_of_plans,
           /*is_chaotic=*/false, /*master_name=*/"driver"},
    Policy{"batch", batch::make_scheduler, check_nothing, validate_batch, tunables_of_batch, nullptr},
    Policy{"slurm", slurm::make_scheduler, check_slurm, validate_slurm, tunables_of_slurm, nullptr,
           /*is_chaotic=*/true},
    Policy{"recorded", no_scheduler, check_nothing, validate_recorded, nothing_to_tune, nullptr},
};

}  // namespace

const Policy& policy_named(std::string_view name) {
  const auto* row = std::ranges::find(kPolicies, name, &Policy::name);
  if (row == kPolicies.end()) throw std::logic_error("the table of policies has no row for " + std::string(name));
  return *row;
}

const Policy& policy_of(const Scenario& scenario) { return policy_named(policy_of_queues(*scenario.settings)); }

bool is_recorded(const Scenario& scenario) { return scenario.settings->has_recorded(); }

}  // namespace headroom
