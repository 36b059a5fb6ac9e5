#include "analysis/studies/sizing.h"

#include <fmt/format.h>

#include "analysis/studies/count_search.h"
#include "analysis/studies/size_trials.h"
#include "analysis/summary.h"
#include "analysis/supply.h"
#include "analysis/text_table.h"
#include "analysis/why/causes.h"
#include "analysis/why/delay_split.h"
#include "analysis/why/idle.h"
#include "models/limits.h"
#include "sim/simulate.h"

namespace headroom {
namespace {

constexpr std::int64_t kMostGrowth = 64;
constexpr std::int64_t kLeastCeiling = 4096;

/// More hosts cost more and are used less, so such a target cannot guide the search. It is held to the answer.
bool is_ceiling(const Target& target) {
  if (target.name.metric.starts_with("utilization.")) return !target.at_most;
  return target.name.metric == "cost" && target.at_most;
}

bool is_under(const RunResult& result, QueueId queue, QueueId top) {
  while (queue != top && queue != kNone) queue = result.queues[queue].parent;
  return queue == top;
}

/// The search for one shape.
class Sizer {
 public:
  Sizer(const Runner& runner, const HostShape& shape, const SizingOptions& options)
      : shape_(shape),
        options_(options),
        trials_(runner, shape, options),
        targets_(targets_of(runner.base())),
        sizing_{shape.name} {
    const std::int64_t others = std::ssize(runner.base().cluster.hosts) - shape.count;
    least_ = others > 0 ? 0 : 1;
    most_ = std::min(options.most > 0 ? options.most : std::max(kMostGrowth * shape.count, kLeastCeiling),
                     kMaxHosts - others);
  }

  Sizing size(Warnings& warnings) && {
    if (!learn_what_hosts_cannot_cure(warnings)) return sizing_;
    CountSearch search(least_, most_, [&](const auto& counts) { return try_all(counts, std::nullopt); });
    const std::optional<std::int64_t> fewest = search.fewest(shape_.count);
    if (!fewest) {
      name_the_limit();
      return sizing_;
    }
    for (const auto& [count, enough] : search.tried()) {
      if (count > *fewest && !enough) sizing_.not_enough.push_back(count);
    }
    describe(*fewest);
    for (std::size_t rerun = 0; sizing_.count && rerun < options_.noise.repeat; ++rerun) {
      const auto count =
          CountSearch(least_, most_, [&](const auto& counts) { return try_all(counts, rerun); }).fewest(*fewest);
      sizing_.over_reruns.add(count ? static_cast<double>(*count) : kForEver);
    }
    return sizing_;
  }

 private:
  /// What falls short, if anything.
  struct Shortfall {
    std::string words;
    QueueId queue = kNone;  ///< Of the target that is missed.
  };

  /// False if that ends the search. Only if the hosts as they are reject jobs is the largest count worth a run.
  bool learn_what_hosts_cannot_cure(Warnings& warnings) {
    const auto rejections = [](const RunResult& result) {
      return std::ranges::count(result.jobs, JobState::kRejected, &JobResult::state);
    };
    RunResult result = run_quietly(trials_.with(std::clamp<std::int64_t>(shape_.count, 1, most_)).scenario, warnings);
    if (rejections(result) > 0) result = run_quietly(trials_.with(most_).scenario);
    for (const Target& target : targets_) require_queue(queue_paths(result), target.name.queue);
    sizing_.rejected = rejections(result);
    if (sizing_.rejected == 0 || options_.allow_rejected) return true;
    const std::vector<Setback> all = setbacks(result);
    sizing_.reason =
        fmt::format("{} rejected even with {}: {}", counted(sizing_.rejected, "job"), counted(most_, "host"),
                    std::ranges::find(all, JobState::kRejected, &Setback::state)->reason);
    sizing_.remedy = "mend that, or leave those jobs out with --allow-rejected";
    return false;
  }

  [[nodiscard]] Shortfall shortfall(const Scenario& scenario, const RunResult& result, bool with_ceilings) const {
    const auto count = [&](JobState state) { return std::ranges::count(result.jobs, state, &JobResult::state); };
    if (count(JobState::kStuck) > 0)
      return {counted(count(JobState::kStuck), "job") + " stuck: " + setbacks(result).front().reason};
    if (count(JobState::kRejected) > sizing_.rejected)
      return {counted(count(JobState::kRejected), "job") + " rejected: " + setbacks(result).front().reason};
    const MetricsTable table(scenario, result);
    for (const Target& target : targets_) {
      const Target::Score score = target.score(table, result, options_.allow_rejected);
      if (!score.met && (with_ceilings || !is_ceiling(target))) return {score.words, score.queue};
    }
    return {};
  }

  /// Too few hosts may make the settings invalid, as when a label or a group is left with none.
  [[nodiscard]] std::string shortfall_with(std::int64_t count, std::optional<std::size_t> rerun) const try {
    Scenario scenario = trials_.with(count).scenario;
    if (rerun) scenario = options_.noise.shaken(std::move(scenario), *rerun);
    return shortfall(scenario, run_quietly(scenario), false).words;
  } catch (const InputError& error) {
    return error.what();
  }

  std::vector<bool> try_all(const std::vector<std::int64_t>& counts, std::optional<std::size_t> rerun) {
    std::vector<std::string> shortfalls(counts.size());
    in_parallel(counts.size(), options_.threads,
                [&](std::size_t at) { shortfalls[at] = shortfall_with(counts[at], rerun); });
    sizing_.runs += std::ssize(counts);
    std::vector<bool> enough;
    for (std::size_t at = 0; at < counts.size(); ++at) {
      enough.push_back(shortfalls[at].empty());
      if (!rerun) shortfalls_[counts[at]] = shortfalls[at];
    }
    return enough;
  }

  void describe(std::int64_t count) {
    const auto [scenario, rack] = trials_.with(count);
    const RunResult result = run_quietly(scenario);
    if (const Shortfall missed = shortfall(scenario, result, true); !missed.words.empty()) {
      sizing_.reason =
          fmt::format("the other targets take {}, and with those, {}", counted(count, "host"), missed.words);
      return;
    }
    const MetricsTable table(scenario, result);
    sizing_.count = count;
    sizing_.rack = rack;
    sizing_.with_one_fewer = shortfalls_[count - 1];
    sizing_.price_per_hour = 0;
    for (const Host& host : scenario.cluster.hosts) sizing_.price_per_hour += host.price_per_hour.value_or(kNothing);
    sizing_.cost = sizing_.price_per_hour * static_cast<double>(result.end - result.begin) / kHour;
    for (const Target& target : targets_)
      sizing_.met.push_back(target.score(table, result, options_.allow_rejected).words);
    for (const std::size_t type : scheduled_resources(scenario.cluster, result)) {
      const double share = table.share(kRootQueue, &QueueTotals::allocated, type);
      if (share <= sizing_.allocated) continue;
      sizing_.allocated = share;
      sizing_.binds = scenario.cluster.resources[type].name;
    }
  }

  /// With the most hosts, what delays the jobs of the target that is missed.
  void name_the_limit() {
    const Scenario scenario = trials_.with(most_).scenario;
    const RunResult result = run_quietly(scenario);
    const Shortfall missed = shortfall(scenario, result, false);
    sizing_.reason = fmt::format("even with {}, {}", counted(most_, "host"), missed.words);
    if (missed.queue == kNone) return;
    IdleWatch idle;
    DelaySplit delays({}, result, idle);
    Recorder nothing;
    Warnings given_before;
    simulate(scenario, nothing, given_before, {.onlookers = std::to_array<Onlooker*>({&delays, &idle})});
    const DelaySplit::Totals::value_type* largest = nullptr;
    for (const auto& total : delays.totals()) {
      if (is_under(result, total.first.first, missed.queue) &&
          total.second.time > (largest == nullptr ? 0 : largest->second.time))
        largest = &total;
    }
    if (largest == nullptr) {
      sizing_.reason += ". No job is delayed, so it is the trace itself that misses the target";
      return;
    }
    const Explanation& words = largest->second.words;
    sizing_.reason += fmt::format(". The jobs are delayed most by {}: {}", words_for(largest->first.second.kind).phrase,
                                  words.figures);
    sizing_.setting = words.setting;
    sizing_.remedy = words.remedy;
  }

  const HostShape& shape_;
  const SizingOptions& options_;
  SizeTrials trials_;
  std::vector<Target> targets_;
  std::int64_t least_;
  std::int64_t most_;
  std::map<std::int64_t, std::string> shortfalls_;
  Sizing sizing_;
};

}  // namespace

std::vector<Sizing> size_cluster(const Runner& runner, const std::vector<std::string>& grow,
                                 const SizingOptions& options, Warnings& warnings) {
  if (targets_of(runner.base()).empty())
    throw InputError("there is no target to size for; give one, as --target 'delay.p95<10m'");
  std::vector<Sizing> sizings;
  for (const HostShape& shape : shapes_to_grow(*runner.base().settings, grow))
    sizings.push_back(Sizer(runner, shape, options).size(warnings));
  return sizings;
}

}  // namespace headroom
