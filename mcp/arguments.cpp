#include "mcp/arguments.h"

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <vector>

#include "mcp/json_rpc.h"
#include "proxy/caller_text.h"

namespace sluice::mcp {
namespace {

namespace json = boost::json;

// A keyword's one string, or its list of them.
std::vector<std::string_view> words_at(const json::object& schema, std::string_view keyword) {
  if (const auto word = string_at(schema, keyword)) return {*word};
  std::vector<std::string_view> words;
  if (const json::value* list = schema.if_contains(keyword)) {
    for (const json::value& word : list->as_array()) words.emplace_back(word.as_string());
  }
  return words;
}

std::string joined(const std::vector<std::string_view>& words, std::string_view separator) {
  std::string text;
  for (const std::string_view word : words) text.append(text.empty() ? "" : separator).append(word);
  return text;
}

bool fit_type(json::value& value, std::string_view type) {
  if (type == "integer") {
    const auto integer = value.try_to_number<std::int64_t>();
    if (integer) value = *integer;
    return integer.has_value();
  }
  if (type == "number") return value.is_number();
  if (type == "boolean") return value.is_bool();
  return type == std::string_view(json::to_string(value.kind()));
}

std::expected<void, std::string> fit_value(std::string_view name, json::value& value, const json::object& schema) {
  const auto fault = [&](const std::string& cause) {
    return std::unexpected("The argument `" + std::string(name) + "` must be " + cause + '.');
  };
  const auto types = words_at(schema, "type");
  if (!types.empty() && std::ranges::none_of(types, [&](std::string_view type) { return fit_type(value, type); })) {
    return fault("of type " + joined(types, " or "));
  }
  const json::value* minimum = schema.if_contains("minimum");
  if (minimum != nullptr && value.is_number() && value.to_number<double>() < minimum->to_number<double>()) {
    return fault("at least " + json::serialize(*minimum));
  }
  return {};
}

std::string unknown_argument(std::string_view name, const json::object& properties) {
  std::vector<std::string_view> known;
  for (const auto& property : properties) known.emplace_back(property.key());
  return "There is no argument `" + proxy::clip(name) + "`. This tool takes " +
         (known.empty() ? "none" : '`' + joined(known, "`, `") + '`') + '.';
}

std::expected<void, std::string> fit_arguments(json::object& arguments, const json::object& schema) {
  static const json::object none;
  const json::object* listed = object_at(schema, "properties");
  const json::object& properties = listed != nullptr ? *listed : none;
  if (const json::value* open = schema.if_contains("additionalProperties"); open != nullptr && *open == false) {
    for (const auto& argument : arguments) {
      if (!properties.contains(argument.key())) return std::unexpected(unknown_argument(argument.key(), properties));
    }
  }
  for (const auto& property : properties) {
    json::value* value = arguments.if_contains(property.key());
    if (value == nullptr) continue;
    if (value->is_null()) {
      arguments.erase(property.key());
    } else if (auto fitted = fit_value(property.key(), *value, property.value().as_object()); !fitted) {
      return fitted;
    }
  }
  for (const std::string_view name : words_at(schema, "required")) {
    if (!arguments.contains(name)) return std::unexpected("The argument `" + std::string(name) + "` is missing.");
  }
  return {};
}

}  // namespace

proxy::Outcome<> check_arguments(json::object& arguments, const json::object& schema) {
  return fit_arguments(arguments, schema).transform_error([](std::string sentence) {
    return proxy::Failure(proxy::Fault{proxy::FaultKind::statement, std::move(sentence)});
  });
}

}  // namespace sluice::mcp
