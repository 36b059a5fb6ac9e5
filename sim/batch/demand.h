#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <vector>

#include "models/resources.h"

namespace headroom::batch {

/// A bin is what the planner tells apart: a host, or many hosts where it cannot matter which of them a task is on.
using BinId = std::uint32_t;

struct BinSet {
  std::vector<BinId> members;       ///< In order.
  std::vector<std::uint64_t> mask;  ///< The same, a bit each.

  [[nodiscard]] bool contains(BinId bin) const { return (mask[bin / 64] >> (bin % 64) & 1U) != 0; }
  auto operator<=>(const BinSet&) const = default;
};

/// Some of a gang's tasks, in one bin or on one host.
struct Part {
  std::uint32_t where;
  std::int32_t tasks;
};
using Parts = boost::container::small_vector<Part, 2>;

/// What starts at once, in the bins' units.
struct Demand {
  const BinSet* bins = nullptr;  ///< That it may use.
  std::int32_t tasks = 1;
  std::int32_t tasks_per_host = 0;  ///< 0 is any.
  Resources size{};                 ///< Of one task.

  auto operator<=>(const Demand&) const = default;
};

/// Deals a demand's tasks to the bins that are offered, in turn.
class Filling {
 public:
  Filling(const Demand& demand, Parts& parts) : parts_(parts), each_(demand.tasks_per_host), left_(demand.tasks) {
    parts.clear();
  }

  [[nodiscard]] std::int32_t left() const { return left_; }

  /// True once every task has a place. With `tasks_per_host`, the odd few may go to any one of the hosts.
  bool offer(BinId bin, std::int64_t room) {
    auto tasks = static_cast<std::int32_t>(std::clamp<std::int64_t>(room, 0, left_));
    if (each_ > 0) {
      const std::int32_t odd = left_ % each_;
      tasks = tasks >= each_ ? each_ : (tasks >= odd ? odd : 0);
    }
    if (tasks > 0) parts_.push_back({bin, tasks});
    left_ -= tasks;
    return left_ == 0;
  }

 private:
  Parts& parts_;
  std::int32_t each_;
  std::int32_t left_;
};

}  // namespace headroom::batch
