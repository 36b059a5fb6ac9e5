#pragma once

#include <ranges>
#include <vector>

#include "sim/capacity/preemption/snapshot.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// A container or reservation that a round has chosen.
struct Choice {
  const Container* victim;  ///< Good only until the next container starts.
  PreemptionRule rule;
  QueueId queue = kNone;
  PartitionId partition = kDefaultPartition;
};

/// What is still to be taken from a leaf, by partition.
class Wanted {
 public:
  explicit Wanted(const State& state) : calculator_(state.calculator), amounts_(state.partitions()) {}

  Amount& operator[](PartitionId partition) { return amounts_[partition]; }
  [[nodiscard]] bool met() const {
    return std::ranges::none_of(amounts_, [&](const Amount& amount) { return calculator_.any_positive(amount); });
  }

 private:
  const Calculator& calculator_;
  std::vector<Amount> amounts_;
};

/// One round's decisions, as its selectors make them. Nothing here changes the cluster.
class Round {
 public:
  Round(const State& state, Snapshot& snapshot) : state(state), snapshot(snapshot) {}

  /// Forgets the last round.
  void begin();
  /// In every partition, with what is left of the budget.
  void plan(PlanOptions options);

  [[nodiscard]] bool is_chosen(const Container& container) const;
  /// Does not touch the budget.
  void choose(const Container& container, PreemptionRule rule);
  /// Chooses the container if it is free to take, within the budget, and a help towards what is wanted.
  bool take(const Container& container, Wanted& wanted, bool conservative, PreemptionRule rule);
  /// Takes what has been chosen so far off its leaves' targets.
  void credit();

  /// Job by job, in the order of each job's first choice.
  static std::vector<Choice> by_job(std::span<const Choice> choices);
  /// Offers a job's containers, with later stages and newer containers first, while `visit` returns true.
  void each_victim(const App& app, auto visit) const {
    for (const bool masters : {false, true}) {
      for (const Request& request : app.requests | std::views::reverse) {
        if (request.is_master() != masters) continue;
        for (const Started& started : request.started | std::views::reverse) {
          if (state.runs(started) && !visit(state.containers[started.task])) return;
        }
      }
    }
  }

  /// In the order they started.
  [[nodiscard]] std::vector<const Container*> containers_on(HostId host) const;

  const State& state;
  Snapshot& snapshot;
  PlanRules rules;
  Amount budget;
  std::vector<Choice> choices;
  std::vector<Choice> dropped;  ///< Reservations that go at once.

 private:
  [[nodiscard]] std::size_t slot(const Container& container) const;

  std::uint64_t number_ = 0;
  std::vector<std::uint64_t> chosen_in_;  ///< The last round that chose each reservation, then each container.
};

}  // namespace headroom::capacity::HEADROOM_WIDTH
