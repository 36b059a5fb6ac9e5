#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "models/readers/io/line_reader.h"
#include "models/text/text.h"
#include "proto/scenario.pb.h"
#include "unit/models/batch_log_fixture.h"

namespace headroom {
namespace {

constexpr std::string_view kPlain = "7 100 20 60 4 45 2048 8 600 1500 1 3 5 9 2 1 -1 -1\n";

std::string record(std::string_view number, std::string_view submit, std::string_view run, std::string_view processors,
                   std::string_view status = "1") {
  return fmt::format("{} {} 0 {} {} -1 -1 -1 -1 -1 {} -1 -1 -1 -1 -1 -1 -1\n", number, submit, run, processors, status);
}

TEST_CASE_FIXTURE(InputFixture, "an SWF record is one gang of tasks of one core") {
  const Trace trace = trace_of(kPlain);
  const Job& job = trace.jobs.at(0);
  CHECK(trace.id_of(job) == "7");
  CHECK((job.submit == 100'000 && job.recorded_start == 120'000 && job.recorded_end == 180'000));
  CHECK((trace.names[job.user] == "3" && trace.names[job.project] == "5"));
  CHECK((trace.names[job.name] == "9" && trace.names[job.queue] == "2"));
  const Stage& stage = trace.stages.at(0);
  CHECK((stage.kind == StageKind::kGang && stage.tasks == 4 && stage.duration == 60'000 && stage.limit == 600'000));
  CHECK(stage.size == Resources{2, 1000});
  CHECK((stage.cpu_used == 750 && stage.memory_used == 2));
  CHECK(load().notes.empty());
}

TEST_CASE_FIXTURE(InputFixture, "what an SWF record does not know stays unknown") {
  const Trace trace = trace_of("\xef\xbb\xbf\r\n1\t0.5 -1 1e1 -1 -1 -1 8 0 -1 -1 -1 -1 -1 -1 -1 -1 -1 ; so\r\n");
  const Job& job = trace.jobs.at(0);
  CHECK((job.submit == 500 && job.recorded_start == kNever && job.recorded_end == kNever));
  CHECK((trace.names[job.user] == "user" && trace.names[job.queue] == "default"));
  const Stage& stage = trace.stages.at(0);
  CHECK((stage.tasks == 8 && stage.duration == 10'000 && stage.limit == kNever));
  CHECK((!stage.cpu_used && !stage.memory_used && stage.size[kMemory] == 0));
  CHECK(any_has(load().notes, "has no waits"));
}

TEST_CASE_FIXTURE(InputFixture, "Alea's SWF has memory in bytes for the job, and names its queues") {
  const Trace trace = trace_of("0 9 0 5 2 1 1024 2 60 4294967296 1 62 1 1 -1 1 1 1 {4,4} q_1d 1:ppn=2\n");
  CHECK(trace.stages.at(0).size[kMemory] == 2048);
  CHECK(!trace.stages[0].memory_used);
  CHECK(trace.names[trace.jobs[0].queue] == "q_1d");
}

TEST_CASE_FIXTURE(InputFixture, "memory is not scheduled on hosts that declare none") {
  inputs.hosts = {"2x:cpu=8"};
  CHECK(trace_of(kPlain).stages.at(0).size == Resources{0, 1000});
  CHECK(any_has(warnings, "no host declares a resource 'memory'"));
}

TEST_CASE_FIXTURE(InputFixture, "every SWF record is kept or counted, and results repeat the count") {
  const Trace trace =
      trace_of("; Version: 2.2\n" + record("1", "0", "0", "1") + record("2", "0", "-1", "1") +
               record("3", "0", "5", "0") + record("4", "-1", "5", "1") + "5 0 x\n" + record("6", "0", "1e30", "1") +
               record("7", "0", "5", "1") + record("7", "0", "2", "1", "2") + record("1", "9", "5", "1"));
  REQUIRE(trace.imports.size() == 1);
  CHECK(trace.imports[0].report() ==
        inputs.traces[0] +
            ": read as swf; 3 records kept, 6 dropped\n"
            "  1 record dropped: no run time (first on line 3)\n"
            "  1 record dropped: no processor count (first on line 4)\n"
            "  1 record dropped: no submit time (first on line 5)\n"
            "  2 records dropped: broken (first on line 6: 'x' is not a number; write it like 2 or 0.5)\n"
            "  1 record dropped: part of a job that is there as a whole (first on line 9)\n"
            "  1 record kept on a guess: it ran 0 s, so it runs 1 ms (first on line 2)\n"
            "  1 record kept on a guess: its number is missing or taken, so it is a job of its own, named NUMBER@LINE "
            "(first on line 10)");
  CHECK(trace.id_of(2) == "1@10");
  CHECK(load().notes.size() == 7);
}

TEST_CASE_FIXTURE(InputFixture, "an SWF log that is cut short, or has no usable record, is refused") {
  CHECK_REFUSED(trace_of(std::string(kPlain) + "8 100 20"), "jobs.csv:2: the file ends inside this record");
  CHECK_REFUSED(trace_of(record("1", "0", "-1", "1")), "1 record dropped: no run time");
  inputs.traces = {"swf:" + write("own.csv", "job,submit,duration\na,0,1\n")};
  CHECK_REFUSED(load(), "no record can be used");
}

TEST_CASE_FIXTURE(InputFixture, "a line of a log that is not text is counted, and the rest is read") {
  const std::string damage = std::string(9, '\0') + "\n; caf\xe9\n";
  CHECK(trace_of(record("1", "0", "5", "1") + damage + record("2", "0", "5", "1")).jobs.size() == 2);
  CHECK(any_has(load().notes, "1 record dropped: broken (first on line 2: it is not text)"));
}

TEST_CASE_FIXTURE(InputFixture, "a CSV of many numbers is not taken for SWF") {
  const Trace trace = trace_of("job\tsubmit\ttasks\tduration\n1\t0\t15\t1 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n");
  CHECK(trace.imports.empty());
  CHECK(trace.stages.at(0).tasks == 15);
}

TEST_CASE_FIXTURE(InputFixture, "with no hosts given, the SWF header gives the machine") {
  const auto machine = [&](const std::string& header) {
    inputs.traces = {write("log", header + std::string(kPlain))};
    const Cluster cluster = load().cluster;
    return fmt::format("{} of {}", cluster.hosts.size(), cluster.hosts.at(0).size[kCpu] / 1000);
  };
  CHECK(machine("; MaxProcs: 64\n") == "2 of 8");
  inputs.hosts.clear();
  CHECK(machine("; MaxNodes: 4\n; MaxProcs: 64\n") == "4 of 16");
  CHECK(any_has(load().notes, "4x:cpu=16"));
  CHECK(machine("; MaxNodes: 5\n; MaxProcs: 64\n") == "1 of 64");
  CHECK(machine(";maxprocs : 64 (48 16)\n") == "1 of 64");
  CHECK(machine("; MaxNodes: 6\n") == "6 of 1");
  CHECK_REFUSED(machine(""), "there are no hosts");
}

TEST_CASE_FIXTURE(InputFixture, "an SWF job that was cancelled as it waited is dropped, and one that ran is kept") {
  const Trace trace = trace_of(
      "1 0 5 0 -1 -1 -1 8 60 -1 5 1 1 1 1 1 -1 -1\n"
      "2 0 5 -1 0 -1 -1 8 60 -1 5 1 1 1 1 1 -1 -1\n"
      "3 0 -1 0 8 -1 -1 8 60 -1 5 1 1 1 1 1 -1 -1\n"
      "4 0 5 30 -1 -1 -1 8 60 -1 5 1 1 1 1 1 -1 -1\n");
  CHECK((trace.jobs.size() == 1 && trace.id_of(0) == "4"));
  CHECK(any_has(load().notes, "3 records dropped: never started"));
}

TEST_CASE_FIXTURE(InputFixture, "an SWF header dates the run, and gives it the log's zone") {
  const auto submit = [&](const std::string& header, std::string_view job = kPlain) {
    inputs.traces = {write("log", header + std::string(job))};
    const Scenario scenario = load();
    return scenario.when(scenario.trace->jobs.at(0).submit) + " " + scenario.settings->timezone();
  };
  const std::string unix_start = "; UnixStartTime: 843480031\n";
  const std::string stockholm = "; TimeZone: 3600\n; TimeZoneString: Europe/Stockholm\n";
  const std::string date = "; StartTime: Mon Sep 23 14:00:31 CEST 1996\n";
  const std::string expected = "1996-09-23T14:02:11+02:00 Europe/Stockholm";
  CHECK(submit(unix_start + stockholm) == expected);
  CHECK(submit(date + stockholm) == expected);
  CHECK(submit(unix_start + stockholm, record("1", "843480131", "5", "1")) == expected);
  CHECK(submit(unix_start + "; TimeZone: -28800\n; TimeZoneString: Nowhere\n") ==
        "1996-09-23T04:02:11-08:00 Etc/GMT+8");
  CHECK(submit(unix_start) == "1996-09-23T12:02:11Z ");
  CHECK(any_has(load().notes, "no known time zone"));
  CHECK(submit("; UnixStartTime: 0\n" + stockholm) == "00:01:40 ");
  CHECK(submit(date) == "00:01:40 ");
  CHECK(any_has(load().notes, "its StartTime cannot be used"));
  inputs.timezone = "Asia/Tokyo";
  CHECK(submit(date + stockholm) == "1996-09-23T21:02:11+09:00 Asia/Tokyo");
}

TEST_CASE_FIXTURE(InputFixture, "the rest of a file may be longer than any line") {
  const std::string text(20 << 20, 'x');
  LineReader lines(write("long", "first\n" + text));
  CHECK(lines.next() == "first");
  CHECK((lines.rest() == text));
}

/// From the README beside the logs.
struct SwfFacts {
  std::string_view file;
  std::int64_t records, unusable, ran_0s, no_limit, past_limit, with_memory, first_submit, last_submit, widest,
      core_seconds;
  double mean_wait;
  std::size_t users, queues;
  std::int64_t processors;
  std::int64_t zero = 0;  ///< UnixStartTime in its header.
};

// Jobs with no queue number share `default`. Alea's log names its queues instead, which the README does not count.
constexpr std::array kLogs{
    SwfFacts{"KTH-SP2-1996.swf.gz", 28489, 0, 8, 0, 475, 0, 0, 29363618, 100, 2024618666, 15390.41, 214, 1, 100,
             843480031},
    SwfFacts{"NASA-iPSC-1993-3.1-cln.swf.gz", 18239, 0, 173, 18239, 0, 0, 0, 7948936, 128, 474238015, 0, 69, 1, 128,
             749458803},
    SwfFacts{"RICC-2010-2.swf.gz", 447794, 0, 10, 2, 7092, 447794, 0, 13216249, 8192, 94418301028, 15970.52, 176, 2,
             8192, 1272639895},
    SwfFacts{"LCG-2005.swf.gz", 188041, 0, 521, 0, 0, 0, 0, 950392, 1, 1502530759, 0, 216, 1, 24515, 1132444805},
    SwfFacts{"HPC2N-2002-head.swf", 3170, 25, 0, 0, 320, 3, 0, 4950011, 128, 503655194, 17285.42, 17, 1, 240,
             1027839845},
    SwfFacts{"CEA-Curie-sample.swf.gz", 29998, 0, 0, 0, 0, 0, 43603464, 45607600, 77248, 117397237330, 5462.72, 238, 1,
             93312},
    SwfFacts{"wagap-2013.swf.gz", 17900, 2, 0, 0, 702, 17898, 1356996147, 1364682183, 256, 9647254226, 51031.54, 75, 0,
             0},
};

void check_stages(const Trace& trace, const SwfFacts& facts) {
  const auto count = [&](auto test) { return std::ranges::count_if(trace.stages, test); };
  CHECK(count([](const Stage& stage) { return stage.duration == 1; }) == facts.ran_0s);
  CHECK(count([](const Stage& stage) { return stage.limit == kNever; }) == facts.no_limit);
  CHECK(count([](const Stage& stage) { return stage.duration > stage.limit; }) == facts.past_limit);
  CHECK(count([](const Stage& stage) { return stage.size[kMemory] > 0; }) == facts.with_memory);
  CHECK(std::ranges::max(trace.stages, {}, &Stage::tasks).tasks == facts.widest);
  std::int64_t core_seconds = 0;
  for (const Stage& stage : trace.stages) core_seconds += stage.duration / kSecond * stage.tasks;
  CHECK(core_seconds == facts.core_seconds);
}

void check_jobs(const Trace& trace, const SwfFacts& facts) {
  std::set<NameId> users;
  std::set<NameId> queues;
  Time waited = 0;
  for (const Job& job : trace.jobs) {
    users.insert(job.user);
    queues.insert(job.queue);
    if (job.recorded_start != kNever) waited += job.recorded_start - job.submit;
  }
  CHECK(std::ssize(trace.jobs) == facts.records - facts.unusable);
  CHECK(trace.jobs.front().submit == (facts.zero + facts.first_submit) * kSecond);
  CHECK(trace.jobs.back().submit == (facts.zero + facts.last_submit) * kSecond);
  CHECK(std::abs(static_cast<double>(waited) / kSecond / trace.jobs.size() - facts.mean_wait) < 0.005);
  CHECK(users.size() == facts.users);
  if (facts.queues > 0) CHECK(queues.size() == facts.queues);
}

/// In the README's terms, what the log's own fields say of the jobs that were kept.
std::string fields_of_kept(const Trace& trace, const std::string& log) {
  std::map<std::string_view, std::int32_t> tasks;
  for (const Stage& stage : trace.stages) tasks[trace.id_of(stage.job)] = stage.tasks;
  std::map<std::string, int> statuses;
  int not_as_requested = 0;
  std::vector<std::string_view> fields;
  LineReader lines(log);
  while (const auto line = lines.next()) {
    std::string spaced(*line);
    std::ranges::replace(spaced, '\t', ' ');
    split_words(spaced, fields);
    const auto job = fields.size() < 18 ? tasks.end() : tasks.find(fields[0]);
    if (job == tasks.end()) continue;
    ++statuses[std::string(fields[10])];
    not_as_requested += fields[7] != "-1" && fields[7] != std::to_string(job->second) ? 1 : 0;
  }
  std::string text = fmt::format("{} differ", not_as_requested);
  for (const auto& [status, jobs] : statuses) text += fmt::format(", {} {}", status, jobs);
  return text;
}

TEST_CASE_FIXTURE(InputFixture, "the public SWF logs keep jobs of every status, as wide as they were allocated") {
  const std::string logs = "../shared/data/swf/";
  if (!std::filesystem::exists(logs)) return;
  for (const auto& [file, partitions, fields] : {std::tuple{"KTH-SP2-1996.swf.gz", 0, "219 differ, 0 7948, 1 20541"},
                                                 {"NASA-iPSC-1993-3.1-cln.swf.gz", 0, "0 differ, -1 18239"},
                                                 {"RICC-2010-2.swf.gz", 0, "6974 differ, 1 431549, 5 16245"},
                                                 {"LCG-2005.swf.gz", 170, "0 differ, -1 188041"},
                                                 {"HPC2N-2002-head.swf", 1, "213 differ, 1 3145"},
                                                 {"CEA-Curie-sample.swf.gz", 7, "3751 differ, 0 710, 1 28993, 5 295"},
                                                 {"wagap-2013.swf.gz", 1, "0 differ, 1 17898"}}) {
    inputs.traces = {logs + file};
    CAPTURE(inputs.traces[0]);
    const Scenario scenario = load();
    CHECK(fields_of_kept(*scenario.trace, inputs.traces[0]) == fields);
    CHECK(any_has(scenario.notes, "several partitions") == (partitions > 1));
  }
}

TEST_CASE_FIXTURE(InputFixture, "the public SWF logs give their known facts") {
  const std::string logs = "../shared/data/swf/";
  if (!std::filesystem::exists(logs)) return;
  for (const SwfFacts& facts : kLogs) {
    CAPTURE(facts.file);
    inputs.traces = {logs + std::string(facts.file)};
    inputs.hosts = {"1x:cpu=1,memory=1G"};
    const std::shared_ptr<const Trace> trace = load().trace;
    check_stages(*trace, facts);
    check_jobs(*trace, facts);
    const Import& import = trace->imports.at(0);
    CHECK(import.kept == facts.records - facts.unusable);
    CHECK((import.dropped.empty() ? 0 : import.dropped[0].records) == facts.unusable);
    if (facts.processors == 0) continue;
    inputs.hosts.clear();
    const Cluster cluster = load().cluster;
    CHECK(std::ssize(cluster.hosts) * cluster.hosts.at(0).size[kCpu] == facts.processors * 1000);
  }
}

}  // namespace
}  // namespace headroom
