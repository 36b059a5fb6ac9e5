#pragma once

#include "sim/capacity/preemption/round.h"
#include "sim/capacity/preemption/round_log.h"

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

  State& state_;
  const PreemptionSettings& settings_;
  Snapshot snapshot_;
  Round round_;
  RoundLog log_;
  Time next_round_ = 0;
  std::uint64_t changes_seen_ = 0;  ///< When the last round began.
  bool giving_back_ = false;        ///< The last round found an excess, and the recorder wants such rounds.
  bool reported_abandoned_ = false;
};

}  // namespace headroom::capacity::HEADROOM_WIDTH
