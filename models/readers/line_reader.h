#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/diagnostics.h"
#include "models/readers/byte_stream.h"

namespace headroom {

/// Streams the lines of a UTF-8 file, plain or compressed. Throws InputError.
class LineReader {
 public:
  explicit LineReader(const std::string& path);

  /// The next line without its ending; valid until the next call.
  std::optional<std::string_view> next();
  /// The same for a reader that goes on past a line that is not text. It must ask `is_text`, or check by itself.
  std::optional<std::string_view> next_unchecked();
  [[nodiscard]] bool is_text(std::string_view line) const;
  /// All the text to come, for a format that is not made of lines. Its parser must check that it is UTF-8.
  std::string rest();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Of the line last returned.
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] Origin origin() const { return {path_, line_}; }
  /// Whether that line ran into the end of the file, with no line ending.
  [[nodiscard]] bool unended() const { return unended_; }

  /// Some of the text to come, for telling its format.
  [[nodiscard]] std::string_view ahead() const { return std::string_view(buffer_).substr(position_); }
  /// Roughly how many lines are to come, for reserving room; too few if the size is not known.
  [[nodiscard]] std::size_t expected_lines() const;

 private:
  bool read_more();

  std::string path_;
  ByteStream bytes_;
  std::string buffer_;
  std::size_t position_ = 0;
  int line_ = 0;
  char ending_ = '\n';
  bool unended_ = false;
  bool has_zero_byte_ = false;  ///< Somewhere so far. Most files are spared a search of each line.
};

}  // namespace headroom
