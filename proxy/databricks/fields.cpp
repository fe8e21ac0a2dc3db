#include "proxy/databricks/fields.h"

#include <boost/json/parse.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <charconv>

namespace sluice::proxy::databricks {

const json::value& field(const json::value& parent, std::string_view pointer) {
  static const json::value absent;
  boost::system::error_code ignored;
  const json::value* found = parent.find_pointer(pointer, ignored);
  return found != nullptr ? *found : absent;
}

const json::array& items(const json::value& parent, std::string_view pointer) {
  static const json::array none;
  const json::array* found = field(parent, pointer).if_array();
  return found != nullptr ? *found : none;
}

std::string text(const json::value& parent, std::string_view pointer) {
  const json::value& value = field(parent, pointer);
  if (value.is_int64()) return std::to_string(value.get_int64());
  return value.is_string() ? std::string(value.get_string()) : std::string();
}

std::optional<std::uint64_t> count(const json::value& parent, std::string_view pointer) {
  const std::string digits = text(parent, pointer);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return error == std::errc() && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
}

json::value parse_json(std::string_view text) {
  boost::system::error_code ignored;
  return json::parse(text, ignored, {},
                     {.max_depth = 128, .numbers = json::number_precision::precise, .allow_invalid_utf16 = true});
}

std::string url_encoded(std::string_view text) { return boost::urls::encode(text, boost::urls::unreserved_chars); }

}  // namespace sluice::proxy::databricks
