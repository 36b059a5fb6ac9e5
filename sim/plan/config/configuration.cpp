#include "sim/plan/config/configuration.h"

#include <fmt/format.h>

#include "models/values/limits.h"
#include "proto/scenario.pb.h"
#include "sim/plan/config/reading.h"
#include "sim/plan/config/slots.h"

namespace headroom::plan {
namespace {

void warn_of_hosts_in_no_plan(Reading& reading) {
  const std::vector<std::uint32_t>& plans = reading.configuration.plan_of_host;
  const auto first = std::ranges::find(plans, kNone);
  if (first == plans.end()) return;
  reading.findings.warn(fmt::format("{} of the hosts, such as {}, are in no plan's groups and will stay idle",
                                    std::ranges::count(plans, kNone),
                                    reading.cluster.hosts[first - plans.begin()].name));
}

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('.') + 1); }

std::vector<std::string> leaf_names(const std::vector<ConsumerConfig>& consumers) {
  std::vector<std::string> names;
  for (const ConsumerConfig& consumer : consumers) {
    if (consumer.children.empty()) names.emplace_back(last_name(consumer.path));
  }
  return names;
}

}  // namespace

std::size_t Reading::metric(const std::string& name) const {
  std::vector<std::string> names;
  for (const ResourceType& type : cluster.resources) names.push_back(type.name);
  if (const auto found = std::ranges::find(names, name); found != names.end()) return found - names.begin();
  throw InputError(fmt::format("no host has any '{}'; they have {}", name, fmt::join(names, ", ")));
}

std::string as_written(const TextMap& entries) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : entries) pairs.push_back(fmt::format("{}: {}", key, value));
  std::ranges::sort(pairs);
  return fmt::format("{{{}}}", fmt::join(pairs, ", "));
}

Configuration::Configuration(const Scenario& scenario, Warnings& warnings)
    : host_sizes(scenario.cluster.hosts.size()),
      plan_of_host(host_sizes.size(), kNone),
      day(scenario.timezone, scenario.trace == nullptr || scenario.shows_dates()) {
  if (host_sizes.empty()) {
    throw InputError("a plan hands out hosts, and there are none; give some, as in --hosts 100x:cpu=32,memory=128GiB");
  }
  Reading reading{scenario.cluster, *this, Findings(warnings)};
  read_consumers(reading, scenario.settings->plans(), SettingPath(*scenario.settings, "plans"));
  reading.findings.throw_if_refused();
  if (plans.size() * (consumers.size() + host_sizes.size()) > kMaxPlansTimesConsumersAndHosts) {
    throw InputError(
        "the number of plans, multiplied by that of all consumers and hosts, is past the limit of 10 million; simulate "
        "some of the plans in a scenario of their own");
  }
  warn_of_hosts_in_no_plan(reading);
  for (QueueId id = 0; id < consumers.size(); ++id) by_name_.emplace(last_name(consumers[id].path), id);
  SettingPath(*scenario.settings, "plans").parse([&] { day.cut_into_periods(consumers.size()); });
  if (day.is_weekly() && scenario.trace != nullptr && !scenario.shows_dates())
    reading.findings.warn("the trace has no dates, so for the windows' 'days' its time 0 is taken to be on a Monday");
  for (ConsumerConfig& consumer : consumers) {
    consumer.terms.resize(day.periods());
    consumer.hosts.resize(day.periods());
    consumer.written.resize(day.periods(), std::map(consumer.written.front()));
  }
  for (const Plan& plan : plans) read_terms(reading, plan);
  reading.findings.throw_if_refused();
  if (scenario.trace != nullptr) check_slots(*this, *scenario.trace);
}

Configuration::Destination Configuration::find(std::string_view name) const {
  std::string ending = "." + std::string(name.substr(name.starts_with('/') ? 1 : 0));
  std::ranges::replace(ending, '/', '.');
  std::vector<QueueId> leaves;
  QueueId parent = kNone;
  for (auto [at, end] = by_name_.equal_range(last_name(ending)); at != end; ++at) {
    const QueueId id = at->second;
    const ConsumerConfig& consumer = consumers[id];
    const bool named = consumer.path.ends_with(ending) || consumer.path == name;
    if (named && !consumer.children.empty()) parent = id;
    if (named && consumer.children.empty()) leaves.push_back(id);
  }
  if (leaves.size() == 1) return {leaves[0]};
  if (leaves.size() > 1) {
    return {kNone, fmt::format("'{}' may be {} or {}; give more of its path", name, consumers[leaves[0]].path,
                               consumers[leaves[1]].path)};
  }
  if (parent != kNone)
    return {parent, fmt::format("{} has consumers below it, and only leaves run work", consumers[parent].path)};
  return {kNone, fmt::format("no plan has a consumer '{}'{}", name, did_you_mean(name, leaf_names(consumers)))};
}

Setting Configuration::setting(QueueId consumer, std::string_view key, std::size_t period) const {
  const bool inherited = key == "reclaim_grace" || key == "placement" || key == "slot";
  for (QueueId id = consumer; id != kNone; id = inherited ? consumers[id].parent : kNone) {
    const auto& written = consumers[id].written[period];
    if (const auto found = written.find(key); found != written.end()) return found->second;
  }
  const std::map<std::string_view, std::string_view> defaults{{"reclaim_grace", "30s"},
                                                              {"placement", "stacked"},
                                                              {"ratio", "1"},
                                                              {"priority", "5"},
                                                              {"rebalance_interval", "30s"}};
  return {fmt::format("{}.{}", consumers[consumer].setting, key),
          std::string(defaults.contains(key) ? defaults.at(key) : "none")};
}

}  // namespace headroom::plan
