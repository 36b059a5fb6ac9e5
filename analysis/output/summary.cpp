#include "analysis/output/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "analysis/metrics/history.h"
#include "analysis/metrics/history_verdict.h"
#include "analysis/metrics/metrics.h"
#include "analysis/metrics/not_finished.h"
#include "analysis/metrics/queue_order.h"
#include "analysis/metrics/supply.h"
#include "analysis/metrics/targets.h"
#include "analysis/output/text_table.h"
#include "models/text/units.h"
#include "sim/accounting/describe.h"

namespace headroom {
namespace {

constexpr std::size_t kMostQueues = 20;
constexpr std::size_t kMostReasons = 6;
constexpr std::size_t kMostJobsNamed = 3;

std::string duration(double seconds) { return format_figure(seconds, Measure::kSeconds); }

std::int64_t count_of(const Metrics& metrics, std::string_view name) { return std::llround(value_of(metrics, name)); }

std::int64_t not_finished(const Metrics& metrics) {
  return count_of(metrics, "rejected_jobs") + count_of(metrics, "unfinished_jobs");
}

/// `1 rejected` and `2 stuck`, where there are any.
std::vector<std::string> not_finished_counts(const Metrics& metrics) {
  std::vector<std::string> counts;
  for (const auto& [metric, word] : {std::pair{"rejected_jobs", " rejected"}, {"unfinished_jobs", " stuck"}}) {
    if (const auto count = count_of(metrics, metric)) counts.push_back(with_commas(count) + word);
  }
  return counts;
}

bool partly_finished(const Metrics& metrics) {
  return not_finished(metrics) > 0 && not_finished(metrics) < count_of(metrics, "jobs");
}

/// By their headings in the first row.
void drop_columns(std::vector<std::vector<std::string>>& rows, std::initializer_list<std::string_view> headings) {
  for (const std::string_view heading : headings) {
    const auto column = std::ranges::find(rows.front(), heading) - rows.front().begin();
    for (std::vector<std::string>& row : rows) row.erase(row.begin() + column);
  }
}

struct QueueLine {
  QueueId queue;
  Metrics metrics;
};

/// Jobs that did not finish come before any delay, then the delay of all its jobs together.
auto trouble(const QueueLine& line) {
  const std::int64_t jobs = count_of(line.metrics, "jobs");
  const std::int64_t timed = jobs - count_of(line.metrics, "cancelled_jobs");
  return std::tuple(not_finished(line.metrics), timed > 0 ? timed * value_of(line.metrics, "delay.mean") : 0, jobs);
}

class Summary {
 public:
  Summary(const Scenario& scenario, const RunResult& result, const Warnings& shown = {})
      : scenario_(scenario),
        result_(result),
        shown_(shown.begin(), shown.end()),
        table_(scenario, result),
        cluster_(table_.of(kRootQueue)) {}

  [[nodiscard]] std::string opening() const { return headline() + period() + allocation() + unscheduled(); }

  [[nodiscard]] std::string text() const {
    const std::optional<HistoryVerdict> verdict = HistoryVerdict::of(scenario_, result_);
    return opening() + (verdict ? verdict->text() : "") + backfilled() + losses() + job_times() + queues() +
           History(scenario_, result_).text() + reasons() + targets() + notes();
  }

 private:
  [[nodiscard]] std::string headline() const {
    const std::int64_t jobs = count_of(cluster_, "jobs");
    const std::int64_t cancelled = count_of(cluster_, "cancelled_jobs");
    std::string fates = with_commas(jobs - not_finished(cluster_) - cancelled) + " finished";
    if (cancelled > 0) fates += ", " + with_commas(cancelled) + " cancelled";
    for (const std::string& count : not_finished_counts(cluster_)) fates += ", " + count;
    return fmt::format("{} on {}: {}. {} ran in {}.\n", counted(jobs, "job"),
                       counted(std::ssize(scenario_.cluster.hosts), "host"), fates, counted(result_.tasks, "task"),
                       format_duration(result_.end - result_.begin));
  }

  [[nodiscard]] std::string period() const {
    if (!scenario_.shows_dates()) return "";
    const auto date = [&](Time time) { return scenario_.when(time / kSecond * kSecond); };
    return fmt::format("From {} to {}.\n", date(result_.begin), date(result_.end));
  }

  /// What is allocated of any other is not what the tasks asked for, so it would mislead.
  [[nodiscard]] std::vector<std::size_t> scheduled() const { return scheduled_resources(scenario_.cluster, result_); }

  [[nodiscard]] double utilization(std::size_t resource) const { return table_.utilization(kRootQueue, resource); }

  [[nodiscard]] std::string allocation() const {
    std::vector<std::string> parts;
    for (const std::size_t type : scheduled()) {
      if (std::isnan(utilization(type))) continue;
      parts.push_back(percent(utilization(type)) + " of the " + printable(scenario_.cluster.resources[type].name));
    }
    if (parts.empty()) return "";
    return fmt::format("Allocated on average, of the hosts that were up: {}.\n", fmt::join(parts, ", "));
  }

  [[nodiscard]] std::string unscheduled() const {
    std::string text;
    const Resources whole = cluster_size(scenario_.cluster);
    for (const std::size_t type : offered_resources(scenario_.cluster)) {
      // Every task counts as asking for a core, so cores are worth a word only when they were overbooked.
      if (result_.scheduled[type] || !(utilization(type) > (type == kCpu ? 1 : 0))) continue;
      const ResourceType& resource = scenario_.cluster.resources[type];
      const double asked =
          result_.queues[kRootQueue].bill.held[type] / static_cast<double>(result_.end - result_.begin);
      text +=
          printable(fmt::format(
              "The {} was not scheduled. On average the running tasks asked for {} of the {} that the hosts have ({}).",
              resource.name, format_figure(amount(asked, resource), measure_of(resource)),
              describe(whole[type], resource), percent(utilization(type)))) +
          "\n";
    }
    return text;
  }

  [[nodiscard]] std::string backfilled() const {
    const std::int64_t jobs = backfilled_jobs(*scenario_.trace, result_);
    if (jobs == 0) return "";
    return fmt::format("{} {} backfilled ({}).\n", counted(jobs, "job"), jobs == 1 ? "was" : "were",
                       percent(static_cast<double>(jobs) / value_of(cluster_, "jobs")));
  }

  [[nodiscard]] std::string losses() const {
    std::string text;
    const std::int64_t kills = count_of(cluster_, "preempted_tasks");
    if (const double lost = value_of(cluster_, "lost_work"); lost > 0 || kills > 0) {
      text += fmt::format("{} preempted. Work lost to kills and outages: {}.\n", counted(kills, "task"),
                          format_figure(lost, Measure::kCoreSeconds));
    }
    if (const auto late = count_of(cluster_, "missed_deadlines")) text += counted(late, "deadline") + " missed.\n";
    if (const double cost = value_of(cluster_, "cost"); cost > 0) {
      text += fmt::format("The hosts cost {:.2f} over these {}, at their price_per_hour while they were up.\n", cost,
                          format_duration(result_.end - result_.begin));
    }
    return text;
  }

  [[nodiscard]] std::string job_times() const {
    const std::int64_t finished = count_of(cluster_, "jobs") - not_finished(cluster_);
    if (finished == 0) return "";
    const bool all = not_finished(cluster_) == 0;
    const Metrics metrics = all ? cluster_ : table_.of_finished_jobs(kRootQueue);
    std::vector<std::vector<std::string>> rows{
        {all ? "All jobs" : "Only the " + counted(finished, "finished job"), "mean", "p50", "p95", "max"}};
    for (const auto& [name, meaning] : {std::pair{"wait", "from submission to start"},
                                        {"delay", "against an empty, unlimited cluster"},
                                        {"turnaround", "from submission to end"}}) {
      std::vector<std::string>& row = rows.emplace_back(1, fmt::format("{}, {}", name, meaning));
      for (const char* statistic : {".mean", ".p50", ".p95", ".max"}) {
        row.push_back(duration(value_of(metrics, std::string(name) + statistic)));
      }
    }
    return "\n" + text_table(rows);
  }

  [[nodiscard]] std::size_t busiest_resource() const {
    std::size_t busiest = kMemory;
    for (const std::size_t type : scheduled()) {
      if (utilization(type) > utilization(busiest) || std::isnan(utilization(busiest))) busiest = type;
    }
    return busiest;
  }

  /// The whole tree if it is small; if not, the leaves that fared worst.
  [[nodiscard]] std::vector<QueueLine> chosen_queues() const {
    const bool all = result_.queues.size() <= kMostQueues + 1;
    const std::vector<std::vector<QueueId>> children = children_of(result_);
    std::vector<QueueLine> lines;
    for (QueueId queue = kRootQueue + 1; queue < children.size(); ++queue) {
      if (all || children[queue].empty()) lines.push_back({queue, table_.of(queue)});
    }
    if (!all) std::ranges::stable_sort(lines, std::greater(), trouble);
    lines.resize(std::min(lines.size(), kMostQueues));
    return lines;
  }

  [[nodiscard]] std::vector<std::string> cells(const QueueLine& line, std::size_t resource) const {
    std::string jobs = with_commas(count_of(line.metrics, "jobs"));
    if (not_finished(line.metrics) > 0)
      jobs += fmt::format(" ({})", fmt::join(not_finished_counts(line.metrics), ", "));
    const bool partly = partly_finished(line.metrics);
    const Metrics times = partly ? table_.of_finished_jobs(line.queue) : line.metrics;
    const std::string mark = partly ? "*" : "";
    return {result_.queues[line.queue].path,
            jobs,
            percent(table_.share(line.queue, &QueueTotals::guarantee, resource)),
            percent(table_.share(line.queue, &QueueTotals::allocated, resource)),
            duration(value_of(times, "wait.p95")) + mark,
            duration(value_of(times, "delay.p95")) + mark,
            duration(value_of(line.metrics, "starved_time")),
            with_commas(count_of(line.metrics, "preempted_tasks"))};
  }

  [[nodiscard]] std::string queues() const {
    const std::vector<QueueLine> lines = chosen_queues();
    if (lines.empty()) return "";
    const std::size_t resource = busiest_resource();
    std::vector<std::vector<std::string>> rows{
        {"Queue", "jobs", "guarantee", "used", "wait p95", "delay p95", "starved", "preempted"}};
    for (const QueueLine& line : lines) rows.push_back(cells(line, resource));
    const bool guarantees = has_guarantees(scenario_);
    if (!guarantees) drop_columns(rows, {"guarantee", "starved"});
    std::string text = "\n" + text_table(rows);
    if (std::ranges::any_of(lines, partly_finished, &QueueLine::metrics)) text += "* Counts only the finished jobs.\n";
    text += fmt::format("{} of the cluster's {}.\n",
                        guarantees ? "Guarantee and used are averages over the run, as percentages"
                                   : "Used is the average over the run, as a percentage",
                        printable(scenario_.cluster.resources[resource].name));
    if (guarantees) text += "Starved is the time spent below the guarantee with work pending.\n";
    if (lines.size() + 1 < result_.queues.size()) {
      text += fmt::format("These are the {} leaf queues that fared worst; --json has all {}.\n", lines.size(),
                          counted(std::ssize(result_.queues) - 1, "queue"));
    }
    return text;
  }

  [[nodiscard]] std::string job_names(const std::vector<JobId>& jobs) const {
    std::string names;
    for (std::size_t at = 0; at < std::min(jobs.size(), kMostJobsNamed); ++at) {
      names += (at > 0 ? ", " : "") + printable(scenario_.trace->id_of(jobs[at]));
    }
    if (jobs.size() > kMostJobsNamed) names += " and " + with_commas(jobs.size() - kMostJobsNamed) + " more";
    return names;
  }

  [[nodiscard]] std::string reasons() const {
    std::string text;
    std::map<JobState, std::size_t> shown;
    std::int64_t left_out = 0;
    for (const NotFinished& group : not_finished_by_reason(result_)) {
      if (++shown[group.state] > kMostReasons) {
        left_out += std::ssize(group.jobs);
        continue;
      }
      text += fmt::format("{}: {}\n  {}\n", group.state == JobState::kStuck ? "Stuck" : "Rejected",
                          job_names(group.jobs), printable(group.reason));
    }
    if (left_out > 0) text += fmt::format("The jobs table has the reasons of {}.\n", counted(left_out, "more job"));
    return text.empty() ? "" : "\n" + text;
  }

  [[nodiscard]] std::string targets() const {
    std::string text;
    for (const Target& target : targets_of(scenario_)) {
      const Target::Score score = target.score(table_, result_);
      text += fmt::format("{}Target {}: {}\n", text.empty() ? "\n" : "", score.met ? "met" : "MISSED",
                          printable(score.words));
    }
    return text;
  }

  [[nodiscard]] std::string notes() const {
    std::vector<std::string> notes = result_.notes;
    const auto warnings = std::erase_if(notes, [&](const std::string& note) { return shown_.contains(note); });
    if (warnings > 0)
      notes.push_back(fmt::format("The run had {}, which the results file keeps.",
                                  counted(static_cast<std::int64_t>(warnings), "warning")));
    return notes.empty() ? "" : "\n" + notes_text(notes);
  }

  const Scenario& scenario_;
  const RunResult& result_;
  std::set<std::string> shown_;
  MetricsTable table_;
  Metrics cluster_;
};

}  // namespace

std::int64_t backfilled_jobs(const Trace& trace, const RunResult& result) {
  std::int64_t jobs = 0;
  for (JobId id = 0; id < trace.jobs.size(); ++id)
    jobs += result.jobs[id].backfilled && !trace.jobs[id].warm_up ? 1 : 0;
  return jobs;
}

std::string summary_opening(const Scenario& scenario, const RunResult& result) {
  return Summary(scenario, result).opening();
}

std::string summary_text(const Scenario& scenario, const RunResult& result, const Warnings& shown) {
  return Summary(scenario, result, shown).text();
}

}  // namespace headroom
