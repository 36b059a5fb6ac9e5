#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "input_fixture.h"
#include "models/workload/anonymize.h"
#include "models/workload/generate.h"

namespace headroom {
namespace {

/// 200 jobs, one an hour, of two queues and four users.
struct Workload : InputFixture {
  Trace with(const std::vector<std::string>& settings) {
    std::string csv = "job,submit,queue,user,stage,after,duration,recorded_start\n";
    for (int job = 0; job < 200; ++job) {
      for (const char* stage : {"map,", "reduce,map"}) {
        csv += fmt::format("j{0},{1},{2},u{3},{4},60,{1}\n", job, job * 3600 + 60, job % 2 == 0 ? "prod" : "dev",
                           job % 4, stage);
      }
    }
    inputs.sets.clear();
    for (const std::string& setting : settings) inputs.sets.push_back("traces.0." + setting);
    return trace_of(csv);
  }
};

std::set<std::pair<std::string, Time>> submissions(const Trace& trace) {
  std::set<std::pair<std::string, Time>> found;
  for (const Job& job : trace.jobs) found.emplace(trace.id_of(job), job.submit);
  return found;
}

std::int64_t in_queue(const Trace& trace, const std::string& queue) {
  return std::ranges::count_if(trace.jobs, [&](const Job& job) { return trace.names[job.queue] == queue; });
}

}  // namespace

TEST_CASE_FIXTURE(Workload, "a window keeps its jobs, and those of its warm-up") {
  const Trace trace = with({"from=10h", "to=20h", "warm_up=2h"});
  CHECK(trace.jobs.size() == 12);
  CHECK(trace.id_of(0) == "j8");
  CHECK(std::ranges::count(trace.jobs, true, &Job::warm_up) == 2);
  CHECK_REFUSED(with({"from=300h"}), "no job is left");
}

TEST_CASE_FIXTURE(Workload, "filters and new names") {
  CHECK(with({"only.queues=prod", "except.users=u0"}).jobs.size() == 50);
  CHECK(with({"except.queues=dev", "except.users=u0"}).jobs.size() == 50);
  CHECK(with({"only.jobs=j1?"}).jobs.size() == 10);
  CHECK(in_queue(with({"rename_queues.dev=prod"}), "prod") == 200);
  CHECK_REFUSED(with({"only.queues=prood"}), "no job of this trace has 'prood'; did you mean 'prod'?");
  CHECK_REFUSED(with({"rename_queues.dev=test", "queue_load.dev=2"}), "no job of this trace has 'dev'");
}

TEST_CASE_FIXTURE(InputFixture, "brackets in a filter are plain text, and root. makes no other queue") {
  const auto kept = [&](const std::string& setting) {
    inputs.sets = {"traces.0." + setting};
    std::string ids;
    const Trace trace = trace_of("job,submit,duration,queue\n1[4],0,1,root.prod\n14,0,1,prod\n2,0,1,dev\n");
    for (const Job& job : trace.jobs) ids.append(trace.id_of(job)).append(" ");
    return ids;
  };
  CHECK(kept("except.jobs=1[4]") == "14 2 ");
  CHECK(kept("only.jobs=1[*]") == "1[4] ");
  for (const char* setting : {"except.queues=prod", "except.queues=root.prod", "queue_load.prod=0"})
    CHECK(kept(setting) == "2 ");
}

TEST_CASE_FIXTURE(InputFixture, "copies leave a quiet day quiet, and keep to the limits") {
  std::string csv = "job,submit,duration\nearly,0,1\n";
  for (int job = 0; job < 200; ++job) csv += fmt::format("j{},{},1\n", job, 10 * 86400 + job * 400);
  inputs.sets = {"traces.0.load=2"};
  const Trace trace = trace_of(csv);
  CHECK(std::ranges::count_if(trace.jobs, [](const Job& job) { return job.submit < 10 * kDay; }) == 2);
  inputs.sets = {"traces.0.load=1000"};
  CHECK_REFUSED(trace_of("job,submit,duration,tasks\na,0,1,10000000\n"), "past the limit of 2000000000 tasks");
}

TEST_CASE_FIXTURE(InputFixture, "a load multiplies the peak of a month, of a day and of an hour alike") {
  // One job an hour for 60 days. The 31st has ten an hour, and 09:00 on the 10th has 40 more in its first minute.
  std::string csv = "job,submit,duration\n";
  int jobs = 0;
  const auto add = [&](int seconds) { csv += fmt::format("j{},{},1\n", ++jobs, seconds); };
  for (int hour = 0; hour < 60 * 24; ++hour) {
    for (int job = 0; job < (hour / 24 == 30 ? 10 : 1); ++job) add(hour * 3600 + 1000 + job * 250);
  }
  for (int job = 0; job < 40; ++job) add((9 * 24 + 9) * 3600 + job);
  for (const double load : {0.5, 1.5, 2.0, 3.25}) {
    for (const char* seed : {"traces.0.seed=0", "traces.0.seed=1", "traces.0.seed=2"}) {
      CAPTURE(load);
      inputs.sets = {fmt::format("traces.0.load={}", load), seed};
      const Trace trace = trace_of(csv);
      const auto miss = [&](Time from, Time length, int before) {
        const auto within = [&](const Job& job) { return job.submit >= from && job.submit < from + length; };
        return std::abs(static_cast<double>(std::ranges::count_if(trace.jobs, within)) - load * before);
      };
      const double allowed = load == 2 ? 0 : 2;
      CHECK(miss(30 * kDay, kDay, 240) <= allowed);
      CHECK(miss(23 * kDay, kDay, 24) <= allowed);
      CHECK(miss(9 * kDay + 9 * kHour, kMinute, 40) <= 2);
    }
  }
}

TEST_CASE_FIXTURE(InputFixture, "a burst that many queues make together stays a burst") {
  std::string csv = "job,submit,duration,queue\nlast,7000,1,q0\n";
  for (int queue = 0; queue < 20; ++queue) csv += fmt::format("j{0},3600,1,q{0}\n", queue);
  inputs.sets = {"traces.0.load=2"};
  CHECK(std::ranges::count_if(trace_of(csv).jobs, [](const Job& job) { return job.submit < kHour + kSecond; }) == 40);
}

TEST_CASE_FIXTURE(Workload, "a higher load contains a lower one") {
  std::set<std::pair<std::string, Time>> lower;
  for (const auto& [load, jobs] : {std::pair{"0.3", 60}, {"1", 200}, {"1.2", 240}, {"1.5", 300}, {"3.1", 620}}) {
    const auto higher = submissions(with({std::string("load=") + load}));
    CHECK(higher.size() == jobs);
    CHECK(std::ranges::includes(higher, lower));
    lower = higher;
  }
  CHECK(submissions(with({"load=1.5", "seed=1"})) != submissions(with({"load=1.5"})));
  const Trace chosen = with({"queue_load.dev=2"});
  CHECK(in_queue(chosen, "dev") == 200);
  CHECK(in_queue(chosen, "prod") == 100);
}

TEST_CASE_FIXTURE(InputFixture, "small queues share the load between them") {
  std::string csv = "job,submit,duration,queue\n";
  for (int job = 0; job < 20; ++job) csv += fmt::format("j{},{},10,q{}\n", job, job * 100, job % 10);
  std::set<std::pair<std::string, Time>> lower;
  for (const auto& [load, jobs] : {std::pair{"0.8", 16}, {"1.2", 24}, {"1.25", 25}, {"1.5", 30}}) {
    inputs.sets = {std::string("traces.0.load=") + load};
    const Trace trace = trace_of(csv);
    CHECK(trace.jobs.size() == jobs);
    for (int queue = 0; queue < 10; ++queue)
      CHECK(std::abs(10 * in_queue(trace, fmt::format("q{}", queue)) - jobs) < 10);
    CHECK(std::ranges::includes(submissions(trace), lower));
    lower = submissions(trace);
  }
}

TEST_CASE_FIXTURE(Workload, "a seed or load_users that has no effect is pointed out") {
  const auto idle = [&](const std::vector<std::string>& settings) {
    with(settings);
    return std::ranges::count_if(load().notes,
                                 [](const std::string& note) { return note.find("no effect") != note.npos; });
  };
  CHECK(idle({"seed=3"}) == 1);
  CHECK(idle({"seed=3", "load_users=new", "queue_load.dev=0"}) == 2);
  CHECK(idle({"seed=3", "load_users=new", "load=0.5"}) == 1);
  CHECK(idle({"seed=3", "load_users=new", "load=2"}) == 0);
  CHECK(idle({"seed=3", "jitter=1m"}) == 0);
}

TEST_CASE_FIXTURE(Workload, "a copy is a whole job in the same hour, with no history") {
  const Trace trace = with({"load=2", "load_users=new"});
  for (const Job& job : trace.jobs) {
    if (!trace.id_of(job).ends_with("~2")) continue;
    CHECK(job.submit / kHour == std::stoi(std::string(trace.id_of(job).substr(1))));
    CHECK(trace.names[job.user].ends_with("~2"));
    CHECK((job.placed && job.recorded_start == kNever));
    CHECK(trace.after(trace.stages[job.stages.first + 1])[0] == job.stages.first);
  }
}

TEST_CASE_FIXTURE(Workload, "a choice of two words is read in any case") {
  CHECK(with({"placement=Recorded"}).jobs.at(0).placed);
  CHECK_FALSE(with({"placement=Rules"}).jobs.at(0).placed);
  CHECK_REFUSED(with({"placement=rule"}), "'rule' is not one of recorded, rules");
}

TEST_CASE_FIXTURE(Workload, "jitter keeps each user's order") {
  const Trace trace = with({"jitter=9h"});
  std::map<NameId, int> last;
  int moved = 0;
  for (const Job& job : trace.jobs) {
    const int number = std::stoi(std::string(trace.id_of(job).substr(1)));
    CHECK(std::exchange(last[job.user], number) <= number);
    CHECK(std::abs(job.submit - number * kHour - kMinute) <= 9 * kHour);
    moved += job.submit != number * kHour + kMinute ? 1 : 0;
  }
  CHECK(moved > 190);
}

TEST_CASE_FIXTURE(Workload, "no name is left in an anonymized trace") {
  const Trace trace = anonymized(with({"rename_queues.dev=root.secret.prod"}));
  const std::set<std::string> names(trace.names.begin(), trace.names.end());
  CHECK(names == std::set<std::string>{"", "queue1", "root.queue2.queue1", "stage1", "stage2", "user1", "user2",
                                       "user3", "user4"});
  CHECK(trace.id_of(0) == "job1");
}

TEST_CASE("a generated trace keeps to its spec and its seed") {
  const Trace trace = generate_trace("jobs=300,span=2h,queues=a+b,kind=gang,tasks=2:8,duration=1m:5m,seed=3");
  CHECK(in_queue(trace, "a") + in_queue(trace, "b") == 300);
  CHECK(trace.jobs.back().submit <= 2 * kHour);
  CHECK(std::ranges::min(trace.stages, {}, &Stage::tasks).tasks == 2);
  CHECK(std::ranges::max(trace.stages, {}, &Stage::tasks).tasks == 8);
  for (const Stage& stage : trace.stages)
    CHECK((stage.duration >= kMinute && stage.duration <= std::min(5 * kMinute, stage.limit)));
  CHECK(submissions(generate_trace("seed=1")) == submissions(generate_trace("seed=1")));
  CHECK(submissions(generate_trace("seed=1")) != submissions(generate_trace("seed=2")));
  CHECK_REFUSED(generate_trace("job=3"), "no option 'job'");
  CHECK_REFUSED(generate_trace("jobs=3,Jobs=4"), "'jobs' twice");
}

}  // namespace headroom
