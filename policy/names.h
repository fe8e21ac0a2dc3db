#pragma once

#include "policy/reach.h"

namespace sluice::policy {

// Settles what each name means and writes that back into the tree, so that the warehouse has nothing left to look up:
// tables and user functions get three parts, built-ins one, and all are in lower case.
void resolve_names(sql::Statement& statement, Reach& reach, const Namespace& defaults);

// Absent for more than three parts.
std::optional<ObjectName> complete(std::span<const std::string> parts, const Namespace& defaults);

// Words that Spark calls as functions, without parentheses, where no column has the name.
enum class BareWord {
  clock,     // current_date and the like.
  identity,  // current_user and session_user, which are seldom columns.
  user,      // The same function, but often a column.
};
std::optional<BareWord> bare_word(const ColumnUse& column);

// How many parts the name after IN has, once it is complete.
std::size_t scope_size(sql::ShowKind kind);

// The statement itself, or the one that it explains.
sql::Statement& subject_of(sql::Statement& statement);

// As `Decision` lists them.
std::string listed_name(const TableUse& table);
std::string listed_name(const FunctionUse& function);

}  // namespace sluice::policy
