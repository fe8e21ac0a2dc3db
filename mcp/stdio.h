// The stdio transport: one JSON-RPC message a line, many calls at once.
#pragma once

#include "mcp/protocol.h"

namespace sluice::mcp {

// Returns when the input has ended and all that was asked is answered. SIGTERM, SIGINT or a closed output cancels the
// calls that are running, and waits for their records. It takes over both descriptors, and closes them.
void serve_stdio(Protocol& protocol, proxy::Call caller, int input, int output);

}  // namespace sluice::mcp
