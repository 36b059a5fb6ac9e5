#include "sim/capacity/calculator.h"

#include <functional>

namespace headroom::capacity {
namespace {

double share(std::int64_t amount, std::int64_t total) {
  return static_cast<double>(amount) / static_cast<double>(total);
}

/// 0 if neither is larger, or each is larger in some type.
int compare_each_type(const Amount& x, const Amount& y, std::size_t types) {
  bool above = false;
  bool below = false;
  for (std::size_t type = 0; type < types; ++type) {
    above |= x[type] > y[type];
    below |= x[type] < y[type];
  }
  return static_cast<int>(above) - static_cast<int>(below);
}

double largest_share(const Amount& total, const Amount& x, std::size_t types) {
  double largest = 0;
  for (std::size_t type = 0; type < types; ++type) {
    if (total[type] != 0) largest = std::max(largest, share(x[type], total[type]));
  }
  return largest;
}

std::int64_t step_down(std::int64_t value, std::int64_t step) { return step <= 1 ? value : value / step * step; }
std::int64_t step_up(std::int64_t value, std::int64_t step) {
  return step <= 1 ? value : step_down(value + step - 1, step);
}

}  // namespace

int Calculator::compare_shares(const Amount& total, const Amount& x, const Amount& y) const {
  std::array<double, Amount::kTypes> left{};
  std::array<double, Amount::kTypes> right{};
  std::size_t shares = 0;
  for (std::size_t type = 0; type < types_; ++type) {
    if (total[type] == 0) continue;
    left[shares] = share(x[type], total[type]);
    right[shares++] = share(y[type], total[type]);
  }
  if (shares == 0) return compare_each_type(x, y, types_);
  for (std::size_t rank = 0; rank < shares; ++rank) {
    std::swap(left[rank], *std::max_element(left.begin() + rank, left.begin() + shares));
    std::swap(right[rank], *std::max_element(right.begin() + rank, right.begin() + shares));
    if (left[rank] != right[rank]) return left[rank] < right[rank] ? -1 : 1;
  }
  return 0;
}

float Calculator::ratio(const Amount& x, const Amount& y) const {
  const auto of = [&](std::size_t type) {
    return x[type] == 0 && y[type] == 0 ? 0 : static_cast<float>(x[type]) / static_cast<float>(y[type]);
  };
  if (!dominant_) return of(kMemory);
  float largest = 0;
  for (std::size_t type = 0; type < types_; ++type) largest = std::max(largest, of(type));
  return largest;
}

float Calculator::divide(const Amount& total, const Amount& x, const Amount& y) const {
  if (!dominant_) return ratio(x, y);
  return static_cast<float>(largest_share(total, x, types_) / largest_share(total, y, types_));
}

Amount Calculator::scale_up(const Amount& x, double factor, const Amount& step) const {
  Amount scaled;
  for (std::size_t type = 0; type < counted_; ++type) {
    const double exact = static_cast<double>(x[type]) * factor;
    scaled[type] = truncate(dominant_ ? std::ceil(static_cast<float>(exact)) : exact + 0.5);
  }
  return up(scaled, step);
}

Amount Calculator::down(const Amount& x, const Amount& step) const {
  if (!dominant_) return of_memory(step_down(x[kMemory], step[kMemory]));
  Amount rounded;
  for (std::size_t type = 0; type < types_; ++type) rounded[type] = step_down(x[type], step[type]);
  return rounded;
}

Amount Calculator::up(const Amount& x, const Amount& step) const {
  if (!dominant_) return of_memory(step_up(x[kMemory], step[kMemory]));
  Amount rounded;
  for (std::size_t type = 0; type < types_; ++type) rounded[type] = step_up(x[type], step[type]);
  return rounded;
}

}  // namespace headroom::capacity
