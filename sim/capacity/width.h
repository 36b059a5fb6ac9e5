#pragma once

// The scheduler spends its time adding and comparing amounts, and most clusters have only memory and vcores. So its
// sources are compiled twice: into `narrow` with room for those two types, and into `wide` with room for all.

#include "sim/capacity/calculator.h"

#ifndef HEADROOM_WIDTH
#define HEADROOM_WIDTH wide
#endif

namespace headroom::capacity {

namespace narrow {
using Amount = BasicAmount<2>;
using Calculator = BasicCalculator<2>;
}  // namespace narrow

}  // namespace headroom::capacity
