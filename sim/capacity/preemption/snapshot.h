#pragma once

#include <vector>

#include "sim/capacity/preemption/plan.h"
#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// The queues as a preemption round finds them.
struct Snapshot {
  std::vector<Table> tables;    ///< By partition.
  std::vector<Node*> queues;    ///< Those that exist, in tree order. The rows of deleted ones are all zero.
  std::vector<Node*> leaves;    ///< In the same order. A parent with no children counts as one.
  std::uint64_t refreshes = 0;  ///< State::refreshes when the shares were last copied.

  [[nodiscard]] bool any_row(auto test) const {
    return std::ranges::any_of(tables, [&](const Table& table) {
      return std::ranges::any_of(queues, [&](const Node* node) { return test(table.rows[node->id]); });
    });
  }

  /// The row of a container's leaf in its host's partition.
  Row& row_of(const State& state, const Container& container) {
    return tables[state.hosts[container.host].partition].rows[container.request->app->queue];
  }
};

/// Reads the user limits, which later heartbeats can tell, even if the round goes no further.
void begin_snapshot(State& state, Snapshot& snapshot);
/// Adds the demand, and all else that a plan needs.
void finish_snapshot(State& state, Snapshot& snapshot);

}  // namespace headroom::capacity::HEADROOM_WIDTH
