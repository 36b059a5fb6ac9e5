#pragma once

#include <cstdint>
#include <string_view>

namespace headroom {

namespace pb {
class Scenario;
}

/// Each has a section of the scenario, and a folder of sim/.
enum class Policy : std::uint8_t { kCapacity, kPlan, kBatch, kRecorded };
enum class BatchPolicy : std::uint8_t { kFcfs, kFirstFit, kEasy, kEasyShortestFirst, kConservative };

/// Throws InputError.
BatchPolicy parse_batch_policy(std::string_view name);
std::string_view name_of(BatchPolicy policy);

/// Does what `--policy` says. Throws InputError.
void choose_policy(pb::Scenario& settings, std::string_view name);
/// The same for the policy that a trace's format suggests, unless the settings have chosen.
void imply_policy(pb::Scenario& settings, std::string_view name);

/// Leaves the settings with the section of exactly one policy. Throws InputError if they have several.
void settle_policy(pb::Scenario& settings);

/// Of settings that have been loaded.
Policy policy_of(const pb::Scenario& settings);

}  // namespace headroom
