#include <fmt/format.h>

#include <map>

#include "unit/models/input_fixture.h"

namespace headroom {
namespace {

const std::string kLogData = "../shared/data/";

struct LogFixture : InputFixture {
  Trace trace_with(const std::string& file, std::string_view options) {
    inputs.traces.clear();
    inputs.scenario_file = write("s.yaml", fmt::format("traces: [{{file: '{}', options: {{{}}}}}]",
                                                       std::filesystem::absolute(file).string(), options));
    return *load().trace;
  }

  Scenario hosts_of(const std::string& file) {
    inputs.hosts = {file};
    return load();
  }
};

/// Each stage as `NAME MiB/CORES DURATION... <AFTER`.
std::string stages(const Trace& trace, JobId job = 0) {
  std::vector<std::string> lines;
  for (const StageId id : trace.stages_of(job)) {
    const Stage& stage = trace.stages[id];
    std::string line = fmt::format("{} {}/{}{}", trace.names[stage.name], stage.size[kMemory], stage.size[kCpu] / 1000,
                                   stage.local ? " local" : "");
    for (int task = 0; stage.kind != StageKind::kMaster && task < stage.tasks; ++task) {
      line += fmt::format(" {}", trace.duration(stage, task));
    }
    for (const StageId earlier : trace.after(stage)) line += " <" + trace.names[trace.stages[earlier].name];
    lines.push_back(line);
  }
  return fmt::format("{}", fmt::join(lines, "; "));
}

/// In the terms of the README beside the public files.
std::string facts(const Trace& trace) {
  std::map<std::string, int> tasks;
  std::map<std::string, int> queues;
  Time time = 0;
  for (const Stage& stage : trace.stages) {
    if (stage.kind == StageKind::kMaster) continue;
    tasks[trace.names[stage.name]] += stage.tasks;
    for (int task = 0; task < stage.tasks; ++task) time += trace.duration(stage, task);
  }
  for (const Job& job : trace.jobs) ++queues[trace.names[job.queue]];
  std::string text = fmt::format("{} map, {} reduce, {} ms, submit {}..{}", tasks["map"], tasks["reduce"], time,
                                 trace.jobs.front().submit, trace.jobs.back().submit);
  for (const auto& [queue, jobs] : queues) text += fmt::format(", {} {}", queue, jobs);
  return text;
}

std::string hosts(const Cluster& cluster) {
  std::vector<std::string> lines;
  for (const Host& host : cluster.hosts) {
    const Partition& partition = cluster.partitions[host.partition];
    lines.push_back(fmt::format("{} {}/{} [{}{}]", host.name, host.size[kMemory], host.size[kCpu] / 1000,
                                partition.label, partition.exclusive ? "" : " shared"));
  }
  return fmt::format("{}", fmt::join(lines, "; "));
}

bool has(const std::string& text, std::string_view part) { return text.find(part) != text.npos; }

constexpr std::string_view kRumen = R"({
  "jobID": "j1", "user": "ann", "queue": "etl", "jobName": "a {\"b", "priority": "HIGH",
  "submitTime": 1000, "launchTime": 1500, "finishTime": 9500, "jobMapMB": 200, "jobReduceMB": 300,
  "jobProperties": {"mapreduce.map.memory.mb": "2048", "mapreduce.map.cpu.vcores": "2"},
  "mapTasks": [{"attempts": [{"startTime": 2000, "finishTime": 5000, "result": "SUCCESS"},
                             {"startTime": 4000, "finishTime": 5500, "result": "KILLED"},
                             {"startTime": -1, "finishTime": 5500}]}],
  "reduceTasks": [{"attempts": [{"startTime": 2500, "finishTime": 3000, "result": "KILLED"},
                                {"startTime": 3000, "finishTime": 9000, "result": "SUCCESS"}]}]
}
)";

TEST_CASE_FIXTURE(LogFixture, "a Rumen job is a master, local maps, and reduces less their wait for the maps") {
  const Trace trace = trace_of(kRumen);
  CHECK(stages(trace) == "master 1536/1; map 2048/2 local 3000 1500; reduce 300/1 4000 <map");
  const Job& job = trace.jobs.at(0);
  CHECK((job.submit == 1000 && job.recorded_start == 1500 && job.recorded_end == 9500 && job.priority == 1));
  CHECK((trace.names[job.user] == "ann" && trace.names[job.queue] == "etl" && trace.dated));
  CHECK(trace.imports.at(0).guessed.size() == 6);
  CHECK(stages(trace_with(write("r", kRumen), "reduce_time: whole, task_memory: 4G, master_memory: 1G")) ==
        "master 1024/1; map 2048/2 local 3000 1500; reduce 4096/1 500 6000 <map");
}

std::string sls_job(std::string_view id) {
  return fmt::format(R"({{"job.id": "{}", "job.start.ms": 0, "job.tasks": [{{"container.duration.ms": 5}}]}})", id);
}

TEST_CASE_FIXTURE(LogFixture, "a broken JSON record is counted and skipped, and a truncated file is refused") {
  for (const std::string_view broken : {R"({"job.id": "x", "job.tasks": [{"conta)", R"({"job.id": "x",)", "noise {}",
                                        R"({"job.start.ms": "soon"})", R"({"job.start.ms" 1})"}) {
    CAPTURE(broken);
    const Trace trace = trace_of(fmt::format("{}\n{}\n{}\n", sls_job("a"), broken, sls_job("b")));
    CHECK(has(trace.imports.at(0).report(), "2 records kept, 1 dropped\n  1 record dropped: broken (first on line 2"));
  }
  CHECK(trace_of("[" + sls_job("a") + "," + sls_job("a") + "]").id_of(1) == "a@2");
  CHECK_REFUSED(trace_of(sls_job("a") + "\n{\"job.id\":\n"), "jobs.csv:2: the file ends inside");
  CHECK_REFUSED(trace_of("[" + sls_job("a") + ",\n"), "looks truncated");
}

TEST_CASE_FIXTURE(LogFixture, "a JSON record on one line may be longer than another line may be") {
  const std::string large = sls_job("b").insert(1, std::string(17 << 20, ' '));
  CHECK(trace_of(sls_job("a") + "\n" + large + "\n").jobs.size() == 2);
}

TEST_CASE_FIXTURE(LogFixture, "SLS has counts, sizes, other resources and a number of nodes") {
  const std::string text = R"({"num.nodes": 3}
{"job.id": "j", "job.count": 2, "job.start.ms": 7, "am.memory-mb": 512, "am.type": "stream", "job.tasks": [
  {"container.type": " Reduce", "container.duration.ms": 30, "container.yarn.io/gpu": 2},
  {"count": 2, "container.duration.ms": 10}, {"container.start.ms": 9, "container.end.ms": 29},
  {"container.duration.ms": 5, "container.memory-mb": 4096, "container.vcores": 3}]})";
  inputs.hosts = {"1x:cpu=8,memory=16G,gpu=2"};
  const Trace trace = trace_of(text);
  CHECK(stages(trace, 1) ==
        "master 512/1; map 1024/1 local 10 10 20; map-2 4096/3 local 5; reduce 1024/1 30 <map <map-2");
  CHECK((trace.id_of(1) == "j#2" && trace.jobs[1].recorded_start == 9 && trace.stages.back().size[2] == 2000));
  CHECK(trace.imports.at(0).notes == std::vector<std::string>{"'am.type' is not replayed."});
  inputs.hosts.clear();
  CHECK(hosts(load().cluster) == "host-1 10240/10 []; host-2 10240/10 []; host-3 10240/10 []");
}

TEST_CASE_FIXTURE(LogFixture, "an SLS node takes the size that it does not state from the options") {
  inputs.hosts.clear();
  const std::string file = write("nodes", R"json({"rack": "r", "nodes": [
    {"node": "a", "vcores": 4, "remarks": "new"}, {"node": "b", "labels": "x(exclusive=false)"}]})json");
  inputs.scenario_file = write("s.yaml", "hosts: [{file: " + file + ", options: {memory: 2G, cpu: 3}}]");
  CHECK(hosts(load().cluster) == "a 2048/4 []; b 2048/3 [x shared]");
}

TEST_CASE_FIXTURE(LogFixture, "the public Rumen and SLS traces give their known facts") {
  if (!std::filesystem::exists(kLogData)) return;
  const auto whole = [&](const std::string& file) { return trace_with(kLogData + file, "reduce_time: whole"); };
  CHECK(facts(whole("rumen/2jobs2min-rumen-jh.json")) ==
        "192 map, 0 reduce, 3986286 ms, submit 1371222054499..1371222159703, sls_queue_1 2");
  CHECK(facts(whole("rumen/folder-input-trace.json.gz")) ==
        "787 map, 321 reduce, 96797462 ms, submit 1256811828131..1256812217285, default 59");
  CHECK(facts(whole("rumen/wordcount2.json")) ==
        "6 map, 2 reduce, 54868 ms, submit 1285322645148..1285322645148, default 2");
  // Each of its two reduces starts 4058 ms before the last map ends.
  CHECK(has(facts(trace_with(kLogData + "rumen/wordcount2.json", "")), " 46752 ms"));
  CHECK(facts(whole("sls/inputsls.json")) ==
        "5 map, 0 reduce, 91566 ms, submit 0..105204, sls_queue_1 1, sls_queue_2 1");
  const Trace sls = whole("sls/sls-jobs.json");
  CHECK(facts(sls) == "192 map, 0 reduce, 3986286 ms, submit 0..105204, sls_queue_1 2");
  CHECK(sls.jobs.back().recorded_end == 197256);
  CHECK_REFUSED(whole("sls/syn.json"), "SYNTH");
  CHECK_REFUSED(whole("sls/syn_generic.json"), "SYNTH");
}

TEST_CASE_FIXTURE(LogFixture, "the public SLS and ResourceManager node lists give their known facts") {
  if (!std::filesystem::exists(kLogData)) return;
  const Scenario racks = hosts_of(kLogData + "sls/nodes.json");
  CHECK((racks.cluster.hosts.size() == 19 && racks.cluster.hosts.back().rack == "rack5"));
  CHECK(has(racks.notes.at(0), "1 record dropped: no name"));
  CHECK(hosts(hosts_of(kLogData + "sls/nodes-with-resources.json").cluster) ==
        "node1 2048/6 []; node2 10240/10 []; node3 10240/10 [label1]; node4 6144/12 [label1]");
  const Cluster cdp = hosts_of(kLogData + "yarn-rest/cdp-nodes.json").cluster;
  Resources total{};
  std::map<std::string, int> labels;
  for (const Host& host : cdp.hosts) {
    for (const std::size_t resource : {kMemory, kCpu}) total[resource] += host.size[resource];
    ++labels[cdp.partitions[host.partition].label];
  }
  CHECK(total == Resources{65536, 24'000});
  CHECK(labels == std::map<std::string, int>{{"fpga", 1}, {"gpu", 2}});
}

TEST_CASE_FIXTURE(LogFixture, "a node's size is its total, or what is used and available; only running ones count") {
  const std::string reply = R"({"nodes": {"node": [
    {"id": "a:1", "nodeHostName": "a", "state": "RUNNING", "usedMemoryMB": 5120, "availMemoryMB": -1024,
     "usedVirtualCores": 1, "availableVirtualCores": 3},
    {"id": "a:2", "nodeHostName": "a", "state": "RUNNING", "availMemoryMB": 1, "nodeLabels": ["big"],
     "totalResource": {"memory": 8192, "vCores": 2,
       "resourceInformations": {"resourceInformation": [{"name": "yarn.io/gpu", "value": 4}]}}},
    {"id": "b:1", "state": "LOST"}, {"id": "c:1", "availMemoryMB": "lots"}]}})";
  const Scenario scenario = hosts_of(write("nodes", reply));
  CHECK(hosts(scenario.cluster) == "a 4096/4 []; a:2 8192/2 [big]");
  CHECK((scenario.cluster.resources.at(2).name == "gpu" && scenario.cluster.hosts[1].size[2] == 4000));
  CHECK(has(scenario.notes.at(0), "not running: b:1 is LOST"));
  CHECK(has(scenario.notes.at(1), "broken: c:1: availMemoryMB"));
  CHECK_REFUSED(hosts_of(write("cut", reply.substr(0, 200))), "looks truncated");
  CHECK_REFUSED(hosts_of(write("none", R"({"nodes":null})")), "lists no nodes");
  CHECK_REFUSED(hosts_of(write("xml", "<?xml version=\"1.0\"?><nodes></nodes>")), "application/json");
  inputs.hosts.clear();
  inputs.scenario_file = write("s.yaml", "hosts: [{file: nodes, options: {non_exclusive_labels: big}}]");
  CHECK(has(hosts(load().cluster), "[big shared]"));
  inputs.scenario_file = write("s.yaml", "hosts: [{file: nodes, options: {non_exclusive_labels: small}}]");
  CHECK_REFUSED(load(), "no running node has the label 'small'");
}

}  // namespace
}  // namespace headroom
