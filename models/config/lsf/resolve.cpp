#include "models/config/lsf/resolve.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <filesystem>
#include <limits>
#include <set>

#include "models/config/lsf/groups.h"
#include "models/config/lsf/parameters.h"
#include "models/config/lsf/preemption.h"
#include "models/readers/lsf/lsb_acct_request.h"
#include "models/settings/fields.h"
#include "models/settings/settings.h"
#include "models/text/text.h"
#include "models/text/units.h"
#include "models/values/limits.h"
#include "models/values/queue_limits.h"
#include "proto/scenario.pb.h"

namespace headroom {
namespace lsf {
namespace {

constexpr std::int64_t kMostPriority = std::numeric_limits<std::int32_t>::max();

/// `[HOURS:]MINUTES[/HOST]`, as a duration.
std::string run_limit(std::string_view text) {
  const std::vector<std::string_view> parts = split(text.substr(0, text.find('/')), ":");
  if (parts.size() > 2) throw InputError(fmt::format("'{:.80}' is not [HOURS:]MINUTES", text));
  const std::int64_t hours = parts.size() == 2 ? parse_integer(parts[0], 0, kMaxDuration / kHour) : 0;
  return fmt::format("{}m", hours * 60 + parse_integer(parts.back(), 0, kMaxDuration / kMinute));
}

/// LSF lets use fade to a tenth in HIST_HOURS, and never if that is 0.
std::string half_life(std::string_view hist_hours) {
  const double seconds = parse_number(hist_hours) * 3600 * std::log10(2);
  return seconds == 0 ? fmt::format("{}d", kMaxDuration / kDay) : fmt::format("{:.0f}s", seconds);
}

/// The pairs of `USER_SHARES[[ann, 10] [default, 1]]`.
std::vector<std::pair<std::string, std::string>> user_shares(std::string_view text) {
  std::vector<std::pair<std::string, std::string>> shares;
  const std::vector<std::string_view> pieces = split(text, "[]");
  for (const std::string_view piece : std::span(pieces).subspan(1)) {
    const std::vector<std::string_view> pair = split(piece, ",");
    if (pair.size() == 2 && trim(piece) != ",") shares.emplace_back(trim(pair[0]), trim(pair[1]));
    if (pair.size() != 2 && !trim(piece).empty()) throw InputError(fmt::format("'{:.80}' is not USER, SHARES", piece));
  }
  if (lower(trim(pieces[0])) == "user_shares" && !shares.empty()) return shares;
  throw InputError(fmt::format("'{:.80}' is not like USER_SHARES[[ann, 10] [default, 1]]", text));
}

/// Carries one section of lsb.queues over to a queue of the scenario, taking out the keys that it uses.
class QueueWriter {
 public:
  QueueWriter(QueueSection& section, const Section& queue, Warnings& warnings)
      : section_(section), queue_(queue), warnings_(warnings) {}

  RankedQueue write(const std::string& name, Groups& groups) {
    section_.values.try_emplace("priority", Value{"1", section_.origin});
    use("priority", [&](const Value& value) {
      set("priority", std::to_string(parse_integer(value.text, 0, kMostPriority)), value.origin);
    });
    write_slot_limits();
    use("res_req", [&](const Value& value) { write_requirement(value); });
    use("runlimit", [&](const Value& value) { write_limits(value); });
    use("fairshare", [&](const Value& value) { write_fair_share(value); });
    for (const std::string_view index : kLoadIndexNames) {
      use(std::string(index), [&](const Value& value) {
        parse_threshold(index, value.text);
        put(queue_, "thresholds", index, value.text, value.origin);
      });
    }
    if (const std::optional<Value> hosts = take("hosts"); hosts && message().groups().empty()) {
      for (const std::string& group : groups.for_queue(name, *hosts)) {
        queue_.set(queue_.field("groups", hosts->origin), group, hosts->origin);
      }
    }
    return {name, message().priority(), take("preemption")};
  }

  void write_part(const Part& part, bool any_preempts) {
    if (part.preempts) set("preempt", "suspend", *part.preempts);
    if (any_preempts)
      set("preemptable", part.is_preempted ? "true" : "false", part.is_preempted.value_or(section_.origin));
  }

 private:
  [[nodiscard]] const pb::BatchQueue& message() const { return static_cast<const pb::BatchQueue&>(queue_.message); }

  std::optional<Value> take(const std::string& key) {
    const auto entry = section_.values.extract(key);
    return entry ? std::optional(entry.mapped()) : std::nullopt;
  }

  void use(const std::string& key, auto write_value) { use_value(section_.values, key, write_value); }

  static void set(const Section& section, std::string_view key, std::string_view text, const Origin& origin) {
    const Section::Field& field = section.field(key, origin);
    if (!section.root.origins().contains(section.path_of(field))) section.set(field, text, origin);
  }

  void set(std::string_view key, std::string_view text, const Origin& origin) { set(queue_, key, text, origin); }

  static void put(const Section& section, std::string_view map, std::string_view key, std::string_view text,
                  const Origin& origin) {
    const Section::Field& field = section.field(map, origin);
    const bool is_written = section.root.origins().contains(fmt::format("{}.{}", section.path_of(field), key));
    if (!is_written) section.put(field, key, text, origin);
  }

  void write_slot_limits() {
    for (const auto& keys :
         {std::pair{"qjob_limit", "slots"}, {"ujob_limit", "slots_per_user"}, {"hjob_limit", "slots_per_host"}}) {
      use(keys.first, [&](const Value& value) {
        set(keys.second, std::to_string(parse_integer(value.text, 0, kMaxTasks)), value.origin);
      });
    }
    use("pjob_limit",
        [&](const Value& value) { set("slots_per_core", fmt::format("{}", parse_number(value.text)), value.origin); });
  }

  void write_requirement(const Value& value) {
    check_requirement(value.text);
    set("requirement", value.text, value.origin);
    warnings_.push_back(value.origin.say(
        "of RES_REQ only mem, ngpus_physical and span count, for jobs of lsb.acct whose records do not give them"));
  }

  /// With one limit, a job that has none of its own may run for the maximum.
  void write_limits(const Value& value) {
    const std::vector<std::string> limits = words_of(value.text);
    if (limits.size() > 2) throw InputError(fmt::format("'{:.80}' is not [DEFAULT] MAXIMUM", value.text));
    set("maximum_limit", run_limit(limits.back()), value.origin);
    set("default_limit", limits.size() == 2 ? run_limit(limits[0]) : message().maximum_limit(), value.origin);
    if (value.text.find('/') == std::string::npos) return;
    warnings_.push_back(value.origin.say("the host in RUNLIMIT is ignored: the limit is the same on every host"));
  }

  void write_fair_share(const Value& value) {
    const Section fair_share = queue_.open(queue_.field("fair_share", value.origin), value.origin);
    for (const auto& [user, shares] : user_shares(value.text)) {
      put(fair_share, "shares", user == "others" ? "default" : user, shares, value.origin);
      if (user == "default") continue;
      warnings_.push_back(value.origin.say(
          user == "others"
              ? "FAIRSHARE: each of the others gets the shares that LSF gives to them together"
              : fmt::format("FAIRSHARE: '{}' is taken for a user; a user group's shares would be ignored", user)));
    }
    section_.values.try_emplace("hist_hours", Value{"5", value.origin});
    use("hist_hours", [&](const Value& hours) { set(fair_share, "half_life", half_life(hours.text), hours.origin); });
  }

  QueueSection& section_;
  Section queue_;
  Warnings& warnings_;
};

/// Gives each section of lsb.queues the scenario's own queue of its name, or else a new one.
class QueueOpener {
 public:
  explicit QueueOpener(pb::Scenario& settings) : settings_(settings) {
    for (int position = 0; position < settings.batch().queues_size(); ++position) {
      own_.emplace(settings.batch().queues(position).name(), position);
    }
  }

  Section open(const Value& name, const Origin& origin) {
    if (!opened_.insert(name.text).second) {
      throw InputError(name.origin, fmt::format("there is a queue '{:.80}' already; remove one", name.text));
    }
    auto& queues = *settings_.mutable_batch()->mutable_queues();
    const auto own = own_.find(name.text);
    const int position = own == own_.end() ? queues.size() : own->second;
    const std::string path = fmt::format("batch.queues.{}", position);
    if (own == own_.end()) {
      queues.Add()->set_name(name.text);
      set_origin(settings_, path, origin);
    }
    return {settings_, queues[position], path};
  }

  /// A misspelt name would change nothing, and seem to show that the change does not matter.
  void warn_of_added(Warnings& warnings) const {
    if (opened_.empty()) return;
    const std::vector<std::string> known(opened_.begin(), opened_.end());
    const auto is_added = [&](const auto& own) { return !opened_.contains(own.first); };
    const auto first = std::ranges::find_if(own_, is_added);
    if (first == own_.end()) return;
    const auto others = std::ranges::count_if(own_, is_added) - 1;
    warnings.push_back(fmt::format("lsb.queues has no queue '{:.80}', so it is added as a new one{}{}", first->first,
                                   others > 0 ? fmt::format(", with {} more", others) : "",
                                   did_you_mean(first->first, known)));
  }

 private:
  pb::Scenario& settings_;
  std::map<std::string, int> own_;  ///< Their positions.
  std::set<std::string> opened_;
};

void warn_of_ignored(const std::vector<QueueSection>& sections, Warnings& warnings) {
  std::map<std::string, std::vector<Origin>> places;
  for (const QueueSection& section : sections) {
    for (const auto& [key, value] : section.values) places[key].push_back(value.origin);
  }
  for (const auto& [key, origins] : places) {
    const std::string others = origins.size() == 1 ? "" : fmt::format(", in all {} queues that set it", origins.size());
    warnings.push_back(origins[0].say(fmt::format("{} is ignored{}", boost::to_upper_copy(key), others)));
  }
}

void write_queues(std::vector<QueueSection>& sections, Groups& groups, pb::Scenario& settings, Warnings& warnings) {
  QueueOpener opener(settings);
  std::vector<QueueWriter> writers;
  std::vector<RankedQueue> ranked;
  for (QueueSection& section : sections) {
    const auto entry = section.values.extract("queue_name");
    if (!entry) throw InputError(section.origin, "this queue has no QUEUE_NAME");
    const Value& name = entry.mapped();
    writers.emplace_back(section, opener.open(name, section.origin), warnings);
    ranked.push_back(writers.back().write(name.text, groups));
  }
  const std::vector<Part> parts = parts_in_preemption(ranked, warnings);
  const bool any_preempts = std::ranges::any_of(parts, [](const Part& part) { return part.preempts.has_value(); });
  for (std::size_t queue = 0; queue < parts.size(); ++queue) writers[queue].write_part(parts[queue], any_preempts);
  warn_of_ignored(sections, warnings);
  opener.warn_of_added(warnings);
}

SetUp read_set_up(pb::Scenario& settings, Warnings& warnings) {
  SetUp set_up;
  for (int position = 0; position < settings.batch().config_size(); ++position) {
    for (const std::string& file : files_at(settings.batch().config(position))) {
      if (std::error_code error; !std::filesystem::exists(file, error) && !error) {
        throw InputError(origin_of(settings, fmt::format("batch.config.{}", position)),
                         fmt::format("there is no file '{}'", file));
      }
      note_input_file(settings, file);
      read_file(file, set_up, warnings);
      check_queue_count(set_up.queues.size() + 1, 1, {file});
    }
  }
  return set_up;
}

}  // namespace
}  // namespace lsf

void imply_lsf_policy(pb::Scenario& settings) {
  if (settings.batch().config().empty() || !settings.batch().policy().empty()) return;
  settings.mutable_batch()->set_policy("first-fit");
  set_origin(settings, "batch.policy", {"implied by LSF's files"});
}

std::string lsf_trace_key(const pb::Scenario& settings) {
  std::string key = fmt::format("{}\n{}", settings.batch().memory_unit(), settings.batch().memory_per());
  for (const pb::BatchQueue& queue : settings.batch().queues()) {
    if (!queue.requirement().empty()) key += fmt::format("\n{}={}", queue.name(), queue.requirement());
  }
  return key;
}

void resolve_lsf(pb::Scenario& settings, const Cluster& cluster, Warnings& warnings) {
  if (settings.batch().config().empty()) return;
  lsf::SetUp set_up = lsf::read_set_up(settings, warnings);
  settings.mutable_batch()->clear_config();
  lsf::write_parameters(set_up, settings, warnings);
  lsf::Groups groups(set_up.groups, cluster, settings, warnings);
  lsf::write_queues(set_up.queues, groups, settings, warnings);
}

}  // namespace headroom
