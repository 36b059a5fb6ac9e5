#pragma once

#include <vector>

#include "sim/capacity/walk.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// Runs the heartbeats that can change something, and skips the rest, which are nearly all.
///
/// When a walk changes nothing, its partition sleeps. It wakes at any change, when a request has starved enough to
/// reserve one more host, or for a host on which the walk could end otherwise.
class Heartbeats {
 public:
  explicit Heartbeats(State& state);

  void begin_instant();
  /// A NodeManager reports a finished container at once.
  void add_extra(HostId host) { extra_.set(host, true); }
  /// Those of this instant, in host order.
  void run();
  Time next_wake(Time horizon);

  /// Those of the walk that put the partition to sleep, or null if it is awake.
  [[nodiscard]] const WalkNotes* notes(PartitionId partition) const {
    return asleep(partition) ? &sleep_[partition].notes : nullptr;
  }

 private:
  struct Sleep {
    std::uint64_t changes = 0;  ///< It lasts while State::changes is this.
    WalkNotes notes;
    Tick searched_to;  ///< No host before this would alter the walk.
    Tick search_end;   ///< One period on from where it began.
  };

  [[nodiscard]] bool asleep(PartitionId partition) const { return sleep_[partition].changes == state_.changes; }
  [[nodiscard]] bool has_demand(PartitionId partition) const;
  Tick next_due(Tick end);
  Tick next_due_in(PartitionId partition, Tick end);
  void skip_to(Tick position);
  void replay_seen_limits(Tick position);

  void beat(HostId host, bool regular);
  void beat_reserved(HostId host, bool regular);
  void beat_open(HostId host);

  State& state_;
  TickClock clock_;
  Walk walk_;
  std::vector<Sleep> sleep_;
  HostSet extra_;
  std::vector<std::pair<Tick, PartitionId>> skipped_;
};

}  // namespace headroom::capacity::HEADROOM_WIDTH
