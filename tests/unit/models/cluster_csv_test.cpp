#include "unit/models/input_fixture.h"

namespace headroom {
namespace {

struct ClusterFixture : InputFixture {
  Cluster cluster_of(std::string_view csv) {
    inputs.hosts = {write("hosts.csv", csv)};
    return load().cluster;
  }

  std::string changes_of(const std::string& rows) {
    inputs.outages = write("outages.csv", "host,down,up\n" + rows);
    const Cluster cluster = cluster_of("host,rack,group,cpu\na,r1,,1\nb,r1,big,1\nc,r2,big,1\n");
    std::string text;
    for (const auto [time, host, status] : cluster.changes) {
      const bool up = status == HostStatus::kUp;
      text += cluster.hosts[host].name + (up ? "+" : "-") + std::to_string(time / kSecond) + " ";
    }
    return text;
  }
};

TEST_CASE_FIXTURE(ClusterFixture, "every column of a host list is read") {
  const Cluster cluster = cluster_of(
      "host,count,label,rack,group,cluster,type,model,CPU factor,price_per_hour,ncpus,maxmem,maxswp,gpu,notes\n"
      "w,2,red(exclusive=false),r1,x y,east,linux,m5,1.5,0.25,8,1G,2G,4,new\n"
      "solo,,blue,,,,,,,,,512,,,\n");
  REQUIRE(cluster.hosts.size() == 3);
  const Host& host = cluster.hosts[1];
  CHECK(std::vector{host.name, host.rack, host.cluster, host.type, host.model} ==
        std::vector<std::string>{"w-2", "r1", "east", "linux", "m5"});
  CHECK(host.groups == std::vector<std::string>{"x", "y"});
  CHECK(host.cpu_factor == 1.5);
  CHECK(host.price_per_hour == 0.25);
  CHECK(host.size == Resources{1024, 8000, 2048, 4000});
  CHECK(cluster.resources == ResourceTypes{{"memory", true}, {"cpu", false}, {"swap", true}, {"gpu", false}});
  CHECK(host.partition == 2);
  CHECK(cluster.partitions.at(2).label == "red");
  CHECK_FALSE(cluster.partitions[2].exclusive);
  CHECK(cluster.hosts[2].name == "solo");
  CHECK(cluster.hosts[2].size == Resources{512, 1000});
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].find("'notes' is not used") != std::string::npos);
}

TEST_CASE_FIXTURE(ClusterFixture, "hosts that make no sense are refused") {
  CHECK_REFUSED(cluster_of("host,cpu\na,1\na,2\n"), ":3: there is a host 'a' already");
  CHECK_REFUSED(cluster_of("host,cpu\na,1\nb,2\nTotal,3\n\n"), ":4: this last row looks like totals");
  CHECK_REFUSED(cluster_of("host,cpu\na,many\n"), ":2: cpu: 'many'");
  CHECK_REFUSED(cluster_of("host,cpu\na,\n"), "no resources");
  CHECK_REFUSED(cluster_of("host,cpu,label\na,1,x\nb,1,x(exclusive=false)\n"), "exclusive on some hosts");
  CHECK_REFUSED(cluster_of("host,cpu,cpu_factor\na,1,0\n"), "cpu_factor is 0");
  CHECK_REFUSED(cluster_of("host,cpu,count\na,1,1\nb,1,1000000\n"), "limit of 1000000 hosts");
  CHECK_REFUSED(cluster_of("host,a,b,c,d,e,f,g\nh,1,1,1,1,1,1,1\n"), "'g' is past the limit");
}

TEST_CASE_FIXTURE(ClusterFixture, "outages go by time, then file order, and overlaps merge") {
  CHECK(changes_of("c,5,7\na,1,5\nb,5,\n") == "a-1 c-5 a+5 b-5 c+7 ");
  CHECK(changes_of("r1,1,5\nbig,3,9\n") == "a-1 b-1 c-3 a+5 b+9 c+9 ");
  CHECK(changes_of("all,1,\n") == "a-1 b-1 c-1 ");
  CHECK(changes_of("a,1,\na,3,4\n") == "a-1 ");
  CHECK_REFUSED(changes_of("bigg,1,2\n"), "did you mean 'big'");
  CHECK_REFUSED(changes_of("a,5,2\n"), "before the host goes down");
  inputs.traces = {write("jobs.csv", "job,submit,duration\na,2024-03-01,1\n")};
  CHECK_REFUSED(changes_of("a,1,2\n"), "seconds from zero");
}

}  // namespace
}  // namespace headroom
