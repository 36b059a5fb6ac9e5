#include "models/values/packed_rows.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace headroom {
namespace {

struct Sample {
  std::int64_t same = -7;
  std::int64_t growing = 0;
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  bool operator==(const Sample&) const = default;
};

TEST_CASE("packed rows give back what a vector does, as their values widen") {
  std::mt19937_64 random(24);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::vector<Sample> plain;
  PackedRows<Sample> packed;
  for (unsigned bits = 1; bits <= 64; ++bits) {
    for (int count = 0; count < 50; ++count) {
      const std::uint64_t word = random() >> (64 - bits);
      plain.push_back({.growing = static_cast<std::int64_t>(word), .low = static_cast<std::uint32_t>(word)});
      packed.push_back(plain.back());
      const std::size_t earlier = random() % plain.size();
      plain[earlier].high = word >> 32U;
      packed.change(earlier, [&](Sample& sample) { sample.high = word >> 32U; });
    }
    REQUIRE(std::ranges::equal(packed, plain));
  }
  PackedRows<Sample> copy = packed;
  copy.set(0, {.same = 1});
  CHECK(copy[0] == Sample{.same = 1});
  CHECK(std::ranges::equal(copy.some(1, 3199), std::span(plain).subspan(1)));
  CHECK(std::ranges::equal(packed, plain));
  CHECK_THROWS_AS(std::ignore = packed.at(3200), std::out_of_range);
}

}  // namespace
}  // namespace headroom
