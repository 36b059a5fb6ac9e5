#include <fmt/core.h>

#include <future>

#include "analysis/metrics/not_finished.h"
#include "analysis/metrics/targets.h"
#include "analysis/output/summary.h"
#include "analysis/policies/simulate.h"
#include "analysis/results/file_recorder.h"
#include "cli/commands/commands.h"
#include "cli/support/output_file.h"
#include "cli/support/progress_bar.h"

namespace headroom {
namespace {

std::int64_t task_count(const Trace& trace) {
  std::int64_t count = 0;
  for (const Stage& stage : trace.stages) count += stage.tasks;
  return count;
}

class RecorderWithProgress final : public FileRecorder {
 public:
  RecorderWithProgress(const std::string& path, const Scenario& scenario)
      : FileRecorder(path, scenario), progress_(task_count(*scenario.trace)) {}

  void tasks(std::span<const TaskRecord> ended) override {
    FileRecorder::tasks(ended);
    for (const TaskRecord& task : ended) progress_.advance(task.outcome == Outcome::kFinished ? task.count : 0);
  }

 private:
  ProgressBar progress_;
};

class Run final : public Command {
 public:
  Usage usage() override {
    return {"run", "Replay a trace, write the results and print a summary",
            "headroom run --config conf/ --hosts 100x:cpu=32,memory=128GiB --trace jobs.csv -o run.h5",
            input_flags(inputs_, {{"-o,--output", "RUN.h5", "The results file; by default run.h5", &output_},
                                  {"--json", "", "Print the summary as JSON, with every metric", &json_},
                                  {"--exhaustive", "", "", &options_.exhaustive}})};
  }

  ExitStatus execute(Warnings& warnings) override {
    const Scenario scenario = load_and_report(inputs_, warnings);
    shown_ = warnings;
    print_warnings(warnings);
    if (scenario.trace->jobs.empty()) {
      throw InputError("there are no jobs to run; give a trace that has some, with --trace FILE or under 'traces'");
    }
    targets_of(scenario);  // To refuse a bad one before the run.
    const auto [summary, stuck] = record(scenario, warnings);
    print_warnings(warnings);
    fmt::print("{}", summary);
    return stuck ? ExitStatus::kStuck : ExitStatus::kDone;
  }

 private:
  struct Ending {
    std::string summary;
    bool stuck;
  };

  Ending record(const Scenario& scenario, Warnings& warnings) {
    OutputFile file(output_, kResultsFile, scenario.input_files);
    RecorderWithProgress recorder(file.draft(), scenario);
    const RunResult result = simulate(scenario, recorder, warnings, options_);
    shown_.insert(shown_.end(), warnings.begin(), warnings.end());
    // The summary stays on this thread, whose heap has the memory that the run has given back.
    std::future<void> written = std::async(std::launch::async, [&] {
      recorder.finish(result);
      file.publish();
    });
    std::string summary = summarize(scenario, result);
    written.get();
    return {std::move(summary), count_jobs(result, JobState::kStuck) > 0};
  }

  [[nodiscard]] std::string summarize(const Scenario& scenario, const RunResult& result) const {
    if (json_) return summary_json(scenario, result);
    return fmt::format("{}\nResults are in {}.\n", summary_text(scenario, result, shown_), output_);
  }

  Inputs inputs_;
  std::string output_ = "run.h5";
  bool json_ = false;
  RunOptions options_;
  Warnings shown_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace headroom
