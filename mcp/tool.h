// What the protocol needs to know of a tool.
#pragma once

#include <boost/json/fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "proxy/gateway.h"

namespace sluice::mcp {

struct ToolResult {
  std::string text;
  bool is_json = false;  // Then `text` is a JSON object, and is sent as the structured content too.
};

// A tool of the file's, as it is listed.
struct DeclaredListing {
  std::string name, description, input_schema;
  std::string_view output_schema;
  bool is_idempotent = true;
};

struct Tool {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  std::string_view input_schema;   // JSON Schema.
  std::string_view output_schema;  // Empty for a tool that answers in Markdown.
  bool runs_callers_sql = false;   // Such a tool is read-only unless the principal may write.
  bool is_idempotent = true;
  // Runs inside Gateway::serve. The arguments have been checked against the input schema's
  // `required`, `additionalProperties`, and each property's `type` and `minimum`.
  proxy::Task<proxy::Outcome<ToolResult>> (*run)(proxy::Gateway& gateway, const proxy::Call& call,
                                                 const boost::json::object& arguments) = nullptr;
};

// In the order in which they are listed.
const std::vector<Tool>& all_tools();

}  // namespace sluice::mcp
