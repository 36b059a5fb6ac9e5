#pragma once

#include <vector>

#include "sim/capacity/preemption/snapshot.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// Tells the recorder of a round's table.
class RoundLog {
 public:
  RoundLog(const State& state, const Snapshot& snapshot) : state_(state), snapshot_(snapshot) {}

  /// The rows that have changed since the last call.
  void record();

 private:
  const std::vector<QueueId>& queues_to_record();

  const State& state_;
  const Snapshot& snapshot_;
  std::vector<RoundRow> rows_;
  std::vector<std::vector<Row>> recorded_;  ///< By partition and queue, as the recorder last heard of them.
  std::vector<QueueId> recorded_queues_;
  std::uint64_t recorded_shape_ = 0;  ///< Of the tree, when those were listed.
};

}  // namespace headroom::capacity::HEADROOM_WIDTH
