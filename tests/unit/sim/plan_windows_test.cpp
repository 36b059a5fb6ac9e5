// Windows on some weekdays, and what a window does to running work.

#include <doctest/doctest.h>

#include "plan_fixture.h"

namespace headroom::testing {
namespace {

/// A consumer that runs only while its window is open, and one job of it.
Story only_within(const std::string& window, const std::string& submit) {
  return plan_story("1x:cpu=1", "{name: a, ratio: 0, windows: [{" + window + ", owned: {cpu: 1}}]}",
                    "a," + submit + ",a,1,1,1,0\n");
}

Time wait_for_window(const Story& story) {
  const Replay run(story, {}, kNever);
  REQUIRE(run.job("a").state == JobState::kFinished);
  return run.job("a").start - run.scenario.trace->jobs[0].submit;
}

}  // namespace

TEST_CASE("weekdays are read as people type them") {
  // 2 March 2024 was a Saturday.
  for (const std::string days :
       {"Mon", "monday", "MON-FRI", "mon - fri", "'tue,mon'", "[wed, Mon]", "[mon-tue, thurs]", "1-5"})
    CHECK(wait_for_window(only_within("from: 8, to: 9, days: " + days, "2024-03-02 12:00")) == 44 * kHour);
  CHECK(wait_for_window(only_within("from: 8, to: 9, days: fri-mon", "2024-03-02 12:00")) == 20 * kHour);
  CHECK_THROWS_WITH_AS(Replay(only_within("from: 8, to: 9, days: [mon, frday]", "0")),
                       doctest::Contains("'frday' is not a weekday"), InputError);
  CHECK_THROWS_WITH_AS(Replay(only_within("from: 8, days: mon", "0")), doctest::Contains("needs both"), InputError);
}

TEST_CASE("a window over midnight belongs to the day on which it begins") {
  const std::string window = "from: 22, to: 6, days: fri";
  CHECK(wait_for_window(only_within(window, "2024-03-01 05:00")) == 17 * kHour);
  CHECK(wait_for_window(only_within(window, "2024-03-02 05:00")) == 0);
  CHECK(wait_for_window(only_within(window, "2024-03-02 06:00")) == 6 * kDay + 16 * kHour);  // Which is not stuck.
}

TEST_CASE("a window with days and no hours lasts whole days, on the local clock") {
  CHECK(wait_for_window(only_within("days: [sat, sun]", "2024-03-03 23:59")) == 0);
  Story story = only_within("days: mon", "2024-03-30 12:00");
  story.yaml += "timezone: Europe/Berlin\n";
  CHECK(wait_for_window(story) == 35 * kHour);  // That Sunday had 23 hours.
}

TEST_CASE("a trace without dates begins on a Monday, and the run says so") {
  const Story story = only_within("from: 8, to: 9, days: wed", "0");
  CHECK(wait_for_window(story) == 56 * kHour);
  CHECK(Replay(story).warnings.back().find("Monday") != std::string::npos);
}

TEST_CASE("windows that cut the week into too many periods are refused") {
  std::string windows;
  for (int minute = 0; minute < 1000; ++minute)
    windows += fmt::format("{{from: '{}:{}', to: 23, days: mon}},", minute / 60, minute % 60);
  CHECK_THROWS_WITH_AS(Replay(plan_story("1x:cpu=1", "{name: a, windows: [" + windows + "]}", "a,0,a,1,1,1,0\n")),
                       doctest::Contains("limit of 1 million"), InputError);
}

TEST_CASE("where windows do not reclaim, the work that runs is left to finish") {
  const std::string tree =
      "{name: day, ratio: 0, owned: {cpu: 1}, windows: [{from: 8, to: 20, owned: {cpu: 4}}]}, {name: b}";
  const std::string jobs = "old,0,b,4,10h,1,0\nday,9h,day,4,2h,1,0\nnew,14h,b,4,5h,1,0\nlater,15h,day,4,1h,1,0\n";
  CHECK(running(Replay(plan_story("1x:cpu=4", tree, jobs)), "day", 9 * kHour / kSecond + 30) == 4);
  const Replay run(plan_story("1x:cpu=4", tree, jobs, "reclaim_on_window_change: false,"));
  CHECK(running(run, "day", 9 * kHour / kSecond + 30) == 1);  // What it owned at night too.
  CHECK(running(run, "day", 10 * kHour / kSecond) == 4);
  CHECK(running(run, "later", 15 * kHour / kSecond + 30) == 4);
}

TEST_CASE("a second window does not take what the first left to finish") {
  const std::string tree =
      "{name: day, ratio: 0, owned: {cpu: 1}, windows: [{from: 8, to: 12, owned: {cpu: 3}},"
      "{from: 12, to: 20, owned: {cpu: 4}}]}, {name: b}";
  const std::string jobs = "old,0,b,4,15h,1,0\nday,9h,day,4,8h,1,0\n";
  const Replay run(plan_story("1x:cpu=4", tree, jobs, "reclaim_on_window_change: false,"));
  CHECK(running(run, "day", 14 * kHour / kSecond) == 1);
  CHECK(running(run, "day", 15 * kHour / kSecond) == 4);
}

}  // namespace headroom::testing
