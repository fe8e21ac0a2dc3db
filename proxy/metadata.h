// SHOW and DESCRIBE. The warehouse's own answers would name hidden things, so these come from the filtered catalog.
#pragma once

#include "proxy/gateway.h"

namespace sluice::proxy {

bool is_answered_from_catalog(const sql::Statement& statement);

// The statement is an approved one. The columns are those that Databricks gives.
Task<Outcome<ResultSet>> answer_from_catalog(const sql::Statement& statement, Gateway& gateway, const Call& call,
                                             ResultCap cap);

}  // namespace sluice::proxy
