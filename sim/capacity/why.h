#pragma once

// What keeps a request from starting. It asks the same limits as the walk, and changes nothing.

#include <string>

#include "sim/capacity/activation.h"
#include "sim/capacity/walk.h"

namespace headroom::capacity::HEADROOM_WIDTH {

struct Obstacle {
  enum class Kind : std::uint8_t {
    kParallelApps,
    kLeafMasters,
    kUserMasters,
    kNotActivated,
    kNoAccess,
    kHostsTooSmall,
    kQueueMaximum,
    kUserCap,
    kUserShare,
    kTooLargeForQueue,
    kBlockedAhead,
    kFailingAhead,
    kNoHosts,
    kReserved,
    kNoRoom,
    kHeartbeat,
  };

  Kind kind = Kind::kHeartbeat;
  const Request* request = nullptr;
  QueueId queue = kNone;  ///< Whose setting it is.
  Amount held;            ///< What counts against the limit.
  Amount limit;
  std::int32_t jobs = 0;           ///< The limit, if it is one on jobs.
  const Request* ahead = nullptr;  ///< The request that is in the way, if it is another.
};

/// `notes` are those of the walk that put the request's partition to sleep, or null if it is awake.
Obstacle find_obstacle(const State& state, const Gate& gate, const Request& request, const WalkNotes* notes);

/// A sentence with the numbers compared and the setting.
std::string describe(const State& state, const Obstacle& obstacle);

}  // namespace headroom::capacity::HEADROOM_WIDTH
