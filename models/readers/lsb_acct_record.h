#pragma once

#include <cstdint>
#include <string_view>

#include "models/time.h"

namespace headroom {

/// What is read of a JOB_FINISH record in LSF's lsb.acct. Strings are as written, with any inner quotes doubled.
struct JobFinish {
  std::string_view job_id;
  std::int64_t index = 0;  ///< In its array.
  std::int32_t processors = 0;
  std::int64_t slots_held = 0;
  Time submit = 0;
  Time begin = 0;
  Time deadline = 0;
  Time start = 0;
  Time end = 0;
  Time run_limit = 0;
  std::string_view user;
  std::string_view queue;
  std::string_view name;
  std::string_view project;
  std::string_view dependency;
  std::string_view requirement;
  std::string_view effective_requirement;  ///< With what the queue and the application profile add.
  double host_factor = 0;
  double cpu_seconds = 0;  ///< Negative if it is not known.
  double peak_kib = 0;
  bool tail_is_unread = false;  ///< It is of a version that has a run limit, but not where that should be.
};

/// `unended` says that the file stops in this line, so that a short tail is no older version's. Throws InputError.
JobFinish parse_job_finish(std::string_view line, bool unended);

}  // namespace headroom
