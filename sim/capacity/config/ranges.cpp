#include "sim/capacity/config/ranges.h"

#include <fmt/core.h>

#include <array>

namespace headroom::capacity {
namespace {

/// Each gives what is wrong with the number, or nothing.
std::string as_fraction(float value) {
  constexpr std::string_view kRange = "this is a fraction from 0 to 1";
  if (value >= 0 && value <= 1) return {};
  if (value < 0 || value > 100) return fmt::format("{}, such as 0.2", kRange);
  return fmt::format("{}, so Hadoop takes it as {:g}%; for {:g}% write {:g}", kRange, value * 100, value, value / 100);
}

std::string as_percentage(float value) {
  if (value > 0 && value < 1) return fmt::format("this is a percentage; for {0:g}% write {0:g}", value * 100);
  return value >= 0 && value <= 100 ? "" : "this is a percentage from 0 to 100";
}

std::string as_maximum(float value) {
  if (value > 100) return "no queue can have over 100% of its parent's maximum; for no limit write 100";
  return value >= 0 || value == -1 ? "" : "this is a percentage from 0 to 100; for no limit write 100";
}

std::string as_factor(float value) {
  return value > 0 || value == -1 ? "" : "this leaves a user nothing; for no limit write -1";
}

struct Range {
  std::string_view ending;
  std::string (*fault)(float);
};

constexpr auto kRanges = std::to_array<Range>({
    {".maximum-capacity", as_maximum},
    {".maximum-am-resource-percent", as_fraction},
    {".minimum-user-limit-percent", as_percentage},
    {".user-limit-factor", as_factor},
    {".total_preemption_per_round", as_fraction},
    {".natural_termination_factor", as_fraction},
    {".max_ignored_over_capacity", as_fraction},
    {".intra-queue-preemption.minimum-threshold", as_fraction},
    {".intra-queue-preemption.max-allowable-limit", as_fraction},
});

}  // namespace

void warn_of_impossible_amounts(const hadoop::Section& keys) {
  for (const hadoop::Property* property : keys.all()) {
    for (const Range& range : kRanges) {
      if (!property->name.ends_with(range.ending)) continue;
      const std::optional<float> value = hadoop::parse_number<float>(property->value);
      const std::string fault = value ? range.fault(*value) : "";
      if (!fault.empty()) keys.findings().warn(property->say(fault));
    }
  }
}

}  // namespace headroom::capacity
