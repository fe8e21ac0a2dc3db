// The tree of a query and of what it reads from.
#pragma once

#include "grammar/expression.h"

namespace sluice::sql {

struct Relation;

struct Alias {
  std::string name;
  std::vector<std::string> columns;
};

enum class TimeTravelKind { version, timestamp };
// t@v3 and t@20190101000000000 are read as VERSION AS OF and TIMESTAMP AS OF.
struct TimeTravel {
  TimeTravelKind kind = TimeTravelKind::version;
  Expr point;
};
struct ReaderOption {
  std::string key;
  Box<Expr> value;  // Optional.
};

// Once a policy has approved the tree, a name of one part is a CTE, of two a path, and of three a table.
struct Table {
  Name name;
  Box<TimeTravel> time_travel;  // Optional.
  std::vector<ReaderOption> options;
  std::optional<std::string> credential;
};
struct TableFunction {
  Name name;
  std::vector<Argument> arguments;
};
struct DerivedTable {
  Box<Query> query;
};
// Each row is a Row or a single value.
struct InlineTable {
  std::vector<Expr> rows;
};
struct NestedRelation {
  Box<Relation> relation;
};

enum class SampleKind { percent, rows, bucket };
struct Sample {
  SampleKind kind = SampleKind::percent;
  Expr amount;
  Box<Expr> out_of;  // BUCKET amount OUT OF out_of
  Box<Expr> seed;    // Optional.
};
struct Watermark {
  NamedExpr column;
  Expr delay;
};

// One item of FROM.
struct Source {
  std::variant<Table, TableFunction, DerivedTable, InlineTable, NestedRelation> node;
  bool lateral = false;
  bool stream = false;
  Box<Sample> sample;        // Optional.
  Box<Watermark> watermark;  // Optional.
  std::optional<Alias> alias;
  Position at;
};

enum class JoinKind { comma, inner, cross, left, right, full, semi, anti };
struct Nearest {
  bool exact = false;
  Box<Expr> count;  // Optional.
  bool by_similarity = false;
  Expr measure;
};
struct Join {
  JoinKind kind = JoinKind::inner;
  bool natural = false;
  Source right;
  Box<Expr> on;  // Optional.
  std::vector<std::string> using_columns;
  Box<Nearest> nearest;  // Optional.
};
struct LateralView {
  bool outer = false;
  TableFunction generator;
  std::optional<std::string> table;
  std::vector<std::string> columns;
};
struct Pivot {
  std::vector<NamedExpr> aggregates;
  std::vector<Name> columns;
  std::vector<NamedExpr> values;
  std::optional<Alias> alias;
};
struct UnpivotGroup {
  std::vector<Name> columns;
  std::optional<std::string> label;
};
struct Unpivot {
  bool include_nulls = false;
  std::vector<std::string> value_columns;
  std::string name_column;
  std::vector<UnpivotGroup> groups;
  std::optional<Alias> alias;
};
struct PatternPiece {
  std::string text;
  bool is_variable = false;  // Otherwise punctuation, a count or PERMUTE.
};
struct MatchRecognize {
  std::vector<Expr> partition_by;
  std::vector<SortKey> order_by;
  std::vector<NamedExpr> measures;
  std::string options;  // Keywords only, such as "ONE ROW PER MATCH".
  std::vector<PatternPiece> pattern;
  std::vector<NamedExpr> definitions;
  std::optional<Alias> alias;
};

using RelationStep = std::variant<Join, LateralView, Pivot, Unpivot, MatchRecognize>;

// Each step applies to all that stands before it. As in Spark, a comma binds like any other join.
struct Relation {
  Source first;
  std::vector<RelationStep> steps;
};

struct Hint {
  std::string name;
  std::vector<Expr> arguments;
};
struct NamedWindow {
  std::string name;
  Window window;
};
enum class GroupSuffix { none, with_rollup, with_cube };
struct GroupBy {
  bool all = false;
  std::vector<Expr> keys;
  GroupSuffix suffix = GroupSuffix::none;
  Box<Expr> grouping_sets;  // Optional: the Grouping in GROUP BY a, b GROUPING SETS (...).
};

// FROM t SELECT a is read as SELECT a FROM t.
// No expression from outside a barrier may be evaluated on a row that fails its WHERE.
enum class Barrier { none, plain, deterministic };
struct Select {
  std::vector<Hint> hints;
  bool distinct = false;
  std::vector<NamedExpr> items;
  Box<Relation> from;  // Optional.
  Box<Expr> where;     // Optional.
  std::optional<GroupBy> group_by;
  Box<Expr> having;  // Optional.
  std::vector<NamedWindow> windows;
  Box<Expr> qualify;  // Optional.
  // Where TRANSFORM ... USING 'command' stood. The command itself is not kept, since nothing may run it.
  std::optional<Position> script;
  Barrier barrier = Barrier::none;  // Set by the policy, never by the parser.
};

// A relation that is a whole query: TABLE t, FROM t, or VALUES (1), (2).
struct RelationQuery {
  Box<Relation> relation;
};
// A query in parentheses that has clauses of its own.
struct NestedQuery {
  Box<Query> query;
};

enum class SetOperatorKind { union_, except, intersect };
struct SetOperator {
  SetOperatorKind kind = SetOperatorKind::union_;
  bool all = false;
};
// Applied left to right: operators[i] follows operands[i]. They are all INTERSECT, or none is.
struct SetOperation {
  std::vector<Query> operands;
  std::vector<SetOperator> operators;
};

// The clauses that arrange and cut a result.
struct Ordering {
  bool order_by_all = false;  // Then order_by has one key, which gives the direction; its value is NULL.
  std::vector<SortKey> order_by;
  std::vector<Expr> cluster_by;
  std::vector<Expr> distribute_by;
  std::vector<SortKey> sort_by;
  std::vector<NamedWindow> windows;
  Box<Expr> limit;         // Optional; LIMIT ALL leaves it empty.
  Box<Expr> offset;        // Optional.
  bool limit_all = false;  // It lifts Spark's bound on the rows of a recursive CTE.
};

struct Assignment {
  Name column;
  Expr value;
};
struct PipeSelect {
  Box<Select> select;  // Has hints, DISTINCT, items and windows only.
};
struct PipeExtend {
  std::vector<NamedExpr> items;
};
struct PipeSet {
  std::vector<Assignment> assignments;
};
struct PipeDrop {
  std::vector<Name> columns;
};
struct PipeAs {
  std::string alias;
};
struct PipeWhere {
  Expr condition;
};
struct PipeAggregate {
  std::vector<NamedExpr> items;
  std::vector<NamedExpr> group_by;
};
struct PipeSetOperation {
  SetOperator op;
  Box<Query> right;
};
using PipeStep = std::variant<PipeSelect, PipeExtend, PipeSet, PipeDrop, PipeAs, PipeWhere, PipeAggregate,
                              PipeSetOperation, Join, Pivot, Unpivot, Sample, Ordering>;
struct Pipeline {
  Box<Query> input;
  std::vector<PipeStep> steps;
};

struct Cte {
  std::string name;
  std::vector<std::string> columns;
  std::optional<std::string> max_recursion_level;
  Box<Query> query;
};
struct With {
  bool recursive = false;
  std::vector<Cte> tables;
};

struct Query {
  using Body = std::variant<Select, RelationQuery, NestedQuery, SetOperation, Pipeline>;

  explicit Query(Body query_body);
  Query();
  Query(const Query&);
  Query(Query&&) noexcept;
  Query& operator=(const Query&);
  Query& operator=(Query&&) noexcept;
  ~Query();

  With with;
  Body body;
  Ordering ordering;
};

bool is_empty(const Ordering& ordering);

}  // namespace sluice::sql
