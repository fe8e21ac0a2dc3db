// One provider's signing keys: found through discovery, kept for a while, and fetched again when a token names a new
// one. Safe to call from any thread.
#pragma once

#include <mutex>

#include "proxy/http/client.h"
#include "proxy/identity/identity.h"
#include "proxy/identity/identity_settings.h"
#include "proxy/identity/jwt.h"
#include "proxy/limits/meter.h"

namespace sluice::proxy {

class KeySource {
 public:
  explicit KeySource(const OidcProvider& provider);

  bool serves(const OidcProvider& provider) const;
  Task<std::expected<void, Rejection>> verify(const Jwt& jwt);

 private:
  struct Held {
    std::optional<KeySet> keys;
    Clock::time_point fetched_at;
    bool fetching = false;
    bool last_failed = false;
  };

  Held held() const;
  bool claim_fetch();
  Task<> refresh();
  Task<std::expected<KeySet, std::string>> fetch();
  Task<std::expected<std::string, std::string>> discover();
  Task<std::expected<std::string, std::string>> get(std::string url);

  std::string issuer_;
  std::string jwks_url_;
  std::filesystem::path ca_file_;
  http::Client client_;

  mutable std::mutex mutex_;
  Held held_;
  Meter fetches_;
};

}  // namespace sluice::proxy
