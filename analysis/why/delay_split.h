#pragma once

#include <map>
#include <memory>
#include <queue>
#include <string>
#include <vector>

#include "analysis/why/holders.h"
#include "analysis/why/outages.h"
#include "analysis/why/paths.h"
#include "sim/accounting/refusal.h"
#include "sim/engine/live_records.h"
#include "sim/engine/observer.h"

namespace headroom {

class IdleWatch;

/// Delay that has one cause.
struct Charge {
  Time time = 0;
  std::int64_t jobs = 0;
  double idle_time = 0;  ///< `time`, weighed by the share of the cluster that stood idle.
                         // As things were at one moment:
  Refusal refusal;
  Refusal not_preempting;  ///< If it is a lack of room, as for the next.
  Holders holders;
  Time seen_at = 0;
  Time seen_for = -1;  ///< How long they stayed so. The longer that is, the better they speak for the whole.
};

/// Splits each job's delay by cause.
///
/// With unlimited room from now on, a job would end at a time E. Its delay is all that E grows. While the longest
/// remaining path begins with a task that waits, E grows with the clock, and the scheduler is asked why. When a task is
/// killed, or starts on a slow host, E jumps.
class DelaySplit final : public Observer {
 public:
  struct OfJob {
    std::map<Cause, Charge> causes;
    std::map<Reason, Charge> not_preempting;  ///< Of the time that it lacked room.
    std::vector<Time> reserved_starts;        ///< Each that the scheduler planned for it in turn.
  };
  struct Part {
    JobId job;
    Cause cause;
    Time time;
  };
  /// By the queue of the jobs, and the cause.
  using Totals = std::map<std::pair<QueueId, Cause>, Charge>;

  /// Answering may take a look at every host, so what is bounded before sampling begins is questions times hosts.
  static constexpr std::int64_t kEffort = 50'000'000;
  static constexpr Time kSamples = 32;

  /// Follows all by a sample, and keeps only their `parts`.
  DelaySplit() : follows_all_(true), effort_left_(0) {}
  /// Follows only these jobs, and asks about them after every instant.
  explicit DelaySplit(const std::vector<JobId>& jobs);
  /// Follows all, and keeps the split of these. Where that would take too many questions, it goes on with a sample,
  /// spaced by what an `earlier` run tells of each job. `idle` must be told of each instant after this one is.
  DelaySplit(const std::vector<JobId>& jobs, const RunResult& earlier, IdleWatch& idle, std::int64_t effort = kEffort);

  [[nodiscard]] const OfJob& of(JobId job) const { return kept_.at(job); }
  /// Without the jobs of a warm-up.
  [[nodiscard]] const Totals& totals() const { return totals_; }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  [[nodiscard]] bool sampled() const { return effort_left_ <= 0; }
  /// What must be said beside its figures if it has sampled.
  static std::string note_on_sampling();

 private:
  struct Tally {
    Cause cause;
    Charge* total = nullptr;
    Charge* own = nullptr;  ///< If the job's split is kept.
    Time time = 0;
    double idle_time = 0;
    bool counted = false;
  };

  struct Outlook {
    Time earliest_end = kNever;  ///< E, as of `since`.
    Time since = 0;
    // How far apart a sample's questions are, by the earlier run.
    Time gap_before_growth = 0;
    Time gap_in_growth = 0;
    Time end_after_running = 0;
    Time next_question = kNever;
    double idle_before = 0;
    Paths::Held held;
    std::vector<Tally> tallies;
    std::size_t current = 0;  ///< The tally of what holds it.
    Charge* not_preempting = nullptr;
    Time marking_since = kNever;  ///< While preemption is said to be under way for it.
    std::int32_t suspended = 0;
    CauseKind setback = CauseKind::kSlowHost;  ///< What a jump in this instant goes to.
    PreemptionRule rule{};
    bool changed = false;
    bool asked = false;
    bool interrupted = false;  ///< `end_after_running` has to be worked out afresh.
  };

  void begin() override;
  void accepted(JobId job) override;
  void asked(StageId stage, std::int32_t more) override;
  void began_think_time(StageId stage) override;
  void started(const Task& task) override;
  void paused(const Task& task, bool suspended) override;
  void preempted(const PreemptionRecord& record) override;
  void ended(const Task& task, Outcome outcome) override;
  void job_finished(JobId job) override;
  void host_changed(HostId host, HostStatus from, HostStatus to) override;
  void stands_until(Time next) override;

  void leave_out_of_totals(JobId job);
  void keep_parts(JobId job);
  Outlook* follow(JobId job);
  void note_change(JobId job, Outlook& outlook);
  void take_in_changes(JobId job);
  void charge_growth(JobId job);
  void charge(JobId job, std::size_t tally, Time time, double idle_share);
  std::size_t tally_for(JobId job, Cause cause);
  void take_refusal(JobId job, const Tally& tally, Time lasting);
  [[nodiscard]] Refusal refusal_of(JobId job, CauseKind kind) const;
  void ask_why(JobId job, Time next);
  void ask_about_preemption(JobId job, Time next);
  [[nodiscard]] Time next_question(JobId job, Time next) const;
  void plan_question(JobId job, Time time);

  bool follows_all_ = false;
  const RunResult* earlier_ = nullptr;
  IdleWatch* idle_ = nullptr;
  std::unique_ptr<Paths> paths_;
  std::unique_ptr<Outages> outages_;
  std::unique_ptr<RoomInUse> room_;
  LiveRecords<Outlook> outlooks_;  ///< Of those that it follows.
  std::vector<JobId> changed_;
  /// An entry counts only if its time is still the job's `next_question`.
  std::priority_queue<std::pair<Time, JobId>, std::vector<std::pair<Time, JobId>>, std::greater<>> questions_;
  std::int64_t effort_left_ = kEffort;
  std::map<JobId, OfJob> kept_;
  Totals totals_;
  std::vector<Part> parts_;
  Time last_kill_ = 0;
};

}  // namespace headroom
