#include "grammar/text.h"
#include "proxy/embedded/translate/rules.h"

namespace sluice::proxy::embedded {
namespace {

// Names for DuckDB's lambda variables. They go by depth, so that equal expressions get equal SQL.
class Variables {
 public:
  explicit Variables(Invocation& call) : call_(call), depth_(std::to_string(++call.context().lambda_depth)) {}
  Variables(const Variables&) = delete;
  Variables& operator=(const Variables&) = delete;
  ~Variables() { --call_.context().lambda_depth; }

  Bound item(const Type& type) const { return {"x" + depth_, type}; }
  Bound other(const Type& type) const { return {"y" + depth_, type}; }
  Bound index() const { return {"CAST(y" + depth_ + " - 1 AS INTEGER)", Kind::integer}; }
  std::string over(const std::string& function, const Bound& list, const std::string& body) const {
    return function + "(" + list.sql + ", lambda x" + depth_ + ", y" + depth_ + ": " + body + ")";
  }

  // The body of the lambda that is this argument. It may leave out the values after the first `required`.
  Bound body(std::size_t argument, std::vector<Bound> values, std::size_t required) const {
    const auto* lambda =
        argument < call_.syntax->arguments.size() ? call_.syntax->arguments[argument].value.as<sql::Lambda>() : nullptr;
    if (lambda == nullptr || lambda->parameters.size() < required || lambda->parameters.size() > values.size()) {
      throw SqlError("INVALID_LAMBDA_FUNCTION_CALL", "Argument " + std::to_string(argument + 1) + " of " + call_.name +
                                                         " must be a lambda of " + std::to_string(required) +
                                                         " parameters.");
    }
    Scope inside = call_.scope;
    std::string label;
    for (std::size_t i = 0; i < lambda->parameters.size(); ++i) {
      values[i].label = "namedlambdavariable()";
      label += ", " + values[i].label;
      inside.variables.emplace_back(sql::fold_case(lambda->parameters[i]), values[i]);
    }
    Bound result = bind(*lambda->body, inside);
    call_.arguments[argument].label = "lambdafunction(" + result.label + label + ")";
    return result;
  }

 private:
  Invocation& call_;
  std::string depth_;
};

std::vector<Bound> fields_of(const Bound& structure) {
  std::vector<Bound> fields;
  while (fields.size() < structure.type.children.size()) fields.push_back(field_at(structure, fields.size()));
  return fields;
}

Bound transform_rule(Invocation& call) {
  const Variables variables(call);
  const Bound body = variables.body(1, {variables.item(call.type(0).element()), variables.index()}, 1);
  return {variables.over("list_transform", call.arguments[0], body.sql), Type::array(body.type)};
}

Bound filter_rule(Invocation& call) {
  const Variables variables(call);
  const Bound item = variables.item(call.type(0).element());
  const Bound body = call.type(0).is(Kind::map) ? variables.body(1, fields_of(item), 2)
                                                : variables.body(1, {item, variables.index()}, 1);
  return {variables.over("list_filter", call.arguments[0], to_boolean(call.context(), body).sql), call.type(0)};
}

Bound quantify_rule(Invocation& call) {
  const Variables variables(call);
  const Bound body = to_boolean(call.context(), variables.body(1, {variables.item(call.type(0).element())}, 1));
  const Bound answers{variables.over("list_transform", call.arguments[0], body.sql), Type::array(Kind::boolean)};
  Bound found = call.apply("array_contains", {answers, literal(call.name == "exists", Kind::boolean)});
  if (call.name == "forall") found.sql = "(NOT " + found.sql + ")";
  return found;
}

// list_reduce keeps one type throughout, so the start and each element become a (state, element) pair.
Bound aggregate_rule(Invocation& call) {
  const Variables variables(call);
  const Bound& start = call.arguments[1];
  const Type pair = Type::structure({start.type, call.type(0).element()});
  const Bound no_element = literal({}, pair.children[1]);
  Bound step = variables.body(2, {field_at(variables.item(pair), 0), field_at(variables.other(pair), 1)}, 2);
  if (storage_of(step.type) != storage_of(start.type)) {
    mismatch(call.name, "the lambda gives " + quoted(step.type) + ", but the start is " + quoted(start.type));
  }
  const Bound elements{variables.over("list_transform", call.arguments[0],
                                      make_struct({{literal({}, start.type), variables.item(no_element.type)}}).sql),
                       Type::array(pair)};
  const Bound all = call.apply("array_prepend", {elements, make_struct({{start, no_element}})});
  const Bound last{variables.over("list_reduce", all, make_struct({{step, no_element}}).sql), pair};
  if (call.syntax->arguments.size() == 3) return field_at(last, 0);
  const Bound finish = variables.body(3, {field_at(variables.item(pair), 0)}, 1);
  const std::string unless_null = "CASE WHEN " + variables.item(pair).sql + " IS NOT NULL THEN " + finish.sql + " END";
  return {"list_extract(" + variables.over("list_transform", make_array({&last, 1}, pair), unless_null) + ", 1)",
          finish.type};
}

Bound zip_with_rule(Invocation& call) {
  const Variables variables(call);
  const Bound pairs = call.apply("arrays_zip", {call.arguments[0], call.arguments[1]});
  const Bound body = variables.body(2, fields_of(variables.item(pairs.type.element())), 2);
  return {variables.over("list_transform", pairs, body.sql), Type::array(body.type)};
}

// A comparator is asked about every pair of elements, and the kernel sorts by its answers.
Bound array_sort_rule(Invocation& call) {
  if (call.syntax->arguments.size() == 1)
    return call_kernel(call.context(), "array_sort", {call.arguments[0]}, call.type(0));
  return sharing(call.context(), {call.arguments.data()}, [&] {
    const Variables variables(call);
    const Type pair = Type::structure({call.type(0).element(), call.type(0).element()});
    const Bound body = variables.body(1, fields_of(variables.item(pair)), 2);
    if (!body.type.is(Kind::integer)) mismatch("array_sort", "the comparator must give an \"INT\"");
    const Bound pairs = call_kernel(call.context(), "all_pairs", {call.arguments[0]}, Type::array(pair));
    const Bound answers{variables.over("list_transform", pairs, body.sql), Type::array(Kind::integer)};
    return call_kernel(call.context(), "sort_by_answers", {call.arguments[0], answers}, call.type(0));
  });
}

Bound map_of(Invocation& call, const Variables& variables, const Bound& entries, const Bound& key, const Bound& value) {
  const Bound entry = make_struct({{key, value}});
  return call.apply("map_from_entries",
                    {{variables.over("list_transform", entries, entry.sql), Type::array(entry.type)}});
}

Bound transform_map_rule(Invocation& call) {
  const Variables variables(call);
  std::vector<Bound> entry = fields_of(variables.item(call.type(0).element()));
  entry[call.name == "transform_keys" ? 0 : 1] = variables.body(1, entry, 2);
  return map_of(call, variables, call.arguments[0], entry[0], entry[1]);
}

Bound map_zip_with_rule(Invocation& call) {
  const Variables variables(call);
  const Type triple = Type::structure({call.type(0).key(), call.type(0).value(), call.type(1).value()});
  const Bound triples =
      call_kernel(call.context(), "map_zip", {call.arguments[0], call.arguments[1]}, Type::array(triple));
  const std::vector<Bound> fields = fields_of(variables.item(triple));
  return map_of(call, variables, triples, fields[0], variables.body(2, fields, 3));
}

constexpr Rule rules[] = {
    {"transform", transform_rule},         {"filter", filter_rule},
    {"quantify", quantify_rule},           {"aggregate", aggregate_rule},
    {"zip_with", zip_with_rule},           {"array_sort", array_sort_rule},
    {"transform_map", transform_map_rule}, {"map_zip_with", map_zip_with_rule},
};

}  // namespace

std::span<const Rule> lambda_rules() { return rules; }

}  // namespace sluice::proxy::embedded
