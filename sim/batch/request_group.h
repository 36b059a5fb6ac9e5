#pragma once

// What waits: requests, and the groups of like ones.

#include <boost/intrusive/set.hpp>
#include <functional>

#include "sim/batch/limits.h"
#include "sim/batch/user_usage.h"

namespace headroom::batch {

using Link = boost::intrusive::set_member_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>>;

template <typename Item, auto kKey>
struct KeyOf {
  using type = std::remove_cvref_t<std::invoke_result_t<decltype(kKey), const Item&>>;
  decltype(auto) operator()(const Item& item) const { return std::invoke(kKey, item); }
};

/// Items in the order of a key, linked through a member of their own, so that nothing is allocated.
template <typename Item, Link Item::* kLink, auto kKey>
using Sorted = boost::intrusive::multiset<Item, boost::intrusive::member_hook<Item, Link, kLink>,
                                          boost::intrusive::key_of_value<KeyOf<Item, kKey>>,
                                          boost::intrusive::constant_time_size<false>>;

struct RequestGroup;

/// One stage of a job. Its units are its gang, or else each of its tasks.
struct Request {
  RequestGroup* group = nullptr;
  Time limit = 0;
  std::uint64_t turn = 0;                     ///< Its job, then its stage.
  PartitionId partition = kDefaultPartition;  ///< That it asks for.
  std::int32_t waiting = 0;                   ///< Units in its group.
  std::int32_t booked = 0;                    ///< Units that have left the group for a reservation.
  Link by_turn{};
  Link by_limit{};

  [[nodiscard]] JobId job() const { return static_cast<JobId>(turn >> 32U); }
  [[nodiscard]] StageId stage() const { return static_cast<StageId>(turn); }
  [[nodiscard]] std::pair<Time, std::uint64_t> limit_and_turn() const { return {limit, turn}; }
};

/// The lower goes first.
struct Order {
  std::int64_t queue = 0;
  double weighted_use = 0;
  std::int64_t job = 0;
  std::uint64_t turn = 0;

  auto operator<=>(const Order&) const = default;
};

/// The last count of the places for tasks of one size.
class CachedCount {
 public:
  /// Whether there is one for each of so many tasks. `count(enough)` counts afresh, as far as that.
  /// `gains` must rise whenever there may be more than before, and `changes` whenever there may be fewer too.
  bool are_enough(std::int64_t tasks, std::uint64_t gains, std::uint64_t changes, auto count) {
    if (gains == gains_ && counted_ < tasks && all_) return false;
    if (gains == gains_ && counted_ >= tasks && changes == changes_) return true;
    const std::int64_t enough = 2 * tasks;  // So that it may serve a larger unit as well.
    counted_ = count(enough);
    all_ = counted_ < enough;
    gains_ = gains;
    changes_ = changes;
    return counted_ >= tasks;
  }

 private:
  std::uint64_t gains_ = 0;
  std::uint64_t changes_ = 0;
  std::int64_t counted_ = 0;
  bool all_ = false;  ///< The count did not stop at enough.
};

/// Tasks that have one size and may use the same bins. One count of places serves all their groups.
struct SizeClass {
  Demand task;
  CachedCount free;
  CachedCount spare;
  std::vector<CachedCount> if_preempted;  ///< Beside State::rooms_if_preempted.
};

struct UserBacklog;

/// A user in a queue that has fair share or a limit for each user.
struct User {
  UserUsage usage;
  /// What waits is sorted by this, which is never above the weighted use and need not follow its drift.
  double least_use = 0;
  bool is_stale = false;  ///< `least_use` is to be worked out again before the next search.
  std::vector<UserBacklog*> backlogs{};
};

class GroupTree;
struct Branch;

/// Waiting units that differ only in their run limits, so that a pass costs no more for many than for one.
struct RequestGroup {
  const Queue* queue = nullptr;
  User* user = nullptr;  ///< Null unless the queue has fair share or a limit for each user.
  std::int32_t priority = 0;
  /// Its jobs' masters are running, and would hold their room in vain if it waited its turn.
  bool master_runs = false;
  std::int64_t slots = 0;  ///< The slots of one unit.
  Demand demand;
  Limits limits;
  std::uint32_t number = 0;
  SizeClass* size_class = nullptr;
  UserBacklog* backlog = nullptr;
  Link in_backlog;
  GroupTree* tree = nullptr;  ///< Null under a policy that searches none.
  Branch* leaf = nullptr;
  Sorted<Request, &Request::by_turn, &Request::turn> by_turn;
  Sorted<Request, &Request::by_limit, &Request::limit_and_turn> by_limit;
  bool fits_ever = false;       ///< Known to fit the hosts and its limits when nothing else runs.
  std::uint64_t failed_in = 0;  ///< The last pass of `first-fit` in which it could not start a unit.
  std::uint64_t first_turn = 0;
  Time shortest = 0;  ///< The shortest run limit among its requests.

  [[nodiscard]] Request& first() { return *by_turn.begin(); }
  /// The first whose limit is no longer than this; null if there is none.
  [[nodiscard]] Request* first_within(Time limit);
  [[nodiscard]] bool within_limits() const { return limits.reached() == nullptr; }
  [[nodiscard]] bool shares_fairly() const { return user != nullptr && queue->half_life; }

  [[nodiscard]] Order order(std::uint64_t turn, Time now) const {
    return order_with(shares_fairly() ? user->usage.weighted_use(now) : 0, turn);
  }
  /// None of its units goes before this.
  [[nodiscard]] Order least_order() const { return order_with(user != nullptr ? user->least_use : 0, first_turn); }
  [[nodiscard]] Order order_for_user() const { return order_with(0, first_turn); }

 private:
  [[nodiscard]] Order order_with(double use, std::uint64_t turn) const {
    return {master_runs ? INT64_MIN : -std::int64_t{queue->priority}, use, -std::int64_t{priority}, turn};
  }
};

inline Request* RequestGroup::first_within(Time limit) {
  if (shortest > limit) return nullptr;
  if (first().limit <= limit) return &first();
  Request* found = nullptr;
  for (auto at = by_limit.begin(); at != by_limit.end() && at->limit <= limit;
       at = by_limit.lower_bound({at->limit + 1, 0})) {
    if (found == nullptr || at->turn < found->turn) found = &*at;
  }
  return found;
}

/// One user's groups in one queue, or all those on one set of hosts whose user does not matter. They keep their order
/// among themselves as fair shares drift.
struct UserBacklog {
  Sorted<RequestGroup, &RequestGroup::in_backlog, &RequestGroup::order_for_user> waiting;
  Order least_order;  ///< Of its first group.
  Link in_pool;
  std::uint64_t offered_in = 0;  ///< The last pass that took it up.

  /// The first that is within its limits; null if there is none.
  [[nodiscard]] RequestGroup* first_allowed() {
    const auto found = std::find_if(waiting.begin(), waiting.end(), std::mem_fn(&RequestGroup::within_limits));
    return found == waiting.end() ? nullptr : &*found;
  }
};

}  // namespace headroom::batch
