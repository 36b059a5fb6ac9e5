#include "sim/capacity/growth.h"

#include <ranges>

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

constexpr std::int64_t kTooMany = std::int64_t{1} << 31;

/// The fewest retries at which the request has starved enough; kTooMany if it never will.
std::int64_t retries_needed(const State& state, const Request& request) {
  const Amount largest = request.app->leaf->queue->configured_maximum_allocation;
  const float factor = 1 - std::min(state.calculator.ratio(request.size, largest),
                                    state.calculator.ratio(largest - state.step, largest));
  const std::int64_t hosts = std::ssize(request.reserved);
  const auto too_few = [&](std::int64_t retries) {
    return truncate(static_cast<float>(retries) / static_cast<float>(hosts) * factor) + request.pending <= hosts;
  };
  std::int64_t enough = 1;
  while (enough < kTooMany && too_few(enough)) enough *= 2;
  return *std::ranges::partition_point(std::views::iota(enough / 2, enough), too_few);
}

/// The position just after the hosts have had so many ticks between them.
Tick after_ticks(std::vector<HostId> hosts, Tick from, std::int64_t ticks) {
  const auto turn = [&](HostId host) { return Tick{host < from.host ? 1 : 0, host}; };
  const auto last = hosts.begin() + (ticks - 1) % std::ssize(hosts);
  std::ranges::nth_element(hosts, last, {}, turn);
  return {from.period + (ticks - 1) / std::ssize(hosts) + turn(*last).period, *last + 1};
}

}  // namespace

Tick may_grow_from(const State& state, const Request& request) {
  if (request.pending > std::ssize(request.reserved)) return {};
  const std::int64_t needed = retries_needed(state, request);
  if (request.retries.counted >= needed) return {};
  if (needed == kTooMany || state.exhaustive) return kNoTick;
  const Tick from = request.retries.counted_to;
  const std::int64_t ticks = needed - request.retries.counted;
  const Tick whole_periods_on{from.period + (ticks - 1) / std::ssize(request.reserved), from.host};
  return whole_periods_on > state.position ? whole_periods_on : after_ticks(request.reserved, from, ticks);
}

void count_skipped_retries(const State& state, Request& request) {
  if (state.exhaustive) return;
  const Tick from = request.retries.counted_to;
  const Tick to = state.position;
  std::int64_t counted = request.retries.counted;
  for (const HostId host : request.reserved) {
    counted += to.period - from.period + (host < to.host ? 1 : 0) - (host < from.host ? 1 : 0);
  }
  request.retries = {.counted = counted, .counted_to = to};
  replan(request);
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
