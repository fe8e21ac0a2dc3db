#include "cli/serve_version.h"

#include <spdlog/spdlog.h>

#include "cli/config.h"
#include "cli/wiring.h"
#include "proxy/crypto.h"
#include "proxy/databricks/databricks.h"
#include "proxy/embedded/embedded.h"

namespace sluice::cli {
namespace {

using policy::ConfigError;
using proxy::ListenAddress;
using proxy::Settings;

std::optional<ListenAddress> choose_address(const std::string& option, const std::string& given,
                                            const std::optional<ListenAddress>& in_file,
                                            const proxy::ServerSettings& server) {
  auto address = given.empty() ? in_file : proxy::parse_listen_address(given);
  if (!given.empty() && !address) {
    throw ConfigError(option + ": expected an IP address and a port, such as 127.0.0.1:8750, not " + given);
  }
  if (address && !address->is_loopback() && !server.tls && !server.behind_tls_proxy) {
    throw ConfigError(address->text() +
                      " is not a loopback address, so it needs TLS: set `server.tls`, or `server.behind_tls_proxy: "
                      "true` if a proxy in front ends TLS");
  }
  return address;
}

std::shared_ptr<const Settings> with_token(const std::shared_ptr<const Settings>& settings, const std::string& token,
                                           const Source& source) {
  proxy::IdentitySettings identity = *settings->identity;
  identity.tokens[proxy::sha256_hex(token)] = {.access = local_call(settings, source, "http").access};
  auto changed = std::make_shared<Settings>(*settings);
  changed->identity = std::make_shared<const proxy::IdentitySettings>(std::move(identity));
  return changed;
}

bool same_warehouse(const Settings& first, const Settings& next) {
  if (first.warehouse_type != next.warehouse_type) return false;
  if (!first.databricks) return *first.embedded == *next.embedded;
  // Removing a principal must always be possible, though its credential stays loaded.
  proxy::DatabricksSettings kept = *first.databricks;
  std::erase_if(kept.principal_credentials, [&](const auto& entry) { return !next.policy.find(entry.first); });
  return kept == *next.databricks;
}

}  // namespace

Version load_version(const ServeOptions& options, const std::string& demo_token, const Version* previous,
                     FileWatch& watch) {
  watch.note(options.source.config);
  const auto live = read_config(find_config(options.source));
  watch.note(live->shadow_file);
  Version version{.settings = with_shadow(live)};
  if (!demo_token.empty()) version.settings = with_token(version.settings, demo_token, options.source);
  const proxy::ServerSettings& server = *version.settings->server;
  version.listen = *choose_address("--listen", options.listen, server.listen, server);
  version.metrics_listen = choose_address("--metrics-listen", options.metrics_listen, server.metrics_listen, server);
  if (const auto& files = server.tls) {
    for (const auto& file : {files->certificate, files->key, files->client_ca}) watch.note(file);
    version.tls = std::make_shared<const proxy::http::TlsContext>(*files);
  }
  if (!version.settings->identity->certificate_names.empty() && (!server.tls || server.tls->client_ca.empty())) {
    spdlog::warn("No certificate is trusted without `server.tls.client_ca`, so `certificate_names` admits nobody");
  }
  version.identifier = std::make_shared<const proxy::Identifier>(
      version.settings, previous != nullptr ? previous->identifier.get() : nullptr);
  return version;
}

void check_reloadable(const Version& first, const Version& next) {
  const auto require = [](bool same, const std::string& what) {
    if (!same) throw ConfigError("a change to " + what + " needs a restart");
  };
  const Settings& before = *first.settings;
  const Settings& after = *next.settings;
  require(same_warehouse(before, after), "the warehouse or its credentials");
  require(before.audit == after.audit, "`audit`");
  require(before.state_dir == after.state_dir && before.keys == after.keys, "the state folder or the keys");
  require(first.listen == next.listen && first.metrics_listen == next.metrics_listen, "the addresses to listen on");
  require(!first.tls == !next.tls, "whether TLS is on");
}

}  // namespace sluice::cli
