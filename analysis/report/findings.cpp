// What went wrong in a run, and what was tried against it.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/metrics/not_finished.h"
#include "analysis/metrics/supply.h"
#include "analysis/output/text_table.h"
#include "analysis/report/evidence.h"
#include "analysis/why/causes.h"
#include "analysis/why/job_story.h"
#include "analysis/why/wording.h"

namespace headroom::report {
namespace {

constexpr std::size_t kMostReasonsNamed = 3;
constexpr double kLeastShareOfCluster = 0.01;

struct Finding {
  std::string sentence;
  std::vector<std::string> details;
  std::vector<std::string> settings;
  Advice advice;
  bool grave = false;
  QueueId queue = kNone;  ///< That suffered most.
};

std::string were(std::int64_t count, std::string_view noun) {
  return counted(count, noun) + (count == 1 ? " was" : " were");
}

void add_not_finished(std::vector<Finding>& findings, const Evidence& run) {
  const std::vector<NotFinished> all = not_finished_by_reason(run.file.result());
  for (const NotFinished& group : std::span(all).first(std::min(all.size(), kMostReasonsNamed))) {
    const std::string_view first = run.scenario().trace->id_of(group.jobs.front());
    findings.push_back({.sentence = fmt::format("{} {}, {} {}.", were(std::ssize(group.jobs), "job"),
                                                group.state == JobState::kStuck ? "stuck for good" : "rejected",
                                                group.jobs.size() == 1 ? "namely" : "first", first),
                        .details = {group.reason},
                        .grave = true});
  }
  std::int64_t others = 0;
  for (const NotFinished& group : all | std::views::drop(kMostReasonsNamed)) others += std::ssize(group.jobs);
  if (others > 0)
    findings.push_back({counted(others, "more job") + " did not finish for other reasons, which the view Jobs lists."});
}

void add_delays(std::vector<Finding>& findings, const Evidence& run) {
  const RunResult& result = run.file.result();
  for (const MainCause& cause : run.causes)
    findings.push_back({cause.sentence(result), cause.details(run.scenario(), result), cause.settings(), cause.advice,
                        false, cause.queue});
}

void add_kills(std::vector<Finding>& findings, const Evidence& run) {
  std::int64_t kills = 0;
  std::int64_t in_vain = 0;
  double lost_work = 0;
  for (const auto& [record, helped] : run.kills.events()) {
    if (record.action != PreemptionAction::kKilled) continue;
    ++kills;
    in_vain += helped == kNone ? 1 : 0;
    lost_work += record.lost_work;
  }
  if (kills == 0) return;
  findings.push_back(
      {fmt::format("Preemption made {}, which threw away {}. {}.", counted(kills, "kill"),
                   format_figure(lost_work, Measure::kCoreSeconds),
                   in_vain == 0 ? "Each made room for other work" : with_commas(in_vain) + " of them helped nobody")});
}

void add_waste(std::vector<Finding>& findings, const Evidence& run) {
  const CapacityAccount& account = run.idle.account();
  for (const std::size_t type : scheduled_resources(run.cluster(), run.file.result())) {
    const auto add = [&](double part, std::string_view fate) {
      const double share = ratio(part, account.supply[type]);
      if (share >= kLeastShareOfCluster)
        findings.push_back({fmt::format("Over the run, {} of the cluster's {} {}.", percent(share),
                                        run.cluster().resources[type].name, fate)});
    };
    add(account.idle[static_cast<std::size_t>(Idleness::kLimit)][type],
        "stood idle while a limit held back work that wanted it");
    add(account.rounding[type], "went to rounding requests up");
  }
}

}  // namespace

void write_findings(JsonWriter& out, const Evidence& run) {
  std::vector<Finding> findings;
  add_not_finished(findings, run);
  if (run.delays) add_delays(findings, run);
  add_kills(findings, run);
  if (run.delays) add_waste(findings, run);
  out.key("findings").objects(findings, [&](const Finding& finding) {
    out.key("sentence").text(finding.sentence);
    out.key("details").texts(finding.details);
    out.key("settings").texts(finding.settings);
    out.key("tries").objects(finding.advice.tries, [&](const Try& tried) {
      out.key("flags").text(flags_for(tried.changes));
      out.key("result").text(finding.advice.result_of(tried));
    });
    out.key("replays").integer(static_cast<std::int64_t>(finding.advice.replays));
    out.key("queue").integer(id_or_none(run.queues.are_of_trace ? kNone : finding.queue));
    out.key("grave").flag(finding.grave);
  });
  std::vector<std::string> notes = run.file.result().notes;
  if (run.delays && run.delays->sampled()) notes.push_back(DelaySplit::note_on_sampling());
  out.key("notes").texts(notes);
  out.key("stories").objects(run.worst_jobs, [&](JobId job) {
    out.key("number").integer(job);
    JobStory(run.scenario(), run.file.result(), job, run.delays ? &run.delays->of(job) : nullptr).write(out);
  });
}

}  // namespace headroom::report
