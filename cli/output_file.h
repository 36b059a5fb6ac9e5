#pragma once

#include <span>
#include <string>

namespace headroom {

/// A file that is written under another name, and takes its own only when whole. An error or a signal such as Ctrl-C
/// removes it, and leaves any earlier file of that name as it was. There can be one at a time.
class OutputFile {
 public:
  /// Throws InputError if `path` cannot be written, or is one of the `inputs`.
  OutputFile(const std::string& path, std::span<const std::string> inputs);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Where to write.
  [[nodiscard]] const std::string& draft() const { return draft_; }
  void publish();

 private:
  std::string path_;
  std::string draft_;
};

}  // namespace headroom
