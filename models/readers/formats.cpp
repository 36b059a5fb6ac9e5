#include "models/readers/formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "models/readers/hosts_csv.h"
#include "models/readers/trace_csv.h"
#include "models/text.h"

namespace headroom {
namespace {

template <typename Read>
struct Format {
  std::string_view name;
  bool (*recognises)(std::string_view start);
  Read* read;
};

bool anything(std::string_view /*start*/) { return true; }

// The first that recognises a file reads it. CSV comes last, and says what a file lacks.
constexpr std::array kTraceFormats{Format<decltype(read_trace_csv)>{"csv", anything, read_trace_csv}};
constexpr std::array kHostsFormats{Format<decltype(read_hosts_csv)>{"csv", anything, read_hosts_csv}};

auto reader_for(const auto& formats, const std::string& wanted, const Origin& origin, const LineReader& lines) {
  std::vector<std::string> names;
  for (const auto& format : formats) {
    if (wanted.empty() ? format.recognises(lines.ahead()) : lower(wanted) == format.name) return format.read;
    names.emplace_back(format.name);
  }
  throw InputError(origin, fmt::format("'{}' is not one of the formats ({}){}", wanted, fmt::join(names, ", "),
                                       did_you_mean(wanted, names)));
}

}  // namespace

FileInFormat split_format(const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::string format = text.substr(0, colon);
  std::error_code ignored;
  if (colon == std::string::npos || format.empty() || !std::ranges::all_of(format, is_letter) ||
      std::filesystem::exists(text, ignored)) {
    return {text, ""};
  }
  return {text.substr(colon + 1), format};
}

void read_trace_file(const FileInFormat& file, const Origin& origin, bool by_rules, TraceContext& context) {
  LineReader lines(file.file);
  context.builder.begin_file(file.file, by_rules, lines.expected_lines());
  reader_for(kTraceFormats, file.format, origin, lines)(lines, context);
}

void read_hosts_file(const FileInFormat& file, const Origin& origin, ClusterBuilder& builder, Warnings& warnings) {
  LineReader lines(file.file);
  reader_for(kHostsFormats, file.format, origin, lines)(lines, builder, warnings);
}

}  // namespace headroom
