#pragma once

#include <unordered_map>
#include <vector>

#include "sim/capacity/preemption/round.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// What each job of one leaf ought to hold in one partition, and so what it should give up to the others.
class LeafPlan {
 public:
  struct UserPlan {
    Amount limit;  ///< This and `work` leave out their masters.
    Amount work;
    Amount chosen;
    Amount ideal;
    bool spent = false;
  };

  struct JobPlan {
    const App* app;
    UserPlan* user;
    Amount used;
    Amount master;
    Amount chosen;
    Amount ideal;
    Amount need;   ///< From other jobs.
    Amount spare;  ///< What it could give up.
    Amount give;   ///< What others need of that.
  };

  /// Reads a user limit through the leaf's cache.
  LeafPlan(const Round& round, Leaf& leaf, PartitionId partition);

  /// Shared among all the users that the leaf knows.
  [[nodiscard]] Amount whole_limit(const User& user) const;

  const Leaf& leaf;
  const PartitionId partition;
  std::vector<JobPlan*> line;  ///< Those with the best claim first. Empty if none could give anything.

 private:
  [[nodiscard]] UserPlan plan_of(const User& user) const;
  void add(const App& app);
  [[nodiscard]] bool could_give() const;
  void line_up();
  void line_up_fairly(std::span<JobPlan*> jobs);
  [[nodiscard]] bool precedes(const JobPlan& a, const JobPlan& b) const;
  void set_ideals(const Round& round, Amount pool);
  void set_spares(Amount cap);
  void meet_need(JobPlan& needy);
  Amount gift(JobPlan& giver, const JobPlan& needy);
  [[nodiscard]] bool above_zero(const Amount& amount) const { return state_.compare(amount, {}) > 0; }

  const State& state_;
  const bool user_first_;
  const Amount base_limit_;
  std::unordered_map<const User*, UserPlan> users_;
  std::vector<JobPlan> jobs_;     ///< The waiting ones first.
  std::vector<JobPlan*> givers_;  ///< Those with something to spare, from the back of the line.
};

}  // namespace headroom::capacity::HEADROOM_WIDTH
