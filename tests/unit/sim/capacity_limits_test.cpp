#include <doctest/doctest.h>

#include "config_fixture.h"
#include "replay.h"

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

}  // namespace headroom::testing
