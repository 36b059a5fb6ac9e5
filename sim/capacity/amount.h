#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "models/resources.h"

namespace headroom::capacity {

/// Resources as Hadoop counts them: MiB, whole vcores, then the declared types. Single types may be negative.
struct Amount {
  static constexpr std::size_t kTypes = kMaxResourceTypes;
  std::array<std::int64_t, kTypes> of{};

  std::int64_t& operator[](std::size_t type) { return of[type]; }
  std::int64_t operator[](std::size_t type) const { return of[type]; }

  Amount& operator+=(const Amount& other) {
    for (std::size_t type = 0; type < kTypes; ++type) of[type] += other[type];
    return *this;
  }
  Amount& operator-=(const Amount& other) {
    for (std::size_t type = 0; type < kTypes; ++type) of[type] -= other[type];
    return *this;
  }
  friend Amount operator+(Amount a, const Amount& b) { return a += b; }
  friend Amount operator-(Amount a, const Amount& b) { return a -= b; }
  friend Amount operator*(Amount a, std::int64_t count) {
    for (std::int64_t& value : a.of) value *= count;
    return a;
  }
  bool operator==(const Amount&) const = default;

  [[nodiscard]] bool is_zero() const { return *this == Amount{}; }
};

/// The lower of each type.
inline Amount low(Amount a, const Amount& b) {
  for (std::size_t type = 0; type < Amount::kTypes; ++type) a[type] = std::min(a[type], b[type]);
  return a;
}

/// With each negative type raised to 0.
inline Amount positive(Amount a) {
  for (std::int64_t& value : a.of) value = std::max<std::int64_t>(value, 0);
  return a;
}

/// Java's cast to a long: drops the fraction, turns NaN into 0, and stops at the ends of the range.
inline std::int64_t truncate(double value) {
  constexpr double kEdge = 0x1p63;
  if (value > -kEdge && value < kEdge) [[likely]] {
    return static_cast<std::int64_t>(value);
  }
  if (value >= kEdge) return std::numeric_limits<std::int64_t>::max();
  return value <= -kEdge ? std::numeric_limits<std::int64_t>::min() : 0;
}

}  // namespace headroom::capacity
