#include "models/readers/listing.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/text.h"

namespace headroom {
namespace {

constexpr int kMostLinesAbove = 20;

bool is_barred(std::string_view line) { return line.find('|') != line.npos; }

std::vector<std::string_view> cells_of(std::string_view line, bool barred) {
  std::vector<std::string_view> cells = split(line, barred ? "|" : " \t");
  std::ranges::transform(cells, cells.begin(), trim);
  if (!barred) std::erase(cells, "");
  return cells;
}

Listing::Header header_of(std::string_view line) {
  Listing::Header header;
  for (const std::string_view cell : cells_of(line, is_barred(line))) header.push_back(lower(cell));
  return header;
}

}  // namespace

bool Listing::has_header(std::string_view start, HeaderTest test) {
  int above = 0;
  for (const std::string_view line : split(start, "\r\n")) {
    if (trim(line).empty()) continue;
    if (test(header_of(line))) return true;
    if (++above > kMostLinesAbove) break;
  }
  return false;
}

Listing::Listing(LineReader& lines, HeaderTest test, std::string_view fix) {
  while (const std::optional<std::string_view> line = lines.next()) {
    header_ = header_of(*line);
    barred_ = is_barred(*line);
    if (!header_.empty() && test(header_)) return;
  }
  throw InputError({lines.path()}, fmt::format("there is no header; {}", fix));
}

bool Listing::parse(std::string_view line, std::string_view free_text) {
  if (line.find_first_not_of(" \t|-") == line.npos) return false;
  cells_ = cells_of(line, barred_);
  if (lower(cells_[0]) == header_[0]) return false;
  if (header_.back() == free_text && cells_.size() + 1 >= header_.size()) cells_.resize(header_.size());
  if (cells_.size() == header_.size()) return true;
  throw InputError(fmt::format("it has {} fields, not {}", cells_.size(), header_.size()));
}

bool Listing::has(std::string_view column) const { return std::ranges::count(header_, column) > 0; }

std::string_view Listing::operator[](std::string_view column) const {
  const std::size_t position = std::ranges::find(header_, column) - header_.begin();
  return position < cells_.size() ? cells_[position] : "";
}

}  // namespace headroom
