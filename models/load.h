#pragma once

#include <string>
#include <vector>

#include "models/diagnostics.h"
#include "models/scenario.h"

namespace headroom {

/// A run as the command line describes it. Flags win over the file.
struct Inputs {
  std::string scenario_file;
  std::vector<std::string> configs;
  std::vector<std::string> hosts;  ///< Files or specs.
  std::vector<std::string> traces;
  std::string outages;
  std::string policy;
  std::vector<std::string> sets;        ///< PATH=VALUE
  std::vector<std::string> properties;  ///< HADOOP.PROPERTY=VALUE
  std::string step;
  std::string timezone;
};

/// Reads every file. Throws InputError.
Scenario load_scenario(const Inputs& inputs, Warnings& warnings);

}  // namespace headroom
