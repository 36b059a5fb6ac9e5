#include "sim/plan/masters.h"

#include <utility>

namespace headroom::plan {

Masters::Masters(const Engine& engine, const Configuration& configuration, const Plan& plan, Pools& pools,
                 Admission& admission)
    : trace_(engine.trace()), pools_(pools), admission_(admission), hosts_(engine.cluster(), configuration, plan) {
  hosts_.expect({});
}

void Masters::add(const RequestGroup& group, HostId host, std::int32_t sign) {
  const auto entry = running_.try_emplace({host, group.leaf->id, group.shape->id}, Running{&group}).first;
  count_ += sign;
  entry->second.count += sign;
  if (entry->second.count == 0) running_.erase(entry);
  suppose(group, host, sign);
}

void Masters::suppose(const RequestGroup& group, HostId host, std::int32_t count) const {
  pools_.suppose(*group.leaf, kOnlyMasters, group.shape->size, count);
  if (host != kNone) hosts_.occupy(*group.leaf, group.shape->size, host, count);
}

StageId Masters::crowded_out(const RequestGroup& group, HostId host) const {
  suppose(group, host, 1);
  StageId crowded = kNone;
  const RequestGroup* last = &group;
  for (const StageId stage : trace_.stages_of(trace_.stages[group.first_stage()].job)) {
    const RequestGroup* unit = &admission_.decide(*group.leaf, trace_.stages[stage]).group;
    if (unit->shape->is_master || std::exchange(last, unit) == unit) continue;
    if (has_room_beside(*unit) || may_displace_masters(*unit)) continue;
    crowded = stage;
    break;
  }
  suppose(group, host, -1);
  return crowded;
}

/// A job that is alone may wait for a window with its master running: admission saw that one comes.
bool Masters::has_room_beside(const RequestGroup& unit) const {
  Parts parts;
  return (!any() || !pools_.obstacle(*unit.leaf, kOnlyMasters, *unit.shape, 1)) &&
         hosts_.find_room(*unit.leaf, *unit.shape, parts);
}

/// Whether the unit would be an owner's, and would have room once it had reclaimed what others' masters borrow.
bool Masters::may_displace_masters(const RequestGroup& unit) const {
  const std::uint32_t owns_to = pools_.nearest_cover(*unit.leaf, kOnlyMasters, *unit.shape, 1).depth;
  if (owns_to == 0) return false;
  std::vector<std::pair<const RequestGroup*, HostId>> displaced;
  for (const auto& [key, running] : running_) {
    const auto [own, other] = sides(unit.leaf, running.group->leaf);
    if (own == other || own->depth > owns_to) continue;
    for (std::int32_t left = running.count; left > 0 && pools_.borrowed_share(*other, kOnlyMasters) > 0; --left) {
      displaced.emplace_back(running.group, std::get<0>(key));
      suppose(*running.group, std::get<0>(key), -1);
    }
  }
  const bool has_room = !displaced.empty() && has_room_beside(unit);
  for (const auto& [group, host] : displaced) suppose(*group, host, 1);
  return has_room;
}

}  // namespace headroom::plan
