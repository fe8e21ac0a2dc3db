#include "mcp/tools/families.h"

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "grammar/text.h"
#include "proxy/plain_text.h"

namespace sluice::mcp {

const std::vector<Tool>& all_tools() {
  static const std::vector<Tool> tools = [] {
    std::vector<Tool> all;
    for (const auto& family :
         {table_tools(), statement_tools(), unity_catalog_tools(), notebook_tools(), volume_tools(), genie_tools()}) {
      all.insert(all.end(), family.begin(), family.end());
    }
    return all;
  }();
  return tools;
}

std::string text_argument(const Arguments& arguments, std::string_view name) {
  const boost::json::value* value = arguments.if_contains(name);
  return value != nullptr && value->is_string() ? std::string(value->get_string()) : std::string();
}

std::uint64_t count_argument(const Arguments& arguments, std::string_view name, std::uint64_t otherwise) {
  const boost::json::value* value = arguments.if_contains(name);
  return value != nullptr ? value->to_number<std::uint64_t>() : otherwise;
}

Reply json_reply(proxy::Task<proxy::Outcome<std::string>> answer) {
  auto json = co_await std::move(answer);
  if (!json) co_return std::unexpected(json.error());
  co_return ToolResult{*std::move(json), true};
}

proxy::Task<proxy::Outcome<proxy::Answer>> run_statement(proxy::Gateway& gateway, const proxy::Call& call,
                                                         proxy::Author author, std::string sql,
                                                         std::vector<policy::Parameter> parameters) {
  return gateway.run(call, {.sql = std::move(sql),
                            .parameters = std::move(parameters),
                            .author = author,
                            .may_hand_back = call.access->may_use_tool("poll_sql_result")});
}

constexpr std::string_view answer_schema = R"({"type":"object","properties":{
  "columns":{"type":"array","items":{"type":"string"}},
  "types":{"type":"array","items":{"type":"string"}},
  "rows":{"type":"array","items":{"type":"array"}},
  "row_count":{"type":"integer"},
  "truncated":{"type":"boolean","description":"True if the statement had more rows than these."},
  "notes":{"type":"array","items":{"type":"string"}},
  "status":{"type":"string","enum":["running"]},
  "statement_id":{"type":"string","description":"In place of rows while the statement runs: pass it to poll_sql_result."}},
  "anyOf":[{"required":["columns","types","rows","row_count","truncated"]},{"required":["status","statement_id"]}]})";

proxy::Outcome<ToolResult> json_answer(const proxy::Outcome<proxy::Answer>& answer) {
  if (!answer) return std::unexpected(answer.error());
  if (const auto* rows = std::get_if<proxy::ResultSet>(&*answer)) return ToolResult{rows->to_json(), true};
  const boost::json::object running{
      {"status", "running"},
      {"statement_id", std::get<proxy::Pending>(*answer).handle},
      {"notes", boost::json::array{"Still running. Do not send it again: call poll_sql_result, or cancel_sql."}}};
  return ToolResult{boost::json::serialize(running), true};
}

bool is_survivable(const proxy::Failure& failure) {
  const auto* fault = std::get_if<proxy::Fault>(&failure);
  return fault == nullptr || (fault->kind != proxy::FaultKind::audit && fault->kind != proxy::FaultKind::cancelled);
}

bool matches(std::string_view search, std::string_view name, std::string_view comment) {
  if (search.empty()) return true;
  const std::string wanted = sql::lower_case(search);
  return name.contains(wanted) || sql::lower_case(comment).contains(wanted);
}

std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  return std::string(proxy::first_bytes(text, bytes)) + "…";
}

std::size_t listing_budget(const proxy::Call& call) {
  return std::min<std::uint64_t>(call.access->limits().bytes, 40'000);
}

}  // namespace sluice::mcp
