#include "models/values/stage_graph.h"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/depth_first_search.hpp>

namespace headroom {
namespace {

/// An edge leads from a stage to one that it waits for.
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                 boost::no_property, StageId, std::uint32_t>;

Graph graph_of(const Trace& trace) {
  std::vector<std::pair<StageId, StageId>> edges;
  edges.reserve(trace.dependencies.size());
  for (StageId stage = 0; stage < trace.stages.size(); ++stage) {
    for (const StageId earlier : trace.after(trace.stages[stage])) edges.emplace_back(stage, earlier);
  }
  return {boost::edges_are_sorted, edges.begin(), edges.end(), static_cast<StageId>(trace.stages.size())};
}

struct Walk {
  std::vector<Time> ends;  ///< Of each stage, from when its job can first ask for tasks, with unlimited room.
  std::vector<StageId> path;
  std::vector<StageId> cycle;
};

class EndFinder : public boost::default_dfs_visitor {
 public:
  EndFinder(const Trace& trace, Walk& walk) : trace_(&trace), walk_(&walk) {}

  void discover_vertex(StageId stage, const Graph& /*graph*/) { walk_->path.push_back(stage); }

  void back_edge(Graph::edge_descriptor edge, const Graph& graph) {
    if (!walk_->cycle.empty()) return;
    walk_->cycle.assign(std::ranges::find(walk_->path, boost::target(edge, graph)), walk_->path.end());
  }

  void finish_vertex(StageId id, const Graph& /*graph*/) {
    walk_->path.pop_back();
    Time start = 0;
    for (const StageId earlier : trace_->after(trace_->stages[id])) start = std::max(start, walk_->ends[earlier]);
    walk_->ends[id] += start;
  }

 private:
  const Trace* trace_;
  Walk* walk_;
};

Walk walk_stages(const Trace& trace, double cpu_factor) {
  Walk walk;
  walk.ends.reserve(trace.stages.size());
  for (const Stage& stage : trace.stages) walk.ends.push_back(stage.think_time + at_speed(stage.duration, cpu_factor));
  if (trace.dependencies.empty()) return walk;
  // One graph serves all jobs, and the walk enters only those with dependencies.
  const Graph graph = graph_of(trace);
  std::vector<boost::default_color_type> colors(trace.stages.size(), boost::white_color);
  for (StageId stage = 0; stage < colors.size() && walk.cycle.empty(); ++stage) {
    if (boost::out_degree(stage, graph) == 0 || colors[stage] != boost::white_color) continue;
    boost::depth_first_visit(graph, stage, EndFinder(trace, walk), colors.data());
  }
  return walk;
}

Time critical_path(const Trace& trace, JobId job, const Walk& walk) {
  Time of_tasks = 0;
  Time of_master = 0;
  for (const StageId stage : trace.stages_of(job)) {
    of_tasks = std::max(of_tasks, walk.ends[stage]);
    of_master += trace.stages[stage].startup + trace.stages[stage].shutdown;
  }
  return of_tasks + of_master;
}

}  // namespace

std::vector<StageId> find_critical_paths(Trace& trace) {
  const Walk walk = walk_stages(trace, 1);
  for (JobId job = 0; job < trace.jobs.size(); ++job)
    trace.jobs.change(job, [&](Job& own) { own.critical_path = critical_path(trace, job, walk); });
  return walk.cycle;
}

std::vector<Time> critical_paths(const Trace& trace, double cpu_factor) {
  const Walk walk = walk_stages(trace, cpu_factor);
  std::vector<Time> paths(trace.jobs.size());
  for (JobId job = 0; job < paths.size(); ++job) paths[job] = critical_path(trace, job, walk);
  return paths;
}

}  // namespace headroom
