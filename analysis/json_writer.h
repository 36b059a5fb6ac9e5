#pragma once

#include <string>
#include <string_view>

namespace headroom {

/// Builds indented JSON, with members in the order given and numbers in the form given. Inside an object, key() comes
/// before each value.
class JsonWriter {
 public:
  JsonWriter& key(std::string_view name);
  void text(std::string_view text);
  /// null, if it is not finite.
  void number(double value, int decimals);

  /// `fill()` writes what is inside.
  void object(const auto& fill) { nest('{', fill, '}'); }
  void array(const auto& fill) { nest('[', fill, ']'); }

  [[nodiscard]] const std::string& json() const { return json_; }

 private:
  void nest(char opening, const auto& fill, char closing) {
    open(opening);
    fill();
    close(closing);
  }
  void open(char bracket);
  void close(char bracket);
  void begin_value();

  std::string json_;
  std::size_t depth_ = 0;
  bool first_ = true;      ///< Nothing is inside the innermost brackets yet.
  bool same_line_ = true;  ///< The next value follows a key, or begins the text.
};

}  // namespace headroom
