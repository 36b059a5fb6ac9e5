#include <map>
#include <optional>

#include "sim/capacity/containers.h"
#include "sim/capacity/preemption/line.h"
#include "sim/capacity/preemption/selectors.h"

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

using Containers = std::vector<const Container*>;

std::size_t depth(const Node* node) { return node->parent == nullptr ? 0 : 1 + depth(node->parent); }

/// Whether, where the paths of two leaves part, the first one's side has the higher priority.
bool outranks(const Node* a, const Node* b) {
  for (std::size_t above = depth(a), below = depth(b); above != below;) {
    if (above > below) {
      a = a->parent;
      --above;
    } else {
      b = b->parent;
      --below;
    }
  }
  while (a->parent != b->parent) {
    a = a->parent;
    b = b->parent;
  }
  return a->parent->queue->orders_by_priority && a->queue->priority > b->queue->priority;
}

bool outranks_any(const State& state, const Node* node) {
  for (; node->parent != nullptr; node = node->parent) {
    const auto lower = [&](QueueId sibling) { return state.nodes[sibling].queue->priority < node->queue->priority; };
    if (node->parent->queue->orders_by_priority && std::ranges::any_of(node->parent->queue->children, lower))
      return true;
  }
  return false;
}

const Node* leaf_of(const Container& container) { return container.request->app->leaf->node; }

class PrioritySelector {
 public:
  PrioritySelector(Round& round, State& state) : round_(round), state_(state) {}

  void run() {
    Containers line;
    for (const HostState& host : state_.hosts) {
      if (host.reserved() && outranks_any(state_, leaf_of(host.reservation))) join_by_seniority(line, host.reservation);
    }
    for (const Container* reservation : line) {
      if (state_.engine.now() - since(*reservation) >= state_.settings.preemption.queue_priority.delay)
        serve(*reservation);
    }
  }

 private:
  [[nodiscard]] Time since(const Container& container) const {
    return container.task == kNone ? state_.hosts[container.host].reserved_at
                                   : state_.engine.task(container.task).start;
  }

  void join_by_seniority(Containers& line, const Container& container) const {
    join_line(line, &container, [&](const Container* a, const Container* b) {
      return outranks(leaf_of(*a), leaf_of(*b)) || (!outranks(leaf_of(*b), leaf_of(*a)) && since(*a) < since(*b));
    });
  }

  void serve(const Container& reservation) {
    const Row& row = round_.snapshot.row_of(state_, reservation);
    Amount& promised = promised_[&row];
    if (state_.compare(row.used - row.reserved + promised, row.guarantee) >= 0) return;
    if (const std::optional<Containers> picks = clear(reservation.host, reservation)) {
      for (const Container* pick : *picks) {
        round_.choose(*pick, PreemptionRule::kQueuePriority);
        round_.budget -= pick->request->size;
      }
      promised += reservation.request->size;
    } else if (state_.settings.preemption.queue_priority.move) {
      move(reservation);
    }
  }

  /// The containers of outranked leaves whose end would let the reservation start on this host, if any would.
  [[nodiscard]] std::optional<Containers> clear(HostId host, const Container& reservation) const {
    Containers line;
    for (const Container* container : round_.containers_on(host)) join_by_seniority(line, *container);
    Containers picks;
    Amount picked;
    const auto cleared = [&] {
      return state_.calculator.fits(reservation.request->size, state_.hosts[host].free + picked);
    };
    for (const Container* container : line) {
      if (cleared()) break;
      const Request& request = *container->request;
      if (!outranks(leaf_of(reservation), leaf_of(*container)) || request.is_master()) continue;
      if (state_.compare(request.size, round_.budget - picked) > 0) continue;
      picks.push_back(container);
      picked += request.size;
    }
    return cleared() ? std::optional(picks) : std::nullopt;
  }

  void move(const Container& reservation) {
    const HostState& from = state_.hosts[reservation.host];
    if (from.reservation_moved || from.partition != reservation.request->partition) return;
    for (HostId to = 0; to < state_.hosts.size(); ++to) {
      const HostState& host = state_.hosts[to];
      if (host.up && !host.reserved() && host.partition == from.partition && clear(to, reservation)) {
        move_reservation(state_, reservation.host, to);
        return;
      }
    }
  }

  Round& round_;
  State& state_;
  std::map<const Row*, Amount> promised_;
};

}  // namespace

void select_by_queue_priority(Round& round, State& state) { PrioritySelector(round, state).run(); }

}  // namespace headroom::capacity::HEADROOM_WIDTH
