#include "models/host_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "models/host_groups.h"
#include "models/setting_path.h"
#include "proto/scenario.pb.h"

namespace headroom {
namespace {

Background read_background(const pb::BackgroundLoad& given, const SettingPath& path) {
  constexpr double kMost = 1e9;
  const auto checked = [&](const char* key, double value) {
    if (value >= 0 && value <= kMost) return value;
    throw InputError((path / key).say(fmt::format("it is {}; it must be from 0 to {:.0f}", value, kMost)));
  };
  return {checked("run_queue", given.run_queue()), checked("pg", given.pg()), checked("io", given.io()),
          checked("ls", given.ls()), given.has_it() ? checked("it", given.it()) : Background{}.it};
}

std::vector<Threshold> read_thresholds(const pb::Hosts& hosts, const SettingPath& path) {
  std::vector<Threshold> thresholds;
  for (const auto& entry : std::map<std::string, std::string>(hosts.thresholds().begin(), hosts.thresholds().end())) {
    const SettingPath own = path / entry.first;
    const Threshold threshold = own.parse([&] { return parse_threshold(entry.first, entry.second); });
    if (std::ranges::count(thresholds, threshold.index, &Threshold::index) > 0) {
      throw InputError(own.say(fmt::format("{} has a threshold already; remove one", name_of(threshold.index))));
    }
    thresholds.push_back(threshold);
  }
  return thresholds;
}

/// The hosts that each name of a host or a group stands for. A host's own name wins, as in the outages.
class HostNames {
 public:
  explicit HostNames(const Cluster& cluster) {
    for (HostId id = 0; id < cluster.hosts.size(); ++id) {
      for (const std::string& group : cluster.hosts[id].groups) named_[group].push_back(id);
    }
    for (HostId id = 0; id < cluster.hosts.size(); ++id) named_[cluster.hosts[id].name] = {id};
    std::vector<HostId>& all = named_[std::string(kAllHosts)];
    all.resize(cluster.hosts.size());
    std::iota(all.begin(), all.end(), 0);
  }

  /// An exclusion holds wherever in the list it stands.
  const std::vector<HostId>& define(const pb::HostGroup& group) {
    check_name(group.name());
    std::vector<HostId> in;
    std::vector<HostId> out;
    for (const std::string& item : group.members()) {
      for (const std::string_view word : split_names(item)) {
        const bool excluded = word.starts_with('~');
        std::ranges::copy(find(word.substr(excluded ? 1 : 0)), std::back_inserter(excluded ? out : in));
      }
    }
    std::ranges::sort(in);
    std::ranges::sort(out);
    in.erase(std::unique(in.begin(), in.end()), in.end());
    std::vector<HostId>& members = named_[group.name()];
    std::ranges::set_difference(in, out, std::back_inserter(members));
    if (members.empty()) throw InputError("the group has no hosts; list some in 'members', as in [all, ~host-1]");
    return members;
  }

 private:
  void check_name(const std::string& name) const {
    if (name.starts_with('~') || split_names(name) != std::vector{name}) {
      throw InputError(fmt::format("'{:.80}' is not a name for a group; give it one word", name));
    }
    if (named_.contains(name)) {
      throw InputError(fmt::format("there is a host or a group '{:.80}' already; rename one", name));
    }
  }

  [[nodiscard]] const std::vector<HostId>& find(std::string_view name) const {
    if (const auto found = named_.find(name); found != named_.end()) return found->second;
    std::vector<std::string> names;
    names.reserve(named_.size());
    for (const auto& entry : named_) names.push_back(entry.first);
    throw InputError(fmt::format("there is no host or earlier group '{:.80}'{}", name, did_you_mean(name, names)));
  }

  std::map<std::string, std::vector<HostId>, std::less<>> named_;
};

}  // namespace

HostModel read_host_model(const pb::Scenario& settings, int item, Warnings& warnings) {
  const pb::Hosts& hosts = settings.hosts(item);
  const SettingPath path = SettingPath(settings, "hosts").item(item, hosts.name());
  HostModel model{read_thresholds(hosts, path / "thresholds"),
                  read_background(hosts.background(), path / "background")};
  if (!model.thresholds.empty() && !settings.has_batch()) {
    warnings.push_back((path / "thresholds")
                           .say("only batch policies obey thresholds; in this run they hold back no work, and only "
                                "mark hosts as busy"));
  }
  return model;
}

void check_thresholds(const Cluster& cluster) {
  for (const Host& host : cluster.hosts) {
    for (const Threshold& threshold : host.thresholds) {
      if (!is_free_space(threshold.index) || space_of(cluster, host, threshold.index).size > 0) continue;
      throw InputError(fmt::format("host '{}' has a threshold on {}, but no {} among its resources; give it some",
                                   host.name, name_of(threshold.index), resource_of(threshold.index)));
    }
  }
}

void add_host_groups(const pb::Scenario& settings, Cluster& cluster) {
  if (settings.host_groups().empty()) return;
  HostNames names(cluster);
  for (int i = 0; i < settings.host_groups_size(); ++i) {
    const pb::HostGroup& group = settings.host_groups(i);
    const SettingPath path = SettingPath(settings, "host_groups").item(i, group.name());
    for (const HostId host : path.parse([&] { return names.define(group); })) {
      cluster.hosts[host].groups.push_back(group.name());
    }
  }
}

}  // namespace headroom
