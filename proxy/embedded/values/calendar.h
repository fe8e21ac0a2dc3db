// Dates, timestamps and intervals, in the proleptic Gregorian calendar and UTC.
#pragma once

#include "proxy/embedded/values/value.h"

namespace sluice::proxy::embedded {

inline constexpr std::int64_t micros_per_second = 1'000'000;
inline constexpr std::int64_t micros_per_day = 86'400 * micros_per_second;

// How many months or microseconds make the unit.
std::int64_t size_of(Unit unit);
std::int64_t floor_divide(std::int64_t dividend, std::int64_t divisor);
std::int64_t floor_remainder(std::int64_t dividend, std::int64_t divisor);

struct Civil {
  std::int64_t year = 1970, month = 1, day = 1, hour = 0, minute = 0, second = 0, micros = 0;
};
Civil civil_of(std::int64_t timestamp);
// Absent if there is no such time.
std::optional<std::int64_t> timestamp_of(const Civil& civil);
std::int64_t midnight_of(std::int64_t date);
std::int64_t date_of(std::int64_t timestamp);
// Monday is 0.
std::int64_t weekday_of(std::int64_t date);
std::int64_t days_in_month(std::int64_t year, std::int64_t month);
// Keeps the day of the month where the month is long enough.
std::int64_t add_months(std::int64_t timestamp, std::int64_t months);

// How far the zone's clocks are ahead of UTC, at an instant or at a time on those clocks. Absent if it is unknown.
std::optional<std::int64_t> zone_offset(std::string_view zone, std::int64_t timestamp, bool is_local);

// These read what CAST reads.
std::optional<std::int64_t> parse_date(std::string_view text);
std::optional<std::int64_t> parse_timestamp(std::string_view text, bool apply_zone);
// "1-2" or "3 04:05:06.7", with the fields that the type has.
std::optional<std::int64_t> parse_interval(std::string_view text, const Type& type);

std::string date_text(std::int64_t date);
// The fraction has no trailing zeros, or else `least_fraction` digits, and all six if it needs more.
std::string timestamp_text(std::int64_t timestamp, char separator = ' ', std::size_t least_fraction = 0);
std::string interval_text(std::int64_t amount, const Type& type);

// Takes things off the front of a text.
struct Scanner {
  std::string_view rest;

  bool take(std::string_view word);
  // Takes as many digits as there are, up to `most`.
  std::optional<std::int64_t> digits(std::size_t least, std::size_t most);
  // The digits after a point, as microseconds.
  std::int64_t fraction(std::size_t most = std::string_view::npos);
};

}  // namespace sluice::proxy::embedded
