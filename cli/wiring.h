// From the command line to a working gateway. Faults are thrown as policy::ConfigError.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "cli/commands.h"
#include "proxy/audit/audit_log.h"
#include "proxy/gateway.h"
#include "proxy/limits/limiter.h"
#include "proxy/metrics/metrics.h"
#include "proxy/settings.h"

namespace sluice::cli {

// Reads --config, the demo's file or, with neither, what the environment stands for. Call it again to reload.
std::shared_ptr<const proxy::Settings> load_settings(const Source& source);

std::unique_ptr<proxy::Warehouse> open_warehouse(const proxy::Settings& settings, const Source& source);

// Everything behind an entrance. Making it records the start of `command`.
struct Services {
  Services(const proxy::Settings& settings, const Source& source, std::string_view command);

  proxy::Metrics metrics;
  proxy::AuditLog audit;
  proxy::Limiter limiter;
  std::unique_ptr<proxy::Warehouse> warehouse;
  proxy::Gateway gateway;
};

// A call by whoever started the process, as --principal or the file's default. Copy it for each request.
proxy::Call local_call(std::shared_ptr<const proxy::Settings> settings, const Source& source, std::string entrance);

}  // namespace sluice::cli
