// From a query's tree to DuckDB SQL that gives Databricks' answer. Every name is resolved and every expression typed
// here: DuckDB sees only generated names, and operands that already have the types that Databricks would give them.
#pragma once

#include <map>

#include "policy/decision.h"
#include "proxy/embedded/engine/database.h"

namespace sluice::sql {
struct Query;
}

namespace sluice::proxy::embedded {

struct StoredTable {
  std::shared_ptr<const policy::TableInfo> info;
  std::vector<Type> types;  // Of info's columns.
  std::string source;       // For DuckDB's FROM. Its columns are stored as storage_of(type) says.
  // These make it ready to be read, or throw if a file can no longer be read as it was at the start.
  std::vector<std::function<void()>> before_use;
};
using StoredTables = std::map<policy::ObjectName, StoredTable>;

struct Translation {
  std::string sql;
  std::vector<std::string> names;
  std::vector<Type> types;
  std::map<std::string, std::string> parameters;
  std::map<std::string, std::string> column_names;  // By generated name, to make sense of DuckDB's errors.
  std::vector<std::string> notes;
};

// Throws SqlError, Unsupported or TooLarge. The SQL can run for as long as `kernels` lives.
Translation translate(const sql::Query& query, std::span<const policy::Parameter> parameters,
                      const StoredTables& tables, KernelCalls& kernels);

}  // namespace sluice::proxy::embedded
