// Who gets what in a plan. The figures are worked by hand, or are those of the DRF and H-DRF papers.

#include <doctest/doctest.h>

#include "plan_fixture.h"

namespace headroom::testing {
namespace {

using Counts = std::vector<int>;

/// What each leaf holds when all want more than there is. A unit is written `LEAF`, `CPU,MEMORY`.
Counts division(const std::string& hosts, const std::string& consumers,
                const std::vector<std::pair<std::string, std::string>>& units) {
  std::string jobs;
  for (const auto& [leaf, size] : units) jobs += fmt::format("{0},0,{0},300,100,{1}\n", leaf, size);
  const Replay run(plan_story(hosts, consumers, jobs));
  Counts counts;
  for (const auto& [leaf, size] : units) counts.push_back(running(run, leaf, 99));
  return counts;
}

Counts in_cores(const std::string& consumers, const std::vector<std::string>& leaves) {
  std::vector<std::pair<std::string, std::string>> units;
  units.reserve(leaves.size());
  for (const std::string& leaf : leaves) units.emplace_back(leaf, "1,0");
  return division("10x:ncpus=10", consumers, units);
}

Counts on_three_hosts(const Replay& run, const std::string& job) {
  return {running(run, job, 5, 0), running(run, job, 5, 1), running(run, job, 5, 2)};
}

constexpr const char* kTwoLevels = "{name: n1}, {name: n2, consumers: [{name: n21}, {name: n22}]}";

}  // namespace

TEST_CASE("ownership, then the private pool, then the public pool") {
  const std::string tree = R"({name: A, owned: {ncpus: 40}, consumers: [
      {name: a1, owned: {ncpus: 10}, reserved: {ncpus: 4}}, {name: a2, owned: {ncpus: 20}, reserved: {ncpus: 100%}}]},
      {name: B})";
  CHECK(in_cores(tree, {"a1", "a2", "B"}) == Counts{30, 40, 30});
  CHECK(in_cores(tree, {"a1", "B"}) == Counts{50, 30});
  CHECK(in_cores(tree, {"a2", "B"}) == Counts{66, 30});
  CHECK(in_cores(tree, {"B"}) == Counts{76});
}

TEST_CASE("a lower priority gets only what the higher ones leave") {
  const std::string tree = R"({name: a, priority: 1}, {name: b, priority: 1, ratio: 3},
      {name: c, priority: 2}, {name: d, priority: 2}, {name: e, priority: 2, ratio: 3})";
  CHECK(in_cores(tree, {"a", "b", "c", "d", "e"}) == Counts{25, 75, 0, 0, 0});
  CHECK(in_cores(tree, {"c", "d", "e"}) == Counts{20, 20, 60});
}

TEST_CASE("a limit caps a subtree, and a ratio of 0 keeps a consumer to what it owns") {
  CHECK(in_cores("{name: A, limit: {ncpus: 30%}, consumers: [{name: a}, {name: b, ratio: 2}]}, {name: c}",
                 {"a", "b", "c"}) == Counts{10, 20, 70});
  CHECK(in_cores("{name: a, ratio: 0, owned_hosts: {all: 2}}", {"a"}) == Counts{20});
}

TEST_CASE("a gate keeps idle room from those who are slow to give it back") {
  const std::string borrowers = ", {name: quick, reclaim_grace: 10s}, {name: slow, reclaim_grace: 11s}";
  const std::string lender = "{name: owner, owned: {ncpus: 60}, lendout_grace: 10s}";
  CHECK(in_cores(lender + borrowers, {"quick"}) == Counts{100});
  CHECK(in_cores(lender + borrowers, {"slow"}) == Counts{40});
  const std::string pool = "{name: P, owned: {ncpus: 70}, pool_grace: 10s, consumers: [{name: p}]}";
  CHECK(in_cores(pool + borrowers, {"slow"}) == Counts{30});
  const Replay run(plan_story("1x:ncpus=10", "{name: a, owned: {ncpus: 3}}", "a,0,a,10,100,1,0\n", "pool_grace: 29s,"));
  CHECK(running(run, "a", 0) == 3);
}

TEST_CASE("dominant resource fairness") {
  CHECK(division("1x:cpu=9,memory=18", "{name: A}, {name: B}", {{"A", "1,4"}, {"B", "3,1"}}) == Counts{3, 2});
  CHECK(division("1x:cpu=90,memory=180", "{name: A, ratio: 2}, {name: B}", {{"A", "1,4"}, {"B", "3,1"}}) ==
        Counts{41, 16});
}

TEST_CASE("hierarchical dominant resource fairness") {
  CHECK(division("1x:cpu=10,memory=10", kTwoLevels, {{"n1", "0,1"}, {"n21", "1,0"}, {"n22", "0,1"}}) ==
        Counts{5, 10, 5});
  CHECK(division("1x:cpu=10,memory=10", kTwoLevels, {{"n1", "1,1"}, {"n21", "1,0"}, {"n22", "0,1"}}) ==
        Counts{5, 5, 5});
  CHECK(division("1x:cpu=30,memory=30", kTwoLevels, {{"n1", "1,1"}, {"n21", "1,0"}, {"n22", "0,1"}}) ==
        Counts{15, 15, 15});
  CHECK(division("1x:cpu=30,memory=30",
                 "{name: n1}, {name: n2}, {name: n3, consumers: [{name: n31}, {name: n32}]}, {name: n4}",
                 {{"n1", "1,0"}, {"n2", "1,0"}, {"n31", "1,0"}, {"n32", "0,1"}, {"n4", "0,1"}}) ==
        Counts{10, 10, 10, 15, 15});
}

TEST_CASE("a leaf does not starve as its tasks turn over while its sibling holds every core") {
  // n22's tasks end one at a time. The grace is too long for reclaim to put anything right.
  const std::string jobs =
      "n1,0,n1,20,1000,0,1\nn21,0,n21,20,1000,1,0\nn22,0,n22,10,10 20 30 40 50 900 900 900 900 900,0,1\n";
  const Replay run(plan_story("1x:cpu=10,gpu=10", kTwoLevels, jobs, "reclaim_grace: 1h,",
                              "job,submit,queue,tasks,duration,cpu,gpu\n"));
  for (const Time seconds : {0, 10, 20, 30, 40, 50}) {
    CHECK(Counts{running(run, "n1", seconds), running(run, "n21", seconds), running(run, "n22", seconds)} ==
          Counts{5, 10, 5});
  }
}

TEST_CASE("stacked, balanced and exclusive placement") {
  const auto run = [](const std::string& placement) {
    return plan_story("3x:ncpus=8", "{name: A}, {name: B}", "A,0,A,5,10,1,0\nB,1,B,6,10,1,0\n",
                      "placement: " + placement + ",");
  };
  const Replay stacked(run("stacked"));
  CHECK(on_three_hosts(stacked, "A") == Counts{5, 0, 0});
  CHECK(on_three_hosts(stacked, "B") == Counts{3, 3, 0});
  const Replay balanced(run("balanced"));
  CHECK(on_three_hosts(balanced, "A") == Counts{2, 2, 1});
  CHECK(on_three_hosts(balanced, "B") == Counts{2, 2, 2});
  const Replay exclusive(run("exclusive"));
  CHECK(on_three_hosts(exclusive, "A") == Counts{5, 0, 0});
  CHECK(on_three_hosts(exclusive, "B") == Counts{0, 6, 0});
}

TEST_CASE("fractions, zeros, overcommit and slots") {
  const std::string host = "1x:ncpus=8,maxmem=16000";
  CHECK(division(host, "{name: a}", {{"a", "4,250"}}) == Counts{2});
  CHECK(division(host, "{name: a}", {{"a", "0.5,4000"}}) == Counts{4});
  CHECK(division(host, "{name: a}", {{"a", "0,250"}}) == Counts{64});
  CHECK(running(Replay(plan_story(host, "{name: a}", "a,0,a,99,9,1,0\n", "overcommit: {ncpus: 1.5},")), "a", 0) == 12);
  CHECK(division(host, "{name: a, slot: {ncpus: 0.5, maxmem: 1600}}", {{"a", "2,0"}}) == Counts{5});
}

TEST_CASE("each plan has its own hosts, and a consumer fills its preferred group first") {
  const Replay run(Story{R"(
hosts: [{name: old, resources: {cpu: 4}, group: old}, {name: new, resources: {cpu: 4}, group: new},
        {name: gpu, resources: {cpu: 4}, group: gpu}]
plans:
  - {name: cpu, groups: [old, new], consumers: [{name: a, group_preference: {new: 1}}]}
  - {name: gpu, groups: [gpu], consumers: [{name: a}]}
)",
                         std::string(kPlanColumns) + "x,0,cpu.a,5,9,1,0\ny,0,/gpu/a,5,9,1,0\nz,0,a,1,9,1,0\n"});
  CHECK(on_three_hosts(run, "x") == Counts{1, 4, 0});
  CHECK(on_three_hosts(run, "y") == Counts{0, 0, 4});
  CHECK(run.reason("z") == "'a' may be root.cpu.a or root.gpu.a; give more of its path");
  CHECK(run.at(0, "root.cpu.a").state.used[kCpu] == 5000);
  CHECK(run.at(0, "root.gpu").state.pending[kCpu] == 1000);
}

}  // namespace headroom::testing
