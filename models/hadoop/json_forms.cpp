#include "models/hadoop/json_forms.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "models/hadoop/keys.h"
#include "models/json.h"
#include "models/text.h"

namespace headroom::hadoop {
namespace {

/// The forms differ in case: `Properties`, `properties`.
const Json* member(const Json& object, std::string_view name) {
  const auto found = std::ranges::find(object.items, name, [](const Json& item) { return lower(item.name); });
  return found == object.items.end() ? nullptr : &*found;
}

std::string text_of(const Json& object, std::string_view name) {
  const Json* found = member(object, name);
  return found != nullptr ? found->text : "";
}

void mark_finals(const Json& holder, File& file) {
  const Json* attributes = member(holder, "properties_attributes");
  const Json* finals = attributes != nullptr ? member(*attributes, "final") : nullptr;
  if (finals == nullptr) return;
  for (Property& property : file.properties) property.final = text_of(*finals, lower(property.name)) == "true";
}

/// EMR lays a classification over a file of its own, in which the queue `default` has all of the cluster.
void add_default_queue(File& file) {
  const auto value_or = [&](const std::string& name, const std::string& unset) -> const Property& {
    const auto set = std::ranges::find(file.properties, name, &Property::name);
    if (set != file.properties.end()) return *set;
    return file.properties.emplace_back(Property{name, unset, {"EMR's default"}, file.kind});
  };
  const std::vector<std::string> queues = value_or(queue_prefix("root") + "queues", "default").items();
  if (std::ranges::count(queues, "default") > 0) value_or(queue_prefix("root.default") + "capacity", "100");
}

class Reader {
 public:
  explicit Reader(const std::string& path) : path_(path) {}

  std::vector<File> read(const Json& document) && {
    visit(document, "");
    if (files_.empty()) {
      throw InputError({path_},
                       "this JSON holds no capacity-scheduler, yarn-site, resource-types or core-site properties; "
                       "expected Ambari's or EMR's configurations, or the reply of /scheduler-conf");
    }
    return std::move(files_);
  }

 private:
  /// `name` is that of the file which the node stands for, if something above it has said so.
  void visit(const Json& node, std::string name) {
    for (const std::string_view key : {"type", "classification"}) {
      if (member(node, key) != nullptr) name = text_of(node, key);
    }
    const auto is_key = [](const Json& item) { return item.name.starts_with("yarn."); };
    if (const Json* properties = member(node, "properties")) return add(node, *properties, name);
    if (const Json* properties = member(node, "property")) return add(node, *properties, name);
    if (std::ranges::any_of(node.items, is_key)) return add(node, node, name);
    for (const Json& item : node.items) {
      const std::string key = lower(item.name);
      const bool wraps = key.empty() || key == "items" || key == "configurations" || key == "cluster";
      if (wraps || !nearest_file(key).empty()) visit(item, wraps ? "" : key);
    }
  }

  void add(const Json& holder, const Json& properties, const std::string& name) {
    if (!name.empty() && !kind_named(name + ".xml")) return pass_over(holder, name);
    if (!names_.insert(name).second) {
      throw InputError({path_, holder.line},
                       "this is a second version of " + (name.empty() ? "the properties" : name) + "; keep only one");
    }
    File file{.paths = {path_}};
    for (const Json& item : properties.items) file.properties.push_back(read_property(item));
    mark_finals(holder, file);
    tell_kind(name + ".xml", file);
    if (file.kind == Source::kCapacityScheduler && member(holder, "classification") != nullptr) add_default_queue(file);
    files_.push_back(std::move(file));
  }

  /// The settings of other services are of no concern, but one of ours must not be lost to a slip in its name.
  void pass_over(const Json& holder, const std::string& name) const {
    const std::string_view meant = nearest_file(name.substr(0, name.rfind(".xml")));
    if (meant.empty()) return;
    throw InputError({path_, holder.line}, fmt::format("Hadoop has no '{}'; did you mean '{}'?", name, meant));
  }

  /// `"NAME": "VALUE"`, or `{"name": "NAME", "value": "VALUE"}`.
  [[nodiscard]] Property read_property(const Json& item) const {
    const bool is_pair = item.name.empty();
    const Json* value = is_pair ? member(item, "value") : &item;
    const std::string name = is_pair ? text_of(item, "name") : item.name;
    if (name.empty() || (value != nullptr && !value->items.empty())) {
      throw InputError({path_, item.line}, "expected a property with a name, and text as its value");
    }
    return {std::string(trim(name)), value != nullptr ? value->text : "", {path_, item.line}};
  }

  const std::string& path_;
  std::vector<File> files_;
  std::set<std::string> names_;
};

}  // namespace

std::vector<File> read_json_forms(const std::string& path, std::string_view text) {
  return Reader(path).read(parse_json(text, path));
}

}  // namespace headroom::hadoop
