#include "models/readers/stage_graph.h"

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
  std::vector<Time> ends;  ///< Of each stage, with unlimited room.
  std::vector<StageId> path;
  std::vector<StageId> cycle;
};

class EndFinder : public boost::default_dfs_visitor {
 public:
  EndFinder(Trace& trace, Walk& walk) : trace_(&trace), walk_(&walk) {}

  void discover_vertex(StageId stage, const Graph& /*graph*/) { walk_->path.push_back(stage); }

  void back_edge(Graph::edge_descriptor edge, const Graph& graph) {
    if (!walk_->cycle.empty()) return;
    walk_->cycle.assign(std::ranges::find(walk_->path, boost::target(edge, graph)), walk_->path.end());
  }

  void finish_vertex(StageId id, const Graph& /*graph*/) {
    walk_->path.pop_back();
    const Stage& stage = trace_->stages[id];
    Time start = 0;
    for (const StageId earlier : trace_->after(stage)) start = std::max(start, walk_->ends[earlier]);
    walk_->ends[id] = start + stage.duration;
    Time& longest = trace_->jobs[stage.job].critical_path;
    longest = std::max(longest, walk_->ends[id]);
  }

 private:
  Trace* trace_;
  Walk* walk_;
};

}  // namespace

std::vector<StageId> find_critical_paths(Trace& trace) {
  for (const Stage& stage : trace.stages) {
    Time& longest = trace.jobs[stage.job].critical_path;
    longest = std::max(longest, stage.duration);
  }
  if (trace.dependencies.empty()) return {};

  // One graph serves all jobs, and the walk enters only those with dependencies.
  const Graph graph = graph_of(trace);
  Walk walk{std::vector<Time>(trace.stages.size())};
  std::vector<boost::default_color_type> colors(trace.stages.size(), boost::white_color);
  for (StageId stage = 0; stage < colors.size() && walk.cycle.empty(); ++stage) {
    if (boost::out_degree(stage, graph) == 0 || colors[stage] != boost::white_color) continue;
    boost::depth_first_visit(graph, stage, EndFinder(trace, walk), colors.data());
  }
  return walk.cycle;
}

}  // namespace headroom
