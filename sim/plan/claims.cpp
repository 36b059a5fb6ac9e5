#include "sim/plan/claims.h"

#include <utility>

namespace headroom::plan {
namespace {

/// Shares in several metrics can chase each other in a circle, so only so many rounds follow one change in demand.
constexpr int kMostRounds = 10;

/// In a plan with more hosts, owners pause after searches in vain: so long for each host or leaf that they tried.
constexpr std::ptrdiff_t kHostsOfSmallPlan = 32;
constexpr Time kPauseForEffort = kSecond / 20;
constexpr Time kLongestPause = 5 * kMinute;

/// So many times in an interval, new work need not wait for the rebalance.
constexpr int kArrivalsServedAtOnce = 4;
/// A rebalance ends once it has tried so many hosts and leaves in vain, and the next goes on from there.
constexpr std::int64_t kEffortOfRebalance = 128;

constexpr Marks kLacksReclaims = 1;
constexpr Marks kMayClaimShare = 2;

/// A leaf reclaims a share only for its first unit that has no reclaim yet.
RequestGroup* first_claimant(const Consumer& leaf) {
  const auto* entry = std::ranges::find_if(leaf.waiting, [](const auto& each) { return each.item->lacks_reclaims(); });
  return entry == leaf.waiting.end() ? nullptr : entry->item;
}

}  // namespace

struct Claims::Owners {
  static Marks wanted(bool /*in_reserve*/) { return kLacksReclaims; }
  [[nodiscard]] RequestGroup* choose(const Consumer& leaf, bool /*in_reserve*/) const {
    for (const auto& [rank, group] : leaf.waiting) {
      if (claims.is_hopeful_owner(*group)) return group;
    }
    return nullptr;
  }

  Claims& claims;
};

struct Claims::Sharers {
  static Marks wanted(bool /*in_reserve*/) { return kMayClaimShare; }
  static RequestGroup* choose(const Consumer& leaf, bool /*in_reserve*/) { return first_claimant(leaf); }
};

Claims::Claims(State& state, Reclaimer& reclaimer, std::size_t consumers)
    : state_(state),
      reclaimer_(reclaimer),
      order_(state.pools, consumers, kProjected),
      is_large_(state.plan.rebalance_interval > 0 &&
                std::ranges::distance(state.plan.groups | std::views::join) > kHostsOfSmallPlan),
      has_failed_(consumers) {}

Time Claims::next_rebalance() const {
  return (unbalanced_ || !failed_leaves_.empty()) && rounds_ < kMostRounds && state_.has_waiting() ? interval_end_
                                                                                                   : kNever;
}

Time Claims::next_search_of_owners() const {
  return owners_have_news_ && state_.pools.has_owners() && state_.has_waiting() ? owners_resume_ : kNever;
}

void Claims::terms_changed() {
  demand_changed();
  owners_resume_ = interval_end_ = 0;
}

void Claims::work_arrived(const Consumer& leaf) {
  if (arrivals_.empty() || arrivals_.back() != &leaf) arrivals_.push_back(&leaf);
}

void Claims::make() {
  const std::uint64_t made_before = reclaimer_.reclaims().made();
  reclaimer_.begin_round();
  state_.shares_settled = rounds_ >= kMostRounds;
  if (state_.has_waiting()) {
    if (state_.pools.has_owners()) reclaim_what_is_owned();
    reclaim_shares();
  }
  changed_leaves_.clear();
  arrivals_.clear();
  if (reclaimer_.reclaims().made() > made_before) ++rounds_;
}

void Claims::refresh_order() {
  if (state_.exhaustive) state_.pools.note_all_changed();
  state_.pools.changed_claims.take([&](const Consumer& consumer) {
    Marks marks = order_.marks_below(consumer);
    if (first_claimant(consumer) != nullptr) marks = kLacksReclaims | (has_failed_[consumer.id] ? 0 : kMayClaimShare);
    order_.update(consumer, marks);
  });
}

// Owners.

/// During a pause, only the leaves that have changed look, and only for what has not failed.
void Claims::reclaim_what_is_owned() {
  const Time now = state_.engine.now();
  if (now < owners_resume_) {
    for (const Consumer* leaf : changed_leaves_) {
      while (RequestGroup* group = Owners{*this}.choose(*leaf, false)) claim_as_owner(*group);
    }
    return;
  }
  owners_have_news_ = false;
  ++owners_search_;
  failed_claims_.clear();
  Owners search{*this};
  refresh_order();
  while (RequestGroup* group = order_.first(state_.pools.top(), search, rank_of_tier(kBorrowerTier))) {
    claim_as_owner(*group);
    refresh_order();
  }
  if (is_large_) owners_resume_ = now + std::min(std::exchange(owners_effort_, 0) * kPauseForEffort, kLongestPause);
}

bool Claims::is_hopeful_owner(RequestGroup& group) {
  if (group.claim_failed_in == owners_search_ || !group.lacks_reclaims() || !reclaimer_.is_owner(group)) return false;
  if (failed_claims_.empty() || !failed_claims_.contains(kind_of_claim(group))) return true;
  group.claim_failed_in = owners_search_;
  ++owners_effort_;
  return false;
}

void Claims::claim_as_owner(RequestGroup& group) {
  const std::int64_t effort = reclaimer_.effort();
  if (reclaimer_.reclaim(group)) return;
  group.claim_failed_in = owners_search_;
  if (!is_large_) return;
  owners_effort_ += reclaimer_.effort() - effort;
  failed_claims_.insert(kind_of_claim(group));
}

/// Siblings that own an amount have the same borrowers to take from, so one search for a shape does for all of them.
std::pair<const Consumer*, const Shape*> Claims::kind_of_claim(const RequestGroup& group) const {
  const Consumer& leaf = *group.leaf;
  const std::optional<Obstacle> obstacle = state_.pools.obstacle(leaf, kProjected, *group.shape, 1);
  const bool is_usual = !leaf.has_own_hosts && !leaf.is_exclusive() && !group.shape->is_master &&
                        (!obstacle || obstacle->consumer->depth == 0) && leaf.changed_at == 0;
  return {is_usual && state_.pools.covers(leaf, kProjected, *group.shape, 1) ? leaf.parent : &leaf, group.shape};
}

// Shares.

void Claims::reclaim_shares() {
  const Time now = state_.engine.now();
  if (next_rebalance() <= now) {
    interval_end_ = now + state_.plan.rebalance_interval;
    arrivals_served_ = 0;
    return rebalance();
  }
  if (arrivals_served_ == kArrivalsServedAtOnce) return;
  std::erase_if(arrivals_, [](const Consumer* leaf) { return first_claimant(*leaf) == nullptr; });
  if (arrivals_.empty()) return;
  ++arrivals_served_;
  if (arrivals_.size() > 1) return rebalance();  // They take turns.
  RequestGroup* group = first_claimant(*arrivals_.front());
  while (group != nullptr && reclaimer_.reclaim_share(*group)) group = first_claimant(*arrivals_.front());
}

void Claims::rebalance() {
  if (failed_leaves_.empty()) unbalanced_ = false;
  std::int64_t in_vain = 0;
  for (Sharers search;;) {
    refresh_order();
    RequestGroup* group = order_.first(state_.pools.top(), search);
    if (group == nullptr) break;
    if (in_vain >= kEffortOfRebalance && state_.plan.rebalance_interval > 0) return;
    const std::int64_t effort = reclaimer_.effort();
    if (reclaimer_.reclaim_share(*group)) continue;
    in_vain += reclaimer_.effort() - effort;
    set_failed(*failed_leaves_.emplace_back(group->leaf), true);
  }
  for (const Consumer* leaf : std::exchange(failed_leaves_, {})) set_failed(*leaf, false);
}

void Claims::set_failed(const Consumer& leaf, bool failed) {
  has_failed_[leaf.id] = failed;
  state_.pools.changed_claims.add(leaf);
}

}  // namespace headroom::plan
