#include "analysis/report/answer.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/metrics/history_verdict.h"
#include "analysis/metrics/not_finished.h"
#include "analysis/metrics/targets.h"
#include "analysis/output/text_table.h"
#include "analysis/policies/policy.h"
#include "analysis/studies/check/tolerance.h"
#include "analysis/why/causes.h"
#include "analysis/why/wording.h"

namespace headroom::report {
namespace {

using Sentences = std::vector<std::string>;

constexpr std::size_t kMostNamedInAnswer = 2;

std::string duration(double value) { return format_figure(value, Measure::kSeconds); }

/// The 95th percentile of the jobs that finished, by the path of their queue.
std::map<std::string, double> delays_by_queue(const Evidence& run) {
  const Trace& trace = *run.scenario().trace;
  std::map<QueueId, std::vector<double>> delays;
  for (JobId id = 0; id < trace.jobs.size(); ++id) {
    const Time delay = delay_of(trace.jobs[id].submit, run.file.result().jobs[id]);
    if (delay != kNever && !trace.jobs[id].warm_up) delays[run.queues.of_job[id]].push_back(seconds(delay));
  }
  std::map<std::string, double> by_path;
  for (auto& [queue, own] : delays) by_path[run.queues.paths[queue]] = percentile(own, 95);
  return by_path;
}

std::int64_t not_finished(const Evidence& run) {
  return count_jobs(run.file.result(), JobState::kRejected) + count_jobs(run.file.result(), JobState::kStuck);
}

void say_what_did_not_finish(Sentences& all, const Evidence& run) {
  std::vector<std::string> parts;
  for (const auto& [state, words] :
       {std::pair{JobState::kRejected, "rejected"}, {JobState::kStuck, "stuck for good"}}) {
    if (const std::int64_t jobs = count_jobs(run.file.result(), state); jobs > 0)
      parts.push_back(fmt::format("{} {} {}", with_commas(jobs), jobs == 1 ? "is" : "are", words));
  }
  if (parts.empty()) return;
  all.push_back(
      fmt::format("Of {}, {}.", counted(std::ssize(run.file.result().jobs), "job"), fmt::join(parts, " and ")));
  if (const double share = rejected_work(run); share > 0)
    all.back() += fmt::format(" The rejected jobs ask for {} of all core-hours.", percent(share));
}

void say_who_waits(Sentences& all, const Evidence& run) {
  const std::map<std::string, double> delays = delays_by_queue(run);
  const auto worst = std::ranges::max_element(delays, {}, [](const auto& entry) { return entry.second; });
  if (worst == delays.end()) return;
  const double longest = value_of(run.metrics.of_finished_jobs(kRootQueue), "delay.max");
  if (worst->second < 1 && longest >= 1) {
    all.push_back(
        fmt::format("At least 95% of the jobs that finish are hardly delayed, but one is by {}.", duration(longest)));
  } else if (worst->second < 1) {
    all.push_back(fmt::format("{} job that finishes is delayed by as much as a second.",
                              HistoryVerdict::applies_to(run.scenario()) ? "In this replay no" : "No"));
  } else if (delays.size() == 1) {
    all.push_back(fmt::format("The 95th percentile of delay is {}.", duration(worst->second)));
  } else {
    all.push_back(fmt::format("Jobs are delayed most in {}, where the 95th percentile of delay is {}.", worst->first,
                              duration(worst->second)));
  }
}

void say_why(Sentences& all, const Evidence& run, std::string_view opening) {
  if (run.causes.empty() || is_recorded(run.scenario())) return;
  const MainCause& cause = run.causes.front();
  const RunResult& result = run.file.result();
  const Sentences holders = cause.charge.holders.sentences(run.scenario(), result);
  std::string evidence =
      is_wait(cause.kind) && cause.charge.refusal ? words_of(cause.charge.refusal, run.scenario(), result) : "";
  if (const StageId stage = cause.charge.refusal.stage; !evidence.empty() && stage != kNone)
    evidence =
        fmt::format("for job {}, {}", run.scenario().trace->id_of(run.scenario().trace->stages[stage].job), evidence);
  if (!holders.empty() && cause.kind == CauseKind::kHostsFull && result.queues.size() > 2) evidence = holders.front();
  if (const Reason why = cause.charge.not_preempting.reason;
      why == Reason::kPreemptionIsOff || why == Reason::kFairPreemptionIsOff)
    evidence += ", and preemption is off";
  const std::string where =
      cause.queues.size() == 1 && result.queues.size() > 2 ? ", in " + result.queues[cause.queue].path : "";
  all.push_back(fmt::format("{}{} of all delay is from {}{}.", opening, percent(cause.share),
                            words_for(cause.kind).phrase, where));
  if (!evidence.empty()) all.back() += fmt::format(" At {}, {}.", run.scenario().when(cause.charge.seen_at), evidence);
}

std::string change_in_words(const std::string& path, const std::string& before, const std::string& after) {
  if (path.ends_with("scheduler.monitor.enable") || path.ends_with("scheduler.fair.preemption"))
    return after == "true" ? "preemption is turned on" : "preemption is turned off";
  return fmt::format("{} is {}{}", path, after.empty() ? "not set" : after,
                     before.empty() ? "" : " in place of " + before);
}

void say_what_helps(Sentences& all, const Evidence& run) {
  const auto helped =
      std::ranges::find_if(run.causes, [](const MainCause& cause) { return !cause.advice.tries.empty(); });
  if (helped == run.causes.end()) return;
  const Try& best = helped->advice.tries.front();
  Sentences changes;
  for (const Change& change : best.changes) changes.push_back(change_in_words(change.path, "", change.value));
  const std::string what = changes.size() > kMostNamedInAnswer
                               ? counted(std::ssize(changes), "setting") + " are changed, as shown below"
                               : fmt::to_string(fmt::join(changes, " and "));
  all.push_back(fmt::format("If {}, {}", best.more_hosts > 0 && changes.size() == 1 ? "hosts are bought" : what,
                            helped->advice.result_of(best)));
}

void say_how_targets_fare(Sentences& all, const Evidence& run) {
  const std::vector<Target> targets = targets_of(run.scenario());
  const auto missed = std::ranges::count_if(
      targets, [&](const Target& target) { return !target.score(run.metrics, run.file.result()).met; });
  if (missed > 0)
    all.push_back(fmt::format("The run misses {} of its {}.", missed, counted(std::ssize(targets), "target")));
  else if (!targets.empty())
    all.emplace_back("The run meets every target.");
}

void say_what_differs(Sentences& all, const std::vector<Comparison::Setting>& changed) {
  if (changed.empty()) return all.push_back("The two runs have the same settings.");
  if (changed.size() > kMostNamedInAnswer)
    return all.push_back(fmt::format("{} differ, and are listed below.", counted(std::ssize(changed), "setting")));
  std::vector<std::string> parts;
  parts.reserve(changed.size());
  for (const auto& [path, before, after] : changed) parts.push_back(change_in_words(path, before, after));
  all.push_back(fmt::format("The change is that {}.", fmt::join(parts, ", and ")));
}

/// Of the queues whose delay moves in this direction by more than `check` allows, the furthest first.
Sentences moves(const Evidence& before, const Evidence& after, bool falls) {
  const Tolerance usual = Tolerance::by_default(before.cluster());
  const std::map<std::string, double> earlier = delays_by_queue(before);
  std::vector<std::pair<double, std::string>> found;
  for (const auto& [path, now] : delays_by_queue(after)) {
    const auto was = earlier.find(path);
    if (was == earlier.end()) continue;
    if (const double move = falls ? was->second - now : now - was->second; move > usual.allowance(was->second))
      found.emplace_back(-move, fmt::format("from {} to {} in {}", duration(was->second), duration(now), path));
  }
  std::ranges::sort(found);
  Sentences parts;
  for (const auto& move : found | std::views::take(kMostNamedInAnswer)) parts.push_back(move.second);
  if (found.size() > parts.size())
    parts.push_back("in " + counted(std::ssize(found) - std::ssize(parts), "other queue"));
  return parts;
}

void say_who_gains_and_pays(Sentences& all, const Evidence& before, const Evidence& after) {
  const Sentences gains = moves(before, after, true);
  const Sentences losses = moves(before, after, false);
  all.push_back(gains.empty() ? "No queue gains much."
                              : fmt::format("The 95th percentile of delay falls {}.", fmt::join(gains, ", and ")));
  all.back() += losses.empty() ? " No queue's delay rises much."
                               : fmt::format(" {} rises {}.", gains.empty() ? "The 95th percentile of delay" : "It",
                                             fmt::join(losses, ", and "));
}

void say_what_it_costs(Sentences& all, const Evidence& before, const Evidence& after) {
  const std::array metrics{before.metrics.of(kRootQueue), after.metrics.of(kRootQueue)};
  Sentences parts;
  const auto add = [&](std::string_view what, double was, double now, Measure measure) {
    const auto words = [&](double figure) { return figure == 0 ? "none" : format_figure(figure, measure); };
    if (std::abs(now - was) > 0.01 * std::max(was, now))
      parts.push_back(fmt::format("{} from {} to {}", fmt::format("{} {}", what, now > was ? "rises" : "falls"),
                                  words(was), words(now)));
  };
  add("The number of jobs that do not finish", static_cast<double>(not_finished(before)),
      static_cast<double>(not_finished(after)), Measure::kCount);
  add("Lost work", value_of(metrics[0], "lost_work"), value_of(metrics[1], "lost_work"), Measure::kCoreSeconds);
  add("The cost of the hosts", value_of(metrics[0], "cost"), value_of(metrics[1], "cost"), Measure::kMoney);
  if (!parts.empty()) all.push_back(fmt::format("{}.", fmt::join(parts, ". ")));
}

}  // namespace

double rejected_work(const Evidence& run) {
  double all = 0;
  double rejected = 0;
  for (const Stage& stage : run.scenario().trace->stages) {
    const double work = static_cast<double>(stage.size[kCpu]) * static_cast<double>(stage.duration) * stage.tasks;
    all += work;
    rejected += run.file.result().jobs[stage.job].state == JobState::kRejected ? work : 0;
  }
  return all > 0 ? rejected / all : 0;
}

std::vector<std::string> answer_for(const Evidence& run) {
  Sentences all;
  say_what_did_not_finish(all, run);
  say_who_waits(all, run);
  say_why(all, run, "");
  say_what_helps(all, run);
  say_how_targets_fare(all, run);
  return all;
}

std::vector<std::string> answer_for(const Evidence& before, const Evidence& after,
                                    const std::vector<Comparison::Setting>& changed) {
  Sentences all;
  say_why(all, before, "Before the change, ");
  say_what_differs(all, changed);
  say_who_gains_and_pays(all, before, after);
  say_what_it_costs(all, before, after);
  if (before.workload != after.workload)
    all.push_back(fmt::format("The workloads are not the same. There are {} before, and {} after.",
                              counted(std::ssize(before.file.result().jobs), "job"),
                              with_commas(std::ssize(after.file.result().jobs))));
  return all;
}

}  // namespace headroom::report
