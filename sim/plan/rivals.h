#pragma once

#include <map>
#include <vector>

#include "sim/plan/state.h"

namespace headroom::plan {

/// A survey of who borrows, which spares most waiting units a search for victims.
class Rivals {
 public:
  Rivals(State& state, std::size_t consumers) : state_(state), entries_(consumers), by_parent_(consumers) {}

  /// Also sets each node's `ceiling` and `by_ceiling`. It looks only at the branches that have changed.
  void survey();
  /// False only if nobody borrowed then with less right than the line's next unit would.
  [[nodiscard]] bool may_yield_to(const Line& line) const;

 private:
  /// How a consumer counts in its parent's Borrowers.
  struct Entry {
    double ceiling = -1;
    std::int32_t priority = 0;  ///< 0 if it does not borrow.
  };

  /// Those of a parent's children that borrow.
  struct Borrowers {
    double first = -1;  ///< The highest ceiling.
    double second = -1;
    std::int32_t priority = 0;  ///< The lowest, which is the highest number; 0 if none borrows.
    std::map<std::int32_t, std::int32_t> with_priority;  ///< How many have each.
  };

  void survey(Node& node);
  void raise_ceilings(Node& leaf) const;
  void enter_ceiling(const Node& node);
  void enter_priority(const Node& node);

  State& state_;
  std::vector<Entry> entries_;  ///< By QueueId.
  std::vector<Borrowers> by_parent_;
};

}  // namespace headroom::plan
