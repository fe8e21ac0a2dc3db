// What every HTTP entrance has in common: it checks Host and Origin, identifies the caller, and only then hands the
// request to a route. One is made for each version of the settings. Safe to call from any thread.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "proxy/call.h"
#include "proxy/http/site.h"
#include "proxy/identity/identifier.h"

namespace sluice::proxy {
class AuditLog;
}

namespace sluice::proxy::http {

// By path.
using Routes = std::map<std::string, std::function<Task<Response>(Exchange&, Call)>, std::less<>>;

class FrontDoor {
 public:
  FrontDoor(std::shared_ptr<const Settings> settings, std::shared_ptr<const TlsContext> tls,
            std::shared_ptr<const Identifier> identifier, Routes routes, AuditLog& audit);

  Task<Response> handle(Exchange& exchange) const;

 private:
  bool answers_to(std::string_view authority) const;
  bool allows(std::string_view origin, const Exchange& exchange) const;
  std::string own_url(const Exchange& exchange) const;
  std::string address_of(const Exchange& exchange) const;
  Response resource_metadata(const Exchange& exchange, std::string_view resource) const;
  Response challenge(Exchange& exchange, std::string_view resource, const Rejection& rejection) const;

  std::shared_ptr<const Settings> settings_;
  const ServerSettings& server_;
  std::shared_ptr<const TlsContext> tls_;
  std::shared_ptr<const Identifier> identifier_;
  Routes routes_;
  AuditLog& audit_;
};

}  // namespace sluice::proxy::http
