#include <algorithm>
#include <cmath>

#include "grammar/text.h"
#include "proxy/embedded/translate/expression.h"
#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/cast.h"

namespace sluice::proxy::embedded {
namespace {

[[noreturn]] void out_of_range(const std::string& text) {
  throw SqlError("INVALID_NUMERIC_LITERAL_RANGE", "The number " + text + " is outside the range of its type.");
}

[[noreturn]] void invalid(const std::string& type, const std::string& text) {
  throw SqlError("INVALID_TYPED_LITERAL",
                 "The value of the typed literal \"" + type + "\" is invalid: '" + text + "'.");
}

Bound decimal_literal(std::string_view text) {
  const std::string_view mantissa = text.substr(0, text.find('E'));
  const std::string_view significant = mantissa.substr(std::min(mantissa.find_first_of("123456789"), mantissa.size()));
  const auto number = parse_decimal(text);
  if (!number) out_of_range(std::string(text));
  const int scale = std::max(number->scale, 0);
  const auto digits = std::ssize(significant) - (significant.contains('.') ? 1 : 0) + (scale - number->scale);
  if (digits > max_precision || scale > max_precision) out_of_range(std::string(text));
  const Type type = Type::decimal(std::max({static_cast<int>(digits), scale, 1}), scale);
  return literal(fit(*number, type), type);
}

struct IntervalSum {
  Int128 amount = 0;
  std::optional<Unit> first, last;

  void add(std::string_view number, bool negative, std::string_view unit_name) {
    std::string name = sql::ascii_upper_case(unit_name);
    if (name.ends_with('S')) name.pop_back();
    const Unit unit = unit_named(name).value_or(name == "WEEK" ? Unit::day : Unit::second);
    const std::int64_t size = name == "WEEK"          ? 7 * micros_per_day
                              : name == "MILLISECOND" ? 1000
                              : name == "MICROSECOND" ? 1
                                                      : size_of(unit);
    const auto parsed = parse_decimal(trimmed(number));
    const bool known = unit_named(name) || size != micros_per_second;
    if (!known || !parsed || number.find_first_of("eE") != std::string_view::npos || parsed->scale > 9 ||
        (number.contains('.') && name != "SECOND") || !in_range(parsed->digits, Kind::bigint)) {
      invalid("INTERVAL", std::string(number) + " " + std::string(unit_name));
    }
    if (first && (*first <= Unit::month) != (unit <= Unit::month))
      throw Unsupported("an interval that mixes months and days");
    amount = checked(
        amount + *rescale({(negative ? -parsed->digits : parsed->digits) * size, parsed->scale}, 0, Rounding::down),
        Kind::bigint);
    first = std::min(first.value_or(unit), unit);
    last = std::max(last.value_or(unit), unit);
  }

  // "2 days 3 hours"
  void add_words(const std::string& text) {
    std::string_view rest = trimmed(text);
    const auto next_word = [&] {
      const std::string_view word = rest.substr(0, rest.find(' '));
      rest = trimmed(rest.substr(word.size()));
      return word;
    };
    if (sql::ascii_upper_case(rest).starts_with("INTERVAL ")) next_word();
    do {
      const std::string_view number = next_word();
      add(number, false, next_word());
    } while (!rest.empty());
  }
};

}  // namespace

Bound bind_literal(const sql::NumberLiteral& number) {
  std::string_view text = number.text;
  if (text.ends_with("BD")) return decimal_literal(text.substr(0, text.size() - 2));
  if (text.ends_with('D') || text.ends_with('F') || text.contains('E')) {
    const auto real = parse_double(text, text.ends_with('F'));
    if (!real || std::isinf(*real)) out_of_range(number.text);
    return literal(*real, text.ends_with('F') ? Kind::float_ : Kind::double_);
  }
  for (const auto& [suffix, kind] : {std::pair{'Y', Kind::tinyint}, {'S', Kind::smallint}, {'L', Kind::bigint}}) {
    if (!text.ends_with(suffix)) continue;
    const auto whole = parse_integer(text.substr(0, text.size() - 1));
    if (!whole || !in_range(*whole, kind)) out_of_range(number.text);
    return literal(*whole, kind);
  }
  const auto whole = parse_integer(text);
  return whole ? literal(*whole, in_range(*whole, Kind::integer) ? Kind::integer : Kind::bigint)
               : decimal_literal(text);
}

Bound bind_literal(const sql::TypedLiteral& typed, Context& context) {
  if (typed.type == "X") {
    const auto bytes = from_hex(typed.value);
    if (!bytes) invalid(typed.type, typed.value);
    return literal(*bytes, Kind::binary);
  }
  const auto kind = kind_named(typed.type);
  if (!kind) throw Unsupported("the type " + typed.type);
  const Value value = convert(context, literal(typed.value, Kind::string), *kind, true).constant.value_or(Value());
  if (value.is_null()) invalid(typed.type, typed.value);
  return literal(value, *kind);
}

Bound bind_literal(const sql::IntervalLiteral& interval) {
  if (!interval.to_unit.empty()) {
    const sql::IntervalPart& part = interval.parts.front();
    const Type type = type_from(sql::DataType{"INTERVAL " + part.unit + " TO " + interval.to_unit});
    const auto amount = parse_interval(trimmed(part.amount), type);
    if (!amount) invalid(name_of(type), part.amount);
    return literal(checked(part.negative ? -Int128{*amount} : *amount, type), type);
  }
  IntervalSum sum;
  for (const sql::IntervalPart& part : interval.parts) {
    if (part.unit.empty()) {
      sum.add_words(part.amount);
    } else {
      sum.add(part.amount, part.negative, part.unit);
    }
  }
  const Type type = Type::interval(*sum.first, *sum.last);
  return literal(checked(sum.amount, type), type);
}

Bound bind_parameter(const sql::Parameter& marker, Context& context) {
  const std::vector<policy::Parameter>& parameters = context.statement.parameters();
  const auto found = std::ranges::find(parameters, marker.name, &policy::Parameter::name);
  if (found == parameters.end()) {
    throw SqlError("UNBOUND_SQL_PARAMETER", "Found the unbound parameter: " + marker.name + ".");
  }
  const Type type = type_from(sql::ascii_upper_case(found->type));
  if (type.is_nested()) throw Unsupported("a parameter of the type " + name_of(type));
  const Value value = found->value && !type.is(Kind::null) ? cast(*found->value, Kind::string, type, true) : Value();
  if (found->value && value.is_null()) {
    throw SqlError("INVALID_PARAMETER_MARKER_VALUE",
                   "The value of :" + marker.name + " is not a valid " + quoted(type) + ".");
  }
  Bound bound = bound_value(context, "p" + std::to_string(found - parameters.begin()), value, type);
  if (found->secret) bound.label = ":" + marker.name;
  return bound;
}

}  // namespace sluice::proxy::embedded
