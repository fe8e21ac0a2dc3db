// Saved queries and functions as tools: fixed SQL, into which a model's arguments are bound as values.
#pragma once

#include <span>

#include "mcp/tools/families.h"
#include "proxy/tools/gated.h"

namespace sluice::mcp {

std::string input_schema_of(std::span<const proxy::ToolParameter> parameters);

Reply run_saved_query(proxy::Gateway& gateway, const proxy::Call& call, const proxy::SavedQuery& query,
                      Arguments& arguments);
Reply call_function(proxy::Gateway& gateway, const proxy::Call& call, const policy::ObjectName& function,
                    Arguments& arguments);

}  // namespace sluice::mcp
