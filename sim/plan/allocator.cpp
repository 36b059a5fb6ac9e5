#include "sim/plan/allocator.h"

#include <utility>

namespace headroom::plan {

void Allocator::schedule() {
  const auto due = [&] { return reclaim.next_due() <= state.engine.now(); };
  if (!changed && !due()) return;
  // An owner whose victims have left by themselves keeps that room. Other free room may make a kill needless.
  while (due() && reclaim.claims().first().victims.empty()) reclaim.settle_first();
  allocate();
  do {
    if (due()) {
      while (due()) reclaim.settle_first();
      allocate();
    }
    reclaim.give_notice();
  } while (due());
  changed = false;
}

/// The leaf's first line that has not failed in this pass. Room only shrinks in a pass, so what failed would again.
Line* Allocator::first_line(const Node& leaf) const {
  for (const auto& [rank, line] : leaf.waiting) {
    if (line->failed_in != pass_) return line;
  }
  return nullptr;
}

/// A start can end a claim, and so free room that the claim kept.
void Allocator::allocate() {
  std::size_t claims = 0;
  do {
    claims = reclaim.claims().size();
    pass();
  } while (reclaim.claims().size() < claims);
}

void Allocator::pass() {
  if (state.demanding().empty() || !state.hosts.may_fit(state.smallest())) return;
  ++pass_;
  lines_.clear();
  for (const Node* leaf : state.demanding()) lines_.push_back(first_line(*leaf));
  do {
    std::erase_if(lines_, [&](const Line* line) { return state.pools.is_full_for(*line->leaf); });
    if (lines_.empty() || !serve_until_saturated()) return;
    lines_.clear();
    sorter_.collect(lines_);
  } while (state.hosts.may_fit(state.smallest()));
}

/// False if every leaf is blocked first, or no host has room.
bool Allocator::serve_until_saturated() {
  const Metrics saturated = state.saturated();
  sorter_.begin(lines_, kActual, saturated);
  bool started = false;
  while (Line* line = sorter_.next()) {
    const Node& leaf = *line->leaf;
    if (!state.try_start(*line)) {
      if (std::exchange(started, false) && !state.hosts.may_fit(state.smallest())) return false;
      sorter_.update(leaf, next_line_after_failure(*line));
      continue;
    }
    started = true;
    if (!line->claims.empty()) reclaim.review(*line);
    state.engine.let_jobs_react();
    sorter_.update(leaf, first_line(leaf));
    if ((state.saturated() & ~saturated) != 0) return true;
  }
  return false;
}

Line* Allocator::next_line_after_failure(Line& line) {
  line.failed_in = pass_;
  const Node& leaf = *line.leaf;
  if (state.pools.is_full_for(leaf) || !state.hosts.may_fit(leaf.smallest)) return nullptr;
  for (auto next = leaf.waiting.from(line.requests.begin()->first); next != leaf.waiting.end(); ++next) {
    Line& later = *next->item;
    if (later.failed_in == pass_) continue;
    // One that would leave the leaf first in the order, only to fail too, need not be offered.
    if (!state.is_cramped(later) || !sorter_.orders_alike(line, later)) return &later;
    later.failed_in = pass_;
  }
  return nullptr;
}

}  // namespace headroom::plan
