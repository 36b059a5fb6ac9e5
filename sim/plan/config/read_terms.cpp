#include <fmt/core.h>

#include <cmath>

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

/// By group: how many of its hosts have an owner.
using HostsTaken = std::map<std::string, std::int64_t>;

/// Rounded down, so that percentages that add up to 100 never exceed the whole.
std::optional<std::int64_t> percentage_of(std::int64_t whole, std::string_view text) {
  if (!trim(text).ends_with('%')) return std::nullopt;
  const double percent = parse_number(trim(text.substr(0, text.rfind('%'))));
  if (percent < 0 || percent > 100) throw InputError(fmt::format("'{}' is not between 0% and 100%", text));
  return static_cast<std::int64_t>(static_cast<double>(whole) * percent / 100 + 1e-6);
}

class TermsReader {
 public:
  TermsReader(Reading& reading, const Plan& plan, std::size_t period)
      : reading_(reading), configuration_(reading.configuration), plan_(plan), period_(period) {}

  void read() {
    HostsTaken taken;
    state(plan_.top);
    const Terms children = settle_children(plan_.top, taken);
    terms(plan_.top).owned = plan_.size;
    terms(plan_.top).reserved = children.reserved;
    demand_at_least(plan_.top, children.owned, plan_.size, "its consumers own {}, but its hosts have only {}");
  }

 private:
  Terms& terms(QueueId id) { return configuration_.consumers[id].terms[period_]; }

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
  Terms settle_children(QueueId parent, HostsTaken& taken) {
    std::vector<QueueId> children = configuration_.consumers[parent].children;
    std::ranges::stable_sort(children, {}, [&](QueueId child) { return terms(child).rank; });
    Terms sum;
    for (const QueueId child : children) {
      settle(child, taken);
      std::ranges::transform(sum.owned, terms(child).owned, sum.owned.begin(), std::plus());
      std::ranges::transform(sum.reserved, terms(child).reserved, sum.reserved.begin(), std::plus());
    }
    return sum;
  }

  void settle(QueueId id, HostsTaken& taken) {
    const Stated& stated = stated_[id];
    Terms& own = terms(id);
    // Its children's hosts are among its own, so they start where it does.
    const auto [hosts, taken_after] = whole_hosts(stated.owned_hosts, taken);
    const Terms children = settle_children(id, taken);
    for (const auto& [group, count] : taken_after) taken[group] = count;

    own.owned = stated.owned_hosts.empty() ? children.owned : hosts;
    each_amount(stated.owned, plan_.size, [&, hosts = hosts](std::size_t metric, std::int64_t amount) {
      own.owned[metric] = hosts[metric] + amount;
    });
    demand_at_least(id, children.owned, own.owned, "its children own {}, but it owns only {}");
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

  /// What the next hosts of each group offer, and how many are taken after that.
  std::pair<Resources, HostsTaken> whole_hosts(const Entries& entries, HostsTaken& taken) {
    Resources sum{};
    HostsTaken after;
    for (const auto& entry : entries) {
      reading_.attempt(entry.second.path, [&] {
        const auto& [group, value] = entry;
        const std::vector<HostId>& hosts = members(group);
        const std::optional<std::int64_t> part = percentage_of(std::ssize(hosts), value.text);
        const std::int64_t count = part ? *part : parse_integer(value.text, 0, INT32_MAX);
        const std::int64_t first = taken[group];
        if (first + count > std::ssize(hosts)) {
          throw InputError(
              fmt::format("it is to own {} hosts{}, but of the plan's {} in that group only {} have no owner", count,
                          when(), hosts.size(), std::ssize(hosts) - first));
        }
        for (const HostId host : std::span(hosts).subspan(first, count)) {
          std::ranges::transform(sum, configuration_.host_sizes[host], sum.begin(), std::plus());
        }
        after[group] = first + count;
      });
    }
    return {sum, after};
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
  std::map<QueueId, Stated> stated_;
  std::map<std::string, std::vector<HostId>> members_;
};

}  // namespace

void read_terms(Reading& reading, const Plan& plan, std::size_t period) { TermsReader(reading, plan, period).read(); }

}  // namespace headroom::plan
