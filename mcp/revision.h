// The protocol's revisions. Those up to 2025-11-25 agree on one through `initialize`; from 2026-07-28 each request
// names its own.
#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "mcp/json_rpc.h"

namespace sluice::mcp {

enum class Era { handshake, per_request };

// What Streamable HTTP repeats of a message in its headers, for proxies to route by.
struct MirroredHeaders {
  std::optional<std::string_view> version, method, name;
};

// `headers` is null on stdio.
std::expected<Era, RpcError> era_of(const Message& request, const MirroredHeaders* headers);

// The revision with which to answer `initialize`.
std::string_view negotiate(std::string_view requested);
// An empty revision is one that the client has not stated.
bool allows_batches(std::string_view revision);
std::string supported_revisions_json();

}  // namespace sluice::mcp
