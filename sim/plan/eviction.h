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

  Eviction(State& state, Line& line, View view, Reach reach);
  Eviction(const Eviction&) = delete;
  Eviction& operator=(const Eviction&) = delete;
  ~Eviction() { undo(); }

  /// Looks for victims. False if there are none that would do.
  bool search();
  /// Takes those of an earlier claim's victims that it still may and still needs. False if the unit cannot start even
  /// so.
  bool repeat(const Claim& claim);
  /// Ends the trial. What it found can still be read.
  void undo();

  [[nodiscard]] const Victims& victims() const { return victims_; }
  [[nodiscard]] const Parts& parts() const { return parts_; }

 private:
  /// The claimant's right against a sibling of one of its ancestors, or of itself.
  enum class Right : std::uint8_t { kNone, kOwnership, kPriority, kIfRicher };

  [[nodiscard]] bool owns_within(const Node& own) const;
  [[nodiscard]] Right right(const Node& own, const Node& other, bool owns) const;
  [[nodiscard]] bool is_only_fairer(const Node& leaf) const;
  [[nodiscard]] bool is_among_equals(const Node& own) const;
  [[nodiscard]] std::optional<PreemptionRule> judge(const Line& line) const;
  std::optional<PreemptionRule> rule_by_amounts(TaskId id);
  /// Out of line, so that the searches that never need it stay tight.
  [[gnu::noinline]] std::optional<PreemptionRule> rule_by_amounts_or_hosts(TaskId id);
  std::optional<PreemptionRule> rule_against(TaskId id) {
    return reach_ < Reach::kOwnHosts ? rule_by_amounts(id) : rule_by_amounts_or_hosts(id);
  }
  [[nodiscard, gnu::noinline]] bool may_turn_out(TaskId unit, HostId host) const;
  [[nodiscard]] bool trespasses(TaskId unit) const;
  bool evict_tasks_of(TaskId master);
  /// Adds this victim if the claimant has the better right.
  bool evict(TaskId id);
  /// Places the unit, and spares the victims that it can do without.
  bool conclude();
  void move(TaskId unit, std::int32_t sign);
  void spare_from(std::size_t count);
  [[nodiscard]] bool can_spare(TaskId unit) const;

  /// As `clear`, for one task that claims from rivals, on the host of this part of a unit.
  bool clear_unless_hopeless(TaskId part, const HostYield::Exposure& least);
  [[nodiscard]] HostYield::Exposure least_exposure() const;
  void list_holdings(HostYield& yield) const;
  [[nodiscard]] std::optional<HostYield::Exposure> exposure_of(const Line& line, const HostYield& yield) const;
  bool is_hopeless(const HostYield& yield, const HostYield::Exposure& least);
  bool spares_outsiders(Resources lost);
  [[nodiscard]] bool spares_siblings_of(const Node& own) const;

  bool relieve(const Bar& bar);
  bool make_room();
  bool clear_an_own_host(std::uint64_t search);
  bool fits();
  bool clear(HostId host, TaskId first_choice);
  [[nodiscard]] Metrics lacking_on(HostId host, std::int64_t places) const;
  [[nodiscard]] bool helps(TaskId unit, HostId host, Metrics lacking) const;
  template <typename Visit>
  bool candidates(const Node& within, Visit& visit);
  template <typename Visit>
  bool offer_units(const Node& node, bool fairly, Visit& visit);
  template <typename Wanted, typename Visit>
  bool richest_first(std::span<const Node* const> siblings, const Wanted& wanted, const Visit& visit);

  State& state_;
  const Line& line_;
  Node& leaf_;
  const Shape& shape_;
  View view_;
  Reach reach_;
  bool undone_ = false;
  bool placed_ = false;
  Victims victims_;
  Parts parts_;
  std::optional<Resources> harmless_loss_;  ///< The most for which `spares_outsiders` has been true.
};

}  // namespace headroom::plan
