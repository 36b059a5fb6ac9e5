#include "analysis/results/stored_scenario.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "analysis/results/format.h"
#include "analysis/results/storage/file_reader.h"
#include "analysis/results/storage/file_writer.h"
#include "analysis/results/stored_checks.h"
#include "models/text/units.h"
#include "proto/scenario.pb.h"

namespace headroom {
namespace {

/// Equal settings give equal bytes, which takes asking: maps have no order of their own.
std::vector<std::uint8_t> bytes_of(const pb::Scenario& settings) {
  std::vector<std::uint8_t> bytes(settings.ByteSizeLong());
  google::protobuf::io::ArrayOutputStream array(bytes.data(), static_cast<int>(bytes.size()));
  google::protobuf::io::CodedOutputStream out(&array);
  out.SetSerializationDeterministic(true);
  settings.SerializeWithCachedSizes(&out);
  out.Trim();
  return bytes;
}

void write_cluster(FileWriter& file, const Cluster& cluster) {
  std::vector<format::HostGroupRow> groups;
  std::vector<format::HostThresholdRow> thresholds;
  for (HostId host = 0; host < cluster.hosts.size(); ++host) {
    for (const std::string& group : cluster.hosts[host].groups) groups.push_back({host, group});
    for (const Threshold& threshold : cluster.hosts[host].thresholds) thresholds.push_back({host, threshold});
  }
  file.write(format::resources(), cluster.resources);
  file.write(format::partitions(), cluster.partitions);
  file.write(format::hosts(cluster.resources.size()), cluster.hosts);
  file.write(format::host_groups(), groups);
  file.write(format::host_thresholds(), thresholds);
  file.write(format::outages(), cluster.changes);
}

Cluster read_cluster(const FileReader& file) {
  Cluster cluster;
  cluster.resources = file.read(format::resources());
  file.require(cluster.resources.size() > kCpu && cluster.resources.size() <= kMaxResourceTypes, "scenario/resources");
  cluster.partitions = file.read(format::partitions());
  cluster.hosts = file.read(format::hosts(cluster.resources.size()));
  for (const auto& [host, group] : file.read(format::host_groups())) cluster.hosts[host].groups.push_back(group);
  for (const auto& [host, threshold] : file.read(format::host_thresholds())) {
    cluster.hosts[host].thresholds.push_back(threshold);
  }
  cluster.changes = file.read(format::outages());
  const std::string_view unsound = unsound_table(cluster);
  file.require(unsound.empty(), unsound);
  return cluster;
}

/// A chunk at a time, since all rows together would take several times the memory of the trace.
template <class Row>
void write_packed(FileWriter& file, const Layout<Row>& layout, const PackedRows<Row>& rows) {
  std::vector<Row> chunk;
  if (rows.empty()) file.write(layout, chunk);
  for (std::size_t first = 0; first < rows.size(); first += kChunkRows) {
    const auto some = rows.some(first, std::min(kChunkRows, rows.size() - first));
    chunk.resize(some.size());
    std::ranges::copy(some, chunk.begin());
    rows.size() <= kChunkRows ? file.write(layout, chunk) : file.write_chunk(layout, chunk, first);
  }
}

void write_job_ids(FileWriter& file, const Trace& trace) {
  std::vector<std::string_view> ids;
  ids.reserve(trace.jobs.size());
  for (const Job& job : trace.jobs) ids.push_back(trace.id_of(job));
  file.write(format::job_ids<std::string_view>(), ids);
}

void read_jobs(const FileReader& file, Trace& trace) {
  Cursor ids(file, format::job_ids<std::string>());
  for (Cursor jobs(file, format::trace_jobs()); jobs.row() != nullptr; jobs.next(), ids.next()) {
    Job job = *jobs.row();
    job.id = trace.keep_id(*ids.row());
    trace.jobs.push_back(job);
  }
}

void write_trace(FileWriter& file, const Trace& trace) {
  write_job_ids(file, trace);
  write_packed(file, format::trace_jobs(), trace.jobs);
  write_packed(file, format::stages(trace.resources.size()), trace.stages);
  file.write(format::durations(), trace.durations);
  file.write(format::dependencies(), trace.dependencies);
  file.write(format::slurm_options(), trace.options);
  file.write(format::names(), trace.names);
  file.set("dated", trace.dated ? 1 : 0);
}

Trace read_trace(const FileReader& file, const ResourceTypes& resources) {
  Trace trace{.resources = resources,
              .durations = file.read(format::durations()),
              .dependencies = file.read(format::dependencies()),
              .options = file.read(format::slurm_options()),
              .names = file.read(format::names()),
              .dated = file.integer("dated") != 0};
  read_jobs(file, trace);
  for (Cursor stages(file, format::stages(resources.size())); stages.row() != nullptr; stages.next())
    trace.stages.push_back(*stages.row());
  if (trace.options.empty()) trace.options.emplace_back();  // Older files have none.
  const std::string_view unsound = unsound_table(trace);
  file.require(unsound.empty(), unsound);
  return trace;
}

}  // namespace

void write_scenario(FileWriter& file, const Scenario& scenario) {
  file.write(format::settings(), bytes_of(*scenario.settings));
  write_cluster(file, scenario.cluster);
  write_trace(file, *scenario.trace);
}

Scenario read_scenario(const FileReader& file) {
  const std::vector<std::uint8_t> bytes = file.read(format::settings());
  const auto settings = std::make_shared<pb::Scenario>();
  file.require(settings->ParseFromArray(bytes.data(), static_cast<int>(bytes.size())), "scenario/settings");
  Scenario scenario;
  scenario.settings = settings;
  scenario.cluster = read_cluster(file);
  if (!settings->step().empty()) scenario.step = parse_duration(settings->step());
  scenario.timezone = TimeZone(settings->timezone());
  scenario.input_files.assign(settings->input_files().begin(), settings->input_files().end());
  scenario.trace = std::make_shared<Trace>(read_trace(file, scenario.cluster.resources));
  return scenario;
}

}  // namespace headroom
