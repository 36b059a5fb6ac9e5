#include "sim/capacity/job_order.h"

#include <bit>
#include <cmath>
#include <utility>

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

Rank fair_rank(const App& app) {
  auto key = static_cast<double>(app.used_memory);
  if (app.leaf->queue->size_based_weight && key > 0) {
    key /= std::log1p(static_cast<double>(app.used_memory + app.pending_memory)) / std::log(2.0);
  }
  return {std::bit_cast<std::uint64_t>(key), app.started};
}

}  // namespace

void join_active(App& app) {
  app.rank = app.leaf->queue->fair ? fair_rank(app) : app.fifo_rank();
  app.leaf->active.insert(app.rank, &app);
  if (!app.asking.empty()) join_asking(app);
}

void leave_active(App& app) {
  app.leaf->active.erase(app.rank);
  if (std::exchange(app.marked, false)) std::erase(app.leaf->marked, &app);
}

void join_asking(App& app) {
  app.leaf->asking.insert(app.rank, &app);
  ++app.leaf->request_changes;
  if (app.user->asking++ == 0) ++app.leaf->asking_users;
}

void leave_asking(App& app) {
  app.leaf->asking.erase(app.rank);
  if (--app.user->asking == 0) --app.leaf->asking_users;
}

void refresh_fair_keys(Leaf& leaf) {
  for (App* app : leaf.marked) {
    app->marked = false;
    const Rank rank = fair_rank(*app);
    if (rank == app->rank) continue;
    leaf.active.move(app->rank, rank);
    if (!app->asking.empty()) leaf.asking.move(app->rank, rank);
    app->rank = rank;
  }
  leaf.marked.clear();
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
