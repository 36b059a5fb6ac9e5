#include "models/workload/fold_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "models/readers/builders/conventions.h"
#include "models/values/limits.h"

namespace headroom {
namespace {

bool needs_folding(const SlurmOptions& options, const Stage& stage) {
  if (stage.kind == StageKind::kMaster) return false;
  if (options.memory_per_node > 0 || options.gpus_per_node > 0) return true;
  return options.nodes > 0 && stage.tasks > 1 && std::int64_t{options.nodes} * stage.tasks_per_host != stage.tasks;
}

class OptionFolder {
 public:
  OptionFolder(const Cluster& cluster, const std::vector<std::string>& declared)
      : has_memory_(!declared[kMemory].empty()) {
    for (const Host& host : cluster.hosts) most_cpu_ = std::max(most_cpu_, host.size[kCpu]);
    if (const auto gpu = std::ranges::find(declared, "gpu"); gpu != declared.end()) gpu_ = gpu - declared.begin();
  }

  void count_left_out(const SlurmOptions& options) {
    for (const auto& [asked, what] : {std::pair{options.qos != 0, "a QOS"},
                                      {options.features != 0, "features"},
                                      {options.reservation != 0, "a reservation"},
                                      {options.gpu_type != 0, "a type of GPU"},
                                      {options.nice != 0, "a nice value"},
                                      {options.exclusive, "whole nodes"},
                                      {options.memory_per_node == 0, "all of a node's memory"}}) {
      if (asked) ++left_out_[what];
    }
  }

  void fold(const SlurmOptions& options, Stage& stage) {
    const std::int32_t tasks = stage.kind == StageKind::kGang ? stage.tasks : 1;
    const std::int32_t nodes = std::min(nodes_of(options, stage, tasks), tasks);
    std::int32_t each = tasks / nodes;
    const std::int64_t gpus = std::int64_t{options.gpus_per_node} * kPerCount;
    if (tasks % nodes != 0 || gpus % each * 100 > gpus) {
      make_one_task_a_node(stage, nodes);
      each = 1;
    }
    if (tasks > 1) stage.tasks_per_host = each;
    // Rounded down, or a job that took all of a host would no longer fit on it.
    if (options.memory_per_node > 0 && has_memory_)
      stage.size[kMemory] = std::max<std::int64_t>(options.memory_per_node / each, 1);
    if (gpus > 0 && gpu_) stage.size[*gpu_] = gpus / each;
    if ((gpus > 0 && !gpu_) || (options.memory_per_node > 0 && !has_memory_)) ++undeclared_;
  }

  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    std::vector<std::string> parts;
    parts.reserve(left_out_.size());
    for (const auto& [what, jobs] : left_out_) parts.push_back(fmt::format("{} ({})", what, count_of_jobs(jobs)));
    if (!parts.empty())
      notes.push_back(fmt::format("Only the policy slurm models that jobs ask for {}.", fmt::join(parts, ", ")));
    for (const auto& [jobs, note] :
         {std::pair{packed_,
                    "Memory or GPUs are given for each node, but no count of nodes, so the fewest that hold the CPUs "
                    "are taken"},
          {merged_, "CPUs or GPUs do not divide evenly, so each node is one task, with an equal share"},
          {undeclared_,
           "No host declares the memory or GPUs that are asked for each node, so those are not scheduled"}}) {
      if (jobs > 0) notes.push_back(fmt::format("{} ({}).", note, count_of_jobs(jobs)));
    }
    return notes;
  }

 private:
  static std::string count_of_jobs(std::int64_t jobs) {
    return fmt::format("{} job{}", fmt::group_digits(jobs), jobs == 1 ? "" : "s");
  }

  std::int32_t nodes_of(const SlurmOptions& options, const Stage& stage, std::int32_t tasks) {
    if (options.nodes > 0 || tasks == 1) return std::max(options.nodes, 1);
    if (stage.tasks_per_host > 0) return (tasks - 1) / stage.tasks_per_host + 1;
    ++packed_;
    const std::int64_t fit = stage.size[kCpu] == 0 ? tasks : std::max<std::int64_t>(most_cpu_ / stage.size[kCpu], 1);
    return static_cast<std::int32_t>((tasks - 1) / fit + 1);
  }

  /// A gang's tasks are all alike, so only this keeps both its nodes and its totals.
  void make_one_task_a_node(Stage& stage, std::int32_t nodes) {
    ++merged_;
    const auto share = [&](std::int64_t amount) { return std::min(amount * stage.tasks / nodes, kMaxAmount); };
    for (std::int64_t& amount : stage.size) amount = share(amount);
    if (stage.cpu_used) stage.cpu_used = share(*stage.cpu_used);
    if (stage.memory_used) stage.memory_used = share(*stage.memory_used);
    stage.tasks = nodes;
    stage.durations = {};
  }

  bool has_memory_;
  std::optional<std::size_t> gpu_;
  std::int64_t most_cpu_ = 0;
  std::map<std::string_view, std::int64_t> left_out_;
  std::int64_t packed_ = 0;
  std::int64_t merged_ = 0;
  std::int64_t undeclared_ = 0;
};

}  // namespace

void fold_slurm_options(Scenario& scenario, const std::vector<std::string>& declared) {
  const std::shared_ptr<const Trace> given = scenario.trace;
  if (given->options.size() == 1) return;
  OptionFolder folder(scenario.cluster, declared);
  std::shared_ptr<Trace> folded;  // Most logs need no change, and so no copy.
  for (JobId job = 0; job < given->jobs.size(); ++job) {
    const SlurmOptions& options = given->options[given->jobs[job].options];
    folder.count_left_out(options);
    for (const StageId stage : given->stages_of(job)) {
      if (!needs_folding(options, given->stages[stage])) continue;
      if (!folded) scenario.trace = folded = std::make_shared<Trace>(*given);
      folded->stages.change(stage, [&](Stage& own) { folder.fold(options, own); });
    }
  }
  std::ranges::move(folder.notes(), std::back_inserter(scenario.notes));
}

}  // namespace headroom
