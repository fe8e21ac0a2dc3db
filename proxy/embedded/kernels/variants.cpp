#include <algorithm>

#include "proxy/embedded/kernels/kernel.h"
#include "proxy/embedded/values/cast.h"
#include "proxy/embedded/values/number.h"
#include "proxy/embedded/values/variant.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;

Value parse_json(A a) {
  const auto json = read_json(a.text(0), JsonDialect::variant);
  if (json) return json->source;
  throw SqlError("MALFORMED_RECORD_IN_PARSING",
                 "A text is not JSON, or has a key twice. Use `try_parse_json` to get NULL instead.");
}

Value extract(A a, std::span<const JsonStep> path, bool is_try) {
  const Json whole = read_variant(a[0]);
  const Json* json = &whole;
  for (const auto& [kind, text] : path) {
    const std::int64_t index = parse_integer(text).value_or(-1);
    if (kind == '*' || (kind == 'i' && index < 0)) throw Unsupported("this step in the path of a variant");
    if (json->shape != (kind == 'i' ? Json::Shape::array : Json::Shape::object)) return {};
    const auto next = kind == 'i' ? json->items.begin() + std::min(index, std::ssize(json->items))
                                  : std::ranges::find(json->items, text, &Json::key);
    if (next == json->items.end()) return {};
    json = &*next;
  }
  return from_variant(*json, a.result, is_try);
}

template <bool is_try>
Value variant_get(A a) {
  const auto path = read_json_path(a.text(1), JsonDialect::variant);
  if (!path) throw Unsupported("the variant path '" + shortened(a.text(1), 200) + "' (write one such as '$.a[0]')");
  return extract(a, *path, is_try);
}

// v:a.b[0]
Value variant_path(A a) {
  std::vector<JsonStep> path;
  for (const Value& step : a.values.subspan(1))
    path.push_back({step.text().front(), std::string_view(step.text()).substr(1)});
  return extract(a, path, false);
}

Value variant_explode(A a) {
  const Json json = read_variant(a[0]);
  Value::List rows;
  for (const Json& item : json.items) {
    rows.emplace_back(Value::List{rows.size(), json.shape == Json::Shape::object ? item.key : Value(), item.source});
  }
  return rows;
}

constexpr NamedKernel kernels[] = {
    {"parse_json", parse_json},
    {"variant_get", variant_get<false>},
    {"try_variant_get", variant_get<true>},
    {"variant_path", variant_path},
    {"variant_explode", variant_explode},
    {"is_variant_null", [](A a) -> Value { return !a[0].is_null() && a.text(0) == "null"; }, Nulls::pass},
};

}  // namespace

std::span<const NamedKernel> variant_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
