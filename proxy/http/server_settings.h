// The file's `server` section. Reading it opens no file, so a policy can be checked away from its certificates.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/setting.h"

namespace sluice::proxy {

struct ListenAddress {
  std::string host = "127.0.0.1";  // An IP address, without brackets.
  std::uint16_t port = 0;

  bool is_loopback() const;
  std::string text() const;
  bool operator==(const ListenAddress&) const = default;
};
// HOST:PORT, where HOST is an IP address or `localhost`. A port alone means loopback.
std::optional<ListenAddress> parse_listen_address(std::string_view text);

struct TlsFiles {
  std::filesystem::path certificate;
  std::filesystem::path key;
  std::filesystem::path client_ca;  // Empty if clients are not asked for certificates.
};

struct ConnectionLimits {
  std::uint64_t connections = 4'096;
  std::uint64_t header_bytes = 64'000;
  std::uint64_t body_bytes = 4'000'000;
  std::chrono::milliseconds transfer_time = std::chrono::seconds(30);  // For one handshake, request or reply.
  std::chrono::milliseconds idle_time = std::chrono::minutes(11);      // Longer than load balancers keep theirs.
  std::chrono::milliseconds drain_time = std::chrono::seconds(25);
  std::chrono::milliseconds session_idle_time = std::chrono::hours(12);  // For a SQL driver's session.
};

struct ServerSettings {
  ListenAddress listen{.port = 8750};
  std::optional<ListenAddress> metrics_listen;
  std::string public_url;                    // Scheme and authority only; empty if not stated.
  std::vector<std::string> allowed_hosts;    // In lower case, without ports. Includes that of `public_url`.
  std::vector<std::string> allowed_origins;  // In lower case. Includes `public_url`.
  std::optional<TlsFiles> tls;
  bool behind_tls_proxy = false;
  ConnectionLimits limits;
};

// Relative paths start at `folder`.
ServerSettings read_server_settings(const policy::Setting& root, const std::filesystem::path& folder);

}  // namespace sluice::proxy
