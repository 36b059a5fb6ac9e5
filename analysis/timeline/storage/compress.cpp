#include "analysis/timeline/storage/compress.h"

#include <libdeflate.h>

#include <memory>
#include <new>
#include <type_traits>

namespace headroom {
namespace {

/// The first byte of every cell, then the second, and so on. A size known when compiling lets it be vectorized.
void shuffle(const std::byte* __restrict cells, std::size_t count, auto size, std::byte* __restrict out) {
  for (std::size_t byte = 0; byte < size; ++byte) {
    for (std::size_t cell = 0; cell < count; ++cell) out[byte * count + cell] = cells[cell * size + byte];
  }
}

void shuffle(std::span<const std::byte> cells, std::size_t size, std::byte* out) {
  const std::size_t count = cells.size() / size;
  if (size == 8) return shuffle(cells.data(), count, std::integral_constant<std::size_t, 8>(), out);
  if (size == 4) return shuffle(cells.data(), count, std::integral_constant<std::size_t, 4>(), out);
  shuffle(cells.data(), count, size, out);
}

}  // namespace

std::span<const std::byte> compress_chunk(std::span<const std::byte> cells, std::size_t size) {
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  thread_local std::vector<std::byte> scratch;
  if (!compressor) throw std::bad_alloc();
  const std::size_t most = libdeflate_zlib_compress_bound(compressor.get(), cells.size());
  if (scratch.size() < cells.size() + most) scratch.resize(cells.size() + most);
  std::byte* shuffled = scratch.data();
  std::byte* out = shuffled + cells.size();
  shuffle(cells, size, shuffled);
  return {out, libdeflate_zlib_compress(compressor.get(), shuffled, cells.size(), out, most)};
}

}  // namespace headroom
