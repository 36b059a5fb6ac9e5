#include "analysis/why/job_story.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/metrics/history_reasons.h"
#include "analysis/metrics/metrics.h"
#include "analysis/output/text_table.h"
#include "analysis/policies/policy.h"
#include "analysis/results/format.h"
#include "analysis/why/causes.h"
#include "analysis/why/replay.h"
#include "analysis/why/wording.h"
#include "models/text/diagnostics.h"
#include "models/text/text.h"
#include "models/text/units.h"

namespace headroom {
namespace {

constexpr std::size_t kMostListed = 20;

[[noreturn]] void refuse_several(const Scenario& scenario, const RunResult& result, const std::string& name,
                                 std::vector<JobId> jobs) {
  const Trace& trace = *scenario.trace;
  const auto delay = [&](JobId job) { return delay_of(trace.jobs[job].submit, result.jobs[job]); };
  const std::size_t matches = jobs.size();
  std::ranges::stable_sort(jobs, std::greater(), delay);
  jobs.resize(std::min(matches, kMostListed));
  std::vector<std::vector<std::string>> rows{{"job", "user", "submitted", "state", "delay"}};
  for (const JobId id : jobs) {
    const Job& job = trace.jobs[id];
    rows.push_back({std::string(trace.id_of(job)), trace.names[job.user], scenario.when(job.submit),
                    std::string(format::kJobStates[static_cast<std::size_t>(result.jobs[id].state)]),
                    delay(id) == kNever ? "-" : format_duration(delay(id))});
  }
  throw InputError(fmt::format("{} are named '{}'; give the id of one. The most delayed:\n{}", counted(matches, "job"),
                               printable(name), text_table(rows)));
}

/// Of the jobs that were submitted later but started sooner; empty if there are none.
std::string who_went_ahead(const Trace& trace, const RunResult& result, JobId waiting, Time start) {
  std::map<QueueId, std::int64_t> by_queue;
  std::int64_t ahead = 0;
  JobId longest = kNone;
  for (JobId id = waiting + 1; id < trace.jobs.size(); ++id) {
    const JobResult& ran = result.jobs[id];
    if (ran.start >= start) continue;
    ++ahead;
    ++by_queue[ran.queue];
    if (longest == kNone || ran.ideal > result.jobs[longest].ideal) longest = id;
  }
  if (ahead == 0) return "";
  const auto [queue, count] = *std::ranges::max_element(by_queue, {}, [](const auto& entry) { return entry.second; });
  return fmt::format(
      "{} that came later started ahead of it{}. The longest was {} of user {}, which ran for {}.",
      counted(ahead, "job"),
      result.queues.size() > 2 ? fmt::format(", {} of them in {}", with_commas(count), result.queues[queue].path) : "",
      trace.id_of(longest), trace.names[trace.jobs[longest].user], format_duration(result.jobs[longest].ideal));
}

std::string how_start_moved(const Scenario& scenario, const std::vector<Time>& starts) {
  std::int64_t later = 0;
  for (std::size_t at = 1; at < starts.size(); ++at) later += starts[at] > starts[at - 1] ? 1 : 0;
  std::string first = fmt::format("Its start was first reserved for {}.", scenario.when(starts.front()));
  if (starts.size() == 1) return first;
  return fmt::format("{} That moved {} to an earlier time and {} to a later one, and was last {}.", first,
                     counted(std::ssize(starts) - 1 - later, "time"), counted(later, "time"),
                     scenario.when(starts.back()));
}

void sort_by_time(std::vector<JobStory::Part>& parts) {
  std::erase_if(parts, [](const JobStory::Part& part) { return part.charge->time == 0; });
  std::ranges::stable_sort(parts, std::greater(), [](const JobStory::Part& part) { return part.charge->time; });
}

}  // namespace

JobId find_job(const Scenario& scenario, const RunResult& result, const std::string& id_or_name) {
  const Trace& trace = *scenario.trace;
  std::vector<JobId> named;
  for (JobId job = 0; job < trace.jobs.size(); ++job) {
    if (trace.id_of(job) == id_or_name) return job;
    if (!id_or_name.empty() && trace.names[trace.jobs[job].name] == id_or_name) named.push_back(job);
  }
  if (named.size() == 1) return named.front();
  if (!named.empty()) refuse_several(scenario, result, id_or_name, std::move(named));
  std::vector<std::string> known;
  for (const Job& job : trace.jobs) known.insert(known.end(), {std::string(trace.id_of(job)), trace.names[job.name]});
  throw InputError(fmt::format("no job has the id or the name '{}'{}\nSee: headroom export RUN.h5 jobs",
                               printable(id_or_name), printable(did_you_mean(id_or_name, known))));
}

JobStory::JobStory(const Scenario& scenario, const RunResult& result, JobId job, const DelaySplit::OfJob* split)
    : scenario_(scenario),
      result_(result),
      id_(job),
      job_(scenario.trace->jobs[job]),
      ran_(result.jobs[job]),
      has_causes_(split != nullptr) {
  if (split == nullptr) return;
  for (const auto& [cause, charge] : split->causes) causes_.push_back({cause.kind, &charge});
  for (const auto& [reason, charge] : split->not_preempting)
    not_preempting_.push_back({CauseKind::kHostsFull, &charge});
  reserved_starts_ = split->reserved_starts;
  sort_by_time(causes_);
  sort_by_time(not_preempting_);
}

std::string JobStory::opening() const {
  const Trace& trace = *scenario_.trace;
  const std::string who = fmt::format("{} (user {}, queue {})", scenario_.trace->id_of(job_), trace.names[job_.user],
                                      queue_name(trace, job_, result_, ran_));
  const std::string& reason = result_.reasons[ran_.reason];
  if (ran_.state == JobState::kRejected)
    return fmt::format("{} was rejected at {}: {}", who, scenario_.when(job_.submit), reason);
  if (ran_.state == JobState::kStuck) return fmt::format("{} never finishes. It is stuck: {}", who, reason);
  if (ran_.state == JobState::kCancelled) {
    const std::string start =
        ran_.start == kNever ? "before it had started" : "having started at " + scenario_.when(ran_.start);
    return fmt::format("{} was cancelled at {}, {}: {}.{}", who, scenario_.when(ran_.end), start, reason,
                       causes_.empty() ? "" : " What delayed it until then:");
  }
  const std::string took = fmt::format("{} took {}", who, format_duration(ran_.end - job_.submit));
  const Time delay = delay_of(job_.submit, ran_);
  const std::string really = as_recorded();
  const std::string where = really.empty() ? "" : " in this replay";
  if (job_.from_totals) {
    return fmt::format(
        "{}{}.{} Only its totals are known, which cannot tell waiting from work, so causes may be "
        "missing or wrong; {}.{}",
        took, where, really, kCureForTotals,
        causes_.empty() ? "" : " Causes of the " + format_duration(delay) + " of delay that show:");
  }
  if (delay <= 0) return took + ", and was not delayed" + where + "." + really;
  const std::string best =
      took + where + "." + really + " On an empty, unlimited cluster it would take " + format_duration(ran_.ideal);
  return best + (causes_.empty() ? "." : ". Causes of the other " + format_duration(delay) + ":");
}

std::string JobStory::as_recorded() const {
  if (scenario_.settings && is_recorded(scenario_)) return "";
  std::vector<std::string> facts;
  for (const auto& [verb, time] : {std::pair{"waited ", job_.recorded_start}, {"took ", job_.recorded_end}}) {
    if (time == kNever) continue;
    facts.push_back(verb + format_figure(seconds(std::max<Time>(time - job_.submit, 0)), Measure::kSeconds));
  }
  return facts.empty() ? "" : fmt::format(" It really {}.", fmt::join(facts, " and "));
}

std::string JobStory::figures(const Part& part) const {
  std::string figures = words_of(part.charge->refusal, scenario_, result_);
  if (part.kind != CauseKind::kPreempted) return figures;
  return fmt::format("{}; {} in all, {} of work", figures, counted(ran_.preempted_tasks, "task"),
                     format_figure(ran_.lost_work, Measure::kCoreSeconds));
}

std::string JobStory::paragraph(const Part& part) const {
  const std::string settings = settings_text(part.charge->refusal);
  std::string text = fmt::format("{:>8}  {} (at {})\n", format_figure(seconds(part.charge->time), Measure::kSeconds),
                                 printable(figures(part)), scenario_.when(part.charge->seen_at));
  for (const std::string& holders : part.charge->holders.sentences(scenario_, result_))
    text += fmt::format("{:8}  {}\n", "", printable(holders));
  if (!settings.empty()) text += fmt::format("{:8}  {}\n", "", printable(settings));
  return text;
}

std::string JobStory::why_limits_stay() const {
  if (causes_.empty() || !is_rule(causes_.front().kind)) return "";
  return fmt::format("Preemption frees resources, but cannot lift {}.", words_for(causes_.front().kind).phrase);
}

/// Where queues have no guarantees, the order of the jobs is what decides.
std::vector<std::string> JobStory::order_of_starts() const {
  std::vector<std::string> sentences;
  if (ran_.backfilled)
    sentences.emplace_back("It was backfilled: it started while a job ahead of it was still pending.");
  if (causes_.empty() || is_recorded(scenario_) || policy_of(scenario_).has_guarantees()) return sentences;
  sentences.push_back(who_went_ahead(*scenario_.trace, result_, id_, std::min(ran_.start, ran_.end)));
  if (!reserved_starts_.empty()) sentences.push_back(how_start_moved(scenario_, reserved_starts_));
  std::erase(sentences, "");
  return sentences;
}

std::string JobStory::text() const {
  std::string text = printable(opening()) + "\n";
  if (job_.held > 0) {
    text = fmt::format(
        "{} was on hold for {} from its submission at {}. The times below count from when it became eligible.\n{}",
        printable(scenario_.trace->id_of(job_)), format_duration(job_.held),
        scenario_.when(std::max<Time>(job_.submit - job_.held, 0)), text);
  }
  if (ran_.state == JobState::kStuck && !causes_.empty())
    text += fmt::format("Until the run was given up, at {}:\n", scenario_.when(result_.end));
  for (const Part& cause : causes_) text += paragraph(cause);
  if (!not_preempting_.empty()) text += "Why preemption did not make room:\n";
  for (const Part& reason : not_preempting_) text += paragraph(reason);
  if (const std::string limits = why_limits_stay(); !limits.empty()) text += limits + "\n";
  for (const std::string& sentence : order_of_starts()) text += printable(sentence) + "\n";
  return text;
}

std::vector<std::string> JobStory::notes() const {
  std::vector<std::string> notes = result_.notes;
  if (!has_causes_) notes.emplace(notes.begin(), kCausesAreLeftOut);
  return notes;
}

void JobStory::write(JsonWriter& out, const std::map<CauseKind, std::string>& cures) const {
  const auto write_part = [&](const Part& part) {
    out.key("seconds").number(seconds(part.charge->time), 3);
    const Refusal& refusal = part.charge->refusal;
    out.key("setting").text(refusal.settings.empty() ? words_for(part.kind).setting : settings_text(refusal));
    out.key("figures").text(figures(part));
    out.key("at").number(seconds(part.charge->seen_at), 3);
    out.key("holders").texts(part.charge->holders.sentences(scenario_, result_));
    out.key("try").text(cures.contains(part.kind) ? cures.at(part.kind) : "");
  };
  const bool finished = ran_.state == JobState::kFinished;
  out.key("job").text(scenario_.trace->id_of(job_));
  out.key("user").text(scenario_.trace->names[job_.user]);
  out.key("queue").text(ran_.queue == kNone ? scenario_.trace->names[job_.queue] : result_.queues[ran_.queue].path);
  out.key("state").word(format::kJobStates[static_cast<std::size_t>(ran_.state)]);
  out.key("reason").text(result_.reasons[ran_.reason]);
  out.key("submit").number(seconds(job_.submit), 3);
  out.key("held").number(seconds(job_.held), 3);
  out.key("turnaround").number(finished ? seconds(ran_.end - job_.submit) : kForEver, 3);
  out.key("from_totals").flag(job_.from_totals);
  out.key("backfilled").flag(ran_.backfilled);
  out.key("ideal").number(job_.from_totals ? kNothing : seconds(ran_.ideal), 3);
  out.key("delay").number(seconds(delay_of(job_.submit, ran_)), 3);
  out.key("causes").objects(causes_, [&](const Part& cause) {
    out.key("cause").word(words_for(cause.kind).name);
    write_part(cause);
  });
  out.key("why_not_preempted").objects(not_preempting_, write_part);
  out.key("order_of_starts").texts(order_of_starts());
}

}  // namespace headroom
