#pragma once

#include <boost/json/value.hpp>
#include <expected>
#include <string>

namespace sluice::mcp {

// Checks a tool's arguments against its schema's `required`, `additionalProperties`, and each property's `type` and
// `minimum`. It drops an optional argument that is null, and makes an integer of 10.0, as models write both.
// The error is a sentence that lets a model mend its call.
std::expected<void, std::string> fit_arguments(boost::json::object& arguments, const boost::json::object& schema);

}  // namespace sluice::mcp
