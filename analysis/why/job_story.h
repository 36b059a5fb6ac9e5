#pragma once

#include <string>
#include <vector>

#include "analysis/output/json_writer.h"
#include "analysis/why/delay_split.h"
#include "models/values/scenario.h"

namespace headroom {

/// The job with this id, or else the only one with this name. Throws InputError, listing them if there are several.
JobId find_job(const Scenario& scenario, const RunResult& result, const std::string& id_or_name);

/// Why a job took as long as it did, or never finished.
class JobStory {
 public:
  struct Part {
    CauseKind kind;
    const Charge* charge;
  };

  /// All three must outlive the story. `split` is null if the causes are not known.
  JobStory(const Scenario& scenario, const RunResult& result, JobId job, const DelaySplit::OfJob* split);

  /// The largest first.
  [[nodiscard]] const std::vector<Part>& causes() const { return causes_; }
  /// A sentence or two, which the causes follow.
  [[nodiscard]] std::string opening() const;

  /// All but the notes.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<std::string> notes() const;
  /// `cures` are the flags that were found to help against each cause.
  void write(JsonWriter& out, const std::map<CauseKind, std::string>& cures = {}) const;

 private:
  /// A sentence with a space before it, if the trace says what really happened.
  [[nodiscard]] std::string as_recorded() const;
  [[nodiscard]] std::string figures(const Part& part) const;
  [[nodiscard]] std::string paragraph(const Part& part) const;
  [[nodiscard]] std::string why_limits_stay() const;
  [[nodiscard]] std::vector<std::string> order_of_starts() const;

  const Scenario& scenario_;
  const RunResult& result_;
  JobId id_;
  Job job_;
  const JobResult& ran_;
  bool has_causes_;
  std::vector<Part> causes_;
  std::vector<Part> not_preempting_;
  std::vector<Time> reserved_starts_;
};

}  // namespace headroom
