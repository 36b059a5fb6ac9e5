#pragma once

#include <cmath>
#include <vector>

#include "sim/plan/order.h"
#include "sim/plan/state.h"

namespace headroom::plan {

/// Notices the units that smaller ones keep passing, and holds room for the one that has waited longest.
class PassedOver {
 public:
  PassedOver(State& state, const Order& order, std::size_t consumers)
      : state_(state), order_(order), starts_(consumers) {}

  /// The group's first unit is about to start, and the order is up to date.
  void note_start(const RequestGroup& group);
  [[nodiscard]] bool is_review_due() const { return state_.engine.now() >= next_review_; }
  [[nodiscard]] bool has_just_reviewed() const { return last_review_ == state_.engine.now(); }
  /// While there is a hold, a review follows each change, and one comes when the hold is to lapse.
  [[nodiscard]] Time next_wake(Time last_change) const {
    const RequestGroup* held = state_.hold.group();
    if (held == nullptr) return kNever;
    return last_change > last_review_ ? next_review_ : std::max(next_review_, lapses_at(*held));
  }
  /// The terms or the hosts have changed, so the hold may be in vain.
  void review_soon() { next_review_ = 0; }
  /// Begins a hold, or chooses its hosts anew. The order must be up to date.
  void review();
  /// Ends a hold whose unit has not started though no task is left to wait for. Returns whether it did.
  bool give_up_if_in_vain();

 private:
  /// What has started below a consumer since the last review.
  struct Starts {
    std::uint64_t review = 0;
    Rank last;  ///< The latest place in the order from which one did.
    const Consumer* last_child = nullptr;
    std::optional<Rank> last_of_others;  ///< The same without that child.
    Resources least{};                   ///< Of each metric, among those that needed any.
    std::uint64_t labels = 0;            ///< Of their hosts, one bit for each remainder of 64.
    bool master = false;
  };

  /// How the present hold is getting on.
  struct Progress {
    Parts parts;
    double least_lack = INFINITY;
    Time last_gain = 0;
    bool has_yielded = false;  ///< Since then.
  };

  void note_start_below(const Consumer& parent, const Consumer* child, const Rank& rank, const RequestGroup& group);
  [[nodiscard]] bool is_passed_over(const RequestGroup& group) const;
  [[nodiscard]] bool could_have_kept_out(const Starts& starts, const RequestGroup& group) const;
  [[nodiscard]] std::vector<RequestGroup*> longest_waiting_first() const;
  void note_progress(const RequestGroup& group);
  [[nodiscard]] Time lapses_at(const RequestGroup& group) const;
  bool lapses(RequestGroup& group);
  [[nodiscard]] double lack_on(const RequestGroup& group, HostId host) const;
  [[nodiscard]] std::int64_t room_beside_old_tasks(const RequestGroup& group, HostId host) const;
  bool hold_for(RequestGroup& group);
  bool fits_without_new_masters(const RequestGroup& group, std::span<const HostId> hosts);
  [[nodiscard]] Parts room_beside_masters(const RequestGroup& group, std::span<const HostId> hosts,
                                          bool old_tasks_stay) const;

  State& state_;
  const Order& order_;
  std::vector<Starts> starts_;  ///< By QueueId.
  Progress progress_;
  std::uint64_t reviews_ = 1;
  Time last_review_ = 0;
  Time next_review_ = 0;
};

}  // namespace headroom::plan
