#pragma once

#include <algorithm>
#include <span>

#include "sim/capacity/gangs.h"
#include "sim/capacity/queue_order.h"
#include "sim/capacity/user_limit.h"
#include "sim/yarn/partition_sleep.h"

namespace headroom::capacity {

/// What a walk learnt about the walks that other hosts of its partition would have.
template <std::size_t W>
struct WalkNotes {
  /// A leaf took `limit` for its own, and read its user limit in the partition.
  struct SeenLimit {
    Leaf<W>* leaf;
    PartitionId partition;
    Pass pass;
    Amount<W> limit;
  };

  yarn::PartitionSleep<W> sleep;
  std::vector<SeenLimit> seen_limits;   ///< Only with several partitions.
  const Request<W>* blocked = nullptr;  ///< The first that held back its leaf.
  const Request<W>* failed = nullptr;   ///< That of a proposal that could not be committed.
};

/// Our shortcuts through heartbeats and walks. None is Hadoop's, none changes a decision, and `--exhaustive` takes
/// none.
template <std::size_t W>
class Skipping {
 public:
  explicit Skipping(const State<W>& state) : state_(state), notes_by_partition_(state.partitions()) {}

  /// The notes of the walk that put the partition to sleep, or null if it is awake.
  [[nodiscard]] const WalkNotes<W>* notes(PartitionId partition) const {
    const WalkNotes<W>& notes = notes_by_partition_[partition];
    return notes.sleep.is_asleep(state_) ? &notes : nullptr;
  }

  Tick next_due(PartitionId partition, Tick end) {
    const yarn::HostSet& open = state_.open(partition);
    if (!open.may_tick(state_.position, end) || !state_.has_demand(partition)) return kNoTick;
    return notes_by_partition_[partition].sleep.next_due(state_, open, end);
  }

  /// The walks of different partitions leave different limits in a leaf, and the last of the skipped ones would stand.
  /// Each would also renew the user limits that a change in another partition has expired.
  void replay_seen_limits(Tick position) {
    skipped_.clear();
    for (const PartitionId partition : state_.spans.between(state_.position, position)) {
      if (notes(partition) == nullptr || notes(partition)->seen_limits.empty()) continue;
      const Tick last = state_.open(partition).last_tick(state_.position, position);
      if (last != kNoTick) skipped_.emplace_back(last, partition);
    }
    std::ranges::sort(skipped_);
    for (const auto& [tick, partition] : skipped_) {
      for (const auto& seen : notes_by_partition_[partition].seen_limits) {
        seen.leaf->stale.limit = seen.limit;
        read_base_limit(state_, *seen.leaf, seen.partition, seen.pass);
      }
    }
  }

  // What a walk tells.

  void begin_walk(const HostState<W>& host) {
    host_ = &host;
    notes_ = &notes_by_partition_[host.partition];
    notes_->sleep.begin_walk(host.partition);
    notes_->seen_limits.clear();
    notes_->blocked = notes_->failed = nullptr;
    unplaced_gangs_.clear();
  }
  void saw_limit(Leaf<W>& leaf, PartitionId partition, Pass pass) {
    if (state_.partitions() > 1) notes_->seen_limits.push_back({&leaf, partition, pass, leaf.stale.limit});
  }
  void saw_candidate(const Amount<W>& size, bool needs_free, bool suited) {
    notes_->sleep.candidates.emplace_back() = {&size, needs_free, suited};
  }
  void saw_blocked(const Request<W>& request) {
    if (notes_->blocked == nullptr) notes_->blocked = &request;
  }
  void saw_failure(const Request<W>& request) { notes_->failed = &request; }
  void saw_gang() { leaf_has_gang_ = true; }
  void wake_at(Tick tick) {
    notes_->sleep.wake_at = std::min(notes_->sleep.wake_at, tick);
    leaf_wakes_at_ = std::min(leaf_wakes_at_, tick);
  }
  void changed_nothing() { notes_->sleep.fall_asleep(state_); }

  /// Only what hangs on the leaf alone is kept: not a gang's fate, a chance to borrow, or a request that headroom
  /// limits.
  [[gnu::noinline]] void found_nothing(Leaf<W>& leaf, const Amount<W>& headroom) {
    if (leaf_has_gang_ || state_.exhaustive || !state_.lending_partitions.empty() || may_limit(headroom)) return;
    std::optional<Amount<W>> smallest;
    for (const auto& candidate : std::span(notes_->sleep.candidates).subspan(leaf_candidates_)) {
      if (!candidate.needs_free) return;
      smallest = low(smallest.value_or(*candidate.size), *candidate.size);
    }
    leaf.in[host_->partition].empty_visit = {leaf.version(), leaf_wakes_at_, smallest};
  }

  // What a walk asks.

  /// Which of a parent's children are worth a visit, if they have so much `room` between them.
  [[nodiscard]] Pass lineup_for(const Usage<W>& parent, Pass pass, const Amount<W>& room) const {
    const bool is_full = !state_.calculator.any_positive(room) && pass == kOwnPass &&
                         parent.partition == kDefaultPartition && !state_.exhaustive;
    return is_full ? kThoseThatMaySwap : pass;
  }

  /// In a full cluster, nearly every queue behind one that is blocked has no room.
  [[nodiscard]] bool is_shut_out(const Usage<W>& usage, Pass pass, const Amount<W>& given) const {
    return state_.calculator.fits(given, usage.used) && usage.in_default->reserved.is_zero() && pass == kOwnPass &&
           !state_.exhaustive;
  }

  /// False if the leaf would find nothing, as it did before. The notes are then those that a visit would leave.
  bool enter_leaf(const Leaf<W>& leaf, const Amount<W>& headroom) {
    const auto& last = leaf.in[host_->partition].empty_visit;
    if (last.version == leaf.version() && last.until > state_.position && !may_limit(headroom) &&
        !(last.smallest && state_.calculator.fits(*last.smallest, host_->free))) {
      if (last.smallest) saw_candidate(*last.smallest, true, false);
      wake_at(last.until);
      return false;
    }
    leaf_wakes_at_ = kNoTick;
    leaf_has_gang_ = false;
    leaf_candidates_ = notes_->sleep.candidates.size();
    return true;
  }

  /// Only a reservation can get one job of a user past a limit that has refused another.
  [[nodiscard]] bool refuses_all_jobs_of(const User<W>& user) const {
    return user.reservations == 0 && !state_.exhaustive;
  }

  /// Where one gang finds no room, no larger one does.
  bool has_hosts(const Request<W>& gang) {
    const PackedRows<Stage>& stages = state_.engine.trace().stages;
    const auto is_no_larger = [&](const Request<W>* other) {
      return stages[other->stage].tasks <= stages[gang.stage].tasks && state_.calculator.fits(other->size, gang.size);
    };
    if (std::ranges::any_of(unplaced_gangs_, is_no_larger)) return false;
    if (fits_hosts(state_, gang)) return true;
    if (stages[gang.stage].tasks_per_host == 0 && !state_.exhaustive) unplaced_gangs_.push_back(&gang);
    return false;
  }

 private:
  [[nodiscard]] bool may_limit(const Amount<W>& headroom) const {
    return !state_.calculator.fits(state_.maximum_allocation, headroom);
  }

  const State<W>& state_;
  std::vector<WalkNotes<W>> notes_by_partition_;
  std::vector<std::pair<Tick, PartitionId>> skipped_;
  // Of the current walk.
  const HostState<W>* host_ = nullptr;
  WalkNotes<W>* notes_ = nullptr;
  std::vector<const Request<W>*>
      unplaced_gangs_;  ///< Those that may lie anywhere, and for which the hosts had no room.
  // Of the leaf that it is in.
  Tick leaf_wakes_at_;
  bool leaf_has_gang_ = false;
  std::size_t leaf_candidates_ = 0;  ///< Where they begin.
};

}  // namespace headroom::capacity
