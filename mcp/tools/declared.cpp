#include "mcp/tools/declared.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "mcp/arguments.h"
#include "mcp/tools/bound_queries.h"
#include "proxy/settings.h"

namespace sluice::mcp {
namespace {

using Signatures = std::map<policy::ObjectName, proxy::Signature>;

constexpr std::string_view question_schema = R"({"type":"object","properties":{
  "question":{"type":"string","description":"In plain language."},
  "conversation_id":{"type":"string","description":"From an earlier answer, to follow up on it. Leave it out for a new topic."}},
  "required":["question"],"additionalProperties":false})";

std::string search_schema(const proxy::Retriever& retriever) {
  return R"({"type":"object","properties":{"query":{"type":"string","description":"What to look for, in plain language."},
    "num_results":{"type":"integer","minimum":1,"description":"At most, and by default, )" +
         std::to_string(retriever.results) + R"(."}},"required":["query"],"additionalProperties":false})";
}

DeclaredListing function_listing(const proxy::DeclaredTool& tool, const policy::ObjectName& function,
                                 const Signatures& signatures) {
  DeclaredListing listing{.description = tool.description, .output_schema = answer_schema};
  const auto found = signatures.find(function);
  if (listing.description.empty() && found != signatures.end()) {
    listing.description = shortened(found->second->comment, described_comment_bytes);
  }
  if (listing.description.empty()) listing.description = "Calls the function " + policy::dotted(function) + '.';
  if (found != signatures.end()) {
    listing.input_schema = input_schema_of(found->second->parameters);
  } else {
    // Clients keep a list for long, so a passing fault must not take the tool out of it.
    listing.input_schema = R"({"type":"object","properties":{},"additionalProperties":true})";
    listing.description += " Its parameters could not be read just now; a call with wrong arguments names them.";
  }
  return listing;
}

DeclaredListing listing_of(const proxy::DeclaredTool& tool, const Signatures& signatures) {
  if (const auto* function = std::get_if<proxy::CatalogFunction>(&tool.source)) {
    return function_listing(tool, function->name, signatures);
  }
  DeclaredListing listing{.description = tool.description, .output_schema = answer_schema};
  if (const auto* query = std::get_if<proxy::SavedQuery>(&tool.source)) {
    listing.input_schema = input_schema_of(query->parameters);
  } else if (const auto* retriever = std::get_if<proxy::Retriever>(&tool.source)) {
    listing.input_schema = search_schema(*retriever);
  } else {
    listing.input_schema = question_schema;
    listing.output_schema = genie_answer_schema;
    listing.is_idempotent = false;
  }
  return listing;
}

Reply run_retriever(proxy::Gateway& gateway, const proxy::Call& call, const proxy::Retriever& retriever,
                    Arguments& arguments) {
  const auto fitted = check_arguments(arguments, boost::json::parse(search_schema(retriever)).as_object());
  if (!fitted) co_return std::unexpected(fitted.error());
  const auto matches = co_await proxy::search_index(gateway, call, retriever, text_argument(arguments, "query"),
                                                    count_argument(arguments, "num_results", retriever.results));
  co_return matches.transform([](const proxy::ResultSet& rows) { return ToolResult{rows.to_json(), true}; });
}

Reply ask_space(proxy::Gateway& gateway, const proxy::Call& call, Arguments& arguments) {
  const auto fitted = check_arguments(arguments, boost::json::parse(question_schema).as_object());
  if (!fitted) co_return std::unexpected(fitted.error());
  co_return co_await json_reply(proxy::ask_genie(gateway, call, call.tool, text_argument(arguments, "conversation_id"),
                                                 text_argument(arguments, "question")));
}

}  // namespace

proxy::Task<std::vector<DeclaredListing>> list_declared_tools(proxy::Gateway& gateway, const proxy::Call& call) {
  std::map<std::string, const proxy::DeclaredTool*> open;
  std::vector<policy::ObjectName> functions;
  for (const auto& [name, tool] : call.settings->tools->by_name) {
    const auto* function = std::get_if<proxy::CatalogFunction>(&tool.source);
    if (!call.access->may_use_tool(name) || (function != nullptr && !call.access->may_call(function->name))) continue;
    open[name] = &tool;
    if (function != nullptr) functions.push_back(function->name);
  }
  Signatures signatures;
  if (!functions.empty()) signatures = co_await proxy::describe_functions(gateway, call, std::move(functions));

  std::vector<DeclaredListing> listings;
  for (const auto& [name, tool] : open) listings.emplace_back(listing_of(*tool, signatures)).name = name;
  co_return listings;
}

bool is_declared_tool(const proxy::Call& call) { return call.settings->tools->by_name.contains(call.tool); }

Reply run_declared_tool(proxy::Gateway& gateway, const proxy::Call& call, Arguments& arguments) {
  const auto& source = call.settings->tools->by_name.at(call.tool).source;
  if (const auto* query = std::get_if<proxy::SavedQuery>(&source))
    return run_saved_query(gateway, call, *query, arguments);
  if (const auto* function = std::get_if<proxy::CatalogFunction>(&source)) {
    return call_function(gateway, call, function->name, arguments);
  }
  if (const auto* retriever = std::get_if<proxy::Retriever>(&source))
    return run_retriever(gateway, call, *retriever, arguments);
  return ask_space(gateway, call, arguments);
}

}  // namespace sluice::mcp
