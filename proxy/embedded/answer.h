// One statement, from its tree to its result or failure.
#pragma once

#include "proxy/embedded/run.h"
#include "proxy/failure.h"

namespace sluice::proxy::embedded {

// Blocks until it is done or stopped.
Outcome<ResultSet> answer(const Work& work);

// Whether it selects nothing but a few literals, as clients do to test a connection. That cannot take long.
bool is_instant(const policy::ApprovedStatement& statement);

}  // namespace sluice::proxy::embedded
