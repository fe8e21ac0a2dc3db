#pragma once

#include <vector>

#include "proxy/databricks/diagnosis.h"
#include "proxy/gateway.h"

namespace sluice::cli {

// Names the views that a principal's patterns allow, but that are refused for what they read. Runs no statement.
std::vector<proxy::Finding> check_views(proxy::Gateway& gateway,
                                        const std::shared_ptr<const proxy::Settings>& settings);

}  // namespace sluice::cli
