#include "proxy/databricks/values.h"

#include <algorithm>
#include <array>
#include <boost/json/serialize.hpp>
#include <charconv>
#include <cmath>
#include <utility>

#include "grammar/parse.h"
#include "grammar/text.h"
#include "proxy/result_set.h"

namespace sluice::proxy::databricks {
namespace {

// A text that JSON and a double both accept as a number.
std::optional<double> number_in(std::string_view text) {
  const json::value value = parse_json(text);
  if (!value.is_number() || !std::isfinite(value.to_number<double>())) return std::nullopt;
  return value.to_number<double>();
}

std::string significant_digits(std::string_view number) {
  std::string digits(number.substr(0, number.find_first_of("eE")));
  std::erase_if(digits, [](char c) { return c == '-' || c == '.'; });
  digits.erase(0, digits.find_first_not_of('0'));
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits;
}

bool survives_as_double(std::string_view text, double value) {
  if (std::abs(value) > 0x1p53) return false;
  if (text.size() <= 15) return true;
  std::array<char, 32> shortest{};
  const char* end = std::to_chars(shortest.begin(), shortest.end(), value).ptr;
  return significant_digits(text) == significant_digits({shortest.data(), end});
}

sql::DataType parsed_type(std::string_view type_text) {
  if (type_text.contains('<')) {
    if (auto nested = sql::parse_type(type_text)) return *std::move(nested);
  }
  return {.name = std::string(type_text.substr(0, type_text.find_first_of("<( ")))};
}

}  // namespace

std::string type_of(const json::value& column) {
  const std::string written = text(column, field(column, "/type_text").is_string() ? "/type_text" : "/type_name");
  const std::string_view type_text = written;
  std::string out;
  std::size_t start = 0;
  char quote = 0;
  for (std::size_t at = 0; at <= type_text.size(); ++at) {
    const char c = at < type_text.size() ? type_text[at] : '>';
    if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '`' || c == '\'')) {
      quote = c;
    } else if (at == type_text.size() || (quote == 0 && std::string_view("<>,:").contains(c))) {
      // What stands before a colon is a field's name, and what is quoted is a name or a comment.
      const std::string_view piece = type_text.substr(start, at + 1 - start);
      const std::size_t plain = c == ':' ? 0 : std::min(piece.find_first_of("`'"), piece.size());
      out.append(sql::ascii_upper_case(piece.substr(0, plain))).append(piece.substr(plain));
      start = at + 1;
    }
  }
  return out;
}

ValueType::ValueType(const sql::DataType& type) {
  static constexpr auto forms = std::to_array<std::pair<std::string_view, Form>>({
      {"BOOLEAN", Form::boolean},
      {"TINYINT", Form::exact_number},
      {"SMALLINT", Form::exact_number},
      {"INT", Form::exact_number},
      {"BIGINT", Form::exact_number},
      {"DECIMAL", Form::exact_number},
      {"BYTE", Form::exact_number},
      {"SHORT", Form::exact_number},
      {"LONG", Form::exact_number},
      {"FLOAT", Form::floating_number},
      {"DOUBLE", Form::floating_number},
      {"ARRAY", Form::array},
      {"MAP", Form::map},
      {"STRUCT", Form::structure},
      {"VARIANT", Form::variant},
  });
  for (const auto& [name, form] : forms) {
    if (name == type.name) form_ = form;
  }
  for (const auto& member : type.fields) {
    parts_.push_back(ValueType(member.type));
    parts_.back().field_name_ = member.name.value_or("");
  }
}

ValueType::ValueType(std::string_view type_text) : ValueType(parsed_type(type_text)) {}

const ValueType& ValueType::part(std::string_view key) const {
  static const ValueType unknown;
  if (form_ != Form::structure) return parts_.empty() ? unknown : parts_.back();
  const auto found = std::ranges::find(parts_, key, &ValueType::field_name_);
  return found == parts_.end() ? unknown : *found;
}

void ValueType::append_json(std::string& out, const json::value& cell) const {
  if (cell.is_string()) {
    append_text(out, cell.get_string());
  } else if (cell.is_structured()) {
    append_nested(out, cell);
  } else {
    out += json::serialize(cell);
  }
}

void ValueType::append_text(std::string& out, std::string_view cell) const {
  bool is_json = false;
  switch (form_) {
    case Form::text: break;
    case Form::boolean: is_json = cell == "true" || cell == "false"; break;
    case Form::floating_number: is_json = number_in(cell).has_value(); break;
    case Form::exact_number: {
      const auto value = number_in(cell);
      is_json = value && survives_as_double(cell, *value);
      break;
    }
    case Form::variant: is_json = cell == "null" || !parse_json(cell).is_null(); break;
    case Form::array:
    case Form::map:
    case Form::structure:
      if (const json::value nested = parse_json(cell); nested.is_structured()) return append_nested(out, nested);
      break;
  }
  // A result travels on one line.
  if (is_json && cell.find_first_of("\r\n") == std::string_view::npos) {
    out += cell;
  } else {
    append_json_string(out, cell);
  }
}

void ValueType::append_nested(std::string& out, const json::value& cell) const {
  std::string_view separator;
  if (const json::array* elements = cell.if_array()) {
    out += '[';
    for (const json::value& element : *elements) {
      out += std::exchange(separator, ",");
      part("").append_json(out, element);
    }
    out += ']';
    return;
  }
  out += '{';
  for (const auto& entry : cell.get_object()) {
    out += std::exchange(separator, ",");
    append_json_string(out, entry.key());
    out += ':';
    part(entry.key()).append_json(out, entry.value());
  }
  out += '}';
}

}  // namespace sluice::proxy::databricks
