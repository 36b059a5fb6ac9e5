#include "models/readers/sinfo.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "models/limits.h"
#include "models/readers/listing.h"
#include "models/readers/log_records.h"
#include "models/resource_names.h"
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

/// Writes out a list such as `login,rack[1-2]n[01-03,07]`.
std::vector<std::string> node_names(std::string_view list) {
  std::vector<std::string> all;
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
  return all;
}

/// Of `gpu:4` or `gpu:a100:2(S:0),gpu:v100:2(S:1)`.
std::int64_t count_gpus(std::string_view gres) {
  std::int64_t gpus = 0;
  for (const std::string_view item : list_items(gres)) {
    const std::vector<std::string_view> parts = split(item.substr(0, item.find('(')), ":");
    if (lower(parts[0]) != "gpu") continue;
    const bool counted = !parts.back().empty() && std::ranges::all_of(parts.back(), is_digit);
    gpus += counted ? parse_integer(parts.back(), 0, kMaxHosts) : 1;
  }
  return gpus;
}

/// A node is listed once for each of its partitions, so none is complete before the end.
class Sinfo {
 public:
  Sinfo(LineReader& lines, Import& import) : lines_(lines), import_(import), listing_(lines, is_header, kExport) {
    if (listing_.has("cpus") || listing_.has(kCpusByState)) return;
    throw InputError(lines.origin(), fmt::format("this output of sinfo has no column CPUS; {}", kExport));
  }

  void read(ClusterBuilder& builder) {
    read_log_records(lines_, import_, [&](std::string_view line) { return parse(line); }, [&] { add(); });
    for (Node& node : nodes_) {
      node.record.groups = node.partitions;
      builder.add(node.record);
    }
  }

 private:
  struct Node {
    HostRecord record;
    std::string partitions;
  };

  bool parse(std::string_view line) {
    if (!listing_.parse(line, "reason")) return false;
    names_ = node_names(listing_[listing_.has("nodelist") ? "nodelist" : "hostnames"]);
    mixed_ = std::ranges::any_of(std::array{"cpus", "memory", "tmp_disk"},
                                 [&](const char* column) { return listing_[column].ends_with('+'); });
    if (!mixed_ && !names_.empty()) read_size();
    return true;
  }

  void read_size() {
    size_.clear();
    const auto take = [&](std::string_view name, std::string_view text) {
      const ResourceType type = resource_type(name);
      const std::int64_t amount = text.empty() ? 0 : parse_amount(text, type);
      if (amount > 0) size_.emplace_back(type, amount);
    };
    take("cpu", listing_.has("cpus") ? listing_["cpus"] : split(listing_[kCpusByState], "/").back());
    if (size_.empty()) throw InputError("it has no CPUs");
    if (!listing_.has("cpus")) size_[0].second /= std::ssize(names_);
    // Slurm gives 1 MB to a node whose memory was never configured.
    if (listing_["memory"] != "1") take("memory", listing_["memory"]);
    take("tmp", listing_["tmp_disk"]);
    take("gpu", std::to_string(count_gpus(listing_["gres"])));
  }

  void add() {
    if (mixed_) {
      throw InputError(lines_.origin(), fmt::format("this line stands for nodes of several sizes; {}", kExport));
    }
    if (names_.empty()) return import_.drop("a partition with no nodes", lines_.line());
    for (const std::string& name : names_) add_node(name);
    ++import_.kept;
    const std::string state = lower(listing_["state"]);
    for (const std::string_view out : {"down", "drain", "drng", "fail", "maint", "inval", "fut"}) {
      if (state.starts_with(out)) return import_.guess("it is out of service, but is replayed as up", lines_.line());
    }
  }

  void add_node(const std::string& name) {
    const auto [entry, is_new] = positions_.try_emplace(name, nodes_.size());
    if (is_new) nodes_.push_back({{.origin = lines_.origin(), .host = {.name = name}, .resources = size_}, ""});
    if (std::ssize(nodes_) > kMaxHosts) {
      throw InputError(lines_.origin(), fmt::format("the cluster is past the limit of {} hosts", kMaxHosts));
    }
    Node& node = nodes_[entry->second];
    if (node.record.resources != size_) {
      throw InputError(lines_.origin(),
                       fmt::format("node '{:.80}' has another size on line {}; if its name is cut short, {}", name,
                                   node.record.origin.line, kExport));
    }
    // A star marks the default partition.
    const std::string_view partition = listing_["partition"];
    node.partitions.append(" ").append(partition.substr(0, partition.find('*')));
  }

  LineReader& lines_;
  Import& import_;
  Listing listing_;
  std::vector<std::string> names_;
  std::vector<std::pair<ResourceType, std::int64_t>> size_;
  bool mixed_ = false;
  std::vector<Node> nodes_;
  std::map<std::string, std::size_t> positions_;
};

}  // namespace

bool is_sinfo(std::string_view start) { return Listing::has_header(start, is_header); }

void read_sinfo(LineReader& lines, ClusterBuilder& builder, Import& import, Options& /*options*/,
                Warnings& /*warnings*/) {
  Sinfo(lines, import).read(builder);
}

}  // namespace headroom
