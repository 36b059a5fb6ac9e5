#include "sim/batch/preemption.h"

#include <ranges>

namespace headroom::batch {
namespace {

/// A trial of taking work away, on the real books. It puts them back when it ends.
class Trial {
 public:
  Trial(State& state, const Line& line)
      : state_(state), line_(line), suspends_(line.queue->preempt == Preempt::kSuspend) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    for (const Run* victim : victims_) move(*victim, 1);
  }

  /// The fewest of the candidates, taken in order, that make room; none if they cannot.
  std::vector<Run*> choose(const std::vector<Run*>& candidates, Parts& parts) {
    const bool enough = std::ranges::any_of(candidates, [&](Run* candidate) {
      move(*candidate, -1);
      victims_.push_back(candidate);
      return state_.find_room(line_, parts);
    });
    if (!enough) return {};
    for (std::size_t index = victims_.size() - 1; index-- > 0;) {
      move(*victims_[index], 1);
      if (state_.find_room(line_, parts)) {
        victims_.erase(victims_.begin() + static_cast<std::ptrdiff_t>(index));
      } else {
        move(*victims_[index], -1);
      }
    }
    state_.find_room(line_, parts);
    return victims_;
  }

 private:
  void move(const Run& run, std::int64_t sign) {
    Resources freed = run.line().demand.size;
    if (suspends_) {
      freed = {};
      freed[kCpu] = run.line().demand.size[kCpu];
    }
    state_.free.occupy(freed, run.booking.parts, sign);
  }

  State& state_;
  const Line& line_;
  bool suspends_;
  std::vector<Run*> victims_;
};

/// What is suspended already, then the lowest queue, then the latest start.
std::vector<Run*> candidates(State& state, const Line& line) {
  std::vector<Run*> found;
  for (Run& run : state.runs() | std::views::reverse) {
    if (may_give_way(run, line)) found.push_back(&run);
  }
  std::ranges::stable_sort(found, {}, [](const Run* run) {
    return std::pair(run->pause == Run::Pause::kNone, run->line().queue->priority);
  });
  return found;
}

}  // namespace

bool may_give_way(const Run& run, const Line& line) {
  const Queue& queue = *run.line().queue;
  const auto in_the_way = [&](const Part& part) {
    return std::ranges::binary_search(line.demand.bins->members, part.where);
  };
  return queue.preemptable && queue.priority < line.queue->priority &&
         std::ranges::any_of(run.booking.parts, in_the_way);
}

bool preempt_for(State& state, const Line& line, Parts& parts) {
  if (line.queue->preempt == Preempt::kNone || state.find_room(line, parts)) return false;
  const std::vector<Run*> victims = Trial(state, line).choose(candidates(state, line), parts);
  for (Run* victim : victims) {
    if (line.queue->preempt == Preempt::kRequeue) {
      state.engine.preempt(victim->task, PreemptionRule::kQueuePriority);
    } else if (victim->pause != Run::Pause::kForQueue) {
      state.suspend(*victim, Run::Pause::kForQueue);
    }
  }
  return !victims.empty();
}

void resume_preempted(State& state) {
  std::vector<Run*> waiting = state.suspended();
  std::ranges::sort(waiting, {}, [](const Run* run) {
    return std::tuple(-std::int64_t{run->line().queue->priority}, run->started, run->request->turn, run->task);
  });
  for (Run* run : waiting) {
    if (run->pause == Run::Pause::kForQueue && state.has_its_cores(*run)) state.resume(*run);
  }
}

}  // namespace headroom::batch
