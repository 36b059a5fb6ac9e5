#pragma once

// ComputeFairShares: how a queue's share is divided. Demand plays no part in it.

#include <bit>
#include <boost/container/flat_map.hpp>
#include <span>
#include <vector>

#include "sim/fair/config/configuration.h"

namespace headroom::fair {

constexpr unsigned kBisections = 25;
/// Far above the relative error of a sum or a product of doubles here.
constexpr double kRoundingMargin = 1e-9;

/// Some queues that are alike, in one resource type.
struct Sharer {
  double weight = 1;
  std::int64_t minimum = 0;
  std::int64_t maximum = INT64_MAX;
  std::int64_t count = 1;
  std::int64_t share = 0;  ///< Of each.
};

/// Sets their shares. Rounding and minimums can make those add up to more than the amount.
void divide(std::int64_t amount, std::span<Sharer> sharers);

/// The weights of a leaf's runnable jobs under `sizebasedweight`. Jobs have no minimum or maximum, so each one's share
/// is its weight times one number, rounded down.
class JobWeights {
 public:
  /// With -1, takes one out.
  void add(float weight, std::int32_t jobs);
  /// That number, as `divide` would find it for this amount.
  [[nodiscard]] double per_weight(std::int64_t amount) const;

 private:
  boost::container::flat_map<float, std::int32_t> jobs_;  ///< By weight, without those that have none.
};

/// What `divide` comes to for so many jobs of weight 1, which have no minimum or maximum.
inline std::int64_t equal_share(std::int64_t amount, std::int64_t jobs) {
  const auto share = static_cast<std::uint64_t>(amount / jobs + (amount % jobs > 0 ? 1 : 0));
  const std::uint64_t last_step = std::max<std::uint64_t>(std::bit_ceil(share) >> kBisections, 1);
  return static_cast<std::int64_t>(std::min<std::uint64_t>((share + last_step - 1) & ~(last_step - 1), INT64_MAX));
}

/// How many of the resource types a queue with this policy divides. The others stay 0 below it.
inline std::size_t types_divided(Order order, std::size_t types) { return order == Order::kDrf ? types : 1; }

/// By queue, what each would get if all were busy. `cluster` is the sum of the hosts that are up.
std::vector<WideAmount> steady_shares(const Configuration& configuration, const WideAmount& cluster);

}  // namespace headroom::fair
