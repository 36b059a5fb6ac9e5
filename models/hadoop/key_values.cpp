#include "models/hadoop/key_values.h"

#include <algorithm>

#include "models/text.h"

namespace headroom::hadoop {
namespace {

bool is_key(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) { return c > ' ' && c != '"'; });
}

/// A space at the start counts in an ACL, where it ends an empty list of users. One at the end never does.
std::string_view value_of(std::string_view key, std::string_view rest) {
  if (key.ends_with(' ') && rest.starts_with(' ')) rest.remove_prefix(1);
  const std::string_view trimmed = trim(rest);
  return trimmed.empty() ? rest : std::string_view(rest.begin(), trimmed.end());
}

Property read_line(std::string_view line, const Origin& origin) {
  const std::size_t equals = line.find('=');
  const std::string_view key = line.substr(0, equals);
  if (equals == std::string_view::npos || !is_key(trim(key))) {
    throw InputError(origin, "expected KEY=VALUE on each line, or one of Hadoop's XML or JSON files");
  }
  return {std::string(trim(key)), std::string(value_of(key, line.substr(equals + 1))), origin};
}

}  // namespace

File read_key_values(const std::string& path, std::string_view text) {
  File file{.paths = {path}};
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    file.properties.push_back(read_line(line, {path, number}));
  }
  if (file.properties.empty()) throw InputError({path}, "this file holds no properties");
  return file;
}

}  // namespace headroom::hadoop
