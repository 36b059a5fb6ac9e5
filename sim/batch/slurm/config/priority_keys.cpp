#include <fmt/core.h>

#include <chrono>

#include "models/text/text.h"
#include "sim/batch/slurm/config/reading.h"

namespace headroom::slurm::config {
namespace {

constexpr std::int64_t kDaysOfResetsAfterLastJob = 3660;

/// A week begins on Sunday. A trace without dates begins with a week and a year.
bool begins_period(std::int64_t day, const std::string& period, bool dated) {
  const std::chrono::sys_days date{std::chrono::days(day)};
  if (period == "daily") return true;
  if (period == "weekly") return dated ? std::chrono::weekday(date) == std::chrono::Sunday : day % 7 == 0;
  const std::chrono::year_month_day calendar(date);
  const unsigned months = period == "monthly" ? 1 : period == "quarterly" ? 3 : 12;
  return calendar.day() == std::chrono::day(1) && (static_cast<unsigned>(calendar.month()) - 1) % months == 0;
}

std::vector<Time> usage_resets(const Scenario& scenario, const std::string& period) {
  const PackedRows<Job>& jobs = scenario.trace->jobs;
  if (jobs.empty() || period == "none") return {};
  if (period == "now") return {jobs.front().submit};
  const bool dated = scenario.shows_dates();
  const auto offset = [&](Time time) { return dated ? scenario.timezone.wall_clock(time) - time : 0; };
  std::vector<Time> resets;
  for (std::int64_t day = jobs.front().submit / kDay; day <= jobs.back().submit / kDay + kDaysOfResetsAfterLastJob;
       ++day) {
    if (!begins_period(day, period, dated)) continue;
    const Time midnight = day * kDay - offset(day * kDay - offset(day * kDay));
    if (midnight > jobs.front().submit) resets.push_back(midnight);
  }
  return resets;
}

void read_priority_flags(Reading& reading) {
  PrioritySettings& priority = reading.out.priority;
  const std::vector<std::string> flags = reading.keys.words(
      "PriorityFlags", {"ACCRUE_ALWAYS", "CALCULATE_RUNNING", "DEPTH_OBLIVIOUS", "FAIR_TREE", "INCR_ONLY", "MAX_TRES",
                        "MAX_TRES_GRES", "NO_FAIR_TREE", "NO_NORMAL_ALL", "NO_NORMAL_ASSOC", "NO_NORMAL_PART",
                        "NO_NORMAL_QOS", "NO_NORMAL_TRES", "SMALL_RELATIVE_TO_TIME"});
  const auto is_normal = [&](const char* flag) { return !holds(flags, flag) && !holds(flags, "no_normal_all"); };
  priority.fair_tree = !holds(flags, "no_fair_tree") && !holds(flags, "depth_oblivious");
  priority.accrue_always = holds(flags, "accrue_always");
  priority.small_relative_to_time = holds(flags, "small_relative_to_time");
  priority.max_tres = holds(flags, "max_tres");
  priority.normal_association = is_normal("no_normal_assoc");
  priority.normal_partition = is_normal("no_normal_part");
  priority.normal_qos = is_normal("no_normal_qos");
  priority.normal_tres = is_normal("no_normal_tres");
  for (const char* flag : {"DEPTH_OBLIVIOUS", "INCR_ONLY", "MAX_TRES_GRES"}) {
    if (holds(flags, lower(flag))) reading.left_out.insert(fmt::format("PriorityFlags={}", flag));
  }
}

void read_weights(const Keys& keys, PrioritySettings& priority) {
  for (const auto& [key, weight] : {std::pair{"PriorityWeightAge", &priority.age},
                                    {"PriorityWeightAssoc", &priority.association},
                                    {"PriorityWeightFairshare", &priority.fair_share},
                                    {"PriorityWeightJobSize", &priority.size},
                                    {"PriorityWeightPartition", &priority.partition},
                                    {"PriorityWeightQOS", &priority.qos}}) {
    *weight = static_cast<double>(keys.number(key, 0));
    if (*weight != 0) priority.weights.push_back(keys.setting(key, "0"));
  }
  priority.tres = weights_in(keys, "PriorityWeightTRES");
  std::size_t position = 0;
  for (const auto& [name, weight] : keys.tres("PriorityWeightTRES")) {
    if (priority.tres[position++].weight != 0)
      priority.weights.push_back((keys.path() / "PriorityWeightTRES" / name).set_to(weight));
  }
}

/// Before 23.11 the default is priority/basic, under which nobody would give weights.
bool is_multifactor(Reading& reading) {
  const Keys& keys = reading.keys;
  if (keys.has("PriorityType"))
    return keys.word("PriorityType", {"priority/basic", "priority/multifactor"}) == "priority/multifactor";
  if (reading.out.priority.weights.empty()) return false;
  reading.warnings.emplace_back(
      "there are weights but no PriorityType, so it is priority/multifactor, as it is from Slurm 23.11; an earlier "
      "version ignores the weights");
  return true;
}

}  // namespace

void read_priority(Reading& reading) {
  const Keys& keys = reading.keys;
  PrioritySettings& priority = reading.out.priority;
  read_weights(keys, priority);
  priority.multifactor = is_multifactor(reading);
  if (!priority.multifactor && !priority.weights.empty()) {
    reading.warnings.push_back((keys.path() / "PriorityType")
                                   .say("under priority/basic the weights have no effect; use priority/multifactor"));
  }
  if (!priority.multifactor || priority.weights.empty())
    priority.weights = {keys.setting("PriorityType", "priority/basic")};
  read_priority_flags(reading);
  priority.max_age = keys.time("PriorityMaxAge", priority.max_age);
  priority.half_life = keys.time("PriorityDecayHalfLife", priority.half_life);
  if (priority.half_life == kNever) priority.half_life = 0;
  priority.period = keys.time("PriorityCalcPeriod", priority.period);
  if (priority.period == 0 || priority.period == kNever)
    keys.refuse("PriorityCalcPeriod", "it must be a number of minutes, from 1");
  priority.period = round_up(priority.period, kMinute);
  priority.usage_resets = usage_resets(
      reading.scenario,
      keys.word("PriorityUsageResetPeriod", {"NONE", "NOW", "DAILY", "WEEKLY", "MONTHLY", "QUARTERLY", "YEARLY"}));
  priority.dampening = static_cast<double>(keys.number("FairShareDampeningFactor", 1));
  priority.favor_small = keys.yes("PriorityFavorSmall");
}

}  // namespace headroom::slurm::config
