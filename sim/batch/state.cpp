#include "sim/batch/state.h"

#include "sim/accounting/describe.h"

namespace headroom::batch {

State::State(Engine& engine, const Configuration& configuration, bool exhaustive)
    : engine(engine),
      configuration(configuration),
      exhaustive(exhaustive),
      bins(engine.scenario(), configuration),
      free(bins.when_empty(exhaustive)),
      backlog(bins, configuration),
      idle_cores_(engine.cluster().hosts.size()) {
  if (configuration.policy == BatchPolicy::kConservative) {
    planner.emplace(bins.capacities(), bins.width(), exhaustive);
  } else if (configuration.policy != BatchPolicy::kFcfs && configuration.policy != BatchPolicy::kFirstFit) {
    for (const HostPool& pool : configuration.pools)
      shadows.emplace_back(pool.shadows, Shadow(free, bins.capacities().size()));
  }
  if (!configuration.has_thresholds) return;
  engine.track_hosts();
  for (HostId host = 0; host < engine.cluster().hosts.size(); ++host) loads.emplace_back(engine.cluster(), host);
}

/// Work that has just started counts at once, though the averages have yet to show it.
bool State::meets(const Threshold& threshold, HostId host) const {
  return allows_dispatch(threshold, loads[host].effective(threshold.index, engine.now())) &&
         allows_dispatch(threshold, loads[host].effective(threshold.index, engine.now() + kDay));
}

bool State::load_allows(const Queue& queue, HostId host) const {
  const auto met = [&](const Threshold& threshold) { return meets(threshold, host); };
  return std::ranges::all_of(queue.thresholds, met) &&
         std::ranges::all_of(engine.cluster().hosts[host].thresholds, met);
}

bool State::find_room(const RequestGroup& group, Parts& parts) const {
  return has_places(group) && find_room(group, parts, [&](BinId) { return group.demand.tasks; });
}

void State::book(const Run& run, std::int64_t sign) {
  if (planner) planner->book(run.group().demand, run.booking, sign);
  if (shadows.empty()) return;
  const Queue& queue = *run.group().queue;
  for (const std::size_t shadow : configuration.pools[queue.pool].sets[queue.host_set].booked_in)
    shadows[queue.pool][shadow].book(run.group().demand, run.booking, sign);
}

void State::set_open(HostId host, bool open) {
  free.set_open(host, open);
  rooms_if_preempted.clear();
  if (planner) planner->add_capacity(host, engine.cluster().hosts[host].size, open ? 1 : -1);
  for (std::size_t pool = 0; pool < shadows.size(); ++pool) {
    if (!configuration.pools[pool].hosts[host]) continue;
    for (Shadow& shadow : shadows[pool]) shadow.set_open(host, open);
  }
}

void State::add_load(const Run& run, std::int64_t running, std::int64_t resident) {
  if (loads.empty()) return;
  load_changed = engine.now();
  const Stage& stage = engine.trace().stages[run.request->stage()];
  for (const auto [host, tasks] : run.booking.parts)
    loads[host].add(engine.now(), stage, running * tasks, resident * tasks);
}

void State::dispatch(Request& request, const Parts& parts) {
  backlog.set_waiting(request, request.waiting - 1);
  start(request, parts);
}

void State::start(Request& request, const Parts& parts) {
  const RequestGroup& group = *request.group;
  const Time now = engine.now();
  if (spare_runs_.empty()) spare_runs_.emplace_back();
  const auto place = spare_runs_.begin();
  runs_.splice(runs_.end(), spare_runs_, place);
  free.occupy(group.demand.size, parts);
  group.limits.charge(parts);
  bins.take_hosts(parts, on_hosts_);
  Run& run = *place = {&request, now, {now, now + request.limit, parts}, kNone, on_hosts_.size()};
  run.number = ++starts_;
  if (configuration.preempts && group.queue->preemptable) preemptable_.emplace(run.victim_rank(), &run);
  book(run, 1);
  add_load(run, 1, 1);
  backlog.add_running(group, now, 1);
  post_pending(request, -group.demand.tasks);
  for (const auto [host, tasks] : on_hosts_) {
    engine.ledger().post(group.queue->id, engine.partition_of(host), engine.granted(request.stage()), {.used = tasks});
    run.task = engine.start(request.stage(), host, tasks);
    if (run.task >= run_of_.size()) run_of_.resize(run.task + 1);
    run_of_[run.task] = place;
  }
}

void State::post_pending(const Request& request, std::int64_t more) {
  engine.ledger().post(request.group->queue->id, request.partition, engine.granted(request.stage()), {.pending = more});
}

/// Cores that suspended work lends to a higher queue count as that queue's.
void State::post_lent_cores(const Run& run, std::int64_t sign) {
  if (run.pause != Run::Pause::kForQueue) return;
  const Resources cores = run.group().demand.size.only(1U << kCpu);
  for (const auto [host, tasks] : run.booking.parts)
    engine.ledger().post(run.group().queue->id, engine.partition_of(host), cores, {.used = -sign * tasks});
}

void State::release(TaskId id, const Task& task) {
  bins.give_back(task.host, task.count);
  const auto place = run_of_[id];
  engine.ledger().post(place->group().queue->id, engine.partition_of(task.host), engine.granted(task.stage),
                       {.used = -task.count});
  if (--place->tasks_left > 0) return;
  end(*place);
  spare_runs_.splice(spare_runs_.begin(), runs_, place);
}

void State::end(Run& run) {
  const RequestGroup& group = run.group();
  if (run.pause != Run::Pause::kNone) count_as_idle(run, -1);
  preemptable_.erase(run.victim_rank());
  rooms_if_preempted.clear();
  free.occupy(group.demand.size, run.booking.parts, -1);
  book(run, -1);
  add_load(run, -1, -1);
  group.limits.charge(run.booking.parts, -1);
  backlog.add_running(group, engine.now(), -1);
}

/// Suspended work keeps its slots and its memory.
void State::count_as_idle(Run& run, std::int64_t sign) {
  const RequestGroup& group = run.group();
  add_load(run, -sign, 0);
  backlog.add_running(group, engine.now(), -sign);
  for (const auto [host, tasks] : run.booking.parts) idle_cores_[host] += sign * tasks * group.demand.size[kCpu];
  post_lent_cores(run, sign);
  if (sign > 0) {
    suspended_.push_back(&run);
  } else {
    std::erase(suspended_, &run);
    set_pause(run, Run::Pause::kNone);
  }
}

void State::set_pause(Run& run, Run::Pause pause) {
  const bool listed = preemptable_.erase(run.victim_rank()) > 0;
  run.pause = pause;
  if (listed) preemptable_.emplace(run.victim_rank(), &run);
}

void State::suspend(Run& run, Run::Pause pause) {
  if (run.pause == Run::Pause::kNone) {
    run.paused_at = engine.now();
  } else {
    count_as_idle(run, -1);
  }
  set_pause(run, pause);
  count_as_idle(run, 1);
  engine.suspend(run.task,
                 pause == Run::Pause::kForLoad ? PreemptionRule::kLoadThreshold : PreemptionRule::kQueuePriority);
}

bool State::has_its_cores(const Run& run) const {
  return std::ranges::all_of(run.booking.parts, [&](const Part& part) {
    return free.of(part.host, kCpu) + idle_cores_[part.host] >= part.tasks * run.group().demand.size[kCpu];
  });
}

void State::resume(Run& run) {
  count_as_idle(run, -1);
  book(run, -1);
  run.booking.end += engine.now() - run.paused_at;
  book(run, 1);
  if (planner) planner->doubt_bookings();
  engine.resume(run.task);
}

}  // namespace headroom::batch
