#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <iterator>
#include <ranges>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "models/values/packed_column.h"

// Only where a row is read in line can the compiler leave out the fields that are not used. Under the sanitizers it
// would keep them all, and take several times as long.
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define HEADROOM_INLINE [[gnu::always_inline]]
#else
#define HEADROOM_INLINE
#endif

namespace headroom {

/// A long list of records, most of whose fields are small or the same in all. It is stored by column, so that such
/// fields take little memory or none.
///
/// A row is read as a copy: keep no reference or pointer to it beyond the scope in which it was read.
template <class Row>
class PackedRows {
  static_assert(std::has_unique_object_representations_v<Row>, "a row must have no hidden padding");
  static constexpr std::size_t kColumns = sizeof(Row) / sizeof(std::uint64_t);
  using Words = std::array<std::uint64_t, kColumns>;

 public:
  class Iterator;

  PackedRows() = default;
  PackedRows(std::initializer_list<Row> rows) {
    for (const Row& row : rows) push_back(row);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  // NOLINTNEXTLINE(readability-const-return-type): so that an assignment to the copy does not compile.
  HEADROOM_INLINE const Row operator[](std::size_t row) const {
#ifdef _GLIBCXX_ASSERTIONS  // The sanitizers' builds check each index, as they do that of a vector.
    if (row >= size_) std::abort();
#endif
    return read(row, std::make_index_sequence<kColumns>());
  }
  [[nodiscard]] Row at(std::size_t row) const {
    if (row >= size_) throw std::out_of_range("no such row");
    return (*this)[row];
  }
  /// One word of a row. Where its offset is not known when compiling, a copy of the row would be read whole.
  [[nodiscard]] std::uint64_t word_at(std::size_t row, std::size_t offset) const {
    return columns_[offset / sizeof(std::uint64_t)][row];
  }
  [[nodiscard]] Row front() const { return at(0); }
  [[nodiscard]] Row back() const { return at(size_ - 1); }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size_}; }
  /// A range of so many rows.
  [[nodiscard]] std::ranges::subrange<Iterator> some(std::size_t first, std::size_t count) const {
    return {Iterator(this, first), Iterator(this, first + count)};
  }

  void push_back(const Row& row) {
    const auto words = std::bit_cast<Words>(row);
    if (size_ == room_) make_room(words);
    for (std::size_t column = 0; column < kColumns; ++column) columns_[column].set_last(size_, words[column]);
    ++size_;
  }

  /// Lets `edit(row)` alter one row.
  void change(std::size_t row, const auto& edit) {
    Row edited = at(row);
    const auto before = std::bit_cast<Words>(edited);
    edit(edited);
    const auto after = std::bit_cast<Words>(edited);
    for (std::size_t column = 0; column < kColumns; ++column) {
      if (after[column] != before[column]) columns_[column].set(row, after[column]);
    }
  }
  void change_all(const auto& edit) {
    for (std::size_t row = 0; row < size_; ++row) change(row, edit);
  }
  void set(std::size_t row, const Row& value) {
    change(row, [&](Row& held) { held = value; });
  }

 private:
  template <std::size_t... At>
  HEADROOM_INLINE Row read(std::size_t row, std::index_sequence<At...> /*columns*/) const {
    return std::bit_cast<Row>(Words{columns_[At][row]...});
  }

  void make_room(const Words& next) {
    constexpr std::size_t kRowsAtOnce = 1024;
    room_ += kRowsAtOnce;
    for (std::size_t column = 0; column < kColumns; ++column) {
      if (size_ == 0) columns_[column] = PackedColumn(next[column]);
      columns_[column].resize(room_);
    }
  }

  std::array<PackedColumn, kColumns> columns_;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

template <class Row>
class PackedRows<Row>::Iterator {
 public:
  using value_type = Row;
  using difference_type = std::ptrdiff_t;

  Iterator() = default;
  Iterator(const PackedRows* rows, std::size_t at) : rows_(rows), at_(static_cast<difference_type>(at)) {}

  HEADROOM_INLINE Row operator*() const { return (*rows_)[at_]; }
  HEADROOM_INLINE Row operator[](difference_type further) const { return (*rows_)[at_ + further]; }

  Iterator& operator+=(difference_type rows) { return at_ += rows, *this; }
  Iterator& operator-=(difference_type rows) { return *this += -rows; }
  Iterator& operator++() { return *this += 1; }
  Iterator& operator--() { return *this -= 1; }
  Iterator operator++(int) { return std::exchange(*this, *this + 1); }
  Iterator operator--(int) { return std::exchange(*this, *this - 1); }
  friend Iterator operator+(Iterator from, difference_type rows) { return from += rows; }
  friend Iterator operator+(difference_type rows, Iterator from) { return from += rows; }
  friend Iterator operator-(Iterator from, difference_type rows) { return from -= rows; }
  difference_type operator-(const Iterator& other) const { return at_ - other.at_; }
  bool operator==(const Iterator& other) const { return at_ == other.at_; }
  auto operator<=>(const Iterator& other) const { return at_ <=> other.at_; }

 private:
  const PackedRows* rows_ = nullptr;
  difference_type at_ = 0;
};

}  // namespace headroom
