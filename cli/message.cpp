#include "cli/message.h"

#include <cstdio>

#include "analysis/text_table.h"
#include "models/text.h"

namespace headroom {

void print_message(std::string_view text) {
  for (const std::string_view line : split(text, "\n")) std::fprintf(stderr, "%s\n", printable(line).c_str());
}

}  // namespace headroom
