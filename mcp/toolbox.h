// The tools as the protocol sees them. Safe to call from any thread.
#pragma once

#include <boost/json/value.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mcp/tools/declared.h"

namespace sluice::mcp {

class Toolbox {
 public:
  explicit Toolbox(std::span<const Tool> tools);
  virtual ~Toolbox() = default;

  // The JSON array of the tools that the principal may use.
  proxy::Task<std::string> list(const proxy::Call& call);
  bool has(const proxy::Call& call) const { return find(call.tool) != nullptr || declares(call); }
  // Runs `call.tool`. A call with an unknown name or wrong arguments is limited and recorded like any other.
  proxy::Task<proxy::Outcome<ToolResult>> call(const proxy::Call& call, boost::json::object arguments);

 private:
  struct Entry {
    const Tool* tool;
    boost::json::object input_schema;
    std::string listing;  // Its JSON, left open for the annotations.
  };

  virtual proxy::Task<proxy::Outcome<>> serve(const proxy::Call& call, std::string arguments_json,
                                              proxy::Gateway::Work work) = 0;
  virtual proxy::Task<proxy::Outcome<ToolResult>> run(const Tool& tool, const proxy::Call& call,
                                                      const boost::json::object& arguments) = 0;

  // The tools of the call's settings, beside the fixed ones.
  virtual bool declares(const proxy::Call& call) const = 0;
  virtual proxy::Task<std::vector<DeclaredListing>> list_declared(const proxy::Call& call) = 0;
  virtual proxy::Task<proxy::Outcome<ToolResult>> run_declared(const proxy::Call& call,
                                                               boost::json::object& arguments) = 0;

  const Entry* find(std::string_view name) const;
  proxy::Task<proxy::Outcome<>> check_and_run(const proxy::Call& call, boost::json::object& arguments,
                                              ToolResult& result);

  std::vector<Entry> entries_;
};

// Sluice's tools, each run inside the gateway.
class GatedToolbox final : public Toolbox {
 public:
  explicit GatedToolbox(proxy::Gateway& gateway) : Toolbox(all_tools()), gateway_(gateway) {}

 private:
  proxy::Task<proxy::Outcome<>> serve(const proxy::Call& call, std::string arguments_json,
                                      proxy::Gateway::Work work) override {
    return gateway_.serve(call, std::move(arguments_json), std::move(work));
  }
  proxy::Task<proxy::Outcome<ToolResult>> run(const Tool& tool, const proxy::Call& call,
                                              const boost::json::object& arguments) override {
    return tool.run(gateway_, call, arguments);
  }

  bool declares(const proxy::Call& call) const override { return is_declared_tool(call); }
  proxy::Task<std::vector<DeclaredListing>> list_declared(const proxy::Call& call) override {
    return list_declared_tools(gateway_, call);
  }
  proxy::Task<proxy::Outcome<ToolResult>> run_declared(const proxy::Call& call,
                                                       boost::json::object& arguments) override {
    return run_declared_tool(gateway_, call, arguments);
  }

  proxy::Gateway& gateway_;
};

}  // namespace sluice::mcp
