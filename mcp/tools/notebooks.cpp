#include "mcp/tools/families.h"

namespace sluice::mcp {
namespace {

Reply read_notebook(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  auto source = co_await gateway.notebook(call, text_argument(arguments, "path"));
  if (!source) co_return std::unexpected(source.error());
  co_return ToolResult{*std::move(source)};
}

}  // namespace

std::vector<Tool> notebook_tools() {
  return {{.name = "read_notebook",
           .title = "Read a notebook",
           .description = "Returns the source of a workspace notebook, without its output. Use it to learn how a "
                          "table is made: describe_uc_table with include_lineage gives the paths.",
           .input_schema = R"({"type":"object","properties":{
             "path":{"type":"string","description":"An absolute workspace path, such as /Shared/etl/load_orders."}},
             "required":["path"],"additionalProperties":false})",
           .run = read_notebook}};
}

}  // namespace sluice::mcp
