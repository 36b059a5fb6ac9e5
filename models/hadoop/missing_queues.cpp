#include "models/hadoop/missing_queues.h"

#include <fmt/format.h>

#include <filesystem>

#include "models/hadoop/files.h"
#include "models/hadoop/properties.h"

namespace headroom::hadoop {
namespace {

/// The file or the key that only a Fair Scheduler would read.
std::optional<Origin> sign_of_fair_scheduler(std::span<const std::string> paths, const PropertyMap& properties) {
  for (const std::filesystem::path folder : paths) {
    std::error_code unreadable;
    if (std::filesystem::exists(folder / kFairFile, unreadable)) return Origin{folder / kFairFile};
  }
  for (const auto& [name, property] : properties) {
    if (name.starts_with("yarn.scheduler.fair.")) return property.origin;
  }
  return std::nullopt;
}

}  // namespace

void report_missing_queues(std::span<const std::string> paths, const std::vector<Property>& written,
                           Warnings& warnings) {
  const PropertyMap properties = last_written(written);
  const auto chosen = properties.find("yarn.resourcemanager.scheduler.class");
  if (chosen != properties.end() && chosen->second.value.find("FairScheduler") != std::string::npos) {
    return;  // That key is refused in its own name.
  }
  const std::optional<Origin> sign = sign_of_fair_scheduler(paths, properties);
  if (sign && chosen == properties.end()) {
    throw InputError(*sign,
                     "this is a Fair Scheduler set-up, which is not modelled; convert its queues with `yarn fs2cs`, "
                     "and give the files that it writes");
  }
  warnings.push_back(fmt::format(
      "no queues are listed in {}, so there is one queue, default, with all of the cluster; add capacity-scheduler.xml",
      fmt::join(paths, ", ")));
}

}  // namespace headroom::hadoop
