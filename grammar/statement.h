// The tree of a whole statement.
#pragma once

#include "grammar/query.h"

namespace sluice::sql {

struct Statement;

enum class ShowKind { catalogs, schemas, tables, views, functions };
struct Show {
  ShowKind kind = ShowKind::tables;
  Name scope;  // The catalog or schema after IN. It may have no parts until a policy has approved the tree.
  std::optional<std::string> pattern;
};

// DESCRIBE t, DESCRIBE EXTENDED t, SHOW COLUMNS IN t, DESCRIBE HISTORY t, and so on.
enum class TableFacet { columns, extended, column_names, history, partitions, detail, definition, properties };
struct DescribeTable {
  TableFacet facet = TableFacet::columns;
  Name table;
  std::vector<std::string> column;  // DESCRIBE t c
  Box<Expr> limit;                  // Optional, for the history.
};
struct DescribeNamespace {
  bool is_catalog = false;
  Name name;
};
struct DescribeFunction {
  bool extended = false;
  Name name;
};
struct DescribeQuery {
  Query query;
};
struct Explain {
  std::string mode;  // Empty, "EXTENDED", "CODEGEN", "COST" or "FORMATTED".
  Box<Statement> operand;
};

struct Insert {
  With with;
  bool overwrite = false;
  Name table;
  std::vector<Assignment> partition;  // A column without a value holds a Star.
  std::vector<std::string> columns;
  bool by_name = false;
  Box<Expr> replace_where;  // Optional.
  Query rows;
};
struct Update {
  With with;
  Name table;
  std::optional<Alias> alias;
  std::vector<Assignment> assignments;
  Box<Expr> where;  // Optional.
};
struct Delete {
  With with;
  Name table;
  std::optional<Alias> alias;
  Box<Expr> where;  // Optional.
};
enum class MergeCase { matched, not_matched, not_matched_by_source };
enum class MergeAction { update, delete_, insert };
struct MergeClause {
  MergeCase when = MergeCase::matched;
  Box<Expr> condition;  // Optional.
  MergeAction action = MergeAction::update;
  std::vector<Assignment> assignments;  // None for DELETE, UPDATE SET * and INSERT *.
};
struct Merge {
  With with;
  Name table;
  std::optional<Alias> alias;
  Source source;
  Expr on;
  std::vector<MergeClause> clauses;
};
struct CreateTableAs {
  bool or_replace = false;
  bool if_not_exists = false;
  Name table;
  Query rows;
};

// A statement that is only recognised. It runs to the end of the text, since nothing after it can run either.
struct OtherStatement {
  std::string verb;  // Upper case: "DROP", "SHOW", "BEGIN".
};

struct Statement {
  std::variant<Query, Show, DescribeTable, DescribeNamespace, DescribeFunction, DescribeQuery, Explain, Insert, Update,
               Delete, Merge, CreateTableAs, OtherStatement>
      node;
  Position at;
};

enum class StatementKind { query, metadata, other };
StatementKind kind_of(const Statement& statement);

}  // namespace sluice::sql
