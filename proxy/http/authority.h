// Hosts and origins in the one form in which they are compared.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sluice::proxy::http {

// "Example.com:443" gives "example.com", and "[::1]:80" gives "::1".
std::optional<std::string> host_of_authority(std::string_view authority);

struct Origin {
  std::string text;  // "https://example.com": in lower case, with no default port.
  std::string host;
  std::string path;  // What followed the origin in the URL.
};
// Absent unless it is an http or https URL without user, query or fragment.
std::optional<Origin> origin_of(std::string_view url);

bool is_ip_address(const std::string& host);
bool is_loopback_host(const std::string& host);

}  // namespace sluice::proxy::http
