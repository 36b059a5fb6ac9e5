#include "analysis/metrics/history_verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/output/measure.h"
#include "analysis/output/text_table.h"
#include "analysis/policies/policy.h"

namespace headroom {
namespace {

// By level.
constexpr auto kVerdictNames = std::to_array<std::string_view>({"matches", "rough", "differs"});
constexpr auto kVerdictPhrases = std::to_array<std::string_view>({"matches", "roughly matches", "differs from"});

std::string in_whole_seconds(double seconds) { return format_figure(std::round(seconds), Measure::kSeconds); }

std::string means_side_by_side(const JobTimes& times) {
  std::vector<std::string> parts;
  for (const auto& [name, pairs] : {std::pair{"wait", times.wait}, {"turnaround", times.turnaround}}) {
    if (pairs.jobs() == 0) continue;
    parts.push_back(fmt::format("the mean {} is {} (really {})", name, in_whole_seconds(pairs.simulated()),
                                in_whole_seconds(pairs.recorded())));
  }
  return fmt::to_string(fmt::join(parts, " and "));
}

void write_pairs(JsonWriter& out, const TimePairs& pairs) {
  out.object([&] {
    out.key("jobs").number(static_cast<double>(pairs.jobs()), 0);
    out.key("simulated.mean").number(pairs.simulated(), 3);
    out.key("recorded.mean").number(pairs.recorded(), 3);
    out.key("miss.mean").number(pairs.job_error(), 3);
  });
}

}  // namespace

bool HistoryVerdict::applies_to(const Scenario& scenario) {
  return !(scenario.settings && is_recorded(scenario)) &&
         std::ranges::any_of(scenario.trace->jobs, [](const Job& job) { return has_history(job); });
}

std::optional<HistoryVerdict> HistoryVerdict::of(const Scenario& scenario, const RunResult& result) {
  if (!applies_to(scenario)) return std::nullopt;
  return HistoryVerdict(scenario, result);
}

HistoryVerdict::HistoryVerdict(const Scenario& scenario, const RunResult& result)
    : errors_(scenario, result), jobs_(scenario.trace->counted_jobs()) {
  if (errors_.largest() > 1) {
    level_ = errors_.largest() > kMostForRough ? Level::kDiffers : Level::kRough;
    reasons_ = changes_on_purpose(scenario);
    what_if_ = !reasons_.empty();
  }
  if (!what_if_) reasons_ = likely_reasons(scenario, result, errors_);
}

/// The queue or the jobs that make the verdict worse than the means of the whole cluster would.
std::string HistoryVerdict::what_means_hide() const {
  const double shown = std::max(std::abs(errors_.wait_error), std::abs(errors_.turnaround_error));
  if (shown > kMostForRough) return "";
  const double worse = shown > 1 ? kMostForRough : 1;
  if (errors_.queue_error > worse)
    return fmt::format(" In {}, {}.", errors_.worst_queue, means_side_by_side(errors_.of_worst_queue));
  if (errors_.job_error <= worse) return "";
  const JobTimes& all = errors_.all;
  const bool of_wait = all.turnaround.jobs() == 0 || all.wait.job_error() >= all.turnaround.job_error();
  return fmt::format(" A job's {} is off by {} on average.", of_wait ? "wait" : "turnaround",
                     in_whole_seconds((of_wait ? all.wait : all.turnaround).job_error()));
}

std::string HistoryVerdict::sentence() const {
  std::string text = fmt::format("This {} {} history", what_if_ ? "what-if" : "replay",
                                 kVerdictPhrases[static_cast<std::size_t>(level_)]);
  text += errors_.all.jobs > 0 ? ": " + means_side_by_side(errors_.all) + "." + what_means_hide() : ".";
  if (10 * errors_.recorded_jobs() < 9 * jobs_)
    text += fmt::format(" Only {} of the {} could be compared.", with_commas(errors_.recorded_jobs()),
                        counted(jobs_, "job"));
  if (errors_.not_finished == 0) return text;
  return text + fmt::format(" {} that really ran {} rejected or stuck.", counted(errors_.not_finished, "job"),
                            errors_.not_finished == 1 ? "is" : "are");
}

std::string HistoryVerdict::text() const {
  std::string text = printable(sentence()) + "\n";
  for (const HistoryReason& reason : reasons_) text += "  " + printable(reason.sentence) + "\n";
  return text;
}

void HistoryVerdict::write(JsonWriter& out) const {
  out.key("verdict").word(kVerdictNames[static_cast<std::size_t>(level_)]);
  out.key("sentence").text(sentence());
  out.key("what_if").flag(what_if_);
  out.key("reasons").objects(reasons_, [&](const HistoryReason& reason) {
    out.key("reason").word(reason.name);
    out.key("sentence").text(reason.sentence);
  });
  write_pairs(out.key("wait"), errors_.all.wait);
  write_pairs(out.key("turnaround"), errors_.all.turnaround);
  out.key("not_finished").number(static_cast<double>(errors_.not_finished), 0);
}

void write_history(JsonWriter& out, const std::optional<HistoryVerdict>& verdict) {
  if (verdict) out.key("history").object([&] { verdict->write(out); });
}

}  // namespace headroom
