#include "proxy/compat/cells.h"

#include <openssl/evp.h>
#include <spdlog/fmt/compile.h>

#include <algorithm>
#include <array>
#include <boost/json/parse.hpp>
#include <charconv>
#include <chrono>
#include <ctime>
#include <utility>

#include "grammar/parse.h"

namespace sluice::proxy::compat {
namespace {

struct FormNames {
  Form form;
  std::string_view in_sql;
  std::string_view in_rest;
};
constexpr auto form_names = std::to_array<FormNames>({
    {Form::null, "VOID", "NULL"},
    {Form::boolean, "BOOLEAN", "BOOLEAN"},
    {Form::int8, "TINYINT", "BYTE"},
    {Form::int16, "SMALLINT", "SHORT"},
    {Form::int32, "INT", "INT"},
    {Form::int64, "BIGINT", "LONG"},
    {Form::float32, "FLOAT", "FLOAT"},
    {Form::float64, "DOUBLE", "DOUBLE"},
    {Form::decimal, "DECIMAL", "DECIMAL"},
    {Form::string, "STRING", "STRING"},
    {Form::string, "VARCHAR", "CHAR"},
    {Form::binary, "BINARY", "BINARY"},
    {Form::date, "DATE", "DATE"},
    {Form::timestamp, "TIMESTAMP", "TIMESTAMP"},
    {Form::timestamp_ntz, "TIMESTAMP_NTZ", "TIMESTAMP_NTZ"},
    {Form::interval, "INTERVAL", "INTERVAL"},
    {Form::variant, "VARIANT", "VARIANT"},
    {Form::array, "ARRAY", "ARRAY"},
    {Form::map, "MAP", "MAP"},
    {Form::structure, "STRUCT", "STRUCT"},
    {Form::other, "", "USER_DEFINED_TYPE"},
});

Form form_of(std::string_view type_text) {
  const std::string_view name = type_text.substr(0, type_text.find_first_of("<( "));
  const auto found = std::ranges::find_if(
      form_names, [&](const FormNames& names) { return names.in_sql == name || names.in_rest == name; });
  return found != form_names.end() ? found->form : Form::other;
}

template <typename Number>
Number number_in(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) throw BadCell();
  return number;
}

std::string_view text_after(char mark, std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(mark, text.find(mark)), text.size()));
}

// Each text starts with its number, or leaves the default.
void read_digits(CellType& decimal, std::string_view precision, std::string_view scale) {
  if (scale.starts_with(' ')) scale.remove_prefix(1);
  std::from_chars(precision.begin(), precision.end(), decimal.precision);
  std::from_chars(scale.begin(), scale.end(), decimal.scale);
}

CellType type_from_tree(const sql::DataType& tree) {
  CellType type{.form = form_of(tree.name)};
  if (type.form == Form::decimal && !tree.arguments.empty()) {
    read_digits(type, tree.arguments[0], tree.arguments.size() > 1 ? tree.arguments[1] : "");
  }
  for (const sql::TypeField& field : tree.fields) {
    type.parts.push_back(type_from_tree(field.type));
    type.parts.back().field_name = field.name.value_or("");
  }
  return type;
}

// Takes the number that the text starts with, and one character after it.
int take_field(std::string_view& text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  int field = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), field);
  if (error != std::errc()) throw BadCell();
  text = {end == text.end() ? end : end + 1, text.end()};
  return field;
}

// The size if there is none. The string's own search makes a library call for each character.
template <char... Marks>
std::size_t offset_of(std::string_view text) {
  const auto found = std::ranges::find_if(text, [](char c) { return ((c == Marks) || ...); });
  return static_cast<std::size_t>(found - text.begin());
}

std::chrono::seconds clock_time_in(std::string_view text) {
  std::int64_t seconds = 0;
  for (const std::int64_t unit : {3'600, 60, 1}) seconds += text.empty() ? 0 : unit * take_field(text);
  if (!text.empty() || seconds < 0 || seconds > 86'400) throw BadCell();
  return std::chrono::seconds(seconds);
}

}  // namespace

CellType cell_type(std::string_view type_text) {
  CellType type{.form = form_of(type_text)};
  if (type.is_nested()) {
    if (const auto tree = sql::parse_type(type_text)) return type_from_tree(*tree);
  } else if (type.form == Form::decimal) {
    read_digits(type, text_after('(', type_text), text_after(',', type_text));
  }
  return type;
}

std::string_view type_name(Form form) { return std::ranges::find(form_names, form, &FormNames::form)->in_rest; }

std::string_view cell_text(std::string_view json, std::string& scratch) {
  if (!json.starts_with('"')) return json;
  if (!json.contains('\\')) return json.substr(1, json.size() - 2);
  scratch = boost::json::parse(json, {}, {.allow_invalid_utf8 = true}).get_string();
  return scratch;
}

std::int64_t integer_in(std::string_view text) { return number_in<std::int64_t>(text); }
double double_in(std::string_view text) { return number_in<double>(text); }
float float_in(std::string_view text) { return number_in<float>(text); }

__int128 unscaled_decimal_in(std::string_view text, int scale) {
  const bool is_negative = text.starts_with('-');
  const std::size_t exponent_at = offset_of<'e', 'E'>(text);
  int shift = scale + (exponent_at < text.size() ? number_in<std::int16_t>(text.substr(exponent_at + 1)) : 0);
  __int128 unscaled = 0;
  int digits = 0;
  const auto push = [&](int digit) {
    if (digit < 0 || digit > 9 || ((unscaled != 0 || digit != 0) && ++digits > 38)) throw BadCell();
    unscaled = 10 * unscaled + digit;
  };
  bool is_fraction = false;
  for (const char c : text.substr(0, exponent_at).substr(is_negative ? 1 : 0)) {
    if (c == '.' && !std::exchange(is_fraction, true)) continue;
    push(c - '0');
    if (is_fraction) --shift;
  }
  for (; shift > 0; --shift) push(0);
  for (; shift < 0; ++shift, unscaled /= 10) {
    if (unscaled % 10 != 0) throw BadCell();
  }
  return is_negative ? -unscaled : unscaled;
}

std::int32_t days_in(std::string_view date) {
  const int year = take_field(date);
  const auto month = static_cast<unsigned>(take_field(date));
  const auto day = static_cast<unsigned>(take_field(date));
  // The calendar repeats every 400 years, and Spark's years go far beyond those of the standard library.
  const std::chrono::year_month_day civil(std::chrono::year(year % 400), std::chrono::month(month),
                                          std::chrono::day(day));
  const std::int64_t days = std::chrono::sys_days(civil).time_since_epoch().count() + 146'097LL * (year / 400);
  if (!date.empty() || month > 12 || day > 31 || !civil.ok() || !std::in_range<std::int32_t>(days)) throw BadCell();
  return static_cast<std::int32_t>(days);
}

std::int64_t microseconds_in(std::string_view timestamp) {
  const std::size_t time_at = offset_of<'T', ' '>(timestamp);
  if (time_at == timestamp.size()) throw BadCell();
  std::string_view time = timestamp.substr(time_at + 1);
  std::chrono::seconds seconds = std::chrono::days(days_in(timestamp.substr(0, time_at)));
  if (const std::size_t zone_at = offset_of<'Z', '+', '-'>(time); zone_at < time.size()) {
    seconds += (time[zone_at] == '-' ? 1 : -1) * clock_time_in(time.substr(zone_at + 1));
    time = time.substr(0, zone_at);
  }
  const std::size_t fraction_at = offset_of<'.'>(time);
  seconds += clock_time_in(time.substr(0, fraction_at));
  const __int128 total = __int128{seconds.count()} * 1'000'000 + unscaled_decimal_in(time.substr(fraction_at, 7), 6);
  if (total != static_cast<std::int64_t>(total)) throw BadCell();
  return static_cast<std::int64_t>(total);
}

std::string bytes_in(std::string_view base64) {
  std::string bytes(base64.size() / 4 * 3, '\0');
  const std::size_t padding = base64.size() - (base64.find_last_not_of('=') + 1);
  if (base64.size() % 4 != 0 || padding > 2 ||
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(base64.begin()), static_cast<int>(base64.size())) < 0) {
    throw BadCell();
  }
  bytes.resize(bytes.size() - padding);
  return bytes;
}

std::string hive_timestamp(std::int64_t microseconds) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(std::chrono::microseconds(microseconds));
  const std::time_t since_1970 = seconds.count();
  std::tm parts{};
  gmtime_r(&since_1970, &parts);
  std::string text = fmt::format(FMT_COMPILE("{:04}-{:02}-{:02} {:02}:{:02}:{:02}.{:06}"), parts.tm_year + 1900,
                                 parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec,
                                 (microseconds % 1'000'000 + 1'000'000) % 1'000'000);
  text.resize(std::max(text.find_last_not_of('0') + 1, text.find('.') + 2));
  return text;
}

std::size_t end_of_string(std::string_view json, std::size_t start) {
  std::size_t at = start + 1;
  while (at < json.size() && json[at] != '"') at += json[at] == '\\' ? 2 : 1;
  return std::min(at + 1, json.size());
}

Members::Members(std::string_view json) : is_object_(json.starts_with('{')) {
  if (json.size() < 2 || !(is_object_ || json.starts_with('['))) throw BadCell();
  rest_ = json.substr(1, json.size() - 2);
}

bool Members::next() {
  if (rest_.empty()) return false;
  if (is_object_) key = take_value();
  value = take_value();
  return true;
}

std::string_view Members::take_value() {
  std::size_t at = 0;
  for (int depth = 0; at < rest_.size() && (depth > 0 || (rest_[at] != ',' && rest_[at] != ':'));) {
    const char c = rest_[at];
    depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
    at = c == '"' ? end_of_string(rest_, at) : at + 1;
  }
  const std::string_view taken = rest_.substr(0, at);
  rest_.remove_prefix(std::min(at + 1, rest_.size()));
  return taken;
}

}  // namespace sluice::proxy::compat
