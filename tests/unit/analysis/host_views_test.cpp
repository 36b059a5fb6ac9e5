#include <doctest/doctest.h>

#include <cmath>

#include "analysis/hosts/load_text.h"
#include "analysis/hosts/lsf_layouts.h"

namespace headroom {
namespace {

using enum LoadIndex;

HostReading down(const Host& host) {
  HostReading reading{&host, LoadStatus::kUnavail};
  reading.raw.values.fill(std::nan(""));
  return reading;
}

}  // namespace

TEST_CASE("the lsload layout") {
  const Host a{.name = "hostA", .size = {0, 4000}};
  const Host b{.name = "hostB", .size = {0, 4000}};
  const Host c{.name = "hostC"};
  const HostReading idle{.host = &a, .raw = {{0.5, 0.4, 0.2, 0.12, 0, 0, 1, 30, 9999, 10240, 62 * 1024}}};
  HostReading busy{.host = &b, .status = LoadStatus::kBusy, .raw = {{8, 7.9, 6.1, 1, 3.5, 0, 0, 1440, 512, 2048, 900}}};
  busy.exceeded.set(static_cast<std::size_t>(kR1m));
  CHECK(lsload_text(std::vector{down(c), busy, idle}) ==
        "HOST_NAME       status  r15s   r1m  r15m   ut    pg  ls    it   tmp   swp   mem\n"
        "hostA               ok   0.5   0.4   0.2  12%   0.0   1    30 9999M   10G   62G\n"
        "hostB             busy   8.0  *7.9   6.1 100%   3.5   0  1440  512M 2048M  900M\n"
        "hostC           unavail\n");

  const Host long_name{.name = "a-name-of-more-than-15", .size = {0, 4000}};
  busy.host = &long_name;
  busy.raw[kTmp] = std::nan("");
  busy.exceeded.set(static_cast<std::size_t>(kSwp));  // The mark counts towards the five characters.
  CHECK(lsload_text(std::vector{busy})
            .ends_with("\na-name-of-more-   busy   8.0  *7.9   6.1 100%   3.5   0  1440     -   *2G  900M\n"));
}

TEST_CASE("the lshosts layout") {
  Cluster cluster{.hosts = {{.name = "hostA",
                             .size = {64000, 16000, 10240, 1000},
                             .type = "X86_64",
                             .model = "Intel_E5",
                             .cpu_factor = 12.5}}};
  cluster.resources.insert(cluster.resources.end(), {{"swap", true}, {"mg", false}});
  CHECK(lshosts_text(cluster) ==
        "HOST_NAME      type    model  cpuf ncpus maxmem maxswp server RESOURCES\n"
        "hostA        X86_64 Intel_E5  12.5    16 64000M 10240M    Yes (mg)\n");
}

TEST_CASE("a group has the means of its usable hosts, but sums logins and weighs ut by CPUs") {
  const Cluster cluster{.hosts = {{.size = {0, 4000}, .groups = {"small"}, .cpu_factor = 2},
                                  {.size = {0, 12000}},
                                  {.size = {0, 64000}, .groups = {"small", "lost"}}}};
  std::vector<HostReading> hosts{{.host = cluster.hosts.data(), .raw = {{4, 0, 0, 1, 0, 0, 1, 0, 0, 0, 100}}},
                                 {.host = &cluster.hosts[1], .raw = {{0, 0, 0, 0.2, 0, 0, 2, 0, 0, 0, 300}}},
                                 down(cluster.hosts[2])};
  const std::vector<GroupReading> groups = read_groups(cluster, hosts, false);
  const GroupReading& all = groups.at(0);
  CHECK(all.name == "all");
  CHECK(all.usable == 2);
  CHECK(all.load[kUt] == doctest::Approx(0.40));
  CHECK(read_groups(cluster, hosts, true).at(0).load[kUt] == doctest::Approx(0.52));
  CHECK(all.load[kR15s] == 0.5);
  CHECK(all.load[kLs] == 3);
  CHECK(all.load[kMem] == 200);
  CHECK(groups.at(1).status == LoadStatus::kOk);
  CHECK(groups.at(2).status == LoadStatus::kUnavail);
  CHECK(format_load(kLs, groups.at(2).load[kLs]) == "-");

  hosts[0].status = hosts[1].status = LoadStatus::kClosed;
  CHECK(read_groups(cluster, hosts, false).at(0).status == LoadStatus::kClosed);
}

TEST_CASE("the views show sizes in steps of 1024, and idle time in its largest unit") {
  CHECK(format_load(kR1m, 0.5469) == "0.55");
  CHECK(format_load(kUt, 0.4) == "40.00%");
  CHECK(format_load(kMem, 1023) == "1023.0M");
  CHECK(format_load(kMem, 1536) == "1.5G");
  CHECK(format_load(kTmp, 2 * 1024 * 1024) == "2.0T");
  CHECK(format_load(kIt, 0) == "0.0min");
  CHECK(format_load(kIt, 90) == "1.5hr");
  CHECK(format_load(kIt, 2880) == "2.0day");
  CHECK(format_load(kIt, 10080) == "1.0wk");
}

}  // namespace headroom
