#include "sim/capacity/walk.h"

#include "sim/capacity/containers.h"
#include "sim/capacity/gangs.h"
#include "sim/capacity/growth.h"
#include "sim/capacity/job_order.h"
#include "sim/capacity/limits.h"
#include "sim/capacity/queue_order.h"
#include "sim/capacity/user_limit.h"

namespace headroom::capacity::HEADROOM_WIDTH {

bool WalkNotes::would_differ(const State& state, const HostState& host) {
  if (!std::exchange(pruned, true)) prune(state);
  return std::ranges::any_of(candidates, [&](const Candidate& candidate) {
    return state.calculator.fits(*candidate.size, candidate.needs_free ? host.free : host.size) != candidate.proposed;
  });
}

/// A host that suits a request suits every smaller one, so of those that were passed over only the smallest count.
void WalkNotes::prune(const State& state) {
  const auto covers = [&](const Candidate& small, const Candidate& large) {
    return !small.proposed && !large.proposed && small.needs_free == large.needs_free &&
           state.calculator.fits(*small.size, *large.size);
  };
  auto end = candidates.begin();
  for (const Candidate next : candidates) {
    if (std::any_of(candidates.begin(), end, [&](const Candidate& kept) { return covers(kept, next); })) continue;
    end = std::remove_if(candidates.begin(), end, [&](const Candidate& kept) { return covers(next, kept); });
    *end++ = next;
  }
  candidates.erase(end, candidates.end());
}

const Proposal& Walk::propose(HostId host, WalkNotes& notes) {
  host_ = &state_.hosts[host];
  partition_ = host_->partition;
  notes_ = &notes;
  notes.candidates.clear();
  notes.pruned = false;
  notes.seen_limits.clear();
  notes.growth = kNoTick;
  notes.blocked = notes.failed = nullptr;
  proposal_.request = nullptr;
  spare_gang_ = nullptr;
  gang_waits_ = false;
  homeless_.clear();
  if (run_pass(kOwnPass)) return proposal_;
  if (spare_gang_ != nullptr && !gang_waits_) return proposal_ = {spare_gang_, Proposal::Kind::kGang};
  if (state_.lends(partition_)) run_pass(kBorrowingPass);
  return proposal_;
}

bool Walk::run_pass(Pass pass) {
  Usage& root = state_.root->in[partition_];
  if (!has_demand(root, pass)) return false;
  pass_ = pass;
  ++number_;
  Amount blocked;
  return visit(root, state_.totals.partitions[pass == kOwnPass ? partition_ : kDefaultPartition], blocked) ==
         Result::kProposed;
}

/// Adds to `blocked` the room that a leaf below needs, which is kept from the queues after it.
Walk::Result Walk::visit(Usage& usage, const Amount& given, Amount& blocked) {
  const Amount limit = limit_in_walk(state_, usage, pass_, given);
  if (usage.leaf == nullptr) {
    return parent_has_room(state_, usage, limit) ? visit_children(usage, given, blocked) : Result::kNothing;
  }
  const Result result = visit_leaf(usage, given, limit);
  if (result == Result::kBlocked) blocked += state_.max(limit - usage.used, {});
  return result;
}

/// In a full cluster that holds for nearly every queue behind one that is blocked.
bool Walk::is_shut_out(const Usage& usage, const Amount& given) const {
  return state_.calculator.fits(given, usage.used) && usage.in_default->reserved.is_zero() && pass_ == kOwnPass;
}

[[gnu::flatten]] Walk::Result Walk::visit_children(Usage& parent, const Amount& given, Amount& blocked) {
  const Amount left = left_for_children(state_, parent, given);
  Amount own_blocked;
  for (const auto& [rank, child] : children_in_order(state_, parent, pass_)) {
    if (child->leaf != nullptr && !child->leaf->marked.empty()) refresh_fair_keys(*child->leaf);
    const Amount share = state_.down(left - own_blocked + child->used);
    if (is_shut_out(*child, share)) continue;
    if (visit(*child, share, own_blocked) == Result::kProposed) return Result::kProposed;
  }
  blocked += state_.max(own_blocked, {});
  return Result::kNothing;
}

Walk::Result Walk::visit_leaf(Usage& usage, const Amount& given, const Amount& limit) {
  Leaf& leaf = *usage.leaf;
  if (leaf.active.empty()) return Result::kNothing;
  if (state_.compare(usage.used, limit) >= 0) return visit_full_leaf(usage, given, limit);

  const Amount& base_limit = look_at_limits(leaf, given);
  const Amount headroom = limit - usage.used;
  if (pass_over_lull(leaf, headroom)) return Result::kNothing;
  leaf_growth_ = kNoTick;
  leaf_has_gang_ = false;
  const std::size_t first_candidate = notes_->candidates.size();
  std::int32_t users_left = leaf.asking_users;
  for (const auto& [rank, app] : leaf.asking) {
    if (app->user->refused_in == number_) continue;
    if (const Result result = visit_job(*app, base_limit, headroom); result != Result::kNothing) return result;
    if (app->user->refused_in == number_ && --users_left == 0) break;
  }
  note_lull(leaf, headroom, first_candidate);
  return Result::kNothing;
}

/// False if the leaf needs a visit. Otherwise it leaves the notes that one would.
bool Walk::pass_over_lull(const Leaf& leaf, const Amount& headroom) {
  const Leaf::Lull& lull = leaf.in[partition_].lull;
  if (lull.version != leaf.version() || lull.until <= state_.position) return false;
  if (may_bind(headroom)) return false;
  if (lull.smallest) {
    if (state_.calculator.fits(*lull.smallest, host_->free)) return false;
    notes_->candidates.emplace_back() = {&*lull.smallest, true, false};
  }
  notes_->growth = std::min(notes_->growth, lull.until);
  return true;
}

/// Only what hangs on the leaf alone is kept: not a gang's fate, a chance to borrow, or a request that headroom limits.
[[gnu::noinline]] void Walk::note_lull(Leaf& leaf, const Amount& headroom, std::size_t first_candidate) {
  if (leaf_has_gang_ || state_.exhaustive || !state_.lending_partitions.empty() || may_bind(headroom)) return;
  std::optional<Amount> smallest;
  for (const WalkNotes::Candidate& candidate : std::span(notes_->candidates).subspan(first_candidate)) {
    if (!candidate.needs_free) return;
    smallest = low(smallest.value_or(*candidate.size), *candidate.size);
  }
  leaf.in[partition_].lull = {leaf.version(), leaf_growth_, smallest};
}

/// A leaf at its limit goes on only as far as its jobs have reservations to give up, those that ask for nothing too.
Walk::Result Walk::visit_full_leaf(Usage& usage, const Amount& given, const Amount& limit) {
  if (usage.in_default->reserved.is_zero()) return Result::kNothing;
  Leaf& leaf = *usage.leaf;
  for (const auto& [rank, app] : leaf.active) {
    if (!has_room(state_, usage, limit, app->in[kDefaultPartition].reserved)) break;
    const Result result = visit_job(*app, look_at_limits(leaf, given), limit - usage.used);
    if (result != Result::kNothing) return result;
  }
  return Result::kNothing;
}

/// Gives the base user limit. What the leaf sees here also sets its master limit, whatever the host's partition.
const Amount& Walk::look_at_limits(Leaf& leaf, const Amount& given) {
  const Amount& base_limit = read_base_limit(state_, leaf, partition_, pass_);
  leaf.seen_limit = state_.min(leaf.maximum, given);
  if (state_.partitions() > 1) notes_->seen_limits.emplace_back(&leaf, leaf.seen_limit);
  return base_limit;
}

Walk::Result Walk::visit_job(App& app, const Amount& base_limit, const Amount& headroom) {
  proposal_.user_limit = limit_of(state_, *app.user, base_limit);
  const std::optional<Amount> over = user_overrun(state_, app, partition_, proposal_.user_limit);
  if (!over) {
    if (app.user->reservations == 0) app.user->refused_in = number_;
    return Result::kNothing;
  }
  Request* request = first_request(app);
  if (request == nullptr) return Result::kNothing;
  return request->gang ? try_gang(*request, headroom) : try_request(*request, headroom, *over);
}

/// The request that decides for the whole job: a smaller one behind it is not tried.
Request* Walk::first_request(const App& app) {
  const PartitionId served = pass_ == kOwnPass ? partition_ : kDefaultPartition;
  for (Request* request : app.asking) {
    if (request->partition == served && (state_.settings.continue_looking || may_grow(*request))) return request;
  }
  return nullptr;
}

Walk::Result Walk::try_request(Request& request, const Amount& headroom, const Amount& over) {
  const bool borrowing = pass_ == kBorrowingPass;
  if (borrowing && request.is_master() && !state_.settings.masters_may_borrow) return Result::kNothing;
  if (!fits_headroom(state_, request, partition_, headroom)) {
    if (notes_->blocked == nullptr) notes_->blocked = &request;
    return Result::kBlocked;
  }

  // A request borrows a label only after it has passed up as many chances as there are hosts.
  const std::uint32_t missed = request.missed;
  if (request.partition == kDefaultPartition && !state_.lending_partitions.empty() && missed < state_.hosts.size()) {
    ++request.missed;
  }
  const bool proposed = (!borrowing || request.missed >= state_.hosts_up) && try_host(request, headroom, over);
  if (proposed && partition_ == kDefaultPartition) request.missed = 0;
  if (request.missed != missed) ++state_.changes;
  return proposed ? Result::kProposed : Result::kNothing;
}

/// The answer is the same for every host of the partition.
Walk::Result Walk::try_gang(Request& gang, const Amount& headroom) {
  leaf_has_gang_ = true;
  if (pass_ == kBorrowingPass) return Result::kNothing;
  const Reach reach = reach_of(state_, gang);
  const bool spare = reach != Reach::kWithinGuarantee;
  const bool fits = reach != Reach::kPastUserCap && state_.calculator.fits(whole(gang), headroom) &&
                    first_past_maximum(state_, gang.app->usage[partition_], pass_, whole(gang)) == nullptr &&
                    has_hosts(gang);
  if (fits && !spare) {
    proposal_ = {&gang, Proposal::Kind::kGang};
    return Result::kProposed;
  }
  if (fits && spare_gang_ == nullptr) spare_gang_ = &gang;
  const bool only_user = holds_back_user(state_, gang, reach);
  if (!only_user && !holds_back_leaf(state_, gang, reach)) return Result::kNothing;
  if (notes_->blocked == nullptr) notes_->blocked = &gang;
  if (only_user) {
    gang.app->user->refused_in = number_;
    return Result::kNothing;
  }
  gang_waits_ |= !spare;
  return spare ? Result::kPaused : Result::kBlocked;
}

/// Where one gang finds no room, no larger one does.
bool Walk::has_hosts(const Request& gang) {
  const std::vector<Stage>& stages = state_.engine.trace().stages;
  const auto is_no_larger = [&](const Request* other) {
    return stages[other->stage].tasks <= stages[gang.stage].tasks && state_.calculator.fits(other->size, gang.size);
  };
  if (std::ranges::any_of(homeless_, is_no_larger)) return false;
  if (fits_hosts(state_, gang)) return true;
  if (stages[gang.stage].tasks_per_host == 0 && !state_.exhaustive) homeless_.push_back(&gang);
  return false;
}

bool Walk::try_host(Request& request, const Amount& headroom, const Amount& over) {
  const Calculator& calculator = state_.calculator;
  const std::optional<Amount> excess = squeeze(state_, request, headroom, over);
  const bool grows = !excess && may_grow(request);
  const bool may_swap = !request.reserved.empty() && (!excess || calculator.fits(*excess, request.size));
  if (!grows && !may_swap) return false;

  const bool fits = calculator.fits(request.size, host_->free);
  const bool proposed = fits || (grows && calculator.fits(request.size, host_->size));
  notes_->candidates.emplace_back() = {&request.size, !grows, proposed};
  if (!proposed) return false;
  proposal_.request = &request;
  proposal_.pass = pass_;
  proposal_.kind = !grows ? Proposal::Kind::kSwap : fits ? Proposal::Kind::kStart : Proposal::Kind::kReserve;
  if (!grows) read_limits_asked_for(state_, *request.app);
  return true;
}

bool Walk::may_grow(Request& request) {
  const Tick from = growth_tick(state_, request);
  if (from <= state_.position) return true;
  notes_->growth = std::min(notes_->growth, from);
  leaf_growth_ = std::min(leaf_growth_, from);
  return false;
}

[[gnu::flatten]] bool commit(State& state, const Proposal& proposal, HostId host) {
  Request& request = *proposal.request;
  if (proposal.kind == Proposal::Kind::kGang) {
    start_gang(state, request);
    return true;
  }
  const App& app = *request.app;
  const PartitionId partition = state.hosts[host].partition;
  const bool swap = proposal.kind == Proposal::Kind::kSwap;
  const Amount freed = swap ? request.size : Amount{};
  if (state.compare(app.user->in[partition].used - freed, proposal.user_limit) > 0) return false;
  if (first_past_maximum(state, app.usage[partition], proposal.pass, request.size - freed) != nullptr) {
    return false;
  }
  if (proposal.kind == Proposal::Kind::kReserve) {
    reserve(state, request, host);
  } else {
    start_container(state, request, host, swap);
  }
  return true;
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
