#include "analysis/metrics/targets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "analysis/output/text_table.h"
#include "models/settings/settings.h"
#include "models/text/diagnostics.h"
#include "models/text/text.h"
#include "models/text/units.h"
#include "proto/scenario.pb.h"

namespace headroom {
namespace {

bool is_of_whole_queue(std::string_view metric) {
  return metric.starts_with("utilization.") || metric.starts_with("time_to_guarantee.") || metric == "starved_time" ||
         metric == "cost";
}

}  // namespace

std::vector<std::string> queue_paths(const RunResult& result) {
  std::vector<std::string> paths(result.queues.size());
  std::ranges::transform(result.queues, paths.begin(), &QueueResult::path);
  return paths;
}

QueueId find_queue(const std::vector<std::string>& paths, const std::string& name) {
  const auto exact = std::ranges::find(paths, name.empty() ? "root" : name);
  if (exact != paths.end()) return static_cast<QueueId>(exact - paths.begin());
  QueueId found = kNone;
  for (QueueId queue = 0; queue < paths.size(); ++queue) {
    if (!paths[queue].ends_with("." + name)) continue;
    if (found != kNone)
      throw InputError(fmt::format("'{}' could be {} or {}; give the full path", name, paths[found], paths[queue]));
    found = queue;
  }
  return found;
}

QueueId require_queue(const std::vector<std::string>& paths, const std::string& name) {
  if (const QueueId queue = find_queue(paths, name); queue != kNone) return queue;
  std::vector<std::string> names = paths;
  for (const std::string& path : paths) names.push_back(path.substr(path.rfind('.') + 1));
  throw InputError(fmt::format("there is no queue '{}'{}", name, did_you_mean(name, names)));
}

MetricName::MetricName(std::string_view text, const Cluster& cluster) {
  const std::size_t colon = text.rfind(':');
  for (const std::string_view part : split(text.substr(0, colon == text.npos ? 0 : colon), ":")) {
    if (part.find('=') != part.npos) {
      jobs.add(part);
    } else {
      queue.append(queue.empty() ? "" : ":").append(trim(part));
    }
  }
  metric = lower(trim(text.substr(colon + 1)));
  std::vector<std::string> names;
  for (const Metric& known : metric_catalogue(cluster)) {
    if (lower(known.name) == metric) {
      metric = known.name;
      measure = known.unit;
      if (!jobs.is_all() && is_of_whole_queue(metric))
        throw InputError(fmt::format("{} is measured for a whole queue, and not for some of its jobs", metric));
      return;
    }
    names.push_back(known.name);
  }
  const std::string hint = did_you_mean(metric, names);
  throw InputError(fmt::format("there is no metric '{}'{}", metric,
                               hint.empty() ? fmt::format("; they are {}", fmt::join(names, ", ")) : hint));
}

double MetricName::parse_value(std::string_view text) const {
  text = trim(text);
  if (measure == Measure::kSeconds || measure == Measure::kCoreSeconds) return seconds(parse_seconds(text));
  if (measure != Measure::kFraction) return parse_number(text);
  if (text.ends_with('%')) return parse_number(trim(text.substr(0, text.size() - 1))) / 100;
  const double fraction = parse_number(text);
  if (fraction > 2) throw InputError(fmt::format("{0} is a fraction; for {1} percent, write {1}%", metric, text));
  return fraction;
}

double MetricName::value_in(const MetricsTable& table, const RunResult& result) const {
  const QueueId id = find_queue(queue_paths(result), queue);
  return id == kNone ? kNothing : value_or_nothing(jobs.is_all() ? table.of(id) : table.only(jobs).of(id), metric);
}

Target Target::parse(std::string_view text, const Cluster& cluster) {
  const std::size_t sign = text.find_first_of("<>");
  if (sign == std::string_view::npos) {
    throw InputError(fmt::format("'{}' is not a target; write one like 'prod:delay.p95<10m', with the quotes", text));
  }
  Target target{std::string(trim(text)), MetricName(text.substr(0, sign), cluster), text[sign] == '<',
                text.substr(sign + 1).starts_with('=')};
  target.bound = target.name.parse_value(text.substr(sign + (target.or_equal ? 2 : 1)));
  return target;
}

Target::Score Target::score(const MetricsTable& of_all, const RunResult& result, bool allow_rejected) const {
  const auto selected = name.jobs.is_all() ? std::nullopt : std::optional(of_all.only(name.jobs));
  const MetricsTable& table = selected ? *selected : of_all;
  const QueueId queue = find_queue(queue_paths(result), name.queue);
  if (queue == kNone) return {.words = fmt::format("there is no queue '{}'", name.queue)};
  const Metrics all = table.of(queue);
  const double rejected = allow_rejected ? 0 : value_of(all, "rejected_jobs");
  const double stuck = value_of(all, "unfinished_jobs");
  const Metrics finished = value_of(all, "rejected_jobs") + stuck > 0 ? table.of_finished_jobs(queue) : Metrics();
  const bool hangs_on_the_others = std::ranges::count(finished, name.metric, &Metric::name) > 0;
  const bool spoilt = hangs_on_the_others && rejected + stuck > 0;
  if (selected && value_of(all, "jobs") == 0)
    return {.queue = queue, .words = fmt::format("{} selects no job", name.text())};
  const double value = spoilt ? kForEver : value_or_nothing(hangs_on_the_others ? finished : all, name.metric);

  std::string found = "is " + exact_figure(value, name.measure);
  if (std::isnan(value))
    found = name.metric == "cost" ? "is not known, as a host has no price_per_hour" : "has nothing to measure";
  if (spoilt) found = fmt::format("is infinite, with {:.0f} rejected and {:.0f} stuck", rejected, stuck);
  const bool within = (at_most ? value < bound : value > bound) || (or_equal && value == bound);
  return {within && !spoilt, queue, value,
          fmt::format("{}: {} {}; the target is {}{} {}", result.queues[queue].path, name.jobs.text() + name.metric,
                      found, at_most ? "<" : ">", or_equal ? "=" : "", exact_figure(bound, name.measure))};
}

bool Target::hangs_on(const Job& job, const JobResult& ran) const {
  const std::string& metric = name.metric;
  if (ran.state == JobState::kCancelled) return false;
  if (ran.state != JobState::kFinished || metric.ends_with(".mean")) return true;
  if (metric == "missed_deadlines") return ran.end > job.deadline;
  if (metric.starts_with("wait.")) return seconds(ran.start - job.submit) >= bound;
  if (metric.starts_with("turnaround.")) return seconds(ran.end - job.submit) >= bound;
  return !metric.starts_with("delay.") || seconds(delay_of(job.submit, ran)) >= bound;
}

std::string Target::why_out_of_reach(const Scenario& scenario, RunResult result) const {
  if (!name.jobs.is_all() && MetricsTable(scenario, result).only(name.jobs).jobs_of(kRootQueue).empty())
    throw InputError(fmt::format("{} selects no job; check its spelling and letter case", name.text()));
  if (!at_most || is_of_whole_queue(name.metric)) return "";
  for (JobId id = 0; id < result.jobs.size(); ++id) {
    JobResult& ran = result.jobs[id];
    const Time submit = scenario.trace->jobs[id].submit;
    if (ran.state == JobState::kCancelled) {
      ran.start = ran.end = submit;
      continue;
    }
    ran = {.state = JobState::kFinished,
           .queue = ran.counted_queue(),
           .start = submit,
           .end = submit + ran.ideal,
           .ideal = ran.ideal};
  }
  const Score best = score(MetricsTable(scenario, result), result);
  return best.met || std::isnan(best.value) ? "" : "even if no job were ever delayed, " + best.words;
}

std::vector<Target> targets_of(const Scenario& scenario) {
  std::vector<Target> targets;
  for (const std::string& text : scenario.settings->targets()) {
    try {
      targets.push_back(Target::parse(text, scenario.cluster));
    } catch (const InputError& error) {
      throw InputError(origin_of(*scenario.settings, fmt::format("targets.{}", targets.size())), error.what());
    }
  }
  return targets;
}

std::string exact_figure(double value, Measure measure) {
  std::string words = format_figure(value, measure);
  if (measure != Measure::kSeconds || !std::isfinite(value) || value < seconds(kMinute)) return words;
  return fmt::format("{} ({} s)", words, std::round(value * 1000) / 1000);
}

}  // namespace headroom
