// Numbers to and from text by a format: Java's DecimalFormat and Formatter, and that of to_char.
#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "grammar/text.h"
#include "proxy/embedded/kernels/kernel.h"
#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/cast.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;
constexpr int most_places = 340;

bool is_negative(const Value& number, const Type& type) {
  return type.is_floating() ? std::signbit(number.real()) : number.wide() < 0;
}

// Without its sign.
std::string fixed(const Value& value, const Type& type, std::int64_t wanted_places, Rounding rounding) {
  if (type.is_floating() && !std::isfinite(value.real())) throw Unsupported("formatting NaN or infinity");
  if (wanted_places > most_places) throw Unsupported("more than 340 decimal places");
  const auto places = static_cast<int>(wanted_places);
  Decimal number = decimal_of(value, type);
  if (number.digits < 0) number.digits = -number.digits;
  if (number.scale > places && type.is_floating() && rounding == Rounding::half_even) {
    // Whether it is a tie depends on the double's exact value.
    std::array<char, 2 * most_places> buffer;
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), std::abs(value.real()),
                                         std::chars_format::fixed, places)
                               .ptr};
  }
  if (number.digits == 0) number.scale = 0;
  if (number.scale > places) number = {*rescale(number, places, rounding), places};
  return decimal_text(number) + (number.scale <= 0 && places > 0 ? "." : "") +
         std::string(static_cast<std::size_t>(places - std::max(number.scale, 0)), '0');
}

std::string grouped(std::string digits, std::size_t group = 3) {
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > group; end -= group)
    digits.insert(end - group, 1, ',');
  return digits;
}

Value format_number(A a) {
  if (a.whole(1) < 0) return {};
  return (is_negative(a[0], a.types[0]) ? "-" : "") + grouped(fixed(a[0], a.types[0], a.whole(1), Rounding::half_even));
}

// Patterns such as $#,##0.00
Value format_number_pattern(A a) {
  Scanner in{a.text(1)};
  const std::string prefix(in.rest.substr(0, in.rest.find_first_of("#0,.")));
  in.take(prefix);
  std::size_t least_whole = 0, least_places = 0, places = 0, digits = 0;
  std::optional<std::size_t> last_comma;
  for (;; ++digits) {
    if (in.take(",")) last_comma = digits;
    if (in.take("0")) {
      ++least_whole;
    } else if (least_whole > 0 || !in.take("#")) {
      break;
    }
  }
  const bool has_point = in.take(".");
  for (; has_point && in.take("0"); ++places) ++least_places;
  while (has_point && in.take("#")) ++places;
  const std::string suffix(in.rest), affixes = prefix + suffix;
  const bool is_plain = affixes.find_first_of("#0,.;'") == std::string::npos && !suffix.starts_with('E') &&
                        !affixes.contains("¤") && !affixes.contains("‰") && std::ranges::count(affixes, '%') < 2;
  if (!is_plain || digits == 0 || last_comma == digits || (has_point && places == 0))
    throw Unsupported("the number pattern '" + a.text(1) + "'");
  Value number = a[0];
  Type type = a.types[0];
  if (affixes.contains('%') && type.is_floating()) number = number.real() * 100;
  if (affixes.contains('%') && !type.is_floating()) type.scale -= 2;
  std::string text = fixed(number, type, static_cast<std::int64_t>(places), Rounding::half_even);
  for (; places > least_places && text.back() == '0'; --places) text.pop_back();
  if (text.back() == '.') text.pop_back();
  if (least_whole == 0 && least_places > 0 && text.starts_with("0.")) text.erase(0, 1);
  if (const std::size_t whole = std::min(text.find('.'), text.size()); whole < least_whole)
    text.insert(0, least_whole - whole, '0');
  return (is_negative(a[0], a.types[0]) ? "-" : "") + prefix +
         (last_comma ? grouped(text, digits - *last_comma) : text) + suffix;
}

// A format of to_char and to_number, such as S$9,990.00
struct Picture {
  std::string sign_before, whole, fraction, sign_after;
  bool has_dollar = false, has_point = false;

  explicit Picture(const std::string& written) {
    std::string format = sql::ascii_upper_case(written);
    std::ranges::replace(format, 'G', ',');
    std::ranges::replace(format, 'D', '.');
    Scanner in{format};
    const auto take_run = [&](std::string_view marks) {
      const std::string_view run = in.rest.substr(0, in.rest.find_first_not_of(marks));
      in.take(run);
      return std::string(run);
    };
    sign_before = take_run("SMI");
    has_dollar = in.take("$");
    whole = take_run("09,");
    has_point = in.take(".");
    fraction = take_run("09");
    sign_after = in.rest;
    const std::string sign = sign_before + sign_after;
    if (whole.empty() || whole.front() == ',' || whole.back() == ',' || whole.contains(",,") ||
        (has_point && fraction.empty()) || !(sign.empty() || sign_before == sign || sign_after == sign) ||
        !(sign.empty() || sign == "S" || sign == "MI")) {
      throw Unsupported("the number format '" + written + "'");
    }
  }

  std::size_t whole_digits() const { return whole.size() - static_cast<std::size_t>(std::ranges::count(whole, ',')); }
};

Value to_char(A a) {
  const Picture picture(a.text(1));
  const std::string exact = decimal_text({a[0].wide() < 0 ? -a[0].wide() : a[0].wide(), a.types[0].scale});
  std::string whole = exact.substr(0, exact.find('.')),
              fraction = exact.substr(std::min(whole.size() + 1, exact.size()));
  fraction.erase(fraction.find_last_not_of('0') + 1);
  const bool overflows = whole.size() > picture.whole_digits() || fraction.size() > picture.fraction.size();
  const std::string sign = picture.sign_before + picture.sign_after;
  if (whole == "0" && !picture.has_point) whole.clear();
  if ((whole.empty() && !sign.empty()) || (overflows && (picture.whole.contains(',') || !sign.empty())) ||
      (picture.has_dollar && !picture.sign_before.empty())) {
    throw Unsupported("to_char of this number in this format");
  }
  whole = overflows ? std::string(picture.whole_digits(), '#')
                    : std::string(picture.whole_digits() - whole.size(), ' ') + whole;
  fraction.resize(picture.fraction.size(), '0');
  if (overflows) fraction.assign(fraction.size(), '#');
  std::string out;
  char padding = ' ';
  for (std::size_t place = 0, next = 0; place < picture.whole.size(); ++place) {
    // Each group pads with zeros if it starts with 0.
    if (place == 0 || picture.whole[place - 1] == ',') padding = picture.whole[place] == '0' ? '0' : ' ';
    const char mark = picture.whole[place] == ',' ? (out.back() == ' ' ? ' ' : ',') : whole[next++];
    out += mark == ' ' && picture.whole[place] != ',' ? padding : mark;
  }
  if (picture.has_point) out += '.' + fraction;
  if (!sign.empty())
    out.insert(picture.sign_after.empty() ? out.find_first_not_of(' ') : out.size(), 1,
               a[0].wide() < 0 ? '-'
               : sign == "S"   ? '+'
                               : ' ');
  return (picture.has_dollar ? "$" : "") + out;
}

Value try_to_number(A a) {
  const Picture picture(a.text(1));
  if (a.text(0).find_first_not_of("0123456789.,+-$") != std::string::npos &&
      a.text(0).find_first_of(" \t\r\n") != std::string::npos) {
    throw Unsupported("to_number of text with spaces");
  }
  Scanner in{a.text(0)};
  const auto take_minus = [&](const std::string& sign) {
    return !sign.empty() && !(sign == "S" && in.take("+")) && in.take("-");
  };
  bool negative = take_minus(picture.sign_before);
  if (picture.has_dollar && !in.take("$")) return {};
  const std::string_view whole = in.rest.substr(0, in.rest.find_first_not_of("0123456789,"));
  in.take(whole);
  const std::string_view fraction =
      picture.has_point && in.take(".") ? in.rest.substr(0, in.rest.find_first_not_of("0123456789")) : "";
  in.take(fraction);
  negative |= take_minus(picture.sign_after);
  if (!in.rest.empty() || whole.size() > picture.whole.size() || fraction.size() > picture.fraction.size()) return {};
  if (whole.empty() || whole.front() == ',' ||
      (whole.size() < picture.whole.size() && (picture.whole.front() == '0' || picture.whole.contains(",0")))) {
    if (whole.empty() && fraction.empty()) return {};
    if (whole.empty() || picture.whole.contains(',')) throw Unsupported("to_number of this text in this format");
    return {};
  }
  std::string digits = negative ? "-" : "";
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const bool wants_comma = picture.whole[picture.whole.size() - whole.size() + i] == ',';
    if (whole[i] == ',' && !wants_comma) throw Unsupported("to_number of text with a misplaced comma");
    if (whole[i] != ',' && wants_comma) return {};
    if (whole[i] != ',') digits += whole[i];
  }
  return fit(*parse_decimal(digits + "." + std::string(fraction)), a.result);
}

Value to_number(A a) {
  Value number = try_to_number(a);
  if (number.is_null())
    throw SqlError("INVALID_FORMAT",
                   "A text does not fit the format '" + a.text(1) + "'. Use `try_to_number` to get NULL instead.");
  return number;
}

struct Conversion {
  std::string_view flags;
  std::size_t width = 0;
  std::optional<std::int64_t> precision;
  char letter = 0;
};

std::string convert(const Conversion& how, const Value& value, const Type& type) {
  const auto allows_only = [&](std::string_view flags) {
    return how.flags.find_first_not_of(flags) == std::string_view::npos;
  };
  if (how.letter == 's' && allows_only("-") && type.kind <= Kind::string) {
    std::string text = text_of(value, type), cut;
    if (!how.precision) return text;
    // Java cuts UTF-16 units, and writes half of a pair as a question mark.
    auto units = icu::UnicodeString::fromUTF8(text);
    units.truncate(static_cast<std::int32_t>(*how.precision));
    if (U16_IS_LEAD(units.charAt(units.length() - 1))) units.setCharAt(units.length() - 1, u'?');
    return units.toUTF8String(cut);
  }
  if (how.letter == 'b' && type.is(Kind::boolean) && !value.is_null()) return text_of(value, type);
  if (value.is_null() && (how.letter == 'f' || (how.letter == 'd' && !how.precision)))
    return std::string("null").substr(0, static_cast<std::size_t>(how.precision.value_or(4)));
  std::string digits;
  if (value.is_null()) {
    throw Unsupported("this format_string conversion of NULL");
  }
  if (how.letter == 'd' && type.is_integral() && !how.precision) {
    digits = fixed(value, type, 0, Rounding::half_up);
  } else if (how.letter == 'f' && type.is_floating()) {
    digits = fixed(value, type, how.precision.value_or(6), Rounding::half_up);
  } else if ((how.letter == 'x' || how.letter == 'X') && type.is_integral() && value.wide() >= 0 && allows_only("-0")) {
    std::array<char, 16> buffer;
    digits.assign(buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value.whole(), 16).ptr);
    if (how.letter == 'X') digits = sql::ascii_upper_case(digits);
  } else if (type.is_numeric() && (how.letter == 'f' || (how.letter == 'd' && !type.is_integral()))) {
    throw SqlError("INVALID_PARAMETER_VALUE",
                   std::string("format_string's %") + how.letter + " cannot take " + quoted(type) + ". Cast it to " +
                       (how.letter == 'f' ? "DOUBLE" : "BIGINT") + ", or use format_number.");
  } else {
    throw Unsupported(std::string("format_string's %") + how.letter + " of the type " + name_of(type));
  }
  if (how.flags.contains(',')) digits = grouped(digits);
  const std::string sign = is_negative(value, type)  ? "-"
                           : how.flags.contains('+') ? "+"
                           : how.flags.contains(' ') ? " "
                                                     : "";
  if (how.flags.contains('0') && sign.size() + digits.size() < how.width)
    digits.insert(0, how.width - sign.size() - digits.size(), '0');
  return sign + digits;
}

Value format_string(A a) {
  if (a[0].is_null()) return {};
  std::string out;
  std::size_t next = 1;
  for (Scanner in{a.text(0)}; !in.rest.empty();) {
    if (in.take("%n")) {
      out += '\n';
      continue;
    }
    if (in.rest.starts_with("%%") || !in.take("%")) {
      out += in.rest.front();
      in.rest.remove_prefix(in.rest.front() == '%' ? 2 : 1);
      continue;
    }
    Scanner indexed = in;
    const auto position = indexed.digits(1, 6);
    const bool has_position = position && indexed.take("$");
    if (has_position) in = indexed;
    const std::size_t index = has_position ? static_cast<std::size_t>(*position) : next++;
    Conversion how{in.rest.substr(0, in.rest.find_first_not_of("-+ 0,"))};
    in.take(how.flags);
    how.width = static_cast<std::size_t>(in.digits(1, 4).value_or(0));
    if (in.take(".")) how.precision = in.digits(1, 4);
    if (in.rest.empty() || (in.rest.front() & 0x80) != 0 || index == 0 || index >= a.size()) {
      throw SqlError("INVALID_PARAMETER_VALUE", "The format of format_string does not fit its arguments.");
    }
    how.letter = in.rest.front();
    in.rest.remove_prefix(1);
    const std::string text = convert(how, a[index], a.types[index]);
    // Java counts UTF-16 units.
    std::size_t length = 0;
    for (const char byte : text) length += (byte & 0xC0) == 0x80 ? 0U : (byte & 0xF8) == 0xF0 ? 2U : 1U;
    const std::string padding(how.width - std::min(length, how.width), ' ');
    out += how.flags.contains('-') ? text + padding : padding + text;
    check_size(out.size());
  }
  return out;
}

constexpr NamedKernel kernels[] = {
    {"format_number", format_number},
    {"format_number_pattern", format_number_pattern},
    {"to_char", to_char},
    {"to_number", to_number},
    {"try_to_number", try_to_number},
    {"format_string", format_string, Nulls::pass},
};

}  // namespace

std::span<const NamedKernel> format_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
