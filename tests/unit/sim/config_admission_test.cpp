#include <doctest/doctest.h>

#include "proto/scenario.pb.h"
#include "sim/capacity/routing/admission.h"
#include "unit/sim/config_fixture.h"

namespace headroom::capacity::fixture {
namespace {

struct Counts final : JobCounts {
  std::int64_t cluster = 0;
  std::int64_t leaf = 0;
  std::int64_t user = 0;
  [[nodiscard]] std::int64_t in_cluster() const override { return cluster; }
  [[nodiscard]] std::int64_t in_leaf(QueueId /*leaf*/) const override { return leaf; }
  [[nodiscard]] std::int64_t of_user(QueueId /*leaf*/, NameId /*user*/) const override { return user; }
};

constexpr NameId kGpu = 3;

/// One job of ann's.
struct Submission {
  std::string keys;
  std::string queue = "a";
  std::vector<Stage> stages{{.size = {1024, 1000}}};
  std::optional<std::int32_t> priority;
  Counts counts;
  Cluster cluster = one_host();

  [[nodiscard]] Verdict verdict() const {
    Trace trace{.names = {"", "ann", queue, "gpu"}};
    for (const Stage& stage : stages) trace.stages.push_back(stage);
    trace.jobs = {{.user = 1, .queue = 2, .priority = priority, .stages = {0, static_cast<StageId>(stages.size())}}};
    Scenario scenario;
    scenario.settings = std::make_shared<pb::Scenario>();
    scenario.cluster = cluster;
    scenario.trace = std::make_shared<Trace>(trace);
    Configuration configuration = configure(kTwoQueues + keys, cluster);
    return Admission(configuration, scenario).decide(0, counts);
  }
  [[nodiscard]] bool rejected_with(std::string_view words) const {
    return verdict().rejection.find(words) != std::string::npos;
  }
};

}  // namespace

TEST_CASE("a name finds a leaf by its path, or by a last part that no other queue has") {
  const std::string twins = "root.a.queues=b; root.a.b.capacity=100";
  CHECK(Submission{.queue = "b"}.verdict().queue == 2);
  CHECK(Submission{twins, "root.a.b"}.verdict().rejection.empty());
  CHECK(Submission{twins, "b"}.rejected_with("ambiguous"));
  CHECK(Submission{twins, "a"}.rejected_with("parent"));
  CHECK(Submission{.queue = "root.aa"}.rejected_with("did you mean 'root.a'"));
}

TEST_CASE("a request is rounded up to the step, and its cores count only under the dominant calculator") {
  const std::vector<Stage> stages{{.size = {1025, 2500}}, {.size = {0, 0}}};
  CHECK(Submission{.stages = stages}.verdict().requests[0].size == WideAmount{{2048, 1}});
  const Verdict dominant = Submission{.keys = kDominant, .stages = stages}.verdict();
  CHECK(dominant.requests[0].size == WideAmount{{2048, 3}});
  CHECK(dominant.requests[1].size == WideAmount{{1024, 1}});
  CHECK(dominant.master.size == WideAmount{{1024, 1}});
}

TEST_CASE("a master counts as no more than its queue's maximum, though its container is larger") {
  const Verdict verdict = Submission{.keys = "root.a.maximum-allocation-mb=1500",
                                     .stages = {{.kind = StageKind::kMaster, .size = {1200, 1000}}}}
                              .verdict();
  CHECK(verdict.master.size[kMemory] == 1500);
  CHECK(verdict.requests[0].size[kMemory] == 2048);
}

TEST_CASE("a request that is too large is rejected with the setting that caps it") {
  const std::vector<Stage> large{{.size = {5000, 1000}}};
  CHECK(Submission{.stages = {{.size = {1024, 5000}}}}.rejected_with("maximum-allocation-vcores = 4 (default)"));
  CHECK(Submission{.keys = "root.maximum-allocation-mb=4096", .stages = large}.rejected_with("= 4096 (conf:4)"));
  CHECK(Submission{.stages = large, .cluster = {.hosts = {host(4096, 4)}}}.rejected_with("no host has more"));
}

TEST_CASE("a label is the stage's own, else the masters', else the queue's") {
  const std::vector<Stage> stages{{.kind = StageKind::kMaster}, {}};
  const Verdict of_masters = Submission{.keys = "yarn.resourcemanager.node-labels.am.default-node-label-expression=gpu",
                                        .stages = stages,
                                        .cluster = with_gpu_label()}
                                 .verdict();
  CHECK(of_masters.master.partition == 1);
  CHECK(of_masters.requests[1].partition == kDefaultPartition);
  Submission labelled{.keys = "root.a.default-node-label-expression=gpu", .cluster = with_gpu_label()};
  CHECK(labelled.verdict().requests[0].partition == 1);
  labelled.keys = "root.a.accessible-node-labels=ssd";
  labelled.stages = {{.label = kGpu}};
  CHECK(labelled.rejected_with("root.a cannot access"));
  CHECK(Submission{.stages = labelled.stages}.rejected_with("no host has"));
}

TEST_CASE("a priority is the job's or the queue's, and at most the cluster's") {
  const std::string keys = "yarn.cluster.max-application-priority=5; root.a.default-application-priority=2";
  CHECK(Submission{.keys = keys}.verdict().priority == 2);
  CHECK(Submission{.keys = keys, .priority = 9}.verdict().priority == 5);
  CHECK(Submission{.priority = 9}.verdict().priority == 0);
}

TEST_CASE("a full cluster, a full or stopped queue and a user at their limit each reject a job") {
  Submission job{.keys = "maximum-applications=20; root.a.maximum-applications=10; minimum-user-limit-percent=50"};
  job.counts.cluster = 19;
  job.counts.leaf = 9;
  job.counts.user = 4;
  CHECK(job.verdict().rejection.empty());
  ++job.counts.user;
  CHECK(job.rejected_with("ann already has 5 jobs"));
  ++job.counts.leaf;
  CHECK(job.rejected_with("root.a already holds 10 jobs"));
  ++job.counts.cluster;
  CHECK(job.rejected_with("the cluster already holds 20 jobs"));
  CHECK(Submission{.keys = "root.state=STOPPED"}.rejected_with("root.a is stopped"));
}

}  // namespace headroom::capacity::fixture
