// From the reply of a statement that succeeded to its rows.
#pragma once

#include "proxy/databricks/api.h"
#include "proxy/result_set.h"

namespace sluice::proxy::databricks {

// Some results name more than the principal may see.
enum class ResultKind {
  rows,
  plan,     // Loses its storage locations.
  history,  // Keeps version, timestamp and operation.
};

// Fetches further chunks until the cap is reached. Rows that do not add up to the manifest's count are an error.
Task<Outcome<ResultSet>> read_result(Api& api, const json::value& reply, ResultKind kind, ResultCap cap,
                                     std::stop_token stop);

// "/api/2.0/sql/statements/<id>"
std::string statement_path(std::string_view id);

}  // namespace sluice::proxy::databricks
