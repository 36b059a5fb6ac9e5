#include "analysis/why/delay_split.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/why/causes.h"
#include "analysis/why/idle.h"
#include "analysis/why/wording.h"

namespace headroom {
namespace {

constexpr std::int64_t kLeastEffortOfAQuestion = 100;

/// Refusals cost more than causes, so they are renewed only for a moment that lasts much longer.
bool speaks_better(const Charge* charge, Time lasting) { return charge != nullptr && lasting > 2 * charge->seen_for; }

void set_refusal(Charge& charge, Refusal refusal, Time now, Time lasting) {
  charge.refusal = std::move(refusal);
  charge.seen_at = now;
  charge.seen_for = lasting;
}

}  // namespace

DelaySplit::DelaySplit(const std::vector<JobId>& jobs) {
  for (const JobId job : jobs) kept_[job];
}

DelaySplit::DelaySplit(const std::vector<JobId>& jobs, const RunResult& earlier, IdleWatch& idle, std::int64_t effort)
    : DelaySplit(jobs) {
  follows_all_ = true;
  effort_left_ = effort;
  earlier_ = &earlier;
  idle_ = &idle;
}

std::string DelaySplit::note_on_sampling() {
  return fmt::format(
      "The run is too large to ask after every instant why each job waits, so the causes here are estimates: each job "
      "is asked about {} times over its delay. For one job, 'headroom explain' is exact.",
      kSamples);
}

void DelaySplit::begin() {
  paths_ = std::make_unique<Paths>(engine());
  outages_ = std::make_unique<Outages>(engine());
  room_ = std::make_unique<RoomInUse>(engine());
  outlooks_ = LiveRecords<Outlook>(engine().trace().jobs.size());
}

// What happens within an instant.

/// Null if the job is not one to follow. Its first stages are asked for before it is said to be accepted.
DelaySplit::Outlook* DelaySplit::follow(JobId job) {
  return (follows_all_ || kept_.contains(job)) && engine().result().jobs[job].end == kNever ? &outlooks_.add(job)
                                                                                            : nullptr;
}

void DelaySplit::note_change(JobId job, Outlook& outlook) {
  if (!std::exchange(outlook.changed, true)) changed_.push_back(job);
}

void DelaySplit::accepted(JobId job) {
  if (follow(job) == nullptr) return;
  Outlook& outlook = outlooks_[job];
  outlook.since = engine().now();
  outlook.earliest_end = outlook.since + std::min(paths_->measure(job), engine().result().jobs[job].ideal);
  outlook.interrupted = true;
  note_change(job, outlook);
  if (earlier_ == nullptr) return;
  const JobResult& ran = earlier_->jobs[job];
  const Time turnaround = std::min(ran.end, earlier_->end) - engine().trace().jobs[job].submit;
  outlook.gap_before_growth = turnaround / kSamples;
  outlook.gap_in_growth = (turnaround - ran.ideal) / kSamples;
}

void DelaySplit::asked(StageId stage, std::int32_t /*more*/) {
  const JobId job = engine().trace().stages[stage].job;
  Outlook* const outlook = follow(job);
  if (outlook == nullptr) return;
  paths_->asked(stage);
  outlook->asked = true;
  note_change(job, *outlook);
}

void DelaySplit::began_think_time(StageId stage) {
  if (follow(engine().trace().stages[stage].job) != nullptr) paths_->began_think_time(stage);
}

void DelaySplit::started(const Task& task) {
  room_->started(task);
  Outlook* const outlook = outlooks_.find(task.job);
  if (outlook == nullptr) return;
  const Time end = paths_->end_after(task);
  outlook->end_after_running = std::max(outlook->end_after_running, end);
  outlook->interrupted |= task.stage == engine().master_stage(task.job);  // Think times may begin with it.
  const bool alike = engine().trace().stages[task.stage].durations.count == 0;
  const bool changes_no_path =
      alike && engine().pending(task.stage) > 0 && end <= engine().now() + outlook->held.length;
  if (!changes_no_path) note_change(task.job, *outlook);
}

void DelaySplit::paused(const Task& task, bool suspended) {
  room_->paused(task, suspended);
  Outlook* const outlook = outlooks_.find(task.job);
  if (outlook == nullptr) return;
  outlook->suspended += suspended ? 1 : -1;
  outlook->interrupted = true;
  if (outlook->setback == CauseKind::kSlowHost) outlook->setback = CauseKind::kSuspended;
  note_change(task.job, *outlook);
}

void DelaySplit::ended(const Task& task, Outcome outcome) {
  room_->ended(task);
  if (outcome != Outcome::kPreempted && outcome != Outcome::kLost) return;
  Outlook* const outlook = outlooks_.find(task.job);
  if (outlook == nullptr) return;
  outlook->setback = outcome == Outcome::kLost ? CauseKind::kLost : CauseKind::kPreempted;
  outlook->interrupted = true;
  note_change(task.job, *outlook);
}

void DelaySplit::preempted(const PreemptionRecord& record) {
  if (Outlook* const outlook = outlooks_.find(record.job)) outlook->rule = record.rule;
  if (record.action == PreemptionAction::kKilled) last_kill_ = record.time;
}

void DelaySplit::host_changed(HostId host, HostStatus from, HostStatus to) {
  outages_->host_changed(host, from, to);
  room_->host_changed(host, from, to);
}

void DelaySplit::job_finished(JobId job) {
  if (outlooks_.find(job) == nullptr) return;
  if (engine().result().jobs[job].state == JobState::kCancelled) {
    charge_growth(job);
    leave_out_of_totals(job);
  }
  keep_parts(job);
  outlooks_.remove(job);
}

/// A job that was cancelled has no delay in any metric, so what held it up is told only of that job.
void DelaySplit::leave_out_of_totals(JobId job) {
  for (Tally& tally : outlooks_[job].tallies) {
    Charge* const total = std::exchange(tally.total, nullptr);
    if (total == nullptr) continue;
    total->time -= tally.time;
    total->idle_time -= tally.idle_time;
    total->jobs -= tally.counted ? 1 : 0;
  }
}

void DelaySplit::keep_parts(JobId job) {
  if (!follows_all_) return;
  for (const Tally& tally : outlooks_[job].tallies) {
    if (tally.time > 0 && tally.total != nullptr) parts_.push_back({job, tally.cause, tally.time});
  }
}

// Between instants.

void DelaySplit::stands_until(Time next) {
  for (const JobId job : changed_) {
    if (outlooks_.find(job) != nullptr) take_in_changes(job);
  }
  changed_.clear();
  if (next == kNever) {
    for (JobId job = 0; job < engine().trace().jobs.size(); ++job) {
      if (outlooks_.find(job) == nullptr) continue;
      charge_growth(job);
      keep_parts(job);
    }
    return;
  }
  while (!questions_.empty() && questions_.top().first < next) {
    const auto [time, job] = questions_.top();
    questions_.pop();
    const Outlook* const outlook = outlooks_.find(job);
    if (outlook != nullptr && time == outlook->next_question) ask_why(job, next);
  }
}

void DelaySplit::take_in_changes(JobId job) {
  charge_growth(job);
  Outlook& outlook = outlooks_[job];
  const Time now = engine().now();
  if (std::exchange(outlook.interrupted, false)) outlook.end_after_running = paths_->end_after_running(job);
  Paths::Held held = paths_->longest_unstarted(job);
  if (outlook.suspended > 0) held = std::ranges::max(held, paths_->longest_suspended(job), {}, &Paths::Held::length);

  const Time end = std::max(outlook.end_after_running, now + held.length);
  const Time jump = end - std::exchange(outlook.earliest_end, end);
  if (jump != 0) {
    // It falls only when a task is taken off a slow host.
    const std::size_t tally = tally_for(job, {jump > 0 ? outlook.setback : CauseKind::kSlowHost});
    take_refusal(job, outlook.tallies[tally], std::abs(jump));
    charge(job, tally, jump, 0);
  }
  const bool same_holder = held.stage == outlook.held.stage && held.suspended == outlook.held.suspended;
  if (held.stage == kNone) {
    outlook.next_question = kNever;
    if (idle_ != nullptr) idle_->release(job);
  } else if (!same_holder || outlook.asked) {
    plan_question(job, now);
  }
  outlook.held = held;
  outlook.setback = CauseKind::kSlowHost;
  outlook.changed = outlook.asked = false;
}

void DelaySplit::charge_growth(JobId job) {
  Outlook& outlook = outlooks_[job];
  const Time now = engine().now();
  const Time elapsed = now - std::exchange(outlook.since, now);
  const double idle_so_far = idle_ != nullptr ? idle_->idle_time() : 0;
  const double idle_time = idle_so_far - std::exchange(outlook.idle_before, idle_so_far);
  const Time growth = now + outlook.held.length - outlook.earliest_end;
  if (outlook.held.stage == kNone || growth <= 0) return;
  outlook.earliest_end += growth;
  charge(job, outlook.current, growth, idle_time / static_cast<double>(elapsed));
  if (outlook.not_preempting != nullptr) outlook.not_preempting->time += growth;
}

void DelaySplit::charge(JobId job, std::size_t tally, Time time, double idle_share) {
  Tally& due = outlooks_[job].tallies[tally];
  const bool first = !std::exchange(due.counted, true);
  due.time += time;
  due.idle_time += idle_share * static_cast<double>(time);
  for (Charge* charge : {due.total, due.own}) {
    if (charge == nullptr) continue;
    charge->time += time;
    charge->idle_time += idle_share * static_cast<double>(time);
    charge->jobs += first ? 1 : 0;
  }
}

std::size_t DelaySplit::tally_for(JobId job, Cause cause) {
  std::vector<Tally>& tallies = outlooks_[job].tallies;
  const auto found = std::ranges::find(tallies, cause, &Tally::cause);
  if (found != tallies.end()) return found - tallies.begin();
  const auto kept = kept_.find(job);
  const bool counts = follows_all_ && !engine().trace().jobs[job].warm_up;
  tallies.push_back({cause, counts ? &totals_[{engine().result().jobs[job].queue, cause}] : nullptr,
                     kept == kept_.end() ? nullptr : &kept->second.causes[cause]});
  return tallies.size() - 1;
}

// Questions to the scheduler.

Refusal DelaySplit::refusal_of(JobId job, CauseKind kind) const {
  if (is_wait(kind)) return outages_->mention(kind, scheduler().refusal(outlooks_[job].held.stage));
  const PreemptionRule rule = outlooks_[job].rule;
  Refusal refusal{.reason = Reason::kLostWithHost, .queue = engine().result().jobs[job].queue, .rule = rule};
  if (kind == CauseKind::kSlowHost) {
    const auto [slowest, fastest] = std::ranges::minmax_element(engine().cluster().hosts, {}, &Host::cpu_factor);
    return {.reason = Reason::kSlowHost, .count = slowest->cpu_factor, .most = fastest->cpu_factor};
  }
  if (kind == CauseKind::kLost) return refusal;
  refusal.reason = kind == CauseKind::kPreempted ? Reason::kKilled : Reason::kSuspended;
  if (rule != PreemptionRule::kLoadThreshold) refusal.settings = scheduler().why_preemptable(refusal.queue);
  return refusal;
}

void DelaySplit::take_refusal(JobId job, const Tally& tally, Time lasting) {
  for (Charge* charge : {tally.total, tally.own}) {
    if (!speaks_better(charge, lasting)) continue;
    set_refusal(*charge, refusal_of(job, tally.cause.kind), engine().now(), lasting);
    if (!is_lack_of_room(tally.cause.kind)) continue;
    charge->not_preempting = scheduler().why_not_preempting(outlooks_[job].held.stage);
    charge->holders = Holders(engine(), *room_, charge->refusal);
  }
}

void DelaySplit::ask_why(JobId job, Time next) {
  charge_growth(job);
  Outlook& outlook = outlooks_[job];
  const Cause cause =
      outlook.held.suspended ? Cause{CauseKind::kSuspended} : outages_->blame(scheduler().cause(outlook.held.stage));
  outlook.current = tally_for(job, cause);
  const Time grows_from = std::max(outlook.earliest_end - outlook.held.length, engine().now());
  take_refusal(job, outlook.tallies[outlook.current], std::max<Time>(next - grows_from, 0));
  if (idle_ != nullptr) {
    idle_->hold(job, words_for(cause.kind).idleness);
    effort_left_ -= std::max(std::ssize(engine().cluster().hosts), kLeastEffortOfAQuestion);
  }
  if (!follows_all_ && is_lack_of_room(cause.kind) && grows_from < next) {
    ask_about_preemption(job, next);
  } else {
    outlook.not_preempting = nullptr;
  }
  if (const Time start = follows_all_ ? kNever : scheduler().reserved_start(outlook.held.stage); start != kNever) {
    std::vector<Time>& starts = kept_[job].reserved_starts;
    if (starts.empty() || starts.back() != start) starts.push_back(start);
  }
  plan_question(job, next_question(job, next));
}

/// The answer is costly, so it is renewed no more than once a second.
void DelaySplit::ask_about_preemption(JobId job, Time next) {
  Outlook& outlook = outlooks_[job];
  const Time now = engine().now();
  if (outlook.not_preempting != nullptr && round_up(now, kSecond) >= next) return;
  Refusal refusal = scheduler().why_not_preempting(outlook.held.stage);
  outlook.marking_since = refusal.reason == Reason::kPreemptionUnderWay ? std::min(outlook.marking_since, now) : kNever;
  // The answer holds until `next`, so it must be true for that long.
  if (outlook.marking_since != kNever &&
      next - std::max(outlook.marking_since, last_kill_) > 2 * refusal.duration + kMinute)
    refusal.reason = Reason::kMarkedInVain;
  outlook.not_preempting = refusal ? &kept_[job].not_preempting[refusal.reason] : nullptr;
  if (speaks_better(outlook.not_preempting, next - now))
    set_refusal(*outlook.not_preempting, std::move(refusal), now, next - now);
}

Time DelaySplit::next_question(JobId job, Time next) const {
  const Time grows_from = outlooks_[job].earliest_end - outlooks_[job].held.length;
  if (!follows_all_) return std::max(next, grows_from);
  if (!sampled()) return next;
  if (earlier_ == nullptr) {
    // With no word of how long the job will wait, the questions grow further apart as it does.
    const Time later = engine().now() + std::max(kSecond, (engine().now() - engine().trace().jobs[job].submit) / 8);
    return std::max(next, grows_from >= next ? std::min(grows_from, later) : later);
  }
  const Time now = engine().now();
  if (grows_from >= next) return std::max(next, std::min(grows_from, now + outlooks_[job].gap_before_growth));
  return std::max(next, now + outlooks_[job].gap_in_growth);
}

void DelaySplit::plan_question(JobId job, Time time) {
  if (std::exchange(outlooks_[job].next_question, time) != time) questions_.emplace(time, job);
}

}  // namespace headroom
