// The types that Spark infers for JSON text and for variants.
#include <algorithm>
#include <map>

#include "proxy/embedded/kernels/kernel.h"
#include "proxy/embedded/values/json_document.h"
#include "proxy/embedded/values/number.h"
#include "proxy/embedded/values/variant.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;
using Shape = Json::Shape;

// A scalar's type, or else the kind of a container and the schemas of its members. An array's is named "".
struct Schema {
  Type type;
  std::map<std::string, Schema> members;
};

Type number_type(const Json& json, JsonDialect dialect) {
  if (dialect == JsonDialect::lenient && json.shape == Shape::real) return Kind::double_;
  const auto [number, type] = variant_scalar(json);
  if (!type.is(Kind::decimal)) return type;
  const std::string digits = decimal_text({number.wide() < 0 ? -number.wide() : number.wide(), 0});
  return Type::decimal(std::max(static_cast<int>(digits.size()), type.scale), type.scale);
}

// Widens the schema until it holds this value too.
void include(Schema& schema, const Json& json, JsonDialect dialect) {
  const bool is_variant = dialect == JsonDialect::variant;
  if (json.shape == Shape::null || (!is_variant && json.shape == Shape::string && json.text.empty())) return;
  const Type type = json.shape == Shape::boolean  ? Kind::boolean
                    : json.shape == Shape::string ? Kind::string
                    : json.shape == Shape::array  ? Kind::array
                    : json.shape == Shape::object ? Kind::struct_
                                                  : number_type(json, dialect);
  if (schema.type.is(Kind::null) || schema.type == type) {
    schema.type = type;
    for (const Json& item : json.items) include(schema.members[item.key], item, dialect);
  } else if (schema.type.is_numeric() && type.is_numeric()) {
    schema.type = *common_type(schema.type, type);
  } else {
    schema = {is_variant ? Kind::variant : Kind::string};
  }
}

// In JSON text, an empty object has no type, and neither has what holds only such.
std::string spelled(const Schema& schema, JsonDialect dialect) {
  const bool is_variant = dialect == JsonDialect::variant;
  if (schema.type.is(Kind::array)) {
    const std::string element = schema.members.empty() ? spelled({}, dialect) : spelled(schema.members.at(""), dialect);
    return element.empty() ? "" : "ARRAY<" + element + ">";
  }
  if (!schema.type.is(Kind::struct_))
    return name_of(schema.type.is(Kind::null) && !is_variant ? Kind::string : schema.type);
  std::vector<std::string> fields;
  for (const auto& [name, member] : schema.members) {
    if (const std::string type = spelled(member, dialect); !type.empty())
      fields.push_back(quoted_if_needed(name) + ": " + type);
  }
  return is_variant ? "OBJECT<" + joined(fields) + ">" : fields.empty() ? "" : "STRUCT<" + joined(fields) + ">";
}

Value schema_of_json(A a) {
  const auto json = read_json(a.text(0));
  if (!json) throw Unsupported("schema_of_json of a text that is not JSON");
  Schema schema;
  include(schema, *json, JsonDialect::lenient);
  const std::string text = spelled(schema, JsonDialect::lenient);
  return !text.empty() ? text : json->shape == Shape::array ? "ARRAY<STRUCT<>>" : "STRUCT<>";
}

Value schema_of_variants(A a) {
  Schema schema;
  for (const Value& variant : a.items(0)) include(schema, read_variant(variant), JsonDialect::variant);
  return spelled(schema, JsonDialect::variant);
}

constexpr NamedKernel kernels[] = {{"schema_of_json", schema_of_json}, {"schema_of_variants", schema_of_variants}};

}  // namespace

std::span<const NamedKernel> schema_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
