#include "sim/batch/backlog.h"

#include <cmath>
#include <numbers>
#include <utility>

namespace headroom::batch {
namespace {

// LSF's default weights of past and present use.
constexpr double kRunTimeFactor = 0.7;
constexpr double kRunJobFactor = 3;

}  // namespace

Account::Account(const Queue& queue, const std::string& user) {
  if (queue.half_life) decay_ = std::numbers::ln2 / static_cast<double>(*queue.half_life);
  auto found = queue.shares.find(user);
  if (found == queue.shares.end()) found = queue.shares.find("default");
  if (found != queue.shares.end()) shares_ = found->second;
}

double Account::slot_hours(Time now) const {
  if (decay_ == 0 || now == since_) return slot_hours_;
  const double faded = -std::expm1(-decay_ * static_cast<double>(now - since_));
  return slot_hours_ * (1 - faded) + static_cast<double>(running_) * faded / decay_ / kHour;
}

void Account::add_running(Time now, std::int64_t slots) {
  slot_hours_ = slot_hours(now);
  since_ = now;
  running_ += slots;
}

double Account::burden(Time now) const {
  return (kRunTimeFactor * slot_hours(now) + kRunJobFactor * static_cast<double>(1 + running_)) / shares_;
}

Request* Line::first_within(Time limit) const {
  if (by_limit.begin()->first.first > limit) return nullptr;
  if (first().limit <= limit) return &first();
  Request* found = nullptr;
  for (auto at = by_limit.begin(); at != by_limit.end() && at->first.first <= limit;
       at = by_limit.lower_bound({at->first.first + 1, 0})) {
    if (found == nullptr || at->second->turn < found->turn) found = at->second;
  }
  return found;
}

Line& Backlog::line_for(const Queue& queue, const Trace& trace, const Job& job, const Demand& demand,
                        std::int64_t slots, bool under_way) {
  Account* account = nullptr;
  if (queue.half_life || queue.slots_per_user) {
    account = &accounts_.try_emplace({queue.id, job.user}, queue, trace.names[job.user]).first->second;
  }
  const std::int32_t priority = job.priority.value_or(0);
  const auto [entry, added] = lines_.try_emplace({queue.id, slots, account, priority, under_way, demand});
  if (added)
    entry->second = {&queue, account, priority, under_way, slots, demand, &known_rooms_[{demand.bins, demand.size}]};
  return entry->second;
}

void Backlog::set_waiting(Request& request, std::int32_t units) {
  if ((std::exchange(request.waiting, units) > 0) == (units > 0)) return;
  Line& line = *request.line;
  if (units > 0) {
    if (line.by_turn.empty()) {
      line.position = waiting_.size();
      waiting_.push_back(&line);
    }
    line.by_turn.emplace_hint(line.by_turn.end(), request.turn, &request);
    line.by_limit.emplace(std::pair(request.limit, request.turn), &request);
  } else {
    line.by_turn.erase(request.turn);
    line.by_limit.erase({request.limit, request.turn});
  }
  if (!line.by_turn.empty()) {
    line.first_turn = line.by_turn.begin()->first;
    return;
  }
  waiting_.back()->position = line.position;
  waiting_[line.position] = waiting_.back();
  waiting_.pop_back();
}

}  // namespace headroom::batch
