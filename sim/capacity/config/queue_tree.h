#pragma once

#include <deque>

#include "sim/capacity/config/queue.h"

namespace headroom::capacity {

/// The queues and what each is entitled to. It knows nothing of what they use.
class QueueTree {
 public:
  /// Root first, and a parent before its children. A queue never moves in memory.
  [[nodiscard]] const Queue& operator[](QueueId queue) const { return queues_[queue]; }
  [[nodiscard]] QueueId size() const { return static_cast<QueueId>(queues_.size()); }

  /// Works out every share anew, as when a host goes down or comes up.
  void resize(const Totals& totals);

 private:
  std::deque<Queue> queues_;
};

}  // namespace headroom::capacity
