#pragma once

#include <vector>

#include "proxy/databricks/diagnosis.h"
#include "proxy/gateway.h"

namespace sluice::cli {

// Names the declared tools and volumes that would fail for a principal. Runs no statement, search or question.
std::vector<proxy::Finding> check_tools(proxy::Gateway& gateway,
                                        const std::shared_ptr<const proxy::Settings>& settings);

}  // namespace sluice::cli
