#include <fmt/format.h>

#include "models/values/host_groups.h"
#include "proto/scenario.pb.h"
#include "unit/models/batch_log_fixture.h"

namespace headroom {
namespace {

/// A record of LSF 10.1, of a job that was submitted at 1,700,000,000 and ended 1,100 s later.
struct Finish {
  int id = 1;
  std::string requirement;
  std::string effective;
  std::vector<std::string> hosts{"h1"};
  std::vector<std::string> allocated;
  int peak_mib = 1000;
  int run_time = 1000;
  int ineligible = -1;
  int begin = 0;
  std::string name = "sim";
  std::string command = "run";
  std::string description;

  [[nodiscard]] std::string text() const {
    const auto list = [](const std::vector<std::string>& names) {
      return fmt::format(R"({} "{}")", names.size(), fmt::join(names, R"(" ")"));
    };
    return fmt::format(
        R"("JOB_FINISH" "10.1" 1700001100 {} 5 0 1 1700000000 {} 0 1700000100 "ann" "short" "{}" "" "" "login" "/" "" )"
        R"("" "" "f" 0 {} 64 20.0 "{}" "{}" 250.000000 0.000000 0 0 -1 0 0 0 0 0 0 0 -1 0 0 0 0 0 -1 "" "chip" 0 1 "" )"
        R"("" 0 {} 0 "" "" "" "" 0 "" 0 "" -1 "" "" "" "" -1 "" "" 0 "" 0 "" "{}" 0 0 600 0 0 "{}" "" -1 "" -1 0 "" 0 )"
        R"(0 "" {} "/" 0 "" 0.0 0.00 0.00 0.00 0.00 {} {} 0 0 0)"
        "\n",
        id, begin, requirement, list(hosts), name, command, peak_mib * 1024LL, description, effective, run_time,
        list(allocated.empty() ? hosts : allocated), ineligible);
  }
};

struct LsfFixture : InputFixture {
  LsfFixture() { inputs.hosts = {"2x:cpu=8,memory=16G,gpu=2"}; }

  /// Such as `8 of 4000`: the tasks of each stage, and the MiB of one.
  std::string sizes_in(const std::string& log) {
    std::vector<std::string> stages;
    for (const Stage& stage : trace_of(log).stages)
      stages.push_back(fmt::format("{} of {}", stage.tasks, stage.size[kMemory]));
    return fmt::format("{}", fmt::join(stages, ", "));
  }
  std::string sizes(const Finish& record) { return sizes_in(record.text()); }
};

const std::vector<std::string> kFourPairs{"2*a", "2*b", "c", "c", "2*d"};

TEST_CASE_FIXTURE(LsfFixture, "LSF reserves memory on each host, unless the request says otherwise") {
  CHECK(sizes({.requirement = "span[ptile=2] rusage[mem=8000]", .hosts = kFourPairs}) == "8 of 4000");
  CHECK(sizes({.requirement = "rusage[mem=8000]", .hosts = {"3*a", "4*b", "a"}}) == "8 of 2000");
  CHECK(sizes({.requirement = "rusage[mem=8GB/job]", .hosts = kFourPairs}) == "8 of 1024");
  CHECK(sizes({.requirement = "rusage[mem=500]", .effective = "rusage[mem=500.00/task]", .hosts = kFourPairs}) ==
        "8 of 500");
  const Trace uneven =
      trace_of(Finish{.requirement = "span[ptile=4] rusage[mem=8000:ngpus_physical=2]", .hosts = {"4*a", "b"}}.text());
  CHECK((uneven.stages.at(0).tasks == 2 && uneven.stages[0].tasks_per_host == 1));
  CHECK(uneven.stages[0].size == Resources{8000, 2500, 2000});
}

TEST_CASE_FIXTURE(LsfFixture, "the unit of LSF's memory is the one that fits what most jobs used") {
  const auto job = [](int id, int number, int peak_mib) {
    return Finish{.id = id, .requirement = fmt::format("rusage[mem={}]", number), .peak_mib = peak_mib}.text();
  };
  CHECK(sizes_in(job(1, 10240, 1) + job(2, 6291456, 2932) + job(3, 524288, 300)) == "1 of 10, 1 of 6144, 1 of 512");
  CHECK(any_has(load().notes, "is taken as KB"));
  CHECK(sizes_in(job(1, 4, 3000) + job(2, 16, 1)) == "1 of 4096, 1 of 16384");
  // A large job that failed at once, and one that asked for too little, change nothing.
  CHECK(sizes_in(job(1, 2000000, 5) + job(2, 100, 9000) + job(3, 4000, 3000)) == "1 of 2000000, 1 of 100, 1 of 4000");
  CHECK(sizes_in(job(1, 256000, 1)) == "1 of 256000");
}

TEST_CASE_FIXTURE(LsfFixture, "LSF's files give memory its unit, its scope and a queue's default") {
  static_cast<void>(write("lsb.queues", "Begin Queue\nQUEUE_NAME=short\nRES_REQ=rusage[mem=3]\nEnd Queue\n"));
  static_cast<void>(
      write("lsb.params",
            "Begin Parameters\nRESOURCE_RESERVE_PER_TASK=y\nDEFAULT_QUEUE=short other\nMAX_JOBID=9\nEnd Parameters\n"));
  const std::string conf = write("lsf.conf", "# Units\nLSF_UNIT_FOR_LIMITS=\"GB\"\n");
  inputs.configs = {folder};
  const std::string log =
      Finish{.requirement = "rusage[mem=2]", .hosts = {"2*a"}, .peak_mib = 1}.text() + Finish{.id = 2}.text();
  CHECK(sizes_in(log) == "2 of 2048, 1 of 3072");
  CHECK(load().settings->batch().default_queue() == "short");
  CHECK(any_has(warnings, "lsb.params: these keys are ignored: MAX_JOBID"));
  ScenarioLoader loader;
  pb::Scenario stored = *load().settings;
  CHECK(loader.load(stored, warnings).trace->stages.at(0).size[kMemory] == 2048);
  stored.mutable_batch()->set_memory_per("job");
  CHECK(loader.load(stored, warnings).trace->stages.at(0).size[kMemory] == 1024);
  inputs.configs = {conf};
  CHECK(sizes_in(log) == "2 of 1024, 1 of 1000");
  inputs.configs = {write("lsf.conf", "LSF_UNIT_FOR_LIMITS=pages\n")};
  CHECK_REFUSED(load(), "lsf.conf:1: LSF_UNIT_FOR_LIMITS: 'pages' is not KB");
}

TEST_CASE_FIXTURE(LsfFixture, "an LSF job has the alternative that it got") {
  const std::string got = "select[a || b] rusage[mem=8000.00] ";
  CHECK(sizes({.requirement = "rusage[mem=64000 || mem=8000]", .effective = got}) == "1 of 8000");
  CHECK(sizes({.requirement = "{rusage[mem=64000]} || {rusage[mem=8000]}@5", .effective = got}) == "1 of 8000");
  CHECK(sizes({.requirement = "{1*{rusage[mem=9]} + 1*{}} || {rusage[mem=8000]}", .effective = got}) == "1 of 8000");
  CHECK(sizes({.requirement = "rusage[mem=64000 || licence=1]", .effective = "rusage[licence=1]"}) == "1 of 1000");
  CHECK(sizes({.requirement = "select[a || b || c] rusage[mem=2GB]", .effective = got}) == "1 of 2048");
  CHECK(!any_has(load().notes, "alternative"));
  CHECK(sizes({.requirement = "rusage[mem=6000 || mem=8000]"}) == "1 of 6000");
  CHECK(any_has(load().notes, "which of its alternative requirements"));
}

TEST_CASE_FIXTURE(LsfFixture, "each term of a compound requirement is a stage") {
  const std::vector<std::string> hosts{"a", "4*b", "4*c"};
  const std::string compound = "1*{rusage[mem=64000]} + 8*{span[ptile=4] rusage[mem=1000]}";
  CHECK(sizes({.requirement = compound, .hosts = hosts}) == "1 of 64000, 8 of 250");
  CHECK(load().trace->stages.at(1).tasks_per_host == 4);
  CHECK(sizes({.effective = "select[x] " + compound, .hosts = hosts}) == "1 of 64000, 8 of 250");
  CHECK(sizes({.requirement = "5 * {rusage[mem=500]} + {rusage[mem=1G/task]}", .hosts = hosts}) ==
        "5 of 200, 4 of 1024");
  CHECK((load().trace->jobs.size() == 1 && any_has(load().notes, "compound")));
}

TEST_CASE_FIXTURE(LsfFixture, "an LSF job holds the slots that it held, for the time that it ran") {
  const Trace trace = trace_of(Finish{.hosts = {"12*a", "4*b"}}.text() +
                               Finish{.id = 2, .hosts = {"a", "b"}, .allocated = {"8*a", "8*b"}}.text() +
                               Finish{.id = 3, .run_time = 500}.text() + Finish{.id = 4, .run_time = 0}.text());
  CHECK((stage_of(trace, "1").tasks == 16 && stage_of(trace, "1").size[kCpu] == 1000));
  CHECK((stage_of(trace, "2").tasks == 2 && stage_of(trace, "2").size[kCpu] == 8000));
  CHECK((stage_of(trace, "3").duration == 500 * kSecond && stage_of(trace, "3").cpu_used == 500));
  CHECK(stage_of(trace, "4").duration == 1000 * kSecond);
}

TEST_CASE_FIXTURE(LsfFixture, "a record of LSF may end before any of the fields that versions 9 and 10 added") {
  const std::string whole = Finish{.run_time = 777}.text();
  const std::size_t run_time = whole.find(" 777 ");
  for (std::size_t end = whole.find(R"( "" -1 "" -1 0)"); end != whole.npos; end = whole.find(' ', end + 1)) {
    CAPTURE(end);
    const Trace trace = trace_of(whole.substr(0, end) + "\n");
    CHECK(stage_of(trace, "1").duration == (end > run_time ? 777 : 1000) * kSecond);
    CHECK(stage_of(trace, "1").limit == 600 * kSecond);
  }
}

TEST_CASE_FIXTURE(LsfFixture, "an LSF job arrives when its hold ends") {
  const Trace trace = trace_of(Finish{.ineligible = 30}.text() + Finish{.id = 2, .begin = 1'700'000'060}.text());
  CHECK((trace.jobs.at(0).submit == 1'700'000'030'000 && trace.jobs.at(1).submit == 1'700'000'060'000));
  CHECK((trace.jobs[0].held == 30 * kSecond && trace.jobs[1].held == kMinute));
}

TEST_CASE_FIXTURE(LsfFixture, "no LSF job is lost to its name, command or description") {
  const std::vector<std::pair<std::string, std::string>> texts{{"a\nb", "a\nb"},
                                                               {"a\n\n#b\n", "a\n\n#b\n"},
                                                               {R"(say ""hi"" 1)", R"(say "hi" 1)"},
                                                               {R"(say "hi" now)", R"(say "hi" now)"},
                                                               {R"(5")", R"(5")"},
                                                               {"\"\"a\"\"\n\"\"b", "\"a\"\n\"b"}};
  for (const auto& [written, typed] : texts) {
    CAPTURE(written);
    const Trace trace = trace_of(Finish{.name = written}.text() + Finish{.id = 2, .command = written}.text() +
                                 Finish{.id = 3, .run_time = 5, .description = "x\ny"}.text());
    REQUIRE((trace.jobs.size() == 3 && trace.imports.at(0).dropped.empty()));
    CHECK((trace.names[trace.jobs[0].name] == typed && stage_of(trace, "2").limit == 600 * kSecond));
    CHECK(stage_of(trace, "3").duration == 5 * kSecond);
  }
  const std::string whole = Finish{}.text();
  const Trace cut = trace_of(whole.substr(0, whole.find("sim")) + "\n" + Finish{.id = 2}.text());
  CHECK((cut.jobs.size() == 1 && counted(cut.imports.at(0).dropped, "broken") == 1));
}

TEST_CASE_FIXTURE(LsfFixture, "a job counts once though two archives of lsb.acct tell of it") {
  inputs.traces = {write("lsb.acct.1", Finish{}.text() + Finish{.id = 2}.text()),
                   write("lsb.acct", Finish{.id = 2, .command = "edited"}.text() + Finish{.id = 3}.text())};
  CHECK(load().trace->jobs.size() == 3);
}

TEST_CASE_FIXTURE(LsfFixture, "lsb.queues gives slot limits, and queues with no hosts here") {
  inputs.configs = {
      write("lsb.queues",
            "Begin Queue\nQUEUE_NAME=a\nQJOB_LIMIT=60\nHJOB_LIMIT=2\nPJOB_LIMIT=0.5\nHOSTS=all allremote\nEnd Queue\n"
            "Begin Queue\nQUEUE_NAME=b\nHOSTS=none\nEnd Queue\n"
            "Begin Queue\nQUEUE_NAME=c\nHOSTS=all@cloud\nEnd Queue\n"
            "Begin Queue\nQUEUE_NAME=d\nHOSTS=burst\nEnd Queue\n"),
      write("groups", "GROUP_NAME HOSTS\nburst -\n")};
  const pb::Batch batch = load().settings->batch();
  const pb::BatchQueue& first = batch.queues(0);
  CHECK(
      (first.slots() == 60 && first.slots_per_host() == 2 && first.slots_per_core() == 0.5 && first.groups().empty()));
  for (const int queue : {1, 2, 3}) CHECK(batch.queues(queue).groups(0) == kNoHosts);
  CHECK((warnings.size() == 1 && any_has(warnings, "burst")));
}

}  // namespace
}  // namespace headroom
