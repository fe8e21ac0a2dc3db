// What `sluice serve` loads at its start and again at each reload. Faults are thrown as policy::ConfigError.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/commands.h"
#include "cli/serve_watch.h"
#include "proxy/http/tls.h"
#include "proxy/identity/identifier.h"
#include "proxy/settings.h"

namespace sluice::cli {

struct Version {
  std::shared_ptr<const proxy::Settings> settings;
  std::shared_ptr<const proxy::http::TlsContext> tls;
  std::shared_ptr<const proxy::Identifier> identifier;
  proxy::ListenAddress listen;
  std::optional<proxy::ListenAddress> metrics_listen;
};

// `demo_token`, unless empty, identifies --principal or the default one. `previous` is null at the start.
Version load_version(const ServeOptions& options, const std::string& demo_token, const Version* previous,
                     FileWatch& watch);

// Throws if `next` changes something that was opened at the start.
void check_reloadable(const Version& first, const Version& next);

}  // namespace sluice::cli
