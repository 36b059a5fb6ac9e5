#include "sim/capacity/preemption/round_log.h"

#include <tuple>
#include <utility>

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

auto figures(const Row& row) {
  return std::tie(row.used, row.reserved, row.pending, row.unreserved, row.guarantee, row.maximum, row.ideal,
                  row.untouchable, row.preemptable, row.excess, row.target);
}

}  // namespace

/// By id: those that exist, and those deleted since the last record, whose figures must go back to zero.
const std::vector<QueueId>& RoundLog::queues_to_record() {
  if (std::exchange(recorded_shape_, state_.configuration.tree.shape()) == state_.configuration.tree.shape()) {
    return recorded_queues_;
  }
  std::erase_if(recorded_queues_, [&](QueueId queue) {
    return std::ranges::all_of(recorded_,
                               [&](const std::vector<Row>& rows) { return figures(rows[queue]) == figures(Row{}); });
  });
  for (const Node* node : snapshot_.queues) recorded_queues_.push_back(node->id);
  std::ranges::sort(recorded_queues_);
  recorded_queues_.erase(std::ranges::unique(recorded_queues_).begin(), recorded_queues_.end());
  return recorded_queues_;
}

void RoundLog::record() {
  rows_.clear();
  recorded_.resize(state_.partitions());
  for (const QueueId queue : queues_to_record()) {
    for (PartitionId partition = 0; partition < state_.partitions(); ++partition) {
      const Row& row = snapshot_.tables[partition].rows[queue];
      std::vector<Row>& recorded = recorded_[partition];
      if (queue < recorded.size() && figures(recorded[queue]) == figures(row)) continue;
      recorded.resize(std::max<std::size_t>(recorded.size(), queue + 1));
      recorded[queue] = row;
      const auto convert = [&](const auto&... amounts) {
        return RoundRow{queue, partition, state_.settings.types.resources(amounts)...};
      };
      rows_.push_back(std::apply(convert, figures(row)));
    }
  }
  state_.engine.recorder().round(state_.engine.now(), rows_);
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
