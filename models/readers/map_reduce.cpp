#include "models/readers/map_reduce.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/either.h"

namespace headroom {
namespace {

bool parse_is_whole(const std::string& text) { return parse_either(text, "after-maps", "whole") == "whole"; }

/// The stages of one phase: one for each request.
class Phase {
 public:
  Phase(ContainerJob& job, ContainerGroup model) : job_(job), model_(std::move(model)) {}

  void add(const MapReduceAttempt& attempt, Time duration) {
    const auto [place, is_new] = places_.try_emplace(attempt.request, job_.groups.size());
    if (is_new) {
      ContainerGroup& group = job_.groups.emplace_back(model_);
      group.request = attempt.request;
      if (places_.size() > 1) group.name += fmt::format("-{}", places_.size());
    }
    job_.groups[place->second].add(duration, attempt.count);
  }

 private:
  ContainerJob& job_;
  ContainerGroup model_;
  std::map<ContainerRequest, std::size_t> places_;
};

}  // namespace

MapReduceStages::MapReduceStages(Options& options)
    : whole_reduces_(options.take("reduce_time", parse_is_whole).value_or(false)) {}

void MapReduceStages::fill(ContainerJob& job, const std::vector<MapReduceAttempt>& attempts) const {
  Phase maps(job, {.name = "map", .local = true});
  Time maps_end = 0;
  for (const MapReduceAttempt& attempt : attempts) {
    if (attempt.reduce) continue;
    maps.add(attempt, attempt.duration);
    if (attempt.succeeded && attempt.end != kNever) maps_end = std::max(maps_end, attempt.end);
  }
  ContainerGroup model{.name = "reduce"};
  for (const ContainerGroup& group : job.groups) model.after.push_back(group.name);
  Phase reduces(job, std::move(model));
  for (const MapReduceAttempt& attempt : attempts) {
    if (!attempt.reduce) continue;
    if (const auto duration = reduce_time(job, attempt, maps_end)) reduces.add(attempt, *duration);
  }
}

/// A reduce that starts early waits for the last map. The replay has that wait already, between the stages.
std::optional<Time> MapReduceStages::reduce_time(ContainerJob& job, const MapReduceAttempt& attempt,
                                                 Time maps_end) const {
  if (whole_reduces_ || attempt.end == kNever || attempt.end - attempt.duration >= maps_end) return attempt.duration;
  if (attempt.end > maps_end) {
    job.guess("a reduce started before the last map ended, so only its time after that is replayed");
    return attempt.end - maps_end;
  }
  if (attempt.succeeded) return attempt.duration;
  job.guess("a reduce attempt was lost while it waited for the maps, so it is left out");
  return std::nullopt;
}

}  // namespace headroom
