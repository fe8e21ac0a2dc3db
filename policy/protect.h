// Masks and row filters. Each reference to a protected table becomes a reference to a query that filters the table's
// rows and then masks its columns, so the rest of the statement only ever meets what the principal may see.
// Those queries are the statement's first CTEs: there no alias, CTE or outer column of the agent's is in scope.
#pragma once

#include <expected>

#include "policy/decision.h"
#include "policy/reach.h"
#include "policy/violation.h"

namespace sluice::policy {

struct Protection {
  std::vector<Parameter> parameters;
  std::vector<std::string> notes;
};

// Without facts the columns are not known, and the result is only fit to be shown. It leaves `reach` dangling.
std::expected<Protection, Violation> protect(sql::Statement& statement, const Reach& reach, const Access& access,
                                             const CatalogFacts* facts, const Request& request);

}  // namespace sluice::policy
