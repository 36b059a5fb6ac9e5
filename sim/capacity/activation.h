#pragma once

// The two gates before a job is served: `max-parallel-apps`, and the limits on masters.

#include <optional>

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// Whether one more master passes a limit, and the numbers that say so.
struct MasterCheck {
  bool passes;
  Amount held;
  Amount limit;
};

MasterCheck check_leaf_masters(const State& state, const Leaf& leaf, const Master& master);
MasterCheck check_user_masters(const State& state, const App& app, const Amount& limit);
/// The most that one user's masters may hold in a leaf.
Amount user_master_limit(const State& state, const Leaf& leaf, PartitionId partition, float weight);

/// Makes active each waiting job whose master the limits let in.
void activate_jobs(State& state, Leaf& leaf);

/// Holds back attempts while their user or a queue runs as many jobs as it may.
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
  void admit(App& app);
  void count(const App& app, std::int32_t jobs);

  State& state_;
  std::vector<std::int32_t> admitted_;  ///< By user, over all queues.
  WaitingLine<App> held_;
};

}  // namespace headroom::capacity::HEADROOM_WIDTH
