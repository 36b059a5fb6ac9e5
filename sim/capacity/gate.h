#pragma once

#include <list>
#include <optional>
#include <set>
#include <unordered_map>

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// `max-parallel-apps`: holds back attempts while their user or a queue runs as many jobs as it may.
class Gate {
 public:
  /// A limit on jobs at once that has been reached.
  struct Full {
    QueueId queue;  ///< kNone if it is the user's.
    std::int32_t limit;
  };

  explicit Gate(State& state) : state_(state), admitted_(state.engine.trace().names.size()) {}

  [[nodiscard]] std::optional<Full> obstacle(const App& app) const;

  /// A new attempt is held, or waits, or is active at once.
  void enter(App& app);
  /// An active attempt has ended, which may let others in.
  void leave(App& app);

 private:
  /// One user's held attempts in one leaf, oldest first. They fare alike.
  using Party = std::list<App*>;
  /// A queue, or else a user.
  using Limit = std::pair<QueueId, NameId>;
  /// Each party waits behind one limit that stops it, so a job that ends wakes only those behind its own limits.
  struct Parked {
    Limit limit;
    std::uint64_t started = 0;  ///< Of its first attempt.
    Party* party = nullptr;

    auto operator<=>(const Parked&) const = default;
  };

  void admit(App& app);
  void count(const App& app, std::int32_t jobs);
  void park(Party& party, const Full& full);
  void let_in(Party& party);
  [[nodiscard]] const Parked* oldest_freed_by(const App& ended) const;

  State& state_;
  std::vector<std::int32_t> admitted_;  ///< By user, over all queues.
  std::unordered_map<const User*, Party> parties_;
  std::set<Parked> parked_;
};

}  // namespace headroom::capacity::HEADROOM_WIDTH
