#include "sim/batch/pass.h"
#include "sim/batch/preemption.h"

namespace headroom::batch {
namespace {

class Backfill final : public Pass {
 public:
  explicit Backfill(State& state) : state_(state), policy_(state.configuration.policy) {}

  void run() override {
    if (!state_.bins.any_room() && !state_.configuration.preempts) return;
    head_ = nullptr;
    start_in_order();
    if (head_ != nullptr && policy_ != BatchPolicy::kFcfs && state_.bins.any_room()) backfill();
  }

 private:
  using Entry = std::optional<Agenda::Entry>;

  /// Up to the first that does not fit, which is the head; or under `first-fit`, past it.
  void start_in_order() {
    const bool passes_over = policy_ == BatchPolicy::kFirstFit;
    blocked_.clear();
    const auto entry_of = [&](Line& line) -> Entry {
      const bool hopeless = line.queue->preempt == Preempt::kNone ? passes_over && !state_.find_room(line, parts_)
                                                                  : std::ranges::count(blocked_, &line) > 0;
      if (hopeless) return {};
      return {{0, line.order(line.first_turn, state_.engine.now()), &line}};
    };
    agenda_.serve(state_.backlog.lines(), entry_of, [&](Line& line) {
      if (state_.find_room(line, parts_) || preempt_for(state_, line, parts_)) {
        state_.dispatch(line.first(), parts_);
        return true;
      }
      blocked_.push_back(&line);
      if (!passes_over) head_ = &line.first();
      return passes_over;
    });
  }

  void backfill() {
    reservation_.reset();
    const Time now = state_.engine.now();
    const bool shortest_first = policy_ == BatchPolicy::kEasyShortestFirst;
    const auto entry_of = [&](Line& line) -> Entry {
      chosen_ = harmless(line, shortest_first);
      if (chosen_ == nullptr) return {};
      return {{shortest_first ? chosen_->limit : 0, line.order(chosen_->turn, now), &line}};
    };
    agenda_.serve(state_.backlog.lines(), entry_of, [&](Line& line) {
      state_.find_room(line, parts_, now + chosen_->limit <= reservation_->start ? 0 : reservation_->start + 1);
      state_.dispatch(*chosen_, parts_);
      return state_.bins.any_room();
    });
    if (reservation_) state_.planner.book(head_->line->demand, *reservation_, -1);
  }

  /// The line's first unit that could start now without delaying the head.
  Request* harmless(const Line& line, bool shortest_first) {
    if (!state_.find_room(line, parts_)) return nullptr;
    if (!reservation_) {  // Most passes never get this far.
      reservation_ = state_.planner.earliest(head_->line->demand, head_->limit);
      state_.planner.book(head_->line->demand, *reservation_);
    }
    const Time shadow = reservation_->start;
    const Time until_shadow = shadow - state_.engine.now();
    Request& next = shortest_first ? *line.by_limit.begin()->second : line.first();
    if (next.limit <= until_shadow || state_.find_room(line, parts_, shadow + 1)) return &next;
    return line.first_within(until_shadow);
  }

  State& state_;
  BatchPolicy policy_;

  Agenda agenda_;
  std::vector<const Line*> blocked_;
  Request* head_ = nullptr;
  std::optional<Booking> reservation_;  ///< The head's.
  Request* chosen_ = nullptr;           ///< Of the line whose entry was last made.
  Parts parts_;
};

}  // namespace

std::unique_ptr<Pass> make_backfill(State& state) { return std::make_unique<Backfill>(state); }

}  // namespace headroom::batch
