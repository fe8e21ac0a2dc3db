#include "proxy/embedded/values/cast.h"

#include <openssl/evp.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "grammar/text.h"
#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/number.h"
#include "proxy/embedded/values/variant.h"
#include "proxy/result_set.h"

namespace sluice::proxy::embedded {
namespace {

[[noreturn]] void fail(bool overflow, const Value& value, const Type& from, const Type& to) {
  const std::string shown = shortened(text_of(value, from), 200);
  throw SqlError(overflow ? "CAST_OVERFLOW" : "CAST_INVALID_INPUT",
                 "The value " + (from.is(Kind::string) ? "'" + shown + "'" : shown) + " of the type " + quoted(from) +
                     " cannot be cast to " + quoted(to) +
                     (overflow ? " due to an overflow" : " because it is malformed") +
                     ". Use `try_cast` to get NULL instead.");
}

template <typename T>
Value or_null(const std::optional<T>& value) {
  return value ? Value(*value) : Value();
}

Value parse_boolean(std::string_view text) {
  const std::string word = sql::ascii_upper_case(text);
  if (word == "T" || word == "TRUE" || word == "Y" || word == "YES" || word == "1") return true;
  if (word == "F" || word == "FALSE" || word == "N" || word == "NO" || word == "0") return false;
  return {};
}

// Java reads a decimal in the digits of any script.
std::string with_ascii_digits(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; })) return std::string(text);
  const auto units = icu::UnicodeString::fromUTF8(text);
  std::string out;
  for (const char16_t unit : std::u16string_view(units)) {
    const int digit = u_charDigitValue(unit);
    out += static_cast<char>(digit >= 0 ? '0' + digit : unit < 0x80 ? unit : '?');
  }
  return out;
}

// NULL if the text is malformed.
Value from_text(const std::string& whole_text, const Type& to) {
  const std::string_view text = trimmed(whole_text);
  if (to.is(Kind::binary)) return whole_text;
  if (to.is(Kind::boolean)) return parse_boolean(text);
  if (to.is_floating()) return or_null(parse_double(text, to.is(Kind::float_)));
  if (to.is(Kind::date)) return or_null(parse_date(text));
  if (to.is_datetime()) return or_null(parse_timestamp(text, to.is(Kind::timestamp)));
  if (to.is_interval()) {
    if (sql::ascii_upper_case(text).starts_with("INTERVAL")) throw Unsupported("a cast of 'INTERVAL ...' text");
    return or_null(parse_interval(text, to));
  }
  if (to.is(Kind::decimal)) {
    // Rounding twice could carry, so the digits past the 38th round only where the type keeps all 38.
    const std::string digits = with_ascii_digits(text);
    auto number = parse_decimal(digits, Rounding::down);
    if (number && number->scale <= to.scale) number = parse_decimal(digits);
    return number ? Value(fit(*number, to)) : Value();
  }
  const auto number = parse_integer(text);
  return number && in_range(*number, to) ? Value(*number) : Value();
}

// A timestamp counts as its seconds, and an interval as so many of its last unit.
Decimal exact_number(const Value& value, const Type& from) {
  if (from.is(Kind::timestamp) || (from.is(Kind::day_time) && from.last == Unit::second)) return {value.wide(), 6};
  if (from.is_interval()) return {value.wide() / size_of(from.last), 0};
  return decimal_of(value, from);
}

Value from_number(const Value& value, const Type& from, const Type& to) {
  if (to.is(Kind::boolean)) return from.is_floating() ? value.real() != 0 : value.truth();
  if (to.is_floating()) {
    if (to.is(Kind::float_) && from.is_integral()) return static_cast<float>(value.whole());
    const double real = from.is_floating() ? value.real() : double_of(exact_number(value, from));
    return to.is(Kind::float_) ? static_cast<float>(real) : real;
  }
  std::optional<Int128> whole;
  if (from.is_floating() && !to.is(Kind::decimal)) {
    const double real = value.real() * (to.is(Kind::timestamp) ? 1e6 : 1);
    // 2^63 itself passes Spark's range check, and gives the largest BIGINT.
    if (std::abs(real) <= 0x1p63) whole = static_cast<Int128>(real) - (real == 0x1p63 ? 1 : 0);
  } else if (from.is_floating() && !std::isfinite(value.real())) {
    return {};
  } else if (const Decimal number = exact_number(value, from); to.is(Kind::decimal)) {
    return fit(number, to);
  } else if (to.is_interval()) {
    whole = calculate(Operation::multiply, number, {size_of(to.last), 0}, Type::decimal(max_precision, 0));
  } else {
    whole =
        rescale(number, to.is(Kind::timestamp) ? 6 : 0, from.is(Kind::timestamp) ? Rounding::floor : Rounding::down);
  }
  if (!whole || !in_range(*whole, to)) fail(true, value, from, to);
  return *whole;
}

Value convert(const Value& value, const Type& from, const Type& to, bool is_try) {
  if (from.is(Kind::variant)) return from_variant(read_variant(value), to, is_try);
  if (to.is(Kind::string)) return text_of(value, from);
  if (from.is_nested()) {
    Value::List items;
    for (const Value& item : value.items()) {
      const std::size_t child = from.is(Kind::struct_) ? items.size() : 0;
      items.push_back(cast(item, from.children[child], to.children[child], is_try));
      if (from.is(Kind::map) && items.back().items()[0].is_null()) return {};
    }
    return items;
  }
  if (from.is(Kind::string)) {
    Value result = from_text(value.text(), to);
    if (result.is_null() && !is_try) fail(false, value, from, to);
    return result;
  }
  if (from.is_datetime() && to.is_datetime()) {
    if (from.is(Kind::date)) return midnight_of(value.whole());
    return to.is(Kind::date) ? date_of(value.whole()) : value.whole();
  }
  if (from.is_interval() && to.is_interval()) {
    return to.last == Unit::second ? value.whole() : value.whole() - value.whole() % size_of(to.last);
  }
  return from_number(value, from, to);
}

bool survives_a_double(Decimal number) {
  constexpr Int128 safe = 1'000'000'000'000'000;
  const auto is_short = [&] { return number.digits < safe && number.digits > -safe; };
  if (is_short()) return true;
  number = without_trailing_zeros(number);
  if (is_short()) return true;
  if (number.scale == 0) return number.digits <= (Int128{1} << 53) && number.digits >= -(Int128{1} << 53);
  const Decimal back = decimal_of(double_of(number), Kind::double_);
  return back.digits == number.digits && back.scale == number.scale;
}

// Spark writes \u001F, and to_json makes that visible.
void append_quoted(std::string& out, std::string_view text, JsonStyle style) {
  std::size_t at = out.size();
  append_json_string(out, text);
  for (; style != JsonStyle::cell && (at = out.find('\\', at)) != std::string::npos; at += 2) {
    if (out[at + 1] == 'u') out.replace(at + 2, 4, sql::ascii_upper_case(out.substr(at + 2, 4)));
  }
}

void append_json_container(std::string& out, const Value& value, const Type& type, JsonStyle style) {
  out += type.is(Kind::array) ? '[' : '{';
  const std::size_t start = out.size();
  for (std::size_t i = 0; i < value.items().size(); ++i) {
    const Value& item = value.items()[i];
    if (type.is(Kind::struct_) && item.is_null() && style == JsonStyle::to_json) continue;
    if (out.size() != start) out += ',';
    if (type.is(Kind::array)) {
      append_json(out, item, type.element(), style);
      continue;
    }
    const bool is_map = type.is(Kind::map);
    if (is_map && style != JsonStyle::cell && type.key().kind > Kind::string) {
      throw Unsupported("to_json of a map with keys of type " + name_of(type.key()));
    }
    const auto key = [&](const Value& each) {
      return type.key().is(Kind::binary) ? base64_of(each.text()) : text_of(each, type.key());
    };
    append_quoted(out, is_map ? key(item.items()[0]) : type.names[i], style);
    out += ':';
    append_json(out, is_map ? item.items()[1] : item, is_map ? type.value() : type.children[i], style);
  }
  out += type.is(Kind::array) ? ']' : '}';
}

}  // namespace

Value cast(const Value& value, const Type& from, const Type& to, bool is_try) {
  if (value.is_null() || from == to) return value;
  try {
    return convert(value, from, to, is_try);
  } catch (const SqlError&) {
    if (!is_try) throw;
    return {};
  }
}

std::string text_of(const Value& value, const Type& type) {
  if (value.is_null()) return "null";
  std::size_t field = 0;
  switch (type.kind) {
    case Kind::boolean: return value.truth() ? "true" : "false";
    case Kind::float_:
    case Kind::double_: return double_text(value.real(), type.is(Kind::float_));
    case Kind::binary:
      if (sql::first_invalid_utf8(value.text())) throw Unsupported("a string that is not valid UTF-8");
      [[fallthrough]];
    case Kind::string: return value.text();
    case Kind::date: return date_text(value.whole());
    case Kind::timestamp_ntz:
    case Kind::timestamp: return timestamp_text(value.whole());
    case Kind::year_month:
    case Kind::day_time: return interval_text(value.whole(), type);
    case Kind::variant: return compact(read_variant(value), JsonDialect::variant);
    case Kind::array:
      return '[' + joined(value.items(), ", ", [&](const Value& item) { return text_of(item, type.element()); }) + ']';
    case Kind::map:
      return '{' +
             joined(value.items(), ", ",
                    [&](const Value& entry) {
                      return text_of(entry.items()[0], type.key()) + " -> " + text_of(entry.items()[1], type.value());
                    }) +
             '}';
    case Kind::struct_:
      return '{' +
             joined(value.items(), ", ", [&](const Value& item) { return text_of(item, type.children[field++]); }) +
             '}';
    default: return decimal_text({value.wide(), type.scale});
  }
}

void append_json(std::string& out, const Value& value, const Type& type, JsonStyle style) {
  if (value.is_null()) {
    out += "null";
  } else if (type.is_numeric() && !type.is_floating()) {
    const Decimal number{value.wide(), type.scale};
    const bool bare = style != JsonStyle::cell || survives_a_double(number);
    if (!bare) out += '"';
    append_decimal(out, number);
    if (!bare) out += '"';
  } else if (type.is(Kind::string)) {
    append_quoted(out, value.text(), style);
  } else if (type.is_nested()) {
    append_json_container(out, value, type, style);
  } else if (type.is(Kind::binary)) {
    out += '"' + base64_of(value.text()) + '"';
  } else if (type.is_datetime() && !type.is(Kind::date)) {
    const std::int64_t cut = style != JsonStyle::cell ? floor_remainder(value.whole(), 1000) : 0;
    out += '"' + timestamp_text(value.whole() - cut, 'T', 3) + (type.is(Kind::timestamp) ? "Z\"" : "\"");
  } else {
    const bool bare =
        type.is_floating() ? std::isfinite(value.real()) : type.is(Kind::boolean) || type.is(Kind::variant);
    if (!bare) out += '"';
    out += text_of(value, type);
    if (!bare) out += '"';
  }
}

std::string_view trimmed(std::string_view text) {
  const auto blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' ' || letter == '\x7f'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string shortened(std::string text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  text.resize(max_bytes);
  text.resize(sql::first_invalid_utf8(text).value_or(max_bytes));
  return text + "...";
}

std::string hex_of(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string out;
  for (const char byte : bytes) out += {digits[static_cast<unsigned char>(byte) / 16], digits[byte & 15]};
  return out;
}

std::optional<std::string> from_hex(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const std::size_t width = 2 - text.size() % 2;
    unsigned char byte = 0;
    const char* const start = &text.front();
    if (std::from_chars(start, start + width, byte, 16).ptr != start + width) return std::nullopt;
    bytes += static_cast<char>(byte);
    text.remove_prefix(width);
  }
  return bytes;
}

std::string base64_of(std::string_view bytes) {
  std::string out((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(out.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return out;
}

}  // namespace sluice::proxy::embedded
