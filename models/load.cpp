#include "models/load.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "models/hadoop/resolve.h"
#include "models/policy.h"
#include "models/readers/formats.h"
#include "models/readers/outages_csv.h"
#include "models/resource_names.h"
#include "models/setting_path.h"
#include "models/settings.h"
#include "models/spellings.h"
#include "models/units.h"
#include "proto/scenario.pb.h"

namespace headroom {

struct ScenarioLoader::KeptTrace {
  std::string key;  ///< All that it depends on, but for the files' contents.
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
    if (key == "file" || key == "format" || key == "name") continue;
    throw InputError(origin_of(settings, fmt::format("{}.{}", path, key)),
                     fmt::format("{} has a file, so it can have no '{}'; make that a column of the file", path, key));
  }
}

ClusterBuilder read_hosts(pb::Scenario& settings, Warnings& warnings) {
  ClusterBuilder builder;
  for (int i = 0; i < settings.hosts_size(); ++i) {
    const pb::Hosts& hosts = settings.hosts(i);
    const std::string path = fmt::format("hosts.{}", i);
    if (hosts.file().empty() && hosts.format().empty()) {
      builder.add(host_record(settings, hosts, path));
    } else {
      const Origin origin = use_file(settings, path + ".file", hosts.file());
      refuse_keys_beside_file(settings, hosts, path);
      read_hosts_file({hosts.file(), hosts.format()}, origin, builder, warnings);
    }
  }
  return builder;
}

bool placed_by_rules(const std::string& placement) {
  if (placement.empty() || placement == "recorded" || placement == "rules") return placement == "rules";
  throw InputError(fmt::format("'{}' is neither recorded nor rules", placement));
}

std::string trace_key(const pb::Scenario& settings, const std::vector<std::string>& declared) {
  std::string key = fmt::format("{}\n{}\n", settings.timezone(), fmt::join(declared, "\n"));
  for (const pb::TraceFile& trace : settings.traces()) key += trace.SerializeAsString();
  return key;
}

ScenarioLoader::KeptTrace read_traces(pb::Scenario& settings, const Scenario& scenario,
                                      const std::vector<std::string>& declared, Warnings& warnings) {
  TraceContext context{TraceBuilder(scenario.cluster.resources), TraceClock(scenario.timezone), declared, warnings};
  for (int i = 0; i < settings.traces_size(); ++i) {
    const pb::TraceFile& file = settings.traces(i);
    const std::string path = fmt::format("traces.{}", i);
    const bool by_rules =
        parse_setting(settings, path + ".placement", [&] { return placed_by_rules(file.placement()); });
    read_trace_file({file.file(), file.format()}, use_file(settings, path + ".file", file.file()), by_rules, context);
  }
  auto trace = std::make_shared<Trace>(std::move(context.builder).finish());
  trace->dated = context.clock.dated();
  return {trace_key(settings, declared), std::move(trace), context.clock};
}

void read_outages(pb::Scenario& settings, Cluster& cluster, TraceClock clock, Warnings& warnings) {
  if (settings.outages().empty()) return;
  use_file(settings, "outages", settings.outages());
  LineReader lines(settings.outages());
  cluster.changes = read_outages_csv(lines, cluster.hosts, clock, warnings);
}

std::optional<Time> parse_step(const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (const Time step = parse_duration(text); step > 0) return step;
  throw InputError(fmt::format("'{}' is too short; the least is 1ms", text));
}

}  // namespace

Scenario ScenarioLoader::load(pb::Scenario settings, Warnings& warnings) {
  Scenario scenario;
  scenario.step = parse_setting(settings, "step", [&] { return parse_step(settings.step()); });
  scenario.timezone = parse_setting(settings, "timezone", [&] { return TimeZone(settings.timezone()); });
  settle_policy(settings);
  resolve_hadoop(settings, warnings);

  ClusterBuilder hosts = read_hosts(settings, warnings);
  const std::vector<std::string> declared = hosts.declared();
  scenario.cluster = std::move(hosts).finish();
  if (scenario.cluster.hosts.empty() && !settings.traces().empty()) {
    throw InputError("there are no hosts to run the trace on; give some, as in --hosts 100x:cpu=32,memory=128GiB");
  }

  if (!kept_ || kept_->key != trace_key(settings, declared)) {
    kept_ = std::make_shared<KeptTrace>(read_traces(settings, scenario, declared, warnings));
  }
  for (const pb::TraceFile& trace : settings.traces()) note_input_file(settings, trace.file());
  scenario.trace = kept_->trace;
  read_outages(settings, scenario.cluster, kept_->clock, warnings);

  scenario.input_files.assign(settings.input_files().begin(), settings.input_files().end());
  scenario.settings = std::make_shared<pb::Scenario>(std::move(settings));
  return scenario;
}

Scenario load_scenario(const Inputs& inputs, Warnings& warnings) {
  return ScenarioLoader().load(read_settings(inputs), warnings);
}

}  // namespace headroom
