// Tools that need no warehouse, for tests of the protocol.
#pragma once

#include <array>
#include <boost/json/serialize.hpp>

#include "mcp/toolbox.h"
#include "policy/policy.h"

namespace sluice::mcp {

// `run_sql` answers with its arguments, unless its query is "refuse", or "wait", which runs until it is cancelled.
class EchoToolbox final : public Toolbox {
 public:
  EchoToolbox() : Toolbox(tools) {}

  // May use `run_sql`, but not `list_tables`.
  static proxy::Call caller() {
    const auto root = policy::Setting::parse(
        "{version: 1, roles: {reader: {tools: [run_sql]}}, principals: {agent: {roles: [reader]}}}", "test.yaml");
    return {.access = policy::Policy::read(root).default_principal()};
  }

  std::vector<proxy::Call> served;

 private:
  static constexpr std::array<Tool, 2> tools{
      {{.name = "run_sql",
        .input_schema = R"({"type": "object", "required": ["query"], "additionalProperties": false, "properties":
                           {"query": {"type": "string"}, "n": {"type": "integer", "minimum": 1},
                            "parameters": {"type": ["object", "array"]}}})",
        .output_schema = R"({"type": "object"})",
        .runs_callers_sql = true},
       {.name = "list_tables", .input_schema = R"({"type": "object"})"}}};

  proxy::Task<proxy::Outcome<>> serve(const proxy::Call& call, std::string, proxy::Gateway::Work work) override {
    served.push_back(call);
    co_return co_await work();
  }

  proxy::Task<proxy::Outcome<ToolResult>> run(const Tool&, const proxy::Call& call,
                                              const boost::json::object& arguments) override {
    const boost::json::value* query = arguments.if_contains("query");
    if (query != nullptr && *query == "refuse") {
      co_return std::unexpected(policy::Refusal{policy::Rule::table, "Not \"that\".", "Ask again.", {{2, 7}}});
    }
    if (query != nullptr && *query == "wait") {
      if (call.progress) call.progress("Starting.");
      co_await proxy::sleep_for(patience, call.stop);
    }
    co_return ToolResult{.text = boost::json::serialize(arguments), .is_json = true};
  }

  bool declares(const proxy::Call&) const override { return false; }
  proxy::Task<std::vector<DeclaredListing>> list_declared(const proxy::Call&) override {
    co_return std::vector<DeclaredListing>();
  }
  proxy::Task<proxy::Outcome<ToolResult>> run_declared(const proxy::Call&, boost::json::object&) override {
    co_return ToolResult();
  }

 public:
  std::chrono::seconds patience{60};
};

}  // namespace sluice::mcp
