// Rules on the columns that a statement names. Without facts they judge by the text alone.
#pragma once

#include "policy/access.h"
#include "policy/reach.h"
#include "policy/violation.h"

namespace sluice::policy {

// This gives the refusal its name. What keeps a denied column from being read is that `protect` leaves it out.
Finding judge_denied_columns(const Reach& reach, const Access& access, const CatalogFacts* facts);

// The hidden column `_metadata` tells where a table's files are.
Finding judge_metadata_columns(const Reach& reach, const Access& access, const CatalogFacts* facts);

// Where no column is called `user`, Spark reads the word as current_user().
Finding judge_bare_user(const Reach& reach, const Access& access, const CatalogFacts* facts);

// Null if there are no facts, or none on this table.
const TableInfo* find_table(const CatalogFacts* facts, const ObjectName& name);
const ColumnInfo* find_column(const TableInfo& table, std::string_view name);

// The name by which a query knows the table: its alias, or the last part of its own name.
std::string exposed_name(const TableUse& table);

}  // namespace sluice::policy
