#include "sim/plan/hosts.h"

#include <utility>

namespace headroom::plan {
namespace {

/// Balanced placement deals task by task, and may come back to a host.
void merge_last_part(Parts& parts) {
  Part& first = *std::ranges::find(parts, parts.back().host, &Part::host);
  if (&first == &parts.back()) return;
  first.tasks += parts.back().tasks;
  parts.pop_back();
}

}  // namespace

Hosts::Hosts(const Cluster& cluster, const Configuration& configuration, const Plan& plan)
    : cluster_(cluster),
      configuration_(configuration),
      plan_(configuration.consumers[plan.top].plan),
      metrics_(cluster.resources.size()),
      width_(
          metrics_ +
          (std::ranges::count(configuration.consumers, Placement::kExclusive, &ConsumerConfig::placement) > 0 ? 1 : 0)),
      hosts_(cluster.hosts.size()),
      classes_(classify_hosts(cluster, configuration, plan)),
      routes_(configuration.consumers.size()) {
  least_.fill(kUnlimited);
  for (std::uint32_t id = 0; id < classes_.size(); ++id) {
    trees_.emplace_back(classes_[id].hosts.size(), width_);
    std::uint32_t position = 0;
    for (const HostId host : classes_[id].hosts) hosts_[host] = {configuration.host_sizes[host], id, position++};
  }
  enter_period(0);
}

void Hosts::enter_period(std::size_t period) {
  for (QueueId id = 0; id < routes_.size(); ++id) {
    const ConsumerConfig& own = configuration_.consumers[id];
    if (own.plan == plan_ && own.children.empty()) routes_[id] = route_of(configuration_, id, classes_, period);
  }
}

void Hosts::mark_stale(HostId id) {
  if (!std::exchange(hosts_[id].stale, true)) stale_.push_back(id);
}

void Hosts::note_gain(HostId id) {
  if (!std::exchange(hosts_[id].gained, true)) gained_.push_back(id);
}

void Hosts::refresh_trees() const {
  for (const HostId id : stale_) {
    const HostState& host = hosts_[id];
    host.stale = false;
    // A host with no core left would still promise its memory, and lead searches astray.
    const bool full = tasks_that_fit(least_, std::span(host.free).first(metrics_), 1) == 0;
    Need room;
    // A hold may overdraw it.
    for (std::size_t metric = 0; metric < metrics_; ++metric) room[metric] = above_zero(host.free[metric]);
    room[metrics_] = host.tasks + host.reclaims == 0 ? 1 : 0;
    if (host.closed > 0 || host.holder != nullptr || full) room.fill(HostTree::kHidden);
    trees_[host.host_class].set(host.position, room.data());
  }
  stale_.clear();
}

void Hosts::expect(const Resources& size) {
  if (least_.fits_in(size)) return;
  least_ = lowest(least_, size);
  for (const HostClass& host_class : classes_) {
    for (const HostId host : host_class.hosts) mark_stale(host);
  }
}

void Hosts::close(HostId host, std::int32_t sign) {
  hosts_[host].closed += sign;
  if (sign < 0) note_gain(host);
  mark_stale(host);
}

void Hosts::occupy(const Consumer& leaf, const Resources& size, HostId id, std::int32_t tasks) {
  HostState& host = hosts_[id];
  host.free -= size * tasks;
  host.tasks += tasks;
  if (tasks < 0) note_gain(id);
  if (leaf.is_exclusive()) {
    const Consumer* holder = host.tasks > 0 ? &leaf : nullptr;
    if (holder == nullptr) std::erase(held_by_[&leaf], id);
    if (holder != nullptr && host.holder == nullptr) held_by_[&leaf].push_back(id);
    host.holder = holder;
  }
  mark_stale(id);
}

void Hosts::keep(HostId id, const Resources& amount, bool whole, std::int32_t sign) {
  hosts_[id].free -= amount * sign;
  hosts_[id].reclaims += sign;
  if (sign < 0 && amount != Resources{}) note_gain(id);
  close(id, whole ? sign : 0);
}

std::int64_t Hosts::room_for(const Consumer& leaf, const Shape& shape, HostId id) const {
  const HostState& host = hosts_[id];
  const bool welcome =
      host.holder == &leaf || (host.holder == nullptr && (!leaf.is_exclusive() || host.tasks + host.reclaims == 0));
  if (host.closed > 0 || !welcome || !serves(id, shape)) return 0;
  return GangDealer(shape).share_of(tasks_that_fit(shape.size, std::span(host.free).first(metrics_), shape.tasks));
}

bool Hosts::takes_back(const Consumer& leaf, const Resources& size, HostId id, std::int32_t tasks) const {
  const HostState& host = hosts_[id];
  const bool alone = host.holder == &leaf || host.tasks == 0;
  if (!alone && (host.holder != nullptr || leaf.is_exclusive())) return false;
  return tasks_that_fit(size, std::span(host.free).first(metrics_), tasks) == tasks;
}

/// One that an exclusive leaf has already, with room for so many of the unit's tasks.
HostId Hosts::own_host(const Consumer& leaf, const Shape& shape, std::int32_t tasks) const {
  const auto held = leaf.is_exclusive() ? held_by_.find(&leaf) : held_by_.end();
  if (held == held_by_.end()) return kNone;
  const auto host = std::ranges::find_if(held->second, [&](HostId id) { return room_for(leaf, shape, id) >= tasks; });
  return host == held->second.end() ? kNone : *host;
}

/// A host for so many of the unit's tasks, in the first tier of the leaf's route that has one.
HostId Hosts::choose(const Consumer& leaf, const Shape& shape, std::int32_t tasks) const {
  if (const HostId own = own_host(leaf, shape, tasks); own != kNone) return own;
  refresh_trees();
  const bool balanced = leaf.config->placement == Placement::kBalanced;
  Need amounts;
  for (std::size_t metric = 0; metric < metrics_; ++metric) amounts[metric] = shape.size[metric] * tasks;
  amounts[metrics_] = leaf.is_exclusive() ? 1 : 0;
  const HostTree::Need need(amounts.data(), width_);
  HostId chosen = kNone;
  std::int64_t most = 0;
  for (const RouteStep& step : routes_[leaf.id]) {
    if (label_serves(cluster_, classes_[step.host_class].partition, shape.partition)) {
      const std::uint32_t position =
          balanced ? trees_[step.host_class].roomiest(need, most) : trees_[step.host_class].first_fit(need);
      if (position != kNone) chosen = classes_[step.host_class].hosts[position];
    }
    if (chosen != kNone && (!balanced || step.ends_tier)) break;
  }
  return chosen;
}

bool Hosts::place(const Consumer& leaf, const Shape& shape, Parts& parts) {
  const bool spanned = shape.tasks_per_host > 0;
  const bool balanced = leaf.config->placement == Placement::kBalanced;
  GangDealer dealer(shape, &parts);
  while (dealer.left() > 0) {
    const HostId host = choose(leaf, shape, dealer.next_share());
    if (host == kNone) break;
    const bool fills_host = dealer.left() > 1 && !spanned && !balanced;
    dealer.offer(host, fills_host ? room_for(leaf, shape, host) : dealer.next_share());
    occupy(leaf, shape.size, host, parts.back().tasks);
    if (spanned) close(host, 1);  // It takes no more of this gang.
    if (balanced) merge_last_part(parts);
  }
  if (spanned) {
    for (const Part& part : parts) close(part.host, -1);
  }
  if (dealer.left() > 0) occupy(leaf, shape, parts, -1);
  return dealer.left() == 0;
}

bool Hosts::find_room(const Consumer& leaf, const Shape& shape, Parts& parts) {
  if (shape.tasks == 1) {
    parts.clear();
    if (const HostId host = choose(leaf, shape, 1); host != kNone) parts.push_back({host, 1});
    return !parts.empty();
  }
  const std::size_t before = gains();
  const bool found = place(leaf, shape, parts);
  if (found) occupy(leaf, shape, parts, -1);
  forget_gains_after(before);
  return found;
}

bool Hosts::place_on(const Consumer& leaf, const Shape& shape, const Parts& parts) {
  const auto has_room = [&](const Part& part) { return room_for(leaf, shape, part.host) >= part.tasks; };
  if (parts.empty() || !std::ranges::all_of(parts, has_room)) return false;
  occupy(leaf, shape, parts);
  return true;
}

void Hosts::occupy(const Consumer& leaf, const Shape& shape, const Parts& parts, std::int32_t sign) {
  for (const Part& part : parts) occupy(leaf, shape.size, part.host, part.tasks * sign);
}

}  // namespace headroom::plan
