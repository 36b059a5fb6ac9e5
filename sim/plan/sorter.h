#pragma once

#include <span>
#include <vector>

#include "sim/plan/pools.h"

namespace headroom::plan {

/// Says whose unit goes next: owners first, then by share priority, then by hierarchical dominant resource fairness.
/// It lasts for one pass, in which only the leaf that it names may change.
class Sorter {
 public:
  Sorter(const Pools& pools, std::size_t consumers) : pools_(pools), places_(consumers) {}

  /// Each line is the one that its leaf would serve next. Parents' shares leave out the saturated metrics.
  void begin(std::span<Line* const> lines, View view, Metrics saturated);
  /// Null when no leaf is left.
  [[nodiscard]] Line* next() const;
  /// The leaf of `next()` now holds more, or would serve another line. With null it is blocked, and leaves the pass.
  void update(const Node& leaf, Line* line);
  /// Whether their leaf has the same place in the order with either as its next.
  [[nodiscard]] bool orders_alike(const Line& a, const Line& b) const;
  /// Those of the leaves that are not blocked.
  void collect(std::vector<Line*>& lines) const { collect(pools_.top(), lines); }

 private:
  /// A consumer among its siblings; the lower goes first.
  struct Key {
    std::int64_t tier = 0;  ///< Owners by rank, then borrowers by priority.
    double share = 0;
    QueueId id = 0;
    const Node* node = nullptr;
  };
  struct GoesLater {
    /// With no branch, since most siblings are about level.
    bool operator()(const Key& a, const Key& b) const {
      const bool by_share = (a.share > b.share) | ((a.share == b.share) & (a.id > b.id));
      return a.tier + static_cast<int>(by_share) > b.tier;
    }
  };
  using Fractions = std::array<double, kMaxResourceTypes>;

  struct Place {
    std::uint64_t pass = 0;
    Line* line = nullptr;  ///< The one that it would serve next.
    bool owner = false;    ///< That line's unit is covered here or further down.
    Key key;

    // Of a parent: its children that are not blocked, as a heap, and sums over those of the first tier.
    std::vector<Key> children;
    std::int64_t summed_tier = 0;
    Fractions children_borrowed{};
    Fractions children_per_share{};

    // Below the plan's own children.
    Fractions borrowed{};
    Fractions per_share{};  ///< What it borrows for each unit of its share.
  };

  void join(const Node& node);
  void build(const Node& node);
  void assess(const Node& node);
  [[nodiscard]] Resources rescaled(const Node& parent) const;
  void count(Place& parent, const Place& child, double sign) const;
  void sum_first_tier(Place& parent) const;
  void collect(const Node& node, std::vector<Line*>& lines) const;

  const Pools& pools_;
  std::vector<Place> places_;  ///< By QueueId.
  std::uint64_t pass_ = 0;
  View view_ = kActual;
  Metrics saturated_ = 0;
};

}  // namespace headroom::plan
