#include "sim/engine/live_records.h"

#include <doctest/doctest.h>

#include <utility>

namespace headroom {
namespace {

TEST_CASE("a record lasts from its job's coming to its end, and leaves nothing to the next") {
  LiveRecords<int> records(1000);
  records.add(3) = 30;
  records.add(4) = 40;
  CHECK(records.add(3) == 30);
  records.remove(3);
  records.remove(3);
  records.remove(900);
  CHECK((records.find(3) == nullptr && std::as_const(records)[3] == 0 && records[4] == 40));

  const int* const place = records.find(4);
  records.remove(4);
  CHECK(&records.add(516) == place);  // 516 lies in its page where 4 lay in the first.
  CHECK((records[516] == 0 && records.find(4) == nullptr));
}

}  // namespace
}  // namespace headroom
