#include "analysis/json_writer.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace headroom {

JsonWriter& JsonWriter::key(std::string_view name) {
  text(name);
  json_ += ": ";
  same_line_ = true;
  return *this;
}

void JsonWriter::text(std::string_view text) {
  begin_value();
  json_ += '"';
  for (const char c : text) {
    if (c == '"' || c == '\\') json_ += '\\';
    if (static_cast<unsigned char>(c) < ' ') {
      json_ += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      json_ += c;
    }
  }
  json_ += '"';
}

void JsonWriter::number(double value, int decimals) {
  begin_value();
  json_ += std::isfinite(value) ? fmt::format("{:.{}f}", value, decimals) : "null";
}

void JsonWriter::open(char bracket) {
  begin_value();
  json_ += bracket;
  ++depth_;
  first_ = true;
}

void JsonWriter::close(char bracket) {
  --depth_;
  if (!std::exchange(first_, false)) json_.append("\n").append(2 * depth_, ' ');
  json_ += bracket;
}

void JsonWriter::begin_value() {
  if (std::exchange(same_line_, false)) return;
  json_.append(std::exchange(first_, false) ? "\n" : ",\n").append(2 * depth_, ' ');
}

}  // namespace headroom
