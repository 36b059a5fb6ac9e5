#pragma once

#include <map>
#include <set>
#include <tuple>

#include "sim/batch/configuration.h"
#include "sim/batch/demand.h"

namespace headroom::batch {

/// One user in one queue.
class Account {
 public:
  Account(const Queue& queue, const std::string& user);

  void add_running(Time now, std::int64_t slots);
  /// What fair share orders by; the lower goes first.
  [[nodiscard]] double burden(Time now) const;

  std::int64_t slots = 0;  ///< Running, or promised by a reservation.

 private:
  [[nodiscard]] double slot_hours(Time now) const;

  double decay_ = 0;  ///< For each millisecond.
  double shares_ = 1;
  std::int64_t running_ = 0;
  double slot_hours_ = 0;
  Time since_ = 0;
};

struct Line;

/// One stage of a job. Its units are its gang, or else each of its tasks.
struct Request {
  Line* line = nullptr;
  Time limit = 0;
  std::uint64_t turn = 0;    ///< Its job, then its stage.
  std::int32_t waiting = 0;  ///< Units in its line.
  std::int32_t booked = 0;   ///< Units that have left the line for a reservation.

  [[nodiscard]] StageId stage() const { return static_cast<StageId>(turn); }
};

/// The lower goes first.
struct Order {
  std::int64_t queue = 0;
  double burden = 0;
  std::int64_t job = 0;
  std::uint64_t turn = 0;

  auto operator<=>(const Order&) const = default;
};

/// What searches have found of the room for tasks of one size in some bins.
struct KnownRoom {
  /// It holds until a bin gains room.
  struct Count {
    std::uint64_t gains = 0;
    std::uint64_t planned_gains = 0;  ///< This and the next, if the search kept clear of reservations.
    Time until = 0;
    std::int64_t tasks = 0;
  };

  Count free;
  Count unreserved;
};

/// Waiting units that differ only in their limits, so that a pass costs as much as there are lines, however long those
/// are.
struct Line {
  const Queue* queue = nullptr;
  Account* account = nullptr;  ///< Null unless the queue has fair share or a slot limit.
  std::int32_t priority = 0;
  bool under_way = false;  ///< Its jobs' masters are running, and would hold their room in vain if it waited its turn.
  std::int64_t slots = 0;  ///< Of one unit.
  Demand demand;
  KnownRoom* known_room = nullptr;  ///< Shared by the lines of the same size and bins.
  std::map<std::uint64_t, Request*> by_turn;
  std::map<std::pair<Time, std::uint64_t>, Request*> by_limit;
  bool fits_ever = false;  ///< Known to fit the hosts when they are empty.
  std::uint64_t first_turn = 0;
  std::size_t position = 0;  ///< Among those that are not empty.

  [[nodiscard]] Request& first() const { return *by_turn.begin()->second; }
  /// The first whose limit is no longer than this; null if there is none.
  [[nodiscard]] Request* first_within(Time limit) const;
  [[nodiscard]] bool within_slot_limit() const {
    return account == nullptr || !queue->slots_per_user || account->slots + slots <= *queue->slots_per_user;
  }
  [[nodiscard]] Order order(std::uint64_t turn, Time now) const {
    return {under_way ? INT64_MIN : -std::int64_t{queue->priority},
            account != nullptr && queue->half_life ? account->burden(now) : 0, -std::int64_t{priority}, turn};
  }
};

/// All that waits.
class Backlog {
 public:
  Line& line_for(const Queue& queue, const Trace& trace, const Job& job, const Demand& demand, std::int64_t slots,
                 bool under_way);
  void set_waiting(Request& request, std::int32_t units);
  /// Those that are not empty, in no order.
  [[nodiscard]] const std::vector<Line*>& lines() const { return waiting_; }

 private:
  std::map<std::pair<QueueId, NameId>, Account> accounts_;
  std::map<std::tuple<QueueId, std::int64_t, Account*, std::int32_t, bool, Demand>, Line> lines_;
  std::map<std::pair<const BinSet*, Resources>, KnownRoom> known_rooms_;
  std::vector<Line*> waiting_;
};

}  // namespace headroom::batch
