#include "analysis/timeline/results_file.h"

#include <fmt/core.h>

#include "analysis/timeline/format.h"
#include "analysis/timeline/stored_result.h"
#include "analysis/timeline/stored_scenario.h"
#include "models/diagnostics.h"

namespace headroom {

ResultsFile::ResultsFile(const std::string& path) : file_(path) {
  if (file_.has("sweep_format_version"))
    throw InputError(
        {path},
        "this is a sweep, and no single run; 'headroom merge' prints its table, and 'headroom report' draws it");
  if (!file_.has("format_version")) {
    throw InputError({path}, "this is HDF5, but not the results of a whole run; 'headroom run' writes those");
  }
  const std::int64_t version = file_.integer("format_version");
  if (version > format::kVersion) {
    throw InputError({path},
                     fmt::format("the file has format version {}, and this headroom reads up to {}; use a newer one",
                                 version, format::kVersion));
  }
  file_.require(version >= 1, "format_version");
  scenario_ = read_scenario(file_);
  result_ = read_result(file_, scenario_);
}

Steps ResultsFile::steps() const {
  const Steps steps{file_.integer("step"), file_.integer("first_step"), file_.integer("last_step")};
  file_.require(
      steps.step > 0 && steps.first >= 0 && steps.last >= steps.first - steps.step && steps.last < kNever - steps.step,
      "step");
  return steps;
}

}  // namespace headroom
