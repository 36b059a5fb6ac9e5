#include "models/values/packed_column.h"

#include <bit>
#include <utility>

namespace headroom {

static_assert(std::endian::native == std::endian::little, "a word's low bytes must come first");

void PackedColumn::resize(std::size_t rows) {
  rows_ = rows;
  bytes_.resize(rows * width_ + sizeof(std::uint64_t));  // The last row, too, is read as a whole word.
}

void PackedColumn::set(std::size_t row, std::uint64_t word) {
  const std::uint64_t difference = word ^ usual_;
  if (difference > mask_) widen_for(difference);
  put_at(row, (word_at(row) & ~mask_) | difference);
}

void PackedColumn::widen_for(std::uint64_t difference) {
  PackedColumn wider(usual_);
  wider.width_ = (std::bit_width(difference) + 7) / 8;
  wider.mask_ = UINT64_MAX >> (64 - 8 * wider.width_);
  wider.resize(rows_);
  for (std::size_t row = 0; row < rows_; ++row) wider.put_at(row, word_at(row) & mask_);
  *this = std::move(wider);
}

}  // namespace headroom
