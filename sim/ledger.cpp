#include "sim/ledger.h"

#include <algorithm>

#include "sim/scheduler.h"

namespace headroom {

Ledger::Ledger(const Cluster& cluster, Recorder& recorder, Time begin)
    : recorder_(recorder),
      types_(cluster.resources.size()),
      counted_(types_),
      partitions_(cluster.partitions.size()),
      begin_(begin),
      step_(recorder.step()) {
  if (step_ == kNever) return;
  next_sample_ = begin / step_ * step_;
  step_begin_ = next_sample_ - step_;
}

QueueId Ledger::add_queue(std::string path, QueueId parent) {
  const auto queue = static_cast<QueueId>(queues_.size());
  queues_.push_back({.path = std::move(path), .parent = parent});
  starvation_.emplace_back();
  accounts_.emplace_back(partitions_);
  for (PartitionId partition = 0; partition < partitions_; ++partition) {
    Account& added = account(queue, partition);
    added = {.since = begin_, .queue = queue, .partition = partition, .limits_since = begin_};
    if (parent != kNone) added.parent = &account(parent, partition);
    settle(added);
  }
  return queue;
}

void Ledger::set_limits(QueueId queue, PartitionId partition, const Resources& guarantee, const Resources& maximum) {
  Account& own = account(queue, partition);
  if (own.state.guarantee == guarantee && own.state.maximum == maximum) return;
  settle(own);
  settle_limits(own);
  own.state.guarantee = guarantee;
  own.state.maximum = maximum;
  check_starving(own);
}

void Ledger::post(QueueId queue, PartitionId partition, const Resources& size, const Posting& posting) {
  for (Account* each = &account(queue, partition); each != nullptr; each = each->parent) {
    settle(*each);
    for (std::size_t type = 0; type < types_; ++type) {
      each->state.used[type] += size[type] * posting.used;
      each->state.reserved[type] += size[type] * posting.reserved;
      each->state.pending[type] += size[type] * posting.pending;
    }
    each->pending_tasks += posting.pending;
    check_starving(*each);
  }
}

/// Counts the time since the account last changed. What is undone within an instant lasts no time, so it sets no peak.
inline void Ledger::settle(Account& account) {
  if (!account.changed) {
    account.changed = true;
    changed_.push_back(&account);
  }
  if (now_ <= account.since) return;
  const auto elapsed = static_cast<double>(now_ - account.since);
  for (std::size_t type = 0; type < types_; ++type) {
    const std::int64_t allocated = account.state.used[type] - account.state.reserved[type];
    account.totals.allocated[type] += static_cast<double>(allocated) * elapsed;
    account.totals.peak[type] = std::max(account.totals.peak[type], allocated);
  }
  if (step_ != kNever) settle_step(account, now_);
  account.since = now_;
}

inline void Ledger::settle_step(Account& account, Time until) const {
  const Time elapsed = until - std::max(account.since, step_begin_);
  if (elapsed <= 0) return;
  for (std::size_t type = 0; type < types_; ++type) {
    account.step_used[type] += static_cast<double>(account.state.used[type]) * static_cast<double>(elapsed);
    account.step_peak[type] = std::max(account.step_peak[type], account.state.used[type]);
  }
}

void Ledger::settle_limits(Account& account) const {
  if (now_ <= account.limits_since) return;
  const auto elapsed = static_cast<double>(now_ - account.limits_since);
  for (std::size_t type = 0; type < types_; ++type) {
    account.totals.guarantee[type] += static_cast<double>(account.state.guarantee[type]) * elapsed;
    account.totals.maximum[type] += static_cast<double>(account.state.maximum[type]) * elapsed;
  }
  account.limits_since = now_;
}

/// A queue starves while it has demand, and has not reached its guarantee in any resource that it is guaranteed.
inline void Ledger::check_starving(Account& account) {
  bool starving = false;
  for (std::size_t type = 0; type < counted_ && account.pending_tasks > 0; ++type) {
    if (account.state.guarantee[type] == 0) continue;
    starving = account.state.used[type] < account.state.guarantee[type];
    if (!starving) break;
  }
  if (starving != account.starving) set_starving(account, starving);
}

void Ledger::set_starving(Account& account, bool starving) {
  Starvation& starvation = starvation_[account.queue];
  if (starvation.partitions > 0) queues_[account.queue].starved += now_ - starvation.since;
  starvation.partitions += starving ? 1 : -1;
  starvation.since = now_;
  account.starving = starving;
}

void Ledger::sample_before(Time now, const Scheduler& scheduler) {
  if (!changed_.empty()) sample(scheduler);
  next_sample_ = round_up(now, step_);
  step_begin_ = next_sample_ - step_;
}

void Ledger::sample(const Scheduler& scheduler) {
  std::ranges::sort(changed_, {}, [](const Account* each) { return std::pair(each->queue, each->partition); });
  samples_.clear();
  for (Account* each : changed_) {
    settle_step(*each, next_sample_);
    for (double& used : each->step_used) used /= static_cast<double>(step_);
    samples_.push_back({each->queue, each->partition, each->state,
                        scheduler.used_capacity(each->queue, each->partition), each->step_used, each->step_peak});
    each->step_used = {};
    each->step_peak = {};
    each->changed = false;
  }
  changed_.clear();
  recorder_.sample(next_sample_, samples_);
  step_ = recorder_.step();
}

std::vector<QueueResult> Ledger::close(const Scheduler& scheduler) {
  if (step_ != kNever) sample(scheduler);
  for (std::vector<Account>& of_queue : accounts_) {
    for (Account& each : of_queue) {
      settle(each);
      settle_limits(each);
      if (each.starving) set_starving(each, false);
      queues_[each.queue].partitions.push_back(each.totals);
    }
  }
  return std::move(queues_);
}

}  // namespace headroom
