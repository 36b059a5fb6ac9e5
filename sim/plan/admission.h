#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "sim/plan/state.h"

namespace headroom::plan {

/// Turns one plan's stages into shapes, and says which can never start.
class Admission {
 public:
  Admission(const Scenario& scenario, const Configuration& configuration, const State& state, const Plan& plan);

  struct Verdict {
    const Shape* shape = nullptr;
    std::string rejection;  ///< Empty if such a unit could start in an empty plan.
  };
  const Verdict& decide(const Node& leaf, const Stage& stage);
  /// Empty if a master and a unit of these shapes, each of them admitted, could run together in an empty plan.
  const std::string& decide_together(const Node& leaf, const Shape& master, const Shape& unit);

 private:
  [[nodiscard]] Shape shape_of(const Node& leaf, const Stage& stage) const;
  [[nodiscard]] std::string why_never(const Node& leaf, const Shape& shape);
  [[nodiscard]] bool fit_together(const Node& leaf, const Shape& master, const Shape& unit);
  [[nodiscard]] std::string why_never_held(const Node& leaf, const Shape& both);

  const Scenario& scenario_;
  const Configuration& configuration_;
  const Plan& plan_;
  const Resources capacity_;
  Hosts empty_hosts_;
  std::vector<HostId> kinds_of_host_;  ///< One of each size and label.
  std::deque<Pools> empty_pools_;      ///< By period, once a master has come.
  std::set<Shape> shapes_;
  std::map<std::pair<QueueId, const Shape*>, Verdict> verdicts_;
  std::map<std::tuple<QueueId, const Shape*, const Shape*>, std::string> joint_verdicts_;
};

}  // namespace headroom::plan
