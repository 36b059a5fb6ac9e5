#include "sim/fair/shares.h"

#include <algorithm>

namespace headroom::fair {
namespace {

bool is_fixed(const Sharer& sharer) { return sharer.maximum <= 0 || sharer.weight <= 0; }

std::int64_t part_of(const Sharer& sharer, double per_weight) {
  if (is_fixed(sharer)) return sharer.maximum <= 0 ? 0 : sharer.minimum;
  const double part = std::max(sharer.weight * per_weight, static_cast<double>(sharer.minimum));
  return yarn::truncate(std::min(part, static_cast<double>(sharer.maximum)));
}

/// Of those that are fixed, or of the others. It stops at the largest number.
std::int64_t added_up(std::span<const Sharer> sharers, bool fixed, const auto& of) {
  __int128_t sum = 0;
  for (const Sharer& sharer : sharers) sum += is_fixed(sharer) == fixed ? __int128_t{of(sharer)} * sharer.count : 0;
  return static_cast<std::int64_t>(std::min<__int128_t>(sum, INT64_MAX));
}

/// The share for each unit of weight at which the shares, which add up to `given(that)`, come to the goal.
double bisect(std::int64_t goal, const auto& given) {
  double low = 0;
  double high = 1;
  while (given(high) < goal && std::isfinite(high)) high *= 2;
  for (unsigned step = 0; step < kBisections; ++step) {
    const double middle = (low + high) / 2;
    const std::int64_t sum = given(middle);
    (sum < goal ? low : high) = middle;
    if (sum == goal) break;
  }
  return high;
}

}  // namespace

void JobWeights::add(float weight, std::int32_t jobs) {
  if (weight <= 0) return;
  std::int32_t& count = jobs_[weight];
  count += jobs;
  if (count == 0) jobs_.erase(weight);
}

double JobWeights::per_weight(std::int64_t amount) const {
  double weights = 0;
  double count = 0;
  for (const auto& [weight, jobs] : jobs_) {
    weights += static_cast<double>(weight) * jobs;
    count += jobs;
  }
  if (count == 0) return 0;
  // Each job loses less than 1 to rounding, so most steps are decided without adding the shares up.
  const double slack = count + 1 + static_cast<double>(amount) * kRoundingMargin;
  return bisect(amount, [&](double per_weight) {
    const double unrounded = weights * per_weight;
    if (std::abs(unrounded - static_cast<double>(amount)) > slack) return yarn::truncate(unrounded);
    std::int64_t sum = 0;
    for (const auto& [weight, jobs] : jobs_) sum += yarn::truncate(weight * per_weight) * jobs;
    return sum;
  });
}

void divide(std::int64_t amount, std::span<Sharer> sharers) {
  const auto given = [&](bool fixed, double per_weight) {
    return added_up(sharers, fixed, [&](const Sharer& sharer) { return part_of(sharer, per_weight); });
  };
  const std::int64_t most = added_up(sharers, false, [](const Sharer& sharer) { return sharer.maximum; });
  const std::int64_t goal = std::min(std::max<std::int64_t>(amount - given(true, 0), 0), most);
  const double per_weight = bisect(goal, [&](double tried) { return given(false, tried); });
  for (Sharer& sharer : sharers) sharer.share = part_of(sharer, per_weight);
}

std::vector<WideAmount> steady_shares(const Configuration& configuration, const WideAmount& cluster) {
  std::vector<WideAmount> shares(configuration.queues.size());
  shares[kRootQueue] = cluster;
  for (QueueId id = 0; id < shares.size(); ++id) {
    const Queue& parent = configuration.queues[id];
    for (std::size_t type = 0;
         !parent.leaf && type < types_divided(parent.order, configuration.settings.calculator.types()); ++type) {
      std::vector<Sharer> sharers;
      for (const QueueId child : parent.children) {
        const Queue& queue = configuration.queues[child];
        sharers.push_back({queue.weight, queue.minimum[type], queue.maximum_of(cluster)[type]});
      }
      divide(shares[id][type], sharers);
      for (std::size_t at = 0; at < sharers.size(); ++at) shares[parent.children[at]][type] = sharers[at].share;
    }
  }
  return shares;
}

}  // namespace headroom::fair
