#pragma once

#include <cstdint>
#include <string_view>

namespace headroom {

namespace pb {
class Scenario;
}

/// Each has a section of the scenario, and a folder of sim/.
enum class Policy : std::uint8_t { kCapacity, kPlan };

/// Does what `--policy` says: drops the sections of the other policies.
void choose_policy(pb::Scenario& settings, std::string_view name);

/// Leaves the settings with the section of exactly one policy. Throws InputError if they have several.
void settle_policy(pb::Scenario& settings);

/// Of settings that have been loaded.
Policy policy_of(const pb::Scenario& settings);

}  // namespace headroom
