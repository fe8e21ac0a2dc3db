// The server's certificate and the authority for its clients', as loaded once. Immutable, and safe to share.
#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "proxy/http/server_settings.h"

namespace sluice::proxy::http {

class TlsContext {
 public:
  // Throws policy::ConfigError.
  explicit TlsContext(const TlsFiles& files);

  // The caller owns it.
  SSL* new_session() const;
  bool is_for_host(std::string_view host) const;
  // The DNS, URI and email names of the session's client, or else its common name. Empty unless this context's
  // authority vouches for the certificate now; the session may have begun under another.
  std::vector<std::string> client_names(const SSL& session) const;

 private:
  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_;
};

}  // namespace sluice::proxy::http
