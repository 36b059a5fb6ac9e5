#pragma once

#include <vector>

#include "models/hadoop/section.h"

namespace headroom::hadoop {

/// Warns of the files' keys that are misspelt, repeated or for no listed queue. Refuses a key typed for this run if it
/// can have no effect.
void check_keys(const std::vector<Property>& written, const Section& keys);

/// Of the keys that Hadoop does not take from capacity-scheduler.xml.
void warn_of_misplaced(const Section& keys);

/// Of the keys that are about to be dropped as unrelated to scheduling, warns of those that look like a slip.
void warn_of_near_misses(const std::vector<Property>& written, Warnings& warnings);

}  // namespace headroom::hadoop
