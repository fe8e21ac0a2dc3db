#include "mcp/toolbox.h"

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "mcp/arguments.h"

namespace sluice::mcp {

namespace json = boost::json;
using proxy::Outcome;
using proxy::Task;

namespace {

// Left open for the annotations.
std::string listing_json(const Tool& tool) {
  json::object listing{{"name", tool.name},
                       {"title", tool.title},
                       {"description", tool.description},
                       {"inputSchema", json::parse(tool.input_schema, {}, {.max_depth = 512})}};
  if (!tool.output_schema.empty()) listing["outputSchema"] = json::parse(tool.output_schema);
  std::string text = json::serialize(listing);
  text.pop_back();
  return text;
}

void append_listing(std::string& out, const Tool& tool, std::string_view listing, const policy::Access& access) {
  const bool may_write = tool.runs_callers_sql && access.may_write_anything();
  out.append(out.size() > 1 ? "," : "").append(listing);
  out += may_write ? R"(,"annotations":{"readOnlyHint":false,"destructiveHint":true,)"
                   : R"(,"annotations":{"readOnlyHint":true,"destructiveHint":false,)";
  out += tool.is_idempotent && !may_write ? R"("idempotentHint":true,)" : R"("idempotentHint":false,)";
  out += R"("openWorldHint":false}})";
}

}  // namespace

Toolbox::Toolbox(std::span<const Tool> tools) {
  for (const Tool& tool : tools)
    entries_.push_back({&tool, json::parse(tool.input_schema).as_object(), listing_json(tool)});
}

Task<std::string> Toolbox::list(const proxy::Call& call) {
  std::string out = "[";
  for (const Entry& entry : entries_) {
    if (call.access->may_use_tool(entry.tool->name)) append_listing(out, *entry.tool, entry.listing, *call.access);
  }
  const std::vector<DeclaredListing> declared = co_await list_declared(call);
  for (const DeclaredListing& listing : declared) {
    const Tool tool{.name = listing.name,
                    .title = listing.name,
                    .description = listing.description,
                    .input_schema = listing.input_schema,
                    .output_schema = listing.output_schema,
                    .is_idempotent = listing.is_idempotent};
    append_listing(out, tool, listing_json(tool), *call.access);
  }
  co_return out + ']';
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
  if (entry != nullptr) {
    if (auto fitted = check_arguments(arguments, entry->input_schema); !fitted) co_return fitted;
  } else if (!declares(call)) {
    co_return std::unexpected(policy::Refusal{.rule = policy::Rule::tool, .message = "There is no such tool."});
  }
  auto running = entry != nullptr ? run(*entry->tool, call, arguments) : run_declared(call, arguments);
  auto outcome = co_await std::move(running);
  if (!outcome) co_return std::unexpected(std::move(outcome.error()));
  result = *std::move(outcome);
  co_return Outcome<>();
}

}  // namespace sluice::mcp
