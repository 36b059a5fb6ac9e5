#include "analysis/report/page.h"

#include <filesystem>
#include <set>

#include "analysis/report/evidence.h"
#include "analysis/report/sweep.h"
#include "models/policy.h"

namespace headroom::report {
namespace {

using namespace std::string_view_literals;

/// The files of web/ and the chart libraries, put together by the build. The data goes at the end.
constexpr std::string_view kTemplate =
#include "report_page.inc"
    ;

/// With no `<` in it, no name from a trace can end its script element.
std::string page(const JsonWriter& data) {
  std::string html = std::string(kPageStart).append(kTemplate).append("<script type=\"application/json\" id=\"data\">");
  for (const char c : data.json()) {
    if (c == '<') {
      html += "\\u003c";
    } else {
      html += c;
    }
  }
  return html + "</script>\n</body>\n</html>\n";
}

void write_run(JsonWriter& out, const Evidence& run) {
  using Section = void (*)(JsonWriter&, const Evidence&);
  constexpr auto kSections = std::to_array<std::pair<const char*, Section>>({{"findings", write_findings},
                                                                             {"queues", write_queues},
                                                                             {"preemption", write_preemption},
                                                                             {"hosts", write_hosts},
                                                                             {"usage", write_usage},
                                                                             {"idle", write_idle},
                                                                             {"jobs", write_jobs}});
  out.key("dated").flag(run.scenario().trace->dated);
  out.key("has_plans").flag(policy_of(*run.scenario().settings) == Policy::kPlan);
  for (const auto& section : kSections) out.key(section.first).object([&] { section.second(out, run); });
}

std::string page_of_runs(const std::vector<std::string>& paths, const Selection::Flags& selection, Warnings& warnings) {
  // A report is made to be passed on, so it names folders only where it must.
  const auto file_name = [](const std::string& path) { return std::filesystem::path(path).filename().string(); };
  std::set<std::string> names;
  for (const std::string& path : paths) names.insert(file_name(path));
  JsonWriter out(JsonWriter::Style::kCompact);
  out.object([&] {
    out.key("runs").objects(paths, [&](const std::string& path) {
      out.key("name").text(names.size() == paths.size() ? file_name(path) : path);
      Warnings own;
      write_run(out, Evidence(path, selection, own));
      out.key("warnings").texts(own);
      for (const std::string& warning : own) warnings.push_back(Origin{path}.say(warning));
    });
  });
  return page(out);
}

}  // namespace

std::string page_of(const std::vector<std::string>& paths, const Selection::Flags& selection, Warnings& warnings) {
  if (!SweepTable::is_in(paths.front())) return page_of_runs(paths, selection, warnings);
  if (!selection.empty())
    throw InputError("a sweep has no utilization report; leave out --from, --to, --weekdays and --hours");
  JsonWriter out(JsonWriter::Style::kCompact);
  out.object([&] { out.key("sweep").object([&] { write_sweep(out, SweepTable::merge(paths)); }); });
  return page(out);
}

}  // namespace headroom::report
