// Reads Databricks' JSON, which leaves out whatever is empty. A field of another type counts as left out.
#pragma once

#include <boost/json/value.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sluice::proxy::databricks {

namespace json = boost::json;

// Each takes a JSON pointer, such as "/status/state".
const json::value& field(const json::value& parent, std::string_view pointer);
const json::array& items(const json::value& parent, std::string_view pointer);
// An integer too, since ids and error codes come as either.
std::string text(const json::value& parent, std::string_view pointer);
std::optional<std::uint64_t> count(const json::value& parent, std::string_view pointer);

// Null if the text is not JSON.
json::value parse_json(std::string_view text);

// For one segment of a path, or one value in a query or form.
std::string url_encoded(std::string_view text);

}  // namespace sluice::proxy::databricks
