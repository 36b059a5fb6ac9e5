#pragma once

#include <deque>
#include <vector>

#include "analysis/hosts/host_watch.h"
#include "analysis/timeline/results_file.h"
#include "sim/recorder.h"

namespace headroom {

/// Plays a run's hosts forward, from its tasks, suspensions and host changes.
///
/// Tasks are stored in the order they ended, so their ends are streamed. Only their starts have to be held, and only
/// those that bear on the times asked for.
class HostTimeline {
 public:
  /// For times from `first` to `last`. The file must outlive the timeline.
  HostTimeline(const ResultsFile& file, Time first, Time last);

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
  };

  [[nodiscard]] Time horizon(HostId host) const { return keeps_all_[host] ? 0 : horizon_; }
  void gather(Time last);
  void apply(const Event& event);

  const ResultsFile& file_;
  Time horizon_;                 ///< What ended before this has left no trace in any average.
  std::vector<bool> keeps_all_;  ///< A host with thresholds may have been busy for any length of time.
  Time now_ = 0;
  std::vector<HostWatch> hosts_;
  std::deque<Event> events_;
  Cursor<TaskRecord> ends_;
  Cursor<HostChange> changes_;
};

/// Every host after one instant, in file order.
std::vector<HostReading> read_hosts(const ResultsFile& file, Time time);

}  // namespace headroom
