#include "analysis/studies/advice/losers.h"

#include <fmt/format.h>

#include <map>
#include <ranges>

#include "analysis/output/text_table.h"
#include "analysis/studies/check/tolerance.h"

namespace headroom {
namespace {

std::map<std::string, double> p95_delays(const Trace& trace, const RunResult& result) {
  std::map<QueueId, std::vector<double>> delays;
  for (JobId id = 0; id < trace.jobs.size(); ++id) {
    const JobResult& ran = result.jobs[id];
    if (ran.state == JobState::kFinished && !trace.jobs[id].warm_up)
      delays[ran.queue].push_back(seconds(delay_of(trace.jobs[id].submit, ran)));
  }
  std::map<std::string, double> by_path;
  for (auto& [queue, own] : delays) by_path[result.queues[queue].path] = percentile(own, 95);
  return by_path;
}

}  // namespace

std::vector<Loser> losers_between(const Scenario& scenario, const RunResult& before, const RunResult& after) {
  const Tolerance usual = Tolerance::by_default(scenario.cluster);
  const std::map<std::string, double> earlier = p95_delays(*scenario.trace, before);
  std::vector<Loser> losers;
  for (const auto& [path, now] : p95_delays(*scenario.trace, after)) {
    const auto was = earlier.find(path);
    if (was != earlier.end() && now - was->second > usual.allowance(was->second))
      losers.push_back({path, was->second, now});
  }
  std::ranges::stable_sort(losers, {}, [](const Loser& loser) { return loser.before - loser.after; });
  return losers;
}

std::string losers_text(const std::vector<Loser>& losers) {
  constexpr std::size_t kMostNamed = 2;
  if (losers.empty()) return "no queue's p95 delay rises by more than 5% and 30s";
  std::vector<std::string> parts;
  for (const auto& [queue, before, after] : losers | std::views::take(kMostNamed)) {
    parts.push_back(fmt::format("the p95 delay of {} rises from {} to {}", queue,
                                format_figure(before, Measure::kSeconds), format_figure(after, Measure::kSeconds)));
  }
  if (losers.size() > kMostNamed) parts.push_back("it also rises in " + counted(std::ssize(losers) - 2, "other queue"));
  return fmt::to_string(fmt::join(parts, "; "));
}

void write_losers(JsonWriter& out, const std::vector<Loser>& losers) {
  out.key("losers").objects(losers, [&](const Loser& loser) {
    out.key("queue").text(loser.queue);
    out.key("metric").word("delay.p95");
    out.key("before").number(loser.before, 3);
    out.key("after").number(loser.after, 3);
  });
}

std::int64_t newly_unfinished(const RunResult& before, const RunResult& after) {
  return std::ranges::count_if(std::views::iota(std::size_t{0}, before.jobs.size()), [&](std::size_t job) {
    return before.jobs[job].state == JobState::kFinished && has_failed(after.jobs[job]);
  });
}

}  // namespace headroom
