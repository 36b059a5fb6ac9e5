#include <deque>
#include <map>
#include <ranges>

#include "sim/capacity/preemption/leaf_plan.h"
#include "sim/capacity/preemption/selectors.h"

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

class WithinQueueSelector {
 public:
  explicit WithinQueueSelector(Round& round)
      : round_(round), state_(round.state), settings_(state_.settings.preemption) {}

  void run() {
    for (PartitionId partition = 0; partition < state_.partitions(); ++partition) {
      for (const QueueId queue : round_.snapshot.tables[partition].needy) plan(state_.nodes[queue], partition);
    }
    credit();
    for (const LeafPlan& plan : plans_) {
      if (!plan.leaf.queue->preemption_within_disabled) take(plan);
    }
  }

 private:
  void plan(const Node& node, PartitionId partition) {
    if (node.leaf == nullptr || node.admitted <= 1) return;
    if (state_.used_capacity(node.in[partition]).of_guarantee < settings_.within_queue.threshold) return;
    by_leaf_[{node.leaf.get(), partition}] = &plans_.emplace_back(round_, *node.leaf, partition);
  }

  /// The plan for the container's leaf in its host's partition, if there is one.
  [[nodiscard]] LeafPlan* plan_of(const Container& container) const {
    const auto found = by_leaf_.find({container.request->app->leaf, state_.hosts[container.host].partition});
    return found == by_leaf_.end() ? nullptr : found->second;
  }

  /// What other selectors have chosen lowers every job's gift, whichever job it was taken from.
  void credit() {
    round_.credit();
    for (const Choice& choice : Round::by_job(round_.choices)) {
      LeafPlan* plan = plan_of(*choice.victim);
      if (plan == nullptr) continue;
      const Amount& size = choice.victim->request->size;
      for (LeafPlan::JobPlan* job : plan->line) {
        if (state_.calculator.compare(state_.totals.partitions[plan->partition], job->give, size) > 0)
          job->give -= size;
      }
    }
  }

  /// The gifts are summed, so one job can lose them all.
  void take(const LeafPlan& plan) {
    Wanted wanted(state_);
    for (const LeafPlan::JobPlan* job : plan.line) wanted[plan.partition] += job->give;
    std::map<const User*, Amount> kept;
    for (const LeafPlan::JobPlan* job : plan.line | std::views::reverse) {
      if (job->give.is_zero()) continue;
      const User* user = job->app->user;
      take_from(*job->app, wanted, kept.try_emplace(user, user->in[plan.partition].used).first->second);
    }
  }

  void take_from(const App& app, Wanted& wanted, Amount& kept) {
    round_.each_victim(app, [&](const Container& container) {
      if (wanted.met()) return false;
      if (container.request->is_master() || round_.is_chosen(container)) return true;
      const Amount& size = container.request->size;
      const LeafPlan* plan = settings_.within_queue.user_first ? plan_of(container) : nullptr;
      if (plan != nullptr && state_.compare(kept - size, plan->whole_limit(*app.user)) <= 0) return false;
      if (round_.take(container, wanted, settings_.within_queue.conservative, PreemptionRule::kWithinQueue))
        kept -= size;
      return true;
    });
  }

  Round& round_;
  const State& state_;
  const PreemptionSettings& settings_;
  std::deque<LeafPlan> plans_;
  std::map<std::pair<const Leaf*, PartitionId>, LeafPlan*> by_leaf_;
};

}  // namespace

void select_within_queues(Round& round) { WithinQueueSelector(round).run(); }

}  // namespace headroom::capacity::HEADROOM_WIDTH
