#include "sim/capacity/preemption/monitor.h"

#include <utility>

#include "sim/capacity/containers.h"
#include "sim/capacity/job_order.h"
#include "sim/capacity/preemption/selectors.h"

namespace headroom::capacity::HEADROOM_WIDTH {

Monitor::Monitor(State& state)
    : state_(state), settings_(state.settings.preemption), round_(state, snapshot_), log_(state, snapshot_) {
  if (settings_.enabled && (settings_.queue_priority.enabled || settings_.for_reservations)) state.engine.track_hosts();
}

/// With no change since a round began, the next one decides the same, unless a reservation has come of age.
bool Monitor::has_work() const {
  return state_.exhaustive || state_.changes != changes_seen_ || (!round_.choices.empty() && !settings_.observe_only) ||
         watches_reservations();
}

bool Monitor::watches_reservations() const {
  return settings_.queue_priority.enabled &&
         std::ranges::any_of(state_.root->in, [](const Usage& usage) { return !usage.reserved.is_zero(); });
}

Time Monitor::next_wake() const { return settings_.enabled && (has_work() || giving_back_) ? next_round_ : kNever; }

void Monitor::run() {
  const Time now = state_.engine.now();
  if (!settings_.enabled || now < next_round_) return;
  next_round_ = round_up(now + 1, settings_.interval);
  if (now % settings_.interval != 0) return;
  if (!has_work()) {
    if (giving_back_) state_.engine.recorder().round(now, {});
    return;
  }
  changes_seen_ = state_.changes;
  decide();
  if (!settings_.observe_only) carry_out();
  state_.engine.let_jobs_react();
}

/// Whether a plan could choose anything, or show anything to a recorder.
bool Monitor::needs_plan() const {
  if (state_.exhaustive || settings_.within_queue.enabled || watches_reservations()) return true;
  if (state_.engine.recorder().wants_rounds()) {
    return snapshot_.any_row([&](const Row& row) { return !state_.calculator.fits(row.used, row.guarantee); });
  }
  return snapshot_.any_row(
      [&](const Row& row) { return row.children.empty() && !row.is_protected && !in_dead_zone(row, round_.rules); });
}

void Monitor::decide() {
  round_.begin();
  giving_back_ = false;
  begin_snapshot(state_, snapshot_);
  for (Node* node : snapshot_.leaves) {
    if (abandons_round(*node->queue)) {
      report_abandoned(*node->queue);
      break;
    }
    if (node->leaf != nullptr && !node->queue->preemption_disabled) refresh_fair_keys(*node->leaf);
  }
  if (!needs_plan()) return;
  finish_snapshot(state_, snapshot_);
  select();
  if (!state_.engine.recorder().wants_rounds()) return;
  giving_back_ = snapshot_.any_row([](const Row& row) { return !positive(row.excess).is_zero(); });
  if (giving_back_) log_.record();
}

void Monitor::select() {
  if (watches_reservations()) select_by_queue_priority(round_, state_);
  if (settings_.for_reservations) select_for_reservations(round_);
  if (!select_between_queues(round_, {.gross = settings_.gross}, PreemptionRule::kBetweenQueues)) {
    round_.choices.clear();
    return;
  }
  if (settings_.balance.enabled) select_between_queues(round_, {.past_guarantee = true}, PreemptionRule::kBalance);
  if (settings_.within_queue.enabled) select_within_queues(round_);
}

void Monitor::report_abandoned(const Queue& queue) {
  if (std::exchange(reported_abandoned_, true)) return;
  state_.engine.note("Nothing was preempted while " + queue.path +
                     " had no children: Hadoop abandons every round until each queue that creates children has one.");
}

void Monitor::carry_out() {
  for (const Choice& reservation : round_.dropped) {
    if (reservation.victim->request == nullptr) continue;
    record_reservation(*reservation.victim, reservation.rule, PreemptionAction::kKilled);
    drop_reservation(state_, reservation.victim->host);
  }
  std::erase_if(round_.choices, [](const Choice& choice) { return choice.victim->request == nullptr; });
  for (auto first = round_.choices.begin(); first != round_.choices.end();) {
    const auto last =
        std::find_if(first, round_.choices.end(), [&](const Choice& each) { return each.rule != first->rule; });
    for (const Choice& choice : Round::by_job({first, last})) warn_or_kill(choice);
    first = last;
  }
}

void Monitor::warn_or_kill(const Choice& choice) {
  const Time now = state_.engine.now();
  const bool reservation = choice.victim->task == kNone;
  Container& victim =
      reservation ? state_.hosts[choice.victim->host].reservation : state_.containers[choice.victim->task];
  if (!reservation && state_.engine.task(victim.task).ticket == 0) return;  // It has just died with its gang.
  const Time wait = choice.rule == PreemptionRule::kBalance ? settings_.balance.wait : settings_.wait;
  // Every round, skipped or not, forgets the warnings that are older than twice the general wait.
  if (victim.warned == kNever || victim.warned + 2 * settings_.wait < now - settings_.interval) {
    victim.warned = now;
    if (reservation) {
      record_reservation(victim, choice.rule, PreemptionAction::kWarned);
    } else {
      state_.engine.warn(victim.task, choice.rule);
    }
  } else if (victim.warned + wait <= now) {
    if (reservation) {
      record_reservation(victim, choice.rule, PreemptionAction::kKilled);
      drop_reservation(state_, victim.host);
    } else {
      state_.engine.preempt(victim.task, choice.rule);
    }
  }
}

void Monitor::record_reservation(const Container& reservation, PreemptionRule rule, PreemptionAction action) {
  const Request& request = *reservation.request;
  state_.engine.recorder().preemption({state_.engine.now(), kNever, request.app->job, request.stage, reservation.host,
                                       request.app->queue, rule, action, 0});
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
