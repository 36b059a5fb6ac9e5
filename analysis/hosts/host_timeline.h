#pragma once

#include <compare>
#include <vector>

#include "analysis/hosts/block_merge.h"
#include "analysis/hosts/host_watch.h"
#include "analysis/timeline/results_file.h"
#include "sim/recorder.h"

namespace headroom {

/// Plays a run's hosts forward, from its tasks, suspensions and host changes.
///
/// Tasks are stored in the order they ended, so their ends are streamed. Their starts are put in order as they are
/// needed, so memory follows the tasks that run at once.
class HostTimeline {
 public:
  /// For times from `first` to `last`. The file must outlive the timeline.
  HostTimeline(const ResultsFile& file, Time first, Time last);
  HostTimeline(const HostTimeline&) = delete;
  HostTimeline& operator=(const HostTimeline&) = delete;

  /// To the state after the instant `time`. Times never go back.
  void advance_to(Time time);
  HostReading read(HostId host) { return hosts_[host].read(now_); }

 private:
  /// As HostLoad::add.
  struct Event {
    Time time;
    StageId stage;
    HostId host;
    std::int32_t running;
    std::int32_t resident;

    auto operator<=>(const Event&) const = default;
  };

  // Those of one block of their table that bear on the times asked for.
  [[nodiscard]] std::vector<Event> starts_in(std::size_t block) const;
  [[nodiscard]] std::vector<Event> pauses_in(std::size_t block) const;
  void apply(const Event& event);

  const ResultsFile& file_;
  std::vector<Time> horizons_;  ///< By host: what ended before it has left no trace.
  Time last_;
  Time now_ = 0;
  std::vector<HostWatch> hosts_;
  BlockMerge<Event> starts_;
  BlockMerge<Event> pauses_;  ///< And resumptions.
  Cursor<TaskRecord> ends_;
  Cursor<HostChange> changes_;
};

/// Every host after one instant, in file order.
std::vector<HostReading> read_hosts(const ResultsFile& file, Time time);

}  // namespace headroom
