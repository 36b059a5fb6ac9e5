#include "sim/plan/config/day.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/text/diagnostics.h"
#include "models/text/text.h"
#include "models/text/units.h"
#include "models/values/limits.h"

namespace headroom::plan {
namespace {

Time within_day(Time time) { return (time % kDay + kDay) % kDay; }

std::string clock_text(Time time) {
  const std::string text = fmt::format("{:02}:{:02}", time / kHour, time % kHour / kMinute);
  return time % kMinute == 0 ? text : fmt::format("{}:{:02}", text, time % kMinute / kSecond);
}

}  // namespace

Time parse_time_of_day(std::string_view text) {
  const std::vector<std::string_view> parts = split(trim(text), ":");
  Time time = 0;
  Time unit = kHour;
  bool valid = parts.size() <= 3;
  for (const std::string_view part : parts) {
    valid = valid && !part.empty() && part.size() <= 2 && std::ranges::all_of(part, is_digit);
    if (valid) time += parse_integer(part, 0, 59) * unit;
    unit /= 60;
  }
  if (!valid || time > kDay)
    throw InputError(fmt::format("'{:.40}' is not a time of day; write it like 08:00 or 20:30", text));
  return time % kDay;
}

bool OpeningHours::has(std::size_t weekday, Time time_of_day) const {
  const std::size_t began_on = time_of_day >= from ? weekday : (weekday + 6) % 7;
  return days[began_on] && (from == to || within_day(time_of_day - from) < within_day(to - from));
}

void Day::cut_into_periods(std::size_t consumers) {
  weekly_ = !std::ranges::all_of(windows_, &Weekdays::all, &OpeningHours::days);
  if (weekly_ || windows_.empty()) cuts_.push_back(0);
  for (const OpeningHours& window : windows_) cuts_.insert(cuts_.end(), {window.from, window.to});
  std::ranges::sort(cuts_);
  cuts_.erase(std::ranges::unique(cuts_).begin(), cuts_.end());
  for (std::size_t cut = 0; cut < cuts_.size(); ++cut) {
    add_periods(cut);
    if (periods() * (consumers + windows_.size()) <= kMaxPeriodsTimesConsumersAndWindows) continue;
    throw InputError(
        "the periods into which windows cut the day or the week, multiplied by the consumers and windows, are past the "
        "limit of 1 million; let the windows begin and end at fewer times");
  }
}

void Day::add_periods(std::size_t cut) {
  std::array<std::size_t, 7>& period_on = period_of_.emplace_back();
  const std::size_t first = periods();
  for (std::size_t weekday = 0; weekday < period_on.size(); ++weekday) {
    std::size_t& period = period_on[weekday] = first;
    const auto agrees = [&](const OpeningHours& open) { return within(period, open) == open.has(weekday, cuts_[cut]); };
    while (period < periods() && !std::ranges::all_of(windows_, agrees)) ++period;
    if (period == periods()) periods_.push_back({cut, weekday});
    periods_[period].days.set(weekday);
  }
}

bool Day::within(std::size_t period, const OpeningHours& window) const {
  return window.has(periods_[period].weekday, cuts_[periods_[period].cut]);
}

std::string Day::hours(std::size_t period) const {
  if (periods() == 1) return "";
  const Part& part = periods_[period];
  const Time end = part.cut + 1 < cuts_.size() ? cuts_[part.cut + 1] : cuts_.front() + (weekly_ ? kDay : 0);
  const std::string days = weekly_ ? fmt::format("on {} ", format_weekdays(part.days)) : "";
  return fmt::format("{}from {} to {}", days, clock_text(cuts_[part.cut]), clock_text(end));
}

Day::Period Day::period_at(Time time) const {
  if (periods() == 1) return {};
  const auto offset = [&](Time at) { return zone_.wall_clock(at) - at; };
  const Time time_of_day = within_day(time + offset(time));
  const std::size_t next = std::ranges::upper_bound(cuts_, time_of_day) - cuts_.begin();
  Time end = time + (next < cuts_.size() ? cuts_[next] : cuts_.front() + kDay) - time_of_day;
  for (Time before = time; offset(end) != offset(time) && end - before > 1;) {
    const Time middle = before + (end - before) / 2;
    (offset(middle) == offset(time) ? before : end) = middle;
  }
  const Time day = day_of(time + offset(time));
  return {
      period_of_[(next + cuts_.size() - 1) % cuts_.size()][dated_ ? weekday_of(day) : (day - day_of(offset(0))) % 7],
      end};
}

}  // namespace headroom::plan
