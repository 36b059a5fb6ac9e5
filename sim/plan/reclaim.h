#pragma once

#include <map>
#include <vector>

#include "sim/plan/sorter.h"
#include "sim/plan/state.h"

namespace headroom::plan {

/// Gives notice to the units whose room others have the better right to, and kills them when their grace is over.
class Reclaim {
 public:
  Reclaim(State& state, std::size_t consumers) : state_(state), sorter_(state.pools, consumers), rivals_(consumers) {}

  /// Makes a claim for each waiting unit that has a right to one.
  void give_notice();
  [[nodiscard]] std::size_t claims() const { return claims_.size(); }
  [[nodiscard]] Time next_due() const;
  [[nodiscard]] bool first_needs_no_kill() const { return claims_.begin()->second.victims.empty(); }
  /// Carries out the first claim, if it still stands and still needs its victims.
  void settle_first();

  /// For another reason than reclaim.
  void demand_changed() { rounds_ = 0; }
  /// The line has fewer units waiting, or its leaf holds more: some of its claims may be needless.
  void review(Line& line);
  /// A unit under notice is about to end.
  void victim_leaves(TaskId unit);
  void host_goes_down(HostId host);

 private:
  /// Those of a parent's children that borrow.
  struct Rivals {
    double first = -1;  ///< The highest ceiling.
    double second = -1;
    std::int32_t priority = 0;  ///< The lowest, which is the highest number; 0 if none borrows.
  };

  void survey_rivals();
  [[nodiscard]] bool has_prospects(const Line& line) const;
  [[nodiscard]] bool is_owner(const Line& line) const;
  [[nodiscard]] Line* next_claimant(Node& leaf, const Line* failed) const;
  bool claim(Line& line);
  bool claim_what_is_left_over(Line& line);
  void lodge(Claim claim, Time due);
  bool try_claim(Line& line, bool any_borrower);
  bool displace_weaker_claims(Line& line);

  void apply(Claim& claim, std::int32_t sign);
  void keep_room(const Claim& claim, std::int32_t sign);
  void withdraw(Claim& claim);
  void forget(Claim& claim);

  State& state_;
  Sorter sorter_;
  std::map<Rank, Claim> claims_;  ///< By turn.
  std::uint64_t claims_made_ = 0;
  std::uint64_t surveyed_at_ = 0;  ///< What that was at the last survey.
  int rounds_ = 0;                 ///< Of notice, since demand last changed.
  std::vector<Rivals> rivals_;     ///< By the parent's QueueId.
  std::vector<Line*> lines_;
};

}  // namespace headroom::plan
