#include "sim/capacity/gate.h"

#include "sim/capacity/activation.h"
#include "sim/capacity/user_limit.h"

namespace headroom::capacity::HEADROOM_WIDTH {

std::optional<Gate::Full> Gate::obstacle(const App& app) const {
  if (admitted_[app.user->name] >= app.user->parallel_apps) return Full{kNone, app.user->parallel_apps};
  for (const Node* node = app.leaf->node; node != nullptr; node = node->parent) {
    if (node->admitted >= node->queue->parallel_apps) return Full{node->id, node->queue->parallel_apps};
  }
  return std::nullopt;
}

void Gate::enter(App& app) {
  come_to_know(*app.leaf, *app.user);
  ++state_.changes;
  const std::optional<Full> full = obstacle(app);
  if (!full) return admit(app);
  app.phase = App::Phase::kHeld;
  ++app.leaf->held;
  Party& party = parties_[app.user];
  party.push_back(&app);
  if (party.size() == 1) park(party, *full);
}

void Gate::leave(App& app) {
  count(app, -1);
  deactivate(state_, app);
  while (const Parked* freed = oldest_freed_by(app)) let_in(*parked_.extract(*freed).value().party);
}

void Gate::admit(App& app) {
  count(app, 1);
  await_activation(state_, app);
}

void Gate::count(const App& app, std::int32_t jobs) {
  admitted_[app.user->name] += jobs;
  for (Node* node = app.leaf->node; node != nullptr; node = node->parent) node->admitted += jobs;
}

void Gate::park(Party& party, const Full& full) {
  const App& first = *party.front();
  const Limit limit{full.queue, full.queue == kNone ? first.user->name : kNone};
  parked_.insert({limit, first.started, &party});
}

/// Admits the party's first attempt, unless another limit stops it.
void Gate::let_in(Party& party) {
  App& app = *party.front();
  if (const std::optional<Full> full = obstacle(app)) return park(party, *full);
  party.pop_front();
  --app.leaf->held;
  admit(app);
  if (party.empty()) {
    parties_.erase(app.user);
  } else {
    park(party, obstacle(app).value());  // It has taken the one place that was freed.
  }
}

/// Of those behind the limits that the job counted towards, as far as these still have room. Null if there is none.
const Gate::Parked* Gate::oldest_freed_by(const App& ended) const {
  const Parked* oldest = nullptr;
  const auto look_behind = [&](const Limit& limit) {
    const auto first = parked_.lower_bound({limit});
    if (first == parked_.end() || first->limit != limit) return;
    if (oldest == nullptr || first->started < oldest->started) oldest = &*first;
  };
  if (admitted_[ended.user->name] < ended.user->parallel_apps) look_behind({kNone, ended.user->name});
  for (const Node* node = ended.leaf->node; node != nullptr; node = node->parent) {
    if (node->admitted < node->queue->parallel_apps) look_behind({node->id, kNone});
  }
  return oldest;
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
