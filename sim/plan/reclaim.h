#pragma once

#include <vector>

#include "sim/plan/claims.h"
#include "sim/plan/eviction.h"
#include "sim/plan/rivals.h"
#include "sim/plan/sorter.h"

namespace headroom::plan {

/// Gives notice to the units whose room others have the better right to, and kills them when their grace is over.
class Reclaim {
 public:
  Reclaim(State& state, std::size_t consumers)
      : state_(state), claims_(state), rivals_(state, consumers), sorter_(state.pools, consumers) {}

  /// Makes a claim for each waiting unit that has a right to one.
  void give_notice();
  [[nodiscard]] const Claims& claims() const { return claims_; }
  [[nodiscard]] Time next_due() const { return claims_.empty() ? kNever : claims_.first().due(); }
  /// Carries out the first claim, if it still stands and still needs its victims.
  void settle_first();

  /// For another reason than reclaim.
  void demand_changed() { rounds_ = 0; }
  /// The line has fewer units waiting, or its leaf holds more: some of its claims may be needless.
  void review(Line& line);
  void victim_leaves(TaskId unit) { claims_.victim_leaves(unit); }
  /// One of the line's running units has ended.
  void unit_ended(const Line& line);
  void host_goes_down(HostId host) { claims_.withdraw_on(host); }

 private:
  void survey_rivals();
  [[nodiscard]] bool has_prospects(const Line& line) const;
  [[nodiscard]] bool is_owner(const Line& line, std::int64_t more = 1) const;
  [[nodiscard]] Line* next_claimant(Node& leaf, const Line* failed) const;
  bool claim(Line& line);
  bool claim_what_is_left_over(Line& line);
  bool try_claim(Line& line, Reach reach);
  Time warn(const Eviction::Victim& victim);
  bool displace_weaker_claims(Line& line);
  [[nodiscard]] std::uint32_t lapse(const Claim& claim) const;
  Claim& least_useful(Line& line) const;
  void put_off(Line& line) const;

  State& state_;
  Claims claims_;
  Rivals rivals_;
  Sorter sorter_;
  std::uint64_t surveyed_at_ = 0;        ///< How many claims had been made at the last survey.
  int rounds_ = 0;                       ///< Of notice, since demand last changed.
  bool notice_may_have_lapsed_ = false;  ///< Since the last round.
  std::vector<Line*> lines_;
};

}  // namespace headroom::plan
