#pragma once

#include <cstdint>

#include "sim/recorder.h"

namespace headroom {

/// Tells whether two runs had the same attempts, in whatever order. It is stored in files, so it can never change.
class TaskDigest {
 public:
  void add(const TaskRecord& task) {
    const std::uint64_t place = std::uint64_t{task.stage} << 32U | task.host;
    const std::uint64_t ending = static_cast<std::uint64_t>(task.end) * 16 + static_cast<std::uint8_t>(task.outcome);
    sum_ += mix(mix(mix(place + 1) + task.start) + ending);
  }
  [[nodiscard]] std::int64_t value() const { return static_cast<std::int64_t>(sum_); }

 private:
  static std::uint64_t mix(std::uint64_t bits) {
    bits *= 0x9E3779B97F4A7C15U;
    return bits ^ bits >> 32U;
  }

  std::uint64_t sum_ = 0;
};

}  // namespace headroom
