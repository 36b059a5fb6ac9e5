#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "models/values/resources.h"

namespace headroom {

/// Above all that a queue can hold or ask for, and low enough that a few can be added.
constexpr std::int64_t kMostTotal = std::numeric_limits<std::int64_t>::max() / 4;

/// What a column's values stand for. It is stored with them, and checked when they are read.
struct Meaning {
  std::string_view unit;
  std::string_view row_of;                   ///< The table that they are row numbers of.
  std::span<const std::string_view> values;  ///< The words that 0, 1 and so on stand for.
  std::optional<std::int64_t> least;         ///< They lie from there to kMostTotal.
  bool optional = false;                     ///< The type's largest value, or NaN, stands for none.
  bool may_be_absent = false;                ///< A file may lack the column; its field then keeps the row's default.
};

constexpr Meaning or_none(Meaning meaning) {
  meaning.optional = true;
  return meaning;
}

/// How a field of type T is stored: as it is, unless a specialization says otherwise.
template <class T>
struct Cell {
  using Stored = std::conditional_t<sizeof(T) == 1, std::uint8_t, T>;
  static Stored store(T value) { return static_cast<Stored>(value); }
  static T load(Stored cell) { return static_cast<T>(cell); }
};

template <std::integral T>
struct Cell<OptionalNumber<T>> {
  using Stored = std::int64_t;
  static constexpr Stored kAbsent = std::numeric_limits<Stored>::max();
  static Stored store(OptionalNumber<T> value) { return value ? *value : kAbsent; }
  static std::optional<T> load(Stored cell) { return cell == kAbsent ? std::nullopt : std::optional<T>(cell); }
};

template <>
struct Cell<std::optional<double>> {
  using Stored = double;
  static Stored store(std::optional<double> value) { return value.value_or(std::nan("")); }
  static std::optional<double> load(Stored cell) { return std::isnan(cell) ? std::nullopt : std::optional(cell); }
};

enum class CellKind : std::uint8_t { kSigned, kUnsigned, kReal, kText };

/// The same field of `count` rows that lie `stride` bytes apart.
template <class Byte>
struct Fields {
  Byte* first;
  std::size_t stride;
  std::size_t count;

  template <class T>
  [[nodiscard]] T& at(std::size_t row) const {
    return *reinterpret_cast<T*>(first + row * stride);
  }
};

/// Moves a field between rows and a packed array of cells.
struct Codec {
  CellKind kind;
  std::size_t size;  ///< Of a cell; 0 for text, whose cells are as long as the longest.
  void (*pack)(Fields<const std::byte> fields, std::byte* cells, std::size_t size);
  void (*unpack)(Fields<std::byte> fields, const std::byte* cells, std::size_t size);
  std::string_view (*text)(Fields<const std::byte> fields, std::size_t row) = nullptr;  ///< Only of text.
};

template <class T>
Codec codec_of() {
  using Stored = typename Cell<T>::Stored;
  static_assert(std::is_signed_v<Stored> ? sizeof(Stored) >= 4 : sizeof(Stored) == 1 || sizeof(Stored) == 4,
                "see cell_type");
  const CellKind whole = std::is_signed_v<Stored> ? CellKind::kSigned : CellKind::kUnsigned;
  return {std::is_floating_point_v<Stored> ? CellKind::kReal : whole, sizeof(Stored),
          [](Fields<const std::byte> fields, std::byte* cells, std::size_t /*size*/) {
            for (std::size_t row = 0; row < fields.count; ++row) {
              const Stored cell = Cell<T>::store(fields.at<const T>(row));
              std::memcpy(cells + row * sizeof cell, &cell, sizeof cell);
            }
          },
          [](Fields<std::byte> fields, const std::byte* cells, std::size_t /*size*/) {
            for (std::size_t row = 0; row < fields.count; ++row) {
              Stored cell;
              std::memcpy(&cell, cells + row * sizeof cell, sizeof cell);
              fields.at<T>(row) = Cell<T>::load(cell);
            }
          }};
}

template <>
Codec codec_of<std::string>();
/// It can only be written.
template <>
Codec codec_of<std::string_view>();

struct StoredColumn {
  std::string path;  ///< Of its dataset.
  Meaning meaning;
  Codec codec;
  std::size_t offset;  ///< Of its field in a row.
  std::size_t lanes;   ///< The length of its second dimension; 0 if it has none.

  /// Its field in rows `first` to `first + count` of `rows`.
  template <class Byte>
  [[nodiscard]] Fields<Byte> in(Fields<Byte> rows, std::size_t first, std::size_t count, std::size_t lane = 0) const {
    return {rows.first + first * rows.stride + offset + lane * codec.size, rows.stride, count};
  }
};

struct StoredTable {
  std::string path;  ///< Of its group.
  std::vector<StoredColumn> columns;
  bool may_be_absent = false;  ///< A file may lack the table, which then has no rows.
};

/// Marks the Meaning of a column, or the Layout of a table, that files of earlier versions lack.
template <class Part>
constexpr Part or_absent(Part part) {
  part.may_be_absent = true;
  return part;
}

/// Says which field of a Row each column holds, for writing and reading alike.
template <class Row>
struct Layout : StoredTable {
  /// `describe(add, row)` calls `add(name, row.field, meaning)` for each column.
  template <class Describe>
  Layout(std::string_view name, Describe describe) : StoredTable{std::string(name), {}} {
    const Row row{};
    describe(Adder{*this, row}, row);
  }

  struct Adder {
    StoredTable& table;
    const Row& row;

    template <class T>
    void operator()(const char* name, const T& field, const Meaning& meaning = {}, std::size_t lanes = 0) const {
      const std::size_t offset = reinterpret_cast<const std::byte*>(&field) - reinterpret_cast<const std::byte*>(&row);
      table.columns.push_back({table.path + "/" + name, meaning, codec_of<T>(), offset, lanes});
    }
    /// The first `lanes` values of an array.
    template <class Array>
      requires std::derived_from<Array, std::array<typename Array::value_type, sizeof(Array) / 8>>
    void operator()(const char* name, const Array& field, const Meaning& meaning, std::size_t lanes) const {
      (*this)(name, field[0], meaning, lanes);
    }
  };
};

}  // namespace headroom
