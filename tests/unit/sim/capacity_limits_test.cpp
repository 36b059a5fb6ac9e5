#include <doctest/doctest.h>

#include "config_fixture.h"
#include "replay.h"
#include "sim/capacity/config/limits.h"
#include "sim/capacity/config/traps.h"

namespace headroom::testing {

TEST_CASE("the minimum allocation cannot take what a trace asks for past its limit") {
  const char* scenario = R"(
hosts: [{name: h, resources: {cpu: 1, memory: 100000000000MiB}}]
capacity:
  properties:
    yarn.scheduler.minimum-allocation-mb: 100000000000
    yarn.scheduler.maximum-allocation-mb: 100000000000
)";
  // Each task is given 10^11 MiB. The jobs name no queue that exists, so they cost no time.
  const std::string trace = "job,submit,queue,tasks,duration,memory\nj,0,none,10000000,1,1\n";
  CHECK(Replay({scenario, trace}).job("j").state == JobState::kRejected);
  CHECK_THROWS_WITH_AS(Replay({scenario, trace + "k,0,none,1,1,1\n"}), doctest::Contains("past the limit of 10^18 MiB"),
                       InputError);
}

TEST_CASE("the queues of a recorded trace keep to the limit of depth") {
  const auto story = [](int levels) {
    std::string queue = "a";
    while (--levels > 0) queue += ".a";
    return Story{"hosts: ['1x:cpu=1,memory=1GiB']\nrecorded: {}\n",
                 "job,submit,queue,tasks,duration,cpu,recorded_start\nj,0," + queue + ",1,1,1,0\n"};
  };
  CHECK(Replay(story(100)).result.queues.size() == 101);
  CHECK_THROWS_WITH_AS(Replay(story(101)), doctest::Contains("past the limit of 100 levels"), InputError);
}

TEST_CASE("a limit on jobs that works out below 0 is told as 0") {
  const auto configure = [](const std::string& key) {
    return capacity::fixture::configure("root.queues=a; root.a.capacity=100; " + key);
  };
  for (const char* key : {"user-limit-factor=-2", "max-parallel-apps=-1", "user.max-parallel-apps=-1"}) {
    const capacity::Configuration configuration = configure(key);
    const capacity::UserLimits limits = user_limits(configuration, limits_when_idle(configuration).back());
    CHECK(limits.jobs >= 0);
    CHECK(limits.jobs_of_one_user == 0);
  }
  Warnings warnings;
  warn_of_queue_traps(configure("user-limit-factor=-2"), warnings);
  CHECK(warnings.at(0).starts_with("every job is rejected"));
}

}  // namespace headroom::testing
