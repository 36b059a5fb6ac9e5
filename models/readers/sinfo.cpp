#include "models/readers/sinfo.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "models/limits.h"
#include "models/readers/listing.h"
#include "models/readers/log_records.h"
#include "models/readers/reserve_room.h"
#include "models/text.h"
#include "models/units.h"

namespace headroom {
namespace {

constexpr std::string_view kExport = "export the nodes with: sinfo --Node --format '%N|%P|%c|%m|%d|%G|%T'";
constexpr std::string_view kCpusByState = "cpus(a/i/o/t)";

bool is_header(const Listing::Header& header) {
  return header.size() > 1 && std::ranges::count(header, "nodelist") + std::ranges::count(header, "hostnames") > 0;
}

/// The pieces between the commas that are in no brackets.
std::vector<std::string_view> list_items(std::string_view list) {
  std::vector<std::string_view> items;
  std::size_t first = 0;
  int depth = 0;
  for (std::size_t at = 0; at < list.size(); ++at) {
    if (list[at] == '[' || list[at] == '(') ++depth;
    if (list[at] == ']' || list[at] == ')') --depth;
    if (list[at] != ',' || depth > 0) continue;
    items.push_back(list.substr(first, at - first));
    first = at + 1;
  }
  if (depth != 0) throw InputError(fmt::format("'{:.80}' is cut short", list));
  if (first < list.size()) items.push_back(list.substr(first));
  return items;
}

/// Each name, followed by each number of `01-03,07`.
std::vector<std::string> numbered(const std::vector<std::string>& names, std::string_view ranges) {
  std::vector<std::pair<std::int64_t, std::size_t>> numbers;  // With their widths.
  for (const std::string_view range : split(ranges, ",")) {
    const std::string_view first = range.substr(0, range.find('-'));
    const std::int64_t low = parse_integer(first, 0, kMaxAmount);
    const std::int64_t high = parse_integer(range.substr(range.find('-') + 1), low, kMaxAmount);
    if ((std::ssize(numbers) + high - low + 1) * std::ssize(names) > kMaxHosts) {
      throw InputError(fmt::format("it is past the limit of {} hosts", kMaxHosts));
    }
    for (std::int64_t number = low; number <= high; ++number) numbers.emplace_back(number, first.size());
  }
  std::vector<std::string> longer;
  for (const std::string& name : names) {
    for (const auto& [number, width] : numbers) longer.push_back(fmt::format("{}{:0{}}", name, number, width));
  }
  return longer;
}

/// Writes out a list such as `login,rack[1-2]n[01-03,07]`, in place of what `all` held.
void write_out(std::string_view list, std::vector<std::string>& all) {
  all.clear();
  const auto is_mark = [](char c) { return c == ',' || c == '[' || c == ']' || c == '(' || c == ')'; };
  if (!list.empty() && std::ranges::none_of(list, is_mark)) {
    all.emplace_back(list);
    return;
  }
  for (const std::string_view item : list_items(list)) {
    std::vector<std::string> names{""};
    bool is_range = false;
    for (const std::string_view piece : split(item, "[]")) {
      if (std::exchange(is_range, !is_range)) {
        names = numbered(names, piece);
      } else {
        for (std::string& name : names) name += piece;
      }
    }
    all.insert(all.end(), names.begin(), names.end());
    if (std::ssize(all) > kMaxHosts) throw InputError(fmt::format("it is past the limit of {} hosts", kMaxHosts));
  }
}

/// Of `gpu:4` or `gpu:a100:2(S:0),gpu:v100:2(S:1)`. One with no count is `guessed` to be 1.
std::int64_t count_gpus(std::string_view gres, bool& guessed) {
  std::int64_t gpus = 0;
  guessed = false;
  for (const std::string_view item : list_items(gres)) {
    const std::vector<std::string_view> parts = split(item.substr(0, item.find('(')), ":");
    if (lower(parts[0]) != "gpu") continue;
    const bool counted = !parts.back().empty() && std::ranges::all_of(parts.back(), is_digit);
    guessed = guessed || !counted;
    gpus += counted ? parse_integer(parts.back(), 0, kMaxHosts) : 1;
  }
  return gpus;
}

using Size = std::vector<std::pair<ResourceType, std::int64_t>>;

/// The cells that give a node's size.
struct SizeCells {
  std::string_view cpus, cpus_by_state, memory, tmp, gres;

  bool operator==(const SizeCells&) const = default;
};

/// Of each of the nodes that a line stands for.
Size size_of(const SizeCells& cells, std::int64_t nodes, bool& gpus_guessed) {
  Size size;
  const auto take = [&](const ResourceType& type, std::string_view text) {
    const std::int64_t amount = text.empty() ? 0 : parse_amount(text, type);
    if (amount > 0) size.emplace_back(type, amount);
  };
  take({"cpu", false}, cells.cpus.empty() ? split(cells.cpus_by_state, "/").back() : cells.cpus);
  if (size.empty()) throw InputError("it has no CPUs");
  if (cells.cpus.empty()) size[0].second /= nodes;
  // Slurm gives 1 MB to a node whose memory was never configured.
  if (cells.memory != "1") take({"memory", true}, cells.memory);
  take({"tmp", true}, cells.tmp);
  take({"gpu", false}, std::to_string(count_gpus(cells.gres, gpus_guessed)));
  return size;
}

bool is_out_of_service(std::string_view state) {
  constexpr auto kStates = std::to_array<std::string_view>({"down", "drain", "drng", "fail", "maint", "inval", "fut"});
  const std::string lowered = lower(state);
  return std::ranges::any_of(kStates, [&](std::string_view out) { return lowered.starts_with(out); });
}

/// A node is listed once for each of its partitions, so none is complete before the end.
class Sinfo {
 public:
  Sinfo(LineReader& lines, Import& import) : lines_(lines), import_(import), listing_(lines, is_header, kExport) {
    if (listing_.has("cpus") || listing_.has(kCpusByState)) return;
    throw InputError(lines.origin(), fmt::format("this output of sinfo has no column CPUS; {}", kExport));
  }

  void read(ClusterBuilder& builder) {
    reserve_room(nodes_, std::min<std::size_t>(lines_.expected_lines(), kMaxHosts));
    positions_.reserve(nodes_.capacity() / 2);  // Many nodes are listed twice or more.
    read_log_records(lines_, import_, [&](std::string_view line) { return parse(line); }, [&] { add(); });
    HostRecord record{.origin = lines_.origin()};
    std::uint32_t size = kNone;
    for (Node& node : nodes_) {
      record.origin.line = node.line;
      record.host.name = std::move(node.name);
      record.groups = node.partitions;
      if (std::exchange(size, node.size) != node.size) record.resources = sizes_[size];
      builder.add(record);
    }
  }

 private:
  struct Node {
    std::string name;
    std::string partitions;
    std::uint32_t size = 0;  ///< In `sizes_`.
    int line = 0;
  };

  bool parse(std::string_view line) {
    if (!listing_.parse(line, "reason")) return false;
    write_out(listing_[nodes_column_], names_);
    const SizeCells cells{listing_[cpus_], listing_[cpus_by_state_], listing_[memory_], listing_[tmp_],
                          listing_[gres_]};
    mixed_ = cells.cpus.ends_with('+') || cells.memory.ends_with('+') || cells.tmp.ends_with('+');
    if (!mixed_ && !names_.empty()) read_size(cells);
    return true;
  }

  /// Makes it the last of `sizes_`. Most lines repeat the size of the one before.
  void read_size(const SizeCells& cells) {
    const auto& [cpus, memory, tmp, gres] = last_cells_;
    if (!cpus.empty() && cells == SizeCells{cpus, cells.cpus_by_state, memory, tmp, gres}) return;
    sizes_.push_back(size_of(cells, std::ssize(names_), gpus_guessed_));
    last_cells_ = {std::string(cells.cpus), std::string(cells.memory), std::string(cells.tmp), std::string(cells.gres)};
  }

  void add() {
    if (mixed_) {
      throw InputError(lines_.origin(), fmt::format("this line stands for nodes of several sizes; {}", kExport));
    }
    if (names_.empty()) return import_.drop("a partition with no nodes", lines_.line());
    for (const std::string& name : names_) add_node(name);
    ++import_.kept;
    if (gpus_guessed_) import_.guess("its GRES has no count, and may be cut short, so it has one GPU", lines_.line());
    if (is_out_of_service(listing_[state_]))
      import_.guess("it is out of service, but is replayed as up", lines_.line());
  }

  void add_node(const std::string& name) {
    const auto size = static_cast<std::uint32_t>(sizes_.size() - 1);
    const std::uint32_t position =
        positions_.number(name, [&](std::uint32_t known) -> std::string_view { return nodes_[known].name; });
    if (position == nodes_.size()) nodes_.push_back({name, {}, size, lines_.line()});
    if (std::ssize(nodes_) > kMaxHosts) {
      throw InputError(lines_.origin(), fmt::format("the cluster is past the limit of {} hosts", kMaxHosts));
    }
    Node& node = nodes_[position];
    if (node.size != size && sizes_[node.size] != sizes_[size]) {
      throw InputError(lines_.origin(),
                       fmt::format("node '{:.80}' has another size on line {}; if its name is cut short, {}", name,
                                   node.line, kExport));
    }
    // A star marks the default partition.
    const std::string_view partition = listing_[partition_];
    const std::string_view group = partition.substr(0, partition.find('*'));
    if (!group.empty() && !node.partitions.empty() && std::ranges::count(split(node.partitions, " "), group) > 0) {
      throw InputError(lines_.origin(),
                       fmt::format("node '{:.80}' is twice in partition '{:.80}', so names seem to be cut short; {}",
                                   name, group, kExport));
    }
    (node.partitions += ' ') += group;
  }

  LineReader& lines_;
  Import& import_;
  Listing listing_;
  Listing::Column nodes_column_ = listing_.column(listing_.has("nodelist") ? "nodelist" : "hostnames");
  Listing::Column partition_ = listing_.column("partition");
  Listing::Column state_ = listing_.column("state");
  Listing::Column cpus_ = listing_.column("cpus");
  Listing::Column cpus_by_state_ = listing_.column(kCpusByState);
  Listing::Column memory_ = listing_.column("memory");
  Listing::Column tmp_ = listing_.column("tmp_disk");
  Listing::Column gres_ = listing_.column("gres");
  std::vector<std::string> names_;
  bool mixed_ = false;
  bool gpus_guessed_ = false;
  std::array<std::string, 4> last_cells_;
  std::vector<Size> sizes_;
  std::vector<Node> nodes_;
  NameIndex positions_;
};

}  // namespace

bool is_sinfo(std::string_view start) { return Listing::has_header(start, is_header); }

void read_sinfo(LineReader& lines, ClusterBuilder& builder, Import& import, Options& /*options*/,
                Warnings& /*warnings*/) {
  Sinfo(lines, import).read(builder);
}

}  // namespace headroom
