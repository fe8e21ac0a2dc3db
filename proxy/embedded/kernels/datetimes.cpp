#include <algorithm>
#include <cmath>

#include "grammar/text.h"
#include "proxy/embedded/kernels/kernel.h"
#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;

struct Period {
  std::string_view name;
  std::int64_t months, micros;  // One of them is zero.
};
constexpr Period periods[] = {
    {"YEAR", 12, 0},
    {"QUARTER", 3, 0},
    {"MONTH", 1, 0},
    {"WEEK", 0, 7 * micros_per_day},
    {"DAY", 0, micros_per_day},
    {"DAYOFYEAR", 0, micros_per_day},
    {"HOUR", 0, 3600 * micros_per_second},
    {"MINUTE", 0, 60 * micros_per_second},
    {"SECOND", 0, micros_per_second},
    {"MILLISECOND", 0, 1000},
    {"MICROSECOND", 0, 1},
};

const Period* find_period(std::string_view name) {
  const Period* found = std::ranges::find(periods, name, &Period::name);
  return found == std::end(periods) ? nullptr : found;
}

const Period& period_of(A a) {
  const Period* period = find_period(a.text(0));
  if (period == nullptr)
    throw SqlError("INVALID_PARAMETER_VALUE", "The unit must be a bare word from YEAR to MICROSECOND.");
  return *period;
}

Value timestampadd(A a) {
  const Period& period = period_of(a);
  if (period.months == 0) return checked(a[2].wide() + a[1].wide() * period.micros, a.result);
  return add_months(a.whole(2), static_cast<std::int64_t>(checked(a[1].wide() * period.months, Kind::integer)));
}

Value timestampdiff(A a) {
  const Period& period = period_of(a);
  if (period.months == 0) return checked((a[2].wide() - a[1].wide()) / period.micros, a.result);
  // The last day counts only once its time of day is reached.
  const std::int64_t first = date_of(a.whole(1));
  const std::int64_t last = first + static_cast<std::int64_t>((a[2].wide() - a[1].wide()) / micros_per_day);
  // As if every month had 32 days, so that only whole months count.
  const auto stretched = [](std::int64_t date) {
    const Civil civil = civil_of(midnight_of(date));
    return (civil.year * 12 + civil.month) * 32 + civil.day;
  };
  return (stretched(last) - stretched(first)) / (32 * period.months);
}

Value months_between(A a) {
  const Civil later = civil_of(a.whole(0)), earlier = civil_of(a.whole(1));
  const auto months = static_cast<double>((later.year - earlier.year) * 12 + later.month - earlier.month);
  const auto ends_month = [](const Civil& civil) { return civil.day == days_in_month(civil.year, civil.month); };
  if (later.day == earlier.day || (ends_month(later) && ends_month(earlier))) return months;
  const auto seconds = [](const Civil& civil) {
    return static_cast<double>(((civil.day * 24 + civil.hour) * 60 + civil.minute) * 60 + civil.second);
  };
  const double exact = months + (seconds(later) - seconds(earlier)) / (31 * 86'400);
  return a[2].truth() ? std::floor(exact * 1e8 + 0.5) / 1e8 : exact;
}

Value next_day(A a) {
  constexpr std::array<std::string_view, 7> days{"MONDAY", "TUESDAY",  "WEDNESDAY", "THURSDAY",
                                                 "FRIDAY", "SATURDAY", "SUNDAY"};
  const std::string name = sql::ascii_upper_case(a.text(1));
  const auto day = std::ranges::find_if(days, [&](std::string_view each) {
    return name == each || name == each.substr(0, 2) || name == each.substr(0, 3);
  });
  if (day == days.end())
    throw SqlError("ILLEGAL_DAY_OF_WEEK", "next_day takes a day of the week, such as 'MO' or 'Monday'.");
  return checked(a.whole(0) + 1 + floor_remainder(day - days.begin() - weekday_of(a.whole(0) + 1), 7), Kind::date);
}

// NULL for a period that is unknown, or shorter than `least_micros`.
Value truncated(std::int64_t timestamp, std::string_view written, std::int64_t least_micros) {
  const std::string name = sql::ascii_upper_case(written);
  const Period* period = find_period(name == "YYYY" || name == "YY"  ? "YEAR"
                                     : name == "MM" || name == "MON" ? "MONTH"
                                     : name == "DD"                  ? "DAY"
                                                                     : name);
  if (period == nullptr || name == "DAYOFYEAR" || (period->months == 0 && period->micros < least_micros)) return {};
  if (name == "WEEK") return midnight_of(date_of(timestamp) - weekday_of(date_of(timestamp)));
  if (period->months == 0)
    return checked(Int128{timestamp} - floor_remainder(timestamp, period->micros), Kind::timestamp);
  const Civil civil = civil_of(timestamp);
  return *timestamp_of({civil.year, civil.month - (civil.month - 1) % period->months});
}

Value trunc(A a) {
  const Value start = truncated(midnight_of(a.whole(0)), a.text(1), 7 * micros_per_day);
  return start.is_null() ? start : date_of(start.whole());
}

std::int64_t existing(const Civil& civil) {
  const auto timestamp = timestamp_of(civil);
  if (!timestamp) throw SqlError("DATETIME_FIELD_OUT_OF_BOUNDS", "There is no such date or time.");
  return *timestamp;
}

Value make_timestamp(A a) {
  if (std::abs(a.real(5)) >= 1e10) throw Unsupported("so many seconds in a timestamp");
  const bool in_minute = a.real(5) >= 0 && a.real(5) <= 60;
  const std::int64_t minute =
      existing({a.whole(0), a.whole(1), a.whole(2), a.whole(3), a.whole(4), in_minute ? 0 : -1});
  return checked(minute + *rescale(decimal_of(a[5], Kind::double_), 6), a.result);
}

template <bool to_utc>
Value shift_zone(A a) {
  const auto offset = zone_offset(a.text(1), a.whole(0), to_utc);
  if (!offset)
    throw SqlError("INVALID_TIMEZONE", "A time zone is a region such as 'Europe/Paris' or an offset such as '+01:00'.");
  return checked(a[0].wide() + (to_utc ? -*offset : *offset), a.result);
}

Value interval_part(A a) {
  const auto unit = static_cast<Unit>(a.whole(1));
  const bool is_largest = unit == Unit::year || unit == Unit::day;
  const std::int64_t rest = is_largest ? a.whole(0) : a.whole(0) % size_of(static_cast<Unit>(a.whole(1) - 1));
  return unit == Unit::second ? rest : rest / size_of(unit);
}

// The windows that hold a time, given their length, the step between them and the start of one.
Value time_windows(A a) {
  const std::int64_t length = a.whole(1), step = a.whole(2);
  check_size(Int128{length / step} * 3 * sizeof(Value));
  const Int128 time = a[0].wide();
  Value::List windows;
  for (Int128 start = time - ((time - a.whole(3)) % step + step) % step; start + length > time; start -= step) {
    windows.emplace_back(Value::List{checked(start, Kind::timestamp), checked(start + length, Kind::timestamp)});
  }
  return windows;
}

constexpr NamedKernel kernels[] = {
    {"timestampadd", timestampadd},
    {"timestampdiff", timestampdiff},
    {"months_between", months_between},
    {"next_day", next_day},
    {"trunc", trunc},
    {"date_trunc", [](A a) { return truncated(a.whole(1), a.text(0), 1); }},
    {"make_date", [](A a) -> Value { return date_of(existing({a.whole(0), a.whole(1), a.whole(2)})); }},
    {"make_timestamp", make_timestamp},
    {"from_utc_timestamp", shift_zone<false>},
    {"to_utc_timestamp", shift_zone<true>},
    {"time_windows", time_windows},
    {"interval_part", interval_part},
    {"exact_second", [](A a) -> Value { return floor_remainder(a.whole(0), size_of(Unit::minute)); }},
};

}  // namespace

std::span<const NamedKernel> datetime_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
