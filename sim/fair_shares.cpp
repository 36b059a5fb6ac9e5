#include "sim/fair_shares.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace headroom {
namespace {

/// One resource of a queue in one partition.
struct Claim {
  double weight = 0;
  double most = 0;
  double given = 0;
};

/// Those that reach their maximum soonest go first, so that what they leave goes to the others.
void divide(double amount, std::vector<QueueId>& among, std::vector<Claim>& claims) {
  std::ranges::sort(among, {}, [&](QueueId id) { return std::pair(claims[id].most / claims[id].weight, id); });
  double weights = 0;
  for (const QueueId id : among) weights += claims[id].weight;
  for (const QueueId id : among) {
    Claim& claim = claims[id];
    claim.given = id == among.back() ? amount : amount * claim.weight / weights;
    claim.given = std::min(claim.given, claim.most);
    amount -= claim.given;
    weights -= claim.weight;
  }
}

}  // namespace

std::vector<Resources> guarantees(const Ledger& ledger, const Cluster& cluster) {
  std::vector<Resources> sums(ledger.queues());
  for (QueueId id = 0; id < sums.size(); ++id) {
    for (PartitionId partition = 0; partition < cluster.partitions.size(); ++partition) {
      std::ranges::transform(sums[id], ledger.state(id, partition).guarantee, sums[id].begin(), std::plus());
    }
  }
  return sums;
}

/// Queues go by their place in `busy`, where root is first.
std::vector<Resources> shares_by_guarantee(const Ledger& ledger, const Cluster& cluster,
                                           std::span<const QueueId> busy) {
  constexpr double kLeastWeight = 1e-3;  // A queue with no guarantee gets what the others cannot take.
  std::vector<Resources> shares(busy.size());
  std::vector<std::vector<QueueId>> children(busy.size());
  for (QueueId at = 1; at < busy.size(); ++at)
    children[std::ranges::lower_bound(busy, ledger.parent(busy[at])) - busy.begin()].push_back(at);
  std::vector<QueueState> states(busy.size());
  std::vector<Claim> claims(busy.size());
  for (PartitionId partition = 0; partition < cluster.partitions.size(); ++partition) {
    std::ranges::transform(busy, states.begin(), [&](QueueId id) { return ledger.state(id, partition); });
    for (std::size_t type = 0; type < cluster.resources.size(); ++type) {
      std::ranges::transform(states, claims.begin(), [&](const QueueState& state) {
        return Claim{std::max<double>(state.guarantee[type], kLeastWeight), static_cast<double>(state.maximum[type])};
      });
      for (QueueId at = 0; at < busy.size(); ++at) {
        if (at == 0) claims[at].given = claims[at].most;
        divide(claims[at].given, children[at], claims);
        shares[at][type] += std::llround(claims[at].given);
      }
    }
  }
  return shares;
}

}  // namespace headroom
