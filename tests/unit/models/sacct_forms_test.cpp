#include <fmt/core.h>

#include "unit/models/batch_log_fixture.h"

namespace headroom {
namespace {

constexpr std::string_view kTimes = "2024-03-01T09:00:00|2024-03-01T09:05:00|01:00:00";

std::string name_of(const Trace& trace, std::size_t job) { return trace.names[trace.jobs.at(job).name]; }

TEST_CASE_FIXTURE(InputFixture, "no sacct job is lost to a line break or a delimiter in its name") {
  const auto job = [](int id, std::string_view name) { return fmt::format("{}|{}|ann|{}|4\n", id, name, kTimes); };
  const std::string header = "JobID|JobName|User|Submit|Start|Elapsed|NCPUS\n";
  for (const std::string name : {"a\nb", "a\n\n5\nb", "a|b\nc|d", "\"a\nb", "\"a\" b"}) {
    CAPTURE(name);
    const Trace trace = trace_of(header + job(1, name) + job(2, name) + job(3, "c\n"));
    REQUIRE((trace.jobs.size() == 3 && trace.imports.at(0).dropped.empty()));
    CHECK((name_of(trace, 1) == name && name_of(trace, 2) == "c" && trace.names[trace.jobs[1].user] == "ann"));
  }
  const Trace cut = trace_of(header + "1|a|ann\n" + job(2, "b") + "3|c\n");
  CHECK((cut.jobs.size() == 1 && counted(cut.imports.at(0).dropped, "broken") == 2));
  CHECK_REFUSED(trace_of(header + job(1, "a") + "2|b\n|ann"), "looks truncated");
}

TEST_CASE_FIXTURE(InputFixture, "the rest of a name in sacct's last column is no broken record") {
  const Trace trace =
      trace_of(fmt::format("JobID|Submit|Start|Elapsed|NCPUS|JobName\n1|{0}|4|a\nb\n2|{0}|4|c\n9|x\n", kTimes));
  CHECK(trace.jobs.size() == 2);
  CHECK((counted(trace.imports.at(0).dropped, "line break") == 1 && counted(trace.imports[0].dropped, "broken") == 1));
}

TEST_CASE_FIXTURE(InputFixture, "a sacct export may be quoted, or have any delimiter") {
  for (const char* text :
       {R"("JobID"|"Submit"|"Start"|"Elapsed"|"JobName"|"AllocTRES")"
        "\n\"7\"|\"2024-03-01\"|\"2024-03-01\"|\"01:00\"|\"a|\nb\"|\"cpu=4,mem=4G\"\n",
        "JobID,Submit,Start,Elapsed,JobName,AllocTRES\n7,2024-03-01,2024-03-01,01:00,\"a|\nb\",\"cpu=4,mem=4G\"\n",
        "JobID|#Submit|#Start|#Elapsed|#JobName|#AllocTRES\n7|#2024-03-01|#2024-03-01|#01:00|#a|\nb|#cpu=4,mem=4G\n"}) {
    CAPTURE(text);
    const Trace trace = trace_of(text);
    CHECK((name_of(trace, 0) == "a|\nb" && stage_of(trace, "7").tasks == 4 && trace.stages[0].size[kMemory] == 1024));
  }
  const Trace whole = trace_of(fmt::format("JobID|Submit|Start|Elapsed|AllocTRES\n\"7|{}|cpu=4,mem=4G\"\n", kTimes));
  CHECK(stage_of(whole, "7").size[kMemory] == 1024);
}

TEST_CASE_FIXTURE(InputFixture, "Open XDMoD's older orders need no header") {
  inputs.hosts = {"2x:cpu=8,memory=16G,gpu=2"};
  const auto read = [&](std::string_view columns) {
    const Trace trace = trace_of(fmt::format(
        "7|7|lab|main|phys|staff|100|ann|1001|{0}|{0}|{0}|2020-03-01T10:00:00|01:00:00|0:0|COMPLETED|2|16|16|2000Mc|{1}"
        "02:00:00|n[01-02]|a|b\n",
        "2020-03-01T09:00:00", columns));
    CHECK((name_of(trace, 0) == "a|b" && trace.stages[0].tasks == 16 && trace.stages[0].limit == 2 * kHour));
    return trace.stages[0].size;
  };
  CHECK(read("") == Resources{2000, 1000});
  CHECK(read("gpu:2|cpu=16,node=2|") == Resources{2000, 1000, 250});
  CHECK(read("cpu=16|cpu=16,mem=16000M|") == Resources{1000, 1000});
}

TEST_CASE_FIXTURE(InputFixture, "sacct's output in an unknown order is refused with the command to use") {
  CHECK_REFUSED(trace_of("41|sim|ann|2024-03-01T09:05:00|8|COMPLETED\n"),
                "no header, and is in no known order; export the jobs with: sacct");
  CHECK_REFUSED(trace_of("$ sacct -nP\nann|41|01:00:00|CANCELLED by 7\n"), "no header");
  CHECK_REFUSED(trace_of("ReqCPUS|ReqMem|Submit|State\n1|1G|2024-03-01T09:05:00|FAILED\n"), "no column JobID");
  CHECK(trace_of("job|submit|duration|user\n1|2024-03-01T09:05:00|5|ann\n").imports.empty());
}

/// The values differ in form between versions of Slurm.
std::string json_job(int id, std::string_view task, std::string_view limit, std::string_view state) {
  return fmt::format(
      R"({{"job_id": {}, "name": "a\nb", "user": "ann", "account": "lab", "partition": "gpu", "cluster": "east",
      "array": {{"job_id": 7, "task_id": {}}}, "het": {{"job_id": 0, "job_offset": null}}, "allocation_nodes": 2,
      "state": {{"current": {}}}, "steps": [{{"time": {{"start": 1}}}}],
      "time": {{"submission": 1709283600, "eligible": 1709283660, "start": 1709283900, "end": 1709287500, "elapsed": 3000,
               "limit": {}, "total": {{"seconds": 6000, "microseconds": 0}}}},
      "tres": {{"allocated": [{{"type": "cpu", "name": null, "count": 4}}, {{"type": "mem", "name": "", "count": 8192}},
        {{"type": "energy", "count": -2}}, {{"type": "gres", "name": "gpu", "count": 2}}]}}}})",
      id, task, state, limit);
}

TEST_CASE_FIXTURE(InputFixture, "sacct --json gives the jobs that its text gives") {
  inputs.hosts = {"2x:cpu=8,memory=16G,gpu=2"};
  const std::string unset = R"({"set": false, "infinite": true, "number": 0})";
  const std::string older =
      fmt::format(R"({{"meta": {{}}, "jobs": [{}, {}]}})", json_job(8, "1", "120", R"("COMPLETED")"),
                  json_job(9, "null", "4294967295", R"("FAILED")"));
  const std::string newer =
      fmt::format(R"({{"jobs": [{}, {}, {{"job_id": "x"}}], "errors": []}})",
                  json_job(10, R"({"set": true, "infinite": false, "number": 0})", unset, R"(["TIMEOUT"])"),
                  json_job(11, unset, unset, R"(["RUNNING"])"));
  const Trace trace = trace_of(older + "\n" + newer);
  REQUIRE(trace.jobs.size() == 4);
  const Job& job = trace.jobs[0];
  CHECK((trace.id_of(job) == "7_1" && name_of(trace, 0) == "a\nb" && trace.names[job.queue] == "gpu" && trace.dated));
  CHECK((job.submit == 1'709'283'660'000 && job.recorded_end == 1'709'287'500'000));
  const Stage& stage = stage_of(trace, "7_1");
  CHECK((stage.tasks == 4 && stage.tasks_per_host == 2 && stage.size == Resources{2048, 1000, 500}));
  CHECK((stage.duration == 3000 * kSecond && stage.limit == 2 * kHour && stage.cpu_used == 500));
  CHECK((stage_of(trace, "9").limit == kNever && stage_of(trace, "7_0").limit == kNever));
  CHECK(
      (counted(trace.imports.at(0).guessed, "still running") == 1 && counted(trace.imports[0].dropped, "broken") == 1));
  CHECK_REFUSED(trace_of(older.substr(0, older.size() - 40)), "may be truncated");

  // The text has no column Cluster.
  inputs.traces = {write("a.json", older),
                   write("b.txt", fmt::format("JobID|Submit|Start|Elapsed|NCPUS\n7_1|{}|4\n", kTimes))};
  CHECK(load().trace->jobs.size() == 2);
}

}  // namespace
}  // namespace headroom
