#pragma once

#include <optional>
#include <vector>

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

struct Proposal {
  enum class Kind : std::uint8_t { kStart, kSwap, kReserve, kGang };

  Request* request = nullptr;  ///< Null if there is no proposal.
  Kind kind = Kind::kStart;
  Pass pass = kOwnPass;
  Amount user_limit;
};

/// What a walk learnt about the walks that other hosts of its partition would have, so that they can be skipped.
struct WalkNotes {
  /// A request that limits let through, and that the host then decided on.
  struct Candidate {
    const Amount* size;
    bool needs_free;  ///< Otherwise the host need only be large enough.
    bool proposed;
  };

  std::vector<Candidate> candidates;
  bool pruned = false;                                ///< Most notes are never read, so that waits until they are.
  Tick growth = kNoTick;                              ///< When the first request that may not grow comes to.
  std::vector<std::pair<Leaf*, Amount>> seen_limits;  ///< Only with several partitions.
  const Request* blocked = nullptr;                   ///< The first that held back its leaf.
  const Request* failed = nullptr;                    ///< That of a proposal that could not be committed.

  /// Whether a walk for this host could end otherwise.
  bool would_differ(const State& state, const HostState& host);

 private:
  void prune(const State& state);
};

/// Goes down the tree for one host, to the first request that it could serve.
class Walk {
 public:
  explicit Walk(State& state) : state_(state) {}

  /// Tries the own pass, then the borrowing pass. The answer is good until the next call.
  const Proposal& propose(HostId host, WalkNotes& notes);

 private:
  /// How a queue or a job answers. A blocked or paused leaf serves no later job, and a blocked one keeps its room.
  enum class Result : std::uint8_t { kNothing, kPaused, kBlocked, kProposed };

  bool run_pass(Pass pass);
  Result visit(Usage& usage, const Amount& given, Amount& blocked);
  [[nodiscard]] bool is_shut_out(const Usage& usage, const Amount& given) const;
  Result visit_children(Usage& parent, const Amount& given, Amount& blocked);
  Result visit_leaf(Usage& usage, const Amount& given, const Amount& limit);
  Result visit_full_leaf(Usage& usage, const Amount& given, const Amount& limit);
  [[nodiscard]] bool may_bind(const Amount& headroom) const {
    return !state_.calculator.fits(state_.maximum_allocation, headroom);
  }
  bool pass_over_lull(const Leaf& leaf, const Amount& headroom);
  void note_lull(Leaf& leaf, const Amount& headroom, std::size_t first_candidate);
  const Amount& look_at_limits(Leaf& leaf, const Amount& given);
  Result visit_job(App& app, const Amount& base_limit, const Amount& headroom);
  Request* first_request(const App& app);
  Result try_request(Request& request, const Amount& headroom, const Amount& over);
  Result try_gang(Request& gang, const Amount& headroom);
  bool has_hosts(const Request& gang);
  bool try_host(Request& request, const Amount& headroom, const Amount& over);
  bool may_grow(Request& request);

  State& state_;
  const HostState* host_ = nullptr;
  PartitionId partition_ = kDefaultPartition;
  Pass pass_ = kOwnPass;
  WalkNotes* notes_ = nullptr;
  std::uint64_t number_ = 0;  ///< Counts passes.
  Tick leaf_growth_;          ///< As WalkNotes::growth, but of the leaf that is being visited.
  bool leaf_has_gang_ = false;
  Proposal proposal_;
  Request* spare_gang_ = nullptr;  ///< The first that fits but is past its share. It starts if nothing else would.
  bool gang_waits_ = false;        ///< One within its share does, so no room is spare.
  std::vector<const Request*> homeless_;  ///< Gangs that may lie anywhere, and for which the hosts had no room.
};

/// Carries out a proposal if it passes the last checks, which look at each resource type by itself.
bool commit(State& state, const Proposal& proposal, HostId host);

}  // namespace headroom::capacity::HEADROOM_WIDTH
