#include "analysis/results/storage/layout.h"

#include <algorithm>

namespace headroom {
namespace {

template <class Text>
std::string_view text_in(Fields<const std::byte> fields, std::size_t row) {
  return fields.at<const Text>(row);
}

template <class Text>
void pack_text(Fields<const std::byte> fields, std::byte* cells, std::size_t size) {
  std::fill_n(cells, fields.count * size, std::byte{});
  for (std::size_t row = 0; row < fields.count; ++row) {
    text_in<Text>(fields, row).copy(reinterpret_cast<char*>(cells + row * size), size);
  }
}

void unpack_text(Fields<std::byte> fields, const std::byte* cells, std::size_t size) {
  for (std::size_t row = 0; row < fields.count; ++row) {
    const std::string_view padded(reinterpret_cast<const char*>(cells + row * size), size);
    fields.at<std::string>(row) = padded.substr(0, padded.find_last_not_of('\0') + 1);
  }
}

}  // namespace

template <>
Codec codec_of<std::string>() {
  return {CellKind::kText, 0, pack_text<std::string>, unpack_text, text_in<std::string>};
}

template <>
Codec codec_of<std::string_view>() {
  return {CellKind::kText, 0, pack_text<std::string_view>, nullptr, text_in<std::string_view>};
}

}  // namespace headroom
