#include <fmt/core.h>

#include "models/units.h"
#include "sim/capacity/why.h"

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

using Kind = Obstacle::Kind;

/// Only the types that count.
std::string text(const State& state, const Amount& amount) {
  std::string words = format_size(amount[kMemory]);
  for (std::size_t type = 1; type < state.calculator.counted(); ++type) {
    words += fmt::format(", {} {}", amount[type], type == kCpu ? "vcores" : state.settings.types.names[type]);
  }
  return state.calculator.dominant() ? "<" + words + ">" : words;
}

Amount all_masters(const State& state, PartitionId partition) {
  Amount total;
  for (const Container& container : state.containers) {
    const bool running = state.engine.task(container.task).order != 0;
    if (running && container.request->is_master() && state.hosts[container.host].partition == partition) {
      total += container.request->size;
    }
  }
  return total;
}

}  // namespace

std::string describe(const State& state, const Obstacle& obstacle) {
  const Request& request = *obstacle.request;
  const Trace& trace = state.engine.trace();
  const std::string& user = trace.names[request.app->user->name];
  const std::string queue = obstacle.queue == kNone ? "" : state.nodes[obstacle.queue].queue->path;
  const auto setting = [&](std::string_view key) { return state.configuration.describe(obstacle.queue, key); };
  const std::string held = text(state, obstacle.held);
  const std::string limit = text(state, obstacle.limit);
  const std::string size = text(state, request.size);
  switch (obstacle.kind) {
    case Kind::kParallelApps:
      return fmt::format("{} already runs {} jobs; {}", queue.empty() ? user : queue, obstacle.jobs,
                         setting(queue.empty() ? "user.max-parallel-apps" : "max-parallel-apps"));
    case Kind::kLeafMasters:
    case Kind::kUserMasters:
      return fmt::format("master limit of {}{}: {} in use + {} asked > {}; {}",
                         obstacle.kind == Kind::kUserMasters ? user + " in " : "", queue, held,
                         text(state, request.app->master.size), limit, setting("maximum-am-resource-percent"));
    case Kind::kNotActivated:
      return fmt::format("its master would fit, but {} looks again only when a job arrives or ends; {}", queue,
                         setting("maximum-am-resource-percent"));
    case Kind::kNoAccess:
      return fmt::format("{} may not use the label that it asks for; {}", queue, setting("accessible-node-labels"));
    case Kind::kHostsTooSmall:
      return fmt::format("no host of its partition that is up has the {} that it asks for", size);
    case Kind::kQueueMaximum:
    case Kind::kTooLargeForQueue:
      return fmt::format("maximum of {}: {} in use + {} asked > {}; {}", queue, held, size, limit,
                         setting("maximum-capacity"));
    case Kind::kUserCap:
    case Kind::kUserShare:
      return fmt::format("user limit of {} in {}: {} in use > {}; {}", user, queue, held, limit,
                         setting(obstacle.kind == Kind::kUserCap ? "user-limit-factor" : "minimum-user-limit-percent"));
    case Kind::kBlockedAhead:
    case Kind::kFailingAhead:
      return fmt::format("job {} is ahead, and its {} does not fit in its queue; {}",
                         trace.jobs[obstacle.ahead->app->job].id, text(state, obstacle.ahead->size),
                         state.configuration.describe(obstacle.ahead->app->leaf->node->id, "maximum-capacity"));
    case Kind::kNoRoom:
      return fmt::format("no host has {} free: masters hold {} of {}; {}", size,
                         text(state, all_masters(state, request.partition)), limit,
                         setting("maximum-am-resource-percent"));
    case Kind::kHeartbeat:
      break;
  }
  return "other work is always served first";
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
