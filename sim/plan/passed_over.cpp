#include "sim/plan/passed_over.h"

#include <ranges>
#include <utility>

namespace headroom::plan {
namespace {

/// How long smaller units may pass one.
constexpr Time kLongestPassedOver = 5 * kMinute;
constexpr Time kBetweenReviews = kMinute;
/// A hold that gains no room for so long lapses for so long. It doubles each time, so that it outgrows any task.
constexpr Time kFirstPatience = 30 * kMinute;

Time patience_of(const RequestGroup& group) { return kFirstPatience << group.lapses; }

std::uint64_t bit_of_label(PartitionId label) { return std::uint64_t{1} << label % 64; }

/// Siblings with equal shares pass each other, whichever is listed first.
Rank without_listing(const Rank& rank) { return {rank.major, rank.minor >> 32U}; }

}  // namespace

// Who is passed over.

void PassedOver::note_start(const RequestGroup& group) {
  note_start_below(*group.leaf, nullptr, group.requests.begin()->first, group);
  for (const Consumer* child = group.leaf; child->depth > 0; child = child->parent)
    note_start_below(*child->parent, child, without_listing(order_.rank(*child)), group);
}

void PassedOver::note_start_below(const Consumer& parent, const Consumer* child, const Rank& rank,
                                  const RequestGroup& group) {
  Starts& starts = starts_[parent.id];
  if (starts.review != reviews_) {
    starts = {.review = reviews_, .last = rank, .last_child = child};
    starts.least.fill(kUnlimited);
  }
  if (child != starts.last_child)
    starts.last_of_others = std::max(starts.last_of_others.value_or(Rank{}), std::min(rank, starts.last));
  if (starts.last < rank) {
    starts.last = rank;
    starts.last_child = child;
  }
  for (std::size_t metric = 0; metric < state_.pools.metrics(); ++metric) {
    if (has(group.shape->used, metric))
      starts.least[metric] = std::min(starts.least[metric], group.shape->need[metric]);
  }
  starts.labels |= bit_of_label(state_.engine.partition_of(group.room[0].host));
  starts.master |= group.shape->is_master;
}

/// Whether some of these starts were smaller than the group's unit, and took room that it could have used.
bool PassedOver::could_have_kept_out(const Starts& starts, const RequestGroup& group) const {
  if (starts.review != reviews_) return false;
  const Shape& shape = *group.shape;
  if (shape.is_master && starts.master && state_.masters.any()) return true;
  if (shape.need.fits_in(starts.least) && !group.leaf->is_exclusive()) return false;
  return shape.partition == kDefaultPartition || (starts.labels & bit_of_label(shape.partition)) != 0 ||
         state_.pools.obstacle(*group.leaf, kActual, shape, 1);
}

bool PassedOver::is_passed_over(const RequestGroup& group) const {
  const Starts& in_leaf = starts_[group.leaf->id];
  if (group.requests.begin()->first < in_leaf.last && could_have_kept_out(in_leaf, group)) return true;
  for (const Consumer* own = group.leaf; own->depth > 0; own = own->parent) {
    const Starts& starts = starts_[own->parent->id];
    const std::optional<Rank> last = starts.last_child == own ? starts.last_of_others : starts.last;
    if (last && without_listing(order_.rank(*own)) <= *last && could_have_kept_out(starts, group)) return true;
  }
  return false;
}

std::vector<RequestGroup*> PassedOver::longest_waiting_first() const {
  const Time now = state_.engine.now();
  const Time latest = std::min(last_review_, now - kLongestPassedOver);
  std::vector<RequestGroup*> groups;
  for (const Consumer& leaf : state_.pools.consumers()) {
    for (const auto& [rank, group] : leaf.waiting) {
      const bool is_due = group->since <= latest && group->no_hold_before <= now;
      if (is_due && group->reclaims.empty() && is_passed_over(*group)) groups.push_back(group);
    }
  }
  std::ranges::stable_sort(groups, {}, &RequestGroup::since);
  return groups;
}

// Holding room.

void PassedOver::review() {
  const Time now = state_.engine.now();
  RequestGroup* held = state_.hold.group();
  progress_.has_yielded |= state_.hold.has_yielded();
  state_.hold.end();
  if (state_.has_waiting() && (held == nullptr || lapses(*held) || !hold_for(*held))) {
    progress_ = {};
    for (RequestGroup* group : longest_waiting_first()) {
      if (hold_for(*group)) break;
      group->no_hold_before = now + kLongestPassedOver;
    }
  }
  ++reviews_;
  last_review_ = now;
  next_review_ = now + kBetweenReviews;
}

/// Where masters are in the way, each of the unit's tasks lacks all of its room, and each master counts as one more.
void PassedOver::note_progress(const RequestGroup& group) {
  double lack = progress_.parts.empty() ? group.shape->tasks + state_.masters.count() : 0;
  for (const Part& part : progress_.parts) lack += lack_on(group, part.host);
  if (lack < progress_.least_lack) progress_ = {progress_.parts, lack, state_.engine.now()};
}

Time PassedOver::lapses_at(const RequestGroup& group) const {
  return progress_.last_gain + (progress_.has_yielded ? kLongestPassedOver : patience_of(group));
}

/// Room stands idle under a hold, so it ends if long tasks are in the way, or better rights keep taking the room.
bool PassedOver::lapses(RequestGroup& group) {
  const Time now = state_.engine.now();
  note_progress(group);
  if (now < lapses_at(group)) return false;
  group.old_before = now;
  group.no_hold_before = now + patience_of(group);
  ++group.lapses;
  return true;
}

/// The part of what the unit would take of the host that is not free.
double PassedOver::lack_on(const RequestGroup& group, HostId host) const {
  const bool whole = group.leaf->is_exclusive() || state_.hosts.is_exclusive(host);
  const Resources wanted =
      whole ? state_.hosts.sizes()[host] : group.shape->size * state_.masters.room_for(group, host);
  return largest_share(wanted - state_.hosts.free(host), wanted);
}

/// Tasks that ran before the unit came did not pass it, and may run for days. Holding room beside them would be waste.
std::int64_t PassedOver::room_beside_old_tasks(const RequestGroup& group, HostId host) const {
  Resources room = state_.hosts.sizes()[host];
  for (TaskId id = state_.engine.first_task_on(host); id != kNone; id = state_.engine.task(id).on_host.after) {
    const Task& task = state_.engine.task(id);
    if (task.start >= group.old_before) break;
    const RequestGroup& other = *state_.units[id].group;
    if (other.leaf != group.leaf && (other.leaf->is_exclusive() || group.leaf->is_exclusive())) return 0;
    room -= other.shape->size * task.count;
  }
  return tasks_that_fit(group.shape->size, room, state_.masters.room_for(group, host));
}

/// False if old tasks are in the way, or the unit could not start now even in an empty plan.
bool PassedOver::hold_for(RequestGroup& group) {
  const Shape& shape = *group.shape;
  if (state_.pools.obstacle(*group.leaf, kEmpty, shape, 1)) return false;
  std::vector<HostId> hosts;
  for (const HostClass& host_class : state_.hosts.classes()) {
    if (!state_.hosts.serves(host_class.hosts.front(), shape)) continue;
    std::ranges::copy_if(host_class.hosts, std::back_inserter(hosts),
                         [&](HostId host) { return state_.engine.status(host) == HostStatus::kUp; });
  }
  const Parts parts = room_beside_masters(group, hosts, true);
  if (parts.empty() && !room_beside_masters(group, hosts, false).empty()) return false;
  if (parts.empty() && !fits_without_new_masters(group, hosts)) return false;
  progress_.parts = parts;
  note_progress(group);
  state_.hold.begin(group, parts);
  return true;
}

/// Whether the unit would have room once the masters that have passed it had ended. If not, it gains nothing when
/// further masters are held back.
bool PassedOver::fits_without_new_masters(const RequestGroup& group, std::span<const HostId> hosts) {
  if (!state_.masters.any()) return false;
  std::vector<std::pair<const RequestGroup*, HostId>> newer;
  for (const HostId host : state_.plan.groups | std::views::join) {
    for (TaskId id = state_.engine.first_task_on(host); id != kNone; id = state_.engine.task(id).on_host.after) {
      const Unit& unit = state_.units[id];
      if (unit.is_master && unit.start >= group.old_before) newer.emplace_back(unit.group, host);
    }
  }
  for (const auto& [master, host] : newer) state_.masters.add(*master, host, -1);
  const bool fits = !room_beside_masters(group, hosts, true).empty();
  for (const auto& [master, host] : newer) state_.masters.add(*master, host, 1);
  return fits;
}

/// On the hosts that lack the least for it now. Empty if masters leave too little.
Parts PassedOver::room_beside_masters(const RequestGroup& group, std::span<const HostId> hosts,
                                      bool old_tasks_stay) const {
  const Shape& shape = *group.shape;
  if (state_.pools.obstacle(*group.leaf, kOnlyMasters, shape, 1)) return {};
  if (shape.is_master && state_.masters.crowded_out(group) != kNone) return {};
  std::vector<std::pair<double, HostId>> by_lack;
  for (const HostId host : hosts) {
    if (state_.masters.room_for(group, host) > 0) by_lack.emplace_back(lack_on(group, host), host);
  }
  Parts parts;
  GangDealer dealer(shape, &parts);
  for (std::ranges::make_heap(by_lack, std::greater()); !by_lack.empty(); by_lack.pop_back()) {
    std::ranges::pop_heap(by_lack, std::greater());
    const HostId host = by_lack.back().second;
    if (shape.is_master && state_.masters.crowded_out(group, host) != kNone) continue;
    const std::int64_t tasks =
        old_tasks_stay ? room_beside_old_tasks(group, host) : state_.masters.room_for(group, host);
    if (tasks > 0 && dealer.offer(host, tasks)) return parts;
  }
  return {};
}

bool PassedOver::give_up_if_in_vain() {
  const Consumer& top = state_.pools.top();
  if (state_.hold.group() == nullptr || top.use[kActual].used != top.use[kOnlyMasters].used) return false;
  if (!state_.hold.holds_room() && state_.masters.any()) return false;
  state_.hold.group()->no_hold_before = state_.engine.now() + kLongestPassedOver;
  state_.hold.end();
  return true;
}

}  // namespace headroom::plan
