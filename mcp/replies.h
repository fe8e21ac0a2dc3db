// The text of results. A tool's JSON is spliced in as it is, never parsed again.
#pragma once

#include <string>
#include <string_view>

#include "mcp/revision.h"
#include "mcp/tool.h"

namespace sluice::mcp {

// `members` is the inside of the result object, and may be empty.
std::string result_reply(std::string_view id, Era era, std::string_view members);
// For the lists, which the newer era lets a client keep for a while.
std::string list_reply(std::string_view id, Era era, std::string members);
std::string initialize_reply(std::string_view id, std::string_view revision);
std::string discover_reply(std::string_view id);
std::string tool_reply(std::string_view id, Era era, const proxy::Outcome<ToolResult>& outcome);

}  // namespace sluice::mcp
