#include "sim/capacity/routing/gang_admission.h"

#include <fmt/core.h>

#include "sim/capacity/config/leaf_limits.h"
#include "sim/placement/hosts.h"

namespace headroom::capacity {

GangAdmission::GangAdmission(const Configuration& configuration, const Scenario& scenario)
    : configuration_(configuration), settings_(configuration.settings), trace_(*scenario.trace) {
  if (!trace_.has(StageKind::kGang)) return;
  for (QueueId id = 0; id < configuration.tree.size(); ++id) shares_.push_back(configuration.tree[id].shares);
  hosts_.resize(scenario.cluster.partitions.size());
  for (const Host& host : scenario.cluster.hosts) {
    hosts_[host.partition].push_back(host_sizes_.size());
    host_sizes_.push_back(counted(settings_.types.supply(host.size)));
  }
}

std::string GangAdmission::rejection(JobId job, const Verdict& verdict) const {
  if (shares_.empty()) return "";
  const auto stages = trace_.stages.some(trace_.jobs[job].stages.first, verdict.requests.size());
  const std::size_t master = std::ranges::find(stages, StageKind::kMaster, &Stage::kind) - stages.begin();
  for (std::size_t at = 0; at < stages.size(); ++at) {
    const Stage& stage = stages[at];
    if (stage.kind != StageKind::kGang) continue;
    const auto& [size, partition] = verdict.requests[at];
    const bool beside_master = master < stages.size() && verdict.requests[master].partition == partition;
    Gang gang{stage, size, partition, size * stage.tasks};
    if (beside_master) gang.with_master += verdict.requests[master].size;
    std::string why = past_hosts(gang);
    if (why.empty()) why = past_maximum(gang, verdict.queue);
    if (why.empty()) why = past_user_limit(gang, verdict.queue);
    if (why.empty()) continue;
    return yarn::gang_rejection(stage, size, beside_master, why, settings_);
  }
  return "";
}

std::string GangAdmission::past_hosts(const Gang& gang) const {
  const bool fits = fits_empty_hosts(host_sizes_, shape_of(gang.stage, counted(gang.size)), hosts_[gang.partition]) &&
                    settings_.calculator.fits(gang.with_master, shares_[kRootQueue][gang.partition].maximum);
  return fits ? "" : "the hosts of its partition cannot hold it";
}

/// A created queue's own limits change as others come and go, so only listed queues can settle the matter.
std::string GangAdmission::past_maximum(const Gang& gang, QueueId leaf) const {
  std::string why;
  for (QueueId queue = leaf; queue != kRootQueue; queue = configuration_.tree[queue].parent) {
    if (queue >= shares_.size()) continue;
    const WideAmount& maximum = shares_[queue][gang.partition].maximum;
    if (settings_.calculator.fits(gang.with_master, maximum)) continue;
    why = fmt::format("the maximum of {} is {}: {}", configuration_.tree[queue].path, amount_text(maximum, settings_),
                      configuration_.describe(queue, configuration_.key_in(gang.partition, "maximum-capacity")));
  }
  return why;  // The highest such queue's, since those below it inherit its maximum.
}

std::string GangAdmission::past_user_limit(const Gang& gang, QueueId leaf) const {
  if (leaf >= shares_.size()) return "";
  const Queue& queue = configuration_.tree[leaf];
  const WideCalculator& calculator = settings_.calculator;
  const WideAmount cap = user_cap(calculator, settings_.step, configuration_.totals.partitions[gang.partition],
                                  shares_[leaf][gang.partition], queue.user_limit_factor);
  const float weight = queue.weight_of(trace_.names[trace_.jobs[gang.stage.job].user]);
  const WideAmount limit = weighted(calculator, settings_.step, calculator.up(cap, settings_.step), weight);
  if (calculator.compare(configuration_.tree.cluster_total(), gang.with_master - gang.size, limit) <= 0) return "";
  return fmt::format("its user may hold {} of {}, and one container more: {}", amount_text(limit, settings_),
                     queue.path, configuration_.describe(leaf, "user-limit-factor"));
}

Resources GangAdmission::counted(const WideAmount& amount) const {
  return settings_.types.resources(amount).only(settings_.scheduled());
}

}  // namespace headroom::capacity
