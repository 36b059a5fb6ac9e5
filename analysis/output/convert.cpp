#include "analysis/output/convert.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "analysis/output/csv_writer.h"
#include "models/text/units.h"

namespace headroom {
namespace {

/// A table of some kind of item.
template <typename Items>
class Sheet {
 public:
  using Item = std::ranges::range_value_t<Items>;

  Sheet(const Items& items, CsvWriter& csv) : items_(items), csv_(csv) {}

  void always(std::string name, std::function<void(const Item&)> write) {
    columns_.emplace_back(std::move(name), std::move(write));
  }

  /// Only if it has a value other than `usual` for some item. The cells of the others are empty.
  void where_unusual(std::string name, auto value_of, auto usual, auto write) {
    if (std::ranges::all_of(items_, [&](const Item& item) { return value_of(item) == usual; })) return;
    always(std::move(name), [=, this](const Item& item) {
      const auto& value = value_of(item);
      if (value == usual) {
        csv_.text("");
      } else {
        write(value);
      }
    });
  }

  void text(std::string name, auto value_of) {
    where_unusual(std::move(name), value_of, std::string_view(), [this](std::string_view value) { csv_.text(value); });
  }

  /// In the first row, if there is anything to say.
  void once(std::string name, std::string text) {
    if (text.empty()) return;
    always(std::move(name),
           [text = std::move(text), this](const Item&) mutable { csv_.text(std::exchange(text, "")); });
  }

  void write_header() {
    for (const auto& column : columns_) csv_.text(column.first);
    csv_.end_row();
  }

  void write_row(const Item& item) {
    for (const auto& column : columns_) column.second(item);
    csv_.end_row();
  }

 private:
  const Items& items_;
  CsvWriter& csv_;
  std::vector<std::pair<std::string, std::function<void(const Item&)>>> columns_;
};

std::string plain_seconds(Time time) {
  return time % kSecond == 0 ? std::to_string(time / kSecond) : format_seconds(time);
}

/// What results must still say of the originals. It names no file and quotes no record, so it can be anonymized.
std::string caveat_of(const std::vector<Import>& imports) {
  std::vector<std::string> sentences;
  for (const Import& import : imports) {
    for (const auto& [counts, fate] : {std::pair{&import.dropped, "dropped"}, {&import.guessed, "kept on a guess"}}) {
      for (const Import::Count& count : *counts) {
        sentences.push_back(fmt::format("{} {} record{} {}: {}.", fmt::group_digits(count.records), import.format,
                                        count.records == 1 ? "" : "s", fate, count.why));
      }
    }
    for (const std::string& note : import.notes) {
      if (std::ranges::count(sentences, note) == 0) sentences.push_back(note);
    }
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

using StageSheet = Sheet<PackedRows<Stage>>;

void add_job_columns(const Trace& trace, StageSheet& sheet, CsvWriter& csv) {
  const auto of_job = [&](auto field) {
    return [&, field](const Stage& stage) { return trace.jobs[stage.job].*field; };
  };
  const auto name = [&](NameId Job::* field) {
    return [&, field](const Stage& stage) -> std::string_view { return trace.names[trace.jobs[stage.job].*field]; };
  };
  const auto time = [&](Time value) { csv.time(value); };
  sheet.always("job", [&](const Stage& stage) { csv.text(trace.id_of(stage.job)); });
  sheet.always("submit", [&](const Stage& stage) { csv.time(trace.jobs[stage.job].submit); });
  sheet.text("user", name(&Job::user));
  sheet.text("queue", name(&Job::queue));
  sheet.text("name", name(&Job::name));
  sheet.text("project", name(&Job::project));
  sheet.where_unusual("priority", of_job(&Job::priority), std::nullopt, [&](auto priority) { csv.integer(*priority); });
  sheet.where_unusual("deadline", of_job(&Job::deadline), kNever, time);
  sheet.where_unusual("recorded_start", of_job(&Job::recorded_start), kNever, time);
  sheet.where_unusual("recorded_end", of_job(&Job::recorded_end), kNever, time);
  sheet.where_unusual("cancelled", of_job(&Job::cancelled), kNever, time);
  sheet.where_unusual("held", of_job(&Job::held), 0, [&](Time held) { csv.text(plain_seconds(held)); });
  sheet.where_unusual("warm_up", of_job(&Job::warm_up), false, [&](bool) { csv.text("true"); });
  sheet.where_unusual("from_totals", of_job(&Job::from_totals), false, [&](bool) { csv.text("true"); });
  sheet.text("placed", [&](const Stage& stage) -> std::string_view {
    const Job& job = trace.jobs[stage.job];
    if (job.placed == (job.recorded_start != kNever)) return "";
    return job.placed ? "true" : "false";
  });
}

void add_slurm_columns(const Trace& trace, StageSheet& sheet, CsvWriter& csv) {
  if (trace.options.size() == 1) return;
  const auto option = [&](auto field) {
    return [&, field](const Stage& stage) { return trace.options[trace.jobs[stage.job].options].*field; };
  };
  const auto name = [&](NameId id) { csv.text(trace.names[id]); };
  const auto integer = [&](std::int64_t value) { csv.integer(value); };
  sheet.where_unusual("qos", option(&SlurmOptions::qos), NameId{0}, name);
  sheet.where_unusual("features", option(&SlurmOptions::features), NameId{0}, name);
  sheet.where_unusual("reservation", option(&SlurmOptions::reservation), NameId{0}, name);
  sheet.where_unusual("nodes", option(&SlurmOptions::nodes), 0, integer);
  sheet.where_unusual("nice", option(&SlurmOptions::nice), 0, integer);
  sheet.where_unusual("exclusive", option(&SlurmOptions::exclusive), false, [&](bool) { csv.text("true"); });
  sheet.where_unusual("memory_per_node", option(&SlurmOptions::memory_per_node), -1, integer);
  sheet.where_unusual("gpus_per_node", option(&SlurmOptions::gpus_per_node), 0, integer);
  sheet.where_unusual("gpu_type", option(&SlurmOptions::gpu_type), NameId{0}, name);
}

void add_stage_columns(const Trace& trace, StageSheet& sheet, CsvWriter& csv) {
  const auto field = [](auto member) { return [member](const Stage& stage) { return stage.*member; }; };
  sheet.text("stage", [&](const Stage& stage) -> std::string_view { return trace.names[stage.name]; });
  sheet.text("after", [&](const Stage& stage) {
    std::string names;
    for (const StageId earlier : trace.after(stage))
      names += (names.empty() ? "" : " ") + trace.names[trace.stages[earlier].name];
    return names;
  });
  sheet.always("kind", [&](const Stage& stage) {
    csv.text(std::array{"tasks", "gang", "master"}.at(static_cast<std::size_t>(stage.kind)));
  });
  sheet.always("tasks", [&](const Stage& stage) { csv.integer(stage.tasks); });
  sheet.always("duration", [&](const Stage& stage) {
    std::string text = stage.kind == StageKind::kMaster ? "" : plain_seconds(trace.duration(stage, 0));
    for (std::uint32_t task = 1; task < stage.durations.count; ++task)
      text += " " + plain_seconds(trace.duration(stage, task));
    csv.text(text);
  });
  const auto seconds = [&](Time duration) { csv.text(plain_seconds(duration)); };
  sheet.where_unusual("limit", field(&Stage::limit), kNever, seconds);
  sheet.where_unusual("think_time", field(&Stage::think_time), 0, seconds);
  sheet.where_unusual("startup", field(&Stage::startup), 0, seconds);
  sheet.where_unusual("shutdown", field(&Stage::shutdown), 0, seconds);
  sheet.text("label", [&](const Stage& stage) -> std::string_view { return trace.names[stage.label]; });
  sheet.where_unusual("tasks_per_host", field(&Stage::tasks_per_host), 0,
                      [&](std::int32_t tasks) { csv.integer(tasks); });
  sheet.where_unusual("local", field(&Stage::local), false, [&](bool) { csv.text("true"); });
  sheet.always("cpu", [&](const Stage& stage) { csv.amount(stage.size[kCpu], trace.resources[kCpu]); });
  for (std::size_t type = 0; type < trace.resources.size(); ++type) {
    if (type == kCpu || std::ranges::all_of(trace.stages, [&](const Stage& stage) { return stage.size[type] == 0; }))
      continue;
    sheet.always(trace.resources[type].name,
                 [&, type](const Stage& stage) { csv.amount(stage.size[type], trace.resources[type]); });
  }
  sheet.where_unusual("cpu_used", field(&Stage::cpu_used), std::nullopt,
                      [&](auto used) { csv.amount(*used, trace.resources[kCpu]); });
  sheet.where_unusual("memory_used", field(&Stage::memory_used), std::nullopt,
                      [&](auto used) { csv.amount(*used, trace.resources[kMemory]); });
  sheet.text("recorded_hosts",
             [&](const Stage& stage) -> std::string_view { return trace.names[stage.recorded_hosts]; });
}

}  // namespace

void write_trace_csv(const Trace& trace, const TimeZone& zone, std::ostream& out) {
  CsvWriter csv(out);
  if (trace.dated) csv.show_dates(zone);
  StageSheet sheet(trace.stages, csv);
  add_job_columns(trace, sheet, csv);
  add_stage_columns(trace, sheet, csv);
  add_slurm_columns(trace, sheet, csv);
  sheet.once("caveat", caveat_of(trace.imports));
  sheet.write_header();
  for (JobId job = 0; job < trace.jobs.size(); ++job) {
    for (const StageId stage : trace.stages_of(job)) sheet.write_row(trace.stages[stage]);
  }
  csv.flush();
}

void write_hosts_csv(const Cluster& cluster, const std::vector<Import>& imports, std::ostream& out) {
  CsvWriter csv(out);
  Sheet sheet(cluster.hosts, csv);
  const auto field = [](auto member) { return [member](const Host& host) { return host.*member; }; };
  sheet.always("host", [&](const Host& host) { csv.text(host.name); });
  for (std::size_t type = 0; type < cluster.resources.size(); ++type) {
    if (std::ranges::all_of(cluster.hosts, [&](const Host& host) { return host.size[type] == 0; })) continue;
    sheet.always(cluster.resources[type].name,
                 [&, type](const Host& host) { csv.amount(host.size[type], cluster.resources[type]); });
  }
  sheet.text("label", [&](const Host& host) {
    const Partition& partition = cluster.partitions[host.partition];
    return partition.label + (partition.exclusive ? "" : "(exclusive=false)");
  });
  sheet.text("rack", field(&Host::rack));
  sheet.text("group", [](const Host& host) { return fmt::format("{}", fmt::join(host.groups, " ")); });
  sheet.text("cluster", field(&Host::cluster));
  sheet.text("type", field(&Host::type));
  sheet.text("model", field(&Host::model));
  sheet.where_unusual("cpu_factor", field(&Host::cpu_factor), 1.0, [&](double factor) { csv.number(factor); });
  sheet.where_unusual("price_per_hour", field(&Host::price_per_hour), std::nullopt,
                      [&](auto price) { csv.number(*price); });
  sheet.once("caveat", caveat_of(imports));
  sheet.write_header();
  for (const Host& host : cluster.hosts) sheet.write_row(host);
  csv.flush();
}

}  // namespace headroom
