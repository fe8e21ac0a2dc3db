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

// A variant's JSON may have no single quotes, no raw control characters, and no key twice. Its members come sorted.
enum class JsonDialect { lenient, variant };
// The result points into the text.
std::optional<Json> read_json(std::string_view text, JsonDialect dialect = JsonDialect::lenient);
// Without spaces, and with numbers as Java prints them.
std::string compact(const Json& json, JsonDialect dialect = JsonDialect::lenient);

// 'k' is a key, 'f' a key in any letter case, 'i' an index and '*' every element.
struct JsonStep {
  char kind;
  std::string_view text;
};
// "$.a[0]". The result points into the text.
std::optional<std::vector<JsonStep>> read_json_path(std::string_view text, JsonDialect dialect = JsonDialect::lenient);

}  // namespace sluice::proxy::embedded
