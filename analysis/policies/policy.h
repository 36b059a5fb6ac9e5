#pragma once

#include <memory>
#include <string_view>

#include "analysis/policies/tunable.h"
#include "models/text/diagnostics.h"
#include "models/values/scenario.h"

namespace headroom {

class Engine;
class FairShares;
class ResultsFile;
class Scheduler;

/// All that the rest of Headroom knows of a policy. Its members are references, so a row that lacks one does not
/// compile. Each throws InputError if the policy refuses its settings.
struct Policy {
  /// As the schema marks its section.
  std::string_view name;
  /// With `exhaustive`, it takes none of Headroom's shortcuts.
  std::unique_ptr<Scheduler> (&make_scheduler)(Engine& engine, bool exhaustive, Warnings& warnings);
  /// Refuses what the real scheduler would, which may be more than stops a run, and warns of traps.
  void (&check)(const Scenario& scenario, Warnings& warnings);
  /// Does that too, and prints what every queue gets.
  void (&validate)(const Scenario& scenario, bool csv, Warnings& warnings);
  /// The settings that `tune` and the other searches may change.
  Tunables (&tunables)(const Scenario& scenario);
  /// Null if it promises its queues nothing.
  std::unique_ptr<FairShares> (*fair_shares)(const ResultsFile& file);
  /// Whether submissions that move by seconds can move the waits by hours, so that one run settles nothing.
  bool is_chaotic = false;
  /// What its operators call a job's master.
  std::string_view master_name = "ApplicationMaster";

  [[nodiscard]] bool has_guarantees() const { return fair_shares != nullptr; }
};

/// Throws std::logic_error if the table has no such row.
const Policy& policy_named(std::string_view name);
/// The one whose queues the run has.
const Policy& policy_of(const Scenario& scenario);
/// Whether no scheduler decides, and jobs start as their trace says.
bool is_recorded(const Scenario& scenario);

}  // namespace headroom
