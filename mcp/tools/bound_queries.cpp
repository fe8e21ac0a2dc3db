#include "mcp/tools/bound_queries.h"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "grammar/print.h"
#include "mcp/arguments.h"

namespace sluice::mcp {
namespace {

namespace json = boost::json;
using proxy::ToolParameter;

json::object object_schema(std::span<const ToolParameter> parameters, json::object (*describe)(const ToolParameter&)) {
  json::object properties;
  json::array required;
  for (const ToolParameter& parameter : parameters) {
    properties[parameter.name] = describe(parameter);
    if (!parameter.is_optional) required.emplace_back(parameter.name);
  }
  return {{"type", "object"}, {"properties", properties}, {"required", required}, {"additionalProperties", false}};
}

// Binding checks the types, and more exactly than a schema can.
proxy::Outcome<> check_names(Arguments& arguments, std::span<const ToolParameter> parameters) {
  return check_arguments(arguments, object_schema(parameters, [](const ToolParameter&) { return json::object(); }));
}

proxy::Outcome<proxy::BoundArgument> bind_as(const std::string& marker, const ToolParameter& parameter,
                                             const json::value& value) {
  return proxy::bind_argument(marker, parameter.type, value).transform_error([&](const std::string& expected) {
    return proxy::Failure(
        proxy::Fault{proxy::FaultKind::statement, "The argument `" + parameter.name + "` must be " + expected + '.'});
  });
}

// The agent neither wrote the SQL nor can mend it, and the policy's words may name what is hidden from it.
Reply run_fixed_sql(proxy::Gateway& gateway, const proxy::Call& call, std::string sql,
                    std::vector<policy::Parameter> parameters) {
  using enum policy::Rule;
  auto answer = co_await run_statement(gateway, call, proxy::Author::tool, std::move(sql), std::move(parameters));
  auto* refusal = answer ? nullptr : std::get_if<policy::Refusal>(&answer.error());
  if (refusal != nullptr && refusal->location && refusal->rule != unsupported) {
    *refusal = {refusal->rule, "This tool uses something that is closed to you, or that Sluice cannot check.",
                "Use another tool."};
  }
  co_return json_answer(answer);
}

}  // namespace

std::string input_schema_of(std::span<const ToolParameter> parameters) {
  return json::serialize(object_schema(parameters, proxy::schema_of));
}

Reply run_saved_query(proxy::Gateway& gateway, const proxy::Call& call, const proxy::SavedQuery& query,
                      Arguments& arguments) {
  if (const auto fitted = check_names(arguments, query.parameters); !fitted) co_return std::unexpected(fitted.error());
  std::vector<policy::Parameter> values;
  for (const ToolParameter& parameter : query.parameters) {
    if (parameter.default_text) arguments.emplace(parameter.name, *parameter.default_text);
    auto bound = bind_as(parameter.name, parameter, arguments[parameter.name]);
    if (!bound) co_return std::unexpected(bound.error());
    values.push_back(std::move(bound->parameter));
  }
  co_return co_await run_fixed_sql(gateway, call, query.sql, std::move(values));
}

Reply call_function(proxy::Gateway& gateway, const proxy::Call& call, const policy::ObjectName& function,
                    Arguments& arguments) {
  const auto signature = co_await proxy::describe_function(gateway, call, function);
  if (!signature) co_return std::unexpected(signature.error());
  const std::vector<ToolParameter>& parameters = (*signature)->parameters;
  if (const auto fitted = check_names(arguments, parameters); !fitted) co_return std::unexpected(fitted.error());

  std::string list;
  std::vector<policy::Parameter> values;
  for (std::size_t place = 0; place < parameters.size(); ++place) {
    const json::value* value = arguments.if_contains(parameters[place].name);
    if (value == nullptr) continue;
    auto bound = bind_as('p' + std::to_string(place + 1), parameters[place], *value);
    if (!bound) co_return std::unexpected(bound.error());
    if (!list.empty()) list += ", ";
    // The warehouse supplies the defaults, so those after one that is left out go by name.
    if (values.size() < place) list += sql::quote_name(parameters[place].name) + " => ";
    list += bound->sql;
    values.push_back(std::move(bound->parameter));
  }
  const std::string invocation = policy::quoted(function) + '(' + list + ')';
  std::string sql = (*signature)->returns_table ? "SELECT * FROM " + invocation : "SELECT " + invocation + " AS result";
  co_return co_await run_fixed_sql(gateway, call, std::move(sql), std::move(values));
}

}  // namespace sluice::mcp
