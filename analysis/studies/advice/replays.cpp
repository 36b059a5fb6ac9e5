#include "analysis/studies/advice/replays.h"

#include <algorithm>
#include <ranges>

#include "analysis/policies/policy.h"
#include "analysis/why/causes.h"
#include "models/settings/changed.h"
#include "models/values/limits.h"
#include "sim/accounting/describe.h"

namespace headroom {
namespace {

constexpr double kLeastShareTried = 0.1;
/// With no more of the delay left, nothing further is tried.
constexpr double kCured = 0.1;
/// Hosts are tried only if no setting takes away so much of the delay.
constexpr double kWorthMore = 0.2;

/// The first of the commonest size among the hosts that would serve the stage, and how many hosts would.
std::pair<HostId, std::int64_t> typical_host(const Scenario& scenario, const Refusal& refusal) {
  const Stage& stage = scenario.trace->stages[refusal.stage];
  const PartitionId partition =
      refusal.partition != kDefaultPartition ? refusal.partition : partition_of(scenario, stage);
  std::map<Resources, std::pair<std::int64_t, HostId>> sizes;
  std::int64_t serving = 0;
  for (HostId id = 0; id < scenario.cluster.hosts.size(); ++id) {
    const Host& host = scenario.cluster.hosts[id];
    if (host.partition != partition || !stage.size.fits_in(highest(host.size, stage.size.only(1U << kCpu)))) continue;
    ++sizes.try_emplace(host.size, 0, id).first->second.first;
    ++serving;
  }
  return {sizes.empty() ? kNone : std::ranges::max(sizes | std::views::values).second, serving};
}

}  // namespace

double mean_delay(const Trace& trace, const RunResult& result, const std::vector<JobId>& jobs) {
  double sum = 0;
  for (const JobId job : jobs) sum += seconds(delay_of(trace.jobs[job].submit, result.jobs[job]));
  return sum / static_cast<double>(jobs.size());
}

Replays::Replays(const Scenario& scenario, const RunResult& result, const std::vector<JobId>& jobs,
                 const Diagnosis& diagnosis, std::size_t most)
    : scenario_(scenario),
      result_(result),
      jobs_(jobs),
      most_(most),
      cures_(policy_of(scenario).tunables(scenario)),
      done_{{{.delay = mean_delay(*scenario.trace, result, jobs)}, diagnosis, unused_guarantees(result)}},
      seen_{Changes()} {}

double Replays::least_gain() const {
  const double before = done_[0].tried.delay;
  return std::max(1.0, 0.05 * (std::isinf(before) ? std::min(best().tried.delay, 1e9) : before));
}

const Replays::Replay& Replays::best() const {
  return *std::ranges::min_element(done_, {}, [](const Replay& replay) { return replay.tried.delay; });
}

std::vector<Try> Replays::tries() const {
  std::vector<Try> all;
  for (const Replay& replay : done_ | std::views::drop(1)) all.push_back(replay.tried);
  return all;
}

/// Each cause's likeliest cure, then all limits at once, and then the causes' next cures in turn.
std::vector<Replays::Replay> Replays::next_steps(const Replay& from, std::size_t most) const {
  std::vector<std::tuple<double, CauseKind, Changes>> cures;
  for (const DelayCause& cause : from.diagnosis) {
    if (cause.share < kLeastShareTried && &cause != from.diagnosis.data()) break;
    double promise = cause.share;
    for (const Changes& cure : cures_.of(cause, from.tried.changes, from.unused))
      cures.emplace_back(std::exchange(promise, promise * 0.6), cause.kind, cure);
  }
  const DelayCause& first = from.diagnosis.front();
  cures.emplace_back(first.share * 0.9, first.kind, cures_.of_all(from.diagnosis, true));
  std::ranges::stable_sort(cures, std::greater(), [](const auto& cure) { return std::get<double>(cure); });
  std::vector<Replay> steps;
  std::set<Changes> taken = seen_;
  for (const auto& [promise, kind, cure] : cures) {
    const Changes changes = merged(from.tried.changes, cure);
    if (steps.size() < most && taken.insert(changes).second)
      steps.push_back(
          {.tried = {changes, from.tried.changes.empty() ? kind : from.tried.cause}, .parent_cause = first.kind});
  }
  return steps;
}

/// A change that gains nothing may still have brought the next cause to light. kNone if there is no step left.
std::size_t Replays::most_promising() const {
  const double before = done_[0].tried.delay;
  std::size_t found = kNone;
  const auto rank = [&](std::size_t at) { return std::pair(done_[at].followed, done_[at].tried.delay); };
  for (std::size_t at = 0; at < done_.size(); ++at) {
    const Replay& replay = done_[at];
    if (replay.diagnosis.empty() || next_steps(replay, 1).empty()) continue;
    const bool gains = replay.tried.delay < before - least_gain();
    const bool reveals = replay.diagnosis[0].kind != replay.parent_cause && replay.tried.delay <= before + least_gain();
    if ((at == 0 || gains || reveals) && (found == kNone || rank(at) < rank(found))) found = at;
  }
  return found;
}

void Replays::try_settings(bool hosts_may_follow) {
  const std::size_t for_hosts = hosts_may_follow ? std::min<std::size_t>(most_ / 3, 3) : 0;
  for (std::size_t wave = std::max<std::size_t>(most_ / 3, 1) + 1;; wave = 2) {
    const std::size_t limit = most_ - (needs_hosts() ? for_hosts : 0);
    const std::size_t from = most_promising();
    const bool is_cured = std::isfinite(best().tried.delay) && best().tried.delay <= kCured * done_[0].tried.delay;
    if (count() >= limit || from == kNone || is_cured) return;
    ++done_[from].followed;
    run(next_steps(done_[from], std::min(wave, limit - count())));
  }
}

bool Replays::needs_hosts() const {
  const Replay& left = best();
  return left.tried.delay >= (1 - kWorthMore) * done_[0].tried.delay && !left.diagnosis.empty() &&
         left.diagnosis[0].refusal.stage != kNone;
}

/// It doubles the hosts, and then looks above or below that for the fewest that do about as well.
void Replays::try_hosts() {
  if (!needs_hosts()) return;
  // A limit that hides the lack of room has to go first.
  const auto lacks_room = [](const Replay& replay) {
    return !replay.diagnosis.empty() && is_lack_of_room(replay.diagnosis[0].kind);
  };
  const auto lifted = std::ranges::find_if(done_, lacks_room);
  const Try base = (lifted == done_.end() ? done_[0] : *lifted).tried;
  const auto [host, serving] = typical_host(scenario_, best().diagnosis[0].refusal);
  const std::int64_t room = kMaxHosts - std::ssize(scenario_.cluster.hosts);
  std::int64_t too_few = 0;
  std::int64_t enough = 0;
  for (std::int64_t more = serving;
       host != kNone && count() < most_ && more > too_few && more != enough && more <= room;) {
    const double earlier = best().tried.delay;
    run({{.tried = {.changes = merged(base.changes, {more_hosts_like(scenario_, host, more)}), .more_hosts = more}}});
    const double delay = done_.back().tried.delay;
    if (!done_.back().ran || (enough == 0 && more > serving && delay > earlier - least_gain())) return;
    const double wanted = std::isinf(done_[0].tried.delay) ? 1e18 : 2 * kCured * done_[0].tried.delay;
    (delay <= wanted ? enough : too_few) = more;
    more = enough == 0 ? 3 * more : too_few + std::max<std::int64_t>((enough - too_few) / (too_few == 0 ? 4 : 2), 1);
  }
}

void Replays::run(std::vector<Replay> replays) {
  in_parallel(replays.size(), available_cores(), [&](std::size_t at) { run_one(replays[at]); });
  for (Replay& replay : replays) {
    seen_.insert(replay.tried.changes);
    done_.push_back(std::move(replay));
  }
}

/// A change that is refused, or that keeps another job from finishing, counts as no help.
void Replays::run_one(Replay& replay) const {
  const auto split = jobs_.size() == 1 ? std::make_unique<DelaySplit>(jobs_) : std::make_unique<DelaySplit>();
  const auto observers = std::to_array<Observer*>({split.get()});
  const Evaluation outcome = Evaluator(scenario_).evaluate({.changes = replay.tried.changes, .observers = observers});
  replay.tried.delay = kForEver;
  replay.ran = outcome.is_valid() && newly_unfinished(result_, outcome.result) == 0;
  if (!replay.ran) return;
  replay.tried.delay = mean_delay(*scenario_.trace, outcome.result, jobs_);
  replay.tried.losers = losers_between(scenario_, result_, outcome.result);
  replay.unused = unused_guarantees(outcome.result);
  replay.diagnosis = jobs_.size() == 1 ? diagnose_job(outcome.scenario, outcome.result, jobs_[0], split->of(jobs_[0]))
                                       : diagnose_jobs(outcome.scenario, outcome.result, *split, jobs_);
}

}  // namespace headroom
