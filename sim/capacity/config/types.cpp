#include "sim/capacity/config/settings.h"

namespace headroom::capacity {

Amount Types::request(const Resources& asked) const {
  Amount amount;
  for (std::size_t type = 0; type < names.size(); ++type) {
    if (in_cluster[type] != kNone) amount[type] = (asked[in_cluster[type]] + scales[type] - 1) / scales[type];
  }
  return amount;
}

Amount Types::supply(const Resources& held) const {
  Amount amount;
  for (std::size_t type = 0; type < names.size(); ++type) {
    if (in_cluster[type] != kNone) amount[type] = held[in_cluster[type]] / scales[type];
  }
  return amount;
}

Resources Types::resources(const Amount& amount) const {
  Resources converted{};
  for (std::size_t type = 0; type < names.size(); ++type) {
    if (in_cluster[type] != kNone) converted[in_cluster[type]] = amount[type] * scales[type];
  }
  return converted;
}

}  // namespace headroom::capacity
