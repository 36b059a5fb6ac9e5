#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/readers/builders/job_source.h"
#include "models/readers/builders/name_index.h"
#include "models/text/diagnostics.h"
#include "models/values/trace.h"
#include "models/values/trace_size.h"

namespace headroom {

/// As SlurmOptions, with the names written out.
struct OptionsRecord {
  std::string_view qos;
  std::string_view features;
  std::string_view reservation;
  std::string_view gpu_type;
  SlurmOptions rest;  ///< The builder sets its names.
};

/// What one record says of a job. What it leaves empty, another record of the job may give.
struct JobRecord {
  std::string_view id;
  Time submit = kNever;
  std::string_view user;
  std::string_view queue;
  std::string_view name;
  std::string_view project;
  OptionalNumber<std::int32_t> priority;
  Time deadline = kNever;
  Time recorded_start = kNever;
  Time recorded_end = kNever;
  std::optional<bool> placed;  ///< By default, whether it has a recorded start.
  bool warm_up = false;
  Time held = 0;
  bool from_totals = false;
  Time cancelled = kNever;
  OptionsRecord options;
};

struct StageRecord {
  std::string_view name;
  std::string_view label;
  std::string_view recorded_hosts;
  std::span<const std::string_view> after;
  std::span<const Time> durations;  ///< One, or one a task; none for a master.
  Stage stage;                      ///< The builder sets its job, its slices and what comes from the above.
};

/// Turns the records of any readers, in any order, into a Trace with all its invariants. Throws InputError.
class TraceBuilder {
 public:
  /// A job that gave way to a record of itself in another file.
  struct Merge {
    std::size_t file = 0;  ///< By position among those begun.
    std::uint32_t log = 0;
    std::uint32_t into_log = 0;
  };

  explicit TraceBuilder(const ResourceTypes& resources);

  /// `log` becomes Job::source. `by_rules` sends even the jobs with a recorded start through mappings and ACLs.
  void begin_file(const std::string& path, std::uint32_t log, bool by_rules, JobSource kind = {});
  void add(int line, const JobRecord& job, const StageRecord& stage);
  /// For a job of one stage, of which a later record tells more. It keeps its name and its place among the others.
  void replace(StageId id, int line, const JobRecord& job, const StageRecord& stage);
  /// Takes out the jobs of these stages, at the end of a log. The stages after them get other numbers.
  void remove_jobs_of(std::span<const StageId> stages);
  [[nodiscard]] std::size_t files() const { return sources_.size(); }
  /// Whether this file has given a job of that name, so that `add` would add a stage to it.
  bool file_has_job(std::string_view id);
  /// Those added so far, in that order, for a reader that learns a unit only from the whole of its log.
  PackedRows<Stage>& stages() { return trace_.stages; }
  [[nodiscard]] Job job_of(StageId stage) const { return trace_.jobs[trace_.stages[stage].job]; }
  void change_job_of(StageId stage, const auto& edit) { trace_.jobs.change(trace_.stages[stage].job, edit); }
  void add_resource(const ResourceType& type) { trace_.resources.push_back(type); }
  /// After the last of several files: makes one job of those that have one identity, or refuses them.
  std::vector<Merge> merge_files();
  Trace finish() &&;

 private:
  struct Source {
    std::string path;
    JobId first_job = 0;
    bool by_rules = false;
    std::uint32_t log = 0;
    JobSource kind;
  };

  [[nodiscard]] const Source& source_of(JobId job) const;
  [[nodiscard]] Origin origin_of(StageId stage) const;
  [[noreturn]] void refuse(StageId stage, std::string_view why) const;
  [[noreturn]] void refuse_record(std::string_view why) const;

  NameId intern(std::string_view name);
  std::uint32_t intern(const OptionsRecord& record);
  Stage stage_of(const StageRecord& record, JobId job, std::uint32_t stages_in_job);
  JobId known_job(std::string_view id);
  void merge(JobId id, Job& job, const JobRecord& record);
  void set_durations(Stage& stage, std::span<const Time> durations);
  void check_limits(const Stage& stage, std::uint32_t stages_in_job);

  [[nodiscard]] std::vector<std::vector<JobId>> namesakes() const;
  void check_same_job(JobId earlier, JobId later) const;
  void merge_master_times(const std::vector<JobId>& jobs);
  void merge_facts(std::vector<JobId> jobs);
  void remove_jobs(const std::vector<bool>& gone);

  [[nodiscard]] bool was_placed(JobId job) const;
  void group_stages();
  void check_stages(JobId job);
  void resolve_dependencies(StageId id);
  void complete(JobId id);
  void measure_jobs();
  void sort_jobs();

  Trace trace_;  ///< Until `finish`, jobs are in file order and `dependencies` holds names.
  std::vector<Source> sources_;
  std::vector<int> lines_;                   ///< Of each stage.
  std::vector<std::optional<bool>> placed_;  ///< By job, as far as any record has said.
  int line_ = 0;
  NameIndex name_index_;
  std::map<SlurmOptions, std::uint32_t> option_index_{{SlurmOptions{}, 0}};
  RisingNames job_index_;             ///< Of the latest file's jobs.
  std::vector<StageId> stage_named_;  ///< By NameId: the latest stage checked that has the name.
  TraceSize size_;
};

}  // namespace headroom
