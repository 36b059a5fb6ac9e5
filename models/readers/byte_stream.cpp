#include "models/readers/byte_stream.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <array>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/symmetric.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "models/diagnostics.h"

namespace headroom {
namespace {

namespace io = boost::iostreams;

constexpr std::streamsize kBufferBytes = 1 << 16;

InputError unreadable(const std::string& path) {
  return {{path}, "cannot be read: " + std::generic_category().message(errno)};
}

/// A file whose first bytes can be looked at and still be read.
class FileSource : public io::source {
 public:
  explicit FileSource(const std::string& path) : path_(path) {
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) throw unreadable(path);
    file_.reset(file, std::fclose);
    std::array<char, 10> start{};
    start_.assign(start.data(), read_file(start.data(), start.size()));
  }

  [[nodiscard]] std::string_view start() const { return start_; }

  std::streamsize read(char* into, std::streamsize most) {
    std::size_t count = start_.copy(into, most);
    start_.erase(0, count);
    count += read_file(into + count, most - count);
    return count == 0 ? -1 : static_cast<std::streamsize>(count);
  }

 private:
  std::size_t read_file(char* into, std::size_t most) {
    const std::size_t count = std::fread(into, 1, most, file_.get());
    if (std::ferror(file_.get()) != 0) throw unreadable(path_);
    return count;
  }

  std::string path_;
  std::shared_ptr<std::FILE> file_;
  std::string start_;
};

/// Boost drops the input that a filter leaves while there is room for output. An unpacker stops at the end of each of
/// the files that were joined, so this has it go on.
template <class Unpacker>
class Filter {
 public:
  using char_type = char;

  bool filter(const char*& in, const char* in_end, char*& out, const char* out_end, bool at_end) {
    while (unpacker_.step(in, in_end, out, out_end, at_end)) {
      if (in == in_end || out == out_end) return true;
    }
    return false;
  }

  void close() {}

 private:
  Unpacker unpacker_;
};

/// Boost's own zstd filter takes a truncated file for a whole one.
class ZstdUnpacker {
 public:
  bool step(const char*& in, const char* in_end, char*& out, const char* out_end, bool at_end) {
    if (at_end && in == in_end && frame_whole_) return false;
    ZSTD_inBuffer source{in, static_cast<std::size_t>(in_end - in), 0};
    ZSTD_outBuffer target{out, static_cast<std::size_t>(out_end - out), 0};
    const std::size_t result = ZSTD_decompressStream(stream_.get(), &target, &source);
    const bool moved = source.pos + target.pos > 0;
    if (ZSTD_isError(result) != 0 || (at_end && !moved)) throw std::ios_base::failure("zstd");
    if (moved) frame_whole_ = result == 0;
    in += source.pos;
    out += target.pos;
    return true;
  }

 private:
  std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream_{ZSTD_createDStream(), ZSTD_freeDStream};
  bool frame_whole_ = false;
};

/// ISA-L inflates over twice as fast as the zlib under Boost's own filter.
class GzipUnpacker {
 public:
  GzipUnpacker() { begin_member(); }

  bool step(const char*& in, const char* in_end, char*& out, const char* out_end, bool at_end) {
    if (state_.block_state == ISAL_BLOCK_FINISH) {
      if (in == in_end) return !at_end;
      begin_member();
    }
    state_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(in));
    state_.avail_in = in_end - in;
    state_.next_out = reinterpret_cast<std::uint8_t*>(out);
    state_.avail_out = out_end - out;
    const bool failed = inflate() < 0;
    const bool moved = state_.avail_in != in_end - in || state_.avail_out != out_end - out;
    if (failed || (at_end && !moved && state_.block_state != ISAL_BLOCK_FINISH)) throw std::ios_base::failure("gzip");
    in = in_end - state_.avail_in;
    out = reinterpret_cast<char*>(state_.next_out);
    return true;
  }

 private:
  void begin_member() {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
    isal_gzip_header_init(&header_);
  }

  /// Left to itself, isal_inflate forgets the first part of a header that comes in two.
  int inflate() {
    const int status = state_.wrapper_flag == 0 ? isal_read_gzip_header(&state_, &header_) : ISAL_DECOMP_OK;
    return status == ISAL_DECOMP_OK ? isal_inflate(&state_) : status;
  }

  inflate_state state_{};
  isal_gzip_header header_{};
};

void add_unpacker(io::filtering_istreambuf& chain, std::string_view start) {
  if (start.starts_with("\x1f\x8b")) {
    chain.push(io::symmetric_filter<Filter<GzipUnpacker>>(kBufferBytes), kBufferBytes);
  } else if (start.starts_with("BZh")) {
    chain.push(io::bzip2_decompressor(false, kBufferBytes), kBufferBytes);
  } else if (start.starts_with("\3757zXZ")) {
    chain.push(io::lzma_decompressor(kBufferBytes), kBufferBytes);
  } else if (start.starts_with("\x28\xb5\x2f\xfd")) {
    chain.push(io::symmetric_filter<Filter<ZstdUnpacker>>(kBufferBytes), kBufferBytes);
  }
}

}  // namespace

struct ByteStream::State {
  std::string path;
  io::filtering_istreambuf chain;
};

ByteStream::ByteStream(const std::string& path) : state_(std::make_unique<State>()) {
  state_->path = path;
  const FileSource file(path);
  add_unpacker(state_->chain, file.start());
  state_->chain.push(file, kBufferBytes);
}

ByteStream::~ByteStream() = default;

std::size_t ByteStream::read(std::span<char> into) {
  try {
    return state_->chain.sgetn(into.data(), std::ssize(into));
  } catch (const std::ios_base::failure&) {
    throw InputError({state_->path}, "this compressed file is truncated or damaged; copy or make it again");
  }
}

std::uintmax_t ByteStream::expected_size() const {
  constexpr std::uintmax_t kPacking = 16;
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(state_->path, error);
  return error ? 0 : bytes * (state_->chain.size() > 1 ? kPacking : 1);
}

}  // namespace headroom
