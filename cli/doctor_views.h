#pragma once

#include <vector>

#include "policy/policy.h"
#include "proxy/databricks/diagnosis.h"
#include "proxy/warehouse.h"

namespace sluice::cli {

// Names the views that a principal's patterns allow, but that are refused for what they read. Runs no statement.
std::vector<proxy::Finding> check_views(proxy::Warehouse& warehouse, const policy::Policy& policy);

}  // namespace sluice::cli
