#include "sim/yarn/allocation_sizes.h"

#include <fmt/core.h>

#include "models/config/hadoop/defaults/host_defaults.h"
#include "models/config/hadoop/keys.h"
#include "models/text/text.h"
#include "models/text/units.h"
#include "models/values/trace_size.h"

namespace headroom::yarn {
namespace {

using hadoop::Properties;
using hadoop::Property;
using hadoop::Section;

/// The ResourceManager and the scheduler read the same keys from different files.
using Finder = const Property* (Properties::*)(std::string_view) const;

constexpr std::int64_t kUnlimited = std::numeric_limits<std::int64_t>::max();
constexpr WideAmount kDefaultMinimum{{hadoop::kMinimumMemory, 1}};
constexpr WideAmount kDefaultMaximum{{8192, 4, kUnlimited, kUnlimited, kUnlimited, kUnlimited, kUnlimited, kUnlimited}};
constexpr std::array<std::string_view, 2> kSuffixes{"-mb", "-vcores"};

std::string scheduler_key(std::size_t type, std::string_view bound) {
  return fmt::format("yarn.scheduler.{}-allocation{}", bound, kSuffixes[type]);
}

std::string key_for(const Properties& properties, Finder find, const Types& types, std::size_t type,
                    std::string_view bound) {
  std::string key = fmt::format("yarn.resource-types.{}.{}-allocation", hadoop_name(types, type), bound);
  const Property* set = (properties.*find)(key);
  return type > kCpu || (set != nullptr && trim(set->value) != "-1") ? key : scheduler_key(type, bound);
}

WideAmount read_bound(const Section& keys, Finder find, const Types& types, std::string_view bound,
                      const WideAmount& unset) {
  WideAmount amount;
  for (std::size_t type = 0; type < types.names.size(); ++type) {
    const Property* set = (keys.properties().*find)(key_for(keys.properties(), find, types, type, bound));
    amount[type] = keys.number_in(set, unset[type]);
    if (amount[type] < 0) keys.findings().refuse(set->say("an allocation cannot be negative"));
  }
  return amount;
}

/// The scheduler checks its own keys, wherever they stand, even if others take their place.
void check_scheduler_keys(const Section& keys, std::size_t type, ZeroMinimum zero) {
  const Property* minimum = keys.properties().find_in_any_file(scheduler_key(type, "minimum"));
  const Property* maximum = keys.properties().find_in_any_file(scheduler_key(type, "maximum"));
  const std::int64_t least = keys.number_in(minimum, kDefaultMinimum[type]);
  const std::int64_t most = keys.number_in(maximum, kDefaultMaximum[type]);
  if (least == 0 && zero == ZeroMinimum::kRefused)
    keys.findings().refuse(minimum->say("the minimum allocation must be above 0"));
  if (least <= most) return;
  keys.findings().refuse(
      (minimum != nullptr ? minimum : maximum)
          ->say(fmt::format("the minimum allocation, {}, is above the maximum, {}; lower {} or raise {}", least, most,
                            scheduler_key(type, "minimum"), scheduler_key(type, "maximum"))));
}

/// `4096`, `4096M` or `4G` as a number of MiB; a number with no unit counts so many `bare` to the MiB.
std::optional<std::int64_t> parse_memory(std::string text, std::int64_t bare) {
  const char unit = text.empty() ? '\0' : text.back();
  if (unit == 'm' || unit == 'g') text.pop_back();
  const std::optional<std::int64_t> number = hadoop::parse_number<std::int64_t>(text);
  if (!number || *number < 0 || *number > kUnlimited / 1024) return std::nullopt;
  if (unit == 'g') return *number * 1024;
  return unit == 'm' ? *number : *number / bare;
}

/// One `type=amount` of a queue's `maximum-allocation`. False if it is malformed.
bool parse_item(std::string_view item, const Types& types, WideAmount& amount) {
  const std::vector<std::string_view> sides = split(item, "=");
  if (sides.size() != 2) return false;
  std::string name(trim(sides[0]));
  const bool in_bytes = name == "memory";
  if (in_bytes) name = "memory-mb";
  if (name == "gpu" || name == "fpga") name = "yarn.io/" + name;
  for (std::size_t type = 0; type < types.names.size(); ++type) {
    if (hadoop_name(types, type) != name) continue;
    const std::optional<std::int64_t> value = type == kMemory
                                                  ? parse_memory(lower(trim(sides[1])), in_bytes ? 1 << 20 : 1)
                                                  : hadoop::parse_number<std::int64_t>(sides[1]);
    amount[type] = value.value_or(-1);
    return amount[type] >= 0;
  }
  return false;
}

void check_within_cluster(const Section& keys, std::string_view key, const WideAmount& own, std::size_t type,
                          const Settings& settings) {
  if (own[type] <= settings.configured_maximum_allocation[type]) return;
  keys.refuse(key, fmt::format("this is above the cluster's maximum allocation of {} {}; lower it or raise {}",
                               settings.configured_maximum_allocation[type], hadoop_name(settings.types, type),
                               allocation_key(keys.properties(), settings.types, type, "maximum")));
}

WideAmount read_every_type(const Section& keys, std::string_view key, const Settings& settings) {
  WideAmount amount;
  for (const std::string& item : keys.find(key)->items()) {
    if (parse_item(item, settings.types, amount)) continue;
    keys.refuse(key, fmt::format("cannot read '{}'; expected declared types with whole amounts, as in "
                                 "memory-mb=4G,vcores=2",
                                 item));
  }
  for (std::size_t type = 0; type < settings.types.names.size(); ++type) {
    check_within_cluster(keys, key, amount, type, settings);
  }
  return amount;
}

}  // namespace

void read_sizes(const Section& keys, const Cluster& cluster, Settings& settings, ZeroMinimum zero) {
  const Types& types = settings.types;
  check_scheduler_keys(keys, kMemory, zero);
  check_scheduler_keys(keys, kCpu, zero);
  settings.step = read_bound(keys, &Properties::find, types, "minimum", kDefaultMinimum);
  const std::string minimum = allocation_key(keys.properties(), types, kMemory, "minimum");
  if (settings.step[kMemory] == 0 && zero == ZeroMinimum::kRefused &&
      keys.find(minimum)->origin.file != hadoop::kHostsDefault)
    keys.refuse(minimum, "the minimum allocation must be above 0");
  settings.configured_maximum_allocation =
      read_bound(keys, &Properties::find_in_any_file, types, "maximum", kDefaultMaximum);
  WideAmount& largest = settings.largest_host;
  for (const Host& host : cluster.hosts) {
    const WideAmount size = types.supply(host.size);
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) largest[type] = std::max(largest[type], size[type]);
  }
  settings.maximum_allocation = low(read_bound(keys, &Properties::find, types, "maximum", kDefaultMaximum), largest);
}

WideAmount read_maximum_allocation(const Section& queue_keys, WideAmount inherited, const Settings& settings) {
  const std::string all_types = "maximum-allocation";
  if (queue_keys.find(all_types) != nullptr) return read_every_type(queue_keys, all_types, settings);
  for (const std::size_t type : {kMemory, kCpu}) {
    const std::string key = all_types + std::string(kSuffixes[type]);
    const std::int32_t own = queue_keys.number(key, -1);
    if (own == -1) continue;
    inherited[type] = own;
    check_within_cluster(queue_keys, key, inherited, type, settings);
  }
  return inherited;
}

std::string allocation_key(const Properties& properties, const Types& types, std::size_t type, std::string_view bound) {
  return key_for(properties, &Properties::find, types, type, bound);
}

std::optional<std::size_t> type_past(const WideAmount& asked, const WideAmount& most, const Types& types) {
  for (std::size_t type = 0; type < types.names.size(); ++type) {
    if (asked[type] > most[type]) return type;
  }
  return std::nullopt;
}

std::string request_text(std::string_view stage, const WideAmount& asked, std::size_t type, const Types& types) {
  return fmt::format("stage '{}' asks for {} {}", stage, asked[type],
                     type == kMemory ? "MiB" : hadoop_name(types, type));
}

std::string amount_text(const WideAmount& amount, const Settings& settings) {
  std::string words = format_size(amount[kMemory]);
  for (std::size_t type = 1; type < settings.calculator.counted(); ++type) {
    words += fmt::format(", {} {}", amount[type], hadoop_name(settings.types, type));
  }
  return settings.calculator.dominant() ? "<" + words + ">" : words;
}

std::string gang_rejection(const Stage& gang, const WideAmount& size, bool beside_master, std::string_view why,
                           const Settings& settings) {
  return fmt::format("its gang of {} task{} of {}{}{} can never start: {}", gang.tasks, gang.tasks == 1 ? "" : "s",
                     amount_text(size, settings),
                     gang.tasks_per_host == 0 ? "" : fmt::format(" ({} to a host)", gang.tasks_per_host),
                     beside_master ? ", beside its ApplicationMaster," : "", why);
}

WideAmount round_request(const WideAmount& asked, const WideAmount& increment, const WideAmount& ceiling,
                         const Settings& settings) {
  WideAmount raised;
  for (std::size_t type = 0; type < kMaxResourceTypes; ++type)
    raised[type] = std::max(asked[type], settings.step[type]);
  const WideAmount rounded = low(settings.calculator.up(raised, increment), ceiling);
  return settings.calculator.dominant() ? rounded : WideCalculator::of_memory(rounded[kMemory]);
}

void check_rounded_requests(const Settings& settings, const WideAmount& increment, const Trace& trace) {
  const auto rounded = [&](const Resources& asked) {
    return settings.types.resources(
        round_request(settings.types.request(asked), increment, settings.maximum_allocation, settings));
  };
  if (std::ranges::max(rounded({})) <= kMaxAmount / 1000) return;  // All tasks together gain too little to overflow.
  TraceSize total;
  try {
    for (Stage stage : trace.stages) {
      stage.size = rounded(stage.size);
      total.add(stage, trace.jobs[stage.job].stages.count);
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("once requests are rounded up, {}; lower the minimum allocation", error.what()));
  }
}

}  // namespace headroom::yarn
