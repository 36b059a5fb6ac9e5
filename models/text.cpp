#include "models/text.h"

#include <algorithm>

namespace headroom {

std::string lower(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lowered;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    // The view's own find_first_of calls memchr for each character.
    end =
        separators.size() == 1 ? text.find(separators[0]) : std::ranges::find_first_of(text, separators) - text.begin();
    if (end == text.size()) end = std::string_view::npos;
    pieces.push_back(text.substr(0, end));
  }
  return pieces;
}

void split_words(std::string_view text, std::vector<std::string_view>& words) {
  words.clear();
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find(' ')));
  }
}

}  // namespace headroom
