// The tools that the file declares. They belong to a call's settings, and so change with a reload.
#pragma once

#include "mcp/tool.h"

namespace sluice::mcp {

// Those that the principal may use, by name.
proxy::Task<std::vector<DeclaredListing>> list_declared_tools(proxy::Gateway& gateway, const proxy::Call& call);

bool is_declared_tool(const proxy::Call& call);
// Runs `call.tool`, inside Gateway::serve. It checks the arguments itself.
proxy::Task<proxy::Outcome<ToolResult>> run_declared_tool(proxy::Gateway& gateway, const proxy::Call& call,
                                                          boost::json::object& arguments);

}  // namespace sluice::mcp
