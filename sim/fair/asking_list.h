#pragma once

// Headroom's own: the jobs or queues that ask for something, kept in the policy's order.

#include <array>
#include <limits>
#include <utility>

#include "models/values/time.h"
#include "sim/yarn/amount.h"

namespace headroom::fair {

using yarn::Amount;

/// The figures by which a policy orders queues or jobs. The first that differs decides, and the lower goes first.
template <std::size_t W>
using SortKey = std::array<double, std::max<std::size_t>(4, W + 1)>;

template <std::size_t W>
struct Rank {
  SortKey<W> key{};
  std::uint64_t tie = 0;  ///< A job's place among the attempts, or a queue's among its siblings' names.

  /// 0 / 0 ties with anything. It has no branch, since in a search none could be foreseen.
  [[nodiscard]] bool precedes(const Rank& other) const {
    bool is_first = tie < other.tie;
    for (std::size_t at = key.size(); at-- > 0;)
      is_first = (key[at] < other.key[at]) | (is_first & !(key[at] > other.key[at]));
    return is_first;
  }
};

constexpr double kNeverReserves = std::numeric_limits<double>::infinity();
constexpr double kAlwaysReserves = -kNeverReserves;

/// What it takes for one of some jobs to use a host.
template <std::size_t W>
struct Needs {
  Amount<W> least;  ///< None asks for less of any type.
  /// None reserves a host unless its leaf's share for each unit of weight is above this, as `size_of` measures it.
  double reserves_above = kNeverReserves;
  Time next_check = 0;  ///< No check for starvation looks at one of them before this.

  static Needs of_nobody() {
    Needs needs;
    needs.least.of.fill(INT64_MAX);
    return needs;
  }
  [[nodiscard]] bool is_of_nobody() const { return least[kMemory] == INT64_MAX; }
  void add(const Needs& other) {
    least = low(least, other.least);
    reserves_above = std::min(reserves_above, other.reserves_above);
    next_check = std::min(next_check, other.next_check);
  }
  bool operator==(const Needs&) const = default;
};

constexpr auto kAny = [](const auto& /*each*/) { return true; };

template <std::size_t W>
class AskingList;

/// What a job or a queue must have, to be in an AskingList.
template <std::size_t W>
class Listed {
 public:
  [[nodiscard]] const Rank<W>& rank() const { return rank_; }
  [[nodiscard]] bool is_listed() const { return list_ != nullptr; }

  /// Puts it in that list, or moves it there.
  void list_in(AskingList<W>& list, const Rank<W>& rank, const Needs<W>& needs) {
    const bool stays = list_ == &list && keeps_place(rank);
    if (!stays) unlist();
    rank_ = rank;
    const bool needs_differ = std::exchange(own_, needs) != needs;
    if (!stays) return list.insert(*this);
    if (needs_differ) AskingList<W>::sum_upwards(this);
  }
  void unlist() {
    if (list_ != nullptr) list_->erase(*this);
  }
  /// The order of those that are listed must stay as it is.
  void set_tie(std::uint64_t tie) { rank_.tie = tie; }

 private:
  friend AskingList<W>;
  static constexpr std::size_t kBefore = 0;
  static constexpr std::size_t kAfter = 1;

  Listed* outermost(std::size_t side) {
    Listed* each = this;
    while (each->below_[side] != nullptr) each = each->below_[side];
    return each;
  }

  [[nodiscard]] Listed* neighbour(std::size_t side) const {
    if (below_[side] != nullptr) return below_[side]->outermost(1 - side);
    const Listed* each = this;
    while (each->above_ != nullptr && each->above_->below_[side] == each) each = each->above_;
    return each->above_;
  }

  [[nodiscard]] bool keeps_place(const Rank<W>& rank) const {
    if (rank.key == rank_.key) return true;
    const bool rises = rank.precedes(rank_);
    const Listed* const other = neighbour(rises ? kBefore : kAfter);
    return other == nullptr || other->rank_.precedes(rank) == rises;
  }

  Rank<W> rank_;
  std::array<Listed*, 2> below_{};  ///< By side.
  Needs<W> all_;                    ///< Of it and all below it.
  Needs<W> own_;
  Listed* above_ = nullptr;
  AskingList<W>* list_ = nullptr;
  std::uint32_t height_ = 0;  ///< None below it has more.
};

/// A search tree whose nodes know the needs of all below them, so that the first member that can use a host is found
/// without a look at the thousands that cannot. Heights that are drawn at random keep it balanced, as in any treap, and
/// bear on no result.
template <std::size_t W>
class AskingList {
 public:
  using Member = Listed<W>;

  [[nodiscard]] bool empty() const { return top_ == nullptr; }
  [[nodiscard]] Needs<W> needs() const { return empty() ? Needs<W>::of_nobody() : top_->all_; }

  /// Offers `takes` the members whose needs `may_be_met`, in order, and returns the first that takes, or null.
  Member* find(const auto& may_be_met, const auto& takes) const { return find_below(top_, may_be_met, takes); }

  /// The first whose needs are `wanted`, or null.
  [[nodiscard]] Member* first(const auto& wanted) const { return find_below(top_, wanted, kAny); }
  /// The same after that one.
  [[nodiscard]] static Member* next(const Member& member, const auto& wanted) {
    Member* found = find_below(member.below_[Member::kAfter], wanted, kAny);
    for (const Member* each = &member; found == nullptr && each->above_ != nullptr; each = each->above_) {
      if (side_of(*each) == Member::kAfter) continue;
      Member* const above = each->above_;
      found = wanted(above->own_) ? above : find_below(above->below_[Member::kAfter], wanted, kAny);
    }
    return found;
  }

 private:
  friend Member;

  static Member* find_below(Member* member, const auto& may_be_met, const auto& takes) {
    for (; member != nullptr && may_be_met(member->all_); member = member->below_[Member::kAfter]) {
      if (Member* const found = find_below(member->below_[Member::kBefore], may_be_met, takes)) return found;
      if (may_be_met(member->own_) && takes(*member)) return member;
    }
    return nullptr;
  }

  static Needs<W> sum_of(const Member& member) {
    Needs<W> sum = member.own_;
    for (const Member* below : member.below_) {
      if (below != nullptr) sum.add(below->all_);
    }
    return sum;
  }

  static void sum_upwards(Member* member) {
    for (; member != nullptr; member = member->above_) {
      const Needs<W> sum = sum_of(*member);
      if (sum == member->all_) return;
      member->all_ = sum;
    }
  }

  static std::size_t side_of(const Member& member) {
    return member.above_->below_[Member::kAfter] == &member ? Member::kAfter : Member::kBefore;
  }

  Member*& link_to(const Member& member) {
    return member.above_ == nullptr ? top_ : member.above_->below_[side_of(member)];
  }

  /// It changes places with the one above it, and the order stays.
  void lift(Member& member) {
    Member& above = *member.above_;
    const std::size_t side = side_of(member);
    link_to(above) = &member;
    member.above_ = std::exchange(above.above_, &member);
    above.below_[side] = std::exchange(member.below_[1 - side], &above);
    if (above.below_[side] != nullptr) above.below_[side]->above_ = &above;
    member.all_ = above.all_;
    above.all_ = sum_of(above);
  }

  std::uint32_t draw_height() {
    draws_ = draws_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>(draws_ >> 32U);
  }

  void insert(Member& member) {
    member.list_ = this;
    member.height_ = draw_height();
    member.below_ = {};
    member.all_ = member.own_;
    Member* above = nullptr;
    Member** link = &top_;
    while (*link != nullptr) {
      above = *link;
      link = &above->below_[above->rank_.precedes(member.rank_) ? Member::kAfter : Member::kBefore];
    }
    *link = &member;
    member.above_ = above;
    sum_upwards(above);
    while (member.above_ != nullptr && member.above_->height_ < member.height_) lift(member);
  }

  void erase(Member& member) {
    const auto& [before, after] = member.below_;
    while (before != nullptr && after != nullptr) lift(before->height_ > after->height_ ? *before : *after);
    Member* const heir = before != nullptr ? before : after;
    link_to(member) = heir;
    if (heir != nullptr) heir->above_ = member.above_;
    sum_upwards(member.above_);
    member.list_ = nullptr;
  }

  Member* top_ = nullptr;
  std::uint64_t draws_ = 0;
};

}  // namespace headroom::fair
