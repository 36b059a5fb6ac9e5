#include <fmt/core.h>

#include <algorithm>

#include "unit/models/input_fixture.h"

namespace headroom {
namespace {

constexpr std::string_view kHash = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";
constexpr std::string_view kPodHeader =
    "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,pod_phase,creation_time,deletion_time,scheduled_time\n";

std::string event(std::int64_t second, int task, int type) {
  return fmt::format("{},,7,{},,{},{},0,9,0.125,0.25,0,0\n", second * 1'000'000, task, type, kHash);
}

std::int64_t records(const std::vector<Import::Count>& counts, std::string_view why = "") {
  std::int64_t sum = 0;
  for (const Import::Count& count : counts) sum += count.why.find(why) != std::string::npos ? count.records : 0;
  return sum;
}

/// In thousandths.
std::int64_t total_core_seconds(const Trace& trace) {
  std::int64_t sum = 0;
  for (const Stage& stage : trace.stages) sum += stage.duration / kSecond * stage.tasks * stage.size[kCpu];
  return sum;
}

std::int64_t capacity(const Cluster& cluster, std::size_t resource) {
  std::int64_t sum = 0;
  for (const Host& host : cluster.hosts) sum += host.size[resource];
  return sum;
}

TEST_CASE_FIXTURE(InputFixture, "Alibaba's tasks are the stages of their job") {
  for (const std::string_view table :
       {"12,70,3,5,4,Terminated,50,0.0078125\n9,0,4,6,1,Waiting,,\n1,x\n10,30,3,4,1,Terminated,100,0.5\n",
        "Tasks\n12;70;3;5;4;TERMINATED;50;0,0078125;\n;;\n9;0;4;6;1;Waiting;;\n1;x\n10;30;3;4;1;Terminated;100;0,"
        "5\n"}) {
    const Trace trace = trace_of(table);
    REQUIRE((trace.jobs.size() == 1 && trace.stages.size() == 2));
    CHECK((trace.jobs[0].submit == 10'000 && trace.jobs[0].recorded_start == kNever &&
           trace.jobs[0].recorded_end == 70'000));
    CHECK((trace.stages[1].tasks == 4 && trace.stages[1].duration == 58'000 &&
           trace.stages[1].size == Resources{2048, 500}));
    CHECK(records(trace.imports.at(0).dropped) == 2);
  }
  inputs.sets = {"traces.0.options.full_memory=128G"};
  CHECK(load().trace->stages.at(1).size[kMemory] == 1024);
}

TEST_CASE_FIXTURE(InputFixture, "Alibaba's tasks in another order of columns are refused by name") {
  CHECK_REFUSED(trace_of("3,5,Terminated,12,70,4,50,0.5\n"), "its columns moved");
  CHECK_REFUSED(trace_of("job_id,task_id,create_timestamp,modify_timestamp,instance_num,status,plan_cpu,plan_mem\n3,5,"
                         "12,70,4,Terminated,50,0.5\n"),
                "its columns moved");
}

TEST_CASE_FIXTURE(InputFixture, "machine tables give the hosts at the start, in the units of their traces") {
  inputs.hosts = {write("alibaba.csv", "0,1,add,,64,0.75,1\n0,2,add,,64,0.5,1\n90,1,softerror,disk_full,0,0,0\n")};
  inputs.traces = {write("jobs.csv", "job,submit,duration\na,0,1\n")};
  const Cluster alibaba = load().cluster;
  CHECK((alibaba.hosts.size() == 2 && alibaba.hosts.at(0).size == Resources{196'608, 64'000}));
  inputs.hosts = {write("google.csv", fmt::format("0,5,0,{0},0.125,0.25\n9,6,0,{0},1,1\n", kHash))};
  const Cluster google = load().cluster;
  CHECK((google.hosts.size() == 1 && google.hosts.at(0).size == Resources{65'536, 8000}));
  CHECK(trace_of(event(600, 0, 0) + event(601, 0, 1)).stages.at(0).size == google.hosts[0].size);
}

TEST_CASE_FIXTURE(InputFixture, "a pod runs from being scheduled to being deleted") {
  inputs.hosts = {write("nodes.csv", "sn,cpu_milli,memory_mib,gpu,model\nn,32000,262144,2,T4\n")};
  const Trace trace = trace_of(
      std::string(kPodHeader) + "a,1500,512,1,460,,LS,Running,10,100,40\n" +
      "b,x,512,1,460,,LS,Running,10,100,40\nd,1,1,0,0,,BE,Running,1,9,2,surplus\nc,1,1,0,0,,BE,Pending,10,20,\n");
  REQUIRE(trace.jobs.size() == 1);
  CHECK((trace.jobs[0].submit == 10'000 && trace.jobs[0].recorded_start == 40'000 &&
         trace.names[trace.jobs[0].queue] == "LS"));
  CHECK((trace.stages[0].duration == 60'000 && trace.stages[0].size == Resources{512, 1500, 460}));
  CHECK(trace.imports.at(0).dropped.size() == 2);
  CHECK(load().cluster.hosts.at(0).size == Resources{262'144, 32'000, 2000});
}

TEST_CASE_FIXTURE(InputFixture, "Google's tasks are followed across parts, and a resubmission is a job of its own") {
  inputs.traces = {
      write("0.csv", event(600, 0, 0) + event(600, 1, 0) + event(600, 2, 0) + event(610, 0, 1) + event(620, 1, 1)),
      write("1.csv", event(650, 0, 4) + event(670, 1, 2) + event(670, 1, 0) + event(680, 1, 1) + event(700, 9, 5))};
  const Trace trace = *load().trace;
  REQUIRE(trace.jobs.size() == 2);
  CHECK((trace.id_of(0) == "7" && trace.jobs[0].recorded_start == 610'000 && trace.jobs[0].recorded_end == 670'000));
  CHECK((trace.duration(trace.stages[0], 0) == 40'000 && trace.duration(trace.stages[0], 1) == 50'000));
  CHECK((trace.id_of(1) == "7.2" && trace.jobs[1].submit == 670'000 && trace.jobs[1].recorded_end == kNever));
  CHECK(trace.stages.at(1).duration == 20'000);
  CHECK((trace.imports.at(0).kept == 8 && records(trace.imports[0].dropped) == 2));
  CHECK((trace.jobs[0].source == 0 && trace.jobs[1].source == 0));
  std::ranges::reverse(inputs.traces);
  CHECK_REFUSED(load(), "in order of time");
}

TEST_CASE_FIXTURE(InputFixture, "Alibaba's public tables give their known facts") {
  const std::string tables = "../shared/data/alibaba/";
  if (!std::filesystem::exists(tables)) return;
  inputs.traces = {tables + "batch_task-v2017.csv.gz"};
  const Trace tasks = *load().trace;
  CHECK((tasks.stages.size() == 66836 && records(tasks.imports.at(0).dropped) == 80553 - 66836));
  CHECK(total_core_seconds(tasks) == 451515663135 * 10);
  CHECK(records(tasks.imports[0].dropped, "not Terminated") == 80553 - 67013);
  inputs.hosts = {tables + "openb_node_list_all_node.csv"};
  for (const char* file : {"openb_pod_list_default.csv.gz", "openb_pod_list_gpuspec33.csv.gz"}) {
    inputs.traces = {tables + file};
    const Trace pods = *load().trace;
    CHECK((pods.jobs.size() == 8152 - 897 && records(pods.imports.at(0).dropped, "never scheduled") == 897));
    CHECK(total_core_seconds(pods) == 2506537593492);
    CHECK(pods.jobs.front().submit == 0);
  }
  const Cluster cluster = load().cluster;
  CHECK(cluster.hosts.size() == 1523);
  for (const auto& [model, hosts] : {std::pair{"G2", 549},
                                     {"T4", 404},
                                     {"", 310},
                                     {"P100", 134},
                                     {"V100M16", 55},
                                     {"G3", 39},
                                     {"V100M32", 30},
                                     {"A10", 2}}) {
    CHECK(std::ranges::count(cluster.hosts, model, &Host::model) == hosts);
  }
  CHECK((capacity(cluster, kCpu) == 125514000 && capacity(cluster, kMemory) == 612028416 &&
         capacity(cluster, 2) == 6212000));
  inputs.traces = {tables + "openb_pod_list_multigpu20.csv"};
  CHECK_REFUSED(load(), "lacks creation_time");
}

TEST_CASE_FIXTURE(InputFixture, "a pod list is refused if its times are named only below its header") {
  CHECK_REFUSED(trace_of("name,cpu_milli,memory_mib,num_gpu,gpu_milli\np,1000,1024,0,0\n"
                         "creation_time,deletion_time,scheduled_time,,\n"),
                "no record can be used");
}

TEST_CASE_FIXTURE(InputFixture, "Google's public tables give their known facts") {
  const std::string tables = "../shared/data/google/";
  if (!std::filesystem::exists(tables)) return;
  inputs.hosts = {tables + "machine_events-part-00000-of-00001.csv.gz"};
  inputs.traces = {tables + "task_events-part-00000-of-00500.csv.gz"};
  const Scenario scenario = load();
  CHECK((scenario.cluster.hosts.size() == 12477 && capacity(scenario.cluster, kCpu) == 6603.25 * 64'000));
  CHECK(capacity(scenario.cluster, kMemory) / 262144.0 == doctest::Approx(5862.75133).epsilon(1e-5));
  CHECK(records(scenario.host_imports.at(0).dropped) == 37780 - 12477);
  const Import& import = scenario.trace->imports.at(0);
  CHECK((import.kept + records(import.dropped) == 450146 && records(import.dropped, "broken") == 0));
  std::int64_t tasks = 0;
  for (const Stage& stage : scenario.trace->stages) tasks += stage.tasks;
  CHECK(tasks == 189994);  // One for each SCHEDULE.
}

}  // namespace
}  // namespace headroom
