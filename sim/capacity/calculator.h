#pragma once

#include <cmath>

#include "sim/capacity/amount.h"

namespace headroom::capacity {

/// Hadoop's resource calculators, to the last bit of each float. The default one counts memory alone; the dominant one
/// counts every type.
class Calculator {
 public:
  Calculator() = default;
  Calculator(bool dominant, std::size_t types) : dominant_(dominant), types_(types), counted_(dominant ? types : 1) {}

  [[nodiscard]] bool dominant() const { return dominant_; }
  [[nodiscard]] std::size_t types() const { return types_; }
  /// The types that count are the first so many.
  [[nodiscard]] std::size_t counted() const { return counted_; }

  /// Negative, 0 or positive as x is below, level with or above y, by their shares of `total`.
  [[nodiscard]] int compare(const Amount& total, const Amount& x, const Amount& y) const {
    if (!dominant_) return static_cast<int>(x[kMemory] > y[kMemory]) - static_cast<int>(x[kMemory] < y[kMemory]);
    bool above = false;
    bool below = false;
    bool plain = true;
    for (std::size_t type = 0; type < types_; ++type) {
      above |= x[type] > y[type];
      below |= x[type] < y[type];
      plain &= total[type] > 0;
    }
    // No share need be worked out if one side is no larger in any type.
    if (plain && !(above && below)) return static_cast<int>(above) - static_cast<int>(below);
    return compare_shares(total, x, y);
  }
  /// These two pick one whole vector, x on a tie.
  [[nodiscard]] Amount min(const Amount& total, const Amount& x, const Amount& y) const {
    return compare(total, x, y) <= 0 ? x : y;
  }
  [[nodiscard]] Amount max(const Amount& total, const Amount& x, const Amount& y) const {
    return compare(total, x, y) >= 0 ? x : y;
  }

  [[nodiscard]] bool fits(const Amount& x, const Amount& room) const {
    for (std::size_t type = 0; type < counted_; ++type) {
      if (x[type] > room[type]) return false;
    }
    return true;
  }
  [[nodiscard]] bool any_positive(const Amount& x) const { return !fits(x, Amount{}); }
  [[nodiscard]] bool all_positive(const Amount& x) const {
    return std::all_of(x.of.begin(), x.of.begin() + counted_, [](std::int64_t value) { return value > 0; });
  }

  /// The largest x / y of any type.
  [[nodiscard]] float ratio(const Amount& x, const Amount& y) const;
  /// The largest share of x over the largest share of y.
  [[nodiscard]] float divide(const Amount& total, const Amount& x, const Amount& y) const;

  /// Each type times the factor, truncated.
  [[nodiscard]] Amount scale(Amount x, double factor) const {
    for (std::size_t type = 0; type < types_; ++type) x[type] = truncate(static_cast<double>(x[type]) * factor);
    return x;
  }
  /// Each type times the factor, rounded up to a multiple of the step.
  [[nodiscard]] Amount scale_up(const Amount& x, double factor, const Amount& step) const;
  /// To a multiple of the step. Under the default calculator these three give 1 vcore, or 0 with no memory.
  [[nodiscard]] Amount down(const Amount& x, const Amount& step) const;
  [[nodiscard]] Amount up(const Amount& x, const Amount& step) const;

  /// What the default calculator makes of an amount of memory.
  static Amount of_memory(std::int64_t memory) { return {{memory, memory > 0 ? 1 : 0}}; }

 private:
  [[nodiscard]] int compare_shares(const Amount& total, const Amount& x, const Amount& y) const;

  bool dominant_ = false;
  std::size_t types_ = 2;
  std::size_t counted_ = 1;
};

}  // namespace headroom::capacity
