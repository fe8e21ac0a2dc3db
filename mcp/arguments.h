#pragma once

#include <boost/json/value.hpp>

#include "proxy/failure.h"

namespace sluice::mcp {

// Checks a tool's arguments against its schema's `required`, `additionalProperties`, and each property's `type` and
// `minimum`. It drops an optional argument that is null, and makes an integer of 10.0, as models write both.
// The fault is a sentence that lets a model mend its call.
proxy::Outcome<> check_arguments(boost::json::object& arguments, const boost::json::object& schema);

}  // namespace sluice::mcp
