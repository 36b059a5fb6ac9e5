#pragma once

#include <vector>

#include "sim/capacity/preemption/round.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// Runs the preemption rounds that can change something: it has victims chosen, warns them, and later kills them.
class Monitor {
 public:
  explicit Monitor(State& state);

  /// Runs a round if one is due now.
  void run();
  [[nodiscard]] Time next_wake() const;
  [[nodiscard]] const Round& last_round() const { return round_; }

 private:
  [[nodiscard]] bool has_work() const;
  [[nodiscard]] bool needs_plan() const;
  [[nodiscard]] bool watches_reservations() const;
  void decide();
  void select();
  void report_abandoned(const Queue& queue);
  void carry_out();
  void warn_or_kill(const Choice& choice);
  void record_reservation(const Container& reservation, PreemptionRule rule, PreemptionAction action);
  const std::vector<QueueId>& queues_to_record();
  void record_rows();

  State& state_;
  const PreemptionSettings& settings_;
  Snapshot snapshot_;
  Round round_;
  Time next_round_ = 0;
  std::uint64_t changes_seen_ = 0;  ///< When the last round began.
  bool giving_back_ = false;        ///< The last round found an excess, and the recorder wants such rounds.
  bool reported_abandoned_ = false;
  std::vector<RoundRow> rows_;
  std::vector<std::vector<Row>> recorded_;  ///< By partition and queue, as the recorder last heard of them.
  std::vector<QueueId> recorded_queues_;
  std::uint64_t recorded_shape_ = 0;  ///< Of the tree, when those were listed.
};

}  // namespace headroom::capacity::HEADROOM_WIDTH
