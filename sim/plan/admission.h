#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>

#include "sim/plan/pools.h"

namespace headroom::plan {

/// Turns one plan's stages into shapes, and says which can never start.
class Admission {
 public:
  Admission(const Scenario& scenario, const Configuration& configuration, const Plan& plan)
      : scenario_(scenario), configuration_(configuration), plan_(plan) {}

  struct Verdict {
    RequestGroup group;     ///< In which such units wait, unless they are masters.
    std::string rejection;  ///< Empty if one could start in an empty plan.
  };
  Verdict& decide(Consumer& leaf, const Stage& stage);
  /// The group for those of the leaf's masters of this shape whose jobs have units of these shapes, by their ids.
  RequestGroup& group_of_masters(Consumer& leaf, const Shape& master, std::vector<std::uint32_t> units);
  /// Empty if a master and a unit of these shapes, each of them admitted, could run together in an empty plan.
  const std::string& decide_together(const Consumer& leaf, const Shape& master, const Shape& unit);

 private:
  /// What a stage asks for, and in which leaf.
  struct Asked {
    TaskShape shape;
    PartitionId partition;
    QueueId leaf;
    bool is_master;

    bool operator==(const Asked&) const = default;
  };
  struct HashAsked {
    std::size_t operator()(const Asked& asked) const;
  };

  const Shape& shape_in(const Consumer& leaf, Asked asked);
  const std::vector<HostId>& hosts_for(const Shape& shape);
  [[nodiscard]] std::string why_never(const Consumer& leaf, const Shape& shape);
  [[nodiscard]] std::string why_never_held(const Consumer& leaf, const Shape& both);

  const Scenario& scenario_;
  const Configuration& configuration_;
  const Plan& plan_;
  std::map<PartitionId, std::vector<HostId>> hosts_;  ///< The plan's hosts that serve each label.
  std::deque<Pools> empty_pools_;                     ///< By period, once a master has come.
  std::map<std::tuple<TaskShape, PartitionId, bool>, Shape> shapes_;
  std::unordered_map<Asked, Verdict, HashAsked> verdicts_;
  std::map<std::tuple<QueueId, const Shape*, const Shape*>, std::string> joint_verdicts_;
  std::map<std::tuple<QueueId, std::uint32_t, std::vector<std::uint32_t>>, RequestGroup> groups_of_masters_;
};

}  // namespace headroom::plan
