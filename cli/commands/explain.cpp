#include <fmt/core.h>

#include "analysis/metrics/history_verdict.h"
#include "analysis/metrics/not_finished.h"
#include "analysis/output/summary.h"
#include "analysis/output/text_table.h"
#include "analysis/studies/advice/main_causes.h"
#include "analysis/why/causes.h"
#include "analysis/why/idle.h"
#include "analysis/why/job_story.h"
#include "analysis/why/replay.h"
#include "analysis/why/wording.h"
#include "cli/commands/commands.h"
#include "cli/support/study_flags.h"

namespace headroom {
namespace {

/// The same in words and as JSON.
struct Explanation {
  std::string text;
  std::vector<std::string> notes;
  JsonWriter json;
};

void explain_job(const ResultsFile& file, const std::string& name, bool tries, Explanation& told) {
  const Scenario& scenario = file.scenario();
  const RunResult& result = file.result();
  const JobId job = find_job(scenario, result, name);
  DelaySplit split({job});
  const bool is_rejected = result.jobs[job].queue == kNone;
  const bool has_causes = is_rejected || replay(file, {&split}, result.jobs[job].end);
  const JobStory story(scenario, result, job, has_causes ? &split.of(job) : nullptr);
  Advice advice;
  if (tries && has_causes && !is_rejected && result.jobs[job].state != JobState::kCancelled) {
    advice = Advice(scenario, result, {job}, "this job's delay", diagnose_job(scenario, result, job, split.of(job)),
                    Advice::kMostReplays);
  }
  std::map<CauseKind, std::string> cures;
  for (const Try& tried : advice.tries) cures.try_emplace(tried.cause, flags_for(tried.changes));
  told.text = story.text() + advice.text();
  told.notes = story.notes();
  story.write(told.json, cures);
  told.json.key("tries").array([&] { advice.write(told.json); });
}

std::string text_of_cause(const MainCause& cause, const ResultsFile& file) {
  std::string text = "\n" + printable(cause.sentence(file.result())) + "\n";
  for (const auto& lines : {cause.details(file.scenario(), file.result()), cause.settings()}) {
    for (const std::string& line : lines) text += "  " + printable(line) + "\n";
  }
  return text + cause.advice.text("  ");
}

void explain_run(const ResultsFile& file, bool tries, Explanation& told) {
  const RunResult& result = file.result();
  IdleWatch idle;
  DelaySplit split({}, result, idle);
  const bool has_causes = replay(file, {&split, &idle});
  std::vector<MainCause> causes = main_causes(has_causes ? split.totals() : DelaySplit::Totals());
  if (tries) add_advice(causes, file.scenario(), result);
  told.notes = result.notes;
  if (!has_causes) told.notes.emplace(told.notes.begin(), kCausesAreLeftOut);
  if (has_causes && split.sampled()) told.notes.push_back(DelaySplit::note_on_sampling());
  told.text = summary_opening(file.scenario(), result);
  if (std::ranges::any_of(result.jobs, has_failed))
    told.text += "To see why a job did not finish, name it; 'headroom export RUN.h5 jobs' lists them.\n";
  if (has_causes && causes.empty()) told.text += "In this run no job that was admitted was delayed.\n";
  for (const MainCause& cause : causes) told.text += text_of_cause(cause, file);
  JsonWriter& out = told.json;
  out.key("causes").objects(causes, [&](const MainCause& cause) {
    out.key("cause").word(words_for(cause.kind).name);
    out.key("queue").text(result.queues[cause.queues.size() > 1 ? kRootQueue : cause.queue].path);
    out.key("seconds").number(seconds(cause.charge.time), 3);
    out.key("share").number(cause.share, 6);
    out.key("sentence").text(cause.sentence(result));
    out.key("details").texts(cause.details(file.scenario(), result));
    out.key("settings").texts(cause.settings());
    out.key("tries").array([&] { cause.advice.write(out); });
  });
}

class Explain final : public Command {
 public:
  Usage usage() override {
    return {"explain",
            "Say why a job waited, or what delays a whole run, and what helps",
            "headroom explain run.h5 nightly-load",
            {{"RUN.h5", "", "The results of a run", &file_, true},
             {"JOB", "", "A job's id, or its name; with none, the whole run is explained", &job_},
             no_try_flag(no_try_),
             {"--json", "", "Print the causes and the tries as JSON", &json_}}};
  }

  ExitStatus execute(Warnings& /*warnings*/) override {
    const ResultsFile file(file_);
    const std::optional<HistoryVerdict> verdict = HistoryVerdict::of(file.scenario(), file.result());
    Explanation told;
    told.json.object([&] {
      job_.empty() ? explain_run(file, !no_try_, told) : explain_job(file, job_, !no_try_, told);
      write_history(told.json, verdict);
      told.json.key("notes").texts(told.notes);
    });
    const std::string opening = verdict ? verdict->text() + "\n" : "";
    fmt::print("{}", json_ ? told.json.json() + "\n" : opening + told.text + notes_text(told.notes));
    return ExitStatus::kDone;
  }

 private:
  std::string file_;
  std::string job_;
  bool no_try_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<Explain>(); }

}  // namespace headroom
