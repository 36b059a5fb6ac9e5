#include "sim/plan/admission.h"

#include <fmt/core.h>

#include "sim/accounting/describe.h"
#include "sim/plan/config/slots.h"
#include "sim/plan/marks.h"

namespace headroom::plan {

std::size_t Admission::HashAsked::operator()(const Asked& asked) const {
  constexpr std::size_t kPrime = 1'000'003;
  std::size_t hash = (asked.leaf * kPrime + asked.partition) * kPrime + asked.shape.tasks;
  for (const std::int64_t amount : asked.shape.size) hash = hash * kPrime + amount;
  return hash;
}

const Shape& Admission::shape_in(const Consumer& leaf, Asked asked) {
  asked.shape.size = size_in(*leaf.config, asked.shape.size);
  const auto [entry, added] = shapes_.try_emplace({asked.shape, asked.partition, asked.is_master});
  Shape& shape = entry->second;
  if (!added) return shape;
  shape = {asked.shape, asked.partition, asked.shape.total()};
  shape.is_master = asked.is_master;
  shape.id = static_cast<std::uint32_t>(shapes_.size());
  shape.mark = mark_for(shape);
  double largest = 0;
  for (std::size_t metric = 0; metric < kMaxResourceTypes; ++metric) {
    if (shape.size[metric] == 0) continue;
    shape.used |= 1U << metric;
    const double share = static_cast<double>(shape.size[metric]) / static_cast<double>(plan_.size[metric]);
    if (share > largest) shape.dominant = 0;
    if (share >= largest) shape.dominant |= 1U << metric;
    largest = std::max(largest, share);
  }
  return shape;
}

const std::vector<HostId>& Admission::hosts_for(const Shape& shape) {
  const Cluster& cluster = scenario_.cluster;
  const auto [entry, added] = hosts_.try_emplace(shape.partition);
  for (HostId host = 0; added && host < cluster.hosts.size(); ++host) {
    const bool in_plan = configuration_.plan_of_host[host] == configuration_.consumers[plan_.top].plan;
    if (in_plan && label_serves(cluster, cluster.hosts[host].partition, shape.partition)) entry->second.push_back(host);
  }
  return entry->second;
}

Admission::Verdict& Admission::decide(Consumer& leaf, const Stage& stage) {
  const Asked asked{shape_of(stage, stage.size), partition_of(scenario_, stage), leaf.id,
                    stage.kind == StageKind::kMaster};
  if (const auto known = verdicts_.find(asked); known != verdicts_.end()) return known->second;
  const Shape& shape = shape_in(leaf, asked);
  Verdict& verdict = verdicts_[asked];
  verdict.group.leaf = &leaf;
  verdict.group.shape = &shape;
  verdict.rejection = why_never(leaf, shape);
  return verdict;
}

RequestGroup& Admission::group_of_masters(Consumer& leaf, const Shape& master, std::vector<std::uint32_t> units) {
  std::ranges::sort(units);
  units.erase(std::ranges::unique(units).begin(), units.end());
  RequestGroup& group = groups_of_masters_[{leaf.id, master.id, std::move(units)}];
  group.leaf = &leaf;
  group.shape = &master;
  return group;
}

std::string Admission::why_never(const Consumer& leaf, const Shape& shape) {
  const ResourceTypes& types = scenario_.cluster.resources;
  if (shape.partition == kNone) return "it asks for a label that no host has";
  if (!fits_empty_hosts(configuration_.host_sizes, shape, hosts_for(shape))) {
    const std::string size = describe(shape.size, types);
    return shape.tasks == 1
               ? fmt::format("no host of its plan has the {} that a task asks for", size)
               : fmt::format("the hosts of its plan cannot hold a gang of {} tasks of {}", shape.tasks, size);
  }
  for (const Consumer* consumer = &leaf; consumer != nullptr; consumer = consumer->parent) {
    const auto too_low = [&](const Terms& terms) { return !shape.need.fits_in(terms.limit); };
    if (std::ranges::all_of(consumer->config->terms, too_low)) {
      return fmt::format("it needs {} at once, which is past the limit of {}; {}", describe(shape.need, types),
                         consumer->config->path, configuration_.setting(consumer->id, "limit", 0).text());
    }
  }
  return {};
}

const std::string& Admission::decide_together(const Consumer& leaf, const Shape& master, const Shape& unit) {
  const auto [entry, added] = joint_verdicts_.try_emplace({leaf.id, &master, &unit});
  if (!added) return entry->second;
  const Shape both{{}, unit.partition, master.need + unit.need, master.used | unit.used};
  const bool fits =
      fits_beside_master(configuration_.host_sizes, unit, hosts_for(unit), master.size, hosts_for(master));
  const std::string why = fits ? why_never_held(leaf, both) : "the hosts of its plan cannot hold";
  if (!why.empty()) {
    entry->second = fmt::format("its driver and {} need {} at once, which {}", unit.tasks == 1 ? "a task" : "a gang",
                                describe(both.need, scenario_.cluster.resources), why);
  }
  return entry->second;
}

/// Empty if at some time of day the leaf may hold so much.
std::string Admission::why_never_held(const Consumer& leaf, const Shape& both) {
  Obstacle obstacle{};
  for (std::size_t period = configuration_.day.periods(); period-- > 0;) {
    while (empty_pools_.size() <= period) {
      Pools& pools = empty_pools_.emplace_back(configuration_, plan_, scenario_.cluster.resources.size());
      pools.enter_period(empty_pools_.size() - 1);
    }
    const Pools& pools = empty_pools_[period];
    const std::optional<Obstacle> found = pools.obstacle(pools.consumers()[leaf.id - plan_.top], kActual, both, 1);
    if (!found) return {};
    obstacle = *found;
  }
  if (obstacle.kind == Obstacle::Kind::kFull) return "is more than others' reservations leave";
  const std::string& path = obstacle.consumer->config->path;
  if (obstacle.kind != Obstacle::Kind::kLimit) return fmt::format("is more than {} owns or may borrow", path);
  return fmt::format("is past the limit of {}; {}", path,
                     configuration_.setting(obstacle.consumer->id, "limit", 0).text());
}

}  // namespace headroom::plan
