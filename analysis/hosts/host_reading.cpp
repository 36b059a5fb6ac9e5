#include "analysis/hosts/host_reading.h"

#include "sim/load/host_load.h"

namespace headroom {

LoadValues HostReading::effective() const {
  LoadValues load = raw;
  for (const LoadIndex index : kEveryLoadIndex) {
    if (is_run_queue(index)) load[index] = effective_run_queue(raw[index], cpus());
  }
  return load;
}

std::string_view modelled_indices(bool background_run_queue) {
  return background_run_queue ? "r15s r1m r15m ut pg io ls it" : "pg io ls it";
}

}  // namespace headroom
