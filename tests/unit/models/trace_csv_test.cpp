#include <algorithm>
#include <random>

#include "models/values/limits.h"
#include "unit/models/input_fixture.h"

namespace headroom {
namespace {

TEST_CASE_FIXTURE(InputFixture, "every column of a trace is read") {
  const Trace trace = trace_of(
      "job,submit,user,queue,priority,name,project,stage,kind,tasks,duration,limit,label,tasks_per_host,local,"
      "ncpus,maxmem,cpu_used,memory_used,deadline,recorded_start,recorded_end\n"
      "a,1.5,ann,prod,-2,load,web,s,gang,3,4 0 1m,1h,gpu,2,TRUE,0.5,2G,0.25,100,90,7,80\n");
  const Job& job = trace.jobs.at(0);
  const Stage& stage = trace.stages.at(0);
  CHECK(trace.names == std::vector<std::string>{"", "ann", "prod", "load", "web", "s", "gpu"});
  CHECK(std::vector{job.user, job.queue, job.name, job.project, stage.name, stage.label} ==
        std::vector<NameId>{1, 2, 3, 4, 5, 6});
  CHECK(std::vector{job.submit, job.deadline, job.recorded_start, job.recorded_end, stage.limit, stage.duration} ==
        std::vector<Time>{1500, 90'000, 7000, 80'000, kHour, kMinute});
  CHECK(trace.durations == std::vector<Time>{4000, 1, kMinute});
  CHECK(job.priority == -2);
  CHECK(job.placed);
  CHECK(stage.kind == StageKind::kGang);
  CHECK(stage.local);
  CHECK(stage.tasks_per_host == 2);
  CHECK(stage.size == Resources{2048, 500});
  CHECK(stage.cpu_used == 250);
  CHECK(stage.memory_used == 100);
  CHECK(warnings.empty());

  inputs.sets = {"traces.0.placement=rules"};
  CHECK_FALSE(load().trace->jobs.at(0).placed);
}

TEST_CASE_FIXTURE(InputFixture, "a trace's defaults") {
  const Trace trace = trace_of("job,submit,duration\na,0,0\n");
  CHECK(trace.names[trace.jobs.at(0).user] == "user");
  CHECK(trace.names[trace.jobs[0].queue] == "default");
  CHECK_FALSE(trace.jobs[0].priority);
  CHECK(trace.stages.at(0).size == Resources{0, 1000});
  CHECK(trace.stages[0].duration == 1);
}

TEST_CASE_FIXTURE(InputFixture, "scattered rows make jobs, in order of submission") {
  const Trace trace = trace_of(
      "job,submit,stage,after,kind,duration\n"
      "late,9,join,left right left am,,1\n"
      "first,2,,,,7\n"
      "late,,left,am,,10\n"
      "tied,2,,,,8\n"
      "late,9,am,,master,\n"
      "late,9,right,,,20\n");
  REQUIRE(trace.jobs.size() == 3);
  CHECK(trace.id_of(0) == "first");
  CHECK(trace.id_of(1) == "tied");
  CHECK(trace.jobs[2].critical_path == 21'000);
  const StageId join = trace.jobs[2].stages.first;
  CHECK(std::ranges::equal(trace.after(trace.stages[join]), std::vector{join + 1, join + 3}));
  CHECK(trace.after(trace.stages[join + 1]).empty());
}

TEST_CASE_FIXTURE(InputFixture, "the order of rows changes no job") {
  std::vector<std::string> rows;
  for (int job = 0; job < 200; ++job) {
    for (int stage = 0; stage <= job % 5; ++stage) {
      const std::string after = stage == 0 ? "" : std::to_string(stage - 1);
      rows.push_back(std::to_string(job) + "," + std::to_string(job) + ",1," + std::to_string(stage) + "," + after);
    }
  }
  std::ranges::shuffle(rows, std::mt19937(1));
  std::string csv = "job,submit,duration,stage,after\n";
  for (const std::string& row : rows) csv += row + "\n";
  const Trace trace = trace_of(csv);
  REQUIRE(trace.jobs.size() == 200);
  for (JobId job = 0; job < 200; ++job) {
    REQUIRE(trace.id_of(job) == std::to_string(job));
    REQUIRE(trace.jobs[job].critical_path == (job % 5 + 1) * kSecond);
    for (const StageId stage : trace.stages_of(job)) REQUIRE(trace.stages[stage].job == job);
  }
}

TEST_CASE_FIXTURE(InputFixture, "traces merge, and their jobs keep apart") {
  inputs.traces = {write("a.csv", "job,submit,duration\na,5,1\n"), write("b.csv", "duration;submit;job\n1;3;b\n")};
  CHECK(load().trace->id_of(0) == "b");
  inputs.traces[1] = write("c.csv", "job,submit,duration\na,5,1\n");
  CHECK_REFUSED(load(), "c.csv:2: job 'a' is also at");
}

TEST_CASE_FIXTURE(InputFixture, "a job that makes no sense is refused at its line") {
  const auto rows = [&](const std::string& text) {
    return trace_of("job,submit,stage,after,kind,tasks,duration\n" + text);
  };
  CHECK_REFUSED(rows("a,0,x,y,,,1\na,0,y,x,,,1\n"),
                ":2: job 'a' has stages that wait for each other: x after y after x");
  CHECK_REFUSED(rows("a,0,x,x,,,1\n"), "x after x");
  CHECK_REFUSED(rows("a,0,map,,,,1\na,0,y,mapp,,,1\n"),
                ":3: job 'a' has no stage 'mapp' to wait for; did you mean 'map'");
  CHECK_REFUSED(rows("a,0,x,,,,1\nb,0,y,x,,,1\n"), ":3: job 'b' has no stage 'x'");
  CHECK_REFUSED(rows("a,0,x,,,,1\na,0,x,,,,1\n"), "already, on line 2");
  CHECK_REFUSED(rows("a,0,x,,,,1\na,1,y,,,,1\n"), ":3: job 'a' has another submit");
  CHECK_REFUSED(rows("a,,,,,,1\n"), "no submit time");
  CHECK_REFUSED(rows("a,0,,,master,,\n"), "only a 'master'");
  CHECK_REFUSED(rows("a,0,,,master,,\na,0,,,master,,\n"), "second 'master'");
  CHECK_REFUSED(rows("a,0,,,,,\n"), "no duration");
  CHECK_REFUSED(rows("a,0,,,,3,1 2\n"), "2 durations for 3 tasks");
  CHECK_REFUSED(rows("a,0,,,,0,1\n"), ":2: tasks: '0' is out of range");
  CHECK_REFUSED(rows("a,0,,,,10000000,30000d\n"), "years of task time");
}

TEST_CASE_FIXTURE(InputFixture, "a resource that no host declares is dropped with one warning") {
  inputs.hosts = {"1x:cpu=4"};
  const Trace trace = trace_of("job,submit,duration,memory,gpu,notes\na,0,1,5,1,x\nb,0,1,5,1,x\n");
  CHECK(trace.stages.at(0).size == Resources{0, 1000});
  REQUIRE(warnings.size() == 3);
  CHECK(warnings[1].ends_with("'gpu', so that column is not scheduled"));
  CHECK(warnings[2].ends_with("'notes' is not used: a trace has no such column"));
}

TEST_CASE_FIXTURE(InputFixture, "CSV as people save it reads the same") {
  for (const char* csv : {"\xef\xbb\xbfJob;Submit;DURATION\r\na b;1,5;2,250\r\n",
                          "March's jobs\n\njob\tsubmit\tduration\n\t\t\na b\t1,5\t2,250\n\n",
                          "sep=,\n job , submit , duration ,,\n# a, note\n \"a b\" , \"1,5\" , 2.250 ,,",
                          "job,submit,duration\ra b,1.5,2.25\r", ",job,submit,duration\n0,a b,1.5,2250 ms\n"}) {
    CAPTURE(std::string(csv));
    const Trace trace = trace_of(csv);
    CHECK(trace.id_of(0) == "a b");
    CHECK(trace.jobs[0].submit == 1500);
    CHECK(trace.jobs[0].critical_path == 2250);
  }
  CHECK(trace_of("job,submit,duration\n\"a,\"\"\nb\",1,2\n").id_of(0) == "a,\"\nb");
}

TEST_CASE_FIXTURE(InputFixture, "CSV that is ambiguous or broken is refused with the cause") {
  CHECK_REFUSED(trace_of("job,submit,duration\na,\"1,200\",5\n"), ":2: '1,200' may have decimals or a thousands");
  CHECK_REFUSED(trace_of("job;submit;duration\na;1.200;5,5\n"), "'1.200' may have decimals");
  CHECK_REFUSED(trace_of("job;submit;duration;memory\na;1;5;1.024\n"), "'1.024' may have decimals");
  CHECK_REFUSED(trace_of("job,submit,duration\na,1,5,5\n"), ":2: cell 4, '5', has no heading");
  CHECK_REFUSED(trace_of("job,submit,duration,cpu\na,1,5"), "looks truncated");
  CHECK_REFUSED(trace_of("job,submit,duration\n\"a,1,5\nb,1,5\n"), ":2: a quote is opened");
  CHECK_REFUSED(trace_of("job,sumbit,duration\n"), "is 'sumbit' meant to be it");
  CHECK_REFUSED(trace_of("job,submit,duration,cpu,ncpus\n"), "two columns for cpu");
  CHECK_REFUSED(trace_of("job,submit,duration\ncaf\xe9,1,5\n"), ":2: this is not UTF-8");
  CHECK_REFUSED(trace_of(std::string(kMaxLineBytes + 1, 'x')), "limit of 16 MiB");
}

TEST_CASE_FIXTURE(InputFixture, "a trace's dates") {
  const Trace trace = trace_of("job,submit,duration\na,02/01/1970,1\nb,13/01/1970,1\n");
  CHECK(trace.dated);
  CHECK(trace.jobs.at(0).submit == kDay);
  CHECK(trace_of("job,submit,duration\na,02/01/1970,1\nb,01/13/1970,1\n").jobs.at(1).submit == 31 * kDay);
  CHECK_REFUSED(trace_of("job,submit,duration\na,02/01/1970,1\n"), "day or the month first");
  CHECK_REFUSED(trace_of("job,submit,duration,deadline\na,2024-03-01,1,2h\n"), "seconds from zero");
  inputs.timezone = "Asia/Tokyo";
  CHECK(trace_of("job,submit,duration\na,1970-01-02 09:00,1\n").jobs.at(0).submit == kDay);
}

}  // namespace
}  // namespace headroom
