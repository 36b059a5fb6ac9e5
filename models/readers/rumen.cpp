#include "models/readers/rumen.h"

#include "models/limits.h"
#include "models/readers/json_fields.h"
#include "models/readers/json_records.h"
#include "models/readers/map_reduce.h"

namespace headroom {
namespace {

// MapReduce's defaults, in MiB.
constexpr std::int64_t kTaskMemory = 1024;
constexpr std::int64_t kMasterMemory = 1536;

/// Rumen writes -1 or 0 for what it does not know.
std::optional<std::int64_t> known(const JsonFields& fields, std::string_view key, std::int64_t most) {
  const auto value = fields.integer(key, -1, most);
  return value > 0 ? value : std::nullopt;
}

/// NORMAL is also what Rumen writes for a job that chose none, so it leaves the priority to the queue.
std::optional<std::int32_t> priority_of(std::string_view word) {
  for (const auto& [name, priority] : {std::pair{"VERY_LOW", -2}, {"LOW", -1}, {"HIGH", 1}, {"VERY_HIGH", 2}}) {
    if (word == name) return priority;
  }
  return std::nullopt;
}

class Rumen {
 public:
  explicit Rumen(TraceContext& context)
      : context_(context),
        stages_(context.options),
        task_memory_(context.options.take("task_memory", parse_size)),
        master_memory_(context.options.take("master_memory", parse_size).value_or(kMasterMemory)) {}

  void read(LineReader& lines) {
    read_json_records(
        lines, context_.import, [&](const JsonFields& record) { parse(record); },
        [&](int line) { add_container_job(job_, true, line, context_); });
  }

 private:
  void parse(const JsonFields& record) {
    job_ = {.id = record.text("jobID"),
            .user = record.text("user"),
            .queue = record.text("queue"),
            .name = record.text("jobName"),
            .priority = priority_of(record.text("priority")),
            .submit = record.integer("submitTime", -1, kMaxTime).value_or(-1),
            .start = known(record, "launchTime", kMaxTime).value_or(kNever),
            .end = known(record, "finishTime", kMaxTime).value_or(kNever)};
    if (job_.submit < 0) job_.submit = kNever;
    properties_ = record.object("jobProperties");
    job_.master = master_request();
    attempts_.clear();
    read_phase(record, "map", "jobMapMB");
    read_phase(record, "reduce", "jobReduceMB");
    stages_.fill(job_, attempts_);
    record.each_item("otherTasks", [&](auto) { context_.import.note("setup and cleanup tasks are not replayed."); });
  }

  void read_phase(const JsonFields& record, const std::string& phase, std::string_view memory_key) {
    std::optional<ContainerRequest> request;
    record.each_object(phase + "Tasks", [&](const JsonFields& task) {
      if (!request) request = task_request(phase, known(record, memory_key, kMaxAmount));
      task.each_object("attempts", [&](const JsonFields& attempt) { read_attempt(attempt, phase, *request); });
    });
  }

  void read_attempt(const JsonFields& attempt, std::string_view phase, const ContainerRequest& request) {
    const auto start = known(attempt, "startTime", kMaxTime);
    const auto end = known(attempt, "finishTime", kMaxTime);
    if (!start || !end || *end < *start) return job_.guess("an attempt has no valid times, so it is left out");
    const bool succeeded = attempt.text("result") == "SUCCESS";
    if (!succeeded) job_.guess("an attempt failed or was killed, and is replayed as one more task");
    attempts_.push_back({phase == "reduce", succeeded, request, *end - *start, *end});
  }

  ContainerRequest master_request() {
    const auto memory = known(properties_, "yarn.app.mapreduce.am.resource.mb", kMaxAmount);
    if (!memory) job_.guess("its master's size is not recorded, so it is master_memory (by default 1536 MiB)");
    return {.memory = memory.value_or(master_memory_),
            .vcores = known(properties_, "yarn.app.mapreduce.am.resource.cpu-vcores", kMaxCount).value_or(1),
            .label = label("job.am")};
  }

  /// Rumen's own figure comes second, as it may be only the Java heap.
  ContainerRequest task_request(const std::string& phase, std::optional<std::int64_t> rumens_memory) {
    const auto memory = known(properties_, "mapreduce." + phase + ".memory.mb", kMaxAmount);
    if (!memory) job_.guess("its tasks' request is not recorded, so it is task_memory, Rumen's figure or 1024 MiB");
    return {.memory = memory.value_or(task_memory_.value_or(rumens_memory.value_or(kTaskMemory))),
            .vcores = known(properties_, "mapreduce." + phase + ".cpu.vcores", kMaxCount).value_or(1),
            .label = label(phase)};
  }

  [[nodiscard]] std::string label(const std::string& part) const {
    const std::string own = "mapreduce." + part + ".node-label-expression";
    return properties_.text(properties_.has(own) ? own : "mapreduce.job.node-label-expression");
  }

  TraceContext& context_;
  MapReduceStages stages_;
  std::optional<std::int64_t> task_memory_;
  std::int64_t master_memory_;
  ContainerJob job_;
  JsonFields properties_;
  std::vector<MapReduceAttempt> attempts_;
};

}  // namespace

bool is_rumen(std::string_view start) { return has_json_key(start, "jobID") || has_json_key(start, "mapTasks"); }

void read_rumen(LineReader& lines, TraceContext& context) { Rumen(context).read(lines); }

}  // namespace headroom
