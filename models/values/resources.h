#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace headroom {

constexpr std::size_t kMaxResourceTypes = 8;
constexpr std::size_t kMemory = 0;
constexpr std::size_t kCpu = 1;

/// A number that may not be known. Unlike std::optional, it is one word with no padding.
template <class Integer>
class OptionalNumber {
 public:
  OptionalNumber(std::nullopt_t /*none*/ = std::nullopt) {}
  OptionalNumber(Integer number) : number_(number) {}
  OptionalNumber(std::optional<Integer> number) : number_(number ? *number : INT64_MAX) {}

  explicit operator bool() const { return number_ != INT64_MAX; }
  Integer operator*() const { return static_cast<Integer>(number_); }
  [[nodiscard]] Integer value_or(Integer otherwise) const { return *this ? **this : otherwise; }
  bool operator==(const OptionalNumber&) const = default;

 private:
  std::int64_t number_ = INT64_MAX;
};

using OptionalAmount = OptionalNumber<std::int64_t>;

/// Some of the resource types, by position.
using ResourceSet = std::bitset<kMaxResourceTypes>;

/// An amount of each resource type, in that type's units. Types past the last one are 0.
struct Resources : std::array<std::int64_t, kMaxResourceTypes> {
  Resources& operator+=(const Resources& other) {
    for (std::size_t type = 0; type < size(); ++type) (*this)[type] += other[type];
    return *this;
  }
  Resources& operator-=(const Resources& other) { return *this += other * -1; }
  friend Resources operator+(Resources a, const Resources& b) { return a += b; }
  friend Resources operator-(Resources a, const Resources& b) { return a -= b; }
  friend Resources operator*(Resources a, std::int64_t times) {
    for (std::int64_t& amount : a) amount *= times;
    return a;
  }

  /// The lower, or the higher, of each type.
  friend Resources lowest(Resources a, const Resources& b) {
    for (std::size_t type = 0; type < a.size(); ++type) a[type] = a[type] < b[type] ? a[type] : b[type];
    return a;
  }
  friend Resources highest(const Resources& a, const Resources& b) { return lowest(a * -1, b * -1) * -1; }

  [[nodiscard]] bool fits_in(const Resources& room) const { return lowest(*this, room) == *this; }
  /// With 0 of the other types.
  [[nodiscard]] Resources only(const ResourceSet& types) const {
    Resources kept{};
    for (std::size_t type = 0; type < size(); ++type) kept[type] = types[type] ? (*this)[type] : 0;
    return kept;
  }
};

struct ResourceType {
  std::string name;
  /// Sizes (memory, swap, tmp) are kept in MiB. All else is kept in thousandths, as of a core.
  bool is_size = false;

  /// Units in one MiB, one core or one of anything else.
  [[nodiscard]] std::int64_t scale() const { return is_size ? 1 : 1000; }
  bool operator==(const ResourceType&) const = default;
};

/// Always begins with memory and cpu.
using ResourceTypes = std::vector<ResourceType>;

inline ResourceTypes memory_and_cpu() { return {{"memory", true}, {"cpu", false}}; }

}  // namespace headroom
