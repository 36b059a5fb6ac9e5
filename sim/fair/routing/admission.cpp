#include "sim/fair/routing/admission.h"

#include <fmt/core.h>

#include "sim/placement/hosts.h"

namespace headroom::fair {

Admission::Admission(Configuration& configuration, const Scenario& scenario)
    : configuration_(configuration),
      settings_(configuration.settings),
      trace_(*scenario.trace),
      router_(configuration, scenario) {
  if (!trace_.has(StageKind::kGang)) return;
  for (const Host& host : scenario.cluster.hosts) {
    hosts_.push_back(host_sizes_.size());
    host_sizes_.push_back(settings_.types.resources(settings_.types.supply(host.size)));
  }
}

const Verdict& Admission::decide(JobId job, const WideAmount& cluster) {
  const Job& submitted = trace_.jobs[job];
  const Route& route = router_.route(submitted);
  stages_.clear();
  for (const Stage& stage : trace_.own_stages(submitted)) stages_.push_back(stage);
  verdict_.rejection = route.rejection;
  verdict_.queue = route.queue;
  verdict_.created.clear();
  verdict_.requests.clear();
  if (route.rejection.empty() && take_master() && take_leaf(submitted, route) && take_stages(cluster)) take_gangs();
  return verdict_;
}

std::string_view Admission::path_for(JobId job) {
  const Route& route = router_.route(trace_.jobs[job]);
  return route.rejection.empty() ? std::string_view(route.path) : std::string_view();
}

bool Admission::reject(std::string reason) {
  verdict_.rejection = std::move(reason);
  return false;
}

// FairScheduler.getMaximumResourceCapability
WideAmount Admission::largest_container() const {
  if (verdict_.queue == kNone || !leaf().largest_container) return settings_.maximum_allocation;
  return low(*leaf().largest_container, settings_.maximum_allocation);
}

// RMAppManager.validateAndCreateResourceRequest
bool Admission::take_master() {
  const auto master = std::ranges::find(stages_, StageKind::kMaster, &Stage::kind);
  if (master == stages_.end()) return true;
  const WideAmount asked = settings_.types.request(master->size);
  const WideAmount largest = largest_container();
  master_ = configuration_.rounded(asked, largest);
  return is_valid(*master, asked, largest);
}

// SchedulerUtils.normalizeAndValidateRequest
bool Admission::is_valid(const Stage& stage, const WideAmount& asked, const WideAmount& largest) {
  if (stage.label != 0) {
    return reject(fmt::format("stage '{}' needs the label '{}', and the Fair Scheduler has no labels",
                              trace_.names[stage.name], trace_.names[stage.label]));
  }
  const std::optional<std::size_t> type = yarn::type_past(asked, largest, settings_.types);
  return !type || reject(why_too_large(stage, asked, *type));
}

// RMAppManager.createAndPopulateNewRMApp checks the ACLs before a queue is created, and FairScheduler.addApplication
// after.
bool Admission::take_leaf(const Job& job, const Route& route) {
  bool let_in = route.let_in;
  if (route.queue == kNone && (let_in || !configuration_.placement.acls_enabled)) {
    if (const std::string why = configuration_.add_queue(route.path, true, verdict_.created); !why.empty())
      return reject(fmt::format("{} cannot be created: {}", route.path, why));
    verdict_.queue = verdict_.created.back();
    let_in = router_.lets_in(verdict_.queue, job);
  }
  if (!let_in) {
    QueueId declared = configuration_.nearest(route.path);
    while (configuration_.queues[declared].created) declared = configuration_.queues[declared].parent;
    return reject(fmt::format("{} is in no ACL of {} or of a queue above it: {}", trace_.names[job.user], route.path,
                              configuration_.setting(declared, "aclSubmitApps").text()));
  }
  return leaf().leaf || reject(fmt::format("{} is a parent queue; only a leaf takes jobs", route.path));
}

// FairScheduler.validateResourceRequests
bool Admission::take_stages(const WideAmount& cluster) {
  const WideAmount largest = largest_container();
  const WideAmount maximum = leaf().maximum_of(cluster);
  for (const Stage& stage : stages_) {
    const bool is_master = stage.kind == StageKind::kMaster;
    const WideAmount asked = is_master ? master_ : settings_.types.request(stage.size);
    if (!is_master && !is_valid(stage, asked, largest)) return false;
    for (std::size_t type = 0; type < settings_.types.names.size(); ++type) {
      if (asked[type] == 0 || maximum[type] != 0) continue;
      return reject(fmt::format("{}, and the maximum of {} has none: {}",
                                yarn::request_text(trace_.names[stage.name], asked, type, settings_.types), leaf().path,
                                configuration_.setting(verdict_.queue, "maxResources").text()));
    }
    const WideAmount size = configuration_.rounded(asked, largest);
    if (positive(size) != size || size.is_zero()) return reject(why_empty(stage, size));
    verdict_.requests.push_back({size});
    if (is_master) master_ = size;
  }
  return true;
}

// Hadoop has no gangs. One is turned away if it could not start even in an idle cluster with every host up.
bool Admission::take_gangs() {
  if (hosts_.empty()) return true;
  const bool has_master = std::ranges::count(stages_, StageKind::kMaster, &Stage::kind) > 0;
  for (std::size_t at = 0; at < stages_.size(); ++at) {
    if (stages_[at].kind != StageKind::kGang) continue;
    const WideAmount& size = verdict_.requests[at].size;
    if (const std::string why = why_gang_never_fits(stages_[at], size, has_master); !why.empty())
      return reject(yarn::gang_rejection(stages_[at], size, has_master, why, settings_));
  }
  return true;
}

std::string Admission::why_gang_never_fits(const Stage& gang, const WideAmount& size, bool has_master) const {
  const TaskShape shape = shape_of(gang, settings_.types.resources(size));
  if (!(has_master ? fits_beside_master(host_sizes_, shape, hosts_, settings_.types.resources(master_), hosts_)
                   : fits_empty_hosts(host_sizes_, shape, hosts_)))
    return "the hosts cannot hold it";
  const WideAmount& cluster = configuration_.totals.cluster;
  const WideAmount all = size * gang.tasks + (has_master ? master_ : WideAmount());
  for (QueueId id = verdict_.queue; id != kNone; id = configuration_.queues[id].parent) {
    const WideAmount maximum = low(configuration_.queues[id].maximum_of(cluster), cluster);
    if (!yarn::type_past(all, maximum, settings_.types)) continue;
    return fmt::format("the maximum of {} is {}: {}", configuration_.queues[id].path, amount_text(maximum, settings_),
                       configuration_.setting(id, "maxResources").text());
  }
  return {};
}

std::string Admission::why_too_large(const Stage& stage, const WideAmount& asked, std::size_t type) const {
  const std::int64_t most = largest_container()[type];
  const std::string request = yarn::request_text(trace_.names[stage.name], asked, type, settings_.types);
  if (most < settings_.maximum_allocation[type]) {
    return fmt::format("{}, and the maximum allocation of {} is {}: {}", request, leaf().path, most,
                       configuration_.setting(verdict_.queue, "maxContainerAllocation").text());
  }
  const std::string key = yarn::allocation_key(configuration_.properties, settings_.types, type, "maximum");
  return fmt::format(
      "{}, and the cluster's maximum allocation is {}: {}", request, most,
      most == settings_.largest_host[type] ? "no host has more" : configuration_.setting(kNone, key).text());
}

std::string Admission::why_empty(const Stage& stage, const WideAmount& size) const {
  const bool is_capped = size != configuration_.rounded(size, kUnlimited);
  return fmt::format("stage '{}' would get containers of no size: {}", trace_.names[stage.name],
                     (is_capped ? configuration_.setting(verdict_.queue, "maxContainerAllocation")
                                : configuration_.setting(kNone, "yarn.scheduler.minimum-allocation-mb"))
                         .text());
}

}  // namespace headroom::fair
