// Whatever a client sends, the reply is one line of valid JSON-RPC.
#include <boost/json/parse.hpp>
#include <cstdint>
#include <cstdlib>

#include "../mcp/echo_toolbox.h"
#include "mcp/protocol.h"

namespace {

namespace json = boost::json;
using namespace sluice;

void require(bool condition) {
  if (!condition) std::abort();
}

json::value parse_line(std::string_view text) {
  require(!text.contains('\n'));
  return json::parse(text, {}, {.max_depth = 100});
}

void check_reply(const json::value& reply) {
  const json::object& object = reply.as_object();
  require(object.at("jsonrpc") == "2.0" && object.contains("id"));
  require(object.contains("result") != object.contains("error"));
}

void ask(std::string_view text, std::optional<mcp::MirroredHeaders> headers) {
  static const proxy::Call caller = mcp::EchoToolbox::caller();
  mcp::EchoToolbox tools;
  tools.patience = {};
  mcp::Protocol protocol(tools);
  mcp::Channel channel{.caller = caller, .notify = [](std::string_view line) { parse_line(line); }, .http = headers};
  const mcp::Reply reply = proxy::run_blocking(protocol.answer(std::string(text), channel));
  require(reply.json.empty() == (reply.http_status == 202));
  if (reply.json.empty()) return;
  const json::value value = parse_line(reply.json);
  if (!value.is_array()) return check_reply(value);
  for (const json::value& each : value.get_array()) check_reply(each);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  ask(text, std::nullopt);
  ask(text, mcp::MirroredHeaders{.version = "2026-07-28", .method = "tools/call", .name = "run_sql"});
  return 0;
}
