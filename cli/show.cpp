#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/commands.h"
#include "cli/show/views.h"

namespace headroom {
namespace {

struct View {
  std::string_view name;
  void (*print)(const ResultsFile&, const show::Options&);
};

constexpr auto kViews = std::to_array<View>({{"hosts", show::hosts}, {"groups", show::groups}});

std::vector<std::string> view_names() {
  std::vector<std::string> names;
  names.reserve(kViews.size());
  for (const View& view : kViews) names.emplace_back(view.name);
  return names;
}

class Show final : public Command {
 public:
  Usage usage() override {
    return {
        "show",
        "Show a run at one time",
        "headroom show run.h5 hosts --at 2h",
        {{"RUN.h5", "", "The results of a run", &file_, true},
         {"VIEW", "", fmt::format("One of: {}", fmt::join(view_names(), ", ")), &view_, true},
         {"--at", "TIME", "A date, or a duration into the run; by default the step of peak allocation", &options_.at},
         {"--csv", "", "Print the table as CSV", &options_.csv},
         {"--layout", "NAME", "Print hosts as LSF does: lsload or lshosts", &options_.layout},
         {"--by-cpu-factor", "", "Weigh a group's CPUs by their factor in ut", &options_.by_cpu_factor}}};
  }

  ExitStatus execute(Warnings& /*warnings*/) override {
    const auto* view = std::ranges::find(kViews, view_, &View::name);
    if (view == kViews.end()) {
      const std::vector<std::string> names = view_names();
      throw InputError(fmt::format("there is no view '{}'{}\nThe views are: {}", view_, did_you_mean(view_, names),
                                   fmt::join(names, ", ")));
    }
    view->print(ResultsFile(file_), options_);
    return ExitStatus::kDone;
  }

 private:
  std::string file_;
  std::string view_;
  show::Options options_;
};

}  // namespace

std::unique_ptr<Command> show_command() { return std::make_unique<Show>(); }

}  // namespace headroom
