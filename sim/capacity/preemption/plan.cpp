#include "sim/capacity/preemption/plan.h"

#include <boost/container/small_vector.hpp>
#include <optional>
#include <tuple>

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

template <typename Item>
using Siblings = boost::container::small_vector<Item, 32>;

/// Shares an amount among some children of one parent, by rounds of offers to those that are least full.
class Fill {
 public:
  /// `total` is the parent's ideal. `even` is for the queues with no guarantee.
  Fill(Table& table, const Calculator& calculator, const Amount& total, PlanOptions options, bool even)
      : table_(table), calculator_(calculator), total_(total), options_(options), even_(even) {}

  /// Gives the leftover for the queues with no guarantee. Hadoop takes it at the first offer, so it is given out twice.
  Amount run(const Siblings<QueueId>& queues, Amount left) {
    for (const QueueId queue : queues) {
      Row& row = table_.rows[queue];
      row.ideal = compare(row.used, row.guarantee) > 0 ? low(row.guarantee, row.used) + row.untouchable : row.used;
      left -= row.ideal;
      if (compare(row.ideal, row.used + row.pending) < 0) join(queue);
    }
    left_ = left;
    while (!line_.empty() && compare(left_, {}) > 0) serve_batch();
    for (const Place& place : line_) add_needy(place.queue);
    return leftover_.value_or(left);
  }

 private:
  struct Place {
    std::tuple<bool, std::int64_t, float> order;
    QueueId queue;
  };

  [[nodiscard]] int compare(const Amount& x, const Amount& y) const { return calculator_.compare(total_, x, y); }

  void join(QueueId queue) {
    const Row& row = table_.rows[queue];
    Place place{.queue = queue};
    if (!total_.is_zero()) {
      float fullness = even_ ? 1 : calculator_.divide(total_, row.ideal, row.guarantee);
      if (std::isnan(fullness)) fullness = INFINITY;
      place.order = {fullness >= 1, -std::int64_t{row.priority}, fullness};
    }
    line_.insert(std::ranges::upper_bound(line_, place.order, {}, &Place::order), place);
    count_in_line(row, 1);
  }

  void count_in_line(const Row& row, std::int64_t sign) {
    for (std::size_t type = 0; type < calculator_.counted(); ++type) {
      guarantees_[type] += sign * row.guarantee[type];
      if (row.guarantee[type] == 0 && row.absolute_capacity != 0) rounded_away_[type] += sign;
    }
    if (row.absolute_capacity != 0) with_capacity_ += sign;
  }

  void add_needy(QueueId queue) {
    if (table_.is_needy[queue] == 0) table_.needy.push_back(queue);
    table_.is_needy[queue] = 1;
  }

  /// Afresh for each batch, as the order of the line decides the last bit.
  void sum_capacities() {
    capacities_ = 0;
    for (const Place& place : line_) capacities_ += table_.rows[place.queue].absolute_capacity;
  }

  /// The queue's fraction of what is left, among all in the line.
  [[nodiscard]] float weight(const Row& row, std::size_t type) const {
    const float equal = 1 / static_cast<float>(line_.size());
    if (even_ || guarantees_[type] == 0) return equal;
    if (rounded_away_[type] > 0) return row.absolute_capacity / capacities_;
    if (with_capacity_ == 0) return equal;
    return static_cast<float>(row.guarantee[type]) / static_cast<float>(guarantees_[type]);
  }

  [[nodiscard]] Amount part_of_left(const Row& row) const {
    Amount part;
    for (std::size_t type = 0; type < calculator_.counted(); ++type) {
      const double exact = static_cast<double>(left_[type]) * weight(row, type);
      part[type] = calculator_.dominant() ? ceiling(exact) : truncate(exact + 0.5);
    }
    return calculator_.dominant() ? part : Calculator::of_memory(part[kMemory]);
  }

  [[nodiscard]] Amount accept(const Row& row, const Amount& offer) const {
    const Amount wanted = row.used + (options_.gross ? row.pending : row.unreserved) - row.ideal;
    Amount taken = low(positive(row.maximum - row.ideal), calculator_.min(total_, offer, wanted));
    if (row.children.empty() && !options_.past_guarantee) {
      const Amount ceiling = calculator_.max(total_, row.used, row.guarantee) - row.ideal;
      taken = calculator_.min(total_, taken, calculator_.max(total_, ceiling, {}));
    }
    return low(positive(taken), offer);
  }

  /// The batch is the first queue of the line and all that tie with it.
  void serve_batch() {
    batch_.clear();
    if (!rounded_away_.is_zero()) sum_capacities();
    for (const Place& place : line_) {
      if (place.order != line_.front().order) break;
      batch_.emplace_back(place.queue, part_of_left(table_.rows[place.queue]));
    }
    line_.erase(line_.begin(), line_.begin() + std::ssize(batch_));
    for (const auto& [queue, part] : batch_) {
      count_in_line(table_.rows[queue], -1);
      add_needy(queue);
    }
    if (!line_.empty()) add_needy(line_.front().queue);
    for (const auto& [queue, part] : batch_) {
      if (!calculator_.any_positive(left_)) break;
      Row& row = table_.rows[queue];
      const Amount taken = accept(row, low(part, left_));
      if (!leftover_) leftover_ = left_ - taken;
      row.ideal += taken;
      left_ = positive(left_ - taken);
      if (compare(taken, {}) > 0) join(queue);
    }
  }

  Table& table_;
  const Calculator& calculator_;
  const Amount& total_;
  PlanOptions options_;
  bool even_;
  Amount left_;
  std::optional<Amount> leftover_;
  Siblings<Place> line_;
  Siblings<std::pair<QueueId, Amount>> batch_;
  // Over the queues in the line.
  Amount guarantees_;
  Amount rounded_away_;  ///< How many have a capacity, but no guarantee of this type.
  std::int64_t with_capacity_ = 0;
  float capacities_ = 0;  ///< Known only while some guarantee is rounded away.
};

void divide_ideal(Table& table, const Calculator& calculator, const Row& parent, PlanOptions options) {
  const Amount& total = parent.ideal;
  Siblings<QueueId> guaranteed;
  Siblings<QueueId> others;
  for (const QueueId child : parent.children) {
    (calculator.compare(total, table.rows[child].guarantee, {}) > 0 ? guaranteed : others).push_back(child);
  }
  const Amount leftover = Fill(table, calculator, total, options, false).run(guaranteed, total);
  if (!others.empty() && calculator.compare(total, leftover, {}) > 0) {
    Fill(table, calculator, total, options, true).run(others, leftover);
  }
}

void set_excess(Table& table, const Calculator& calculator, const Row& parent, const Amount& budget) {
  const Amount& total = parent.ideal;
  Amount over;
  for (const QueueId child : parent.children) {
    const Row& row = table.rows[child];
    if (calculator.compare(total, row.used, row.ideal) > 0) over += row.used - row.ideal;
  }
  const float affordable = calculator.compare(total, over, budget) > 0 ? calculator.divide(total, budget, over) : 1;
  for (const QueueId child : parent.children) {
    Row& row = table.rows[child];
    const Amount keep = calculator.max(total, calculator.min(total, row.used + row.pending, row.guarantee), row.ideal);
    row.excess =
        calculator.compare(total, row.used, keep) > 0 ? calculator.scale(row.used - keep, affordable) : Amount{};
  }
}

void plan_below(Table& table, Row& row, const PlanRules& rules, const Amount& budget, PlanOptions options) {
  const Calculator& calculator = rules.calculator;
  if (!row.children.empty()) {
    divide_ideal(table, calculator, row, options);
    set_excess(table, calculator, row, budget);
    for (const QueueId child : row.children) plan_below(table, table.rows[child], rules, budget, options);
  } else if (row.is_protected || row.excess.is_zero() || in_dead_zone(row, rules)) {
    row.target = {};
  } else if (options.gross || calculator.compare(rules.cluster, row.excess, {}) <= 0) {
    row.target = row.excess;
  } else {
    row.target = calculator.scale_up(row.excess, rules.damping, Amount{});
  }
}

void complete_below(Table& table, Row& row, const Calculator& calculator) {
  row.ideal = row.excess = row.target = {};
  Amount extra = row.used - row.guarantee;
  if (calculator.compare(table.total, extra, {}) < 0) extra = {};
  if (row.children.empty()) {
    row.preemptable = row.is_protected ? Amount{} : extra;
    row.untouchable = row.is_protected ? extra : Amount{};
    return;
  }
  Amount preemptable;
  row.pending = row.unreserved = {};
  for (const QueueId id : row.children) {
    Row& child = table.rows[id];
    complete_below(table, child, calculator);
    row.pending += child.pending;
    row.unreserved += child.unreserved;
    preemptable += child.preemptable;
  }
  const int against_extra = calculator.compare(table.total, preemptable, extra);
  row.preemptable = against_extra <= 0 ? preemptable : extra;
  row.untouchable = against_extra < 0 ? extra - preemptable : Amount{};
}

}  // namespace

void complete(Table& table, const Calculator& calculator) {
  table.is_needy.resize(table.rows.size());
  for (const QueueId queue : table.needy) table.is_needy[queue] = 0;
  table.needy.clear();
  complete_below(table, table.rows[kRootQueue], calculator);
}

bool in_dead_zone(const Row& row, const PlanRules& rules) {
  const Amount edge = rules.calculator.scale(row.guarantee, 1 + rules.dead_zone);
  return rules.calculator.compare(rules.cluster, row.used, edge) <= 0;
}

void make_plan(Table& table, const PlanRules& rules, const Amount& budget, PlanOptions options) {
  Row& root = table.rows[kRootQueue];
  root.ideal = root.guarantee;
  plan_below(table, root, rules, budget, options);
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
