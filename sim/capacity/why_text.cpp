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

/// Says who holds the hosts: the job's own master, the masters of many, or tasks.
std::string no_room(const State& state, const Obstacle& obstacle) {
  const Request& request = *obstacle.request;
  Amount masters;
  bool others = false;
  for (const Container& container : state.containers) {
    if (state.engine.task(container.task).order == 0 || state.hosts[container.host].partition != request.partition)
      continue;
    if (container.request->is_master()) masters += container.request->size;
    others |= container.request->app != request.app;
  }
  const std::string lack = fmt::format("no host has {} free", text(state, request.size));
  if (masters != obstacle.held) {
    return fmt::format("{}: {} of {} is in use", lack, text(state, obstacle.held), text(state, obstacle.limit));
  }
  if (!others) return fmt::format("{} beside its own master of {}", lack, text(state, masters));
  return fmt::format("{}: masters hold {} of {}; {}", lack, text(state, masters), text(state, obstacle.limit),
                     state.configuration.describe(obstacle.queue, "maximum-am-resource-percent"));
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
    case Kind::kNoHosts:
      return "every host is down";
    case Kind::kReserved:
      return fmt::format("the hosts with room for it are reserved, as for job {}",
                         trace.jobs[obstacle.ahead->app->job].id);
    case Kind::kNoRoom:
      return no_room(state, obstacle);
    case Kind::kHeartbeat:
      break;
  }
  return "other work is always served first";
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
