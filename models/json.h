#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headroom {

/// A JSON value that knows its line, for files small enough to hold as a tree.
struct Json {
  std::string name;         ///< Of an object's member.
  std::string text;         ///< A string, or a number or boolean as written. Empty for null.
  std::vector<Json> items;  ///< Of an array or an object, in order and with any repeats.
  int line = 0;
};

/// The text must be one object or array. `path` is for messages. Throws InputError.
Json parse_json(std::string_view text, const std::string& path);

}  // namespace headroom
