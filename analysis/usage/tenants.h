#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/scenario.h"

namespace headroom {

/// Whom usage is counted for, other than queues: each job's user, name or project.
struct Tenants {
  /// `by` is `user`, `name` or `project`. Past the `most` that have the most work, the rest count as one.
  /// Throws InputError.
  Tenants(const Scenario& scenario, const std::string& by, std::size_t most);

  [[nodiscard]] std::uint32_t of(const Job& job) const { return by_name[job.*field]; }
  /// Whether any job has one.
  [[nodiscard]] bool known() const;

  std::string by;
  NameId Job::* field;
  std::vector<std::string> names;
  std::vector<std::uint32_t> by_name;
};

}  // namespace headroom
