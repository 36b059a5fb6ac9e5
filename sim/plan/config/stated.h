#pragma once

// A plan's amounts in one period of the day, still as text.

#include "sim/plan/config/reading.h"

namespace headroom::plan {

/// An entry of a map, from the consumer or from the window that overrides it.
struct Entry {
  std::string text;
  SettingPath path;
};
using Entries = std::map<std::string, Entry>;

struct Stated {
  Entries owned, owned_hosts, reserved, limit;
};

/// By consumer, with the windows that are open laid over its own values. Also sets its rank, priority and ratio.
std::map<QueueId, Stated> read_stated(Reading& reading, const Plan& plan, std::size_t period);

/// Nothing if the text is no percentage. Rounded down, so that those that add up to 100 never exceed the whole.
std::optional<std::int64_t> percentage_of(std::int64_t whole, std::string_view text);
bool is_percentage_above_zero(std::string_view text);

}  // namespace headroom::plan
