#pragma once

#include "analysis/hosts/host_reading.h"
#include "sim/load/host_load.h"

namespace headroom {

/// Follows one host's load, allocation and status through a run. Times never go back.
class HostWatch {
 public:
  /// `begin` is the first submission.
  HostWatch(const Cluster& cluster, HostId host, Time begin);

  /// As HostLoad::add. `given` is what the scheduler gave each task.
  void add(Time now, const Stage& stage, const Resources& given, std::int64_t running, std::int64_t resident);
  void change(Time now, HostStatus status);
  /// Once it has heard all that happened at `now`.
  HostReading read(Time now);

 private:
  [[nodiscard]] bool exceeds(const Threshold& threshold, Time time) const;
  [[nodiscard]] LoadStatus status_at(Time time) const;
  void note_status(Time time);
  void move_to(Time now);

  const Host* host_;
  HostLoad load_;
  Occupancy occupancy_;
  HostStatus state_ = HostStatus::kUp;
  LoadStatus status_;
  Time status_since_;
  Time now_ = 0;
};

}  // namespace headroom
