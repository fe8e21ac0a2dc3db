#include "proxy/embedded/values/number.h"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cmath>
#include <limits>

#include "grammar/text.h"

namespace sluice::proxy::embedded {
namespace {

using Big = boost::multiprecision::int512_t;

template <typename T>
T magnitude(const T& number) {
  return number < 0 ? T(-number) : number;
}

template <typename T>
T divide(const T& dividend, const T& divisor, Rounding rounding) {
  T quotient = dividend / divisor;
  const T rest = magnitude<T>(dividend % divisor);
  if (rest == 0) return quotient;
  const bool negative = (dividend < 0) != (divisor < 0);
  const T missing = magnitude(divisor) - rest;
  bool away = false;
  switch (rounding) {
    case Rounding::half_up: away = rest >= missing; break;
    case Rounding::half_even: away = rest > missing || (rest == missing && quotient % 2 != 0); break;
    case Rounding::down: break;
    case Rounding::floor: away = negative; break;
    case Rounding::ceiling: away = !negative; break;
  }
  if (away) quotient += negative ? -1 : 1;
  return quotient;
}

Big big_power(int exponent) {
  return exponent <= max_precision ? Big(power_of_ten(exponent))
                                   : Big(power_of_ten(max_precision)) * big_power(exponent - max_precision);
}

[[noreturn]] void out_of_range(const std::string& what, const Type& type) {
  throw SqlError("NUMERIC_VALUE_OUT_OF_RANGE", what + " cannot be represented as " + name_of(type) + ".");
}

Decimal shortest(double number, bool single) {
  std::array<char, 32> buffer;
  char* const end = buffer.data() + buffer.size();
  const auto written =
      single ? std::to_chars(buffer.data(), end, static_cast<float>(number), std::chars_format::scientific)
             : std::to_chars(buffer.data(), end, number, std::chars_format::scientific);
  return parse_decimal({buffer.data(), written.ptr}).value_or(Decimal{});
}

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

}  // namespace

Int128 power_of_ten(int exponent) {
  static constexpr auto powers = [] {
    std::array<Int128, max_precision + 1> all{1};
    for (std::size_t i = 1; i < all.size(); ++i) all[i] = all[i - 1] * 10;
    return all;
  }();
  return powers.at(static_cast<std::size_t>(exponent));
}

std::optional<Int128> rescale(Decimal number, int scale, Rounding rounding) {
  const int shift = scale - number.scale;
  if (number.digits == 0) return 0;
  if (shift < -max_precision) return divide<Int128>(number.digits < 0 ? -1 : 1, 10, rounding);
  if (shift < 0) return divide(number.digits, power_of_ten(-shift), rounding);
  if (shift > max_precision || magnitude(number.digits) >= power_of_ten(max_precision - shift)) return std::nullopt;
  return number.digits * power_of_ten(shift);
}

Int128 fit(Decimal number, const Type& type) {
  const auto digits = rescale(number, type.scale);
  if (digits && magnitude(*digits) < power_of_ten(type.precision)) return *digits;
  out_of_range(std::abs(number.scale) > max_precision ? "The value" : decimal_text(number), type);
}

Int128 calculate(Operation operation, Decimal left, Decimal right, const Type& result) {
  int scale = std::max(left.scale, right.scale);
  const Big a = Big(left.digits) * big_power(scale - left.scale);
  const Big b = Big(right.digits) * big_power(scale - right.scale);
  Big exact;
  switch (operation) {
    case Operation::add: exact = a + b; break;
    case Operation::subtract: exact = a - b; break;
    case Operation::multiply: exact = a * b, scale *= 2; break;
    case Operation::divide:
      exact = divide<Big>(a * big_power(result.scale), b, Rounding::half_up), scale = result.scale;
      break;
    case Operation::remainder: exact = a % b; break;
    case Operation::positive_remainder: exact = a % b < 0 ? Big((a % b + b) % b) : Big(a % b); break;
    case Operation::integer_divide: exact = a / b, scale = 0; break;
  }
  if (scale > result.scale) exact = divide(exact, big_power(scale - result.scale), Rounding::half_up);
  if (magnitude(exact) >= power_of_ten(result.precision)) out_of_range("The result", result);
  return static_cast<Int128>(exact);
}

Decimal without_trailing_zeros(Decimal number) {
  while (number.digits % 10 == 0 && number.scale > 0) number = {number.digits / 10, number.scale - 1};
  return number;
}

Decimal decimal_of(const Value& number, const Type& type) {
  return type.is_floating() ? shortest(number.real(), false) : Decimal{number.wide(), type.scale};
}

double double_of(Decimal number) {
  // Both are exact as doubles, so the quotient is correctly rounded.
  if (magnitude(number.digits) < (Int128{1} << 53) && number.scale >= 0 && number.scale <= 22) {
    return static_cast<double>(number.digits) / static_cast<double>(power_of_ten(number.scale));
  }
  return *parse_double(decimal_text({number.digits, 0}) + "e" + std::to_string(-number.scale));
}

std::optional<Decimal> parse_decimal(std::string_view text, Rounding rounding) {
  const bool negative = take_sign(text);
  Decimal number;
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const auto exponent = parse_integer(text.substr(mark + 1));
    if (!exponent) return std::nullopt;
    number.scale = -static_cast<int>(std::clamp<std::int64_t>(*exponent, -1'000'000'000, 1'000'000'000));
    text = text.substr(0, mark);
  }
  bool in_fraction = false, any_digit = false;
  std::optional<char> first_dropped;
  for (const char letter : text) {
    if (letter == '.' && !std::exchange(in_fraction, true)) continue;
    if (letter < '0' || letter > '9') return std::nullopt;
    any_digit = true;
    if (number.digits < power_of_ten(max_precision - 1)) {
      number.digits = number.digits * 10 + (letter - '0');
      if (in_fraction) ++number.scale;
    } else {
      if (!first_dropped) first_dropped = letter;
      if (!in_fraction) --number.scale;
    }
  }
  if (!any_digit) return std::nullopt;
  if (rounding == Rounding::half_up && first_dropped >= '5') ++number.digits;
  if (negative) number.digits = -number.digits;
  return number;
}

std::optional<double> parse_double(std::string_view text, bool single) {
  const double sign = take_sign(text) ? -1 : 1;
  const std::string word = sql::ascii_upper_case(text);
  if (word == "INF" || word == "INFINITY") return sign * std::numeric_limits<double>::infinity();
  if (word == "NAN") return std::numeric_limits<double>::quiet_NaN();
  if (word.starts_with("0X") && word.contains('P')) throw Unsupported("a hexadecimal floating-point number");
  if (word.ends_with('D') || word.ends_with('F')) text.remove_suffix(1);
  const auto exact = parse_decimal(text);
  if (!exact || text.starts_with('-') || text.starts_with('+')) return std::nullopt;
  // from_chars leaves its output alone if the number is out of range.
  double wide = exact->scale < 0 ? std::numeric_limits<double>::infinity() : 0;
  auto narrow = static_cast<float>(wide);
  if (single) {
    std::from_chars(text.data(), text.data() + text.size(), narrow);
    return sign * narrow;
  }
  std::from_chars(text.data(), text.data() + text.size(), wide);
  return sign * wide;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

void append_decimal(std::string& out, Decimal number) {
  constexpr Int128 split = 1'000'000'000'000'000'000;
  const Int128 size = magnitude(number.digits);
  const std::string text = size < split
                               ? std::to_string(static_cast<std::uint64_t>(size))
                               : decimal_text({size / split, 0}) + padded(static_cast<std::int64_t>(size % split), 18);
  const std::string_view digits = text;
  const auto places = static_cast<std::size_t>(std::abs(number.scale));
  if (number.digits < 0) out += '-';
  if (number.scale == 0) {
    out += digits;
  } else if (number.scale < 0) {
    out.append(digits).append(places, '0');
  } else if (digits.size() <= places) {
    out.append("0.").append(places - digits.size(), '0').append(digits);
  } else {
    (out.append(digits.substr(0, digits.size() - places)) += '.') += digits.substr(digits.size() - places);
  }
}

std::string decimal_text(Decimal number) {
  std::string text;
  append_decimal(text, number);
  return text;
}

std::string double_text(double number, bool single) {
  if (std::isnan(number)) return "NaN";
  const std::string sign = std::signbit(number) ? "-" : "";
  const double size = std::abs(number);
  if (std::isinf(size)) return sign + "Infinity";
  const Decimal exact = shortest(size, single);
  if (size == 0 || (size >= 1e-3 && size < 1e7)) return sign + decimal_text(exact) + (exact.scale > 0 ? "" : ".0");
  const std::string digits = decimal_text({exact.digits, 0});
  return sign + digits[0] + '.' + (digits.size() > 1 ? digits.substr(1) : "0") + 'E' +
         std::to_string(std::ssize(digits) - 1 - exact.scale);
}

std::string padded(std::int64_t number, std::size_t width) {
  std::string text = std::to_string(number);
  const std::size_t sign = number < 0 ? 1 : 0;
  if (text.size() - sign < width) text.insert(sign, width + sign - text.size(), '0');
  return text;
}

int bits_of(const Type& whole_type) {
  switch (whole_type.kind) {
    case Kind::tinyint: return 8;
    case Kind::smallint: return 16;
    case Kind::integer:
    case Kind::date:
    case Kind::year_month: return 32;
    default: return 64;
  }
}

bool in_range(Int128 number, const Type& whole_type) {
  const Int128 limit = Int128{1} << (bits_of(whole_type) - 1);
  return number >= -limit && number < limit;
}

Int128 checked(Int128 number, const Type& whole_type) {
  if (in_range(number, whole_type)) return number;
  throw SqlError("ARITHMETIC_OVERFLOW", "The result does not fit " + quoted(whole_type) + ".");
}

}  // namespace sluice::proxy::embedded
