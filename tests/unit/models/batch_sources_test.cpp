#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "models/settings/load_alone.h"
#include "models/settings/settings.h"
#include "models/values/host_groups.h"
#include "proto/scenario.pb.h"
#include "unit/models/batch_log_fixture.h"

namespace headroom {
namespace {

constexpr std::string_view kData = "../shared/data/";
constexpr Time kMarch = 1'709'251'200 * kSecond;  // 2024-03-01T00:00:00Z

std::int64_t core_seconds(const Trace& trace) {
  std::int64_t sum = 0;
  for (const Stage& stage : trace.stages) {
    if (trace.jobs[stage.job].recorded_end == kNever) continue;  // The facts are of jobs that ran to an end.
    sum += stage.duration / kSecond * ((stage.tasks * stage.size[kCpu] + 999) / 1000);
  }
  return sum;
}

std::string sacct(std::string_view id, std::string_view start, std::string_view size) {
  return fmt::format("{}|2024-03-01T00:00:00|{}|00:01:00|{}\n", id, start, size);
}
const char* const kSacctHeader = "JobID|Submit|Start|Elapsed|ReqNodes|NCPUS|ReqMem\n";
constexpr std::string_view kStarted = "2024-03-01T00:10:00";

TEST_CASE_FIXTURE(InputFixture, "a sacct job is one gang, which arrives when its hold ends") {
  inputs.hosts = {"2x:cpu=8,memory=16G,gpu=2"};
  const Trace trace = trace_of(
      "$ sacct -P\n"
      "jobid|JobName|State|User|Account|Partition|Submit|Eligible|Start|End|Elapsed|Timelimit|TotalCPU|AllocTRES|\n"
      "7_2|a|b|COMPLETED|ann|lab|gpu|2024-03-01T00:00:00|2024-03-01T00:01:00|2024-03-01T00:05:00|2024-03-01T00:15:00|"
      "08:00|1-00:00:00|40:00.000|cpu=8,gres/gpu=2,gres/gpumem=80G,mem=4G,node=2|\n");
  const Job& job = trace.jobs.at(0);
  CHECK((trace.id_of(job) == "7_2" && trace.names[job.name] == "a|b" && trace.names[job.user] == "ann"));
  CHECK((trace.names[job.project] == "lab" && trace.names[job.queue] == "gpu" && trace.dated));
  CHECK((job.submit == kMarch + kMinute && job.recorded_start == kMarch + 5 * kMinute));
  CHECK((job.recorded_end == kMarch + 15 * kMinute && job.held == kMinute));
  const Stage& stage = trace.stages.at(0);
  CHECK((stage.kind == StageKind::kGang && stage.tasks == 8 && stage.tasks_per_host == 4));
  CHECK((stage.duration == 8 * kMinute && stage.limit == kDay && stage.cpu_used == 625));
  CHECK(stage.size == Resources{512, 1000, 250});
  CHECK(load().settings->batch().policy() == "easy");
}

TEST_CASE_FIXTURE(InputFixture, "the documented sacct export needs no header") {
  const Trace trace = trace_of(
      fmt::format("1|ann|lab|main|{0}|{0}|{0}|2024-03-01T00:11:00|00:01:00|UNLIMITED|1|4|mem=4G|n1|a\n", kStarted));
  CHECK(
      (trace.stages.at(0).tasks == 4 && trace.stages[0].size[kMemory] == 1024 && trace.stages[0].duration == kMinute));
}

TEST_CASE_FIXTURE(InputFixture, "sacct's memory is for a CPU, a node or the job") {
  const Trace trace = trace_of(kSacctHeader + sacct("1", kStarted, "2|8|3000Mc") + sacct("2", kStarted, "2|8|1.5Gn") +
                               sacct("3", kStarted, "2|8|1T") + sacct("4", kStarted, "1|3|1024000K") +
                               sacct("5", kStarted, "1|1|0?") + sacct("6", kStarted, "1K|2K|1Gn"));
  const std::array expected{3000, 384, 131072, 333, 0, 512};
  for (std::size_t job = 0; job < expected.size(); ++job) CHECK(trace.stages.at(job).size[kMemory] == expected[job]);
  CHECK(trace.stages[5].tasks == 2048);
}

TEST_CASE_FIXTURE(InputFixture, "each run of a requeued job counts once, across exports that overlap") {
  const std::string again = sacct("1", "2024-03-01T00:20:00", "1|2|");
  inputs.traces = {write("a", kSacctHeader + sacct("1", kStarted, "1|1|") + sacct("1.0", kStarted, "1|1|") + again),
                   write("b", kSacctHeader + again + "2|x\n" + sacct("3_[1-9]", "None", "1|1|"))};
  const Trace trace = *load().trace;
  CHECK((trace.jobs.size() == 3 && stage_of(trace, "1@2").tasks == 2));
  for (const char* why : {"step", "repeats", "broken"}) {
    CHECK(counted(trace.imports.at(0).dropped, why) == 1);
  }
}

TEST_CASE_FIXTURE(InputFixture, "sacct exports of one cluster or partition each are noted as several") {
  const std::string header = "JobID|Submit|Start|Elapsed|NCPUS|Cluster|Partition\n";
  inputs.traces = {write("a", header + sacct("1", kStarted, "1|east|cpu")),
                   write("b", header + sacct("2", kStarted, "1|west|gpu"))};
  const Scenario scenario = load();
  CHECK(any_has(scenario.notes, "several clusters"));
  CHECK(any_has(scenario.notes, "which hosts each partition has"));
}

TEST_CASE_FIXTURE(InputFixture, "a sacct job in the hour that comes twice is kept") {
  inputs.timezone = "Europe/Berlin";
  const Trace trace = trace_of(kSacctHeader + sacct("1", "2024-10-27T02:30:00", "1|1|"));
  CHECK(trace.jobs.at(0).recorded_start == kMarch + 240 * kDay + 30 * kMinute);
}

TEST_CASE_FIXTURE(InputFixture, "sacct's typed GPUs, exact counts and clusters are told apart") {
  inputs.hosts = {"2x:cpu=8,memory=16G,gpu=2"};
  const Trace trace =
      trace_of("JobID|Submit|Start|Elapsed|NCPUS|Cluster|AllocTRES|AllocGRES\n" +
               sacct("1", kStarted, "4|a|gres/gpu:a100=1,gres/gpu:t4=2|") + sacct("1", kStarted, "1.02K|b|cpu=1024|"));
  CHECK((stage_of(trace, "1").size[2] == 750 && stage_of(trace, "1@2").tasks == 1024));
}

TEST_CASE_FIXTURE(InputFixture, "a sacct job that does not divide evenly keeps its nodes and totals") {
  inputs.hosts = {"2x:cpu=8,memory=16G,gpu=2"};
  const Trace trace = trace_of("JobID|Submit|Start|Elapsed|ReqNodes|NCPUS|ReqMem|TotalCPU|AllocTRES\n" +
                               sacct("1", kStarted, "8|9||00:04:30|cpu=9,gres/gpu=32,mem=900G") +
                               sacct("2", kStarted, "1|256|||gres/gpu=1,mem=4G") + sacct("3", kStarted, "2|3|1Gc||") +
                               sacct("4", kStarted, "2|3|1Gn||"));
  const Stage& uneven = stage_of(trace, "1");
  CHECK((uneven.tasks == 8 && uneven.tasks_per_host == 1 && uneven.cpu_used == 562));
  CHECK(uneven.size == Resources{115'200, 1125, 4000});
  CHECK((stage_of(trace, "2").tasks == 1 && stage_of(trace, "2").size == Resources{4096, 256'000, 1000}));
  CHECK(stage_of(trace, "3").size == Resources{1536, 1500});
  CHECK(stage_of(trace, "4").size == Resources{1024, 1500});
}

TEST_CASE_FIXTURE(InputFixture, "an old sacct export has a job's GPUs in AllocGRES, or a node's in ReqGRES") {
  inputs.hosts = {"2x:cpu=8,memory=16G,gpu=2"};
  const Trace trace = trace_of("JobID|Submit|Start|Elapsed|NNodes|NCPUS|AllocGRES|ReqGRES|AllocTRES\n" +
                               sacct("1", kStarted, "2|4|7696487:4|gpu:1|cpu=4") +
                               sacct("2", kStarted, "2|4||mic:1,PER_NODE:gpu:k80:1|") +
                               sacct("3", kStarted, "2|4|gpu:4||gres/gpu=2") + sacct("4", kStarted, "2|4|||"));
  const std::array expected{1000, 500, 500, 0};
  for (std::size_t job = 0; job < expected.size(); ++job) CHECK(trace.stages.at(job).size[2] == expected[job]);
}

TEST_CASE_FIXTURE(InputFixture, "a sacct export that a spreadsheet saved has its quotes undone") {
  const Trace trace = trace_of(
      "JobID,Submit,Start,Elapsed,NCPUS,GPU,JobName\n"
      R"(1,2024-03-01,2024-03-01,00:01:00,4,1,"a,""b""")"
      "\n");
  CHECK(trace.names[trace.jobs.at(0).name] == R"(a,"b")");
  CHECK(any_has(load().notes, "'GPU' is not read"));
}

TEST_CASE_FIXTURE(InputFixture, "a spreadsheet's dates in a sacct export are settled by a later day, or refused") {
  const std::string first = "JobID|Submit|Start|Elapsed|NCPUS\n1|01/03/2024 00:00|01/03/2024 00:05|00:01:00|4\n";
  CHECK(trace_of(first + "2|14/03/2024 10:00|14/03/2024 10:05|00:01:00|4\n").jobs.at(0).submit == kMarch);
  CHECK_REFUSED(trace_of(first + sacct("2", kStarted, "1")), "jobs.csv:2: ");
}

TEST_CASE_FIXTURE(InputFixture, "a file that is not what its flag wants is refused with the cause") {
  CHECK_REFUSED(trace_of("NODELIST CPUS\nn1 4\n"), "format sinfo; give it to --hosts");
  CHECK_REFUSED(trace_of("NODELIST,CPUS\nn[1-4],32\n"), "sinfo with commas");
  CHECK_REFUSED(trace_of(""), "this file is empty");
  CHECK_REFUSED(trace_of(R"([{"Event": "SparkListenerLogStart"}])"), "one event a line");
  CHECK_REFUSED(trace_of(R"({"weather": {}})"), "JSON of no known format");
  CHECK_REFUSED(trace_of("PK\3\4"), "this zip file is truncated");
}

TEST_CASE_FIXTURE(InputFixture, "a format that is named in capitals tells hosts from jobs too") {
  CHECK(lists_hosts("SINFO:" + write("nodes", "NODELIST CPUS\nn1 4\n")));
  CHECK(lists_hosts("CSV:" + write("hosts", "host,cpu\na,1\n")));
  CHECK_FALSE(lists_hosts("CSV:" + write("jobs", "job,submit,duration\na,0,1\n")));
}

TEST_CASE_FIXTURE(InputFixture, "a sacct export that cannot be replayed is refused with the cause") {
  CHECK_REFUSED(
      trace_of("JobID,Submit,Start,Elapsed,AllocTRES,JobName\n1,2024-03-01,2024-03-01,00:01:00,cpu=4,mem=1G,a\n"),
      "--delimiter");
  CHECK_REFUSED(trace_of("JobID|Start|End|NCPUS\n"), "no column Submit");
  CHECK_REFUSED(trace_of("   JobID  AllocCPUS   State\n-------- ---------- -------\n"), "--parsable2");
  CHECK_REFUSED(trace_of(kSacctHeader + sacct("1", kStarted, "1|1|") + "2|2024-03"), "looks truncated");
}

/// From the README beside the files.
struct Facts {
  std::string_view file;
  std::int64_t records, steps, not_run, broken, core_seconds;
};

TEST_CASE_FIXTURE(InputFixture, "the public sacct and lsb.acct logs give their known facts") {
  if (!std::filesystem::exists(kData)) return;
  // Of sacct, the README counts the jobs that were cancelled as they waited among those that ran 0 s. It leaves out
  // the job of ub-all-columns, whose lines have stray bars: 2 CPUs for 56 s. Of lsb.acct, it counts the slots that were
  // asked for: in eda-sites two jobs held one more, for 455 s and 1,016 s. v9-parallel has one job twice.
  for (const Facts& facts :
       {Facts{"sacct/xdmod-pozidriv.log.gz", 11704, 0, 1031, 0, 259143395},
        Facts{"sacct/xdmod-job-arrays.log", 6, 0, 0, 0, 398131200},
        Facts{"sacct/aws-sacct-output-v2.txt", 878, 395, 109, 0, 95925},
        Facts{"sacct/ub-all-columns.log", 7, 2, 0, 0, 112}, Facts{"sacct/aalto-steps.csv", 5, 3, 0, 0, 25610},
        Facts{"lsf/lsb.acct.16", 82, 0, 0, 0, 25619}, Facts{"lsf/lsb.acct.eda-sites", 10, 0, 0, 0, 692689 + 455 + 1016},
        Facts{"lsf/lsb.acct.never-started", 8, 0, 5, 0, 24695}, Facts{"lsf/lsb.acct.v7", 6, 0, 0, 1, 185},
        Facts{"lsf/lsb.acct.v9-parallel", 2, 0, 0, 0, 10334208 / 2}}) {
    CAPTURE(facts.file);
    inputs.traces = {fmt::format("{}{}", kData, facts.file)};
    const std::shared_ptr<const Trace> trace = load().trace;
    const Import& import = trace->imports.at(0);
    CHECK(import.kept + counted(import.dropped, "") == facts.records);
    CHECK(counted(import.dropped, "step") == facts.steps);
    const std::int64_t instant = import.format == "sacct" ? counted(import.guessed, "ran 0 s") : 0;
    const std::int64_t withdrawn = counted(import.dropped, "at submission") + counted(import.guessed, "as it waited");
    CHECK(counted(import.dropped, "never started") + withdrawn + instant == facts.not_run);
    CHECK(counted(import.dropped, "broken") == facts.broken);
    CHECK(counted(import.guessed, "no known layout") == 0);
    CHECK(core_seconds(*trace) == facts.core_seconds);
  }
}

TEST_CASE_FIXTURE(InputFixture, "the public logs give their known submissions, limits and spans") {
  if (!std::filesystem::exists(kData)) return;
  const auto read = [&](std::string_view file) {
    inputs.traces = {fmt::format("{}{}", kData, file)};
    return *load().trace;
  };
  const Trace parallel = read("lsf/lsb.acct.v9-parallel");  // Its script says -W 12:00 and span[ptile=16].
  CHECK((parallel.stages.at(0).limit == 12 * kHour && parallel.stages[0].tasks_per_host == 16));
  const Trace sites = read("lsf/lsb.acct.eda-sites");
  CHECK((stage_of(sites, "225017").limit == 28 * kDay && stage_of(sites, "225017").size[kMemory] == 4096));
  CHECK((stage_of(sites, "982457").tasks == 3 && stage_of(sites, "793595").size[kMemory] == 6144));
  CHECK((sites.jobs.front().submit == 1645578741 * kSecond && sites.jobs.back().submit == 1649241140 * kSecond));
  inputs.sets = {"traces.0.options.arrival=submit"};
  const Trace slurm = read("sacct/xdmod-pozidriv.log.gz");
  CHECK((slurm.jobs.front().submit == 1482356614 * kSecond && slurm.jobs.back().submit == 1483314569 * kSecond));
  CHECK(std::ranges::max(slurm.stages, {}, &Stage::tasks).tasks == 80);
}

TEST_CASE_FIXTURE(InputFixture, "the public batch logs give their known queues and widths") {
  if (!std::filesystem::exists(kData)) return;
  const auto queues = [&](std::string_view file, std::int32_t widest = 0) {
    inputs.traces = {fmt::format("{}{}", kData, file)};
    const Trace trace = *load().trace;
    if (widest > 0) CHECK(std::ranges::max(trace.stages, {}, &Stage::tasks).tasks == widest);
    std::map<std::string, int> jobs;
    for (const Job& job : trace.jobs) ++jobs[trace.names[job.queue]];
    return jobs;
  };
  using Jobs = std::map<std::string, int>;
  CHECK(queues("lsf/lsb.acct.16") == Jobs{{"sender", 82}});
  CHECK(queues("lsf/lsb.acct.eda-sites") ==
        Jobs{{"long", 3}, {"queue1", 2}, {"batchq", 2}, {"regression", 2}, {"batch", 1}});
  CHECK(queues("lsf/lsb.acct.v7") == Jobs{{"string3", 2}, {"string12", 2}, {"string9", 1}});
  CHECK(queues("lsf/lsb.acct.v9-parallel", 128) == Jobs{{"regular", 1}});
  CHECK(queues("sacct/xdmod-pozidriv.log.gz").size() == 7);
  CHECK(queues("sacct/xdmod-job-arrays.log", 256).size() == 1);
  CHECK(!queues("sacct/aws-sacct-output-v2.txt", 1).empty());
  CHECK(!queues("sacct/aalto-steps.csv", 2).empty());
}

/// Four slots for 100 s, with 200 s of CPU time and a peak of 8 MiB.
std::string job_finish(int id, std::string_view requirement, std::string_view version = "10.1") {
  const bool is_volclava = version == "22";
  const std::string tail =
      R"( "" "" 0 "" 0 "" -1 "" "" "" "" -1 "" "" 0 "" 0 "" "" 1 9 "x" 1 h1 1 0 2 3 600 0 7 "" "")";
  return fmt::format(
      R"("JOB_FINISH" "{}" 1700000130 {} 5 1073741824 4 1700000000 1700000010 0 1700000030 "ann" "short" "{}" "" "" )"
      R"({}"login" "/" "" "" "" "f" 1 "h9" 2 "3*h1" "h2" 64 20.0 "sim" "echo ""a b""" 150.0 50.0 )"
      R"(0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 "" "chip" 0 4 "" {}3 8192 0 "" ""{})"
      "\n",
      version, id, requirement, is_volclava ? R"("post" )" : "", is_volclava ? "" : R"("" )", is_volclava ? "" : tail);
}

TEST_CASE_FIXTURE(InputFixture, "an lsb.acct record is one gang, in either dialect") {
  const Trace trace = trace_of(job_finish(1, "span[ptile=2] rusage[swp=1:mem=4000]") +
                               job_finish(2, "span[hosts=1]", "22") + "\"JOB_RESIZE\" \"10.1\" 1\n");
  const Job& job = trace.jobs.at(0);
  CHECK((trace.id_of(job) == "1[3]" && trace.names[job.queue] == "short" && trace.names[job.project] == "chip"));
  CHECK((job.submit == 1'700'000'010'000 && job.recorded_start == 1'700'000'030'000));
  const Stage& first = stage_of(trace, "1[3]");
  CHECK((first.tasks == 4 && first.tasks_per_host == 2 && first.duration == 100'000 && first.limit == 600'000));
  CHECK((first.size == Resources{2000, 1000} && first.cpu_used == 500 && first.memory_used == 2));
  const Stage& second = stage_of(trace, "2[3]");
  CHECK((second.tasks_per_host == 4 && second.limit == kNever && second.size[kMemory] == 2));
  CHECK(counted(trace.imports.at(0).dropped, "not a JOB_FINISH") == 1);
  CHECK(load().settings->batch().policy() == "first-fit");
  CHECK_REFUSED(trace_of(job_finish(1, "") + job_finish(2, "").substr(0, 150)), "looks truncated");
}

TEST_CASE_FIXTURE(InputFixture, "options give lsb.acct's memory its unit and its scope") {
  inputs.sets = {"traces.0.options.memory_unit=GB", "traces.0.options.memory_per=slot",
                 "traces.0.options.reference_cpuf=10"};
  const Trace trace = trace_of(job_finish(1, "rusage[mem=2]") + job_finish(2, "rusage[mem=800MB/host] span[ptile=2]"));
  CHECK((trace.stages.at(0).size[kMemory] == 2048 && trace.stages.at(1).size[kMemory] == 400));
  CHECK(trace.stages[0].duration == 200'000);
}

TEST_CASE_FIXTURE(InputFixture, "lshosts gives the servers whose size is known") {
  inputs.hosts = {write("hosts",
                        "HOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES\n"
                        "a X86_64 Xeon 20.0 16 62.5G 2048M Yes (mg linux)\n"
                        "b X86_64 Xeon 10.0  8    16G     - Dyn ()\n"
                        "c UNKNOWN UNKNOWN 1.0 - - - Yes ()\n"
                        "d X86_64 Xeon 10.0  8    16G     - No ()\n")};
  const Scenario scenario = load();
  REQUIRE(scenario.cluster.hosts.size() == 2);
  CHECK(scenario.cluster.hosts[0].size == Resources{64000, 16000, 2048});
  CHECK((scenario.cluster.hosts[0].cpu_factor == 1 && any_has(scenario.notes, "differ in cpuf")));
  inputs.sets = {"hosts.0.options.reference_cpuf=10"};
  CHECK(load().cluster.hosts[0].cpu_factor == 2);
}

TEST_CASE_FIXTURE(InputFixture, "the public listings of LSF's hosts give their known facts") {
  if (!std::filesystem::exists(kData)) return;
  const auto read = [&](std::string_view file) {
    inputs.hosts = {fmt::format("{}lsf/{}.txt", kData, file)};
    return load().cluster.hosts;
  };
  CHECK(read("lshosts-custom-columns").at(0).size == Resources{16030, 4000, 81886});
  const std::vector<Host> hosts = read("lshosts-volclava");
  REQUIRE(hosts.size() == 3);
  CHECK((hosts[0].size[kMemory] == 32012 && hosts[2].size[kMemory] == 31993 && hosts[2].size[kCpu] == 4000));
  CHECK_REFUSED(read("lsload-custom-columns"), "output of lsload");
  CHECK_REFUSED(read("lsload-volclava"), "output of lsload");
}

TEST_CASE_FIXTURE(InputFixture, "sinfo gives each node once, in a group for each partition") {
  const auto read = [&](std::string_view text) {
    inputs.hosts = {write("nodes", text)};
    return load().cluster;
  };
  const Cluster cluster = read(
      "NODELIST|PARTITION|CPUS|MEMORY|GRES|STATE\n"
      "n[08-10,12]|main*|32|64000|(null)|idle\n"
      "n10|long|32|64000|(null)|idle\n"
      "g1|gpu|8|1000|gpu:a100:2(S:0,1),gpu:1,mps:100|down*\n");
  REQUIRE(cluster.hosts.size() == 5);
  CHECK((cluster.hosts[0].name == "n08" && cluster.hosts[2].groups == std::vector<std::string>{"main", "long"}));
  CHECK(cluster.hosts[4].size == Resources{1000, 8000, 3000});
  CHECK(read("Fri Mar 01 09:00:00 2024\nNODELIST NODES CPUS MEMORY REASON\nn1 1 4 900 Not responding\n").hosts.size() ==
        1);
  CHECK_REFUSED(read("PARTITION AVAIL NODES NODELIST\nmain up 2 n[1-2]\n"), "no column CPUS");
  CHECK_REFUSED(read("NODELIST CPUS\nn[1-2] 32+\n"), "several sizes");
  CHECK_REFUSED(read("NODELIST PARTITION CPUS\ncompute-no main 32\ncompute-no main 32\n"), "cut short");
  read("NODELIST CPUS GRES\ng2 64 gpu:nvidia_a100_80gb\n");
  CHECK(any_has(load().notes, "its GRES has no count"));
}

TEST_CASE_FIXTURE(InputFixture, "neither a row of totals nor an amount with a thousands mark makes a host") {
  inputs.hosts = {write("nodes", "NODELIST|CPUS|MEMORY\nn1|4|900\nn2|4|128.000\nTotal|8|128900\n")};
  const Scenario slurm = load();
  CHECK(slurm.cluster.hosts.size() == 1);
  CHECK(any_has(slurm.notes, "'128.000' is not a whole number"));
  CHECK(counted(slurm.host_imports.at(0).dropped, "totals") == 1);
  inputs.hosts = {write("nodes", "HOST_NAME ncpus maxmem\nn1 4 1G\nTOTAL 4 1G\n")};
  CHECK(load().cluster.hosts.size() == 1);
}

constexpr std::string_view kQueues = R"(# Two queues.
Begin Queue
QUEUE_NAME = short
PRIORITY   = 50   # urgent
RUNLIMIT   = 30 1:30
HOSTS      = both \
             ~host-1
PREEMPTION = PREEMPTIVE[long]
UJOB_LIMIT = 8
NICE       = 20
End Queue

begin queue
queue_name = long
HOSTS      = first
FAIRSHARE  = USER_SHARES[[ann, 10] [default, 2]]
mem        = 100/10
End Queue
)";
constexpr std::string_view kGroups =
    "GROUP_NAME HOSTS GROUP_ADMIN\nboth first/ host-2 gone ( - )\nfirst host-1 ( - )\n";

TEST_CASE_FIXTURE(InputFixture, "lsb.queues and bmgroup become queues and groups, each with its line") {
  inputs.configs = {write("lsb.queues", kQueues), write("groups", kGroups)};
  const Scenario scenario = load();
  const pb::Batch& batch = scenario.settings->batch();
  REQUIRE((batch.policy() == "first-fit" && batch.queues_size() == 2));
  const pb::BatchQueue& high = batch.queues(0);
  CHECK((high.priority() == 50 && high.default_limit() == "30m" && high.maximum_limit() == "90m"));
  CHECK((high.slots_per_user() == 8 && high.preempt() == "suspend" && !high.preemptable()));
  CHECK(hosts_in(scenario.cluster, high.groups(0)) == std::vector<HostId>{1});
  const pb::BatchQueue& low = batch.queues(1);
  CHECK(
      (low.priority() == 1 && low.preemptable() && low.groups(0) == "first" && low.thresholds().at("mem") == "100/10"));
  CHECK((low.fair_share().shares().at("ann") == "10" && low.fair_share().half_life() == "5419s"));
  CHECK(origin_of(*scenario.settings, "batch.queues.0.maximum_limit").text() == inputs.configs[0] + ":5");
  CHECK(origin_of(*scenario.settings, "host_groups.0").text() == inputs.configs[1] + ":3");
  CHECK((any_has(warnings, "lsb.queues:10: NICE is ignored") && any_has(warnings, "gone")));
}

TEST_CASE_FIXTURE(InputFixture, "lsb.queues may say SWAP for swp, and that use never fades") {
  inputs.configs = {
      write("lsb.queues",
            "Begin Queue\nQUEUE_NAME=a\nSWAP=200/30\nHIST_HOURS=0\nFAIRSHARE=USER_SHARES[[default,1]]\nEnd Queue\n")};
  const pb::BatchQueue queue = load().settings->batch().queues(0);
  CHECK((queue.thresholds().at("swp") == "200/30" && queue.fair_share().half_life() == "36500d"));
}

TEST_CASE_FIXTURE(InputFixture, "shares for a user who has no job are warned of") {
  inputs.scenario_file =
      write("run.yaml", "batch: {queues: [{name: q, fair_share: {shares: {alise: 2, bob: 3, default: 1}}}]}\n");
  trace_of("job,submit,duration,user\na,0,1,alice\nb,0,1,bob\n");
  CHECK(warnings.size() == 1);
  CHECK(any_has(warnings, "shares are not used; did you mean 'alice'?"));
}

TEST_CASE_FIXTURE(InputFixture, "a scenario's own settings win over LSF's files beside it") {
  inputs.configs = {write("lsb.queues", kQueues)};
  CHECK_REFUSED(load(), "bmgroup -w");
  inputs.configs = {write("cut", kQueues.substr(0, 44))};
  CHECK_REFUSED(load(), "no 'End Queue'");
  inputs.configs = {write("twice", "Begin Queue\nQUEUE_NAME=a\nEnd Queue\nBegin Queue\nQUEUE_NAME=a\nEnd Queue\n")};
  CHECK_REFUSED(load(), "twice:5: there is a queue 'a' already");
  inputs.configs.clear();
  static_cast<void>(write("groups", kGroups));
  inputs.scenario_file =
      write("run.yaml",
            "batch: {policy: easy, config: [lsb.queues, groups], queues: [{name: long, priority: 0}]}\n"
            "host_groups: [{name: mine, members: [both]}]\n");
  const Scenario scenario = load();
  const pb::Batch& batch = scenario.settings->batch();
  CHECK((batch.policy() == "easy" && batch.queues(0).priority() == 0 && batch.queues(0).groups(0) == "first"));
  CHECK(hosts_in(scenario.cluster, "mine").size() == 2);
}

}  // namespace
}  // namespace headroom
