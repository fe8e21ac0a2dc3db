#include "proxy/tools/parameters.h"

#include <algorithm>
#include <array>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <charconv>
#include <chrono>
#include <cmath>

#include "grammar/parse.h"
#include "grammar/print.h"
#include "grammar/text.h"
#include "proxy/plain_text.h"

namespace sluice::proxy {
namespace {

namespace json = boost::json;
using Fitted = std::expected<json::value, std::string>;

// Those from `binary` on are not plain.
enum class Form { text, boolean, integer, decimal, floating, date, timestamp, binary, variant, array, map, structure };

struct Family {
  std::string_view name;
  Form form = Form::text;
  std::int64_t largest = 0;
};

Family family_of(const sql::DataType& type) {
  static constexpr auto families = std::to_array<Family>({
      {"BOOLEAN", Form::boolean},
      {"TINYINT", Form::integer, INT8_MAX},
      {"BYTE", Form::integer, INT8_MAX},
      {"SMALLINT", Form::integer, INT16_MAX},
      {"SHORT", Form::integer, INT16_MAX},
      {"INT", Form::integer, INT32_MAX},
      {"INTEGER", Form::integer, INT32_MAX},
      {"BIGINT", Form::integer, INT64_MAX},
      {"LONG", Form::integer, INT64_MAX},
      {"DECIMAL", Form::decimal},
      {"DEC", Form::decimal},
      {"NUMERIC", Form::decimal},
      {"FLOAT", Form::floating},
      {"REAL", Form::floating},
      {"DOUBLE", Form::floating},
      {"DATE", Form::date},
      {"TIMESTAMP", Form::timestamp},
      {"TIMESTAMP_LTZ", Form::timestamp},
      {"TIMESTAMP_NTZ", Form::timestamp},
      {"BINARY", Form::binary},
      {"VARIANT", Form::variant},
      {"ARRAY", Form::array},
      {"MAP", Form::map},
      {"STRUCT", Form::structure},
  });
  const auto* found = std::ranges::find(families, type.name, &Family::name);
  return found != families.end() ? *found : Family();
}

// A value of a type that Sluice does not know is passed as text, for the warehouse to cast.
sql::DataType type_from(std::string_view text) {
  return sql::parse_type(text).value_or(sql::DataType{.name = "STRING"});
}

json::object schema_of_type(const sql::DataType& type) {
  switch (family_of(type).form) {
    case Form::text: return {{"type", "string"}};
    case Form::boolean: return {{"type", "boolean"}};
    case Form::integer: return {{"type", "integer"}};
    case Form::decimal:
    case Form::floating: return {{"type", "number"}};
    case Form::date: return {{"type", "string"}, {"format", "date"}};
    case Form::timestamp: return {{"type", "string"}, {"format", "date-time"}};
    case Form::binary: return {{"type", "string"}, {"contentEncoding", "base64"}};
    case Form::variant: return {};
    case Form::array: return {{"type", "array"}, {"items", schema_of_type(type.fields.back().type)}};
    case Form::map: return {{"type", "object"}, {"additionalProperties", schema_of_type(type.fields.back().type)}};
    case Form::structure: break;
  }
  json::object properties;
  for (const sql::TypeField& field : type.fields) properties[*field.name] = schema_of_type(field.type);
  return {{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
}

template <typename Number>
std::optional<Number> number_from(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// A string's own text; a double without an exponent.
std::string bound_text(const json::value& value) {
  if (value.is_string()) return std::string(value.get_string());
  if (!value.is_double()) return json::serialize(value);
  std::array<char, 400> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value.get_double(), std::chars_format::fixed).ptr};
}

bool starts_with_date(std::string_view text) {
  if (text.size() < 10 || text[4] != '-' || text[7] != '-') return false;
  const auto part = [&](std::size_t at, std::size_t size) { return number_from<unsigned>(text.substr(at, size)); };
  const auto year = part(0, 4);
  return year && (std::chrono::year(static_cast<int>(*year)) / std::chrono::month(part(5, 2).value_or(0)) /
                  std::chrono::day(part(8, 2).value_or(0)))
                     .ok();
}

Fitted fit_scalar(const Family& family, const json::value& value) {
  const std::string text = value.is_structured() ? "" : bound_text(value);
  const auto unless = [&](bool fits, std::string expected, json::value fitted) -> Fitted {
    if (fits) return fitted;
    return std::unexpected(std::move(expected));
  };
  switch (family.form) {
    case Form::boolean: {
      const std::string word = sql::lower_case(text);
      return unless(word == "true" || word == "false", "true or false", word == "true");
    }
    case Form::integer: {
      const auto number = number_from<std::int64_t>(text);
      const std::int64_t least = -family.largest - 1;
      return unless(number && *number >= least && *number <= family.largest,
                    "a whole number from " + std::to_string(least) + " to " + std::to_string(family.largest),
                    number.value_or(0));
    }
    case Form::decimal:
    case Form::floating: {
      const double number = number_from<double>(text).value_or(NAN);
      return unless(std::isfinite(number), "a number",
                    family.form == Form::decimal ? json::value(text) : json::value(number));
    }
    case Form::date: return unless(text.size() == 10 && starts_with_date(text), "a date such as 2026-01-31", value);
    case Form::timestamp: return unless(starts_with_date(text), "a time such as 2026-01-31T09:30:00Z", value);
    default: return unless(value.is_string(), "a string", value);
  }
}

Fitted fit(const sql::DataType& type, const json::value& value);

Fitted fit_array(const sql::DataType& type, const json::value& value) {
  if (!value.is_array()) return std::unexpected("an array");
  json::array items;
  for (const json::value& item : value.get_array()) {
    Fitted fitted = fit(type.fields.back().type, item);
    if (!fitted) return std::unexpected("an array in which each item is " + fitted.error());
    items.push_back(*std::move(fitted));
  }
  return items;
}

Fitted fit_object(const sql::DataType& type, const json::value& value) {
  if (!value.is_object()) return std::unexpected("an object");
  json::object members;
  for (const auto& member : value.get_object()) {
    const std::string key(member.key());
    const auto field =
        type.name == "MAP" ? type.fields.end() - 1 : std::ranges::find(type.fields, key, &sql::TypeField::name);
    const std::string shown = '`' + plain_text(first_bytes(key, 100)) + '`';
    if (field == type.fields.end()) return std::unexpected("an object without " + shown);
    Fitted fitted = fit(field->type, member.value());
    if (!fitted) return std::unexpected("an object in which " + shown + " is " + fitted.error());
    members[key] = *std::move(fitted);
  }
  return members;
}

Fitted fit(const sql::DataType& type, const json::value& value) {
  const Family family = family_of(type);
  if (value.is_null() || family.form == Form::variant) return value;
  if (family.form == Form::array) return fit_array(type, value);
  return family.form > Form::array ? fit_object(type, value) : fit_scalar(family, value);
}

// from_json reads a map's keys as strings only.
sql::DataType with_string_keys(sql::DataType type) {
  for (sql::TypeField& field : type.fields) field.type = with_string_keys(std::move(field.type));
  if (type.name == "MAP") type.fields.front().type = {.name = "STRING"};
  return type;
}

std::string conversion(const std::string& marker, const sql::DataType& type, Form form) {
  if (form == Form::binary) return "to_binary(" + marker + ", 'base64')";
  if (form == Form::variant) return "parse_json(" + marker + ')';
  // By default a value that does not fit would quietly become NULL.
  return "CAST(from_json(" + marker + ", " + sql::quote_string(sql::print(with_string_keys(type))) +
         ", map('mode', 'FAILFAST')) AS " + sql::print(type) + ')';
}

}  // namespace

json::object schema_of(const ToolParameter& parameter) {
  json::object schema = schema_of_type(type_from(parameter.type));
  std::string description = parameter.description;
  if (parameter.default_text)
    description += (description.empty() ? "" : " ") + ("(default: " + *parameter.default_text + ')');
  if (!description.empty()) schema["description"] = description;
  return schema;
}

bool is_plain_type(std::string_view type) { return family_of(type_from(type)).form < Form::binary; }

std::expected<BoundArgument, std::string> bind_argument(const std::string& marker, std::string_view type_text,
                                                        const json::value& value) {
  const sql::DataType type = type_from(type_text);
  const Fitted fitted = fit(type, value);
  if (!fitted) return std::unexpected(fitted.error());

  const Form form = family_of(type).form;
  BoundArgument bound{.parameter = {.name = marker}, .sql = ':' + marker};
  if (!fitted->is_null()) bound.parameter.value = form > Form::binary ? json::serialize(*fitted) : bound_text(*fitted);
  if (form >= Form::binary) {
    bound.sql = conversion(bound.sql, type, form);
  } else if (form != Form::text || type.name.starts_with("INTERVAL") || type.name == "TIME") {
    bound.parameter.type = sql::print(type);
  }
  return bound;
}

}  // namespace sluice::proxy
