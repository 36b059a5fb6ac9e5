#include "sim/capacity/config/shares.h"

namespace headroom::capacity {
namespace {

/// Divides the parent's guarantee of one resource type. The order of operations is Hadoop's, and decides the last MiB.
class Division {
 public:
  Division(const Family& family, std::size_t type)
      : family_(family),
        type_(type),
        total_(static_cast<double>(family.partition[type])),
        held_(static_cast<double>(family.parent_share.guarantee[type])),
        left_(family.parent_share.guarantee[type]) {}

  /// Serves the children that ask for the type in this way, out of what the earlier kinds left.
  void serve(CapacityKind kind) {
    const double available = held_ / total_ * (static_cast<double>(left_) / held_);
    const double asked = sum_of(kind);
    for (const auto& [configured, share] : family_.children) {
      if (!configured.vector || (*configured.vector)[type_].kind != kind) continue;
      share.maximum[type_] = maximum(configured.maximum_vector[type_]);
      grant(wanted((*configured.vector)[type_], asked, available), share);
    }
  }

 private:
  [[nodiscard]] double sum_of(CapacityKind kind) const {
    double sum = 0;
    for (const auto& [configured, share] : family_.children) {
      if (!configured.vector || (*configured.vector)[type_].kind != kind) continue;
      const float value = (*configured.vector)[type_].value;
      sum += kind == CapacityKind::kAbsolute ? std::trunc(value) : value;
    }
    return sum;
  }

  /// `asked` is by all the children of the same kind, and `available` the fraction of the partition that they share.
  [[nodiscard]] std::int64_t wanted(CapacityEntry entry, double asked, double available) const {
    const double value = entry.value;
    if (entry.kind == CapacityKind::kPercent) return truncate(total_ * (available * value / 100));
    if (entry.kind == CapacityKind::kWeight) return truncate(std::round(total_ * (available * (value / asked))));
    if (family_.parent.managed) return truncate(value);
    return truncate(static_cast<float>(std::min(held_, asked)) / static_cast<float>(asked) * value);
  }

  [[nodiscard]] std::int64_t maximum(CapacityEntry entry) const {
    // A managed leaf with no maximum gets 100 %, which may round to one less than its parent's.
    if (family_.parent.managed && entry == CapacityEntry{}) entry = {CapacityKind::kPercent, 100};
    const std::int64_t ceiling = family_.parent_share.maximum[type_];
    const double value = entry.value;
    const std::int64_t own = truncate(
        entry.kind == CapacityKind::kPercent ? total_ * (static_cast<double>(ceiling) / total_ * value / 100) : value);
    return own == 0 ? ceiling : std::min(own, ceiling);
  }

  void grant(std::int64_t amount, Share& share) {
    if (type_ != kMemory && share.guarantee[kMemory] == 0) amount = 0;
    amount = std::min(amount, share.maximum[type_]);
    if (amount > left_) amount = family_.parent.managed ? 0 : left_;
    share.guarantee[type_] = amount;
    left_ -= amount;
  }

  const Family& family_;
  std::size_t type_;
  double total_;  ///< The partition's.
  double held_;   ///< The parent's guarantee.
  std::int64_t left_;
};

}  // namespace

void share_by_vectors(const Family& family) {
  for (const auto& [configured, share] : family.children) share.guarantee = share.maximum = {};
  for (std::size_t type = 0; family.parent_configured && type < family.calculator.types(); ++type) {
    Division division(family, type);
    for (const CapacityKind kind : {CapacityKind::kAbsolute, CapacityKind::kPercent, CapacityKind::kWeight})
      division.serve(kind);
  }
  for (const auto& [configured, share] : family.children) {
    derive_capacities(family, family.partition, share);
    if (share.maximum_capacity > 0) {  // Otherwise Hadoop keeps the last value.
      share.absolute_maximum_capacity = share.maximum_capacity * family.parent_share.absolute_maximum_capacity;
    }
  }
}

}  // namespace headroom::capacity
