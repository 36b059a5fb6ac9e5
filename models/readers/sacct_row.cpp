#include "models/readers/sacct_row.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/dates.h"
#include "models/diagnostics.h"
#include "models/limits.h"
#include "models/spellings.h"
#include "models/text.h"

namespace headroom {
namespace {

// What a column holds. sacct does not escape its separator, so the shapes are all that shows where a text ends.
constexpr char kText = 't';  ///< Whatever a user typed.
constexpr char kWord = 'w';
constexpr char kUnread = '-';
constexpr char kNumber = 'n';
constexpr char kDate = 'd';
constexpr char kClock = 'c';
constexpr char kStatus = 's';

struct Known {
  std::string_view name;
  char shape;
};

/// By Column, and then the other texts.
constexpr auto kKnown = std::to_array<Known>(
    {{"jobid", kNumber},     {"jobidraw", kNumber},   {"jobname", kText},       {"user", kWord},
     {"uid", kWord},         {"account", kWord},      {"partition", kWord},     {"cluster", kWord},
     {"state", kStatus},     {"submit", kDate},       {"eligible", kDate},      {"start", kDate},
     {"end", kDate},         {"elapsed", kClock},     {"elapsedraw", kNumber},  {"suspended", kClock},
     {"timelimit", kWord},   {"timelimitraw", kWord}, {"totalcpu", kClock},     {"ncpus", kNumber},
     {"alloccpus", kNumber}, {"reqcpus", kNumber},    {"nnodes", kNumber},      {"allocnodes", kNumber},
     {"nodelist", kWord},    {"reqmem", kWord},       {"alloctres", kWord},     {"reqtres", kWord},
     {"allocgres", kWord},   {"reqgres", kWord},      {"constraints", kText},   {"comment", kText},
     {"submitline", kText},  {"admincomment", kText}, {"systemcomment", kText}, {"workdir", kText},
     {"extra", kText}});

constexpr std::string_view kXdmodOrder =
    "JobID|JobIDRaw|Cluster|Partition|QOS|Account|Group|GID|User|UID|Submit|Eligible|Start|End|Elapsed|ExitCode|State|"
    "NNodes|NCPUS|ReqCPUS|ReqMem|ReqTRES|AllocTRES|Timelimit|NodeList|JobName";
/// Of the command in our docs, with --noheader.
constexpr std::string_view kOwnOrder =
    "JobID|User|Account|Partition|Submit|Eligible|Start|End|Elapsed|Timelimit|NNodes|NCPUS|AllocTRES|NodeList|JobName";
/// Of AWS's HPC Cost Simulator, whose earlier versions leave the last out.
constexpr std::string_view kAwsOrder =
    "State|JobID|ReqCPUS|ReqMem|ReqNodes|Constraints|Submit|Eligible|Start|Elapsed|Suspended|End|ExitCode|"
    "DerivedExitCode|AllocNodes|NCPUS|MaxDiskRead|MaxDiskWrite|MaxPages|MaxRSS|MaxVMSize|CPUTime|UserCPU|SystemCPU|"
    "TotalCPU|Partition";

bool has_shape(std::string_view cell, char shape) {
  const bool numeric = !cell.empty() && is_digit(cell[0]);
  switch (shape) {
    case kNumber:
      return numeric;
    case kDate:
      return looks_like_date(cell) || cell == "Unknown" || cell == "None" || (numeric && cell.size() == 10);
    case kClock:
      return (numeric && cell.find(':') != cell.npos && !looks_like_date(cell)) || cell == "INVALID";
    case kStatus:
      return cell.size() >= 6 && std::ranges::all_of(cell.substr(0, 3), [](char c) { return c >= 'A' && c <= 'Z'; });
    default:
      return true;
  }
}

bool seems_to_matter(std::string_view heading) {
  const std::string key = Heading(heading).key;
  const std::string_view name = usual_name(key);
  return name == "queue" || name == "memory" || name == "project" || name.ends_with("gres") ||
         name.find("gpu") != name.npos;
}

}  // namespace

SacctRow::SacctRow(std::string_view header, char separator) : separator_(separator) {
  positions_.fill(-1);
  split_cells(header);
  for (const std::string_view cell : cells_) {
    const auto known = std::ranges::find(kKnown, lower(cell), &Known::name);
    if (known - kKnown.begin() < kColumns) positions_[known - kKnown.begin()] = static_cast<int>(shapes_.size());
    shapes_.push_back(known == kKnown.end() ? kUnread : known->shape);
    if (known == kKnown.end() && seems_to_matter(cell)) missed_.emplace_back(cell);
  }
}

std::optional<SacctRow> SacctRow::from_header(std::string_view line) {
  if (lower(line).find("jobid") == std::string::npos) return std::nullopt;
  for (const char separator : {'|', '\t', ';', ',', ' '}) {
    SacctRow row(line, separator);
    if (!row.has(kJobId) && !row.has(kJobIdRaw)) continue;
    // Our own CSV may call its jobs JobID too.
    if (std::ranges::any_of(row.cells_, [](std::string_view cell) { return lower(cell) == "duration"; })) continue;
    const bool has_run = row.has(kStart) || row.has(kState);
    if (separator == '|' || separator == ' ' ? row.has_cpus() || has_run : row.has_cpus() && has_run) return row;
  }
  return std::nullopt;
}

std::optional<SacctRow> SacctRow::from_record(std::string_view line) {
  for (const std::string_view order : {kXdmodOrder, kAwsOrder, kOwnOrder}) {
    SacctRow row(order, '|');
    row.last_is_optional_ = order == kAwsOrder;
    try {
      if (row.parse(line) && row.fits(0, row.shapes_.size(), 0)) return row;
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

/// sacct quotes nothing, but a spreadsheet that saves its table again does.
void SacctRow::split_cells(std::string_view line) {
  if (separator_ != '|' && line.find('"') != line.npos && quoted_.split(line, separator_) &&
      (shapes_.empty() || quoted_.cells().size() == shapes_.size())) {
    cells_ = quoted_.cells();
    return;
  }
  cells_.clear();
  for (const char* at = line.begin();; ++at) {
    const char* const first = at;
    at = std::find(at, line.end(), separator_);
    cells_.push_back(trim({first, at}));
    if (at == line.end() || cells_.size() > 2 * kMaxColumns) return;
  }
}

bool SacctRow::fits(std::size_t first, std::size_t last, std::size_t shift) const {
  for (std::size_t position = first; position < last; ++position) {
    if (!has_shape(cells_[position + shift], shapes_[position])) return false;
  }
  return true;
}

/// How far the cells between this text and the next have slipped.
std::size_t SacctRow::shift_after(std::size_t text, std::size_t least) const {
  const std::size_t surplus = cells_.size() - shapes_.size();
  const auto first = shapes_.begin() + static_cast<std::ptrdiff_t>(text) + 1;
  const auto last = std::find(first, shapes_.end(), kText);
  const bool anchored = std::any_of(first, last, [](char shape) { return shape != kWord && shape != kUnread; });
  if (last == shapes_.end()) least = surplus;
  if (anchored || least == surplus || std::find(first, last, kWord) == last) {
    for (std::size_t shift = least; shift <= surplus; ++shift) {
      if (fits(text + 1, last - shapes_.begin(), shift)) return shift;
    }
  }
  throw InputError(fmt::format("it has {} fields, not {}", cells_.size(), shapes_.size()));
}

void SacctRow::rejoin_texts() {
  if (separator_ == ',' && (has(kAllocTres) || has(kReqTres) || has(kAllocGres) || has(kReqGres) || has(kNodeList))) {
    throw InputError("commas separate its fields and stand inside them too; export it with no --delimiter");
  }
  std::size_t shift = 0;
  for (std::size_t position = 0; position < shapes_.size(); ++position) {
    const char* const first = cells_[position + shift].begin();
    if (shapes_[position] == kText) shift = shift_after(position, shift);
    cells_[position] = {first, cells_[position + shift].end()};
  }
  cells_.resize(cells_.size() - shift);
}

bool SacctRow::parse(std::string_view line) {
  split_cells(line);
  if (std::ranges::all_of(cells_, &std::string_view::empty)) return false;
  if (last_is_optional_ && cells_.size() + 1 == shapes_.size()) cells_.emplace_back();
  if (cells_.size() > shapes_.size()) rejoin_texts();
  if (cells_.size() != shapes_.size()) {
    throw InputError(fmt::format("it has {} fields, not {}", cells_.size(), shapes_.size()));
  }
  const std::string_view id = (*this)[has(kJobId) ? kJobId : kJobIdRaw];
  if (has_shape(id, kNumber)) return true;
  if (lower(id).starts_with("jobid")) return false;
  throw InputError(fmt::format("'{:.80}' is not a JobID", id));
}

}  // namespace headroom
