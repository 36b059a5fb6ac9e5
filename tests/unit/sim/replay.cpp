#include "replay.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "models/settings/load.h"

namespace headroom::testing {
namespace {

/// Removes its files when it goes.
class Folder {
 public:
  Folder() { std::filesystem::create_directories(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string write(const std::string& name, const std::string& text) const {
    std::ofstream(path_ / name) << text;
    return path_ / name;
  }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() / ("headroom-story-" + std::to_string(getpid()));
};

std::size_t position(const auto& items, auto name_of, const std::string& name) {
  return std::ranges::find(items, name, name_of) - items.begin();
}

}  // namespace

Replay::Replay(const Story& story, const RunOptions& options, Time step) : step_(step) {
  const Folder folder;
  Inputs inputs{.scenario_file = folder.write("scenario.yaml", story.yaml),
                .traces = {folder.write("jobs.csv", story.trace)}};
  if (!story.outages.empty()) inputs.outages = folder.write("outages.csv", story.outages);
  scenario = load_scenario(inputs, warnings);
  result = simulate(scenario, *this, warnings, options);
}

const JobResult& Replay::job(const std::string& id) const {
  const Trace& trace = *scenario.trace;
  return result.jobs.at(position(trace.jobs, [&](const Job& job) { return trace.id_of(job); }, id));
}

QueueId Replay::queue(const std::string& path) const {
  return static_cast<QueueId>(position(result.queues, &QueueResult::path, path));
}

std::vector<TaskRecord> Replay::attempts(const std::string& id, const std::string& stage) const {
  const Trace& trace = *scenario.trace;
  std::vector<TaskRecord> found;
  std::ranges::copy_if(ended, std::back_inserter(found), [&](const TaskRecord& task) {
    return trace.id_of(task.job) == id && trace.names[trace.stages[task.stage].name] == stage;
  });
  return found;
}

const QueueSample& Replay::at(Time time, const std::string& path) const {
  const QueueSample* last = nullptr;
  for (const Step& step : steps) {
    for (const QueueSample& sample : step.changed) {
      if (step.time <= time && sample.queue == queue(path) && sample.partition == kDefaultPartition) last = &sample;
    }
  }
  if (last == nullptr) throw std::out_of_range("no sample of " + path);
  return *last;
}

}  // namespace headroom::testing
