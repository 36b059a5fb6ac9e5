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

  /// How many tasks go into a bin that has room for so many, when `left` are still to be placed.
  [[nodiscard]] std::int32_t takes(std::int64_t room, std::int32_t left) const {
    if (tasks_per_host == 0) return static_cast<std::int32_t>(std::clamp<std::int64_t>(room, 0, left));
    const std::int32_t wanted = std::min(tasks_per_host, left);
    return room >= wanted ? wanted : 0;
  }
};

}  // namespace headroom::batch
