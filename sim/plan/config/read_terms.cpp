#include <fmt/core.h>

#include <cmath>
#include <set>

#include "models/host_groups.h"
#include "models/text.h"
#include "models/units.h"
#include "sim/describe.h"
#include "sim/plan/config/reading.h"

namespace headroom::plan {
namespace {

/// An entry of a map, from the consumer or from the window that overrides it.
struct Entry {
  std::string text;
  SettingPath path;
};
using Entries = std::map<std::string, Entry>;

struct Stated {
  Entries owned, owned_hosts, reserved, limit;
};

/// For each percentage that is reserved, by its refusal: whether it is a part of something at any time of day.
using Reservations = std::map<std::string, bool>;

/// Rounded down, so that percentages that add up to 100 never exceed the whole.
std::optional<std::int64_t> percentage_of(std::int64_t whole, std::string_view text) {
  if (!trim(text).ends_with('%')) return std::nullopt;
  const double percent = parse_number(trim(text.substr(0, text.rfind('%'))));
  if (percent < 0 || percent > 100) throw InputError(fmt::format("'{}' is not between 0% and 100%", text));
  return static_cast<std::int64_t>(static_cast<double>(whole) * percent / 100 + 1e-6);
}

bool is_percentage_above_zero(std::string_view text) { return percentage_of(INT32_MAX, text).value_or(0) > 0; }

class TermsReader {
 public:
  TermsReader(Reading& reading, const Plan& plan, std::size_t period, Reservations& reservations)
      : reading_(reading),
        configuration_(reading.configuration),
        plan_(plan),
        period_(period),
        reservations_(reservations),
        taken_(configuration_.host_sizes.size()) {}

  void read() {
    state(plan_.top);
    const Terms children = settle_children(plan_.top);
    terms(plan_.top).owned = plan_.size;
    terms(plan_.top).reserved = children.reserved;
    demand_at_least(plan_.top, children.owned, plan_.size, "its consumers own {}, but its hosts have only {}");
  }

 private:
  Terms& terms(QueueId id) { return configuration_.consumers[id].terms[period_]; }
  std::vector<HostId>& hosts_of(QueueId id) { return configuration_.consumers[id].hosts[period_]; }

  /// Lays the windows that are open over the consumer's own values, here and below.
  void state(QueueId id) {
    terms(id).limit.fill(kUnlimited);
    for (const QueueId child : configuration_.consumers[id].children) state(child);
    const auto& [message, path] = reading_.written[id];
    if (message == nullptr) return;
    overlay(id, *message, path);
    for (int position = 0; position < message->windows_size(); ++position) {
      const pb::Window& window = message->windows(position);
      if (configuration_.day.within(period_, parse_time_of_day(window.from()), parse_time_of_day(window.to()))) {
        overlay(id, window, (path / "windows").item(position, window.name()));
      }
    }
  }

  void overlay(QueueId id, const auto& message, const SettingPath& path) {
    auto& written = configuration_.consumers[id].written[period_];
    const auto lay = [&](const char* key, const TextMap& from, Entries& onto) {
      for (const auto& [name, text] : from) onto.insert_or_assign(name, Entry{text, path / key / name});
      if (!from.empty())
        written[&onto == &stated_[id].owned_hosts ? "owned" : key] = (path / key).set_to(as_written(from));
    };
    lay("owned_hosts", message.owned_hosts(), stated_[id].owned_hosts);
    lay("owned", message.owned(), stated_[id].owned);
    lay("reserved", message.reserved(), stated_[id].reserved);
    lay("limit", message.limit(), stated_[id].limit);
    const auto take = [&](const char* key, auto value, auto least, auto most, auto& into) {
      written[key] = (path / key).set_to(fmt::format("{}", value));
      if (value >= least && value <= most) {
        into = value;
      } else {
        reading_.findings.refuse((path / key).say(fmt::format("{} is not between {} and {}", value, least, most)));
      }
    };
    if (message.has_rank()) take("rank", message.rank(), 0, 1'000'000, terms(id).rank);
    if (message.has_priority()) take("priority", message.priority(), 1, 10, terms(id).priority);
    if (message.has_ratio()) take("ratio", message.ratio(), 0, 1'000'000, terms(id).ratio);
  }

  /// What they own and reserve together.
  Terms settle_children(QueueId parent) {
    std::vector<QueueId> children = configuration_.consumers[parent].children;
    std::ranges::stable_sort(children, {}, [&](QueueId child) { return terms(child).rank; });
    Terms sum;
    for (const QueueId child : children) {
      settle(child);
      std::ranges::transform(sum.owned, terms(child).owned, sum.owned.begin(), std::plus());
      std::ranges::transform(sum.reserved, terms(child).reserved, sum.reserved.begin(), std::plus());
    }
    return sum;
  }

  void settle(QueueId id) {
    const Stated& stated = stated_[id];
    Terms& own = terms(id);
    const Terms children = settle_children(id);
    const Resources hosts = give_hosts(id);

    own.owned = stated.owned_hosts.empty() ? children.owned : hosts;
    each_amount(stated.owned, plan_.size,
                [&](std::size_t metric, std::int64_t amount) { own.owned[metric] = hosts[metric] + amount; });
    demand_at_least(id, children.owned, own.owned, "its children own {}, but it owns only {}");
    if (std::ranges::equal(children.owned, own.owned, std::less_equal())) {
      demand_at_least(id, size_of(hosts_of(id)), own.owned,
                      "its hosts and its children's offer {}, but it owns only {}");
    }
    note_reservations(id);
    own.reserved = children.reserved;
    each_amount(stated.reserved, own.owned,
                [&](std::size_t metric, std::int64_t amount) { own.reserved[metric] = amount; });
    demand_at_least(id, children.reserved, own.reserved, "its children reserve {}, but it reserves only {}");
    demand_at_least(id, own.reserved, own.owned, "it reserves {}, but owns only {}");

    Entries limits = stated.limit;
    std::erase_if(limits, [](const auto& entry) { return lower(trim(entry.second.text)) == "none"; });
    each_amount(limits, plan_.size, [&](std::size_t metric, std::int64_t amount) { own.limit[metric] = amount; });
    for (const std::string& trap :
         shortfalls(id, own.owned, own.limit, "it owns {}, but its limit lets it use only {}")) {
      reading_.findings.warn(trap);
    }
  }

  void note_reservations(QueueId id) {
    for (const auto& entry : stated_[id].reserved) {
      reading_.attempt(entry.second.path, [&] {
        const auto& [name, value] = entry;
        if (!is_percentage_above_zero(value.text)) return;
        const std::string refusal = value.path.say(fmt::format(
            "{} is a part of what it owns, and it owns no {}; give it some with 'owned'", value.text, name));
        reservations_[refusal] |= terms(id).owned[reading_.metric(name)] > 0;
      });
    }
  }

  /// Returns what the hosts that it asks for offer. Those that its children have count towards them.
  Resources give_hosts(QueueId id) {
    std::vector<HostId>& hosts = hosts_of(id);
    for (const QueueId child : configuration_.consumers[id].children) {
      hosts.insert(hosts.end(), hosts_of(child).begin(), hosts_of(child).end());
    }
    std::set<HostId> uncounted(hosts.begin(), hosts.end());
    std::vector<HostId> counted;
    for (const auto& entry : stated_[id].owned_hosts) {
      reading_.attempt(entry.second.path, [&] {
        for (const HostId host : pick_hosts(id, entry.first, entry.second.text, uncounted)) {
          if (uncounted.erase(host) == 0) hosts.push_back(host);
          taken_[host] = true;
          counted.push_back(host);
        }
      });
    }
    std::ranges::sort(hosts);
    return size_of(counted);
  }

  /// Its children's hosts come first, then those of the groups in which its ancestors own hosts.
  std::vector<HostId> pick_hosts(QueueId id, const std::string& group, const std::string& text,
                                 const std::set<HostId>& of_children) {
    std::vector<HostId> hosts = members(group);
    const std::size_t in_group = hosts.size();
    const std::optional<std::int64_t> part = percentage_of(std::ssize(hosts), text);
    const std::int64_t count = part ? *part : parse_integer(text, 0, INT32_MAX);
    if (count == 0 && is_percentage_above_zero(text)) {
      throw InputError(fmt::format(
          "{} of the plan's {} in that group rounds down to no host; give a number of hosts, or use 'owned'", text,
          in_group));
    }
    std::erase_if(hosts, [&](HostId host) { return taken_[host] && !of_children.contains(host); });
    if (count > std::ssize(hosts)) {
      throw InputError(fmt::format("it is to own {} hosts{}, but of the plan's {} in that group only {} have no owner",
                                   count, when(), in_group, hosts.size()));
    }
    const std::set<HostId> above = wanted_above(id);
    std::ranges::stable_sort(hosts, {}, [&](HostId host) { return std::pair(!taken_[host], !above.contains(host)); });
    hosts.resize(count);
    return hosts;
  }

  /// The members of the groups that the nearest ancestor with `owned_hosts` names.
  std::set<HostId> wanted_above(QueueId id) {
    std::set<HostId> hosts;
    const std::vector<std::string> groups = group_names(reading_.cluster);
    while (id != plan_.top && hosts.empty()) {
      id = configuration_.consumers[id].parent;
      for (const std::string& group : groups) {
        if (stated_[id].owned_hosts.contains(group)) hosts.insert(members(group).begin(), members(group).end());
      }
    }
    return hosts;
  }

  [[nodiscard]] Resources size_of(const std::vector<HostId>& hosts) const {
    Resources sum{};
    for (const HostId host : hosts)
      std::ranges::transform(sum, configuration_.host_sizes[host], sum.begin(), std::plus());
    return sum;
  }

  const std::vector<HostId>& members(const std::string& group) {
    if (const auto known = members_.find(group); known != members_.end()) return known->second;
    std::vector<HostId> hosts = hosts_in(reading_.cluster, group);
    const std::uint32_t plan = configuration_.consumers[plan_.top].plan;
    std::erase_if(hosts, [&](HostId host) { return configuration_.plan_of_host[host] != plan; });
    return members_[group] = std::move(hosts);
  }

  void each_amount(const Entries& entries, const Resources& whole, auto take) {
    for (const auto& entry : entries) {
      reading_.attempt(entry.second.path, [&] {
        const std::size_t metric = reading_.metric(entry.first);
        const std::optional<std::int64_t> part = percentage_of(whole[metric], entry.second.text);
        take(metric, part ? *part : parse_amount(entry.second.text, reading_.cluster.resources[metric]));
      });
    }
  }

  /// A message for each metric in which `given` is less than `needed`. The wording takes both amounts.
  std::vector<std::string> shortfalls(QueueId id, const Resources& needed, const Resources& given,
                                      std::string_view wording) {
    std::vector<std::string> messages;
    for (std::size_t metric = 0; metric < reading_.cluster.resources.size(); ++metric) {
      if (given[metric] >= needed[metric]) continue;
      const ResourceType& type = reading_.cluster.resources[metric];
      const std::string text =
          fmt::format(fmt::runtime(wording), describe(needed[metric], type), describe(given[metric], type));
      messages.push_back(reading_.written[id].path.say(text + when()));
    }
    return messages;
  }

  void demand_at_least(QueueId id, const Resources& needed, const Resources& given, std::string_view wording) {
    for (const std::string& fault : shortfalls(id, needed, given, wording)) reading_.findings.refuse(fault);
  }

  [[nodiscard]] std::string when() const {
    return configuration_.day.periods() == 1 ? "" : " " + configuration_.day.hours(period_);
  }

  Reading& reading_;
  Configuration& configuration_;
  const Plan& plan_;
  std::size_t period_;
  Reservations& reservations_;
  std::vector<bool> taken_;  ///< By HostId: whether it has an owner.
  std::map<QueueId, Stated> stated_;
  std::map<std::string, std::vector<HostId>> members_;
};

}  // namespace

void read_terms(Reading& reading, const Plan& plan) {
  Reservations reservations;
  for (std::size_t period = 0; period < reading.configuration.day.periods(); ++period) {
    TermsReader(reading, plan, period, reservations).read();
  }
  for (const auto& [refusal, reserves_some] : reservations) {
    if (!reserves_some) reading.findings.refuse(refusal);
  }
}

}  // namespace headroom::plan
