#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "models/values/trace.h"
#include "sim/engine/live_records.h"

namespace headroom {

/// How far each stage of the live jobs has got, and so which have tasks to ask for.
class Progress {
 public:
  explicit Progress(const Trace& trace);

  /// The stages of a job that has not been added, or has been removed, have no tasks.
  void add(JobId job);
  void remove(JobId job);

  /// Tasks asked for and not started.
  [[nodiscard]] std::int32_t pending(StageId stage) const { return stages_[stage].pending; }
  /// Tasks that are neither running nor finished, if the stages that it waits for have finished and its think time has
  /// passed; or else 0.
  [[nodiscard]] std::int32_t ready(StageId stage) const {
    return waits_for_stages(stage) || thinks(stage) ? 0 : stages_[stage].unfinished - stages_[stage].running;
  }
  [[nodiscard]] bool waits_for_stages(StageId stage) const { return stages_[stage].waiting_for > 0; }
  /// It has a think time, which has not passed.
  [[nodiscard]] bool thinks(StageId stage) const { return stages_[stage].thinks; }
  /// The first task that has never started.
  [[nodiscard]] std::int32_t fresh(StageId stage) const { return stages_[stage].fresh; }
  /// The tasks that are yet to be tried again.
  [[nodiscard]] std::span<const std::int32_t> failed(StageId stage) const;
  /// The stages that wait for this one, in file order.
  [[nodiscard]] std::span<const StageId> dependents(StageId stage) const;

  /// Makes all of a ready stage's tasks pending that are not running or finished. False if that adds none.
  bool ask(StageId stage);
  void end_think_time(StageId stage) { stages_[stage].thinks = false; }
  /// Forgets what was asked for, as a new attempt does.
  void withdraw(StageId stage) { stages_[stage].pending = 0; }

  /// Says which task starts: one to be tried again before a fresh one, so that each keeps its own duration.
  std::int32_t start(StageId stage);
  void fail(StageId stage, std::int32_t task);
  /// The same for some of a gang, whose tasks are alike and are numbered afresh each time.
  std::int32_t start_in_gang(StageId stage, std::int32_t tasks);
  void fail_in_gang(StageId stage, std::int32_t tasks) { stages_[stage].running -= tasks; }
  /// True if they were the stage's last.
  bool finish(StageId stage, std::int32_t tasks);

 private:
  struct StageProgress {
    std::int32_t unfinished = 0;
    std::int32_t running = 0;
    std::int32_t pending = 0;
    std::int32_t failed = 0;  ///< Tasks that are yet to be tried again.
    std::int32_t fresh = 0;   ///< The first task that has never started.
    std::uint32_t waiting_for = 0;
    bool thinks = false;
  };

  const Trace& trace_;
  LiveRecords<StageProgress> stages_;
  std::vector<std::uint32_t> first_dependent_;  ///< By stage, and one more; empty if no stage waits for another.
  std::vector<StageId> dependents_;
  std::unordered_map<StageId, std::vector<std::int32_t>> failed_;
};

}  // namespace headroom
