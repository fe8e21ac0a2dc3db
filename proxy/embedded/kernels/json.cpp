#include <algorithm>

#include "grammar/text.h"
#include "proxy/embedded/kernels/kernel.h"
#include "proxy/embedded/values/cast.h"
#include "proxy/embedded/values/json_document.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;
using List = Value::List;
using Shape = Json::Shape;
using Step = JsonStep;

void collect(const Json& json, std::span<const Step> path, std::vector<const Json*>& found) {
  if (path.empty()) return found.push_back(&json);
  const auto& [kind, text] = path.front();
  if (json.shape != (kind == 'i' || kind == '*' ? Shape::array : Shape::object)) return;
  const std::size_t before = found.size();
  for (const Json& item : json.items) {
    const bool matches =
        kind == '*' ||
        (kind == 'i' ? parse_integer(text) == &item - json.items.data()
                     : item.shape != Shape::null &&
                           (kind == 'k' ? item.key == text : sql::fold_case(item.key) == sql::fold_case(text)));
    if (matches && (kind == '*' || found.size() == before)) collect(item, path.subspan(1), found);
  }
}

Value plain(const Json& json) { return json.shape == Shape::string ? json.text : compact(json); }

std::string array_text(const std::vector<const Json*>& items) {
  return '[' + joined(items, ",", [](const Json* item) { return compact(*item); }) + ']';
}

Value get_json_object(A a) {
  const auto json = read_json(a.text(0));
  const auto path = read_json_path(a.text(1));
  if (!json || !path) return {};
  const auto star = std::ranges::find(*path, '*', &Step::kind);
  if (star != path->end() &&
      (std::ranges::count(*path, '*', &Step::kind) > 1 || (star != path->begin() && star[-1].kind == 'i'))) {
    throw Unsupported("a JSON path with [*] inside another array");
  }
  std::vector<const Json*> found;
  collect(*json, *path, found);
  if (found.empty()) return {};
  return star == path->end() ? plain(*found[0]) : found.size() == 1 ? compact(*found[0]) : array_text(found);
}

const Json* find_one(const Json& json, std::span<const Step> path) {
  std::vector<const Json*> found;
  collect(json, path, found);
  return found.empty() ? nullptr : found[0];
}

// raw:a.b[0]
Value json_path(A a) {
  const auto json = read_json(a.text(0));
  if (!json) return {};
  std::vector<Step> path;
  for (const Value& step : a.values.subspan(1))
    path.push_back({step.text().front(), std::string_view(step.text()).substr(1)});
  const auto star = std::ranges::find(path, '*', &Step::kind);
  if (std::ranges::count(path, '*', &Step::kind) > 1) throw Unsupported("[*] twice in a path after a colon");
  const Json* found = find_one(*json, {path.begin(), star});
  if (found == nullptr || found->shape == Shape::null) return {};
  if (star == path.end()) return plain(*found);
  if (found->shape != Shape::array) throw Unsupported("[*] of JSON that is not an array");
  // Unlike get_json_object, this keeps a place for an element that lacks the field.
  const auto each = [&](const Json& item) {
    const Json* inner = find_one(item, {star + 1, path.end()});
    return inner == nullptr ? "null" : compact(*inner);
  };
  return '[' + joined(found->items, ",", each) + ']';
}

Value json_tuple(A a) {
  const auto json = a[0].is_null() ? std::nullopt : read_json(a.text(0));
  List fields(a.size() - 1);
  if (json && json->shape == Shape::object) {
    for (const Json& member : json->items) {
      for (std::size_t i = 1; i < a.size(); ++i) {
        if (member.shape != Shape::null && a[i] == member.key) fields[i - 1] = plain(member);
      }
    }
  }
  return List(1, fields);
}

// Absent if the JSON does not fit the type; the struct around it then has NULL there.
std::optional<Value> typed(const Json& json, const Type& type);

std::optional<Value> typed_container(const Json& json, const Type& type) {
  if (json.shape != (type.is(Kind::array) ? Shape::array : Shape::object)) return std::nullopt;
  List items(type.is(Kind::struct_) ? type.children.size() : 0);
  for (const Json& item : json.items) {
    if (type.is(Kind::struct_)) {
      const auto field = static_cast<std::size_t>(std::ranges::find(type.names, item.key) - type.names.begin());
      if (field < items.size()) items[field] = typed(item, type.children[field]).value_or(Value());
      continue;
    }
    auto value = typed(item, type.is(Kind::map) ? type.value() : type.element());
    if (type.is(Kind::map) && (!value || !type.key().is(Kind::string)))
      throw Unsupported("from_json of a map that does not fit its schema");
    if (!value) return std::nullopt;
    items.push_back(type.is(Kind::map) ? List{item.key, *value} : *value);
  }
  return items;
}

std::optional<Value> typed(const Json& json, const Type& type) {
  if (type.is(Kind::variant)) {
    if (!read_json(json.source, JsonDialect::variant)) throw Unsupported("from_json of irregular JSON as VARIANT");
    return json.source;
  }
  if (json.shape == Shape::null) return Value();
  if (type.is_nested()) return typed_container(json, type);
  if (type.is(Kind::string)) return plain(json);
  const bool is_number = json.shape == Shape::integer || json.shape == Shape::real;
  const bool is_text = json.shape == Shape::string;
  if ((type.is(Kind::boolean) && json.shape == Shape::boolean) || (type.is_numeric() && is_number) ||
      (is_text && (type.is_datetime() || type.is(Kind::decimal) ||
                   (type.is_floating() && (json.text == "NaN" || json.text.ends_with("Infinity")))))) {
    const Value value = cast(is_text ? json.text : std::string(json.source), Kind::string, type, true);
    if (value.is_null() && type.is(Kind::tinyint)) throw Unsupported("from_json of a number that is no TINYINT");
    return value.is_null() ? std::nullopt : std::optional(value);
  }
  if (const auto seconds = parse_integer(json.source);
      seconds && type.is(Kind::timestamp) && in_range(Int128{*seconds} * 1'000'000, type))
    return cast(*seconds, Kind::bigint, type);
  if (type.is_datetime() && json.shape != Shape::integer) return std::nullopt;
  if (type.kind > Kind::string) throw Unsupported("from_json of such a value as " + name_of(type));
  return std::nullopt;
}

Value from_json(A a) {
  if (trimmed(a.text(0)).empty()) return {};
  const auto json = read_json(a.text(0));
  std::optional<Value> value;
  if (json && json->shape == Shape::object && a.result.is(Kind::array) && a.result.element().is(Kind::struct_)) {
    value = List(1, *typed(*json, a.result.element()));
  } else if (json) {
    value = typed(*json, a.result);
  }
  if (value && !value->is_null()) return *value;
  return a.result.is(Kind::struct_) ? List(a.result.children.size()) : Value();
}

Value to_json(A a) {
  if (!a.types[0].is_nested() && !a.types[0].is(Kind::variant))
    throw SqlError("DATATYPE_MISMATCH", "to_json takes a struct, an array or a map.");
  std::string out;
  append_json(out, a[0], a.types[0], a.size() > 1 && a[1].truth() ? JsonStyle::to_json_with_nulls : JsonStyle::to_json);
  return out;
}

Value array_length(A a) {
  const auto json = read_json(a.text(0));
  return json && json->shape == Shape::array ? Value(json->items.size()) : Value();
}

Value object_keys(A a) {
  const auto json = read_json(a.text(0));
  if (!json || json->shape != Shape::object) return {};
  List keys;
  for (const Json& member : json->items) keys.emplace_back(member.key);
  return keys;
}

constexpr NamedKernel kernels[] = {
    {"get_json_object", get_json_object},
    {"json_path", json_path},
    {"json_tuple", json_tuple, Nulls::pass},
    {"from_json", from_json},
    {"to_json", to_json},
    {"json_array_length", array_length},
    {"json_object_keys", object_keys},
};

}  // namespace

std::span<const NamedKernel> json_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
