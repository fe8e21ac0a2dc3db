#include "mcp/streamable_http.h"

#include "grammar/text.h"

namespace sluice::mcp {
namespace {

using proxy::http::error_response;
using proxy::http::Exchange;
using proxy::http::Response;

constexpr std::string_view event_stream = "text/event-stream";

std::string event(std::string_view json) { return "event: message\ndata: " + std::string(json) + "\n\n"; }

// A browser sends other types across origins without asking first.
bool is_json(std::string_view content_type) {
  return sql::ascii_upper_case(content_type.substr(0, content_type.find_first_of("; "))) == "APPLICATION/JSON";
}

// The nearest thing to a session: one principal, using one program, at one address.
std::string scope_of(const proxy::Call& caller) {
  return caller.access->principal() + '\n' + caller.address + '\n' + caller.client + '\n';
}

}  // namespace

proxy::Task<Response> answer_http(Protocol& protocol, Exchange& exchange, proxy::Call caller) {
  if (exchange.method() != "POST") {
    exchange.add_header("Allow", "POST");
    co_return error_response(405, "method_not_allowed", "Send each message as a POST; there are no sessions.");
  }
  if (!is_json(exchange.header("Content-Type").value_or(""))) {
    co_return error_response(415, "unsupported_media_type", "Send `Content-Type: application/json`.");
  }
  auto body = co_await exchange.read_body();
  if (!body) co_return std::move(body.error());

  const MirroredHeaders headers{.version = exchange.header("MCP-Protocol-Version"),
                                .method = exchange.header("Mcp-Method"),
                                .name = exchange.header("Mcp-Name")};
  Channel channel{.revision = std::string(headers.version.value_or("")), .scope = scope_of(caller), .http = headers};
  channel.caller = std::move(caller);
  bool streaming = false;
  if (exchange.can_stream() && exchange.header("Accept").value_or("").contains(event_stream)) {
    channel.notify = [&](std::string_view json) {
      if (!std::exchange(streaming, true)) exchange.add_header("X-Accel-Buffering", "no");
      exchange.stream(event_stream, event(json));
    };
  }
  Reply reply = co_await protocol.answer(*std::move(body), channel);
  co_return Response{.status = reply.http_status, .body = streaming ? event(reply.json) : std::move(reply.json)};
}

}  // namespace sluice::mcp
