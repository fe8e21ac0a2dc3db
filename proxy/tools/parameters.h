// The typed parameters of saved queries and functions: their JSON Schema, and a model's arguments as bound values.
#pragma once

#include <boost/json/fwd.hpp>
#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "policy/decision.h"

namespace sluice::proxy {

struct ToolParameter {
  std::string name;
  std::string type;  // In Databricks' spelling.
  std::string description;
  bool is_optional = false;
  // A value for a saved query, and an expression for a function.
  std::optional<std::string> default_text;
};

boost::json::object schema_of(const ToolParameter& parameter);

// Whether Databricks binds values of this type as they are. It does not bind arrays, maps, structs or bytes.
bool is_plain_type(std::string_view type);

struct BoundArgument {
  policy::Parameter parameter;
  std::string sql;  // What stands for the value in a statement: the marker, perhaps inside a conversion.
};

// A number or a boolean may also come as its text, which is how results give numbers too long for a double.
// The error completes "It must be ...".
std::expected<BoundArgument, std::string> bind_argument(const std::string& marker, std::string_view type,
                                                        const boost::json::value& value);

}  // namespace sluice::proxy
