// VARIANT. A value is the JSON that it was read from, which is known to be valid.
#pragma once

#include "proxy/embedded/values/json_document.h"
#include "proxy/embedded/values/value.h"

namespace sluice::proxy::embedded {

// The result points into the value.
Json read_variant(const Value& variant);
// The value and type of a boolean, number or string.
std::pair<Value, Type> variant_scalar(const Json& json);
// CAST. With `is_try`, each part that does not convert becomes NULL.
Value from_variant(const Json& json, const Type& to, bool is_try);

}  // namespace sluice::proxy::embedded
