#include "analysis/queue_states.h"

#include "analysis/timeline/format.h"
#include "analysis/why/replay.h"
#include "sim/engine.h"

namespace headroom {
namespace {

class Snapshot final : public Onlooker {
 public:
  Snapshot(Time time, QueueStates& states) : time_(time), states_(states) {}

 private:
  void stands_until(Time next) override {
    if (engine().now() > time_ || next <= time_) return;
    for (QueueId queue = 0; queue < std::min<std::size_t>(engine().ledger().queues(), states_.size()); ++queue) {
      for (PartitionId partition = 0; partition < states_[queue].size(); ++partition) {
        states_[queue][partition] = engine().ledger().state(queue, partition);
      }
    }
  }

  Time time_;
  QueueStates& states_;
};

void read_step(const ResultsFile& file, Time time, QueueStates& states) {
  Playback uses(file, format::queues());
  Playback bounds(file, format::queue_bounds());
  uses.advance_to(time);
  bounds.advance_to(time);
  for (QueueId queue = 0; queue < states.size(); ++queue) {
    for (PartitionId partition = 0; partition < states[queue].size(); ++partition) {
      QueueState& state = states[queue][partition];
      for (std::uint32_t type = 0; type < file.scenario().cluster.resources.size(); ++type) {
        const Series series{queue, partition, type};
        state.used[type] = uses[series].value.used;
        state.reserved[type] = uses[series].value.reserved;
        state.pending[type] = uses[series].value.pending;
        state.guarantee[type] = bounds[series].value.guarantee;
        state.maximum[type] = bounds[series].value.maximum;
      }
    }
  }
}

}  // namespace

QueueStates queue_states(const ResultsFile& file, Time time, Warnings& warnings) {
  QueueStates states(file.result().queues.size(), std::vector<QueueState>(file.scenario().cluster.partitions.size()));
  const Steps steps = file.steps();
  if (time >= steps.first && time % steps.step == 0) {
    read_step(file, time, states);
  } else {
    Snapshot snapshot(time, states);
    replay(file, {&snapshot}, warnings);
  }
  return states;
}

}  // namespace headroom
