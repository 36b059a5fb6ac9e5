#include "models/readers/sls_nodes.h"

#include "models/limits.h"
#include "models/readers/container_job.h"
#include "models/readers/json_fields.h"
#include "models/readers/json_records.h"
#include "models/text.h"

namespace headroom {
namespace {

struct Node {
  HostRecord record;
  std::string labels;
  bool sized = false;
};

class SlsNodes {
 public:
  SlsNodes(ClusterBuilder& builder, Import& import, Options& options)
      : builder_(builder),
        import_(import),
        memory_(options.take("memory", parse_size).value_or(kSlsNodeMemory)),
        cpu_(options.take("cpu", [&](const std::string& text) { return parse_amount(text, types_[kCpu]); })
                 .value_or(kSlsNodeVcores * kPerCount)) {}

  void read(LineReader& lines) {
    const auto add_rack = [&](int line) {
      for (Node& node : rack_) add(node, {lines.path(), line});
    };
    read_json_records(lines, import_, [&](const JsonFields& rack) { parse(rack); }, add_rack);
  }

 private:
  void parse(const JsonFields& rack) {
    if (!rack.has("nodes")) throw InputError("it has no list of 'nodes'");
    rack_.clear();
    const std::string name = rack.text("rack");
    rack.each_object("nodes",
                     [&](const JsonFields& node) { rack_.emplace_back(read_node(node)).record.host.rack = name; });
  }

  Node read_node(const JsonFields& fields) {
    Node node{.labels = fields.text("labels"), .sized = fields.has("memory-mb") && fields.has("vcores")};
    node.record.host.name = fields.text("node");
    // What the node states comes later, and so wins.
    node.record.resources = {{types_[kMemory], memory_}, {types_[kCpu], cpu_}};
    fields.each_member([&](std::string_view key, simdjson::dom::element value) {
      if (key == "node" || key == "labels") return;
      const ResourceType type = yarn_resource(key);
      if (type != types_[kMemory] && type != types_[kCpu] && !value.is_number()) {
        return import_.guess("it has a key that is no amount of a resource, which is not used", 0);
      }
      const std::int64_t count = JsonFields::integer_of(value, key, 0, kMaxAmount / type.scale());
      node.record.resources.emplace_back(type, count * type.scale());
    });
    return node;
  }

  void add(Node& node, const Origin& origin) {
    if (node.record.host.name.empty()) return import_.drop("no name", origin.line);
    if (!node.sized) {
      import_.guess("its size is not stated in full, so the options memory and cpu fill it (by default 10 GiB and 10)",
                    origin.line);
    }
    const std::vector<std::string_view> labels = split(node.labels, ",");
    if (labels.size() > 1) import_.guess("it has several labels, so the first is its partition", origin.line);
    node.record.label = labels.empty() ? "" : trim(labels[0]);
    node.record.origin = origin;
    builder_.add(node.record);
    ++import_.kept;
  }

  ClusterBuilder& builder_;
  Import& import_;
  ResourceTypes types_ = memory_and_cpu();
  std::int64_t memory_;
  std::int64_t cpu_;
  std::vector<Node> rack_;
};

}  // namespace

bool is_sls_nodes(std::string_view start) { return has_json_key(start, "nodes") && has_json_key(start, "node"); }

void read_sls_nodes(LineReader& lines, ClusterBuilder& builder, Import& import, Options& options,
                    Warnings& /*warnings*/) {
  SlsNodes(builder, import, options).read(lines);
}

}  // namespace headroom
