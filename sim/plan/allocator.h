#pragma once

#include "sim/plan/reclaim.h"

namespace headroom::plan {

/// Runs one plan.
class Allocator {
 public:
  Allocator(Engine& engine, const Configuration& configuration, const Plan& plan, std::vector<Unit>& units)
      : state(engine, configuration, plan, units),
        reclaim(state, configuration.consumers.size()),
        sorter_(state.pools, configuration.consumers.size()) {}

  /// Starts all that can start, carries out the claims that are due, and makes new ones.
  void schedule();

  State state;
  Reclaim reclaim;
  bool changed = false;  ///< Since it last ran.

 private:
  void allocate();
  void pass();
  bool serve_until_saturated();
  [[nodiscard]] Line* first_line(const Node& leaf) const;
  Line* next_line_after_failure(Line& line);

  Sorter sorter_;
  std::uint64_t pass_ = 0;
  std::vector<Line*> lines_;
};

}  // namespace headroom::plan
