#include "sim/plan/config/slots.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/values/limits.h"
#include "models/values/trace_size.h"

namespace headroom::plan {

Resources size_in(const ConsumerConfig& leaf, const Resources& asked) {
  if (!leaf.slot || asked != asked.only(1U << kCpu)) return asked;
  Resources size{};
  for (std::size_t metric = 0; metric < kMaxResourceTypes; ++metric) {
    const double amount = static_cast<double>((*leaf.slot)[metric]) * static_cast<double>(asked[kCpu]) / 1000;
    if (amount > kMaxAmount)
      throw InputError("a task asks for a resource past the limit of 10^11 MiB, or 10^8 of anything else");
    size[metric] = std::llround(amount);
  }
  return size;
}

void check_slots(const Configuration& configuration, const Trace& trace) {
  if (std::ranges::none_of(configuration.consumers, [](const auto& each) { return each.slot.has_value(); })) return;
  std::vector<std::optional<Configuration::Destination>> destinations(trace.names.size());
  TraceSize total;
  for (Stage stage : trace.stages) {
    const Job& job = trace.jobs[stage.job];
    std::optional<Configuration::Destination>& leaf = destinations[job.queue];
    if (!leaf) leaf = configuration.find(trace.names[job.queue]);
    if (!leaf->rejection.empty()) continue;
    try {
      stage.size = size_in(configuration.consumers[leaf->consumer], stage.size);
      total.add(stage, job.stages.count);
    } catch (const InputError& error) {
      throw InputError(fmt::format("with cores counted as slots, {}; use smaller slots: {}", error.what(),
                                   configuration.setting(leaf->consumer, "slot", 0).text()));
    }
  }
}

}  // namespace headroom::plan
