#pragma once

#include <algorithm>

#include "unit/models/input_fixture.h"

namespace headroom {

inline bool any_has(const std::vector<std::string>& lines, std::string_view text) {
  return std::ranges::any_of(lines, [&](const std::string& line) { return line.find(text) != line.npos; });
}

inline std::int64_t counted(const std::vector<Import::Count>& counts, std::string_view why) {
  std::int64_t records = 0;
  for (const Import::Count& count : counts) records += count.why.find(why) != std::string::npos ? count.records : 0;
  return records;
}

inline Stage stage_of(const Trace& trace, std::string_view id) { return trace.stages[job_of(trace, id).stages.first]; }

}  // namespace headroom
