#include <algorithm>

#include "grammar/text.h"
#include "proxy/embedded/kernels/hashes.h"
#include "proxy/embedded/translate/rules.h"
#include "proxy/embedded/values/calendar.h"

namespace sluice::proxy::embedded {
namespace {

Bound arithmetic_rule(Invocation& call) {
  // In the order of Operation.
  constexpr std::array<std::string_view, 7> names{"add", "subtract", "multiply", "divide", "mod", "pmod", "div"};
  const auto name = std::ranges::find(names, call.name.substr(call.name.find('_') + 1));
  return arithmetic(call.context(), static_cast<Operation>(name - names.begin()), std::move(call.arguments[0]),
                    std::move(call.arguments[1]), call.name.starts_with("try_"));
}

Bound cast_rule(Invocation& call) {
  return convert(call.context(), std::move(call.arguments[0]),
                 type_from(sql::DataType{sql::ascii_upper_case(call.name)}));
}

// The kernels round, bround, ceil and floor.
Bound rounded(Invocation& call, std::string_view kernel) {
  Type type = call.type(0);
  if (std::abs(call.constant(1).whole()) > 400) throw Unsupported("rounding to more than 400 places");
  const auto places = static_cast<int>(call.constant(1).whole());
  if (type.is(Kind::decimal)) {
    const int whole = type.precision - type.scale + 1, scale = std::clamp(places, 0, type.scale);
    type = Type::decimal(std::max(whole, 1 - places) + scale, scale);
  }
  return call_kernel(call.context(), kernel, {call.arguments[0], literal(places, Kind::integer)}, type);
}

Bound whole_rule(Invocation& call) {
  const std::string_view kernel = call.name == "floor" ? "floor" : "ceil";
  Bound& number = call.arguments[0];
  if (call.arguments.size() == 2) {
    number = convert(call.context(), number, as_decimal(number.type));
    return rounded(call, kernel);
  }
  if (number.type.is_integral()) return convert(call.context(), number, Kind::bigint);
  if (number.type.is(Kind::decimal) && number.type.scale == 0) return number;
  const Type type =
      number.type.is_floating() ? Kind::bigint : Type::decimal(number.type.precision - number.type.scale + 1, 0);
  return call_kernel(call.context(), kernel, {number, literal(0, Kind::integer)}, type);
}

Bound decode_rule(Invocation& call) {
  if (call.arguments.size() == 2) {
    const Bound bytes = convert(call.context(), call.arguments[0], Kind::binary);
    return call_kernel(call.context(), "decode", {bytes, convert(call.context(), call.arguments[1], Kind::string)},
                       Kind::string);
  }
  return sharing(call.context(), {call.arguments.data()}, [&] {
    std::vector<Bound> parts(call.arguments.begin() + 1, call.arguments.end());
    for (std::size_t i = 0; i + 1 < parts.size(); i += 2) {
      parts[i] = apply_operator(call.context(), sql::BinaryOperator::null_safe_equal, call.arguments[0], parts[i]);
    }
    // The default that is left out counts as a string when Spark finds the result's type.
    if (parts.size() % 2 == 0) parts.push_back(literal({}, Kind::string));
    return make_case(call.context(), std::move(parts));
  });
}

Bound as_string(Invocation& call, Bound value) {
  if (value.type.is_nested())
    mismatch(call.name + "(" + value.label + ")", "it cannot take " + quoted(value.type) + " here");
  return convert(call.context(), std::move(value), Kind::string);
}

Bound concat_rule(Invocation& call) {
  std::vector<Bound>& parts = call.arguments;
  const auto all_are = [&](Kind kind) {
    return !parts.empty() && std::ranges::all_of(parts, [&](const Bound& part) { return part.type.is(kind); });
  };
  if (all_are(Kind::array))
    return call_kernel(call.context(), "array_concat", parts, unify(call.context(), parts, "concat"));
  if (all_are(Kind::binary)) return call_kernel(call.context(), "concat", parts, Kind::binary);
  for (Bound& part : parts) part = as_string(call, std::move(part));
  return call_kernel(call.context(), "concat", parts, Kind::string);
}

Bound concat_ws_rule(Invocation& call) {
  for (Bound& part : call.arguments) {
    part = part.type.is(Kind::array) ? convert(call.context(), part, Type::array(Kind::string)) : as_string(call, part);
  }
  return call_kernel(call.context(), "concat_ws", call.arguments, Kind::string);
}

Bound to_char_rule(Invocation& call) {
  // This checks the format, even if every number is NULL.
  call_kernel(call.context(), "to_char", {literal(1, Kind::integer), literal(call.constant(1), Kind::string)},
              Kind::string);
  const Bound exact = convert(call.context(), call.arguments[0], as_decimal(call.type(0)));
  return call_kernel(call.context(), "to_char", {exact, call.arguments[1]}, Kind::string);
}

Bound to_number_rule(Invocation& call) {
  const std::string format = sql::ascii_upper_case(call.constant(1).text());
  const auto digits_from = [&](std::size_t start) {
    return static_cast<int>(std::ranges::count_if(format.substr(std::min(start, format.size())),
                                                  [](char mark) { return mark == '0' || mark == '9'; }));
  };
  if (digits_from(0) == 0 || digits_from(0) > max_precision) throw Unsupported("the number format '" + format + "'");
  return call_kernel(call.context(), call.name, call.arguments,
                     Type::decimal(digits_from(0), digits_from(format.find_first_of(".D"))));
}

Bound now_rule(Invocation& call) {
  const std::int64_t now = call.context().now;
  if (call.name == "current_date" || call.name == "curdate") return literal(date_of(now), Kind::date);
  return literal(now, call.name == "localtimestamp" ? Kind::timestamp_ntz : Kind::timestamp);
}

Bound namespace_rule(Invocation& call) {
  const policy::Namespace& names = call.context().statement.session_namespace().value();
  return literal(call.name == "current_catalog" ? names.catalog : names.schema, Kind::string);
}

Bound seeded_rule(Invocation& call) {
  const auto& seed = call.arguments[0].constant;
  if (!seed || call.type(0).kind < Kind::integer)
    mismatch(call.name, R"(the seed must be a constant "INT" or "BIGINT")");
  call.context().note(
      "With a seed, random numbers are Databricks' only if it reads the rows in one partition and in this order.");
  // Each call has a sequence of its own, and the argument makes DuckDB ask for a number for each row.
  return call_kernel(call.context(), call.context().fresh('r'),
                     seeded_random(seed->is_null() ? 0 : seed->whole(), call.name == "randn"), Nulls::pass,
                     std::array{Bound{"random()", Kind::double_}}, Kind::double_);
}

Bound time_window_rule(Invocation& call) {
  const auto& variables = call.scope.variables;
  const std::string windows = bind_windows_of(*call.syntax, call.scope).sql;
  const auto found = std::ranges::find_if(variables, [&](const auto& variable) { return variable.first == windows; });
  if (found == variables.end()) throw Unsupported("window() anywhere but as one key of GROUP BY or item of SELECT");
  return found->second;
}

Bound variant_get_rule(Invocation& call) {
  const Type type = call.arguments.size() == 3 ? type_from(call.constant(2).text()) : Kind::variant;
  if (!can_cast(Kind::variant, type)) mismatch(call.name, "a variant cannot be read as " + quoted(type));
  return call_kernel(call.context(), call.name, {call.arguments[0], call.arguments[1]}, type);
}

Bound by_unit_rule(Invocation& call) {
  if (call.syntax->arguments[0].value.as<sql::TimeUnit>() == nullptr) {
    throw SqlError("INVALID_PARAMETER_VALUE",
                   "With three arguments, " + call.name + " starts with a unit without quotes, such as DAY.");
  }
  const bool adds = call.name.ends_with("add");
  return call_kernel(call.context(), adds ? "timestampadd" : "timestampdiff", call.arguments,
                     adds ? call.type(2) : Kind::bigint);
}

Bound date_part_rule(Invocation& call) {
  // The function that gives the field, and the field's spellings.
  constexpr std::array<std::pair<const char*, std::string_view>, 12> fields{{
      {"year", " YEAR Y YEARS YR YRS "},
      {"_yearofweek", " YEAROFWEEK "},
      {"quarter", " QUARTER QTR "},
      {"month", " MONTH MON MONS MONTHS "},
      {"weekofyear", " WEEK W WEEKS "},
      {"day", " DAY D DAYS "},
      {"dayofweek", " DAYOFWEEK DOW "},
      {"weekday", " DAYOFWEEK_ISO DOW_ISO "},
      {"dayofyear", " DOY "},
      {"hour", " HOUR H HOURS HR HRS "},
      {"minute", " MINUTE M MIN MINS MINUTES "},
      {"second", " SECOND S SEC SECONDS SECS "},
  }};
  const std::string written = sql::ascii_upper_case(call.constant(0).text());
  const auto field = std::ranges::find_if(
      fields, [&](const auto& each) { return !written.contains(' ') && each.second.contains(" " + written + " "); });
  const std::string function = field == fields.end() ? "" : field->first;
  const Bound& source = call.arguments[1];
  const auto unit = unit_named(sql::ascii_upper_case(function));
  if (function.empty() ||
      (source.type.is_interval() && (!unit || *unit < source.type.first || *unit > source.type.last))) {
    throw SqlError("INVALID_EXTRACT_FIELD", "Cannot extract " + written + " from \"" + source.label + "\".");
  }
  const Type seconds = Type::decimal(8, 6);
  if (source.type.is_interval()) {
    const Type type = unit == Unit::second                      ? seconds
                      : unit == Unit::year || unit == Unit::day ? Kind::integer
                                                                : Kind::tinyint;
    return call_kernel(call.context(), "interval_part", {source, literal(static_cast<int>(*unit), Kind::integer)},
                       type);
  }
  if (unit == Unit::second)
    return call_kernel(call.context(), "exact_second", {call.apply("_micros", {source})}, seconds);
  const Bound part = call.apply(function, {source});
  return function == "weekday" ? arithmetic(call.context(), Operation::add, part, literal(1, Kind::integer)) : part;
}

constexpr Rule rules[] = {
    {"arithmetic", arithmetic_rule},
    {"cast", cast_rule},
    {"round", [](Invocation& call) { return rounded(call, call.name); }},
    {"whole", whole_rule},
    {"decode", decode_rule},
    {"concat", concat_rule},
    {"concat_ws", concat_ws_rule},
    {"to_char", to_char_rule},
    {"to_number", to_number_rule},
    {"now", now_rule},
    {"namespace", namespace_rule},
    {"seeded", seeded_rule},
    {"time_window", time_window_rule},
    {"variant_get", variant_get_rule},
    {"by_unit", by_unit_rule},
    {"date_part", date_part_rule},
    {"typeof", [](Invocation& call) { return literal(lower_name_of(call.type(0)), Kind::string); }},
    {"refuse",
     [](Invocation& call) -> Bound {
       throw Unsupported((call.name == "_add_interval" ? "make_interval" : call.name) + " with these arguments");
     }},
};

}  // namespace

std::span<const Rule> scalar_rules() { return rules; }

}  // namespace sluice::proxy::embedded
