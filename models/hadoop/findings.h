#pragma once

#include <set>
#include <string>
#include <vector>

#include "models/diagnostics.h"

namespace headroom::hadoop {

/// Collects what is wrong with a configuration, so that it can all be told at once. Says nothing twice.
class Findings {
 public:
  explicit Findings(Warnings& warnings) : warnings_(warnings) {}

  void refuse(const std::string& message);
  void warn(const std::string& message);
  [[nodiscard]] bool refused() const { return !faults_.empty(); }
  /// Throws an InputError with one fault a line, if there are any.
  void throw_if_refused() const;

 private:
  Warnings& warnings_;
  std::vector<std::string> faults_;
  std::set<std::string> said_;
};

}  // namespace headroom::hadoop
