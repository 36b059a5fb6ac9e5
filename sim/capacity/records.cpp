#include "sim/capacity/records.h"

namespace headroom::capacity::HEADROOM_WIDTH {

std::pair<JobId, std::uint32_t> Container::order() const { return {request->app->job, number}; }

std::vector<const Request*> App::reserving() const {
  std::vector<const Request*> found;
  if (user->reservations == 0) return found;
  for (const Request& request : requests) {
    if (!request.reserved.empty()) found.insert(request.is_master() ? found.begin() : found.end(), &request);
  }
  return found;
}

}  // namespace headroom::capacity::HEADROOM_WIDTH
