#include "analysis/why/holders.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/output/measure.h"
#include "analysis/policies/policy.h"
#include "sim/accounting/describe.h"
#include "sim/engine/engine.h"
#include "sim/placement/hosts.h"

namespace headroom {
namespace {

constexpr std::size_t kMostHolders = 3;

/// By partition.
std::vector<bool> usable_by(const Engine& engine, const Refusal& refusal) {
  PartitionId asked = refusal.partition;
  if (asked == kDefaultPartition) asked = partition_of(engine.scenario(), engine.trace().stages[refusal.stage]);
  std::vector<bool> usable(engine.cluster().partitions.size());
  for (PartitionId each = 0; each < usable.size(); ++each) usable[each] = label_serves(engine.cluster(), each, asked);
  return usable;
}

/// By queue, of one resource.
std::vector<std::int64_t> held_by_leaves(const Engine& engine, const RoomInUse& room, const std::vector<bool>& usable,
                                         std::size_t type) {
  const std::size_t types = engine.cluster().resources.size();
  std::vector<std::int64_t> held(engine.ledger().queues());
  for (PartitionId partition = 0; partition < usable.size(); ++partition) {
    if (!usable[partition]) continue;
    const std::vector<std::int64_t>& amounts = room.partitions()[partition].held;
    for (std::size_t leaf = 0; leaf * types < amounts.size(); ++leaf) held[leaf] += amounts[leaf * types + type];
  }
  return held;
}

}  // namespace

Holders::Holders(const Engine& engine, const RoomInUse& room, const Refusal& refusal)
    : need_(engine.granted(refusal.stage).only(engine.result().scheduled)),
      elsewhere_(engine.cluster().partitions.size()) {
  const std::vector<bool> usable = usable_by(engine, refusal);
  if (refusal.reason == Reason::kPlanInFragments) need_ = need_.only(refusal.compared);  // The one that is named.
  count_room(room, usable);
  count_own(engine, usable, engine.trace().stages[refusal.stage].job);
  const auto tasks_left = [&](std::size_t type) {
    return need_[type] > 0 ? static_cast<double>(supply_[type] - used_[type]) / static_cast<double>(need_[type])
                           : kForEver;
  };
  type_ = std::ranges::min(std::views::iota(std::size_t{0}, engine.cluster().resources.size()), {}, tasks_left);
  name_queues(engine, room, usable);
}

void Holders::count_room(const RoomInUse& room, const std::vector<bool>& usable) {
  for (PartitionId id = 0; id < usable.size(); ++id) {
    const RoomInUse::OfPartition& partition = room.partitions()[id];
    if (usable[id]) {
      supply_ += partition.supply;
      used_ += partition.used;
      masters_ += partition.masters;
      rounding_[kMemory] += partition.rounding;
    } else {
      elsewhere_[id] = partition.supply;
      elsewhere_[id] -= partition.used;
    }
  }
}

void Holders::count_own(const Engine& engine, const std::vector<bool>& usable, JobId job) {
  for (TaskId id = engine.first_task_of(job); id != kNone; id = engine.task(id).in_job.after) {
    const Task& task = engine.task(id);
    if (engine.status(task.host) != HostStatus::kUp || !usable[engine.partition_of(task.host)]) continue;
    Resources held = engine.granted(task.stage) * task.count;
    if (engine.is_suspended(id)) held[kCpu] = 0;
    own_ += held;
  }
}

/// A leaf with no guarantee of its own counts with the nearest queue above it that has one, short of the whole.
void Holders::name_queues(const Engine& engine, const RoomInUse& room, const std::vector<bool>& usable) {
  const Ledger& ledger = engine.ledger();
  const auto guarantee = [&](QueueId queue) {
    std::int64_t sum = 0;
    for (PartitionId each = 0; each < usable.size(); ++each)
      sum += usable[each] ? ledger.state(queue, each).guarantee[type_] : 0;
    return sum;
  };
  std::vector<std::int64_t> held = held_by_leaves(engine, room, usable, type_);
  // A queue comes after its parent, so what a leaf passes up is not looked at again.
  for (QueueId leaf = kRootQueue + 1; leaf < held.size(); ++leaf) {
    if (held[leaf] == 0 || ledger.parent(leaf) == kRootQueue) continue;
    QueueId owner = leaf;
    while (owner != kRootQueue && guarantee(owner) == 0) owner = ledger.parent(owner);
    if (owner != leaf && owner != kRootQueue && guarantee(owner) < supply_[type_])
      held[owner] += std::exchange(held[leaf], 0);
  }
  while (queues_.size() < kMostHolders) {
    const auto most = std::ranges::max_element(held);
    if (*most == 0) return;
    const auto queue = static_cast<QueueId>(most - held.begin());
    queues_.push_back({queue, std::exchange(*most, 0), guarantee(queue)});
  }
}

std::string Holders::queues_sentence(const Scenario& scenario, const RunResult& result) const {
  const ResourceType& type = scenario.cluster.resources[type_];
  std::vector<std::string> parts;
  for (const auto& [queue, held, guarantee] : queues_) {
    parts.push_back(fmt::format("{} holds {}", result.queues[queue].path, describe(held, type)));
    if (guarantee > 0 && held > guarantee)
      parts.back() += fmt::format(", which is {} above its guarantee", describe(held - guarantee, type));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

std::vector<std::string> Holders::sentences(const Scenario& scenario, const RunResult& result) const {
  std::vector<std::string> all;
  if (used_[type_] == 0) return all;
  const ResourceTypes& types = scenario.cluster.resources;
  const auto add_part = [&](std::string_view who, const Resources& part, std::int64_t least_one_in) {
    if (part[type_] * least_one_in >= used_[type_])
      all.push_back(fmt::format("{} {} of the {} in use", who, describe(part[type_], types[type_]),
                                describe(used_[type_], types[type_])));
  };
  if (result.queues.size() > 2) all.push_back(queues_sentence(scenario, result));
  add_part("the job itself holds", own_, 4);
  add_part(fmt::format("{}s hold", policy_of(scenario).master_name), masters_, 5);
  add_part("rounding requests up takes", rounding_, 10);
  const bool ran_out =
      4 * (supply_[type_] - used_[type_]) < supply_[type_] || supply_[type_] - used_[type_] < need_[type_];
  const std::int64_t idle_cores = supply_[kCpu] - used_[kCpu];
  if (type_ != kCpu && ran_out && need_[kCpu] > 0 && 2 * idle_cores > supply_[kCpu])
    all.push_back(fmt::format("{} stand idle, because the hosts run out of {} first", describe(idle_cores, types[kCpu]),
                              types[type_].name));
  for (PartitionId partition = 0; partition < elsewhere_.size(); ++partition) {
    if (!need_.fits_in(elsewhere_[partition].only(result.scheduled))) continue;
    const std::string& label = scenario.cluster.partitions[partition].label;
    all.push_back(fmt::format("the hosts {} have {} free, but this work may not use them",
                              label.empty() ? "with no label" : "labelled " + label,
                              describe(elsewhere_[partition][type_], types[type_])));
  }
  return all;
}

}  // namespace headroom
