#include "analysis/why/idle.h"

#include <algorithm>
#include <utility>

#include "sim/engine/engine.h"

namespace headroom {

void IdleWatch::begin() {
  types_ = engine().cluster().resources.size();
  wants_ = LiveRecords<Want>(engine().trace().jobs.size());
  up_.resize(engine().cluster().partitions.size());
  for (const Host& host : engine().cluster().hosts) add_host(host, 1);
}

void IdleWatch::add_host(const Host& host, double sign) {
  for (std::size_t type = 0; type < types_; ++type)
    up_[host.partition][type] += sign * static_cast<double>(host.size[type]);
}

void IdleWatch::host_changed(HostId host, HostStatus from, HostStatus to) {
  add_host(engine().cluster().hosts[host], gain_of(from, to));
}

void IdleWatch::add_want(Want& want, StageId stage, double tasks) {
  for (std::size_t type = 0; type < types_; ++type) {
    const double amount = std::max(tasks * static_cast<double>(engine().granted(stage)[type]), -want.wanted[type]);
    want.wanted[type] += amount;
    wanted_[static_cast<std::size_t>(want.reason)][type] += amount;
  }
}

void IdleWatch::count_ready(Want& want, StageId stage, double tasks) {
  for (std::size_t type = 0; type < types_; ++type)
    want.ready[type] += tasks * static_cast<double>(engine().granted(stage)[type]);
}

/// A job whose master waits has asked for no more than that, but wants room for its first stages too.
void IdleWatch::asked(StageId stage, std::int32_t more) {
  const JobId job = engine().trace().stages[stage].job;
  Want& want = wants_.add(job);
  if (stage != engine().master_stage(job)) return count_ready(want, stage, more);
  want.ready = {};
  if (more <= 0) return;
  for (const StageId each : engine().trace().stages_of(job)) count_ready(want, each, engine().progress().ready(each));
}

void IdleWatch::hold(JobId job, Idleness reason) {
  release(job);
  Want& want = wants_.add(job);
  want.is_held = true;
  want.reason = reason;
  for (std::size_t type = 0; type < types_; ++type) {
    want.wanted[type] = want.ready[type];
    wanted_[static_cast<std::size_t>(reason)][type] += want.wanted[type];
  }
}

void IdleWatch::release(JobId job) {
  Want& want = wants_.add(job);
  if (!std::exchange(want.is_held, false)) return;
  for (std::size_t type = 0; type < types_; ++type)
    wanted_[static_cast<std::size_t>(want.reason)][type] -= want.wanted[type];
}

void IdleWatch::started(const Task& task) {
  Want& want = wants_.add(task.job);
  if (want.is_held) add_want(want, task.stage, -task.count);
  count_ready(want, task.stage, -task.count);
  if (task.stage == engine().master_stage(task.job)) want.ready = {};  // Its stages are yet to be asked for.
}

void IdleWatch::job_finished(JobId job) {
  release(job);
  wants_.remove(job);
}

void IdleWatch::ended(const Task& task, Outcome outcome) { count_waste(task, outcome == Outcome::kFinished); }

void IdleWatch::count_waste(const Task& task, bool finished) {
  const Time held = std::max<Time>(engine().now() - std::max(task.start, engine().result().begin), 0);
  const double task_time = static_cast<double>(held) * task.count;
  for (std::size_t type = 0; type < types_; ++type) {
    const std::int64_t given = engine().granted(task.stage)[type];
    const std::int64_t asked = std::min(given, engine().trace().asked(task.stage, type));
    account_.rounding[type] += static_cast<double>(given - asked) * task_time;
    if (!finished) account_.killed[type] += static_cast<double>(asked) * task_time;
  }
}

void IdleWatch::stands_until(Time next) {
  if (next == kNever) {
    engine().each_running([&](TaskId task) { count_waste(engine().task(task), false); });
    return;
  }
  const auto elapsed = static_cast<double>(next - std::max(engine().now(), engine().result().begin));
  if (elapsed <= 0) return;
  Amounts supply{};
  Amounts idle{};
  Amounts beside_demand{};
  for (PartitionId partition = 0; partition < up_.size(); ++partition) {
    const bool has_demand = engine().ledger().pending_tasks(kRootQueue, partition) > 0;
    for (std::size_t type = 0; type < types_; ++type) {
      const auto allocated = static_cast<double>(engine().ledger().allocated(kRootQueue, partition, type));
      const double free = std::max(up_[partition][type] - allocated, 0.0);
      supply[type] += up_[partition][type];
      idle[type] += free;
      beside_demand[type] += has_demand ? free : 0;
    }
  }
  double least_idle = 1;
  for (std::size_t type = 0; type < types_; ++type) {
    account_.supply[type] += supply[type] * elapsed;
    divide(type, idle[type], beside_demand[type], elapsed);
    if (engine().result().scheduled[type] && supply[type] > 0)
      least_idle = std::min(least_idle, idle[type] / supply[type]);
  }
  idle_time_ += least_idle * elapsed;
}

void IdleWatch::divide(std::size_t type, double idle, double beside_demand, double elapsed) {
  double demand = 0;
  for (const Amounts& wanted : wanted_) demand += wanted[type];
  const double wanted = std::min(beside_demand, demand);
  account_.idle[static_cast<std::size_t>(Idleness::kNoDemand)][type] += (idle - wanted) * elapsed;
  if (wanted <= 0) return;
  const double share = wanted / demand;
  for (std::size_t reason = 0; reason < kKindsOfIdleness; ++reason)
    account_.idle[reason][type] += share * wanted_[reason][type] * elapsed;
}

}  // namespace headroom
