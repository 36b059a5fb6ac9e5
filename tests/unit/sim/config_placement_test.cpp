#include <doctest/doctest.h>

#include "sim/capacity/config/admission.h"
#include "sim/capacity/config/placement/placement.h"
#include "unit/sim/config_fixture.h"

namespace headroom::capacity::fixture {
namespace {

struct NoJobs final : JobCounts {
  [[nodiscard]] std::int64_t in_cluster() const override { return 0; }
  [[nodiscard]] std::int64_t in_leaf(QueueId /*leaf*/) const override { return 0; }
  [[nodiscard]] std::int64_t of_user(QueueId /*leaf*/, NameId /*user*/) const override { return 0; }
};

Trace one_job(const std::string& user, const std::string& queue, bool placed = false) {
  return {.jobs = {{.user = 1, .queue = 2, .name = 3, .stages = {0, 1}, .placed = placed}},
          .stages = {{.size = {1024, 1000}}},
          .names = {"", user, queue, "etl"}};
}

/// The path of the job's leaf, or why it is rejected.
std::string destination(const std::string& keys, const Trace& trace) {
  Scenario scenario;
  scenario.cluster = one_host();
  scenario.trace = std::make_shared<Trace>(trace);
  Configuration configuration = configure(kTwoQueues + keys);
  const Verdict verdict = Admission(configuration, scenario).decide(0, NoJobs());
  return verdict.rejection.empty() ? configuration.tree[verdict.queue].path : verdict.rejection;
}

const std::string kManaged = "root.b.auto-create-child-queue.enabled=true; root.b.leaf-queue-template.capacity=50; ";

TEST_CASE("mappings place a job that asks for default, and with the override any job") {
  const std::string keys = kManaged + "queue-mappings=u:%user:b.%user; ";
  CHECK(destination(keys, one_job("j.doe", "default")) == "root.b.j_dot_doe");
  CHECK(destination(keys, one_job("ann", "a")) == "root.a");
  CHECK(destination(keys + "queue-mappings-override.enable=true", one_job("ann", "a")) == "root.b.ann");
  CHECK(destination("yarn.scheduler.queue-placement-rules.app-name=web:a,etl:b", one_job("ann", "default")) ==
        "root.b");
}

TEST_CASE("a recorded job skips mappings and ACLs, and has its queue created") {
  const std::string shut = "yarn.acl.enable=true; root.acl_submit_applications= ; root.acl_administer_queue= ; ";
  CHECK(destination(shut, one_job("ann", "a")).starts_with("ann is in no ACL of root.a"));
  CHECK(destination(shut + "queue-mappings=u:ann:b; queue-mappings-override.enable=true", one_job("ann", "a", true)) ==
        "root.a");
  CHECK(destination(kManaged, one_job("ann", "b.ann", true)) == "root.b.ann");
  CHECK(destination(kManaged, one_job("ann", "root.b.ann")).starts_with("root.b.ann takes only"));
}

TEST_CASE("a new queue must be named by its full path, within the depth") {
  const std::string keys = "root.b.auto-queue-creation-v2.enabled=true";
  CHECK(destination(keys, one_job("ann", "root.b.x.y")) == "root.b.x.y");
  CHECK(destination(keys, one_job("ann", "b.x")).ends_with("ask for root.b.x"));
  CHECK(destination(keys, one_job("ann", "root.b.x.y.z")).ends_with("maximum-queue-depth is 2"));
}

TEST_CASE("a rule that needs groups says when they are not known") {
  std::vector<hadoop::Property> written = properties_of(kTwoQueues + "queue-mappings=g:eng:a");
  Warnings warnings;
  const Configuration without(written, one_host(), warnings);
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].find("needs groups") != std::string::npos);

  written.push_back({std::string(kGroupsKey), "ann=eng"});
  warnings.clear();
  const Configuration with(written, one_host(), warnings);
  warn_of_users_without_groups(*with.placement, one_job("ann", "a"), warnings);
  CHECK(warnings.empty());
  warn_of_users_without_groups(*with.placement, one_job("bob", "a"), warnings);
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].find("'bob'") != std::string::npos);
}

}  // namespace
}  // namespace headroom::capacity::fixture
