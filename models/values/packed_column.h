#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

namespace headroom {

/// A list of 64-bit words that keeps only the low bytes in which some word differs from a usual one. If all are the
/// same it keeps none.
class PackedColumn {
 public:
  explicit PackedColumn(std::uint64_t usual = 0) : usual_(usual) {}

  [[gnu::always_inline]] std::uint64_t operator[](std::size_t row) const { return usual_ ^ (word_at(row) & mask_); }

  /// It may only grow. The new rows have the usual word.
  void resize(std::size_t rows);
  void set(std::size_t row, std::uint64_t word);
  /// The same, faster, where neither this row nor a later one has been set.
  void set_last(std::size_t row, std::uint64_t word) {
    const std::uint64_t difference = word ^ usual_;
    if (difference == 0) return;
    if (difference > mask_) widen_for(difference);
    put_at(row, difference);
  }

 private:
  /// The row's bytes, and above them those of the next rows.
  [[nodiscard, gnu::always_inline]] std::uint64_t word_at(std::size_t row) const {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes_.data() + row * width_, sizeof word);
    return word;
  }
  void put_at(std::size_t row, std::uint64_t word) { std::memcpy(bytes_.data() + row * width_, &word, sizeof word); }
  void widen_for(std::uint64_t difference);

  std::uint64_t usual_;
  std::uint64_t mask_ = 0;  ///< Of the bytes that are kept.
  std::size_t width_ = 0;   ///< How many those are.
  std::vector<std::byte> bytes_;
  std::size_t rows_ = 0;
};

}  // namespace headroom
