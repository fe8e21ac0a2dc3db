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

// What becomes of a request that brings no credential.
enum class Strangers { challenged, served, find_nothing };

struct Route {
  std::function<Task<Response>(Exchange&, Call)> answer;  // Where strangers are served, the call has no principal.
  Strangers strangers = Strangers::challenged;
  // For clients that cannot read an `error_response`. May be empty.
  std::function<Response(Exchange&, Response)> reword;
};
// By path. One that ends in a slash takes all below it that has no nearer route.
using Routes = std::map<std::string, Route, std::less<>>;

class FrontDoor {
 public:
  FrontDoor(std::shared_ptr<const Settings> settings, std::shared_ptr<const TlsContext> tls,
            std::shared_ptr<const Identifier> identifier, Routes routes, AuditLog& audit);

  Task<Response> handle(Exchange& exchange) const;

 private:
  const Route* route_for(std::string_view path) const;
  std::optional<Response> check_host_and_origin(Exchange& exchange) const;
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
