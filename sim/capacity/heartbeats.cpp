#include "sim/capacity/heartbeats.h"

#include "sim/capacity/containers.h"
#include "sim/capacity/growth.h"

namespace headroom::capacity::HEADROOM_WIDTH {

Heartbeats::Heartbeats(State& state)
    : state_(state),
      clock_(state.settings.heartbeat_interval, state.hosts.size()),
      walk_(state),
      sleep_(state.partitions()),
      extra_(state.hosts.size()) {}

// Which heartbeats to simulate.

void Heartbeats::begin_instant() { skip_to(clock_.first_at(state_.engine.now())); }

void Heartbeats::run() {
  const Tick begin = state_.position;
  const Tick end = clock_.end_at(state_.engine.now(), begin.period);
  for (HostId extra = extra_.take_first();;) {
    // An extra heartbeat takes its turn among the regular ones, and stands for its host's if that is due.
    const Tick turn{begin.period, std::clamp<std::int64_t>(extra, begin.host, end.host)};
    const Tick due = next_due(turn);
    if (due == kNoTick && extra == kNone) break;
    const HostId host = due == kNoTick ? extra : due.host;
    const bool regular = host >= begin.host && host < end.host;
    skip_to(std::min(due, turn));
    if (regular) state_.position = state_.position.following();
    beat(host, regular);
    if (due == kNoTick) extra = extra_.take_first();
  }
  skip_to(end);
}

Time Heartbeats::next_wake(Time horizon) {
  const Tick due = next_due(clock_.first_at(horizon));
  return due == kNoTick ? kNever : clock_.time_of(due);
}

bool Heartbeats::has_demand(PartitionId partition) const {
  const Node& root = *state_.root;
  return root.in[partition].asking > 0 || (state_.lends(partition) && root.in[kDefaultPartition].asking > 0);
}

/// The first tick before `end` that must be simulated, or kNoTick.
Tick Heartbeats::next_due(Tick end) {
  const Tick from = state_.position;
  if (from >= end) return kNoTick;
  if (state_.exhaustive) {
    const Tick next = from.host < std::ssize(state_.hosts) ? from : Tick{from.period + 1, 0};
    return next < end ? next : kNoTick;
  }
  Tick due = state_.ready.first_tick(from, end);
  end = std::min(due, end);
  for (PartitionId partition = 0; partition < state_.partitions(); ++partition) {
    if (!state_.open[partition].may_tick(from, end) || !has_demand(partition)) continue;
    if (const Tick tick = next_due_in(partition, end); tick != kNoTick) due = end = tick;
  }
  return due;
}

Tick Heartbeats::next_due_in(PartitionId partition, Tick end) {
  const HostSet& open = state_.open[partition];
  if (!asleep(partition)) return open.first_tick(state_.position, end);
  Sleep& sleep = sleep_[partition];
  const Tick search_end = std::min({end, sleep.search_end, sleep.notes.growth});
  while (!sleep.notes.candidates.empty() && sleep.searched_to < search_end) {
    const Tick tick = open.first_tick(sleep.searched_to, search_end);
    if (tick != kNoTick && sleep.notes.would_differ(state_, state_.hosts[tick.host])) return tick;
    sleep.searched_to = tick == kNoTick ? search_end : tick.following();
  }
  return open.first_tick(std::max(state_.position, sleep.notes.growth), end);
}

void Heartbeats::skip_to(Tick position) {
  if (state_.partitions() > 1 && position != state_.position) replay_seen_limits(position);
  state_.position = position;
}

/// The walks of different partitions leave different limits in a leaf, and the last of the skipped ones would stand.
void Heartbeats::replay_seen_limits(Tick position) {
  skipped_.clear();
  for (PartitionId partition = 0; partition < state_.partitions(); ++partition) {
    if (!state_.open[partition].may_tick(state_.position, position)) continue;
    if (!asleep(partition) || sleep_[partition].notes.seen_limits.empty()) continue;
    const Tick last = state_.open[partition].last_tick(state_.position, position);
    if (last != kNoTick) skipped_.emplace_back(last, partition);
  }
  std::ranges::sort(skipped_);
  for (const auto& [tick, partition] : skipped_) {
    for (const auto& [leaf, limit] : sleep_[partition].notes.seen_limits) leaf->seen_limit = limit;
  }
}

// One heartbeat.

void Heartbeats::beat(HostId host, bool regular) {
  if (state_.hosts[host].reserved()) {
    beat_reserved(host, regular);
  } else {
    beat_open(host);
  }
  state_.engine.let_jobs_react();
}

void Heartbeats::beat_reserved(HostId host, bool regular) {
  Request& request = *state_.hosts[host].reservation.request;
  if (request.pending == 0) {
    drop_reservation(state_, host);
  } else if (state_.calculator.fits(request.size, state_.hosts[host].free)) {
    start_reserved(state_, host);
  } else {
    state_.ready.set(host, false);
    if (regular && !state_.exhaustive) return;  // It is counted with the ticks that are skipped.
    ++request.retries.counted;
    replan(request);
    if (!regular) ++state_.changes;
  }
}

void Heartbeats::beat_open(HostId host) {
  const PartitionId partition = state_.hosts[host].partition;
  Sleep& sleep = sleep_[partition];
  std::int32_t proposals_left = state_.settings.assignments;
  std::int32_t offswitch_left = state_.settings.offswitch_assignments;
  while (state_.open[partition].contains(host) && has_demand(partition)) {
    const std::uint64_t changes = state_.changes;
    const Proposal& proposal = walk_.propose(host, sleep.notes);
    if (proposal.request != nullptr && !commit(state_, proposal, host)) sleep.notes.failed = proposal.request;
    if (state_.changes == changes) {
      sleep.changes = changes;
      sleep.searched_to = state_.position;
      sleep.search_end = {state_.position.period + 1, state_.position.host};
      return;
    }
    if (proposal.request == nullptr || proposal.kind == Proposal::Kind::kReserve) return;
    if (--proposals_left <= 0 || (proposal.request->offswitch && --offswitch_left <= 0)) return;
  }
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
