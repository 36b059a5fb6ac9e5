#pragma once

#include <cstddef>
#include <cstdint>

#include "models/values/time.h"

namespace headroom {

// Input past these is refused when it is read; docs/limits.md lists them. They lie well above real use, and low enough
// that the sum of an amount over all hosts, or of durations over a job's stages, fits in 63 bits. An amount times a
// time needs a double.

constexpr std::int64_t kMaxHosts = 1'000'000;
constexpr std::int64_t kMaxHostChanges = 20'000'000;
constexpr std::size_t kMaxLabels = 10'000;
constexpr std::size_t kMaxQueues = 100'000;  ///< Or consumers.
constexpr std::size_t kMaxQueuesTimesPartitions = 1'000'000;
/// Each plan keeps its books over all consumers and hosts.
constexpr std::size_t kMaxPlansTimesConsumersAndHosts = 10'000'000;
/// Each consumer's terms are worked out for each period, from all of its windows.
constexpr std::size_t kMaxPeriodsTimesConsumersAndWindows = 1'000'000;
constexpr std::size_t kMaxQueueDepth = 100;      ///< Levels below root.
constexpr std::size_t kMaxSchedules = 100;       ///< Cloudera Manager's configuration sets.
constexpr std::int64_t kMaxStages = 50'000'000;  ///< Of all jobs together.
constexpr std::int64_t kMaxStagesPerJob = 1'000'000;
constexpr std::int64_t kMaxTasksPerStage = 10'000'000;
constexpr std::int64_t kMaxTasks = 2'000'000'000;  ///< Of all jobs together.
constexpr std::int64_t kMaxDependencies = 200'000'000;

/// Of one resource, for a host or a task, in MiB or thousandths.
constexpr std::int64_t kMaxAmount = 100'000'000'000;
constexpr Time kMaxTime = 10'000'000'000 * kSecond;  ///< In the year 2286, on the Unix clock.
constexpr Time kMaxDuration = 36'500 * kDay;         ///< Of a task, and of a job's critical path.
constexpr Time kMaxWork = 1'000'000 * (365 * kDay);  ///< The durations of all tasks together.
constexpr double kMinCpuFactor = 0.01;
constexpr double kMaxCpuFactor = 1000;

constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxColumns = 1000;
constexpr std::size_t kMaxDocumentBytes = std::size_t{1} << 30;   ///< Unpacked, of a file that is not read by line.
constexpr std::size_t kMaxConfigBytes = std::size_t{64} << 20;    ///< Of a scheduler's file, with all that it includes.
constexpr std::size_t kMaxScenarioBytes = std::size_t{16} << 20;  ///< With its aliases written out.
constexpr std::size_t kMaxScenarioValues = 1'000'000;             ///< Likewise.
constexpr int kMaxScenarioDepth = 200;

constexpr std::size_t kMaxSlurmItems = 500'000;  ///< Associations, QOS, partitions, reservations and lines of nodes.
constexpr std::size_t kMaxSlurmIncludes = 500;
constexpr std::size_t kMaxSlurmNodeNames = 20'000'000;  ///< In all lists of nodes together, written out.

}  // namespace headroom
