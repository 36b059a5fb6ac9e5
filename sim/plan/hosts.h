#pragma once

#include <unordered_map>
#include <vector>

#include "sim/placement/host_tree.h"
#include "sim/plan/records.h"
#include "sim/plan/routes.h"

namespace headroom::plan {

/// The free room on one plan's hosts, and where a unit goes.
class Hosts {
 public:
  Hosts(const Cluster& cluster, const Configuration& configuration, const Plan& plan);

  [[nodiscard]] const Resources& free(HostId host) const { return hosts_[host].free; }
  /// Whether one leaf has the host to itself.
  [[nodiscard]] bool is_exclusive(HostId host) const { return hosts_[host].holder != nullptr; }
  /// Whether it is down, or kept whole for a reclaim.
  [[nodiscard]] bool is_closed(HostId host) const { return hosts_[host].closed > 0; }
  /// By HostId.
  [[nodiscard]] std::span<const Resources> sizes() const { return configuration_.host_sizes; }
  [[nodiscard]] const std::vector<HostClass>& classes() const { return classes_; }

  void enter_period(std::size_t period);
  /// Every size must be announced before a task of it is placed.
  void expect(const Resources& size);
  /// Adds a reason for which nothing may be placed on the host, or with -1 takes one away.
  void close(HostId host, std::int32_t sign);
  /// Adds tasks of a leaf; a negative number removes them.
  void occupy(const Consumer& leaf, const Resources& size, HostId id, std::int32_t tasks);
  /// Keeps room for a reclaim or a hold, or with -1 lets it go. `whole` keeps the whole host.
  void keep(HostId id, const Resources& amount, bool whole, std::int32_t sign);

  /// Says where a unit would go. False if there is no room for it, with the parts that had some.
  bool find_room(const Consumer& leaf, const Shape& shape, Parts& parts);
  /// Occupies room for a unit, and says where. False, with nothing changed, if there is none.
  bool place(const Consumer& leaf, const Shape& shape, Parts& parts);
  /// Occupies room for a unit on these hosts. False, with nothing changed, if one of them has too little.
  bool place_on(const Consumer& leaf, const Shape& shape, const Parts& parts);
  /// Occupies room that the unit is known to have, or with -1 gives it back.
  void occupy(const Consumer& leaf, const Shape& shape, const Parts& parts, std::int32_t sign = 1);

  /// How many of a unit's tasks the host could take now.
  [[nodiscard]] std::int64_t room_for(const Consumer& leaf, const Shape& shape, HostId id) const;
  /// Whether tasks that were taken off the host in a trial can go back.
  [[nodiscard]] bool takes_back(const Consumer& leaf, const Resources& size, HostId id, std::int32_t tasks) const;
  /// Whether the host's label suits the unit.
  [[nodiscard]] bool serves(HostId host, const Shape& shape) const {
    return label_serves(cluster_, classes_[hosts_[host].host_class].partition, shape.partition);
  }
  /// Visits the hosts that may have gained room since the last call.
  void take_gains(auto visit) {
    for (const HostId host : gained_) {
      hosts_[host].gained = false;
      visit(host);
    }
    gained_.clear();
  }
  /// For a trial that leaves the hosts as they were.
  [[nodiscard]] std::size_t gains() const { return gained_.size(); }
  void forget_gains_after(std::size_t gains) {
    for (; gained_.size() > gains; gained_.pop_back()) hosts_[gained_.back()].gained = false;
  }

 private:
  struct HostState {
    Resources free{};
    std::uint32_t host_class = kNone;
    std::uint32_t position = 0;
    std::int32_t tasks = 0;
    std::int32_t reclaims = 0;
    std::int32_t closed = 0;  ///< Reasons for which nothing may be placed here: it is down, or kept whole.
    mutable bool stale = false;
    bool gained = false;
    const Consumer* holder = nullptr;
  };

  /// A size, and after it 1 if the host must be empty.
  using Need = std::array<std::int64_t, kMaxResourceTypes + 1>;

  void mark_stale(HostId id);
  void note_gain(HostId id);
  void refresh_trees() const;
  [[nodiscard]] HostId own_host(const Consumer& leaf, const Shape& shape, std::int32_t tasks) const;
  [[nodiscard]] HostId choose(const Consumer& leaf, const Shape& shape, std::int32_t tasks) const;

  const Cluster& cluster_;
  const Configuration& configuration_;
  std::uint32_t plan_;
  std::uint32_t metrics_;
  std::size_t width_;  ///< The metrics, and whether a host is empty if any leaf asks that.
  Resources least_;    ///< Of each metric, among the sizes expected.
  std::vector<HostState> hosts_;
  std::vector<HostId> gained_;
  std::vector<HostClass> classes_;
  mutable std::vector<HostTree> trees_;  ///< By class.
  /// The trees hear of these only when they are next searched, by when most trials have been undone.
  mutable std::vector<HostId> stale_;
  std::vector<std::vector<RouteStep>> routes_;  ///< By QueueId, for this period.
  std::unordered_map<const Consumer*, std::vector<HostId>> held_by_;
};

}  // namespace headroom::plan
