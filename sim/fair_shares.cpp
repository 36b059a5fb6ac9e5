#include "sim/fair_shares.h"

#include <algorithm>
#include <cmath>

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

std::vector<FairShare> shares_by_guarantee(const Ledger& ledger, const Cluster& cluster,
                                           const std::vector<bool>& busy) {
  constexpr double kLeastWeight = 1e-3;  // A queue with no guarantee gets what the others cannot take.
  std::vector<FairShare> shares(ledger.queues());
  std::vector<std::vector<QueueId>> busy_children(shares.size());
  for (QueueId id = kRootQueue + 1; id < shares.size(); ++id) {
    if (busy[id]) busy_children[ledger.parent(id)].push_back(id);
  }
  std::vector<QueueState> states(shares.size());
  std::vector<Claim> claims(shares.size());
  for (PartitionId partition = 0; partition < cluster.partitions.size(); ++partition) {
    for (QueueId id = 0; id < shares.size(); ++id) states[id] = ledger.state(id, partition);
    for (std::size_t type = 0; type < cluster.resources.size(); ++type) {
      for (QueueId id = 0; id < shares.size(); ++id) {
        claims[id] = {std::max<double>(states[id].guarantee[type], kLeastWeight),
                      static_cast<double>(states[id].maximum[type])};
      }
      claims[kRootQueue].given = claims[kRootQueue].most;
      for (QueueId id = 0; id < shares.size(); ++id) {
        divide(claims[id].given, busy_children[id], claims);
        shares[id].steady[type] += states[id].guarantee[type];
        shares[id].instantaneous[type] += std::llround(claims[id].given);
      }
    }
  }
  return shares;
}

}  // namespace headroom
