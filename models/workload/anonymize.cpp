#include "models/workload/anonymize.h"

#include <map>
#include <utility>

#include "models/text/text.h"

namespace headroom {
namespace {

class Masks {
 public:
  std::string of(const std::string& kind, const std::string& name) {
    if (name.empty()) return "";
    std::map<std::string, std::size_t>& numbers = numbers_[kind];
    return kind + std::to_string(numbers.try_emplace(name, numbers.size() + 1).first->second);
  }

  /// A job of Slurm's may name several partitions.
  std::string of_queues(const std::string& list) {
    std::string masked;
    for (const std::string_view path : split(list, ",")) masked += (masked.empty() ? "" : ",") + of_queue(path);
    return masked;
  }

  /// Step by step, so that a path keeps its shape and a leaf has one mask with or without it.
  std::string of_queue(std::string_view path) {
    std::string masked;
    for (const std::string_view step : split(path, ".")) {
      masked += (masked.empty() ? "" : ".") +
                (step == "root" || step == "default" ? std::string(step) : of("queue", std::string(step)));
    }
    return masked;
  }

  /// Name by name, so that `a&b` keeps its meaning. What follows a star is a count of nodes.
  std::string of_features(std::string_view features) {
    std::string masked;
    for (const std::string_view name : split(features, "&|,*()[]")) {
      const std::size_t at = name.data() - features.data();
      const bool is_count = at > 0 && features[at - 1] == '*';
      masked += is_count ? std::string(name) : of("feature", std::string(name));
      masked += features.substr(at + name.size(), 1);
    }
    return masked;
  }

 private:
  std::map<std::string, std::map<std::string, std::size_t>> numbers_;
};

}  // namespace

Trace anonymized(Trace trace) {
  const std::vector<std::string> names = std::exchange(trace.names, {""});
  std::map<std::string, NameId> ids{{"", 0}};
  const auto rename = [&](NameId& id, const std::string& name) {
    const auto [entry, added] = ids.try_emplace(name, trace.names.size());
    if (added) trace.names.push_back(name);
    id = entry->second;
  };
  Masks masks;
  std::size_t number = 0;
  trace.job_ids.clear();
  trace.jobs.change_all([&](Job& job) {
    job.id = trace.keep_id("job" + std::to_string(++number));
    rename(job.user, masks.of("user", names[job.user]));
    rename(job.queue, masks.of_queues(names[job.queue]));
    rename(job.name, masks.of("name", names[job.name]));
    rename(job.project, masks.of("project", names[job.project]));
  });
  for (SlurmOptions& options : trace.options) {
    rename(options.qos, masks.of("qos", names[options.qos]));
    rename(options.features, masks.of_features(names[options.features]));
    rename(options.reservation, masks.of("reservation", names[options.reservation]));
    rename(options.gpu_type, masks.of("gpu", names[options.gpu_type]));
  }
  trace.stages.change_all([&](Stage& stage) {
    rename(stage.name, masks.of("stage", names[stage.name]));
    rename(stage.label, names[stage.label]);
    stage.recorded_hosts = 0;  // The hosts are masked by themselves, so no mask here would match theirs.
  });
  return trace;
}

Cluster anonymized(Cluster cluster) {
  Masks masks;
  for (Host& host : cluster.hosts) {
    host.name = masks.of("host", host.name);
    host.rack = masks.of("rack", host.rack);
    host.cluster = masks.of("cluster", host.cluster);
    host.type = masks.of("type", host.type);
    host.model = masks.of("model", host.model);
    for (std::string& group : host.groups) group = masks.of("group", group);
  }
  return cluster;
}

}  // namespace headroom
