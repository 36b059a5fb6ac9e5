#pragma once

#include <map>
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

 private:
  [[nodiscard]] Shape shape_of(const Node& leaf, const Stage& stage) const;
  [[nodiscard]] std::string why_never(const Node& leaf, const Shape& shape);

  const Scenario& scenario_;
  const Configuration& configuration_;
  const Resources capacity_;
  Hosts empty_hosts_;
  std::map<std::pair<QueueId, Shape>, Verdict> verdicts_;
};

}  // namespace headroom::plan
