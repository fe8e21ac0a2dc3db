// The recorded traffic that `policy replay` and `policy suggest` read. Faults are thrown as policy::ConfigError.
#pragma once

#include "cli/audit_reading.h"
#include "cli/policy_commands.h"
#include "proxy/review/replay.h"

namespace sluice::cli {

proxy::review::Traffic open_traffic(const TrafficOptions& options,
                                    const std::shared_ptr<const proxy::Settings>& settings, ProgressLine& progress);

// An empty log would pass any policy, and would suggest one that allows nothing.
void require_traffic(const proxy::review::Traffic& traffic, const proxy::review::ReplayTotals& totals);

}  // namespace sluice::cli
