#include <fmt/core.h>

#include <iostream>

#include "analysis/hosts/host_timeline.h"
#include "analysis/hosts/load_csv.h"
#include "analysis/hosts/load_text.h"
#include "cli/show/views.h"

namespace headroom::show {

void groups(const ResultsFile& file, const Options& options, Warnings& /*warnings*/) {
  const Cluster& cluster = file.scenario().cluster;
  const Moment moment = choose_moment(file, options);
  const std::vector<GroupReading> readings = read_groups(cluster, read_hosts(file, moment.time), options.by_cpu_factor);
  if (options.csv) {
    CsvWriter csv(std::cout);
    write_group_load(cluster, moment.time, readings, csv);
    csv.flush();
  } else {
    fmt::print("Host groups {}\n\n{}", moment.text, group_load_text(readings));
  }
}

}  // namespace headroom::show
