#pragma once

#include <optional>
#include <vector>

#include "sim/plan/state.h"

namespace headroom::plan {

/// A trial of taking units away so that one of a line's can start. It works on the real books, in one view, and puts
/// them back as they were when it ends.
class Eviction {
 public:
  struct Victim {
    TaskId unit;
    PreemptionRule rule;
  };

  using Victims = boost::container::small_vector<Victim, 4>;

  /// With `any_borrower`, an owner may take from borrowers outside the pool that is using what it lent.
  Eviction(State& state, Line& line, View view, bool any_borrower);
  Eviction(const Eviction&) = delete;
  Eviction& operator=(const Eviction&) = delete;
  ~Eviction();

  /// Looks for victims. False if there are none that would do.
  bool search();
  /// Takes those of an earlier claim's victims that it still may and still needs. False if the unit cannot start even
  /// so.
  bool repeat(const Claim& claim);

  [[nodiscard]] const Victims& victims() const { return victims_; }
  [[nodiscard]] const Parts& parts() const { return parts_; }

 private:
  /// The claimant's right against a sibling of one of its ancestors, or of itself.
  enum class Right : std::uint8_t { kNone, kOwnership, kPriority, kIfRicher };

  [[nodiscard]] Right right(const Node& own, const Node& other) const;
  [[nodiscard]] bool may_go(const Unit& unit, TaskId id) const;
  [[nodiscard]] bool is_victim(TaskId unit) const { return std::ranges::count(victims_, unit, &Victim::unit) > 0; }
  std::optional<PreemptionRule> rule_against(TaskId id);
  /// Adds this victim if the claimant has the better right.
  bool evict(TaskId unit);
  /// Places the unit, and spares the victims that it can do without.
  bool conclude();
  void move(TaskId unit, std::int32_t sign);
  void spare_from(std::size_t count);
  [[nodiscard]] bool can_spare(TaskId unit) const;

  bool relieve(const Bar& bar);
  bool make_room();
  bool fits();
  bool clear(HostId host, TaskId first_choice);
  [[nodiscard]] bool helps_on(HostId host, TaskId unit, std::int64_t places) const;
  template <typename Visit>
  bool candidates(const Node& within, Visit& visit);
  template <typename Visit>
  bool offer_units(const Node& node, bool fairly, Visit& visit);
  template <typename Wanted, typename Visit>
  bool richest_first(const Node& parent, const Wanted& wanted, const Visit& visit);

  State& state_;
  Node& leaf_;
  const Shape& shape_;
  View view_;
  bool any_borrower_;
  bool placed_ = false;
  Victims victims_;
  Parts parts_;
};

}  // namespace headroom::plan
