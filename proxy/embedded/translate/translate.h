// From a statement's tree to DuckDB SQL that gives Databricks' answer. Every name is resolved and every expression
// typed here: DuckDB sees only generated names, and operands that already have the types that Databricks would give
// them.
#pragma once

#include <map>

#include "policy/decision.h"
#include "proxy/embedded/engine/database.h"
#include "proxy/embedded/tables.h"

namespace sluice::sql {
struct Query;
}

namespace sluice::proxy::embedded {

// DuckDB moves conditions into subqueries and tries them in any order, so one can meet a row that another would have
// dropped first. `as_written` forbids that, and is slower.
enum class Evaluation { any_order, as_written };

struct Translation {
  std::string sql;
  std::vector<std::string> names;
  std::vector<Type> types;
  std::map<std::string, std::string> parameters;
  std::map<std::string, std::string> column_names;  // By generated name, to make sense of DuckDB's errors.
  std::vector<std::string> notes;
  StoredTables tables;          // Those that the SQL reads.
  bool can_fail_early = false;  // Whether an error on a row might not arise `as_written`.
};

// These throw SqlError, Unsupported or TooLarge. The SQL can run for as long as `kernels` lives.
Translation translate(const sql::Query& query, const policy::ApprovedStatement& statement, const Tables& tables,
                      KernelCalls& kernels, Evaluation evaluation);

// What a write does to one row.
enum class Change { update, delete_, delete_once, insert };

// A query of what INSERT, UPDATE, DELETE or MERGE would change. Its columns are the Change, the rowid of the row that
// goes, if one does, and the table's own with their new values. Only `delete_` may name a rowid several times.
Translation translate_changes(const policy::ApprovedStatement& statement, const Tables& tables, KernelCalls& kernels,
                              Evaluation evaluation);

}  // namespace sluice::proxy::embedded
