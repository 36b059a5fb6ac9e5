#include "analysis/studies/check/check.h"

#include <fmt/format.h>

#include "analysis/metrics/not_finished.h"
#include "analysis/output/text_table.h"
#include "analysis/policies/policy.h"

namespace headroom {
namespace {

using enum Verdict::Level;

constexpr std::size_t kMostReasons = 10;

std::string in_queue(const RunResult& result, JobId job) {
  const QueueId queue = result.jobs[job].counted_queue();
  return result.queues[queue == kNone ? kRootQueue : queue].path;
}

}  // namespace

Check::Check(const Scenario& scenario, const std::vector<std::string>& tolerances, const Noise& noise,
             std::size_t threads)
    : scenario_(scenario),
      targets_(targets_of(scenario)),
      judge_(scenario.cluster, tolerances, noise, threads),
      noise_(noise),
      threads_(threads) {}

void Check::add(Verdict::Level level, std::string subject, std::string words) {
  verdicts_.all.push_back({level, std::move(subject), std::move(words)});
}

Verdicts Check::run(std::optional<Baseline> baseline, Warnings& warnings) {
  if (baseline && baseline->trace != Baseline::digest_of(*scenario_.trace)) {
    throw InputError(
        "the baseline is from another trace, so it says nothing of this change; give the same jobs, or write it anew "
        "with --update-baseline");
  }
  if (validate_and_run(warnings)) {
    check_keys(baseline);
    check_jobs(baseline);
    check_targets(baseline);
    if (baseline) check_queues(*baseline);
    if (baseline && baseline->lacks_noise) verdicts_.notes.push_back(Noise::left_out("The baseline's noise is"));
    if (verdicts_.passed() && targets_.empty()) require_finished_jobs();
  }
  std::ranges::stable_sort(verdicts_.all, {}, &Verdict::level);
  return verdicts_;
}

void Check::require_finished_jobs() const {
  if (count_jobs(result_, JobState::kFinished) > 0) return;
  if (std::ranges::none_of(result_.jobs, has_failed))
    throw InputError("there is nothing to compare, as every job is cancelled");
  throw InputError(fmt::format("there is nothing to compare, as every job is rejected: {}",
                               not_finished_by_reason(result_).front().reason));
}

std::optional<Baseline> Check::as_baseline() const {
  if (result_.jobs.empty()) return std::nullopt;
  Baseline baseline(scenario_, result_);
  judge_.measure_noise(baseline);
  return baseline;
}

bool Check::validate_and_run(Warnings& warnings) {
  try {
    policy_of(scenario_).check(scenario_, warnings);
    result_ = run_quietly(scenario_, warnings);
  } catch (const InputError& error) {
    add(kFail, "configuration", fmt::format("the configuration is refused: {}", error.what()));
    return false;
  }
  add(kPass, "configuration", "the configuration is accepted");
  verdicts_.notes = result_.notes;
  return true;
}

void Check::check_keys(const std::optional<Baseline>& baseline) {
  std::vector<Verdict> found = judge_ignored_keys(*scenario_.settings, baseline ? &baseline->hadoop_keys : nullptr);
  std::ranges::stable_sort(found, {}, &Verdict::level);
  for (const Verdict& verdict : found | std::views::take(kMostReasons)) {
    verdicts_.all.push_back(verdict);
    std::erase_if(verdicts_.notes, [&](const std::string& note) { return verdict.words.ends_with(note); });
  }
  if (found.size() > kMostReasons)
    add(found[kMostReasons].level, "keys", fmt::format("Hadoop would not read {} keys in all", found.size()));
}

void Check::check_jobs(const std::optional<Baseline>& baseline) {
  const auto id_of = [&](JobId job) { return std::string(scenario_.trace->id_of(job)); };
  std::vector<Verdict> found;
  for (NotFinished& group : not_finished_by_reason(result_)) {
    const bool stuck = group.state == JobState::kStuck;
    const auto is_known = [&](JobId job) { return !baseline || baseline->not_finished.contains(id_of(job)); };
    const bool is_new = !stuck && !std::ranges::all_of(group.jobs, is_known);
    if (is_new) std::erase_if(group.jobs, is_known);
    const std::string queue = in_queue(result_, group.jobs.front());
    const char* metric = stuck ? "unfinished_jobs" : "rejected_jobs";
    found.push_back({stuck || is_new ? kFail : kWarn, fmt::format("{} {}", queue, metric),
                     fmt::format("{}: {}: {} {}, first {}: {}", queue, metric, counted(std::ssize(group.jobs), "job"),
                                 stuck    ? "stuck"
                                 : is_new ? "newly rejected, against 0 in the baseline"
                                          : "rejected",
                                 id_of(group.jobs.front()), group.reason)});
  }
  std::ranges::stable_sort(found, {}, &Verdict::level);
  for (const Verdict& verdict : found | std::views::take(kMostReasons)) verdicts_.all.push_back(verdict);
  if (found.size() > kMostReasons)
    add(found[kMostReasons].level, "jobs",
        fmt::format("{} of {} do not finish, for {} reasons in all",
                    with_commas(std::ranges::count_if(result_.jobs, has_failed)),
                    counted(std::ssize(result_.jobs), "job"), found.size()));
  if (found.empty())
    add(kPass, "jobs",
        count_jobs(result_, JobState::kCancelled) == 0 ? "every job finishes" : "every job finishes or is cancelled");
}

void Check::check_targets(const std::optional<Baseline>& baseline) {
  const auto score_all = [&](const Scenario& scenario, const RunResult& result) {
    const MetricsTable table(scenario, result);
    std::vector<Target::Score> scores;
    scores.reserve(targets_.size());
    for (const Target& target : targets_) scores.push_back(target.score(table, result));
    return scores;
  };
  for (const Target& target : targets_) {
    const bool was_there = baseline && find_queue(baseline->paths(), target.name.queue) != kNone;  // Then it fails.
    if (!was_there) require_queue(queue_paths(result_), target.name.queue);
  }
  const std::vector<Target::Score> scores = score_all(scenario_, result_);
  const auto reruns = Noise{has_targets() ? noise_.repeat : 0, noise_.jitter}.rerun(scenario_, threads_, score_all);
  for (std::size_t at = 0; at < scores.size(); ++at) {
    Range range;
    bool in_doubt = false;
    for (const auto& rerun : reruns) {
      range.add(rerun[at].value);
      in_doubt |= rerun[at].met != scores[at].met;
    }
    const auto words = [&](double value) { return format_figure(value, targets_[at].name.measure); };
    const std::string ranging = reruns.empty()
                                    ? ""
                                    : fmt::format("; reruns give {} to {}{}", words(range.least), words(range.most),
                                                  in_doubt ? ", so this is within the noise" : "");
    add(!scores[at].met ? kFail : in_doubt ? kWarn : kPass, "target " + targets_[at].text, scores[at].words + ranging);
  }
}

/// A queue that has vanished is taken to be a new one, if that is the only one of its name.
void Check::follow_moved_queues(Baseline& before, const Baseline& now) {
  std::vector<std::string> added = now.paths();
  std::erase_if(added, [&](const std::string& path) { return before.queues.contains(path); });
  for (const std::string& path : before.paths()) {
    const auto has_its_name = [&](const std::string& other) {
      return other.ends_with("." + path.substr(path.rfind('.') + 1));
    };
    if (now.queues.contains(path) || std::ranges::count_if(added, has_its_name) != 1) continue;
    const auto moved = std::ranges::find_if(added, has_its_name);
    add(kWarn, path, fmt::format("{}: the queue has vanished, so {} is compared with it", path, *moved));
    judge_.measure_noise(before);  // While it has its old path.
    before.queues[*moved] = before.queues[path];
    before.queues.erase(path);
    added.erase(moved);
  }
}

void Check::check_queue(Baseline& before, const std::string& path, const Baseline::ByMetric& now) {
  const std::optional<Verdict> lost = more_jobs_lost(path, before.queues[path].metrics, now);
  if (lost) verdicts_.all.push_back(*lost);
  for (Verdict& verdict : judge_.verdicts(before, path, now)) {
    if (lost && verdict.level == kPass) {
      verdict.level = kWarn;
      verdict.words += "; but more of its jobs never finish";
    }
    verdicts_.all.push_back(std::move(verdict));
  }
}

void Check::check_queues(Baseline& before) {
  const Baseline now(scenario_, result_);
  follow_moved_queues(before, now);
  for (const auto& [path, queue] : before.queues) {
    const std::int64_t jobs = std::llround(figure_of(queue.metrics, "jobs", 0));
    if (!now.queues.contains(path)) {
      add(kWarn, path, fmt::format("{}: the queue has vanished; it had {}", path, counted(jobs, "job")));
    } else if (jobs > 0 && now.queues.at(path).metrics.at("jobs") == 0) {
      add(kWarn, path, fmt::format("{}: it had {}, and now gets none", path, counted(jobs, "job")));
    }
  }
  for (const Tolerance& tolerance : judge_.find_queues(before)) {
    if (!tolerance.name.queue.empty() && !now.queues.contains(tolerance.name.queue))
      add(kFail, tolerance.name.text(),
          fmt::format("{} cannot be checked, as the queue has vanished", tolerance.name.text()));
  }
  for (const auto& [path, queue] : now.queues) {
    if (before.queues.contains(path)) {
      check_queue(before, path, queue.metrics);
    } else if (queue.metrics.at("jobs") > 0) {
      add(kWarn, path,
          fmt::format("{}: the queue is new, so its {} count only in its parents", path,
                      counted(std::llround(queue.metrics.at("jobs")), "job")));
    }
  }
}

}  // namespace headroom
