// The few primitives that Sluice needs, on OpenSSL. Digests are SHA-256, in lower-case hex.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

struct evp_mac_ctx_st;

namespace sluice::proxy {

std::string to_hex(std::string_view bytes);
// From the system's generator; at most 256 bytes.
std::string random_hex(std::size_t bytes);
std::string sha256_hex(std::string_view text);
// Takes the same time wherever the two differ.
bool is_same_secret(std::string_view one, std::string_view other);

// Keeps its key set up between messages. For one thread at a time.
class Hmac {
 public:
  explicit Hmac(std::string_view key);
  std::string hex(std::string_view message);

 private:
  std::unique_ptr<evp_mac_ctx_st, void (*)(evp_mac_ctx_st*)> context_;
};

}  // namespace sluice::proxy
