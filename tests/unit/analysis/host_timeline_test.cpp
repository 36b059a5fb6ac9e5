#include "analysis/hosts/host_timeline.h"

#include <doctest/doctest.h>

#include <cmath>
#include <sstream>

#include "analysis/output/export.h"
#include "analysis/results/file_recorder.h"
#include "analysis/results/peak.h"
#include "unit/analysis/example_run.h"

namespace headroom {
namespace {

using enum LoadIndex;

/// The example's hosts of 4 cores and 8 GiB. A task of its first stage asks for 1 core and 1,000 MiB, and gets 1,024.
struct HostsRun : ExampleRun {
  HostsRun() {
    trace->stages.change(0, [](Stage& stage) { stage.size = {1000, 1000}; });
    result.sizes = {{1024, 1000}};
    result.size_of_stage.assign(trace->stages.size(), 0);
    scenario.step = 15 * kSecond;
  }

  static TaskRecord tasks(std::int32_t count, Time start, Time end, HostId host = 0) {
    return {start, end, 0, 0, host, Outcome::kFinished, count};
  }

  void write(const std::vector<TaskRecord>& ended, const auto& more) {
    FileRecorder recorder(file.path, scenario);
    recorder.tasks(ended);
    more(recorder);
    recorder.finish(result);
  }
  void write(const std::vector<TaskRecord>& ended) {
    write(ended, [](Recorder&) {});
  }

  [[nodiscard]] HostReading at(Time time, HostId host = 0) const {
    HostReading reading = read_hosts(ResultsFile(file.path), time).at(host);
    reading.host = &scenario.cluster.hosts[host];
    return reading;
  }

  ScratchFile file;
};

}  // namespace

TEST_CASE_FIXTURE(HostsRun, "the hosts table has raw load and allocation after each step") {
  write({tasks(4, 0, kMinute)}, [](Recorder& recorder) {
    recorder.host_changed({20 * kSecond, 1, HostStatus::kDown});
    for (const Time time : {Time{0}, kMinute}) recorder.sample(time, std::vector{steady_sample(kRootQueue, time)});
  });
  std::ostringstream out;
  export_table(file.path, "hosts", out);
  const std::string table = out.str();
  CHECK(
      table.starts_with("time,host,status,time_in_status,running,suspended,allocated_memory,allocated_cpu,"
                        "r15s,r1m,r15m,ut,pg,io,ls,it,tmp,swp,mem,modelled\n"));
  // ut is 1 - e^(-1/4) and 1 - e^(-1).
  for (const char* row : {"15.000,h1,ok,15.000,4,0,4096,4,2.5285,0.8848,0.0661,0.2212,0,0,0,1440,,,4192,pg io ls it\n",
                          "60.000,h1,ok,60.000,0,0,0,0,3.9267,2.5285,0.258,0.6321,0,0,0,1440,,,8192,pg io ls it\n",
                          "60.000,h2,unavail,40.000,0,0,0,0,,,,,,,,,,,,pg io ls it\n"}) {
    CHECK_MESSAGE(table.find(row) != std::string::npos, table);
  }
}

TEST_CASE_FIXTURE(HostsRun, "a late view counts old tasks that still run, and suspensions") {
  write({tasks(1, 0, kHour), tasks(1, kDay, 2 * kDay), tasks(2, 0, 3 * kDay)},
        [](Recorder& recorder) { recorder.suspension({kHour, 2 * kDay + kMinute, 0, 0, 0, 2}); });
  const HostReading late = at(2 * kDay + 15 * kSecond);
  CHECK(late.occupancy.running == 0);
  CHECK(late.occupancy.suspended == 2);
  CHECK(late.raw[kMem] == 6192);
  CHECK(late.raw[kR15s] == doctest::Approx(std::exp(-1)));
  CHECK(late.raw[kR15m] == doctest::Approx(std::exp(-1.0 / 60)));
  CHECK(at(3 * kDay - 1).raw[kR15m] == doctest::Approx(2));
}

TEST_CASE_FIXTURE(HostsRun, "a task that is stored after very many others counts from its start") {
  std::vector<TaskRecord> ended;
  ended.reserve(700'001);
  for (Time start = 0; start < 700'000; ++start) ended.push_back(tasks(1, start, start + 3));
  ended.push_back(tasks(1, 10, kHour));
  write(ended);
  const ResultsFile results(file.path);
  HostTimeline timeline(results);
  StoredRun run(results, {&timeline});
  for (const auto& [time, running] : {std::pair<Time, int>{9, 3}, {10, 4}, {65'536, 4}, {700'002, 1}, {kHour, 0}}) {
    run.advance_to(time);
    CHECK(timeline.read(0, time).occupancy.running == running);
  }
}

TEST_CASE_FIXTURE(HostsRun, "a host is busy from when an index crosses its threshold") {
  scenario.cluster.hosts[0].thresholds = {{kUt, 0.5}};
  scenario.cluster.hosts[1].thresholds = {{kMem, 7000}};
  write({tasks(2, 0, kHour, 1), tasks(4, 0, kDay), tasks(2, kHour, kDay, 1)});
  // ut passes a half 60 ln 2 = 41.589 s after either step.
  CHECK(at(41'588).status == LoadStatus::kOk);
  CHECK(at(41'589).status == LoadStatus::kBusy);
  CHECK(at(kDay).exceeds(kUt));
  CHECK(at(kDay).time_in_status == kDay - 41'589);
  CHECK(at(kDay + kHour).status == LoadStatus::kOk);
  CHECK(at(kDay + kHour).time_in_status == kHour - 41'589);
  // Room that is taken again in the instant it is freed was never free.
  CHECK(at(2 * kHour, 1).status == LoadStatus::kBusy);
  CHECK(at(2 * kHour, 1).time_in_status == 2 * kHour);
}

TEST_CASE_FIXTURE(HostsRun, "the peak is the last step of the first stretch with the most allocated") {
  write({}, [](Recorder& recorder) {
    Time time = 0;
    for (const std::int64_t memory : {10, 90, 90, 20, 90, 0}) {
      recorder.sample(time, std::vector{steady_sample(kRootQueue, memory)});
      time += 15 * kSecond;
    }
  });
  CHECK(peak_allocation_time(ResultsFile(file.path)) == 30 * kSecond);
}

}  // namespace headroom
