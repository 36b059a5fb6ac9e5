#include "sim/plan/sorter.h"

namespace headroom::plan {
namespace {

constexpr std::int64_t kBorrowers = std::int64_t{1} << 32;

}  // namespace

void Sorter::begin(std::span<Line* const> lines, View view, Metrics saturated) {
  ++pass_;
  view_ = view;
  saturated_ = saturated;
  join(pools_.top());
  for (Line* line : lines) {
    join(*line->leaf);
    places_[line->leaf->id].line = line;
  }
  build(pools_.top());
}

void Sorter::join(const Node& node) {
  Place& place = places_[node.id];
  if (place.pass == pass_) return;
  place.pass = pass_;
  place.children.clear();
  if (node.parent == nullptr) return;
  join(*node.parent);
  places_[node.parent->id].children.push_back({.node = &node});
}

void Sorter::build(const Node& node) {
  Place& place = places_[node.id];
  for (Key& child : place.children) {
    build(*child.node);
    child = places_[child.node->id].key;
  }
  std::ranges::make_heap(place.children, GoesLater());
  if (node.parent == nullptr) return;
  if (!place.children.empty()) sum_first_tier(place);
  assess(node);
}

Line* Sorter::next() const {
  const std::vector<Key>& first = places_[pools_.top().id].children;
  return first.empty() ? nullptr : places_[first.front().node->id].line;
}

void Sorter::update(const Node& leaf, Line* line) {
  places_[leaf.id].line = line;
  bool blocked = line == nullptr;
  for (const Node* node = &leaf; node->parent != nullptr; node = node->parent) {
    Place& place = places_[node->id];
    Place& parent = places_[node->parent->id];
    const bool summed = node->depth > 1;  // The plan is compared with nothing.
    if (summed) count(parent, place, -1);
    std::ranges::pop_heap(parent.children, GoesLater());
    if (blocked) {
      parent.children.pop_back();
    } else {
      assess(*node);
      if (summed) count(parent, place, 1);
      parent.children.back() = place.key;
      std::ranges::push_heap(parent.children, GoesLater());
    }
    blocked = parent.children.empty();
    if (summed && !blocked && parent.children.front().tier != parent.summed_tier) sum_first_tier(parent);
  }
}

bool Sorter::orders_alike(const Line& a, const Line& b) const {
  if (a.leaf->depth > 1 && a.shape->dominant != b.shape->dominant) return false;
  for (const Node* node = a.leaf; node->parent != nullptr; node = node->parent) {
    if (node->owned != 0 && pools_.covers(*node, view_, *a.shape, 1) != pools_.covers(*node, view_, *b.shape, 1))
      return false;
  }
  return true;
}

void Sorter::assess(const Node& node) {
  Place& place = places_[node.id];
  const bool is_leaf = node.children.empty();
  const Place& first = is_leaf ? place : places_[place.children.front().node->id];
  place.line = first.line;
  const Shape& shape = *place.line->shape;
  place.owner = (!is_leaf && first.owner) || pools_.covers(node, view_, shape, 1);

  place.key = {place.owner ? node.terms.rank : kBorrowers + node.terms.priority,
               is_leaf ? pools_.borrowed_share(node, view_) : 0, node.id, &node};
  if (is_leaf && node.depth == 1) return;

  const Resources borrowed = pools_.borrowed(node, node.use[view_].held);
  const Resources counted = is_leaf ? borrowed : pools_.borrowed(node, rescaled(node));
  const double share = is_leaf ? place.key.share : pools_.share(node, counted, ~saturated_);
  // Rescaling alone would let a parent with many children take a unit for each before its share rose at all.
  if (!is_leaf) place.key.share = std::max(share, pools_.share(node, borrowed, shape.dominant));
  if (node.depth == 1) return;
  const bool scalable = share > 0 && node.terms.ratio > 0;
  for (std::size_t metric = 0; metric < pools_.metrics(); ++metric) {
    place.borrowed[metric] = scalable ? static_cast<double>(borrowed[metric]) : 0;
    place.per_share[metric] = scalable ? static_cast<double>(counted[metric]) / place.key.share : 0;
  }
}

/// What a parent would hold if each child that competes had only the share of the poorest. So a child that is rich in
/// one metric cannot make its parent look too rich for a sibling to be served in another.
Resources Sorter::rescaled(const Node& parent) const {
  const Place& place = places_[parent.id];
  const double poorest = place.children.front().share;
  Resources held = parent.use[view_].held;
  for (std::size_t metric = 0; metric < pools_.metrics(); ++metric) {
    const double surplus = place.children_borrowed[metric] - poorest * place.children_per_share[metric];
    if (surplus > 0) held[metric] -= static_cast<std::int64_t>(surplus + 0.5);  // NOLINT(bugprone-incorrect-roundings)
  }
  return held;
}

void Sorter::count(Place& parent, const Place& child, double sign) const {
  if (child.key.tier != parent.summed_tier) return;
  for (std::size_t metric = 0; metric < pools_.metrics(); ++metric) {
    parent.children_borrowed[metric] += sign * child.borrowed[metric];
    parent.children_per_share[metric] += sign * child.per_share[metric];
  }
}

void Sorter::sum_first_tier(Place& parent) const {
  parent.summed_tier = parent.children.front().tier;
  parent.children_borrowed = parent.children_per_share = {};
  for (const Key& child : parent.children) count(parent, places_[child.node->id], 1);
}

void Sorter::collect(const Node& node, std::vector<Line*>& lines) const {
  if (node.children.empty()) lines.push_back(places_[node.id].line);
  for (const Key& child : places_[node.id].children) collect(*child.node, lines);
}

}  // namespace headroom::plan
