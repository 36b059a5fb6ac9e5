#include "analysis/why/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <functional>
#include <map>

#include "analysis/output/text_table.h"
#include "analysis/policies/policy.h"
#include "models/text/text.h"
#include "models/text/units.h"
#include "sim/accounting/describe.h"

namespace headroom {
namespace {

// NOLINTNEXTLINE(readability-function-size): it is a table, and the compiler checks that no reason is missing.
std::string_view sentence_for(Reason reason) {
  using enum Reason;
  // clang-format off
  switch (reason) {
    case kNone: return "";
    case kQueueMaximum: return "queue {queue} is at its maximum: {held} in use + {asked} asked{rounded} > {limit}";
    case kUserLimit: return "user {user} is at the user limit of {queue}: {held} in use > {limit}";
    case kAllHostsOut: return "every host that it may use is down or closed";
    case kNoRoomForGang: return "the hosts have no room for its {tasks}; {held} of {limit} is in use{on_hosts}";
    case kQueueParallelJobs: return "queue {queue} already runs as many jobs at once as it may, which is {most}";
    case kUserParallelJobs: return "user {user} already runs as many jobs at once as they may, which is {most}";
    case kMasterLimit: return "queue {queue} is at its ApplicationMaster limit: {held} in use + {asked} asked{rounded} > {limit}{no_master}";
    case kUserMasterLimit: return "user {user} is at their ApplicationMaster limit in {queue}: {held} in use + {asked} asked{rounded} > {limit}{no_master}";
    case kMasterLimitIsStale: return "ApplicationMasters hold {held} of the {limit} that {queue} allows them, but YARN looks at that limit again only when a job arrives or ends";
    case kGangUserLimit: return "user {user} would pass the user limit of {queue}: {held} in use + its {tasks} > {limit}";
    case kLabelNotAccessible: return "queue {queue} may not use {hosts}";
    case kNoCapacityOnLabel: return "queue {queue} has no capacity on {hosts}, so its maximum there is 0";
    case kBehindJob: return "job {other_job} is served first, and waits for room for its {other_tasks}";
    case kBehindJobAtMaximum: return "job {other_job} is served first, and its {other_tasks} would take {queue} past its maximum";
    case kHeartbeat: return "there is room, but the limit on new containers for each host is {most} at each heartbeat, which comes every {duration}";
    case kAllocationRate: return "there is room, but the ResourceManager has made as many allocations in this second as it may, which is {most}";
    case kOthersGoFirst: return "{held} of {limit} is in use{on_hosts}, and {asked} is pending, so what comes free goes to other jobs first";
    case kLargerThanHosts: return "its {tasks} is larger than any host that is up and that it may use";
    case kHostsReserved: return "the hosts that have {asked} free are reserved, for example for job {other_job} and its {other_tasks}";
    case kNoHostHasRoom: return "no host has {asked} free; {held} of {limit} is in use{on_hosts}";
    case kNoRoomBesideOwnMaster: return "no host has {asked} free beside its own ApplicationMaster of {held}";
    case kMastersHoldHosts: return "no host has {asked} free, because ApplicationMasters hold {held} of {limit}";
    case kAwaitsUpdate: return "there is room, but the scheduler learns of a job's demand only at its next update, which comes every {duration}";
    case kAwaitsHeartbeat: return "there is room, but a host gives it out only at its heartbeats, which come every {duration}";
    case kReclaimGrace: return "consumer {other_queue} has a grace period of {duration} in which to give back room for its {tasks}";
    case kMayNotBorrow: return "consumer {queue} may not borrow; it owns {limit}, uses {held} and asks for {asked}";
    case kLenderWantsShorterGrace: return "the idle resources are lent only to consumers with a shorter reclaim grace period than that of {queue}, which is {duration}";
    case kIdleRoomIsReserved: return "the idle resources are reserved, mostly for {other_queue}: {held} in use or reserved + {asked} asked > {limit}";
    case kPlanInFragments: return "the plan has enough free in total, but not on hosts where its {tasks} could run; {resource} is short on {count} of the hosts";
    case kPlanIsFull: return "plan {queue} is full: {held} in use + {asked} asked > {limit} on the hosts that are up";
    case kPlanIsNearlyFull: return "plan {queue} has {held} of {limit} in use, and no host has room left for its {tasks}";
    case kRoomIsHeld: return "the room that it could use is held for job {other_job} of {other_queue}, because smaller tasks have passed its {other_tasks}";
    case kDriversAreHeld: return "no more drivers start until job {other_job} of {other_queue}, which has waited {duration}, has room beside those that run";
    case kDriversLeaveNoRoom: return "drivers hold {held}, and with that of job {other_job} they would leave no room for its {other_tasks}";
    case kUserSlots: return "user {user} is at the slot limit of {queue}: {count} in use + {wanted} asked > {most}";
    case kQueueSlots: return "queue {queue} is at its slot limit: {count} in use + {wanted} asked > {most}";
    case kSlotsOnHost: return "queue {queue} is at its slot limit on {host}, with {count} in use of {most}, and the other hosts cannot make up the {wanted} asked";
    case kJobAheadDoesNotFit: return "there is room for its {tasks}, but a job ahead of it does not fit yet";
    case kWouldDelayReservation: return "there is room for its {tasks}, but with its run limit of {duration} it would delay another job's reserved start{own_start}";
    case kOutsideHostGroups: return "other hosts have room for its {tasks}, but those of {queue} have room for {count}";
    case kLoadThreshold: return "host {host} has room, but its load of {count} is at or heading past the loadSched threshold of {most}";
    case kTooFewOpenHosts: return "it needs room for its {tasks}, and even when empty the open hosts of {queue} have room for {count}";
    case kHostsInFragments: return "enough is free for its {tasks}, but it is scattered, so the hosts of {queue} have room for {count}";
    case kTooFewFreeSlots: return "it needs room for its {tasks}, and the hosts of {queue} have room for {count}";
    case kResourceRanOut: return "there is too little {resource}: its {tasks} would take {asked}, and the hosts of {queue} have {limit} free";
    case kWaitedAsRecorded: return "it waited as the trace says that it did";
    case kAtSlurmLimit: return "it is at a limit on {unit}: {count} in use + {wanted} asked > {most}";
    case kNeverWithinLimit: return "it can never meet a limit on {unit}: it asks for {wanted}, and the limit is {most}";
    case kPartitionNeverTakesIt: return "the settings of {queue} never let it start";
    case kRequeueDelay: return "it was requeued, and Slurm holds such a job for two minutes";
    case kAwaitsItsReservation: return "it waits for its reservation, which begins at {time}";
    case kNodesAreReserved: return "there is room for its {tasks}, but with its time limit of {duration} it would reach into a reservation that begins at {time}";
    case kBackfillDoesNotReachIt: return "there is room for its {tasks}, but a job ahead of it does not fit yet, and backfill stops trying jobs before it comes to this one";
    case kAwaitsNextPass: return "there is room, but the scheduler starts jobs only in its passes";
    case kPreemptionIsOff: return "preemption is off; {queue} holds {held}, and is guaranteed {limit}";
    case kPreemptionOnlyObserves: return "preemption only observes, and kills nothing";
    case kRoundsAreAbandoned: return "YARN abandons every round of preemption while {other_queue} has no child queues";
    case kNoRoundYet: return "no round of preemption has counted its demand yet; there is one every {duration}";
    case kHasItsGuarantee: return "{queue} has its guarantee, with {held} in use of {limit}, so nothing is preempted for it";
    case kPreemptionUnderWay: return "preemption is under way: each round marks {most}% of what is to be given back, and kills it {duration} later";
    case kMarksLapse: return "containers are marked to even out what the queues borrow, but none is ever killed: a mark lapses after {most}s, and the wait before such a kill is {duration}";
    case kMarkedInVain: return "each round of preemption marks containers, but none has stayed marked for the {duration} that a kill takes";
    case kNobodyBorrows: return "no other queue holds more than its guarantee; {queue} holds {held} of its {limit}";
    case kBorrowerIsProtected: return "{other_queue} holds {held} against a guarantee of {limit}, but is protected from preemption";
    case kBorrowerInDeadZone: return "{other_queue} holds {held} against a guarantee of {limit}, and up to {most}% more than a guarantee is left alone";
    case kReservedCountsAsServed: return "{queue} has reserved the {asked} that it asks for, which YARN then counts as served";
    case kBorrowerWithinIdeal: return "{other_queue} holds {held} against a guarantee of {limit}, which is within the {asked} that preemption allots it";
    case kDampedToNothing: return "{other_queue} is to give back {owed}, but one round's part of that rounds down to nothing";
    case kBorrowerHasOnlyMasters: return "{other_queue} is to give back {owed}, but it holds only ApplicationMasters, of {held}";
    case kNotOverInEveryResource: return "{other_queue} is to give back {owed}, but it is not above its share in every resource";
    case kContainersExceedRound: return "{other_queue} is to give back {owed}, but none of its containers fits in the {limit} that one round may take";
    case kNothingToReclaim: return "{other_queue} uses {held} and owns {limit}; room for {asked} more cannot be reclaimed from the consumers that borrow from it, have a lower priority, or would keep the larger share";
    case kAwaitsRebalance: return "{other_queue} has a larger share or a lower priority, but the plan is rebalanced only every {duration}, and each search for tasks to take is short";
    case kOwnersPause: return "{other_queue} uses {held} and owns {limit}, but the last search for borrowed room found none, and the next is at {time}";
    case kWindowDoesNotReclaim: return "a window changed the plan at {time}, and the work that ran then is left to finish";
    case kNoLowerPriorityWork: return "no preemptable work of a queue with a lower priority than {queue} runs on its hosts";
    case kQueueDoesNotPreempt: return "queue {queue} does not preempt";
    case kSuspendingIsNotEnough: return "suspending all the work of lower queues would not make room, as that frees only cores";
    case kRequeueingIsNotEnough: return "requeueing all the work of lower queues would not make room for its {tasks}: that work holds {held}";
    case kVictimsAreScattered: return "requeueing would not make room for its {tasks}: the work of lower queues holds {held}, but at most {limit} on one host";
    case kFairPreemptionIsOff: return "preemption is off; {queue} holds {held}, and its fair share is {limit}";
    case kNoPreemptionTimeout: return "preemption is on, but {queue} has no preemption timeout, so it never counts as starved";
    case kNoFairShareTimeout: return "the job holds {held} of its fair share of {limit}, but {queue} has no timeout for its fair share, and lacks nothing of its minimum";
    case kBelowUtilizationThreshold: return "{count}% of the cluster is in use, and nothing is preempted until that is above {most}%";
    case kHasItsFairShare: return "the job holds {held} against a fair share of {limit}, and is starved only below {most}% of that";
    case kTimeoutHasNotRunOut: return "the job has not yet been starved for the {duration} after which {queue} preempts";
    case kNotFoundStarved: return "the job holds {held} against a fair share of {limit}, but the last check for starvation found nothing owed to it";
    case kDebtBelowOneContainer: return "the job is owed {limit}, which is less than its task of {asked}, so nothing is taken";
    case kAboveShareButProtected: return "{other_queue} holds {held} against a fair share of {limit}, but is protected from preemption";
    case kAwaitsNextSearch: return "the job is starved, but containers are looked for only every {duration}, and only in jobs that would keep their own fair share";
    case kVictimsAreMarked: return "containers have been marked for the job, and are killed {duration} later";
    case kNothingToPreempt: return "no job that it may preempt runs on its nodes";
    case kTooLittleToPreempt: return "the jobs that it may preempt hold too little, are exempt for now, or are in their GraceTime";
    case kKilled: return "its tasks in {queue} were killed {purpose}, and started again from the beginning";
    case kSuspended: return "its tasks in {queue} were suspended {purpose}";
    case kLostWithHost: return "its tasks went down with their host, and started again from the beginning";
    case kSlowHost: return "its tasks ran on hosts with a CPU factor as low as {count}, where the fastest has {most}";
    case kEndlessPreemption: return "endless preemption: its tasks in {queue} are always killed before they finish";
    case kNeverResumed: return "suspended: its work on {host} is never resumed";
    case kEndlessFailures: return "endless failures: its tasks are always lost with their hosts before they finish; see mean_time_between_failures";
    case kStartedTooLate: return "its tasks started too late to finish before the run was given up";
  }
  // clang-format on
  return "";
}

/// Fills in the blanks of a sentence.
class Blanks {
 public:
  Blanks(const Refusal& refusal, const Scenario& scenario, const RunResult& result)
      : refusal_(refusal), scenario_(scenario), trace_(*scenario.trace), result_(result) {}

  [[nodiscard]] std::string fill(std::string_view blank) const {
    const Refusal& of = refusal_;
    const std::map<std::string_view, std::function<std::string()>> fillers{
        {"queue", [&] { return result_.queues[of.queue].path; }},
        {"other_queue", [&] { return result_.queues[of.other_queue].path; }},
        {"user", [&] { return trace_.names[job_of(of.stage).user]; }},
        {"other_job", [&] { return std::string(trace_.id_of(job_of(of.other_stage))); }},
        {"tasks", [&] { return tasks(of.stage); }},
        {"other_tasks", [&] { return tasks(of.other_stage); }},
        {"held", [&] { return amounts(of.held); }},
        {"asked", [&] { return amounts(of.asked); }},
        {"limit", [&] { return amounts(of.limit); }},
        {"owed", [&] { return describe(of.asked.only(result_.scheduled), trace_.resources); }},
        {"resource", [&] { return trace_.resources[std::countr_zero(of.compared.to_ulong())].name; }},
        {"count", [&] { return number(of.count); }},
        {"wanted", [&] { return number(of.wanted); }},
        {"most", [&] { return number(of.most); }},
        {"duration", [&] { return format_duration(of.duration); }},
        {"time", [&] { return scenario_.when(of.time); }},
        {"unit", [&] { return of.unit; }},
        {"host", [&] { return scenario_.cluster.hosts[of.host].name; }},
        {"hosts", [&] { return describe(scenario_.cluster, of.partition); }},
        {"on_hosts", [&] { return scenario_.cluster.partitions.size() > 1 ? " on " + fill("hosts") : ""; }},
        {"purpose", [&] { return std::string(purpose_of(of.rule)); }},
        {"rounded", [&] { return rounding(); }},
        {"no_master",
         [&] { return is_master() ? "" : "; a job with no ApplicationMaster counts as one minimum allocation"; }},
        {"own_start", [&] { return of.time == kNever ? "" : "; its own start is " + scenario_.when(of.time); }},
    };
    return fillers.at(blank)();
  }

  /// What any sentence may end with.
  [[nodiscard]] std::string circumstances() const {
    std::string text;
    if (refusal_.first_in_queue != kNone) {
      const Job& first = trace_.jobs[refusal_.first_in_queue];
      text += fmt::format("; in {}, job {} of user {} comes first", fill("queue"), trace_.id_of(first),
                          trace_.names[first.user]);
    }
    if (refusal_.hosts_out > 0 && refusal_.reason != Reason::kAllHostsOut) {
      text +=
          fmt::format("; {} of {} ({}) {} down or closed", with_commas(refusal_.hosts_out),
                      counted(std::ssize(scenario_.cluster.hosts), "host"),
                      describe(refusal_.size_of_hosts_out, trace_.resources), refusal_.hosts_out == 1 ? "is" : "are");
    }
    if (!refusal_.slurm_reason.empty()) text += "; Slurm's reason is " + refusal_.slurm_reason;
    return text + priority();
  }

 private:
  [[nodiscard]] std::string priority() const {
    double sum = 0;
    std::vector<std::string> parts;
    for (const auto& [name, value] : refusal_.priority) {
      sum += value;
      parts.push_back(fmt::format("{} {}", name, with_commas(std::llround(value))));
    }
    if (parts.empty()) return "";
    return fmt::format("; its priority is {} ({})", number(std::max(std::floor(sum), 1.0)), fmt::join(parts, ", "));
  }

  static std::string number(double value) {
    return value == std::round(value) ? with_commas(std::llround(value)) : fmt::format("{:.4g}", value);
  }

  [[nodiscard]] Job job_of(StageId stage) const { return trace_.jobs[trace_.stages[stage].job]; }
  [[nodiscard]] bool is_master() const { return trace_.stages[refusal_.stage].kind == StageKind::kMaster; }
  [[nodiscard]] const Resources& granted(StageId stage) const { return result_.sizes[result_.size_of_stage[stage]]; }

  /// In the resources that were compared and that the stage needs. Several stand in brackets, as YARN prints them.
  [[nodiscard]] std::string amounts(const Resources& amount) const {
    std::vector<std::string> parts;
    for (std::size_t type = 0; type < trace_.resources.size(); ++type) {
      if (refusal_.compared[type] && result_.scheduled[type] &&
          (amount[type] != 0 || granted(refusal_.stage)[type] > 0))
        parts.push_back(describe(amount[type], trace_.resources[type]));
    }
    if (parts.size() < 2) return parts.empty() ? "nothing" : parts.front();
    return fmt::format("<{}>", fmt::join(parts, ", "));
  }

  /// `task of 2 GiB`, or `8 tasks of 1 core (4 to a host)`.
  [[nodiscard]] std::string tasks(StageId id) const {
    const Stage& stage = trace_.stages[id];
    const std::string size = describe(granted(id).only(result_.scheduled), trace_.resources);
    if (stage.kind == StageKind::kMaster) return fmt::format("{} of {}", policy_of(scenario_).master_name, size);
    if (stage.kind != StageKind::kGang || stage.tasks == 1) return "task of " + size;
    return fmt::format("{} tasks of {}{}", with_commas(stage.tasks), size,
                       stage.tasks_per_host == 0 ? "" : fmt::format(" ({} to a host)", stage.tasks_per_host));
  }

  [[nodiscard]] std::string rounding() const {
    const std::int64_t written = trace_.stages[refusal_.stage].size[kMemory];
    const bool is_rounded =
        refusal_.asked == granted(refusal_.stage) && written > 0 && written < refusal_.asked[kMemory];
    return is_rounded ? fmt::format(" ({}, rounded up)", format_size(written)) : "";
  }

  const Refusal& refusal_;
  const Scenario& scenario_;
  const Trace& trace_;
  const RunResult& result_;
};

std::string quoted_for_shell(const std::string& word) {
  const auto is_plain = [](char c) {
    return is_letter(c) || is_digit(c) || std::string_view("._-=/:,+").find(c) != std::string_view::npos;
  };
  return std::ranges::all_of(word, is_plain) ? word : "'" + boost::replace_all_copy(word, "'", R"('\'')") + "'";
}

}  // namespace

std::string words_of(const Refusal& refusal, const Scenario& scenario, const RunResult& result) {
  const Blanks blanks(refusal, scenario, result);
  std::string text;
  bool is_blank = false;
  for (const std::string_view piece : split(sentence_for(refusal.reason), "{}")) {
    text += is_blank ? blanks.fill(piece) : std::string(piece);
    is_blank = !is_blank;
  }
  return text + blanks.circumstances();
}

std::string settings_text(const Refusal& refusal) {
  std::string text;
  for (const Setting& setting : refusal.settings) text += (text.empty() ? "" : "; ") + setting.text();
  return text;
}

std::vector<std::string> arguments_for(const Changes& changes) {
  std::vector<std::string> arguments;
  for (const Change& change : changes)
    arguments.insert(arguments.end(), {change.is_property() ? "-D" : "--set", change.path + "=" + change.value});
  return arguments;
}

std::string command_line(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + quoted_for_shell(word);
  return text;
}

std::string flags_for(const Changes& changes) { return command_line(arguments_for(changes)); }

std::string_view purpose_of(PreemptionRule rule) {
  // In the order of PreemptionRule.
  constexpr auto kPurposes = std::to_array<std::string_view>({
      "for work of higher priority",
      "to clear a host that another queue had reserved",
      "to give another queue its guarantee",
      "to even out what the queues had borrowed",
      "for another job of the same queue",
      "to give back what another consumer owns",
      "for a consumer of higher share priority",
      "for a consumer with a smaller share",
      "because a host passed its loadStop",
      "to give another job its fair share",
      "to give a queue its minimum share",
  });
  return kPurposes[static_cast<std::size_t>(rule)];
}

}  // namespace headroom
