#include "models/host_groups.h"
#include "unit/models/input_fixture.h"

namespace headroom {
namespace {

struct HostsFixture : InputFixture {
  /// Of hosts a-1, a-2 and b-1, b-2, which are in the group `big`.
  Cluster with(const std::string& settings, const std::string& of_b = "") {
    inputs.hosts.clear();
    inputs.scenario_file = write("s.yaml",
                                 "hosts:\n- {name: a, count: 2, resources: {cpu: 1}}\n"
                                 "- {name: b, count: 2, group: big, resources: {cpu: 8, memory: 8G}, " +
                                     of_b + "}\n" + settings);
    return load().cluster;
  }
};

}  // namespace

TEST_CASE_FIXTURE(HostsFixture, "a group lists hosts and earlier groups, with all and ~name") {
  const Cluster cluster =
      with("host_groups:\n- {name: small, members: [all, ~big]}\n- {name: mixed, members: ~a-1 small b-2 a-2}\n");
  CHECK(hosts_in(cluster, "small") == std::vector<HostId>{0, 1});
  CHECK(hosts_in(cluster, "mixed") == std::vector<HostId>{1, 3});
  CHECK(cluster.hosts[1].groups == std::vector<std::string>{"small", "mixed"});
  CHECK_REFUSED(with("host_groups: [{name: x, members: bigg}]"), "did you mean 'big'");
  CHECK_REFUSED(with("host_groups: [{name: x, members: y}, {name: y, members: all}]"), "no host or earlier group 'y'");
  CHECK_REFUSED(with("host_groups: [{name: big, members: all}]"), "'big' already");
  CHECK_REFUSED(with("host_groups: [{name: x, members: ~big}]"), "has no hosts");
}

TEST_CASE("groups are told apart by any blank, a comma or a semicolon") {
  CHECK(split_names(" a\u00A0b, c;d\te\n") == std::vector<std::string>{"a", "b", "c", "d", "e"});
}

TEST_CASE_FIXTURE(HostsFixture, "thresholds and the background belong to a shape") {
  const Cluster cluster = with("", "thresholds: {mem: 4G/512, ut: 80%}, background: {pg: 2.5, it: 0}");
  CHECK(cluster.hosts[0].thresholds.empty());
  const Host& host = cluster.hosts[3];
  CHECK(host.thresholds.at(0).sched == 4096);
  CHECK(host.thresholds.at(0).stop == 512);
  CHECK(host.thresholds.at(1).sched == 0.8);
  CHECK_FALSE(host.thresholds.at(1).stop);
  CHECK(host.background.pg == 2.5);
  CHECK(host.background.it == 0);
  CHECK(warnings.at(0).find("only batch policies obey thresholds") != std::string::npos);
}

TEST_CASE_FIXTURE(HostsFixture, "a threshold that could not do what was meant is refused") {
  CHECK_REFUSED(with("", "thresholds: {mem: 10/100}"), "write 100/10");
  CHECK_REFUSED(with("", "thresholds: {ut: 80}"), "like 0.8 or 80%");
  CHECK_REFUSED(with("", "thresholds: {r1n: 1}"), "not one of the load indices");
  CHECK_REFUSED(with("", "thresholds: {pg: /}"), "not a threshold");
  CHECK_REFUSED(with("", "thresholds: {swp: 100}"), "no swap among its resources");
  CHECK_REFUSED(with("", "background: {io: -1}"), "must be from 0");
}

TEST_CASE_FIXTURE(HostsFixture, "failures need both means, racks if by rack, and a bearable rate") {
  const std::string means = "mean_time_between_failures: 1s, mean_time_to_repair: 1s";
  CHECK_REFUSED(with("failures: [{mean_time_between_failures: 1d}]"), "mean_time_to_repair: it is missing");
  CHECK_REFUSED(with("failures: [{by: rack, " + means + "}]"), "host 'a-1' has no rack");
  CHECK_REFUSED(with("failures: [{group: bigg, " + means + "}]"), "did you mean 'big'");
  inputs.traces = {write("jobs.csv", "job,submit,duration\na,0,1\nb,365d,1\n")};
  CHECK_REFUSED(with("failures: [{" + means + "}]"), "past the limit");
}

TEST_CASE_FIXTURE(HostsFixture, "an outage is down or closed, and down wins while both last") {
  inputs.outages = write("outages.csv", "host,down,up,status\na-1,1,9,Closed\na-1,3,5,\n");
  std::vector<HostStatus> statuses;
  for (const HostChange& change : with("").changes) statuses.push_back(change.status);
  CHECK(statuses == std::vector{HostStatus::kClosed, HostStatus::kDown, HostStatus::kClosed, HostStatus::kUp});
  inputs.outages = write("outages.csv", "host,down,status\na-1,1,drained\n");
  CHECK_REFUSED(with(""), "neither down nor closed");
}

}  // namespace headroom
