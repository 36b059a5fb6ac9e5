#include "models/readers/spark.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <limits>
#include <queue>
#include <utility>

#include "models/limits.h"
#include "models/readers/container_job.h"
#include "models/readers/json_fields.h"
#include "models/readers/json_records.h"
#include "models/readers/log_records.h"
#include "models/text.h"

namespace headroom {
namespace {

using Value = simdjson::dom::element;
/// What a resource profile asks of an executor, by Spark's names; memory is in MiB.
using Profile = std::map<std::string, std::int64_t>;

constexpr std::int64_t kMostInt = std::numeric_limits<std::int32_t>::max();

/// The Spark properties of an application. A value that cannot be read throws InputError.
class Properties {
 public:
  void set(const JsonFields& fields) {
    fields.each_member([&](std::string_view key, Value value) {
      if (value.is_string()) values_[std::string(key)] = trim(value.get_string().value());
    });
  }

  /// What it ran on, such as `yarn`; empty if that is not known.
  [[nodiscard]] std::string manager() const { return lower(text("spark.master")); }

  [[nodiscard]] std::string text(const std::string& key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? "" : found->second;
  }

  template <typename Parser>
  auto get(const std::string& key, Parser parser) const -> std::optional<decltype(parser(key))> {
    const std::string value = text(key);
    if (value.empty()) return std::nullopt;
    try {
      return parser(value);
    } catch (const InputError& error) {
      throw InputError(key + ": " + error.what());
    }
  }

  [[nodiscard]] std::optional<std::int64_t> integer(const std::string& key, std::int64_t least,
                                                    std::int64_t most) const {
    return get(key, [&](const std::string& value) { return parse_integer(value, least, most); });
  }

  [[nodiscard]] bool cluster_mode() const {
    return lower(text("spark.submit.deployMode")) == "cluster" || manager() == "yarn-cluster";
  }

  /// What is added to the heap of an `executor`, a `driver` or a `yarn.am`.
  [[nodiscard]] std::int64_t overhead(const std::string& role, std::int64_t heap) const {
    for (const char* prefix : {"spark.", "spark.yarn."}) {
      if (const auto given = get(prefix + role + ".memoryOverhead", parse_size)) return *given;
    }
    const double factor = get("spark." + role + ".memoryOverheadFactor", parse_number).value_or(0.1);
    const double share = std::clamp(factor * static_cast<double>(heap), 0.0, static_cast<double>(kMaxAmount));
    return std::max(static_cast<std::int64_t>(share),
                    get("spark." + role + ".minMemoryOverhead", parse_size).value_or(384));
  }

  [[nodiscard]] std::int64_t executor_memory(const Profile& profile) const {
    const auto part = [&](const std::string& name, std::int64_t usual) {
      return profile.contains(name) ? profile.at(name) : usual;
    };
    const std::int64_t heap = part("memory", get("spark.executor.memory", parse_size).value_or(1024));
    const std::int64_t python = part("pyspark.memory", get("spark.executor.pyspark.memory", parse_size).value_or(0));
    return heap + part("memoryOverhead", overhead("executor", heap)) + part("offHeap", off_heap()) +
           (get("spark.yarn.isPython", parse_bool).value_or(false) ? python : 0);
  }

  /// In client mode the driver runs outside the cluster, and only YARN has a master in its place.
  [[nodiscard]] std::optional<ContainerRequest> master() const {
    if (!cluster_mode() && !manager().empty() && !manager().starts_with("yarn")) return std::nullopt;
    const std::string role = cluster_mode() ? "driver" : "yarn.am";
    const std::int64_t heap = get("spark." + role + ".memory", parse_size).value_or(cluster_mode() ? 1024 : 512);
    return ContainerRequest{.memory = std::min(heap + overhead(role, heap), kMaxAmount),
                            .vcores = integer("spark." + role + ".cores", 0, kMaxCount).value_or(1),
                            .label = text("spark.yarn.am.nodeLabelExpression")};
  }

 private:
  /// Unlike the other sizes, a bare number is bytes.
  [[nodiscard]] std::int64_t off_heap() const {
    if (!get("spark.memory.offHeap.enabled", parse_bool).value_or(false)) return 0;
    const auto parse = [](const std::string& value) {
      return is_digit(value.back()) ? parse_integer(value, 0, kMaxAmount << 20) >> 20 : parse_size(value);
    };
    return get("spark.memory.offHeap.size", parse).value_or(0);
  }

  std::map<std::string, std::string> values_;
};

struct Executor {
  std::string id;
  Time added = 0;
  Time removed = kNever;
  std::int64_t profile = 0;
  ContainerRequest request;  ///< Its memory is known only when the properties are.
  std::string after;
  bool followed = false;
};

/// Lets each executor follow one that had gone by the time it came, so that the replay never asks for more at once
/// than the application held. They are in the order in which they came.
void chain(std::vector<Executor>& executors) {
  using Entry = std::pair<Time, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> by_removal;
  for (std::size_t i = 0; i < executors.size(); ++i) {
    if (!by_removal.empty() && by_removal.top().first <= executors[i].added) {
      Executor& gone = executors[by_removal.top().second];
      by_removal.pop();
      gone.followed = true;
      executors[i].after = gone.id;
    }
    by_removal.emplace(executors[i].removed, i);
  }
}

/// What the events have told of one attempt at an application.
class Application {
 public:
  /// Throws InputError if the event is broken.
  void take(std::string_view kind, const JsonFields& event) {
    if (kind == "SparkListenerEnvironmentUpdate") properties_.set(event.object("Spark Properties"));
    if (kind == "SparkListenerResourceProfileAdded") add_profile(event);
    if (kind == "SparkListenerApplicationStart") start(event);
    if (kind == "SparkListenerExecutorAdded") add_executor(event);
    if (kind == "SparkListenerExecutorRemoved") remove_executor(event);
    if (kind == "SparkListenerJobEnd") seen(event.integer("Completion Time", 0, kMaxTime).value_or(0));
    if (kind == "SparkListenerTaskEnd") seen(event.object("Task Info").integer("Finish Time", 0, kMaxTime).value_or(0));
    if (kind == "SparkListenerApplicationEnd") job_.end = timestamp(event);
  }

  [[nodiscard]] bool started() const { return job_.submit != kNever; }
  [[nodiscard]] bool ended() const { return job_.end != kNever; }
  [[nodiscard]] bool has_executors() const { return !executors_.empty(); }

  /// Throws InputError if its properties are broken.
  ContainerJob finish() && {
    if (!ended()) job_.guess("it has not ended, so it runs until its last event");
    if (properties_.manager().empty())
      job_.guess("it has no spark.master, so it is taken for YARN with Spark's defaults");
    job_.queue = properties_.text("spark.yarn.queue");
    job_.priority = properties_.integer("spark.yarn.priority", -kMostInt, kMostInt);
    job_.master = properties_.master();
    settle_executors();
    if (executors_.empty()) return std::move(job_);
    set_submission();
    chain(executors_);
    add_groups();
    return std::move(job_);
  }

 private:
  void seen(Time time) { latest_ = std::max(latest_, time); }

  Time timestamp(const JsonFields& event) {
    const auto time = event.integer("Timestamp", 0, kMaxTime);
    if (!time) throw InputError("it has no 'Timestamp'");
    seen(*time);
    return *time;
  }

  void start(const JsonFields& event) {
    const std::string attempt = event.text("App Attempt ID");
    retry_ = !attempt.empty() && attempt != "1";
    job_.id = event.text("App ID") + (retry_ ? "_" + attempt : "");
    job_.name = event.text("App Name");
    job_.user = event.text("User");
    job_.submit = timestamp(event);
  }

  void add_profile(const JsonFields& event) {
    Profile& profile = profiles_[event.integer("Resource Profile Id", 0, kMostInt).value_or(0)];
    event.object("Executor Resource Requests").each_member([&](std::string_view name, Value request) {
      profile[std::string(name)] = JsonFields(request, name).integer("Amount", 0, kMaxAmount).value_or(0);
    });
  }

  void add_executor(const JsonFields& event) {
    const JsonFields info = event.object("Executor Info");
    Executor executor{.id = event.text("Executor ID"),
                      .added = timestamp(event),
                      .profile = info.integer("Resource Profile Id", 0, kMostInt).value_or(0),
                      .request = {.vcores = info.integer("Total Cores", 0, kMaxCount).value_or(1)}};
    info.object("Resources").each_member([&](std::string_view name, Value resource) {
      JsonFields(resource, name).each_item("addresses", [&](Value) { ++executor.request.others[std::string(name)]; });
    });
    // In local mode the driver is its own executor, and takes nothing from a cluster.
    if (executor.id == "driver" || !places_.try_emplace(executor.id, executors_.size()).second) return;
    executors_.push_back(std::move(executor));
  }

  void remove_executor(const JsonFields& event) {
    const Time time = timestamp(event);
    const auto found = places_.find(event.text("Executor ID"));
    if (found == places_.end()) return;
    Time& removed = executors_[found->second].removed;
    removed = std::min(removed, time);
  }

  void settle_executors() {
    const Time end = ended() ? job_.end : latest_;
    for (Executor& executor : executors_) {
      executor.removed = std::max(std::min(executor.removed, end), executor.added);
      executor.request.memory = std::min(properties_.executor_memory(profiles_[executor.profile]), kMaxAmount);
      executor.request.label = properties_.text("spark.yarn.executor.nodeLabelExpression");
    }
    std::ranges::stable_sort(executors_, {}, &Executor::added);
  }

  /// The log begins when the driver does, which in cluster mode is after the wait for the master.
  void set_submission() {
    const Time driver = job_.submit;
    const Time submitted = properties_.integer("spark.app.submitTime", 0, kMaxTime).value_or(kNever);
    if (properties_.cluster_mode() && !retry_ && submitted <= driver) {
      job_.submit = submitted;
      job_.start = driver;
      return;
    }
    job_.guess("its master's wait is not in the log, so it waits from the driver's start to its first executor");
    job_.start = std::max(executors_[0].added, driver);
  }

  void add_groups() {
    std::map<ContainerRequest, std::size_t> places;
    for (const Executor& executor : executors_) {
      ContainerGroup group{.name = "executor-" + executor.id, .request = executor.request};
      std::size_t place = job_.groups.size();
      if (!executor.after.empty()) {
        group.after = {"executor-" + executor.after};
        job_.guess("executors came and went, so a late one starts when an earlier one ends");
      } else if (!executor.followed) {
        place = places.try_emplace(executor.request, place).first->second;
        group.name = places.size() == 1 ? "executors" : fmt::format("executors-{}", places.size());
      }
      if (place == job_.groups.size()) job_.groups.push_back(std::move(group));
      job_.groups[place].add(executor.removed - executor.added);
    }
  }

  ContainerJob job_;
  Properties properties_;
  std::map<std::int64_t, Profile> profiles_;
  std::vector<Executor> executors_;
  std::map<std::string, std::size_t> places_;  ///< Of the executors, by id.
  Time latest_ = 0;
  bool retry_ = false;
};

/// N for a part `events_N_APP` of a rolling log, else 0.
std::int64_t part_number(const std::string& path) {
  constexpr std::string_view kPrefix = "events_";
  const std::string name = std::filesystem::path(path).filename();
  std::int64_t number = 0;
  if (name.starts_with(kPrefix)) std::from_chars(name.data() + kPrefix.size(), name.data() + name.size(), number);
  return number;
}

class Spark {
 public:
  explicit Spark(TraceContext& context) : context_(context) {}

  void read(LineReader& first) {
    for (LineReader* lines = &first; lines != nullptr; lines = context_.next_file()) {
      check_order(*lines);
      read_log_records(
          *lines, context_.import, [&](std::string_view text) { return parse(text); }, [&] { add(lines->line()); });
    }
    keep_cut_short();
    close();
    context_.import.note(
        "each executor is held as long as it was recorded, so more room does not make Spark's own tasks faster.");
  }

 private:
  void check_order(const LineReader& lines) {
    const std::int64_t last = std::exchange(part_, part_number(lines.path()));
    if (part_ <= 1 || part_ - 1 == last || lines.ahead().find("SparkListenerLogStart") != std::string_view::npos)
      return;
    throw InputError({lines.path()}, fmt::format("part {} of this rolling log must come after part {}; list all the "
                                                 "parts in order, as 'ls -v' does",
                                                 part_, part_ - 1));
  }

  bool parse(std::string_view text) {
    if (trim(text).empty()) return false;
    const JsonFields event = parse_json_object(parser_, text);
    kind_ = event.text("Event");
    if (kind_.empty()) throw InputError("it has no 'Event'");
    const bool another =
        kind_ == "SparkListenerLogStart" || (kind_ == "SparkListenerApplicationStart" && open_.started());
    if (another) cut_short_.push_back(std::exchange(open_, {}));
    open_.take(kind_, event);
    return true;
  }

  void add(int line) {
    keep_cut_short();
    if (kind_ == "SparkListenerApplicationStart" || !open_.started()) line_ = line;
    if (open_.ended()) close();
  }

  void keep_cut_short() {
    for (Application& application : std::exchange(cut_short_, {})) keep(std::move(application));
  }

  void close() { keep(std::exchange(open_, {})); }

  void keep(Application application) {
    Import& import = context_.import;
    if (!application.started()) {
      if (application.has_executors() || application.ended()) import.drop("no ApplicationStart event", line_);
      return;
    }
    if (!application.has_executors()) return import.drop("no executor, as in local mode", line_);
    ContainerJob job;
    try {
      job = std::move(application).finish();
    } catch (const InputError& error) {
      return import.drop("broken", line_, error.what());
    }
    add_container_job(job, true, line_, context_);
  }

  TraceContext& context_;
  simdjson::dom::parser parser_;
  std::string kind_;  ///< Of the latest event.
  Application open_;
  std::vector<Application> cut_short_;  ///< By an event that began another, even a broken one.
  int line_ = 0;                        ///< Where the open one starts.
  std::int64_t part_ = 0;
};

}  // namespace

bool is_spark(std::string_view start) {
  return has_json_key(start, "Event") &&
         (start.find("SparkListener") != start.npos || start.find("org.apache.spark") != start.npos);
}

void read_spark(LineReader& lines, TraceContext& context) {
  if (trim(lines.ahead()).starts_with('[')) {
    throw InputError({lines.path()},
                     "these events are in a JSON list; give the log as Spark wrote it, one event a line");
  }
  Spark(context).read(lines);
}

}  // namespace headroom
