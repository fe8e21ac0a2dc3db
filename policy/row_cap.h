#pragma once

#include <cstdint>

#include "grammar/query.h"

namespace sluice::policy {

// Makes the query ask for at most one row more than the cap, so that a cut result can be told from a whole one.
// It keeps the order, and never raises a smaller LIMIT.
void cap_rows(sql::Query& query, std::uint64_t cap);

}  // namespace sluice::policy
