#pragma once

#include <set>
#include <string>
#include <vector>

#include "models/diagnostics.h"
#include "models/readers/trace_builder.h"
#include "models/readers/trace_clock.h"

namespace headroom {

/// What the readers of a scenario's traces share.
struct TraceContext {
  TraceBuilder builder;
  TraceClock clock;
  /// By position, the name of each resource type; empty if no host declares it, so that it is not scheduled.
  std::vector<std::string> declared;
  Warnings& warnings;
  std::set<std::string> warned_of;

  /// Warns only the first time for a topic, however many files and rows have it.
  void warn_once(const std::string& topic, const Origin& origin, std::string_view message) {
    if (warned_of.insert(topic).second) warnings.push_back(origin.say(message));
  }
};

}  // namespace headroom
