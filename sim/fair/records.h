#pragma once

// What the Fair Scheduler remembers of jobs, queues and hosts, beyond what every YARN scheduler does.

#include <boost/intrusive/set.hpp>

#include "sim/fair/asking_list.h"
#include "sim/fair/config/queue.h"
#include "sim/fair/shares.h"
#include "sim/yarn/records.h"

namespace headroom::fair {

using yarn::Phase;

template <std::size_t W>
struct App;
template <std::size_t W>
struct QueueState;
template <std::size_t W>
struct State;

template <std::size_t W>
struct Records {
  static constexpr std::size_t kWidth = W;
  using Request = yarn::Request<Records>;
  using App = fair::App<W>;
  using State = fair::State<W>;
};

template <std::size_t W>
using Request = yarn::Request<Records<W>>;
template <std::size_t W>
using Container = yarn::Container<Records<W>>;
template <std::size_t W>
using HostState = yarn::HostState<Records<W>>;

using RunnableHook = boost::intrusive::set_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>>;

/// FSAppAttempt. A job that waits for a limit on running jobs is `kHeld`, and any other `kActive`.
template <std::size_t W>
struct App : yarn::App<Records<W>>, Listed<W>, RunnableHook {
  friend bool operator<(const App& one, const App& other) { return one.started < other.started; }

  QueueState<W>* leaf = nullptr;
  Amount<W> used;
  Amount<W> pending;
  // As the last update left them.
  Amount<W> demand;
  Amount<W> own_share;  ///< Only under `fifo`. See State::share_of.
  float weight = 1;
  std::uint64_t first_update = 0;  ///< The number of the first update that finds it runnable.

  bool lives = false;
  bool awaits_master = false;
  std::int32_t reserved_hosts = 0;

  // For preemption.
  Amount<W> marked;  ///< Its containers that are to be killed.
  Amount<W> fair_debt;
  Amount<W> minimum_debt;
  Time served_at = 0;
  Time next_check = 0;

  // Headroom's own.
  bool needs_listing = false;
  bool needs_update = false;
};

/// FSQueue.
template <std::size_t W>
struct QueueState : Listed<W> {
  [[nodiscard]] Needs<W> listed_needs() const {
    Needs<W> needs = asking.needs();
    if (!starting.empty()) needs.add(starting.needs());
    return needs;
  }
  /// Whether one of the jobs with these needs, in one of its lists, might reserve a host.
  [[nodiscard]] bool lets_reserve(const Needs<W>& needs) const { return needs.reserves_above < per_weight_size; }

  // What an update reads for each of thousands of siblings lies together.
  QueueId id = 0;
  std::uint32_t kind = 0;  ///< Among its parent's `kinds`.
  /// It is a leaf whose jobs all get the same share.
  bool shares_equally = false;
  Order order = Order::kFair;
  bool was_active = false;         ///< It had a runnable job when its parent last divided.
  bool needs_dividing = false;     ///< Its share, or who shares it, has changed since the last update.
  bool leads_to_dividing = false;  ///< That holds for it or for a queue below it.
  bool needs_listing = false;
  // These three are as the last update left them.
  Amount<W> share;
  std::array<double, W> per_weight{};      ///< A job's share is this times its weight.
  double per_weight_size = 0;              ///< As `size_of` measures it, or a little more.
  double reserves_above = kNeverReserves;  ///< Of the needs in its lists, when it was last listed.
  boost::intrusive::set<App<W>> runnable;  ///< A leaf's, oldest first.

  const Queue* config = nullptr;
  QueueState* parent = nullptr;
  /// The children that ask for something, or a leaf's runnable jobs that do and whose demand is not their use.
  AskingList<W> asking;
  AskingList<W> starting;  ///< The same of the jobs whose masters have yet to start, which are not in `asking`.
  Amount<W> minimum;
  Amount<W> maximum;
  Amount<W> used;           ///< Containers only.
  Amount<W> demand;         ///< As the last update left it.
  Amount<W> demand_below;   ///< The sum of its children's, or of its jobs'.
  std::int32_t jobs = 0;    ///< In its subtree, runnable or not.
  bool is_limited = false;  ///< It or an ancestor has a maximum.

  // Of a leaf.
  Amount<W> masters;
  JobWeights weights;  ///< Only under `sizebasedweight`.
  Time served_at = 0;
  std::int32_t minimum_debtors = 0;  ///< Its jobs that are owed something towards its minimum.

  // Of a parent.
  bool order_may_cycle = false;
  std::vector<QueueState*> children;     ///< By name.
  std::vector<QueueState*> to_divide;    ///< The children that lead to dividing.
  std::vector<const QueueState*> kinds;  ///< One child for each weight, minimum and maximum that its children have.
};

/// Room on a host that preemption is making for a job. FSSchedulerNode.resourcesPreemptedForApp.
template <std::size_t W>
struct Claim {
  App<W>* app;
  std::uint64_t attempt;
  Amount<W> amount;

  [[nodiscard]] bool has_ended() const { return !app->lives || app->started != attempt; }
};

}  // namespace headroom::fair
