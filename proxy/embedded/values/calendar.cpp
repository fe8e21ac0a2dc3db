#include "proxy/embedded/values/calendar.h"

#include <unicode/timezone.h>

#include <algorithm>
#include <chrono>
#include <memory>

#include "grammar/text.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

namespace chrono = std::chrono;

// std::chrono's years end at 32767, but the calendar repeats every 400.
constexpr std::int64_t years_per_era = 400, days_per_era = 146'097;
constexpr std::string_view all_digits = "0123456789";

std::string fraction_text(std::int64_t micros, std::size_t least) {
  std::string text = padded(micros, 6);
  while (text.size() > least && text.back() == '0') text.pop_back();
  if (least > 0 && text.size() > least) text.resize(6, '0');
  return text.empty() ? text : '.' + text;
}

// "2026", "2026-3" or "2026-03-01". True if it has a day.
std::optional<bool> scan_date(Scanner& in, Civil& civil) {
  const bool negative = in.take("-");
  if (!negative) in.take("+");
  const auto year = in.digits(4, 7);
  if (!year) return std::nullopt;
  civil.year = negative ? -*year : *year;
  for (std::int64_t* field : {&civil.month, &civil.day}) {
    if (!in.take("-")) return false;
    const auto number = in.digits(1, 2);
    if (!number) return std::nullopt;
    *field = *number;
  }
  return true;
}

std::optional<std::int64_t> fixed_offset(Scanner in) {
  const bool named = in.take("UTC") || in.take("GMT") || in.take("UT");
  if (named ? in.rest.empty() : in.rest == "Z") return 0;
  const bool negative = in.take("-");
  if (!negative && !in.take("+")) return std::nullopt;
  std::int64_t offset = 0;
  for (const Unit unit : {Unit::hour, Unit::minute, Unit::second}) {
    if (unit != Unit::hour && in.rest.empty()) break;
    if (unit != Unit::hour) in.take(":");
    const auto number = in.digits(1, 2);
    if (!number || *number > 59) return std::nullopt;
    offset += *number * size_of(unit);
  }
  if (!in.rest.empty() || offset > 18 * size_of(Unit::hour)) return std::nullopt;
  return negative ? -offset : offset;
}

}  // namespace

bool Scanner::take(std::string_view word) {
  if (!rest.starts_with(word)) return false;
  rest.remove_prefix(word.size());
  return true;
}

std::optional<std::int64_t> Scanner::digits(std::size_t least, std::size_t most) {
  const std::string_view run = rest.substr(0, std::min(rest.find_first_not_of(all_digits), most));
  if (run.size() < least) return std::nullopt;
  rest.remove_prefix(run.size());
  return parse_integer(run);
}

std::int64_t Scanner::fraction(std::size_t most) {
  std::string run(rest.substr(0, std::min(rest.find_first_not_of(all_digits), most)));
  rest.remove_prefix(run.size());
  run.resize(6, '0');
  return *parse_integer(run);
}

std::int64_t size_of(Unit unit) {
  constexpr std::array<std::int64_t, 6> sizes{12, 1, micros_per_day, 3'600'000'000, 60'000'000, micros_per_second};
  return sizes[static_cast<std::size_t>(unit)];
}

std::int64_t floor_divide(std::int64_t dividend, std::int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

std::int64_t floor_remainder(std::int64_t dividend, std::int64_t divisor) {
  return (dividend % divisor + divisor) % divisor;
}

std::int64_t date_of(std::int64_t timestamp) { return floor_divide(timestamp, micros_per_day); }
std::int64_t weekday_of(std::int64_t date) { return floor_remainder(date + 3, 7); }

std::int64_t midnight_of(std::int64_t date) {
  const Int128 timestamp = Int128{date} * micros_per_day;
  if (!in_range(timestamp, Kind::timestamp)) throw Unsupported("a date more than 290,000 years away");
  return static_cast<std::int64_t>(timestamp);
}

Civil civil_of(std::int64_t timestamp) {
  const std::int64_t date = date_of(timestamp), time = floor_remainder(timestamp, micros_per_day);
  const chrono::year_month_day day{chrono::sys_days(chrono::days(date % days_per_era))};
  const std::int64_t seconds = time / micros_per_second;
  return {static_cast<int>(day.year()) + date / days_per_era * years_per_era,
          static_cast<unsigned>(day.month()),
          static_cast<unsigned>(day.day()),
          seconds / 3600,
          seconds / 60 % 60,
          seconds % 60,
          time % micros_per_second};
}

std::int64_t days_in_month(std::int64_t year, std::int64_t month) {
  return static_cast<unsigned>(
      (chrono::year(static_cast<int>(year % years_per_era)) / static_cast<int>(month) / chrono::last).day());
}

std::optional<std::int64_t> timestamp_of(const Civil& civil) {
  const auto& [year, month, day, hour, minute, second, micros] = civil;
  if (month < 1 || month > 12 || day < 1 || day > days_in_month(year, month)) return std::nullopt;
  if (std::min({hour, minute, second}) < 0 || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  const chrono::sys_days date =
      chrono::year(static_cast<int>(year % years_per_era)) / static_cast<int>(month) / static_cast<int>(day);
  const Int128 midnight = midnight_of(date.time_since_epoch().count() + year / years_per_era * days_per_era);
  return checked(midnight + (hour * 3600 + minute * 60 + second) * micros_per_second + micros, Kind::timestamp);
}

std::int64_t add_months(std::int64_t timestamp, std::int64_t months) {
  Civil civil = civil_of(timestamp);
  const std::int64_t total = civil.year * 12 + civil.month - 1 + months;
  civil.year = floor_divide(total, 12);
  civil.month = floor_remainder(total, 12) + 1;
  civil.day = std::min(civil.day, days_in_month(civil.year, civil.month));
  return *timestamp_of(civil);
}

std::optional<std::int64_t> zone_offset(std::string_view zone, std::int64_t timestamp, bool is_local) {
  if (const auto fixed = fixed_offset({zone})) return fixed;
  if (sql::ascii_upper_case(zone).starts_with("GMT")) return std::nullopt;
  const std::unique_ptr<icu::TimeZone> rules(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(zone)));
  if (*rules == icu::TimeZone::getUnknown()) return std::nullopt;
  const auto offset_at = [&](std::int64_t instant) {
    std::int32_t standard = 0, summer = 0;
    UErrorCode status = U_ZERO_ERROR;
    rules->getOffset(static_cast<double>(floor_divide(instant, 1000)), false, standard, summer, status);
    return std::int64_t{standard + summer} * 1000;
  };
  if (!is_local) return offset_at(timestamp);
  // A time that the clocks skip or repeat takes the offset from before the change, as in Java.
  const auto shifted = [&](std::int64_t by) {
    return static_cast<std::int64_t>(checked(Int128{timestamp} + by, Kind::timestamp));
  };
  const std::int64_t before = offset_at(shifted(-micros_per_day)), after = offset_at(shifted(micros_per_day));
  return offset_at(shifted(-before)) != before && offset_at(shifted(-after)) == after ? after : before;
}

std::optional<std::int64_t> parse_date(std::string_view text) {
  Scanner in{text};
  Civil civil;
  const auto has_day = scan_date(in, civil);
  if (!has_day || !(in.rest.empty() || (*has_day && (in.take(" ") || in.take("T"))))) return std::nullopt;
  return timestamp_of(civil).transform(date_of);
}

std::optional<std::int64_t> parse_timestamp(std::string_view text, bool apply_zone) {
  Scanner in{text};
  Civil civil;
  if (Scanner time = in; (time.take("T") && time.digits(1, 2)) || (time.digits(1, 2) && time.take(":"))) {
    if (!apply_zone) return std::nullopt;
    throw Unsupported("a timestamp without a date");
  }
  const auto has_day = scan_date(in, civil);
  if (!has_day) return std::nullopt;
  if (in.rest.empty()) return timestamp_of(civil);
  if (!*has_day || !(in.take(" ") || in.take("T"))) return std::nullopt;
  for (std::int64_t* field : {&civil.hour, &civil.minute, &civil.second}) {
    if (field != &civil.hour && !in.take(":")) return std::nullopt;
    const auto number = in.digits(1, 2);
    if (!number) return std::nullopt;
    *field = *number;
    if (in.rest.empty()) break;
  }
  if (in.take(".")) civil.micros = in.fraction();
  const auto local = timestamp_of(civil);
  while (in.take(" ")) continue;
  if (!local || in.rest.empty()) return local;
  return zone_offset(in.rest, *local, true).transform([&](std::int64_t offset) {
    return apply_zone ? *local - offset : *local;
  });
}

std::optional<std::int64_t> parse_interval(std::string_view text, const Type& type) {
  constexpr std::array<std::string_view, 6> separators{"", "-", "", " ", ":", ":"};
  Scanner in{text};
  const bool negative = in.take("-");
  if (!negative) in.take("+");
  Int128 total = 0;
  const auto first = static_cast<std::size_t>(type.first);
  for (std::size_t unit = first; unit <= static_cast<std::size_t>(type.last); ++unit) {
    if (unit != first && !in.take(separators[unit])) return std::nullopt;
    const auto number = in.digits(1, 18);
    if (!number) return std::nullopt;
    const Int128 amount = Int128{*number} * size_of(static_cast<Unit>(unit));
    if (unit != first && amount >= size_of(static_cast<Unit>(unit - 1))) return std::nullopt;
    total += amount;
  }
  if (type.last == Unit::second && in.take(".")) total += in.fraction(9);
  if (!in.rest.empty()) return std::nullopt;
  return checked(negative ? -total : total, type);
}

std::string date_text(std::int64_t date) {
  const Civil civil = civil_of(midnight_of(date));
  const auto digit = [](std::int64_t number) { return static_cast<char>('0' + number % 10); };
  std::string text = civil.year > 9999 ? '+' + std::to_string(civil.year) : padded(civil.year, 4);
  text += {'-', digit(civil.month / 10), digit(civil.month), '-', digit(civil.day / 10), digit(civil.day)};
  return text;
}

std::string timestamp_text(std::int64_t timestamp, char separator, std::size_t least_fraction) {
  const Civil civil = civil_of(timestamp);
  return date_text(date_of(timestamp)) + separator + padded(civil.hour, 2) + ':' + padded(civil.minute, 2) + ':' +
         padded(civil.second, 2) + fraction_text(civil.micros, least_fraction);
}

std::string interval_text(std::int64_t amount, const Type& type) {
  constexpr std::string_view separators = " -  ::";
  std::string text = amount < 0 ? "-" : "";
  Int128 rest = amount < 0 ? -Int128{amount} : amount;
  for (auto index = static_cast<std::size_t>(type.first); index <= static_cast<std::size_t>(type.last); ++index) {
    const auto unit = static_cast<Unit>(index);
    if (unit != type.first) text += separators[index];
    text += padded(static_cast<std::int64_t>(rest / size_of(unit)), unit > Unit::day ? 2 : 1);
    rest %= size_of(unit);
  }
  if (type.last == Unit::second) text += fraction_text(static_cast<std::int64_t>(rest), 0);
  return name_of(type).insert(std::string_view("INTERVAL ").size(), "'" + text + "' ");
}

}  // namespace sluice::proxy::embedded
