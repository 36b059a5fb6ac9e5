#include <ranges>

#include "sim/capacity/preemption/selectors.h"

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

/// Takes one leaf's targets from it.
class LeafReclaim {
 public:
  LeafReclaim(Round& round, const Leaf& leaf, PreemptionRule rule)
      : round_(round), state_(round.state), leaf_(leaf), rule_(rule), wanted_(round.state) {
    for (PartitionId partition = 0; partition < state_.partitions(); ++partition) {
      wanted_[partition] = round.snapshot.tables[partition].rows[leaf.node->id].target;
    }
  }

  void run() {
    for (const PartitionId label : state_.lending_partitions) take_borrowed(label);
    for (const auto& [rank, app] : leaf_.active | std::views::reverse) {
      if (wanted_.met()) return;
      take_reservations(*app);
      take_containers(*app);
    }
    take_masters();
  }

 private:
  bool take(const Container& container) {
    return round_.take(container, wanted_, state_.settings.preemption.conservative, rule_);
  }

  /// What was asked for in the default partition and got on this label goes first, masters included.
  void take_borrowed(PartitionId label) {
    if (!state_.calculator.any_positive(wanted_[label])) return;
    std::vector<const Container*> borrowed;
    const auto add = [&](const Container& container) {
      const bool on_label = state_.hosts[container.host].partition == label;
      if (on_label && container.request->partition == kDefaultPartition) borrowed.push_back(&container);
      return true;
    };
    for (const auto& [rank, app] : leaf_.active) {
      round_.each_victim(*app, add);
      for (const Request& request : app->requests) {
        for (const HostId host : request.reserved) add(state_.hosts[host].reservation);
      }
    }
    std::ranges::sort(borrowed, std::greater(), &Container::order);
    for (const Container* container : borrowed) take(*container);
  }

  /// Each reservation that is reached is dropped, whether or not it could be taken.
  void take_reservations(const App& app) {
    for (const Request* request : app.reserving()) {
      for (const HostId host : request->reserved) {
        const Container& reservation = state_.hosts[host].reservation;
        if (wanted_.met()) return;
        if (round_.is_chosen(reservation)) continue;
        take(reservation);
        round_.dropped.push_back({&reservation, rule_});
      }
    }
  }

  void take_containers(const App& app) {
    round_.each_victim(app, [&](const Container& container) {
      if (wanted_.met()) return false;
      if (!container.request->is_master()) {
        take(container);
      } else if (!round_.is_chosen(container)) {
        masters_.push_back(&container);
      }
      return true;
    });
  }

  /// Masters go last, and only as far as they hold more than their share of the guarantee.
  void take_masters() {
    const Share& share = leaf_.queue->shares[kDefaultPartition];
    const Amount allowed = state_.calculator.scale(share.guarantee, share.master_percent);
    Amount held;
    for (const Container* master : masters_) held += master->request->size;
    for (const Container* master : masters_) {
      if (state_.compare(held, allowed) <= 0) return;
      if (take(*master)) held -= master->request->size;
    }
  }

  Round& round_;
  const State& state_;
  const Leaf& leaf_;
  PreemptionRule rule_;
  Wanted wanted_;
  std::vector<const Container*> masters_;
};

bool has_target(const Round& round, const Node& node) {
  return std::ranges::any_of(round.snapshot.tables, [&](const Table& table) {
    return round.state.calculator.any_positive(table.rows[node.id].target);
  });
}

}  // namespace

bool select_between_queues(Round& round, PlanOptions options, PreemptionRule rule) {
  round.plan(options);
  round.credit();
  for (const Node* node : round.snapshot.leaves) {
    if (abandons_round(*node->queue)) return false;
    if (node->leaf != nullptr && has_target(round, *node)) LeafReclaim(round, *node->leaf, rule).run();
  }
  return true;
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
