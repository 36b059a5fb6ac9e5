#pragma once

#include <cstdint>
#include <string_view>

#include "models/scenario.h"

namespace headroom {

/// A hash that is the same on every machine and in every version, as baselines keep it.
class Digest {
 public:
  void add(std::int64_t number);
  void add(std::string_view text);

  /// What was submitted, when and by whom; not to which queue, since a change of configuration may rename those.
  void add_jobs(const Trace& trace);
  /// All that bears on a run, wherever its files lay.
  void add_scenario(const Scenario& scenario);

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0;
};

inline std::uint64_t digest_of_jobs(const Trace& trace) {
  Digest digest;
  digest.add_jobs(trace);
  return digest.value();
}

}  // namespace headroom
