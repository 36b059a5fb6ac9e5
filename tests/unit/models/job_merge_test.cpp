#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "unit/models/input_fixture.h"

namespace headroom {
namespace {

/// Applications 1 to 3 start at 1,000 s. The first is MapReduce, and the second Spark.
struct MergeFixture : InputFixture {
  static std::string mapreduce(std::string_view id, Time submit = 999'000) {
    return fmt::format(R"({{"jobID": "{}", "user": "ann", "queue": "asked", "jobName": "count", "submitTime": {},
      "launchTime": 1020000, "finishTime": 1100000, "jobProperties": {{"mapreduce.map.memory.mb": "512"}},
      "mapTasks": [{{"attempts": [{{"startTime": 1020000, "finishTime": 1050000, "result": "SUCCESS"}},
                                 {{"startTime": 1020000, "finishTime": 1060000, "result": "SUCCESS"}}]}}],
      "reduceTasks": [{{"attempts": [{{"startTime": 1060000, "finishTime": 1100000, "result": "SUCCESS"}}]}}]}})",
                       id, submit);
  }

  static std::string app(int number, Time finish = 1'110'000) {
    return fmt::format(R"({{"id": "application_7_000{}", "user": "ann", "queue": "root.placed", "startedTime": 1000000,
      "launchTime": 1010000, "finishedTime": {}, "elapsedTime": 50000, "memorySeconds": 409600, "vcoreSeconds": 300}})",
                       number, finish);
  }

  static std::string spark_log(bool ended) {
    return std::string(R"({"Event":"SparkListenerLogStart","Spark Version":"3.5.1"}
{"Event":"SparkListenerEnvironmentUpdate","Spark Properties":{"spark.master":"yarn","spark.yarn.queue":"asked"}}
{"Event":"SparkListenerApplicationStart","App Name":"etl","App ID":"application_7_0002","Timestamp":1015000,"User":"ann"}
{"Event":"SparkListenerExecutorAdded","Timestamp":1020000,"Executor ID":"1","Executor Info":{"Total Cores":2}}
{"Event":"SparkListenerJobEnd","Completion Time":1030000}
)") + (ended ? "{\"Event\":\"SparkListenerApplicationEnd\",\"Timestamp\":1105000}\n" : "");
  }

  std::string rumen = write("rumen.json", mapreduce("job_7_0001"));
  std::string spark = write("spark.log", spark_log(true));
  std::string apps = write("apps.json", fmt::format(R"({{"apps": {{"app": [{}, {}, {}]}}}})", app(1), app(2), app(3)));
  std::string summary = write("rm.log",
                              "appId=application_7_0003,name=late,user=ann,queue=root.placed,startTime=1000000,"
                              "finishTime=1110000,memorySeconds=409600,vcoreSeconds=300\n");

  Trace of(std::vector<std::string> files) {
    inputs.traces = std::move(files);
    return *load().trace;
  }
};

/// By id: `NAME QUEUE SUBMIT START END`, in seconds, and the name of the last stage.
std::map<std::string, std::string> jobs(const Trace& trace) {
  std::map<std::string, std::string> found;
  for (const Job& job : trace.jobs) {
    found[std::string(trace.id_of(job))] =
        fmt::format("{} {}{} {} {} {} {}", trace.names[job.name], trace.names[job.queue], job.placed ? "" : "?",
                    job.submit / kSecond, job.recorded_start / kSecond, job.recorded_end / kSecond,
                    trace.names[trace.stages[job.stages.first + job.stages.count - 1].name].substr(0, 6));
  }
  CHECK(found.size() == trace.jobs.size());
  return found;
}

std::int64_t merged(const Trace& trace) {
  std::int64_t count = 0;
  for (const Import& import : trace.imports) count += import.merged;
  return count;
}

TEST_CASE_FIXTURE(MergeFixture, "an application has the stages of its best source and YARN's facts, in any order") {
  std::vector files{rumen, spark, apps, summary};
  std::ranges::sort(files);
  do {
    const Trace trace = of(files);
    CHECK(jobs(trace) ==
          std::map<std::string, std::string>{{"job_7_0001", "count root.placed 1000 1010 1110 reduce"},
                                             {"application_7_0002", "etl root.placed 1000 1010 1110 execut"},
                                             {"application_7_0003", "late root.placed 1000 1010 1110 contai"}});
    CHECK(merged(trace) == 3);
    // Maps of 30 and 40 s, and then a reduce of 40 s.
    CHECK(job_of(trace, "job_7_0001").critical_path == 80 * kSecond);
    CHECK(trace.durations == std::vector<Time>{30'000, 40'000});
  } while (std::ranges::next_permutation(files).found);
}

TEST_CASE_FIXTURE(MergeFixture, "a file may be given twice, or overlap another") {
  const std::string both = write("both.json", mapreduce("job_7_0001") + "\n" + mapreduce("job_7_0009"));
  const Trace trace = of({rumen, spark, both, spark, rumen});
  CHECK((jobs(trace).size() == 3 && merged(trace) == 3));
  CHECK((!trace.imports.at(0).guessed.empty() && trace.imports.back().guessed.empty()));
  CHECK(jobs(trace)["job_7_0001"] == "count asked 999 1020 1100 reduce");
  CHECK(jobs(trace)["application_7_0002"].starts_with("etl asked? "));
  CHECK(of({apps, rumen}).imports.at(0).report().find("2 records kept, 0 dropped\n  1 record merged") !=
        std::string::npos);
}

TEST_CASE_FIXTURE(MergeFixture, "a record of a whole job beats one of a job that was still running") {
  const std::string running = write("running.json", fmt::format(R"({{"apps": {{"app": [{}]}}}})", app(3, 0)));
  CHECK(of({running, summary}).jobs.at(0).critical_path == of({summary}).jobs.at(0).critical_path);
  CHECK(jobs(of({running, summary}))["application_7_0003"].starts_with("late root.placed 1000 1010 1110"));
  CHECK(jobs(of({write("cut.log", spark_log(false)), apps}))["application_7_0002"].ends_with("contai"));
}

TEST_CASE_FIXTURE(MergeFixture, "traces that share a job are one log, and any of them may send it through the rules") {
  inputs.sets = {"traces.0.load=2"};
  CHECK(of({rumen, apps}).jobs.size() == 6);
  inputs.sets = {"traces.1.load=2"};
  CHECK_REFUSED(of({rumen, apps}), "set its changes on traces.0");
  inputs.sets = {"traces.1.placement=rules"};
  CHECK(std::ranges::count(of({rumen, apps}).jobs, true, &Job::placed) == 0);
}

TEST_CASE_FIXTURE(MergeFixture, "namesakes that may be different jobs are refused") {
  CHECK_REFUSED(of({rumen, write("other.json", mapreduce("job_7_0001", 5))}), "rumen.json:1, but at another time");
  CHECK_REFUSED(of({apps, write("later.json", mapreduce("job_7_0001", 9'000'000))}), "but at another time");
  const std::string csv = write("jobs.csv", "job,submit,duration\njob_7_0001,1970-01-01 00:16:40,5\n");
  CHECK_REFUSED(of({apps, csv}), "apps.json:1, as 'application_7_0001'");
  CHECK_REFUSED(of({csv, csv}), "job 'job_7_0001' is also at");
}

}  // namespace
}  // namespace headroom
