#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace headroom {

/// The bytes of a file or a pipe, unpacked if they begin as gzip, bzip2, xz or zstd do. It never seeks.
class ByteStream {
 public:
  /// Throws InputError, as does `read`.
  explicit ByteStream(const std::string& path);
  ~ByteStream();

  /// Fills `into` unless the file ends, and returns how much it wrote.
  std::size_t read(std::span<char> into);
  /// How many bytes there are in all: a generous guess if they are packed, and 0 for a pipe.
  [[nodiscard]] std::uintmax_t expected_size() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace headroom
