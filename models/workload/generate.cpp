#include "models/workload/generate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "models/readers/builders/options.h"
#include "models/readers/builders/trace_builder.h"
#include "models/text/period.h"
#include "models/text/text.h"
#include "models/values/limits.h"
#include "models/values/random.h"

namespace headroom {
namespace {

/// Values in it are log-uniform, since real jobs are mostly small.
struct Range {
  std::int64_t least;
  std::int64_t most;

  std::int64_t pick(std::uint64_t& state) const {
    const double lot = static_cast<double>(draw(state) >> 11U) * 0x1p-53;
    const double low = static_cast<double>(std::max<std::int64_t>(least, 1));
    const auto value = static_cast<std::int64_t>(low * std::pow((static_cast<double>(most) + 1) / low, lot));
    return std::clamp(value, least, most);
  }
};

/// `LEAST:MOST`, or one value.
auto range_of(auto parser) {
  return [parser](const std::string& text) {
    const std::vector<std::string_view> ends = split(text, ":");
    const Range range{parser(std::string(ends.front())), parser(std::string(ends.back()))};
    if (ends.size() > 2 || range.least > range.most)
      throw InputError(fmt::format("'{}' is neither one value nor LEAST:MOST", text));
    return range;
  };
}

auto count_up_to(std::int64_t most) {
  return [most](const std::string& text) { return parse_integer(text, 1, most); };
}

std::string parse_kind(const std::string& text) {
  if (text == "tasks" || text == "gang" || text == "mapreduce") return text;
  throw InputError(fmt::format("'{}' is not tasks, gang or mapreduce", text));
}

Options options_in(std::string_view spec) {
  Options options;
  std::set<std::string> names;
  for (const std::string_view pair : split(spec, ",")) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos)
      throw InputError(fmt::format("'{}' is not NAME=VALUE; write a spec like jobs=1000,span=1d,tasks=1:100", pair));
    const std::string name = lower(trim(pair.substr(0, equals)));
    if (!names.insert(name).second) throw InputError(fmt::format("the spec has '{:.80}' twice; keep one", name));
    options.add(name, std::string(trim(pair.substr(equals + 1))), {"SPEC"});
  }
  return options;
}

struct Spec {
  Options options;
  std::int64_t jobs = options.take("jobs", count_up_to(kMaxStages / 3)).value_or(1000);
  Time span = options.take("span", parse_duration).value_or(kDay);
  std::int64_t users = options.take("users", count_up_to(1'000'000)).value_or(10);
  std::string queues = options.take("queues", [](const std::string& text) { return text; }).value_or("default");
  std::string kind = options.take("kind", parse_kind).value_or("tasks");
  Range tasks = options.take("tasks", range_of(count_up_to(kMaxTasksPerStage))).value_or(Range{1, 100});
  Range duration = options.take("duration", range_of(parse_period)).value_or(Range{30 * kSecond, 30 * kMinute});
  Range cpu = options.take("cpu", range_of(count_up_to(10'000))).value_or(Range{1, 1});
  Range memory = options.take("memory", range_of(parse_size)).value_or(Range{1024, 1024});
  std::int64_t seed =
      options.take("seed", [](const std::string& text) { return parse_integer(text, 0, INT64_MAX); }).value_or(0);
};

void add_job(const Spec& spec, const JobRecord& job, std::uint64_t& state, TraceBuilder& builder) {
  const auto add = [&](std::string_view name, std::int64_t tasks, std::span<const std::string_view> after) {
    const Time drawn = spec.duration.pick(state);
    const std::array duration{std::max(spec.duration.least, drawn - drawn % kSecond)};
    StageRecord stage{.name = name, .after = after, .durations = duration};
    stage.stage = {.local = name == "map",
                   .tasks = static_cast<std::int32_t>(tasks),
                   .size = {spec.memory.pick(state), 1000 * spec.cpu.pick(state)}};
    if (spec.kind == "gang") {
      stage.stage.kind = StageKind::kGang;
      stage.stage.limit = std::min(round_up(duration[0] * draw_between(state, 1, 4), kMinute), kMaxDuration);
    }
    builder.add(0, job, stage);
  };
  const std::int64_t tasks = spec.tasks.pick(state);
  if (spec.kind != "mapreduce") return add("", tasks, {});
  builder.add(0, job, {.name = "am", .stage = {.kind = StageKind::kMaster, .size = {1024, 1000}}});
  add("map", tasks, {});
  add("reduce", 1 + tasks / 10, std::array<std::string_view, 1>{"map"});
}

}  // namespace

Trace generate_trace(std::string_view text) {
  const Spec spec{options_in(text)};
  spec.options.refuse_unknown("of a spec");
  const std::vector<std::string_view> queues = split(spec.queues, "+");
  auto state = static_cast<std::uint64_t>(spec.seed);
  std::vector<Time> submits(spec.jobs);
  for (Time& submit : submits) submit = draw_between(state, 0, spec.span / kSecond) * kSecond;
  std::ranges::sort(submits);
  TraceBuilder builder(memory_and_cpu());
  builder.begin_file("SPEC", 0, false);
  for (std::size_t number = 0; number < submits.size(); ++number) {
    const std::string id = fmt::format("j{}", number + 1);
    const std::string user = fmt::format("u{}", draw_between(state, 1, spec.users));
    add_job(spec, {.id = id, .submit = submits[number], .user = user, .queue = queues[draw(state) % queues.size()]},
            state, builder);
  }
  return std::move(builder).finish();
}

}  // namespace headroom
