#pragma once

#include <bit>
#include <map>
#include <set>

#include "sim/batch/configuration.h"
#include "sim/batch/demand.h"
#include "sim/host_tree.h"

namespace headroom::batch {

/// The hosts as bins, and the room that is really free in them now.
///
/// Where every task takes the same slot of a host, and nothing else tells hosts apart but who may use them, hosts with
/// the same users make one bin of so many slots. Otherwise each host is a bin.
class Bins {
 public:
  Bins(const Scenario& scenario, const Configuration& configuration);

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] const std::vector<Resources>& capacities() const { return capacities_; }
  [[nodiscard]] const Resources& free(BinId bin) const { return free_[bin]; }
  [[nodiscard]] bool is_open(BinId bin) const { return !closed_[bin]; }
  /// Rises whenever a bin gains room.
  [[nodiscard]] std::uint64_t gains() const { return gains_; }
  [[nodiscard]] bool any_room() const { return bins_with_room_ > 0; }

  /// What one of a stage's units asks for.
  Demand demand(const Queue& queue, const Stage& stage, PartitionId partition);
  /// Whether it would fit if all hosts were up and empty.
  [[nodiscard]] bool could_hold(const Demand& demand) const;

  /// Fills the bins in order. `most(bin)` may lower the number of tasks that a bin takes.
  bool find(const Demand& demand, Parts& parts, auto most) const {
    Filling filling(demand, parts);
    for (std::size_t word = 0; word < has_room_.size(); ++word) {
      for (std::uint64_t bits = has_room_[word] & demand.bins->mask[word]; bits != 0; bits &= bits - 1) {
        const auto bin = static_cast<BinId>(word * 64 + std::countr_zero(bits));
        const std::int64_t tasks = room(demand, bin, filling.left());
        if (tasks < filling.left() && demand.bins->members.size() == 1) return false;
        if (tasks > 0 && filling.offer(bin, std::min<std::int64_t>(tasks, most(bin)))) return true;
      }
    }
    return false;
  }
  [[nodiscard]] std::int64_t room(const Demand& demand, BinId bin, std::int64_t most) const {
    return width_ == 1 ? std::min(free_[bin][0], most) : room_in(free_[bin], demand, most);
  }

  /// A bin's hosts are alike in their partition, and in the queues that may use them.
  [[nodiscard]] HostId first_host(BinId bin) const { return hosts_[bin].front(); }

  /// With -1, gives it back.
  void occupy(const Resources& size, const Parts& parts, std::int64_t sign = 1);
  /// Only where each host is a bin.
  void set_open(BinId bin, bool open);

  /// Chooses the hosts for tasks that occupy these bins.
  void take_hosts(const Parts& in_bins, Parts& on_hosts);
  void give_back(HostId host, std::int32_t tasks);

 private:
  struct Slots {
    BinId bin = 0;
    std::uint32_t position = 0;  ///< In its bin.
    std::int64_t free = 0;
  };

  [[nodiscard]] bool merged() const { return width_ == 1; }
  [[nodiscard]] std::int64_t room_in(const Resources& free, const Demand& demand, std::int64_t most) const;
  void merge_hosts(const Configuration& configuration, const std::vector<std::int64_t>& slots);
  [[nodiscard]] BinSet bins_of(const Queue& queue, PartitionId partition) const;
  void mark(BinId bin);

  const Cluster& cluster_;
  std::size_t width_;  ///< 1 if bins count slots; hosts have memory and cpu at least.
  std::vector<Resources> capacities_;
  std::vector<Resources> free_;
  std::vector<bool> closed_;
  Resources least_{};  ///< That any task asks for.
  std::vector<std::uint64_t> has_room_;
  std::size_t bins_with_room_ = 0;
  std::uint64_t gains_ = 1;
  std::vector<std::vector<HostId>> hosts_;  ///< By bin.
  std::set<BinSet> sets_;
  std::map<std::pair<QueueId, PartitionId>, const BinSet*> set_of_;

  // Where bins count slots.
  std::vector<Slots> slots_;                               ///< By HostId.
  std::vector<std::vector<std::uint64_t>> host_has_slot_;  ///< By bin, a bit for each of its hosts.
};

}  // namespace headroom::batch
