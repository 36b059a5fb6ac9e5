#include "sim/capacity/preemption/selectors.h"

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

class ReservationSelector {
 public:
  explicit ReservationSelector(Round& round) : round_(round), state_(round.state) {
    round.plan({.gross = true});
    for (const Table& table : round.snapshot.tables) {
      quotas_.emplace_back(table.rows.size());
      for (const Node* leaf : round.snapshot.leaves) quotas_.back()[leaf->id] = table.rows[leaf->id].target;
    }
  }

  void run() {
    std::vector<std::pair<float, HostId>> cheapest;
    for (HostId id = 0; id < state_.hosts.size(); ++id) {
      const HostState& host = state_.hosts[id];
      if (!host.reserved() || state_.calculator.fits(host.reservation.request->size, host.free)) continue;
      if (!pick(id, false)) continue;
      Amount cost;
      for (const Container* container : picks_) cost += container->request->size;
      cheapest.emplace_back(state_.calculator.ratio(cost, host.reservation.request->size), id);
    }
    std::ranges::sort(cheapest);
    for (const auto& [cost, host] : cheapest) clear(host);
  }

 private:
  Amount& quota(const Container& container) {
    return quotas_[state_.hosts[container.host].partition][container.request->app->queue];
  }

  /// Whether the host can be cleared for its reservation. Leaves in `picks_` those that are not chosen already.
  bool pick(HostId host, bool spend) {
    std::vector<const Container*> containers = round_.containers_on(host);
    std::ranges::sort(containers, std::greater(), &Container::order);
    picks_.clear();
    Amount room = state_.hosts[host].free;
    for (const Container* container : containers) {
      const Amount& size = container->request->size;
      if (container->request->is_master() || !state_.calculator.fits(size, low(quota(*container), round_.budget)))
        continue;
      if (spend) {
        quota(*container) -= size;
        round_.budget -= size;
      }
      if (!round_.is_chosen(*container)) picks_.push_back(container);
      room += size;
      if (state_.calculator.fits(state_.hosts[host].reservation.request->size, room)) return true;
    }
    return false;
  }

  /// On failure Hadoop gives the quotas back, but not the budget.
  void clear(HostId host) {
    const bool cleared = pick(host, true);
    for (const Container* container : picks_) {
      if (cleared) {
        round_.choose(*container, PreemptionRule::kReservation);
      } else {
        quota(*container) += container->request->size;
      }
    }
  }

  Round& round_;
  const State& state_;
  std::vector<std::vector<Amount>> quotas_;  ///< What may still be taken, by partition and leaf.
  std::vector<const Container*> picks_;
};

}  // namespace

void select_for_reservations(Round& round) { ReservationSelector(round).run(); }

}  // namespace headroom::capacity::HEADROOM_WIDTH
