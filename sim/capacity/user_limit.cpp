#include "sim/capacity/user_limit.h"

#include <utility>

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

float total_weight(const std::vector<User*>& users) {
  float sum = 0;
  for (const User* user : users) sum += user->weight;
  return sum;
}

Amount divide_among(const State& state, const Amount& amount, float weight) {
  Amount each;
  if (weight == 0) return each;
  state.calculator.each_counted(
      [&](std::size_t type) { each[type] = ceiling(static_cast<float>(amount[type]) / weight); });
  return each;
}

/// What the leaf is taken to have: its guarantee, or a step more than it uses once it is past that.
Amount current_capacity(const State& state, const Leaf& leaf, PartitionId partition) {
  const Amount& total = state.totals.partitions[partition];
  const Leaf::InPartition& in = leaf.in[partition];
  const Amount consumed = state.calculator.scale_up(total, in.ratio_sum, state.rounding);
  return state.calculator.compare(total, consumed, in.floor) < 0 ? in.floor : consumed + state.step;
}

BaseLimit bound(const State& state, const Leaf& leaf, PartitionId partition, const Amount& current, const Amount& even,
                const Amount& cap) {
  const Calculator& calculator = state.calculator;
  const Amount& total = state.totals.partitions[partition];
  Amount least = calculator.scale(current, leaf.queue->minimum_user_limit_percent);
  calculator.each_counted([&](std::size_t type) { least[type] = (least[type] + 99) / 100; });
  const Amount share = calculator.max(total, even, least);
  const int against_cap = calculator.compare(total, share, cap);
  return {calculator.up(against_cap <= 0 ? share : cap, state.rounding), against_cap >= 0};
}

/// True if the entry must be worked out again, which is also when the leaf looks at who waits.
bool renew(Leaf& leaf, Leaf::CachedLimit& cached) {
  if (cached.version == leaf.limits_version) return false;
  cached.version = leaf.limits_version;
  leaf.seen_waiters = leaf.waiters;
  return true;
}

void begin_sharing(Leaf& leaf, User& user) {
  user.sharing = true;
  leaf.sharers.push_back(&user);
  leaf.sharers_weight += user.weight;
  for (std::size_t partition = 0; partition < leaf.in.size(); ++partition) {
    leaf.in[partition].sharers_used += user.in[partition].used;
  }
}

void stop_sharing(Leaf& leaf, User& user) {
  if (!std::exchange(user.sharing, false)) return;
  std::erase(leaf.sharers, &user);
  leaf.sharers_weight = total_weight(leaf.sharers);
  for (std::size_t partition = 0; partition < leaf.in.size(); ++partition) {
    leaf.in[partition].sharers_used -= user.in[partition].used;
  }
}

}  // namespace

BaseLimit base_limit(const State& state, const Leaf& leaf, PartitionId partition, Pass pass) {
  const Leaf::InPartition& in = leaf.in[partition];
  const Amount even = divide_among(state, in.sharers_used + state.step, leaf.sharers_weight);
  const Amount& cap = pass == kOwnPass ? in.cap : state.totals.partitions[partition];
  return bound(state, leaf, partition, current_capacity(state, leaf, partition), even, cap);
}

[[gnu::flatten]] const Amount& read_base_limit(const State& state, Leaf& leaf, PartitionId partition, Pass pass) {
  Leaf::CachedLimit& cached = leaf.in[partition].limit[pass];
  if (renew(leaf, cached)) cached.base = base_limit(state, leaf, partition, pass).amount;
  return cached.base;
}

const Amount& read_base_limit_among_all(const State& state, Leaf& leaf, PartitionId partition) {
  Leaf::CachedLimit& cached = leaf.in[partition].limit_among_all;
  if (renew(leaf, cached)) {
    const Amount current = current_capacity(state, leaf, partition);
    const Amount even = divide_among(state, current, total_weight(leaf.known));
    cached.base = bound(state, leaf, partition, current, even, leaf.in[partition].cap).amount;
  }
  return cached.base;
}

void charge_user(const State& state, Leaf& leaf, User& user, PartitionId partition, const Amount& amount) {
  User::InPartition& own = user.in[partition];
  own.used += amount;
  if (user.sharing) leaf.in[partition].sharers_used += amount;
  // Hadoop lets rounding errors pile up in this sum, and they do move limits by a whole step.
  const float ratio = state.calculator.ratio(own.used, state.totals.partitions[partition]);
  leaf.in[partition].ratio_sum += ratio - std::exchange(own.ratio, ratio);
  expire_limits(leaf);
}

void rebase_limits(const State& state, Leaf& leaf) {
  for (PartitionId partition = 0; partition < state.partitions(); ++partition) {
    const Amount& total = state.totals.partitions[partition];
    const Share& share = leaf.queue->shares[partition];
    const float factor = leaf.queue->user_limit_factor;
    Leaf::InPartition& in = leaf.in[partition];
    in.floor = state.calculator.max(total, share.guarantee, state.step);
    const bool unbounded = factor == -1 || share.guarantee.is_zero();
    in.cap = unbounded ? state.down(share.maximum) : state.calculator.scale(in.floor, factor);
    in.ratio_sum = 0;
    for (User* user : leaf.known) {
      user->in[partition].ratio = state.calculator.ratio(user->in[partition].used, total);
      in.ratio_sum += user->in[partition].ratio;
    }
  }
}

User& find_user(const State& state, Leaf& leaf, NameId name) {
  const auto [entry, added] = leaf.users.try_emplace(name);
  User& user = entry->second;
  if (added) {
    user.name = name;
    user.in.resize(state.partitions());
    const auto weight = leaf.queue->user_weights.find(state.engine.trace().names[name]);
    if (weight != leaf.queue->user_weights.end()) user.weight = weight->second;
    const auto& limits = state.settings.parallel_apps_by_user;
    const auto own = limits.find(state.engine.trace().names[name]);
    user.parallel_apps = own == limits.end() ? state.settings.parallel_apps_of_a_user : own->second;
  }
  return user;
}

void come_to_know(Leaf& leaf, User& user) {
  if (!std::exchange(user.known, true)) leaf.known.push_back(&user);
}

void forget(Leaf& leaf, User& user) {
  user.known = false;
  std::erase(leaf.known, &user);
  stop_sharing(leaf, user);  // Even if a job of theirs is still listed, and with no expiry.
}

void list(App& app) {
  if (app.listed || app.user->active == 0) return;
  app.listed = true;
  if (app.user->listed++ > 0) return;
  ++app.leaf->listed_users;
  begin_sharing(*app.leaf, *app.user);
  expire_limits(*app.leaf);
}

void unlist(App& app) {
  if (!std::exchange(app.listed, false) || --app.user->listed > 0) return;
  --app.leaf->listed_users;
  stop_sharing(*app.leaf, *app.user);
  expire_limits(*app.leaf);
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
