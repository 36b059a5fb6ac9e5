#pragma once

namespace headroom {

/// Asks that the first 60 MiB of the heap be huge pages. Faulting in small ones, giving them back and faulting them in
/// again is a tenth of a short run.
void prepare_heap();

}  // namespace headroom
