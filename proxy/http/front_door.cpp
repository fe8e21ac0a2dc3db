#include "proxy/http/front_door.h"

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "proxy/audit/audit_log.h"
#include "proxy/caller_text.h"
#include "proxy/http/authority.h"
#include "proxy/settings.h"

namespace sluice::proxy::http {
namespace {

constexpr std::string_view metadata_path = "/.well-known/oauth-protected-resource";

Response not_found() { return error_response(404, "not_found", "Nothing is served here; MCP is at /mcp."); }

Response preflight(Exchange& exchange) {
  exchange.add_header("Access-Control-Allow-Methods", "POST");
  exchange.add_header("Access-Control-Allow-Headers",
                      "Authorization, Content-Type, MCP-Protocol-Version, Mcp-Method, Mcp-Name, traceparent");
  exchange.add_header("Access-Control-Max-Age", "600");
  return {.status = 204};
}

std::vector<std::string> scopes_of(const IdentitySettings& identity) {
  std::vector<std::string> scopes;
  for (const OidcProvider& provider : identity.providers) {
    for (const std::string& scope : provider.scopes) {
      if (!std::ranges::contains(scopes, scope)) scopes.push_back(scope);
    }
  }
  return scopes;
}

}  // namespace

FrontDoor::FrontDoor(std::shared_ptr<const Settings> settings, std::shared_ptr<const TlsContext> tls,
                     std::shared_ptr<const Identifier> identifier, Routes routes, AuditLog& audit)
    : settings_(std::move(settings)),
      server_(*settings_->server),
      tls_(std::move(tls)),
      identifier_(std::move(identifier)),
      routes_(std::move(routes)),
      audit_(audit) {}

Task<Response> FrontDoor::handle(Exchange& exchange) const {
  std::string_view path = exchange.path();
  if (path.ends_with('/')) path.remove_suffix(1);
  const Route* route = route_for(path);
  const auto refuse = [&](Response error) {
    return route != nullptr && route->reword ? route->reword(exchange, std::move(error)) : std::move(error);
  };
  if (auto error = check_host_and_origin(exchange)) co_return refuse(*std::move(error));
  if (exchange.method() == "OPTIONS" && exchange.header("Origin")) co_return preflight(exchange);
  if (path.starts_with(metadata_path)) co_return resource_metadata(exchange, path.substr(metadata_path.size()));
  const bool is_stranger = !exchange.header("Authorization") && exchange.certificate_names().empty();
  if (route == nullptr || (is_stranger && route->strangers == Strangers::find_nothing)) co_return not_found();

  Call call{.settings = settings_,
            .entrance = "http",
            .client = clip(exchange.header("User-Agent").value_or("")),
            .address = address_of(exchange),
            .trace_id = trace_id_of(exchange.header("traceparent").value_or("")),
            .stop = exchange.stop()};
  if (route->strangers == Strangers::served) co_return co_await route->answer(exchange, std::move(call));
  auto identity = co_await identifier_->identify(exchange.header("Authorization"), exchange.certificate_names());
  if (!identity) {
    audit_.record_failed_login({.reason = identity.error().reason, .address = call.address, .client = call.client});
    // The path goes into a header, so it must be one of Sluice's own.
    co_return refuse(challenge(exchange, routes_.contains(path) ? path : "", identity.error()));
  }
  call.access = std::move(identity->access);
  call.identified_by = identity->method;
  exchange.keep_open_for(call.access->principal());
  co_return co_await route->answer(exchange, std::move(call));
}

const Route* FrontDoor::route_for(std::string_view path) const {
  if (const auto exact = routes_.find(path); exact != routes_.end()) return &exact->second;
  // In order, so the last that fits is the nearest.
  const Route* nearest = nullptr;
  for (const auto& [prefix, route] : routes_) {
    if (prefix.ends_with('/') && path.starts_with(prefix)) nearest = &route;
  }
  return nearest;
}

std::optional<Response> FrontDoor::check_host_and_origin(Exchange& exchange) const {
  if (!answers_to(exchange.header("Host").value_or(""))) {
    return error_response(403, "forbidden_host", "Sluice does not answer to this Host; see `server.public_url`.");
  }
  if (const auto origin = exchange.header("Origin")) {
    if (!allows(*origin, exchange)) return error_response(403, "forbidden_origin", "This Origin is not allowed.");
    exchange.add_header("Access-Control-Allow-Origin", *origin);
    exchange.add_header("Access-Control-Expose-Headers", "WWW-Authenticate");
  }
  return std::nullopt;
}

// A page in a browser can point a name of its own at this server, but not an address.
bool FrontDoor::answers_to(std::string_view authority) const {
  const auto host = host_of_authority(authority);
  return host && (*host == "localhost" || is_ip_address(*host) || std::ranges::contains(server_.allowed_hosts, *host) ||
                  (tls_ && tls_->is_for_host(*host)));
}

bool FrontDoor::allows(std::string_view origin, const Exchange& exchange) const {
  const auto parsed = origin_of(origin);
  return parsed && (std::ranges::contains(server_.allowed_origins, parsed->text) || parsed->text == own_url(exchange));
}

std::string FrontDoor::own_url(const Exchange& exchange) const {
  if (!server_.public_url.empty()) return server_.public_url;
  const std::string scheme = tls_ || server_.behind_tls_proxy ? "https://" : "http://";
  return origin_of(scheme + std::string(*exchange.header("Host"))).value_or(Origin()).text;
}

// Only the last entry was written by the proxy; the peer stays in the record, as anyone who reaches it can write one.
std::string FrontDoor::address_of(const Exchange& exchange) const {
  const auto forwarded = server_.behind_tls_proxy ? exchange.header("X-Forwarded-For") : std::nullopt;
  const std::string last(forwarded ? forwarded->substr(forwarded->find_last_of(", ") + 1) : "");
  return !last.empty() && is_ip_address(last) ? clip(last) + " via " + exchange.address() : exchange.address();
}

// RFC 9728.
Response FrontDoor::resource_metadata(const Exchange& exchange, std::string_view resource) const {
  const IdentitySettings& identity = *settings_->identity;
  if (identity.providers.empty() || (!resource.empty() && !routes_.contains(resource))) return not_found();
  boost::json::array issuers;
  for (const OidcProvider& provider : identity.providers) issuers.emplace_back(provider.issuer);
  boost::json::object metadata{{"resource", own_url(exchange) + std::string(resource)},
                               {"resource_name", "Sluice"},
                               {"authorization_servers", issuers},
                               {"bearer_methods_supported", boost::json::array{"header"}}};
  if (const auto scopes = scopes_of(identity); !scopes.empty()) {
    metadata["scopes_supported"] = boost::json::array(scopes.begin(), scopes.end());
  }
  return {.body = boost::json::serialize(metadata)};
}

// RFC 6750.
Response FrontDoor::challenge(Exchange& exchange, std::string_view resource, const Rejection& rejection) const {
  using Kind = Rejection::Kind;
  if (rejection.kind == Kind::no_rights) return error_response(403, "access_denied", rejection.message);
  if (rejection.kind == Kind::cannot_check) {
    exchange.add_header("Retry-After", "10");
    return error_response(503, "temporarily_unavailable", rejection.message);
  }
  const std::string code = rejection.kind == Kind::no_token    ? "unauthorized"
                           : rejection.kind == Kind::bad_token ? "invalid_token"
                                                               : "insufficient_scope";
  std::string value = R"(Bearer realm="sluice")";
  if (rejection.kind != Kind::no_token) value += R"(, error=")" + code + '"';
  if (!settings_->identity->providers.empty()) {
    value += R"(, resource_metadata=")" + own_url(exchange).append(metadata_path).append(resource) + '"';
  }
  std::string scopes;
  for (const std::string& scope : scopes_of(*settings_->identity)) scopes += (scopes.empty() ? "" : " ") + scope;
  if (!scopes.empty()) value += R"(, scope=")" + scopes + '"';
  exchange.add_header("WWW-Authenticate", value);
  return error_response(rejection.kind == Kind::lacks_scope ? 403 : 401, code, rejection.message);
}

}  // namespace sluice::proxy::http
