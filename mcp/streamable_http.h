// The Streamable HTTP transport. It issues no session ids and keeps nothing between requests, so any replica serves any
// request. A reply is plain JSON, and becomes an event stream only if there is progress to report.
#pragma once

#include "mcp/protocol.h"
#include "proxy/http/exchange.h"

namespace sluice::mcp {

proxy::Task<proxy::http::Response> answer_http(Protocol& protocol, proxy::http::Exchange& exchange, proxy::Call caller);

}  // namespace sluice::mcp
