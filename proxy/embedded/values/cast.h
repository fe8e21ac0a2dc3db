// Values from one type to another, and to text.
#pragma once

#include "proxy/embedded/values/value.h"

namespace sluice::proxy::embedded {

// CAST, for types that can_cast accepts. With `is_try`, what does not convert becomes NULL.
Value cast(const Value& value, const Type& from, const Type& to, bool is_try = false);

// What CAST AS STRING gives.
std::string text_of(const Value& value, const Type& type);

// A result's cell keeps NULL fields, and writes a number as a string where a double would lose digits.
enum class JsonStyle { cell, to_json, to_json_with_nulls };
void append_json(std::string& out, const Value& value, const Type& type, JsonStyle style);

// Without the spaces and control characters at its ends.
std::string_view trimmed(std::string_view text);
// Cut between characters and ended with "...", if it is longer.
std::string shortened(std::string text, std::size_t max_bytes);
std::string hex_of(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view text);
std::string base64_of(std::string_view bytes);

}  // namespace sluice::proxy::embedded
