// One statement, from its tree to its result or failure.
#pragma once

#include "proxy/embedded/contents.h"
#include "proxy/failure.h"
#include "proxy/result_set.h"

namespace sluice::proxy::embedded {

// Blocks until it is done or stopped. A failure shows nothing of DuckDB's own: no path, name or SQL.
Outcome<ResultSet> answer(const policy::ApprovedStatement& statement, ResultCap cap, const StoredTables& tables,
                          Connection& connection, KernelCalls& kernels);

}  // namespace sluice::proxy::embedded
