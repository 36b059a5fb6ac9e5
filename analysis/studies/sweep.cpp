#include "analysis/studies/sweep.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "analysis/studies/digest.h"
#include "analysis/summary.h"
#include "analysis/text_table.h"

namespace headroom {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostWarnings = 20;

Origin by_flag() { return {"--vary"}; }

void set_status(SweepTable::Row& row, const RunResult& result) {
  const std::vector<Setback> all = setbacks(result);
  row.status = all.empty() ? "ok" : all.front().state == JobState::kStuck ? "stuck" : "rejected";
  if (!all.empty()) row.reason = counted(std::ssize(all.front().jobs), "job") + ": " + all.front().reason;
}

}  // namespace

Sweep::Sweep(const Runner& runner, const Grid& grid, const std::vector<std::string>& metrics, const Noise& noise)
    : runner_(runner),
      grid_(grid),
      noise_{noise.repeat, noise.jitter_of(*runner.base().trace)},
      targets_(targets_of(runner.base())),
      of_cluster_(metric_catalogue(runner.base().cluster)) {
  const auto want = [&](const MetricName& name) {
    if (!name.queue.empty() && std::ranges::count(of_queues_, name.text(), &MetricName::text) == 0)
      of_queues_.push_back(name);
  };
  for (const std::string& text : metrics) want(MetricName(text, runner.base().cluster));
  for (const Target& target : targets_) want(target.name);
  refuse_unknown_paths();
  refuse_unknown_queues();

  heading_ = {.points = static_cast<std::int64_t>(grid.size()),
              .axes = std::ssize(grid.axes()),
              .repeat = static_cast<std::int64_t>(noise.repeat)};
  for (const Change& change : grid.at(0)) heading_.paths.push_back(change.path);
  std::vector<Figures::Column>& columns = heading_.metrics;
  for (const Metric& metric : of_cluster_) columns.push_back({metric.name, metric.unit});
  for (const MetricName& name : of_queues_) columns.push_back({name.text(), name.measure});
  columns.push_back({"hosts", Measure::kCount});
  if (!targets_.empty()) columns.push_back({"targets_met", Measure::kCount});
  for (std::size_t at = 0, plain = columns.size(); noise.repeat > 0 && at < plain; ++at) {
    for (const char* end : {".least", ".most"}) columns.push_back({columns[at].name + end, columns[at].measure});
  }
  for (const std::string& note : runner.base().notes) heading_.notes.push_back(runner.as_at_home(note));
  if (noise.repeat > 0)
    heading_.notes.push_back(fmt::format("Ranges are those of {}.", noise_.text(*runner.base().trace)));
  heading_.fingerprint = fingerprint();
}

/// A bad value is a row, but a path that takes none of its values is a slip of the pen.
void Sweep::refuse_unknown_paths() const {
  const auto refusal = [&](const Change& change) -> std::string {
    try {
      runner_.try_out(change, by_flag());
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  };
  const std::vector<Change> first = grid_.at(0);
  for (std::size_t at = 0; at < first.size(); ++at) {
    const auto takes = [&](const std::string& value) { return refusal({first[at].path, value}).empty(); };
    const bool sound = at < grid_.axes().size() ? std::ranges::any_of(grid_.axes()[at].values, takes)
                                                : takes(first[at].value) || takes("1");
    if (!sound) throw InputError(refusal(first[at]));
  }
}

/// Most queues are there without any job, which spares a run.
void Sweep::refuse_unknown_queues() const {
  if (of_queues_.empty()) return;
  std::vector<std::string> paths;
  const auto is_known = [&](const MetricName& name) { return find_queue(paths, name.queue) != kNone; };
  try {
    Scenario no_jobs = runner_.base();
    no_jobs.trace = std::make_shared<Trace>(Trace{.resources = no_jobs.cluster.resources});
    paths = queue_paths(run_quietly(no_jobs));
    if (!std::ranges::all_of(of_queues_, is_known)) paths = queue_paths(run_quietly(runner_.base()));
  } catch (const InputError&) {
    if (paths.empty()) return;  // The base is invalid, and only the points have queues.
  }
  for (const MetricName& name : of_queues_) require_queue(paths, name.queue);
}

/// Of the values that are files or folders.
std::vector<std::string> Sweep::varied_files() const {
  std::set<std::string> found;
  for (const Grid::Axis& axis : grid_.axes()) {
    const std::string& path = axis.path;
    if (!path.ends_with(".file") && path.find(".config") == std::string::npos && path != "outages" && path != "hosts" &&
        path != "traces")
      continue;
    for (const std::string& value : axis.values) {
      std::error_code none;
      if (fs::is_regular_file(runner_.here(value), none)) found.insert(runner_.here(value));
      for (const fs::directory_entry& entry : fs::directory_iterator(runner_.here(value), none)) {
        if (entry.is_regular_file(none)) found.insert(entry.path());
      }
    }
  }
  return {found.begin(), found.end()};
}

std::vector<std::string> Sweep::files() const {
  std::vector<std::string> all = varied_files();
  all.insert(all.end(), runner_.base().input_files.begin(), runner_.base().input_files.end());
  return all;
}

std::int64_t Sweep::fingerprint() const {
  Digest digest;
  digest.add(HEADROOM_VERSION);
  digest.add_scenario(runner_.base());
  digest.add(noise_.jitter);
  digest.add(heading_.repeat);
  for (const Figures::Column& column : heading_.metrics) digest.add(column.name);
  for (const std::string& path : heading_.paths) digest.add(path);
  for (std::uint64_t point = 0; point < grid_.size(); ++point) {
    for (const Change& change : grid_.at(point)) digest.add(change.value);
  }
  for (const std::string& file : varied_files())
    digest.add((std::ostringstream() << std::ifstream(file).rdbuf()).view());
  return static_cast<std::int64_t>(digest.value());
}

std::vector<double> Sweep::read(const Scenario& scenario, const RunResult& result) const {
  const MetricsTable table(scenario, result);
  const Metrics cluster = table.of(kRootQueue);
  std::vector<double> figures;
  figures.reserve(heading_.metrics.size());
  for (const Metric& wanted : of_cluster_) figures.push_back(value_or_nothing(cluster, wanted.name));
  for (const MetricName& name : of_queues_) figures.push_back(name.value_in(table, result));
  figures.push_back(static_cast<double>(scenario.cluster.hosts.size()));
  const auto is_met = [&](const Target& target) { return target.score(table, result).met; };
  if (!targets_.empty()) figures.push_back(std::ranges::all_of(targets_, is_met) ? 1 : 0);
  return figures;
}

std::vector<Range> Sweep::ranges(const Scenario& scenario, std::size_t threads) const {
  std::vector<Range> ranges;
  for (const auto& figures : noise_.rerun(scenario, threads, std::bind_front(&Sweep::read, this))) {
    ranges.resize(figures.size());
    for (std::size_t at = 0; at < figures.size(); ++at) ranges[at].add(figures[at]);
  }
  return ranges;
}

void Sweep::measure_base(std::size_t threads, Warnings& warnings) try {
  base_ = read(runner_.base(), run_quietly(runner_.base()));
  base_ranges_ = ranges(runner_.base(), threads);
} catch (const InputError& error) {
  warnings.push_back(fmt::format(
      "no point is marked as within the noise, since the scenario is invalid before it is varied: {}", error.what()));
}

void Sweep::add_noise(SweepTable::Row& row, const Scenario& scenario) const {
  std::vector<std::string_view> by_luck;
  for (std::size_t at = 0; at < base_ranges_.size(); ++at) {
    if (base_ranges_[at].covers(base_[at], row.figures[at])) by_luck.emplace_back(heading_.metrics[at].name);
  }
  row.within_noise = fmt::to_string(fmt::join(by_luck, " "));
  for (const Range& range : ranges(scenario, 1)) row.figures.insert(row.figures.end(), {range.least, range.most});
}

SweepTable::Row Sweep::run_point(std::uint32_t point, Warnings& warnings) const {
  SweepTable::Row row{point};
  try {
    const Scenario scenario = runner_.with(grid_.at(point), by_flag(), warnings);
    const RunResult result = run_quietly(scenario, warnings);
    row.figures = read(scenario, result);
    set_status(row, result);
    if (noise_.repeat > 0) add_noise(row, scenario);
  } catch (const InputError& error) {
    row = {point, {}, std::vector(heading_.metrics.size(), kNothing), "invalid", error.what()};
  }
  std::ranges::replace(row.reason, '\n', ' ');
  row.reason = runner_.as_at_home(row.reason);
  return row;
}

SweepTable Sweep::run(std::uint64_t first, std::uint64_t end, const std::vector<SweepTable::Row>& earlier,
                      std::size_t threads, const std::function<void(const SweepTable::Row&)>& finished,
                      Warnings& warnings) {
  SweepTable table = heading_;
  table.rows.resize(end - first);
  for (const SweepTable::Row& row : earlier) {
    if (row.point >= first && row.point < end) table.rows[row.point - first] = row;
  }
  if (noise_.repeat > 0) measure_base(threads, warnings);
  std::mutex mutex;
  in_parallel(table.rows.size(), threads, [&](std::size_t at) {
    SweepTable::Row& row = table.rows[at];
    if (row.status.empty()) {
      Warnings own;
      row = run_point(first + at, own);
      const std::scoped_lock lock(mutex);
      finished(row);
      for (std::string& warning : own) {
        if (warnings.size() < kMostWarnings && std::ranges::count(warnings, warning) == 0)
          warnings.push_back(std::move(warning));
      }
    }
    for (Change& change : grid_.at(first + at)) row.values.push_back(std::move(change.value));
  });
  return table;
}

}  // namespace headroom
