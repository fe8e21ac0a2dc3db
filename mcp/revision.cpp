#include "mcp/revision.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>

#include "proxy/caller_text.h"
#include "proxy/result_set.h"

namespace sluice::mcp {
namespace {

constexpr std::string_view per_request_revision = "2026-07-28";
constexpr std::array<std::string_view, 4> handshake_revisions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};

constexpr std::string_view version_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";

std::unexpected<RpcError> unsupported(std::string_view requested) {
  std::string data = R"({"supported":)" + supported_revisions_json() + R"(,"requested":)";
  proxy::append_json_string(data, proxy::clip(requested));
  return std::unexpected(RpcError{ErrorCode::unsupported_version, "Unsupported protocol version.", data + '}'});
}

std::unexpected<RpcError> missing_meta(std::string_view key) {
  return std::unexpected(RpcError{ErrorCode::invalid_params, "`params._meta` must hold `" + std::string(key) + "`."});
}

std::unexpected<RpcError> mismatch(const std::string& header) {
  return std::unexpected(
      RpcError{ErrorCode::header_mismatch, "The " + header + " header is missing, or does not match the body."});
}

bool names_match(std::string_view header, std::string_view name) {
  if (!header.starts_with("=?base64?") || !header.ends_with("?=")) return header == name;
  std::string encoded(4 * ((name.size() + 2) / 3), '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()), reinterpret_cast<const unsigned char*>(name.data()),
                  static_cast<int>(name.size()));
  return header == "=?base64?" + encoded + "?=";
}

std::optional<std::string_view> name_in(const Message& request) {
  if (request.method == "resources/read") return string_at(request.params, "uri");
  if (request.method == "tools/call" || request.method == "prompts/get") return string_at(request.params, "name");
  return std::nullopt;
}

// Older revisions need not send these headers, but no revision may send one that lies.
std::expected<Era, RpcError> check_headers(const Message& request, const MirroredHeaders& headers, Era era) {
  const bool required = era == Era::per_request;
  if (headers.method ? *headers.method != request.method : required) return mismatch("Mcp-Method");
  const auto name = name_in(request);
  if (name && (headers.name ? !names_match(*headers.name, *name) : required)) return mismatch("Mcp-Name");
  return era;
}

}  // namespace

std::expected<Era, RpcError> era_of(const Message& request, const MirroredHeaders* headers) {
  const boost::json::object* meta = object_at(request.params, "_meta");
  const auto in_body = meta != nullptr ? string_at(*meta, version_key) : std::nullopt;
  const auto in_header = headers != nullptr ? headers->version : std::nullopt;
  if (!in_body && request.method == "initialize") return Era::handshake;
  if (in_body && headers != nullptr && in_header != in_body) return mismatch("MCP-Protocol-Version");

  const std::string_view revision = in_body.value_or(in_header.value_or(handshake_revisions.front()));
  const Era era = revision == per_request_revision ? Era::per_request : Era::handshake;
  if (era == Era::handshake && !std::ranges::contains(handshake_revisions, revision)) return unsupported(revision);
  if (!in_body && (era == Era::per_request || request.method == "server/discover")) return missing_meta(version_key);
  if (era == Era::per_request && object_at(*meta, capabilities_key) == nullptr) return missing_meta(capabilities_key);
  return headers != nullptr ? check_headers(request, *headers, era) : era;
}

std::string_view negotiate(std::string_view requested) {
  const auto* found = std::ranges::find(handshake_revisions, requested);
  return found != handshake_revisions.end() ? *found : handshake_revisions.front();
}

bool allows_batches(std::string_view revision) {
  return revision.empty() || revision == "2025-03-26" || revision == "2024-11-05";
}

std::string supported_revisions_json() {
  std::string out = "[\"" + std::string(per_request_revision);
  for (const std::string_view revision : handshake_revisions) out += "\",\"" + std::string(revision);
  return out + "\"]";
}

}  // namespace sluice::mcp
