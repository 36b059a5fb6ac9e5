#include "models/resource_names.h"

#include <array>
#include <utility>

#include "models/diagnostics.h"
#include "models/text.h"

namespace headroom {

ResourceType resource_type(std::string_view name) {
  using Alias = std::pair<std::string_view, std::string_view>;
  constexpr std::array kAliases{Alias{"ncpus", "cpu"},        Alias{"vcores", "cpu"},  Alias{"maxmem", "memory"},
                                Alias{"memory-mb", "memory"}, Alias{"maxswp", "swap"}, Alias{"maxtmp", "tmp"}};
  std::string plain = lower(trim(name));
  for (const auto& [alias, meaning] : kAliases) {
    if (plain == alias) plain = meaning;
  }
  return {plain, plain == "memory" || plain == "swap" || plain == "tmp"};
}

std::string suggest_for_resource(std::string_view name, std::span<const std::string> known) {
  const std::string_view nearest = nearest_name(name, known);
  return !nearest.empty() && nearest != name && name.starts_with(nearest[0]) ? did_you_mean(name, known) : "";
}

}  // namespace headroom
