#include "analysis/why/replay.h"

#include "analysis/timeline/task_digest.h"
#include "sim/simulate.h"

namespace headroom {
namespace {

class DigestRecorder final : public Recorder {
 public:
  void tasks(std::span<const TaskRecord> ended) override {
    for (const TaskRecord& task : ended) digest.add(task);
  }

  TaskDigest digest;
};

}  // namespace

RunResult replay(const ResultsFile& file, const std::vector<Onlooker*>& onlookers, Warnings& warnings) {
  DigestRecorder recorder;
  Warnings given_by_the_run;
  RunResult result = simulate(file.scenario(), recorder, given_by_the_run, {.onlookers = onlookers});
  if (recorder.digest.value() != file.tasks_digest()) {
    warnings.emplace_back(
        "this version of Headroom plays the run otherwise than the one that wrote the file, so causes and usage are "
        "those of the replay; run the scenario again to have both from one version");
  }
  result.notes = file.result().notes;  // Those on the inputs are not part of the stored scenario.
  return result;
}

}  // namespace headroom
