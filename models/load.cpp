#include "models/load.h"

#include <fmt/format.h>
#include <google/protobuf/util/message_differencer.h>

#include <filesystem>
#include <map>

#include "models/failures.h"
#include "models/hadoop/resolve.h"
#include "models/host_settings.h"
#include "models/load_alone.h"
#include "models/lsf/resolve.h"
#include "models/period.h"
#include "models/policy.h"
#include "models/readers/outages_csv.h"
#include "models/readers/trace_files.h"
#include "models/resource_names.h"
#include "models/setting_path.h"
#include "models/settings.h"
#include "models/settings/fields.h"
#include "models/share_users.h"
#include "models/spellings.h"
#include "models/units.h"
#include "models/workload/reshape.h"
#include "proto/scenario.pb.h"

namespace headroom {

struct ScenarioLoader::KeptHosts {
  google::protobuf::RepeatedPtrField<pb::Hosts> items;
  Cluster cluster;
  std::vector<std::string> declared;
  std::vector<Import> imports;
};

struct ScenarioLoader::KeptTrace {
  std::string files;  ///< The settings that name them.
  std::string key;    ///< All else that it depends on, but for the files' contents.
  Implied implied;
  std::shared_ptr<const Trace> trace;
  TraceClock clock;
};

namespace {

auto parse_setting(const pb::Scenario& settings, const std::string& path, auto parse) {
  return SettingPath(settings, path).parse(parse);
}

/// Notes a file that is about to be read, and returns where it was named.
Origin use_file(pb::Scenario& settings, const std::string& path, const std::string& file) {
  Origin origin = origin_of(settings, path);
  if (file.empty()) throw InputError(origin, path + " is missing; name a file");
  std::error_code error;
  if (!std::filesystem::exists(file, error) && !error) {
    const bool meant_as_spec = path.starts_with("hosts.") && file.find('=') != std::string::npos;
    throw InputError(origin, fmt::format("there is no file '{}'{}", file,
                                         meant_as_spec ? "; hosts are written like 100x:cpu=32,memory=128GiB" : ""));
  }
  note_input_file(settings, file);
  return origin;
}

Options options_of(const pb::Scenario& settings, const auto& item, const std::string& path) {
  Options options;
  for (const auto& [name, text] : item.options())
    options.add(name, text, origin_of(settings, fmt::format("{}.options.{}", path, name)));
  return options;
}

/// Any name is a possible resource, but not one that is nearly that of something the shape lacks.
void refuse_near_miss(const pb::Hosts& hosts, const std::string& name, const Origin& origin) {
  std::vector<std::string> absent{"cpu_factor", "price_per_hour", "count", "cpu", "memory"};
  for (const auto& resource : hosts.resources()) std::erase(absent, resource_type(resource.first).name);
  if (const std::string meant = meant_name(name, absent); !meant.empty()) {
    throw InputError(origin, fmt::format("'{}' would be a resource of its own; did you mean '{}'?", name, meant));
  }
}

HostRecord host_record(const pb::Scenario& settings, const pb::Hosts& hosts, const std::string& path) {
  HostRecord record{.origin = origin_of(settings, path), .label = hosts.label(), .groups = hosts.group()};
  record.host = {.name = hosts.name().empty() ? "host" : hosts.name(),
                 .rack = hosts.rack(),
                 .cluster = hosts.cluster(),
                 .type = hosts.type(),
                 .model = hosts.model()};
  if (hosts.has_count()) record.count = hosts.count();
  if (hosts.has_cpu_factor()) record.host.cpu_factor = hosts.cpu_factor();
  if (hosts.has_price_per_hour()) record.host.price_per_hour = hosts.price_per_hour();
  for (const auto& resource : std::map<std::string, std::string>(hosts.resources().begin(), hosts.resources().end())) {
    const std::string amount_path = path + ".resources." + resource.first;
    const ResourceType type = resource_type(resource.first);
    refuse_near_miss(hosts, type.name, origin_of(settings, amount_path));
    record.resources.emplace_back(
        type, parse_setting(settings, amount_path, [&] { return parse_amount(resource.second, type); }));
  }
  return record;
}

void refuse_keys_beside_file(const pb::Scenario& settings, const pb::Hosts& hosts, const std::string& path) {
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  pb::Hosts::GetReflection()->ListFields(hosts, &fields);
  for (const auto* field : fields) {
    const std::string& key = field->name();
    if (key == "file" || key == "format" || key == "options" || key == "name" || key == "thresholds" ||
        key == "background")
      continue;
    throw InputError(origin_of(settings, fmt::format("{}.{}", path, key)),
                     fmt::format("{} has a file, so it can have no '{}'; make that a column of the file", path, key));
  }
}

ClusterBuilder read_hosts(pb::Scenario& settings, std::vector<Import>& imports, Warnings& warnings) {
  ClusterBuilder builder;
  for (int i = 0; i < settings.hosts_size(); ++i) {
    const pb::Hosts& hosts = settings.hosts(i);
    const std::string path = fmt::format("hosts.{}", i);
    builder.set_model(read_host_model(settings, i, warnings));
    if (hosts.file().empty() && hosts.format().empty() && hosts.options().empty()) {
      builder.add(host_record(settings, hosts, path));
    } else {
      const Origin origin = use_file(settings, path + ".file", hosts.file());
      refuse_keys_beside_file(settings, hosts, path);
      read_hosts_file({hosts.file(), hosts.format()}, origin, options_of(settings, hosts, path), builder, imports,
                      warnings);
    }
  }
  return builder;
}

bool placed_by_rules(const std::string& placement) {
  if (placement.empty() || placement == "recorded" || placement == "rules") return placement == "rules";
  throw InputError(fmt::format("'{}' is neither recorded nor rules", placement));
}

std::vector<TraceSource> trace_sources(pb::Scenario& settings) {
  std::vector<TraceSource> sources;
  for (int i = 0; i < settings.traces_size(); ++i) {
    const pb::TraceFile& file = settings.traces(i);
    const std::string path = fmt::format("traces.{}", i);
    const bool by_rules =
        parse_setting(settings, path + ".placement", [&] { return placed_by_rules(file.placement()); });
    sources.push_back({{file.file(), file.format()},
                       use_file(settings, path + ".file", file.file()),
                       by_rules,
                       options_of(settings, file, path)});
  }
  return sources;
}

std::string files_key(const pb::Scenario& settings) {
  std::string key;
  for (const pb::TraceFile& trace : settings.traces()) {
    key += fmt::format("{}\n{}\n{}\n", trace.file(), trace.format(), trace.placement());
    for (const auto& [name, text] : std::map(trace.options().begin(), trace.options().end()))
      key += fmt::format("{}={}\n", name, text);
  }
  return key;
}

void imply_hosts(pb::Scenario& settings, const std::string& spec, std::vector<std::string>& notes) {
  if (spec.empty() || !settings.hosts().empty()) return;
  const Origin log{settings.traces(0).file()};
  const Section root = root_section(settings);
  root.set(root.field("hosts", log), spec, log);
  notes.push_back(log.say(fmt::format("no hosts were given, so they are those that it describes: {}.", spec)));
}

void add_remarks(const std::vector<Import>& imports, std::vector<std::string>& notes) {
  for (const Import& import : imports) std::ranges::copy(import.remarks(), std::back_inserter(notes));
}

void read_outages(pb::Scenario& settings, Cluster& cluster, TraceClock clock, Warnings& warnings) {
  if (settings.outages().empty()) return;
  use_file(settings, "outages", settings.outages());
  LineReader lines(settings.outages());
  cluster.changes = read_outages_csv(lines, cluster.hosts, clock, warnings);
}

std::optional<Time> parse_step(const std::string& text) {
  if (text.empty()) return std::nullopt;
  return parse_period(text);
}

}  // namespace

std::vector<std::string> ScenarioLoader::load_hosts(pb::Scenario& settings, Scenario& scenario, Warnings& warnings) {
  if (hosts_ &&
      std::ranges::equal(hosts_->items, settings.hosts(), google::protobuf::util::MessageDifferencer::Equals)) {
    for (const pb::Hosts& item : settings.hosts()) {
      if (!item.file().empty()) note_input_file(settings, item.file());
    }
    scenario.cluster = hosts_->cluster;
    scenario.host_imports = hosts_->imports;
    return hosts_->declared;
  }
  ClusterBuilder hosts = read_hosts(settings, scenario.host_imports, warnings);
  std::vector<std::string> declared = hosts.declared();
  scenario.cluster = std::move(hosts).finish();
  // A copy costs as much as making hosts from a shape, and a loader that is used once has no need of one.
  const bool used_before = trace_ != nullptr;
  if (used_before && std::ranges::any_of(settings.hosts(), [](const pb::Hosts& item) { return !item.file().empty(); }))
    hosts_ =
        std::make_shared<KeptHosts>(KeptHosts{settings.hosts(), scenario.cluster, declared, scenario.host_imports});
  return declared;
}

Scenario ScenarioLoader::load(pb::Scenario settings, Warnings& warnings) {
  Scenario scenario;
  scenario.step = parse_setting(settings, "step", [&] { return parse_step(settings.step()); });
  scenario.timezone = parse_setting(settings, "timezone", [&] { return TimeZone(settings.timezone()); });
  TraceFiles files(trace_sources(settings));
  if (trace_ && trace_->files != files_key(settings)) trace_.reset();
  const Implied implied = trace_ ? trace_->implied : files.implied();
  imply_hosts(settings, implied.hosts, scenario.notes);
  imply_lsf_policy(settings);
  if (!implied.policy.empty()) imply_policy(settings, implied.policy);
  settle_policy(settings);
  resolve_hadoop(settings, configs_, warnings);

  const std::vector<std::string> declared = load_hosts(settings, scenario, warnings);
  if (scenario.cluster.hosts.empty() && !settings.traces().empty()) {
    throw InputError("there are no hosts to run the trace on; give some, as in --hosts 100x:cpu=32,memory=128GiB");
  }

  const std::string key = fmt::format("{}\n{}", settings.timezone(), fmt::join(declared, "\n"));
  if (!trace_ || trace_->key != key) {
    TraceContext context{TraceBuilder(scenario.cluster.resources), TraceClock(scenario.timezone), declared, warnings};
    auto trace = std::make_shared<Trace>(std::move(files).read(context));
    trace_ = std::make_shared<KeptTrace>(KeptTrace{files_key(settings), key, implied, std::move(trace), context.clock});
  }
  scenario.trace = trace_->trace;
  add_remarks(scenario.host_imports, scenario.notes);
  add_remarks(scenario.trace->imports, scenario.notes);
  reshape_workload(settings, scenario);
  resolve_lsf(settings, scenario.cluster, warnings);
  check_share_users(settings, *scenario.trace, warnings);
  add_host_groups(settings, scenario.cluster);
  check_thresholds(scenario.cluster);
  failure_units(settings, scenario.cluster, *scenario.trace);  // To refuse bad settings before any run.
  read_outages(settings, scenario.cluster, trace_->clock, warnings);

  scenario.input_files.assign(settings.input_files().begin(), settings.input_files().end());
  scenario.settings = std::make_shared<pb::Scenario>(std::move(settings));
  return scenario;
}

Scenario load_hosts_alone(pb::Scenario settings, Warnings& warnings) {
  Scenario scenario;
  ClusterBuilder hosts = read_hosts(settings, scenario.host_imports, warnings);
  const bool has_cpu = !hosts.declared()[kCpu].empty();
  scenario.cluster = std::move(hosts).finish();
  // Written out, the core that stands in for an undeclared cpu would be scheduled.
  for (Host& host : scenario.cluster.hosts) host.size[kCpu] = has_cpu ? host.size[kCpu] : 0;
  add_host_groups(settings, scenario.cluster);
  scenario.trace = std::make_shared<Trace>();
  return scenario;
}

Scenario load_traces_alone(pb::Scenario settings, Warnings& warnings) {
  Scenario scenario;
  scenario.timezone = parse_setting(settings, "timezone", [&] { return TimeZone(settings.timezone()); });
  TraceFiles files(trace_sources(settings));
  const Implied implied = files.implied();
  if (!implied.policy.empty()) {
    scenario.notes.push_back(fmt::format("a CSV implies no policy and no hosts; run it with --policy {}{}",
                                         implied.policy, implied.hosts.empty() ? "" : " --hosts " + implied.hosts));
  }
  TraceContext context{TraceBuilder(memory_and_cpu()), TraceClock(scenario.timezone), {"memory", "cpu"}, warnings};
  context.keeps_every_resource = true;
  scenario.trace = std::make_shared<Trace>(std::move(files).read(context));
  reshape_workload(settings, scenario);
  return scenario;
}

Scenario load_scenario(const Inputs& inputs, Warnings& warnings) {
  return ScenarioLoader().load(read_settings(inputs), warnings);
}

}  // namespace headroom
