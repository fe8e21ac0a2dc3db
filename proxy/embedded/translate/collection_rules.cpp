#include <algorithm>

#include "grammar/text.h"
#include "proxy/embedded/translate/rules.h"

namespace sluice::proxy::embedded {
namespace {

void expect_pairs(const Invocation& call) {
  if (call.arguments.size() % 2 != 0)
    throw SqlError("WRONG_NUM_ARGS", call.name + " takes an even number of arguments.");
}

// Arguments first, first + step, and so on.
std::vector<Bound> every(const Invocation& call, std::size_t first, std::size_t step) {
  std::vector<Bound> some;
  for (std::size_t i = first; i < call.arguments.size(); i += step) some.push_back(call.arguments[i]);
  return some;
}

Bound map_rule(Invocation& call) {
  expect_pairs(call);
  return call.apply("map_from_arrays",
                    {call.apply("array", every(call, 0, 2)), call.apply("array", every(call, 1, 2))});
}

Bound map_from_entries_rule(Invocation& call) {
  const std::vector<Type>& fields = call.type(0).element().children;
  if (fields.size() != 2)
    mismatch("map_from_entries(" + call.arguments[0].label + ")", "it takes an array of structs of two fields");
  return call_kernel(call.context(), "map_from_entries", call.arguments, Type::map(fields[0], fields[1]));
}

Bound struct_rule(Invocation& call) {
  std::vector<std::string> names;
  for (const Bound& field : call.arguments) {
    // A cast keeps its column's name in a result, but not here.
    const bool is_named = field.name && !field.label.starts_with("CAST(") && !field.label.starts_with("TRY_CAST(");
    names.push_back(is_named ? *field.name : "col" + std::to_string(names.size() + 1));
  }
  return make_struct(call.arguments, std::move(names));
}

Bound named_struct_rule(Invocation& call) {
  expect_pairs(call);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < call.arguments.size(); i += 2) {
    if (!call.type(i).is(Kind::string)) mismatch("named_struct", "a field's name must be a \"STRING\"");
    names.push_back(call.constant(i).text());
  }
  return make_struct(every(call, 1, 2), std::move(names));
}

Bound arrays_zip_rule(Invocation& call) {
  std::vector<Type> fields;
  std::vector<std::string> names;
  for (const Bound& array : call.arguments) {
    fields.push_back(array.type.element());
    names.push_back(array.name.value_or(std::to_string(names.size())));
  }
  return call_kernel(call.context(), "arrays_zip", call.arguments, Type::array(Type::structure(fields, names)));
}

// Whether the options, which are the last argument, hold only this one. Spark reads them in any letter case.
bool has_only_option(const Invocation& call, std::string_view name, std::string_view value) {
  const auto* map = call.syntax->arguments.back().value.as<sql::Call>();
  const auto is = [&](std::size_t index, std::string_view wanted) {
    const auto* text = map->arguments[index].value.as<sql::StringLiteral>();
    return text != nullptr && sql::lower_case(text->value) == wanted;
  };
  return map != nullptr && map->name.parts.back() == "map" && map->arguments.size() == 2 && is(0, name) && is(1, value);
}

Bound to_json_rule(Invocation& call) {
  const bool keeps_nulls = has_only_option(call, "ignorenullfields", "false");
  if (!keeps_nulls && !has_only_option(call, "ignorenullfields", "true"))
    throw Unsupported("to_json with any option but ignoreNullFields");
  return call_kernel(call.context(), "to_json", {call.arguments[0], literal(keeps_nulls, Kind::boolean)}, Kind::string);
}

Bound schema_of_json_rule(Invocation& call) {
  const Value schema =
      kernel_named(call.name).run({{&call.constant(0), 1}, {}, Kind::string, call.context().kernels.stopped()});
  return literal(schema, Kind::string);
}

Bound from_json_rule(Invocation& call) {
  if (call.arguments.size() == 3 && !has_only_option(call, "mode", "permissive"))
    throw Unsupported("from_json with any option but the mode PERMISSIVE");
  const Type type = type_from(call.constant(1).text());
  if (!type.is_nested()) mismatch("from_json", "the schema must be a struct, an array or a map");
  return call_kernel(call.context(), "from_json", {call.arguments[0]}, type);
}

Bound outer_rule(Invocation& call) {
  const Bound rows = call.apply(call.name.substr(0, call.name.rfind('_')), call.arguments);
  return call_kernel(call.context(), "at_least_one", {rows}, rows.type);
}

Bound json_tuple_rule(Invocation& call) {
  std::vector<std::string> names;
  while (names.size() + 1 < call.arguments.size()) names.push_back("c" + std::to_string(names.size()));
  const Type row = Type::structure(std::vector<Type>(names.size(), Kind::string), names);
  return call_kernel(call.context(), "json_tuple", call.arguments, Type::array(row));
}

Bound stack_rule(Invocation& call) {
  const std::size_t given = call.arguments.size() - 1;
  if (call.constant(0).whole() < 1 || call.constant(0).whole() > 10'000) mismatch("stack", "it makes 1 to 10,000 rows");
  const auto height = static_cast<std::size_t>(call.constant(0).whole());
  const std::size_t width = (given + height - 1) / height;
  call.arguments.resize(1 + width * height, literal({}, Kind::null));
  std::vector<std::string> names;
  std::vector<std::vector<Bound>> rows(height);
  while (names.size() < width) {
    std::vector<Bound> column = every(call, 1 + names.size(), width);
    const auto typed =
        std::ranges::max_element(column, {}, [](const Bound& cell) { return !cell.type.is(Kind::null); });
    const auto is_other = [&](const Bound& cell) {
      return !cell.type.is(Kind::null) && storage_of(cell.type) != storage_of(typed->type);
    };
    if (std::ranges::any_of(column, is_other)) mismatch("stack", "the values of one column must have one type");
    unify(call.context(), column, "stack");
    for (std::size_t row = 0; row < height; ++row) rows[row].push_back(column[row]);
    names.push_back("col" + std::to_string(names.size()));
  }
  std::vector<Bound> structs;
  for (const std::vector<Bound>& row : rows) structs.push_back(make_struct(row, names));
  return make_array(structs, structs[0].type);
}

constexpr Rule rules[] = {
    {"map", map_rule},
    {"map_from_entries", map_from_entries_rule},
    {"struct", struct_rule},
    {"named_struct", named_struct_rule},
    {"arrays_zip", arrays_zip_rule},
    {"from_json", from_json_rule},
    {"to_json", to_json_rule},
    {"schema_of_json", schema_of_json_rule},
    {"outer", outer_rule},
    {"json_tuple", json_tuple_rule},
    {"stack", stack_rule},
};

}  // namespace

std::span<const Rule> collection_rules() { return rules; }

}  // namespace sluice::proxy::embedded
