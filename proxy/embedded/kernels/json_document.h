// JSON as Spark reads it, which a strict parser cannot do: single quotes are allowed, whatever follows the first
// value is ignored, members keep their order and their duplicates, and numbers keep their digits.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::proxy::embedded {

struct Json {
  enum class Shape { null, boolean, integer, real, string, array, object };

  Shape shape = Shape::null;
  std::string_view source;  // As it was written.
  std::string text;         // Of a string.
  std::string key;          // Of an object's member.
  std::vector<Json> items;
};

// The result points into the text.
std::optional<Json> read_json(std::string_view text);
// Without spaces, and with numbers as Java prints them.
std::string compact(const Json& json);

}  // namespace sluice::proxy::embedded
