#include "sim/capacity/preemption/round.h"

#include <unordered_map>

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

bool helps(const Calculator& calculator, const Amount& size, const Amount& wanted, bool conservative) {
  if (conservative) return calculator.all_positive(wanted);
  return calculator.any_positive(low(size, wanted));
}

}  // namespace

void Round::begin() {
  ++number_;
  chosen_in_.resize(state.hosts.size() + state.containers.size());
  rules = {state.calculator, state.totals.cluster, state.settings.preemption.dead_zone,
           state.settings.preemption.damping};
  budget = state.calculator.scale(state.totals.cluster, state.settings.preemption.per_round);
  choices.clear();
  dropped.clear();
}

void Round::plan(PlanOptions options) {
  for (Table& table : snapshot.tables) make_plan(table, rules, budget, options);
}

std::size_t Round::slot(const Container& container) const {
  return container.task == kNone ? container.host : state.hosts.size() + container.task;
}

bool Round::is_chosen(const Container& container) const { return chosen_in_[slot(container)] == number_; }

void Round::choose(const Container& container, PreemptionRule rule) {
  chosen_in_[slot(container)] = number_;
  choices.push_back({&container, rule, container.request->app->queue, state.hosts[container.host].partition});
}

bool Round::take(const Container& container, Wanted& wanted, bool conservative, PreemptionRule rule) {
  const Amount& size = container.request->size;
  Amount& here = wanted[state.hosts[container.host].partition];
  if (!state.hosts[container.host].up) return false;  // Nobody could use the room on a closed host.
  if (is_chosen(container) || !state.calculator.fits(size, budget)) return false;
  if (!helps(state.calculator, size, here, conservative)) return false;
  choose(container, rule);
  here -= size;
  budget -= size;
  return true;
}

void Round::credit() {
  for (const Choice& choice : by_job(choices)) {
    const Amount& size = choice.victim->request->size;
    const Amount& total = state.totals.partitions[state.hosts[choice.victim->host].partition];
    Amount& target = snapshot.row_of(state, *choice.victim).target;
    // A remainder of one container or less is never cleared.
    if (state.calculator.compare(total, target, size) > 0) target -= size;
    target = state.calculator.max(total, target, {});
  }
}

std::vector<Choice> Round::by_job(std::span<const Choice> choices) {
  std::unordered_map<const App*, std::size_t> turn;
  for (const Choice& choice : choices) turn.try_emplace(choice.victim->request->app, turn.size());
  std::vector<Choice> grouped(choices.begin(), choices.end());
  const auto turn_of = [&](const Choice& choice) { return turn[choice.victim->request->app]; };
  if (!std::ranges::is_sorted(grouped, {}, turn_of)) std::ranges::stable_sort(grouped, {}, turn_of);
  return grouped;
}

std::vector<const Container*> Round::containers_on(HostId host) const {
  std::vector<const Container*> found;
  for (TaskId task = state.engine.first_task_on(host); task != kNone; task = state.engine.task(task).on_host.after) {
    found.push_back(&state.containers[task]);
  }
  return found;
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
