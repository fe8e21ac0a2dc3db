#include "proxy/databricks/diagnosis.h"

#include "proxy/databricks/api.h"

namespace sluice::proxy {
namespace {

using namespace databricks;
using Level = Finding::Level;

std::string cause_of(const ApiError& error) {
  if (error.status == 0 || error.message.empty()) return describe(error.failure);
  return "HTTP " + std::to_string(error.status) + ": " + error.message;
}

std::string advice_on_login(const ApiError& error, const Credential& credential) {
  const std::string cause = describe(error.failure);
  if (cause.contains("certificate") || cause.contains("trust anchors")) {
    return "If a private authority signs the certificate, name its PEM file in `warehouse.ca_file` or SSL_CERT_FILE.";
  }
  if (cause.contains("could not be reached") || (error.status != 0 && error.status != 401 && error.status != 403)) {
    return "Check that the host is the workspace's address. If this machine needs a proxy, set HTTPS_PROXY.";
  }
  if (std::holds_alternative<OAuthClient>(credential.method)) {
    return "Check the client's id, secret and scopes, and that its service principal is added to this workspace.";
  }
  if (const auto* login = std::get_if<CliLogin>(&credential.method)) {
    return "Run `databricks auth login --profile " + login->profile + "`.";
  }
  return "The token may have expired, belong to another workspace, or lack the scope unity-catalog:read. Make a new "
         "one.";
}

Finding warehouse_finding(const ApiResult& reply, const std::string& id, const std::string& subject) {
  if (!reply) {
    return {Level::failed, subject, id + ": " + cause_of(reply.error()),
            reply.error().status == 403
                ? "Give the credential CAN USE on this warehouse; a scoped one also needs sql:read."
                : "Copy the id from the warehouse's page in this workspace, under Connection details."};
  }
  const std::string state = text(*reply, "/state");
  const std::string detail = text(*reply, "/name") + " (" + id + ") is " + state;
  if (state.starts_with("DELET")) return {Level::failed, subject, detail, "Name another warehouse."};
  if (state == "RUNNING") return {Level::ok, subject, detail};
  return {Level::note, subject, detail, "The first statement starts it, which can take minutes."};
}

Task<> check(Api& api, const Connection& connection, const Credential& credential, std::string suffix,
             std::vector<Finding>& findings) {
  const Persistence persistence{.attempts = 2};
  const ApiResult catalogs = co_await api.get("/api/2.1/unity-catalog/catalogs?max_results=1", persistence);
  const std::string login = credential.origin + ", at " + connection.host;
  if (!catalogs) {
    findings.push_back({Level::failed, "credential" + suffix, login + ": " + cause_of(catalogs.error()),
                        advice_on_login(catalogs.error(), credential)});
    co_return;
  }
  // A narrowly scoped credential may not ask who it is.
  const ApiResult me = co_await api.get("/api/2.0/preview/scim/v2/Me", persistence);
  findings.push_back({Level::ok, "credential" + suffix, me ? login + ", is " + text(*me, "/userName") : login});

  const ApiResult warehouse = co_await api.get("/api/2.0/sql/warehouses/" + connection.warehouse_id, persistence);
  findings.push_back(warehouse_finding(warehouse, connection.warehouse_id, "warehouse" + suffix));
}

}  // namespace

std::vector<Finding> diagnose_databricks(const DatabricksSettings& settings, const Environment& environment) {
  const Connection connection = find_connection(settings, environment);
  http::Client client(connection.ca_file, connection.proxy);
  std::vector<Finding> findings;
  const auto check_as = [&](const Credential& credential, const std::string& suffix) {
    Api api(client, connection.host, credential);
    run_blocking(check(api, connection, credential, suffix, findings));
  };
  check_as(connection.credential, "");
  for (const auto& [principal, credential] : connection.principal_credentials) check_as(credential, " of " + principal);
  return findings;
}

}  // namespace sluice::proxy
