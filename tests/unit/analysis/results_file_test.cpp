#include "analysis/results/results_file.h"

#include <doctest/doctest.h>

#include <sstream>

#include "analysis/output/export.h"
#include "analysis/results/file_recorder.h"
#include "analysis/results/format.h"
#include "models/text/diagnostics.h"
#include "proto/scenario.pb.h"
#include "unit/analysis/example_run.h"

namespace headroom {
namespace {

using doctest::Contains;

/// A results file of the run, with whatever `happen(recorder)` tells it.
struct Recording : ScratchFile {
  explicit Recording(const ExampleRun& run, const std::function<void(Recorder&)>& happen = [](Recorder&) {}) {
    FileRecorder recorder(path, run.scenario);
    happen(recorder);
    recorder.finish(run.result);
  }

  /// The table's rows that hold `part`, without the header.
  [[nodiscard]] std::string exported(const std::string& table, std::string_view part = "") const {
    std::stringstream out;
    export_table(path, table, out);
    std::string rows;
    std::string line;
    for (std::getline(out, line); std::getline(out, line);) {
      if (line.find(part) != std::string::npos) rows += line + "\n";
    }
    return rows;
  }
};

TEST_CASE("jobs are exported whatever became of them") {
  ExampleRun run;
  run.result.reasons.emplace_back("no such queue, sorry");
  run.add_job("stray", 30'500, {.state = JobState::kRejected, .reason = 1});
  CHECK(Recording(run).exported("jobs") ==
        "load,ann,root.prod,0.000,0.000,40.000,0.000,0.000,finished,,40.000,,,,0,0,,0.000,0,0,0,\n"
        "'=sum,ann,root.dev.a,10.000,30.000,100.000,20.000,70.000,finished,,90.000,,,90.000,1,12.5,,0.000,0,0,0,\n"
        "tiny,ann,root.dev.a,20.000,25.000,27.000,5.000,5.000,finished,,7.000,,,,0,0,,0.000,0,0,0,\n"
        "stray,ann,nowhere,30.500,,,,,rejected,\"no such queue, sorry\",,,,,0,0,,0.000,0,0,0,\n");
}

TEST_CASE("only the instants of a dated run are exported as dates") {
  ExampleRun run;
  std::stringstream out;
  CHECK_THROWS_WITH_AS(export_table(Recording(run).path, "jobs", out, true), Contains("not dates"), InputError);
  run.trace->dated = true;
  export_table(Recording(run).path, "jobs", out, true);
  CHECK(out.str().find("1970-01-01T00:00:20Z,1970-01-01T00:00:25Z,1970-01-01T00:00:27Z,5.000,") != std::string::npos);
}

TEST_CASE("the file says which resources were scheduled") {
  ExampleRun run;
  run.result.scheduled = 1;
  CHECK(ResultsFile(Recording(run).path).result().scheduled == 1);
}

TEST_CASE("equal settings are stored as equal bytes") {
  const auto stored = [](std::string_view keys) {
    const auto settings = std::make_shared<pb::Scenario>();
    for (const char key : keys) (*settings->mutable_origins())[std::string(1, key)].set_line(key);
    ExampleRun run;
    run.scenario.settings = settings;
    return FileReader(Recording(run).path).read(format::settings());
  };
  CHECK(stored("abcdefghijkl") == stored("lkjihgfedcba"));
}

TEST_CASE("tasks and preemptions are exported by name") {
  const Recording file(ExampleRun(), [](Recorder& recorder) {
    recorder.tasks(std::array{TaskRecord{25'000, 26'500, 2, 2, 1, Outcome::kPreempted}});
    recorder.preemption({26'500, 25'000, 2, 2, 1, 3, PreemptionRule::kBetweenQueues, PreemptionAction::kKilled, 1.5});
  });
  CHECK(file.exported("tasks") == "tiny,map,h2,25.000,26.500,preempted\n");
  CHECK(file.exported("preemptions") == "26.500,killed,tiny,map,h2,root.dev.a,25.000,between_queues,1.5\n");
  CHECK(file.exported("rounds").empty());
}

TEST_CASE("the exported timelines have the rows that were not stored") {
  ExampleRun run;
  run.scenario.step = 30 * kSecond;
  const Recording file(run, [](Recorder& recorder) {
    QueueSample rise = steady_sample(ExampleRun::kProd, 50);
    rise.mean[kMemory] = 12.5;
    rise.peak[kMemory] = 60;
    rise.used_capacity = {0.5F, 0.25F};
    recorder.sample(0, std::array{steady_sample(ExampleRun::kProd, 0)});
    recorder.sample(30'000, std::array{rise});
    recorder.sample(90'000, {});
    recorder.round(
        3000, std::array{RoundRow{.queue = 1, .used = {9, 2500}, .guarantee = {4, 1000}, .to_preempt = {5, 1500}}});
    recorder.round(6000, {});
  });
  CHECK(file.exported("queues", "prod,,memory") ==
        "0.000,root.prod,,memory,0,0,0,0,0,100,200,0,0,,\n"
        "30.000,root.prod,,memory,50,0,0,0.5,0.25,100,200,12.5,60,,\n"
        "60.000,root.prod,,memory,50,0,0,0.5,0.25,100,200,50,50,,\n"
        "90.000,root.prod,,memory,50,0,0,0.5,0.25,100,200,50,50,,\n");
  CHECK(file.exported("rounds", "prod,,cpu") ==
        "3.000,root.prod,,cpu,2.5,0,1,0,0,0,1.5,0,0,0,0\n"
        "6.000,root.prod,,cpu,2.5,0,1,0,0,0,1.5,0,0,0,0\n");
}

TEST_CASE("a table of many chunks comes back whole and in order") {
  for (const std::size_t count : {kChunkRows, 2 * kChunkRows, 12 * kChunkRows + 5}) {
    TaskDigest digest(ExampleRun().scenario);
    const Recording recording(ExampleRun(), [&](Recorder& recorder) {
      for (std::uint32_t n = 0; n < count; ++n) {
        const TaskRecord task{n, n * kDay, n % 3, n % 3, n % 2, Outcome::kFinished};
        digest.add(task);
        recorder.tasks({&task, 1});
      }
    });
    const ResultsFile file(recording.path);
    std::size_t in_place = 0;
    Time n = 0;
    for (auto tasks = file.open(format::tasks()); const TaskRecord* task = tasks.row(); tasks.next(), ++n) {
      if (task->start == n && task->end == n * kDay && task->host == n % 2) ++in_place;
    }
    CHECK(n == count);
    CHECK(in_place == count);
    CHECK(file.reader().integer("tasks_digest") == digest.value());
  }
}

TEST_CASE("the digest tells attempts apart, but not their order") {
  const auto digest = [](std::initializer_list<TaskRecord> tasks) {
    TaskDigest sum(ExampleRun().scenario);
    for (const TaskRecord& task : tasks) sum.add(task);
    return sum.value();
  };
  const TaskRecord first{.start = 1, .end = 5, .host = 0};
  const TaskRecord second{.start = 2, .end = 6, .host = 1};
  CHECK(digest({first, second}) == digest({second, first}));
  CHECK(digest({first, second}) != digest({{.start = 1, .end = 5, .host = 1}, {.start = 2, .end = 6, .host = 0}}));
  CHECK(digest({first}) != digest({{.start = 1, .end = 5, .outcome = Outcome::kLost}}));
}

TEST_CASE("the scenario and the result come back") {
  ExampleRun run;
  Cluster& cluster = run.scenario.cluster;
  cluster.resources.push_back({"yarn.io/gpu"});
  cluster.partitions.push_back({"gpu", false});
  cluster.hosts[1] = {"größer", {1, 2, 3}, 1, "r1", {"a", "b"}, "c", "t", "m", 1.5, std::nullopt};
  cluster.changes = {{5000, 1, HostStatus::kDown}};
  run.trace->resources = cluster.resources;
  run.trace->dated = true;
  run.trace->durations = {7, 9};
  run.trace->dependencies = {2};
  run.trace->jobs.change(1, [](Job& job) { job.priority = -3; });
  run.trace->stages.push_back(
      {2, 2, 3, 0, StageKind::kGang, true, {}, 2, 1, 9, {0, 2}, {0, 1}, 60, 0, 0, 0, {4, 5, 6}, 500, {}});
  run.trace->jobs.change(2, [](Job& job) { job.stages.count = 2; });
  run.result.size_of_stage.push_back(0);
  run.result.notes = {"a note"};

  const Recording recording(run);
  const ResultsFile file(recording.path);
  const Scenario& scenario = file.scenario();
  CHECK(scenario.input_files == std::vector<std::string>{"jobs.csv"});
  CHECK(scenario.cluster.resources == cluster.resources);
  CHECK(!scenario.cluster.partitions.at(1).exclusive);
  CHECK(scenario.cluster.changes.at(0).time == 5000);
  const Host& host = scenario.cluster.hosts.at(1);
  CHECK((host.name == "größer" && host.size == Resources{1, 2, 3} && host.groups == cluster.hosts[1].groups));
  CHECK((host.cpu_factor == 1.5 && !host.price_per_hour && scenario.cluster.hosts[0].price_per_hour == 36));
  const Trace& trace = *scenario.trace;
  CHECK((trace.dated && !trace.jobs.at(0).priority && trace.jobs.at(1).priority == -3));
  const Stage& stage = trace.stages.at(3);
  CHECK((stage.kind == StageKind::kGang && stage.local && stage.size == Resources{4, 5, 6} && stage.limit == 60));
  CHECK((trace.duration(stage, 1) == 9 && trace.after(stage).size() == 1 && stage.cpu_used == 500));
  CHECK(file.result().queues.at(1).partitions.at(0).guarantee[kCpu] == 600e6);
  CHECK(file.result().notes == run.result.notes);
  CHECK(file.result().end == 100'000);
}

TEST_CASE("one very long name does not lengthen all the others") {
  ExampleRun run;
  run.trace->names.resize(50'000, "short");
  run.trace->names.emplace_back(1'000'000, 'x');
  const Recording recording(run);
  CHECK(std::filesystem::file_size(recording.path) < 5'000'000);
  CHECK(ResultsFile(recording.path).scenario().trace->names == run.trace->names);
}

TEST_CASE("a file that cannot be trusted is refused") {
  ExampleRun run;
  SUBCASE("cut short") {
    const Recording file(run);
    std::filesystem::resize_file(file.path, std::filesystem::file_size(file.path) - 100);
    CHECK_THROWS_WITH_AS(ResultsFile{file.path}, Contains("cut short"), InputError);
  }
  SUBCASE("with an id that names nothing") {
    run.result.jobs[0].queue = 4;
    CHECK_THROWS_WITH_AS(ResultsFile{Recording(run).path}, Contains("damaged, in 'jobs/queue'"), InputError);
  }
  SUBCASE("newer") {
    const ScratchFile file;
    FileWriter(file.path).set("format_version", format::kVersion + 1);
    CHECK_THROWS_WITH_AS(ResultsFile{file.path}, Contains("use a newer one"), InputError);
  }
  SUBCASE("never finished") {
    const ScratchFile file;
    {
      const FileRecorder abandoned(file.path, run.scenario);
    }
    CHECK_THROWS_WITH_AS(ResultsFile{file.path}, Contains("not the results of a whole run"), InputError);
  }
}

TEST_CASE("a misspelt table gets a suggestion") {
  CHECK_THROWS_WITH_AS(std::ignore = Recording(ExampleRun()).exported("taks"), Contains("'tasks'"), InputError);
}

}  // namespace
}  // namespace headroom
