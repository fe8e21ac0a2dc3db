#include "proxy/embedded/values/variant.h"

#include <algorithm>

#include "proxy/embedded/values/cast.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

std::optional<Value> variant_container(const Json& json, const Type& to, bool is_try) {
  if (to.is(Kind::string)) return compact(json, JsonDialect::variant);
  if (!to.is_nested() || to.is(Kind::array) != (json.shape == Json::Shape::array)) return std::nullopt;
  if (to.is(Kind::map) && !to.key().is(Kind::string)) throw Unsupported("a variant as a map without string keys");
  Value::List items;
  for (const std::string& name : to.names) {
    const auto member = std::ranges::find(json.items, name, &Json::key);
    items.push_back(member == json.items.end() ? Value() : from_variant(*member, to.children[items.size()], is_try));
  }
  if (to.is(Kind::struct_)) return items;
  for (const Json& item : json.items) {
    items.push_back(to.is(Kind::array) ? from_variant(item, to.element(), is_try)
                                       : Value::List{item.key, from_variant(item, to.value(), is_try)});
  }
  return items;
}

}  // namespace

Json read_variant(const Value& variant) { return read_json(variant.text(), JsonDialect::variant).value(); }

std::pair<Value, Type> variant_scalar(const Json& json) {
  const std::string_view text = json.source;
  if (json.shape == Json::Shape::string) return {json.text, Kind::string};
  if (json.shape == Json::Shape::boolean) return {text == "true", Kind::boolean};
  if (const auto whole = parse_integer(text)) return {*whole, Kind::bigint};
  const std::string_view significant = text.substr(std::min(text.find_first_of("123456789"), text.size()));
  const Decimal number = parse_decimal(text).value_or(Decimal{});
  if (text.find_first_of("eE") != std::string_view::npos || number.scale > max_precision ||
      std::ssize(significant) - (significant.contains('.') ? 1 : 0) > max_precision) {
    return {parse_double(text).value_or(0), Kind::double_};
  }
  const Decimal exact = without_trailing_zeros(number);
  return {exact.digits, Type::decimal(max_precision, exact.scale)};
}

Value from_variant(const Json& json, const Type& to, bool is_try) {
  if (to.is(Kind::variant)) return json.source;
  if (json.shape == Json::Shape::null) return {};
  std::optional<Value> result;
  if (json.shape >= Json::Shape::array) {
    result = variant_container(json, to, is_try);
  } else if (const auto [value, type] = variant_scalar(json); !to.is_nested() && can_cast(type, to)) {
    result = cast(value, type, to, true);
  }
  if (is_try || (result && !result->is_null())) return result.value_or(Value());
  throw SqlError("INVALID_VARIANT_CAST", "The variant value " + shortened(compact(json, JsonDialect::variant), 200) +
                                             " cannot be cast to " + quoted(to) +
                                             ". Use `try_cast` or `try_variant_get` to get NULL instead.");
}

}  // namespace sluice::proxy::embedded
