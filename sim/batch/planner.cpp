#include "sim/batch/planner.h"

#include <functional>
#include <queue>
#include <tuple>

namespace headroom::batch {

Planner::Planner(std::span<const Resources> capacities, std::size_t width) : width_(width) {
  for (const Resources& capacity : capacities) {
    for (std::size_t resource = 0; resource < width; ++resource) profiles_.emplace_back(capacity[resource]);
  }
}

void Planner::add(BinId bin, const Resources& size, std::int64_t tasks, Time from, Time to) {
  for (std::size_t resource = 0; resource < width_; ++resource) {
    if (size[resource] == 0) continue;
    Profile& profile = profiles_[bin * width_ + resource];
    profile.advance(now_);
    profile.add(std::max(from, now_), to, size[resource] * tasks);
  }
}

void Planner::book(const Demand& demand, const Booking& booking, std::int64_t sign) {
  for (const Part& part : booking.parts) add(part.where, demand.size, -sign * part.tasks, booking.start, booking.end);
}

void Planner::add_capacity(BinId bin, const Resources& amount, std::int64_t sign) {
  add(bin, amount, sign, now_, kNever);
}

std::int64_t Planner::room(const Demand& demand, BinId bin, Time from, Time to) const {
  std::int64_t tasks = demand.tasks;
  for (std::size_t resource = 0; resource < width_ && tasks > 0; ++resource) {
    if (demand.size[resource] > 0)
      tasks = std::min(tasks, profile(bin, resource).least(from, to) / demand.size[resource]);
  }
  return std::max<std::int64_t>(tasks, 0);
}

/// The first start in [from, before) at which one bin has room for so many tasks; `before` if there is none.
Time Planner::earliest_in(const Demand& demand, BinId bin, std::int64_t tasks, Time from, Time before,
                          Time duration) const {
  for (std::size_t resource = 0, agreed = 0; agreed < width_ && from < before; resource = (resource + 1) % width_) {
    const std::int64_t need = demand.size[resource] * tasks;
    const Time start = need == 0 ? from : profile(bin, resource).earliest(from, before, duration, need);
    agreed = start == from ? agreed + 1 : 1;
    from = start;
  }
  return std::min(from, before);
}

/// Fills the bins in order.
bool Planner::place(const Demand& demand, Booking& booking) const {
  Filling filling(demand, booking.parts);
  return std::ranges::any_of(demand.bins->members, [&](BinId bin) {
    return filling.offer(bin, room(demand, bin, booking.start, booking.end));
  });
}

/// The first time after `from` by which the bins have gained room enough. They may have lost some too.
Time Planner::next_chance(const Demand& demand, Time from, Time duration) const {
  const std::int64_t most = demand.tasks_per_host > 0 ? demand.tasks_per_host : demand.tasks;
  using Gain = std::tuple<Time, BinId, std::int64_t>;  // When, where, and the room until then.
  std::priority_queue<Gain, std::vector<Gain>, std::greater<>> gains;
  std::int64_t total = 0;
  const auto count = [&](BinId bin, Time time, std::int64_t counted) {
    const std::int64_t tasks = std::min(room(demand, bin, time, time + duration), most);
    total += tasks - counted;
    if (tasks < most) gains.emplace(earliest_in(demand, bin, tasks + 1, time, kNever, duration), bin, tasks);
  };
  for (const BinId bin : demand.bins->members) count(bin, from, 0);
  while (!gains.empty()) {
    const auto [time, bin, counted] = gains.top();
    if (time == kNever) break;
    gains.pop();
    count(bin, time, counted);
    if (total >= demand.tasks) return time;
  }
  return kNever;
}

Booking Planner::earliest(const Demand& demand, Time duration) const {
  const std::vector<BinId>& bins = demand.bins->members;
  Booking booking{.start =
                      bins.size() == 1 ? earliest_in(demand, bins[0], demand.tasks, now_, kNever, duration) : now_};
  for (; booking.start != kNever; booking.start = next_chance(demand, booking.start, duration)) {
    booking.end = booking.start + duration;
    if (place(demand, booking)) return booking;
  }
  return {};
}

void Planner::bring_forward(const Demand& demand, Booking& booking, Time not_before) {
  const Time duration = booking.end - booking.start;
  if (demand.bins->members.size() > 1) {
    book(demand, booking, -1);
    booking = earliest(demand, duration);
    book(demand, booking);
    return;
  }
  // In one bin it either slides back, on room of its own and what is free just before, or jumps clear of it.
  const BinId bin = booking.parts[0].where;
  Time start = now_;
  for (std::size_t resource = 0; resource < width_; ++resource) {
    const std::int64_t need = demand.size[resource] * demand.tasks;
    if (need > 0) start = profile(bin, resource).free_since(start, booking.start, need);
  }
  const Time latest_jump = std::min(start, booking.start - duration);
  const Time jump = earliest_in(demand, bin, demand.tasks, std::max(not_before, now_), latest_jump, duration);
  if (jump < latest_jump) start = jump;
  if (start == booking.start) return;
  const Time end = start + duration;
  add(bin, demand.size, -demand.tasks, start, std::min(end, booking.start));
  add(bin, demand.size, demand.tasks, std::max(end, booking.start), booking.end);
  booking.start = start;
  booking.end = end;
}

}  // namespace headroom::batch
