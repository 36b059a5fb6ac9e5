#pragma once

#include <map>
#include <vector>

#include "sim/plan/state.h"

namespace headroom::plan {

/// A survey of who borrows, which spares most waiting units a search for victims.
class Rivals {
 public:
  Rivals(State& state, std::size_t consumers) : state_(state), priorities_(consumers), by_parent_(consumers) {}

  /// Also sets each node's `ceiling` and `by_ceiling`. It looks only at the branches that have changed.
  void survey();
  /// False only if nobody borrowed then with less right than the line's next unit would.
  [[nodiscard]] bool may_yield_to(const Line& line) const;

 private:
  /// Those of a parent's children that borrow.
  struct Borrowers {
    double first = -1;  ///< The highest ceiling.
    double second = -1;
    std::int32_t priority = 0;  ///< The lowest, which is the highest number; 0 if none borrows.
    std::map<std::int32_t, std::int32_t> with_priority;  ///< How many have each.
  };

  void survey(Node& node);
  void raise_ceilings(Node& leaf) const;
  void enter_ceiling(const Node& node, double before);
  void enter_priority(const Node& node);

  State& state_;
  std::vector<std::int32_t> priorities_;  ///< By QueueId, as its parent's Borrowers count it; 0 if it does not borrow.
  std::vector<Borrowers> by_parent_;
};

}  // namespace headroom::plan
