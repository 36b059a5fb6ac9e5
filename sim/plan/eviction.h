#pragma once

#include <optional>
#include <vector>

#include "sim/plan/borrowers.h"
#include "sim/plan/state.h"

namespace headroom::plan {

/// A trial of taking units away so that one of a group's can start. It works on the real books, in one view, and puts
/// them back as they were when it ends.
class Eviction {
 public:
  struct Victim {
    TaskId unit;
    PreemptionRule rule;
  };

  using Victims = boost::container::small_vector<Victim, 4>;

  Eviction(State& state, RequestGroup& group, View view, VictimScope scope);
  Eviction(const Eviction&) = delete;
  Eviction& operator=(const Eviction&) = delete;
  ~Eviction() { undo(); }

  /// Looks for victims among the borrowers. False if there are none that would do.
  bool search(const Borrowers& borrowers);
  /// Takes the victims of an earlier reclaim that it still may and needs. False if the unit cannot start even so.
  bool repeat(const Reclaim& reclaim);
  /// Ends the trial. What it found can still be read.
  void undo();

  [[nodiscard]] const Victims& victims() const { return victims_; }
  [[nodiscard]] const Parts& parts() const { return parts_; }
  /// How many hosts and leaves the search tried in vain, and some more for the units that it looked at.
  [[nodiscard]] std::int64_t effort() const { return 1 + misses_ + offered_ / 16; }

 private:
  /// The claimant's right against a sibling of one of its ancestors, or of itself.
  enum class Right : std::uint8_t { kNone, kOwnership, kPriority, kIfRicher };

  [[nodiscard]] bool owns_within(const Consumer& own) const;
  [[nodiscard]] Right right(const Consumer& own, const Consumer& other, bool owns) const;
  [[nodiscard]] bool outlasts_window(TaskId id) const;
  [[nodiscard]] std::optional<PreemptionRule> judge(const RequestGroup& group) const;
  std::optional<PreemptionRule> rule_by_amounts(TaskId id);
  std::optional<PreemptionRule> rule_against(TaskId id);
  [[nodiscard, gnu::noinline]] bool owns_host_against(TaskId unit, HostId host) const;
  [[nodiscard, gnu::noinline]] bool is_on_owned_host(TaskId unit) const;
  bool evict_tasks_of(TaskId master);
  /// Adds this victim if the claimant has the better right.
  bool evict(TaskId id);
  /// Places the unit, and spares the victims that it can do without.
  bool conclude();
  void move(TaskId unit, std::int32_t sign);
  void spare_from(std::size_t count);
  [[nodiscard]] bool can_spare(TaskId unit) const;
  bool provokes_owner(const Victim& victim);

  bool remove_obstacle(const Obstacle& obstacle);
  bool make_room();
  bool clear_an_own_host(std::uint64_t search);
  bool fits();
  bool try_host(HostId host, TaskId first_choice, std::uint64_t search);
  bool clear(HostId host, TaskId first_choice);
  [[nodiscard]] MetricSet lacking_on(HostId host, std::int64_t places) const;
  [[nodiscard]] bool helps(TaskId unit, HostId host, MetricSet lacking) const;
  template <typename Visit>
  bool candidates(const Consumer& within, Visit& visit);
  template <typename Visit>
  void offer_siblings(const Consumer& own, Visit& visit);
  template <typename Visit>
  bool offer_units(const Consumer& consumer, Right grounds, Visit& visit);
  [[nodiscard]] bool gives_up(Right grounds) const;

  State& state_;
  const RequestGroup& group_;
  Consumer& leaf_;
  const Shape& shape_;
  View view_;
  VictimScope scope_;
  bool undone_ = false;
  bool placed_ = false;
  bool needs_host_ = false;  ///< Only units on the hosts of its label are of use.
  std::size_t gains_before_;
  Victims victims_;
  Parts parts_;
  const Borrowers* borrowers_ = nullptr;
  std::int64_t misses_ = 0;
  std::int64_t offered_ = 0;
};

}  // namespace headroom::plan
