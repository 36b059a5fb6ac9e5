#include "unit/analysis/example_run.h"

#include <random>

#include "proto/scenario.pb.h"

namespace headroom {

ExampleRun::ExampleRun() {
  const auto settings = std::make_shared<pb::Scenario>();
  settings->add_input_files("jobs.csv");
  scenario.settings = settings;
  scenario.trace = trace;
  scenario.cluster.hosts = {{.name = "h1", .size = {8192, 4000}, .price_per_hour = 36},
                            {.name = "h2", .size = {8192, 4000}, .price_per_hour = 36}};
  trace->names = {"", "ann", "map", "nowhere"};

  result.end = 100 * kSecond;
  result.host_up_time = {result.end, result.end};
  result.tasks = 4;
  // The hosts give 1,638.4 million MiB ms and 800 million thousandths of a core ms.
  result.queues = {{"root", kNone, {{.allocated = {819.2e6, 200e6}, .guarantee = {1638.4e6, 800e6}}}},
                   {"root.prod", kRootQueue, {{.allocated = {409.6e6, 200e6}, .guarantee = {1228.8e6, 600e6}}}},
                   {"root.dev", kRootQueue, {{.allocated = {409.6e6, 0}, .guarantee = {409.6e6, 200e6}}}, 20 * kSecond},
                   {"root.dev.a", kDev, {{.allocated = {409.6e6, 0}, .guarantee = {409.6e6, 200e6}}}, 20 * kSecond}};

  for (QueueResult& queue : result.queues) queue.bill = {queue.partitions[0].allocated, 0.25};
  add_job("load", 0, {.state = JobState::kFinished, .queue = kProd, .start = 0, .end = 40'000, .ideal = 40'000});
  add_job("=sum", 10'000,
          {.state = JobState::kFinished,
           .queue = kDevA,
           .start = 30'000,
           .end = 100'000,
           .ideal = 20'000,
           .preempted_tasks = 1,
           .lost_work = 12.5});
  add_job("tiny", 20'000,
          {.state = JobState::kFinished, .queue = kDevA, .start = 25'000, .end = 27'000, .ideal = 2000});
  trace->jobs.change(1, [](Job& job) { job.deadline = 90'000; });
}

void ExampleRun::add_job(const std::string& id, Time submit, const JobResult& ran) {
  const auto job = static_cast<JobId>(trace->jobs.size());
  trace->jobs.push_back({.id = trace->keep_id(id), .submit = submit, .user = 1, .queue = 3, .stages = {job, 1}});
  trace->stages.push_back({.job = job, .name = 2, .duration = std::max<Time>(ran.ideal, 1), .size = {1024, 1000}});
  result.jobs.push_back(ran);
  result.size_of_stage.push_back(0);
}

QueueSample steady_sample(QueueId queue, std::int64_t memory) {
  return {.queue = queue,
          .partition = kDefaultPartition,
          .state = {.used = {memory}, .guarantee = {100}, .maximum = {200}},
          .mean = {static_cast<double>(memory)},
          .peak = {memory}};
}

ScratchFile::ScratchFile()
    : path(std::filesystem::temp_directory_path() / ("headroom-test-" + std::to_string(std::random_device()()))) {}

ScratchFile::~ScratchFile() {
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
}

}  // namespace headroom
