#include "models/hadoop/files.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "models/hadoop/keys.h"
#include "models/hadoop/xml.h"

namespace headroom::hadoop {
namespace {

namespace fs = std::filesystem;

/// By Source.
constexpr auto kNames =
    std::to_array<std::string_view>({"core-site.xml", "resource-types.xml", "yarn-site.xml", "capacity-scheduler.xml"});

/// By its name; failing that, by its keys.
Source kind_of(const fs::path& path, const std::vector<Property>& properties) {
  const auto* const named = std::ranges::find(kNames, path.filename().string());
  if (named != kNames.end()) return static_cast<Source>(named - kNames.begin());
  const auto has = [&](std::string_view prefix) {
    return std::ranges::any_of(properties, [&](const Property& property) { return property.name.starts_with(prefix); });
  };
  const auto is_size = [](const Property& property) { return scope_of(property.name) == Scope::kSizes; };
  if (has(queue_prefix("root"))) return Source::kCapacityScheduler;
  if (has("yarn.resource-types") && std::ranges::all_of(properties, is_size)) return Source::kResourceTypes;
  return has("yarn.") ? Source::kYarnSite : Source::kCoreSite;
}

File read_file(const fs::path& path) {
  File file = read_xml(path.string());
  file.kind = kind_of(path, file.properties);
  for (Property& property : file.properties) property.source = file.kind;
  return file;
}

}  // namespace

std::vector<File> read_files(const std::string& path) {
  std::error_code unreadable;
  if (!fs::is_directory(path, unreadable)) return {read_file(path)};
  std::vector<File> files;
  for (const std::string_view name : kNames) {
    if (fs::exists(fs::path(path) / name, unreadable)) files.push_back(read_file(fs::path(path) / name));
  }
  if (files.empty()) {
    throw InputError({path},
                     "this folder has no capacity-scheduler.xml, yarn-site.xml, resource-types.xml or core-site.xml; "
                     "name the files themselves");
  }
  return files;
}

}  // namespace headroom::hadoop
