#pragma once

#include <cstddef>
#include <functional>

namespace headroom {

/// The cores that this process may use.
std::size_t available_cores();

/// Calls `work` with each number below `count`, in rising order of starts. If some throw, so does this, once all that
/// had begun have ended.
void in_parallel(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work);

}  // namespace headroom
