// The tools that run the caller's own SQL.
#include <array>
#include <boost/json/value.hpp>
#include <charconv>
#include <utility>

#include "mcp/tools/families.h"
#include "mcp/tools/markdown.h"

namespace sluice::mcp {
namespace {

namespace json = boost::json;

// The type is the one that the same value would have as a literal, so that it fits where a literal does.
std::optional<policy::Parameter> scalar_parameter(const json::value& value) {
  switch (value.kind()) {
    case json::kind::null: return policy::Parameter{.type = "VOID"};
    case json::kind::bool_: return policy::Parameter{.value = value.get_bool() ? "true" : "false", .type = "BOOLEAN"};
    case json::kind::int64:
      return policy::Parameter{.value = std::to_string(value.get_int64()),
                               .type = std::in_range<std::int32_t>(value.get_int64()) ? "INT" : "BIGINT"};
    case json::kind::uint64:
      return policy::Parameter{.value = std::to_string(value.get_uint64()), .type = "DECIMAL(20,0)"};
    case json::kind::double_: {
      std::array<char, 32> digits{};
      char* end = std::to_chars(digits.begin(), digits.end(), value.get_double()).ptr;
      return policy::Parameter{.value = std::string(digits.data(), end), .type = "DOUBLE"};
    }
    case json::kind::string: return policy::Parameter{.value = std::string(value.get_string())};
    case json::kind::array:
    case json::kind::object: break;
  }
  return std::nullopt;
}

std::optional<policy::Parameter> parameter_from(const json::value& given) {
  const json::object* typed = given.if_object();
  if (typed == nullptr) return scalar_parameter(given);
  const std::string type = text_argument(*typed, "type");
  if (!typed->contains("value") || typed->size() != (type.empty() ? 1 : 2)) return std::nullopt;
  auto parameter = scalar_parameter(typed->at("value"));
  if (parameter && !type.empty()) parameter->type = type;
  return parameter;
}

proxy::Outcome<std::vector<policy::Parameter>> read_parameters(const Arguments& arguments) {
  std::vector<policy::Parameter> parameters;
  const json::value* given = arguments.if_contains("parameters");
  if (given == nullptr || !given->is_object()) return parameters;
  for (const auto& entry : given->get_object()) {
    const std::string_view name = entry.key();
    auto parameter = parameter_from(entry.value());
    if (!parameter) {
      return std::unexpected(policy::Refusal{
          .message = "The parameter `" + shortened(name, 100) + "` is not a single value.",
          .hint = R"(Give a string, number, boolean or null, or {"value": "2026-01-31", "type": "DATE"}. )"
                  "For a list, use one marker for each item."});
    }
    parameter->name = name.substr(name.starts_with(':') ? 1 : 0);
    parameters.push_back(*std::move(parameter));
  }
  return parameters;
}

std::string as_markdown(const proxy::ResultSet& result) {
  std::vector<std::string> cells;
  for (const auto& column : result.columns()) cells.push_back(markdown::text(column.name));
  markdown::Table table(cells);
  for (std::size_t row = 0; row < result.row_count(); ++row) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      cells[column] = result.is_null(row, column) ? "*NULL*" : markdown::text(result.cell_text(row, column));
    }
    table.add(cells);
  }
  std::string out = cells.empty() ? "" : table.str() + '\n';
  out += std::to_string(result.row_count()) + (result.row_count() == 1 ? " row." : " rows.");
  if (result.truncated()) out += " The result was truncated: it has more rows than these. Filter or aggregate.";
  for (const std::string& note : result.notes()) out += "\n\nNote: " + markdown::text(note);
  return out;
}

Reply run_sql(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  auto parameters = read_parameters(arguments);
  if (!parameters) co_return std::unexpected(parameters.error());
  co_return json_answer(co_await run_statement(gateway, call, proxy::Author::caller, text_argument(arguments, "query"),
                                               *std::move(parameters)));
}

Reply execute_sql_query(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  const auto answer = co_await run_statement(gateway, call, proxy::Author::caller, text_argument(arguments, "sql"));
  if (!answer) co_return std::unexpected(answer.error());
  if (const auto* rows = std::get_if<proxy::ResultSet>(&*answer)) co_return ToolResult{as_markdown(*rows)};
  co_return ToolResult{"Still running. Do not send it again: call poll_sql_result, or cancel_sql, with statement_id " +
                       markdown::code(std::get<proxy::Pending>(*answer).handle)};
}

Reply poll_sql_result(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  co_return json_answer(co_await gateway.poll(call, text_argument(arguments, "statement_id")));
}

Reply cancel_sql(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  const auto cancelled = co_await gateway.cancel(call, text_argument(arguments, "statement_id"));
  if (!cancelled) co_return std::unexpected(cancelled.error());
  co_return ToolResult{R"({"status":"stopped"})", true};
}

constexpr std::string_view handle_schema = R"({"type":"object","properties":{
  "statement_id":{"type":"string","description":"As given when the statement was still running."}},
  "required":["statement_id"],"additionalProperties":false})";

}  // namespace

std::vector<Tool> statement_tools() {
  return {
      {.name = "run_sql",
       .title = "Run SQL",
       .description =
           "Runs one Databricks SQL statement and returns its columns, types and rows. Call describe_table first for "
           "the exact column names. Results are capped, so filter and aggregate in SQL; `truncated` says whether rows "
           "were left out. A refusal names its rule and says how to mend the statement. If the answer has a "
           "`statement_id` and no rows, call poll_sql_result.",
       .input_schema = R"({"type":"object","properties":{
         "query":{"type":"string","description":"Databricks SQL. Write :name where a parameter goes."},
         "parameters":{"type":"object","description":"A value for each :name, as in {\"lane\": 7, \"day\": {\"value\": \"2026-01-31\", \"type\": \"DATE\"}}."}},
         "required":["query"],"additionalProperties":false})",
       .output_schema = answer_schema,
       .runs_callers_sql = true,
       .run = run_sql},
      {.name = "poll_sql_result",
       .title = "Wait for a statement",
       .description = "Waits for a statement that was still running and returns its rows. If it still runs after "
                      "the wait, call this again at once, or give up with cancel_sql.",
       .input_schema = handle_schema,
       .output_schema = answer_schema,
       .run = poll_sql_result},
      {.name = "cancel_sql",
       .title = "Cancel a statement",
       .description = "Stops a statement that was still running, when its result is no longer needed. It does not "
                      "undo one that has finished.",
       .input_schema = handle_schema,
       .output_schema =
           R"({"type":"object","properties":{"status":{"type":"string","enum":["stopped"]}},"required":["status"]})",
       .run = cancel_sql},
      {.name = "execute_sql_query",
       .title = "Run SQL, answering in Markdown",
       .description =
           "Runs one Databricks SQL statement and returns its rows as a Markdown table. Call describe_uc_table first "
           "for the exact column names. Results are capped and say when they were cut, so filter and aggregate in "
           "SQL. A refusal names its rule and says how to mend the statement.",
       .input_schema = R"({"type":"object","properties":{"sql":{"type":"string","description":"Databricks SQL."}},
         "required":["sql"],"additionalProperties":false})",
       .runs_callers_sql = true,
       .run = execute_sql_query},
  };
}

}  // namespace sluice::mcp
