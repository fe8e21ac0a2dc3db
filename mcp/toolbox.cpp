#include "mcp/toolbox.h"

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "mcp/arguments.h"

namespace sluice::mcp {

namespace json = boost::json;
using proxy::Outcome;
using proxy::Task;

Toolbox::Toolbox(std::span<const Tool> tools) {
  for (const Tool& tool : tools) {
    json::object input_schema = json::parse(tool.input_schema).as_object();
    json::object listing{
        {"name", tool.name}, {"title", tool.title}, {"description", tool.description}, {"inputSchema", input_schema}};
    if (!tool.output_schema.empty()) listing["outputSchema"] = json::parse(tool.output_schema);
    entries_.push_back({.tool = &tool, .input_schema = std::move(input_schema), .listing = json::serialize(listing)});
    entries_.back().listing.pop_back();
  }
}

std::string Toolbox::list(const policy::Access& access) const {
  std::string out = "[";
  for (const Entry& entry : entries_) {
    if (!access.may_use_tool(entry.tool->name)) continue;
    if (out.size() > 1) out += ',';
    out += entry.listing;
    out += entry.tool->runs_callers_sql && access.may_write_anything()
               ? R"(,"annotations":{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":false,)"
               : R"(,"annotations":{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true,)";
    out += R"("openWorldHint":false}})";
  }
  return out + ']';
}

Task<Outcome<ToolResult>> Toolbox::call(const proxy::Call& call, json::object arguments) {
  ToolResult result;
  proxy::Gateway::Work work = [&] { return check_and_run(call, arguments, result); };
  std::string arguments_json = json::serialize(arguments);
  auto served = co_await serve(call, std::move(arguments_json), std::move(work));
  if (!served) co_return std::unexpected(std::move(served.error()));
  co_return std::move(result);
}

const Toolbox::Entry* Toolbox::find(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, [](const Entry& entry) { return entry.tool->name; });
  return found != entries_.end() ? &*found : nullptr;
}

Task<Outcome<>> Toolbox::check_and_run(const proxy::Call& call, json::object& arguments, ToolResult& result) {
  const Entry* entry = find(call.tool);
  if (entry == nullptr) {
    co_return std::unexpected(policy::Refusal{.rule = policy::Rule::tool, .message = "There is no such tool."});
  }
  if (auto fitted = fit_arguments(arguments, entry->input_schema); !fitted) {
    co_return std::unexpected(proxy::Fault{proxy::FaultKind::statement, std::move(fitted.error())});
  }
  auto outcome = co_await run(*entry->tool, call, arguments);
  if (!outcome) co_return std::unexpected(std::move(outcome.error()));
  result = *std::move(outcome);
  co_return Outcome<>();
}

}  // namespace sluice::mcp
