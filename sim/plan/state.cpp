#include "sim/plan/state.h"

#include <utility>

namespace headroom::plan {

State::State(Engine& engine, const Configuration& config, const Plan& plan, std::vector<Unit>& units, bool exhaustive)
    : engine(engine),
      plan(plan),
      day(config.day),
      pools(config, plan, engine.cluster().resources.size(), exhaustive),
      hosts(engine.cluster(), config, plan),
      admission(engine.scenario(), config, plan),
      openings(engine.cluster(), hosts, exhaustive),
      masters(engine, config, plan, pools, admission),
      hold(pools, hosts),
      units(units),
      exhaustive(exhaustive),
      tried_at(engine.cluster().hosts.size()) {}

/// By the job's priority and then by its age. The group's mark is at the end, for a search to read.
Rank State::rank_of(const RequestGroup& group, StageId stage) const {
  const JobId job = engine.trace().stages[stage].job;
  return {by_falling(engine.trace().jobs[job].priority.value_or(0)) << 32U | job,
          std::uint64_t{stage} * kMarks + mark_of(group)};
}

std::int32_t State::set_waiting(RequestGroup& group, StageId stage, std::int32_t waiting) {
  if (waiting == 0 && group.waiting == 0) return 0;
  const Rank rank = rank_of(group, stage);
  const bool is_last = group.requests.empty() || group.requests.rbegin()->first < rank;
  const auto request = is_last ? group.requests.end() : group.requests.find(rank);
  const std::int32_t before = request == group.requests.end() ? 0 : request->second.waiting;
  if (waiting == before) return before;
  group.waiting += waiting - before;
  if (before == 0) {
    add_request(group, rank, {stage, waiting});
  } else if (waiting == 0) {
    remove_request(group, request);
  } else {
    request->second.waiting = waiting;
  }
  pools.note_demand(*group.leaf);
  engine.ledger().post(group.leaf->id, group.shape->partition, group.shape->size,
                       {.pending = std::int64_t{waiting - before} * group.shape->tasks});
  return before;
}

void State::add_request(RequestGroup& group, const Rank& rank, const Request& request) {
  if (group.requests.empty()) {
    group.leaf->waiting.insert(rank, &group);
    group.begin_wait(engine.now());
    openings.add_group(*group.shape);
    ++waiting_groups_;
  } else if (const Rank first = group.requests.begin()->first; rank < first) {
    group.leaf->waiting.move(first, rank);
  }
  group.requests.emplace_hint(group.requests.end(), rank, request);
}

void State::remove_request(RequestGroup& group, std::map<Rank, Request>::iterator request) {
  const Rank first = group.requests.begin()->first;
  group.requests.erase(request);
  if (!group.requests.empty()) return group.leaf->waiting.move(first, group.requests.begin()->first);
  group.leaf->waiting.erase(first);
  openings.remove_group(*group.shape);
  --waiting_groups_;
  if (hold.group() == &group) hold.end();
}

bool State::can_start(RequestGroup& group) {
  if (!openings.may_fit(group)) return false;
  if (const std::optional<Obstacle> obstacle = pools.obstacle(*group.leaf, kActual, *group.shape, 1)) {
    if (obstacle->consumer != &pools.top()) return false;
    // If the hosts have no room for a gang either, it is left alone for longer.
    if (group.shape->tasks == 1 || openings.find_room(group)) openings.plan_is_full_for(*group.shape);
    return false;
  }
  return openings.find_room(group) && (!group.shape->is_master || find_room_for_master(group));
}

/// On the first host where it leaves room for its job's tasks.
bool State::find_room_for_master(RequestGroup& group) {
  if (hold.bars_masters() || masters.crowded_out(group) != kNone) return false;
  std::vector<HostId> needed;
  bool found = true;
  while (found && masters.crowded_out(group, group.room[0].host) != kNone) {
    hosts.close(needed.emplace_back(group.room[0].host), 1);
    found = hosts.find_room(*group.leaf, *group.shape, group.room);
  }
  for (const HostId host : needed) hosts.close(host, -1);
  return found;
}

void State::start(RequestGroup& group, const Parts& parts) {
  Consumer& leaf = *group.leaf;
  const Shape& shape = *group.shape;
  const bool had_room_held = hold.group() == &group;
  hold.unit_starts(group);
  hosts.occupy(leaf, shape, parts);
  pools.add(leaf, kActual, shape.need, 1);
  pools.add(leaf, kProjected, shape.need, 1);
  if (shape.is_master) masters.add(group, parts[0].host, 1);
  if (parts.size() == 1 && engine.partition_of(parts[0].host) == shape.partition) {
    engine.ledger().post(leaf.id, shape.partition, shape.size, {.used = shape.tasks, .pending = -shape.tasks});
  } else {
    engine.ledger().post(leaf.id, shape.partition, shape.size, {.pending = -shape.tasks});
    for (const auto [host, tasks] : parts)
      engine.ledger().post(leaf.id, engine.partition_of(host), shape.size, {.used = tasks});
  }
  const StageId stage = group.first_stage();
  group.begin_wait(engine.now());
  --group.waiting;
  if (--group.requests.begin()->second.waiting == 0) remove_request(group, group.requests.begin());
  const TaskId unit = launch(group, stage, parts);
  units[unit].had_room_held = had_room_held;
}

TaskId State::launch(RequestGroup& group, StageId stage, const Parts& parts) {
  TaskId first = kNone;
  TaskId last = kNone;
  for (const Part& part : parts) {
    const TaskId task = engine.start(stage, part.host, part.tasks);
    if (task >= units.size()) units.resize(task + 1);
    (first == kNone ? first : units[last].next_part) = task;
    units[task] = {.group = &group, .start = engine.now(), .first = first, .is_master = group.shape->is_master};
    last = task;
  }
  if (parts.size() == 1) units[first].label = engine.partition_of(parts[0].host);
  list(first);
  return first;
}

std::int32_t State::tasks_on(TaskId unit, HostId host) const {
  for (TaskId part = unit; part != kNone; part = units[part].next_part) {
    if (engine.task(part).host == host) return engine.task(part).count;
  }
  return 0;
}

/// The listed unit that a unit of this age goes behind; kNone if it is the newest.
TaskId State::next_newer(const Consumer& leaf, Time start) const {
  if (leaf.newest == kNone || units[leaf.newest].start <= start) return kNone;
  TaskId newer = leaf.last_relisted != kNone ? leaf.last_relisted : leaf.newest;
  while (units[newer].start < start) newer = units[newer].newer;
  while (units[newer].older != kNone && units[units[newer].older].start > start) newer = units[newer].older;
  return newer;
}

void State::list(TaskId id) {
  Unit& unit = units[id];
  Consumer& leaf = *unit.group->leaf;
  unit.newer = next_newer(leaf, unit.start);
  if (unit.newer != kNone) leaf.last_relisted = id;
  unit.older = std::exchange(unit.newer == kNone ? leaf.newest : units[unit.newer].older, id);
  if (unit.older != kNone) units[unit.older].newer = id;
}

void State::unlist(TaskId id) {
  const Unit& unit = units[id];
  Consumer& leaf = *unit.group->leaf;
  if (leaf.last_relisted == id) leaf.last_relisted = unit.newer;
  if (unit.older != kNone) units[unit.older].newer = unit.newer;
  (unit.newer == kNone ? leaf.newest : units[unit.newer].older) = unit.older;
}

void State::release(TaskId id, const Task& task) {
  const Unit& unit = units[id];
  Consumer& leaf = *unit.group->leaf;
  const Resources& size = unit.group->shape->size;
  hosts.occupy(leaf, size, task.host, -task.count);
  pools.add(leaf, kActual, size, -task.count);
  pools.add(leaf, kProjected, size, -task.count);
  if (unit.is_master) masters.add(*unit.group, task.host, -1);
  engine.ledger().post(leaf.id, engine.partition_of(task.host), size, {.used = -task.count});
  if (unit.first == id && unit.warned_at == kNever) unlist(id);
}

}  // namespace headroom::plan
