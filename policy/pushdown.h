// A filtered table stands behind a barrier, so that an agent's expression cannot fail on a hidden row and give it away.
// The barrier would also stop partitions from being skipped, so comparisons that cannot fail are repeated behind it.
#pragma once

#include <map>

#include "policy/decision.h"
#include "policy/reach.h"

namespace sluice::policy {

class Pushdown {
 public:
  Pushdown(const Access& access, const CatalogFacts* facts, const std::vector<Parameter>& parameters);

  // Copies them from the WHERE of the SELECT that reads the table. The originals stay where they are.
  void append_safe_conditions(const TableUse& table, std::vector<sql::Expr>& conditions);

 private:
  const ColumnInfo* column_of(const sql::Expr& value, const TableUse& table) const;
  void index_open_columns(const TableInfo& info, const ObjectName& table);
  bool fits(const sql::Expr& constant, const ColumnInfo& column) const;
  std::optional<sql::Expr> safe_copy(const sql::Expr& condition, const TableUse& table) const;

  const Access& access_;
  const CatalogFacts* facts_;
  std::map<std::string_view, const Parameter*> parameters_;
  std::map<const sql::Select*, int> references_;
  std::map<ObjectName, std::map<std::string, const ColumnInfo*>> open_columns_;  // By folded name.
};

}  // namespace sluice::policy
