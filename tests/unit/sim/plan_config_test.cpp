#include <doctest/doctest.h>

#include "plan_fixture.h"
#include "sim/plan/config/all_busy.h"

namespace headroom::testing {
namespace {

Story story_of(const std::string& consumers) {
  return plan_story("10x:ncpus=10,maxmem=1G", consumers, "j,0,x,1,1,1,0\n");
}

/// Of the consumers as they are declared, in cores.
std::vector<std::int64_t> all_busy(const std::string& consumers) {
  Replay run(story_of(consumers));
  std::vector<std::int64_t> cores;
  for (const Resources& held : plan::held_when_all_busy(plan::Configuration(run.scenario, run.warnings), 0)) {
    cores.push_back(held[kCpu] / 1000);
  }
  return {cores.begin() + 2, cores.end()};
}

void check_refused(const std::string& consumers, const char* words) {
  CHECK_THROWS_WITH_AS(Replay(story_of(consumers)), doctest::Contains(words), InputError);
}

}  // namespace

TEST_CASE("what each consumer would hold if all were busy") {
  using Cores = std::vector<std::int64_t>;
  CHECK(all_busy("{name: A, owned: {ncpus: 40}, consumers: [{name: a1, owned: {ncpus: 10}}, {name: a2, owned: {ncpus: "
                 "20}}]}, {name: B}") == Cores{70, 30, 40, 30});
  CHECK(all_busy("{name: a, priority: 1, limit: {cpu: 50}}, {name: b}, {name: c}, {name: d, ratio: 3}") ==
        Cores{50, 10, 10, 30});
  CHECK(all_busy("{name: a, ratio: 0, owned_hosts: {all: 30%}}, {name: b, limit: {cpu: 10}}, {name: c}") ==
        Cores{30, 10, 60});
}

TEST_CASE("a tree that owns or reserves more than there is is refused") {
  check_refused("{name: a, owned: {ncpus: 60}}, {name: b, owned: {ncpus: 50%}}",
                "own 110 cores, but its hosts have only 100 cores");
  check_refused("{name: a, owned: {cpu: 5}, consumers: [{name: b, owned: {cpu: 6}}]}",
                "its children own 6 cores, but it owns only 5");
  check_refused("{name: a, owned: {cpu: 5}, reserved: {cpu: 6}}", "it reserves 6 cores, but owns only 5");
  check_refused("{name: a, owned_hosts: {all: 6}}, {name: b, owned_hosts: {all: 5}}", "only 4 have no owner");
  check_refused("{name: a, owned: {cpu: 60}}, {name: b, windows: [{from: 22:00, to: 6:00, owned: {cpu: 41}}]}",
                "from 22:00 to 06:00");
}

TEST_CASE("owners of more than 63 bits can count are refused") {
  std::string consumers = "{name: x}";
  for (int owner = 0; owner < 1000; ++owner)
    consumers += ", {owned: {cpu: 100%}, name: o" + std::to_string(owner) + "}";
  const Story story = plan_story("100000x:ncpus=100000000,maxmem=1G", consumers, "j,0,x,1,1,1,0\n");
  CHECK_THROWS_WITH_AS(Replay{story}, doctest::Contains("own at least 1000000000000000 cores, but its hosts have only"),
                       InputError);
}

TEST_CASE("a setting that would come to nothing is refused or warned of") {
  check_refused("{name: a, owned: {cpu: 5}, reserved: {maxmem: 50%}}", "50% is a part of what it owns, and it owns no");
  check_refused("{name: a, owned_hosts: {all: 9%}}", "rounds down to no host");
  check_refused("{name: a, slot: {cpu: 0}}", "a slot needs more than 0");
  const auto warnings = [](const std::string& consumers) {
    std::string all;
    for (const std::string& warning : Replay(story_of(consumers)).warnings) all += warning;
    return all;
  };
  CHECK(warnings("{name: x, slot: {cpu: 11}}").find("no host of the plan has the 11 cores") != std::string::npos);
  CHECK(warnings("{name: P, pool_grace: 29s, consumers: [{name: x}]}").find("no leaf may use") != std::string::npos);
  CHECK(warnings("{name: P, pool_grace: 30s, consumers: [{name: x, slot: {cpu: 10}}]}").empty());
  CHECK(warnings("{name: x, reserved: {cpu: 50%}, windows: [{from: 8, to: 9, owned: {cpu: 4}}]}").empty());
}

TEST_CASE("a plan's faults are named with their place") {
  check_refused("{name: a, priority: 11}",
                "scenario.yaml:3: plans.main.consumers.a.priority: 11 is not between 1 and 10");
  check_refused("{name: a, owned: {gpu: 1}}", "no host has any 'gpu'");
  check_refused("{name: a}, {name: a}", "a sibling has this name too");
  check_refused("{name: a b}", "it needs a name");
  check_refused("{name: a, placement: balance}", "did you mean 'balanced'?");
  check_refused("{name: a, group_preference: {fast: 1}}", "the plan has no such group");
  check_refused("{name: a, windows: [{from: 8:75, to: 9}]}", "windows.0.from");
}

TEST_CASE("slots and overcommit cannot take an amount past its limit") {
  // A slot is 10^10 MiB, which no host has, so a job that is within the limits is only rejected.
  const auto with_slots = [](const std::string& jobs) {
    return plan_story("1x:cpu=10,memory=1GiB", "{name: x}", jobs, "slot: {memory: 10000000000MiB},");
  };
  const std::string largest = "j,0,x,10000000,1,10,0\n";  // 10^7 tasks of 10^11 MiB.
  CHECK(Replay(with_slots(largest)).job("j").state == JobState::kRejected);
  CHECK_THROWS_WITH_AS(Replay(with_slots(largest + "k,0,x,1,1,1,0\n")),
                       doctest::Contains("past the limit of 10^18 MiB"), InputError);
  CHECK_THROWS_WITH_AS(Replay(with_slots("j,0,x,1,1,11,0\n")), doctest::Contains("plans.main.slot = "), InputError);

  const auto overcommitted = [](const std::string& ratio) {
    return plan_story("1x:cpu=1000000,memory=1GiB", "{name: x}", "j,0,x,1,1,100000000,0\n",
                      "overcommit: {cpu: " + ratio + "},");
  };
  CHECK(Replay(overcommitted("100")).job("j").state == JobState::kFinished);
  CHECK_THROWS_WITH_AS(Replay(overcommitted("101")), doctest::Contains("with overcommit, the cpu"), InputError);
}

}  // namespace headroom::testing
