#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "analysis/output/csv_writer.h"
#include "analysis/output/json_writer.h"
#include "analysis/output/text_table.h"
#include "analysis/studies/compare/compare.h"

namespace headroom {
namespace {

using Scope = Comparison::Scope;
using Difference = Comparison::Difference;
using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t kMostSettings = 40;
constexpr std::size_t kMostAtEachEnd = 5;
constexpr std::array kScopeNames{"cluster", "queue", "user", "job"};

std::string settings_text(const std::vector<Comparison::Setting>& settings) {
  if (settings.empty()) return "The settings are the same.\n";
  const auto shown = [](const std::string& value) { return value.empty() ? "(not set)" : printable(value); };
  std::string text = "Settings that differ:\n";
  for (const auto& [path, before, after] : settings | std::views::take(kMostSettings)) {
    text += fmt::format("  {}: {} -> {}\n", printable(path), shown(before), shown(after));
  }
  if (settings.size() > kMostSettings)
    text += fmt::format("  and {} more, which --json lists\n", settings.size() - kMostSettings);
  return text;
}

std::string change_text(const Difference& difference) {
  const double change = difference.change();
  if (std::isnan(change) || change == 0) return "";
  if (std::isinf(change)) return change > 0 ? "worse" : "better";
  std::string text = (change > 0 ? "+" : "") + format_figure(change, difference.measure);
  if (difference.measure == Measure::kFraction) text.replace(text.size() - 1, 1, " points");
  return text + (difference.within_noise() ? " ~" : "");
}

std::vector<std::string> row_of(const std::string& name, const Difference& difference) {
  const auto figure = [&](double value, const Range& range) {
    const auto words = [&](double each) { return format_figure(each, difference.measure); };
    return range.width() > 0 ? fmt::format("{} ({} to {})", words(value), words(range.least), words(range.most))
                             : words(value);
  };
  return {name, figure(difference.before, difference.before_range), figure(difference.after, difference.after_range),
          change_text(difference)};
}

/// Those that gained the most, and those that lost the most.
std::string winners_and_losers(std::vector<const Difference*> all, std::string_view kind, std::string_view metric) {
  const auto change = [](const Difference* each) { return each->change(); };
  const bool some_never = std::ranges::any_of(all, [](const Difference* each) { return std::isinf(each->before); });
  std::erase_if(all, [&](const Difference* each) { return std::isnan(change(each)) || change(each) == 0; });
  if (all.empty()) {
    return fmt::format("\nNo {} has another {}{}.\n", kind, metric,
                       some_never ? ", but it cannot be compared where a job did not finish" : "");
  }
  std::ranges::stable_sort(all, {}, change);
  const auto winners =
      static_cast<std::size_t>(std::ranges::count_if(all, [&](const Difference* each) { return change(each) < 0; }));
  Rows rows{{fmt::format("{} by {}: {} shorter, {} longer", metric, kind, with_commas(winners),
                         with_commas(all.size() - winners)),
             "before", "after", "change"}};
  for (std::size_t at = 0; at < all.size(); ++at) {
    const std::size_t from_end = at < winners ? at : all.size() - 1 - at;
    if (from_end < kMostAtEachEnd) rows.push_back(row_of("  " + all[at]->name, *all[at]));
  }
  return "\n" + text_table(rows);
}

std::string verdict_lines(const std::vector<Verdict>& verdicts) {
  std::string text;
  for (const Verdict& verdict : verdicts | std::views::take(2 * kMostAtEachEnd))
    text += "  " + printable(verdict.words) + "\n";
  return text;
}

std::string lost_jobs_text(const std::vector<Verdict>& queues) {
  if (queues.empty()) return "";
  return fmt::format("More jobs never finish, which makes {} worse:\n{}\n", counted(std::ssize(queues), "queue"),
                     verdict_lines(queues));
}

std::string verdicts_text(const Comparison& comparison) {
  const auto failed = std::ranges::count(comparison.worse, Verdict::Level::kFail, &Verdict::level);
  const auto doubtful = std::ssize(comparison.worse) - failed;
  return fmt::format("p95 delay by queue, as 'check' judges it: {} better, {} worse{}\n{}", comparison.better,
                     failed + std::ssize(comparison.lose_jobs),
                     doubtful > 0 ? fmt::format(", {} perhaps worse", doubtful) : "", verdict_lines(comparison.worse));
}

void write_difference(JsonWriter& out, const Difference& difference) {
  const auto write = [&](const char* name, double value, const Range& range) {
    out.key(name).number(value, decimals(difference.measure));
    if (std::isnan(range.least)) return;
    out.key(fmt::format("{}_range", name)).each(std::array{range.least, range.most}, [&](double end) {
      out.number(end, decimals(difference.measure));
    });
  };
  write("before", difference.before, difference.before_range);
  write("after", difference.after, difference.after_range);
  if (!std::isnan(difference.before_range.least)) out.key("within_noise").flag(difference.within_noise());
}

void write_metrics(JsonWriter& out, const std::vector<const Difference*>& metrics) {
  out.object([&] {
    for (const Difference* each : metrics) out.key(each->metric).object([&] { write_difference(out, *each); });
  });
}

}  // namespace

std::string Comparison::text() const {
  Rows cluster{{"The cluster", "before", "after", "change"}};
  std::array<std::vector<const Difference*>, kScopeNames.size()> ranked;
  for (const Difference& each : differences) {
    const bool is_nothing = !(each.before > 0) && !(each.after > 0);
    if (each.scope == Scope::kCluster && !is_nothing) cluster.push_back(row_of(each.metric, each));
    const bool is_parent = each.scope == Scope::kQueue && !std::ranges::binary_search(leaves, each.name);
    if (!is_parent && (each.metric == "delay.mean" || each.scope == Scope::kJob))
      ranked[static_cast<std::size_t>(each.scope)].push_back(&each);
  }
  std::string text =
      lost_jobs_text(lose_jobs) + settings_text(settings) + "\n" + verdicts_text(*this) + "\n" + text_table(cluster);
  for (const Scope scope : {Scope::kQueue, Scope::kUser, Scope::kJob}) {
    const auto at = static_cast<std::size_t>(scope);
    text += winners_and_losers(ranked[at], kScopeNames[at], scope == Scope::kJob ? "delay" : "mean delay");
  }
  text += "\nUtilization is in percent of the hosts that were up. 'never' means that a job did not finish.\n";
  if (!reruns.empty())
    text += fmt::format("In brackets are the ranges of {}. ~ is within the noise: no more than the first run varies.\n",
                        reruns);
  return text + notes_text(notes);
}

std::string Comparison::json() const {
  std::array<std::map<std::string, std::vector<const Difference*>>, kScopeNames.size()> named;
  for (const Difference& each : differences) named[static_cast<std::size_t>(each.scope)][each.name].push_back(&each);
  std::vector<Verdict> all_worse = lose_jobs;
  all_worse.insert(all_worse.end(), worse.begin(), worse.end());
  JsonWriter out;
  out.object([&] {
    out.key("settings").objects(settings, [&](const Setting& setting) {
      out.key("setting").text(setting.path);
      out.key("before").text(setting.before);
      out.key("after").text(setting.after);
    });
    out.key("worse").objects(all_worse, [&](const Verdict& verdict) {
      out.key("subject").text(verdict.subject);
      out.key("fails_check").flag(verdict.level == Verdict::Level::kFail);
      out.key("words").text(verdict.words);
    });
    write_metrics(out.key("metrics"), named.front().begin()->second);
    for (std::size_t scope = 1; scope < named.size(); ++scope) {
      out.key(fmt::format("{}s", kScopeNames[scope])).object([&] {
        for (const auto& [name, metrics] : named[scope]) write_metrics(out.key(name), metrics);
      });
    }
    out.key("notes").texts(notes);
  });
  return out.json() + "\n";
}

void Comparison::write_csv(std::ostream& out) const {
  CsvWriter csv(out);
  csv.row({"scope", "name", "metric", "before", "after", "change", "before_least", "before_most", "after_least",
           "after_most", "within_noise"});
  for (const Difference& each : differences) {
    csv.text(kScopeNames[static_cast<std::size_t>(each.scope)]).text(each.name).text(each.metric);
    for (const double value : {each.before, each.after, each.change(), each.before_range.least, each.before_range.most,
                               each.after_range.least, each.after_range.most})
      csv.fixed(value, decimals(each.measure));
    csv.text(std::isnan(each.before_range.least) ? "" : each.within_noise() ? "true" : "false").end_row();
  }
  csv.flush();
}

}  // namespace headroom
