// Everything that a statement reaches, found in one walk of its tree. The pointers lead into that tree.
// A name that a CTE hides is not a table, and is not listed.
#pragma once

#include <span>
#include <vector>

#include "grammar/statement.h"
#include "policy/catalog.h"

namespace sluice::policy {

enum class Use { read, history, describe, write };

struct TableUse {
  sql::Name* name = nullptr;  // Null where a string names it, as in table_changes('t').
  sql::Position at;
  Use use = Use::read;
  sql::Source* source = nullptr;        // Where it is an item of FROM.
  const sql::Select* select = nullptr;  // Where that FROM belongs directly to a SELECT.
  bool sees_ctes = true;                // False in the few clauses where Spark looks for no CTE.

  // Set by `resolve_names`.
  enum class Kind { table, path, misquoted, malformed } kind = Kind::malformed;
  ObjectName object;
};

struct FunctionUse {
  sql::Name* name = nullptr;  // Null where the call has its own syntax, as TRIM does.
  sql::Position at;
  std::span<sql::Argument> arguments;
  bool in_pattern = false;  // Inside MATCH_RECOGNIZE.

  // Set by `resolve_names`: one of the two, or neither if the name is malformed.
  std::string builtin;
  std::optional<ObjectName> user_function;
};

struct ColumnUse {
  std::span<const std::string> parts;
  sql::Position at;
  std::vector<std::string>* editable = nullptr;  // The same parts, where they may carry a table's name.
  bool is_star = false;                          // Then the parts are its qualifier.
  bool is_nested = false;                        // Inside a query or a lambda.
};

struct ParameterUse {
  sql::Parameter* marker = nullptr;
  sql::Position at;
};

struct Reach {
  std::vector<TableUse> tables;
  std::vector<FunctionUse> functions;
  std::vector<ColumnUse> columns;
  std::vector<ParameterUse> parameters;
  std::vector<const std::string*> column_aliases;    // The statement's own names for values,
  std::vector<const std::string*> relation_aliases;  // and for relations, CTEs among them.
  std::optional<sql::Position> script;
  bool has_subquery = false;  // As a value, an argument or a LATERAL item of FROM.
};

Reach reach_of(sql::Statement& statement);
Reach reach_of(sql::Expr& expr);

}  // namespace sluice::policy
