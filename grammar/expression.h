// The tree of an expression. It holds meaning, not spelling: no parentheses, comments, quotes or escapes.
// Whatever can repeat without nesting is a list, so the tree is never deeper than the parser's nesting limit allows.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "grammar/box.h"

namespace sluice::sql {

struct Expr;
struct Query;

// A byte offset into the text that was parsed.
struct Position {
  std::uint32_t offset = 0;
};

// A dotted name, in the letter case that was written.
struct Name {
  std::vector<std::string> parts;
  Position at;
};

struct TypeField;
struct DataType {
  std::string name;                    // Upper case, as written: "INT", "INTEGER", "ARRAY", "INTERVAL DAY TO SECOND".
  std::vector<std::string> arguments;  // DECIMAL(10, 2)
  std::vector<TypeField> fields;       // One for ARRAY, two for MAP, any number for STRUCT.
  std::vector<std::string> collation;
};
struct TypeField {
  std::optional<std::string> name;  // In a STRUCT only.
  DataType type;
  bool not_null = false;
  std::optional<std::string> comment;
};

struct NullLiteral {};
struct BooleanLiteral {
  bool value = false;
};
struct NumberLiteral {
  std::string text;  // With its minus sign and its suffix, in upper case: "-1.5E3", "10L", "1.2BD".
};
struct StringLiteral {
  std::string value;
};
struct TypedLiteral {
  std::string type;  // "DATE", "TIME", "TIMESTAMP", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ" or "X".
  std::string value;
};
struct IntervalPart {
  bool negative = false;
  bool quoted = false;  // '2' DAY, not 2 DAY.
  std::string amount;
  std::string unit;  // Upper case, as written: "DAY", "DAYS". Empty in INTERVAL '2 days'.
};
struct IntervalLiteral {
  std::vector<IntervalPart> parts;
  std::string to_unit;  // INTERVAL '1-2' YEAR TO MONTH
};
struct Parameter {
  std::string name;  // Empty for `?`.
};

// A column, a field of one (a.b.c), or a lambda's variable.
struct ColumnRef {
  std::vector<std::string> parts;
};
struct Star {
  std::vector<std::string> qualifier;
  std::vector<Name> except;
};

enum class UnaryOperator { logical_not, minus, plus, bit_not };
struct Unary {
  UnaryOperator op;
  Box<Expr> operand;
};

// clang-format off
enum class BinaryOperator {
  logical_or,
  logical_and,
  equal, null_safe_equal, not_equal, less, less_equal, greater, greater_equal,
  bit_or,
  bit_xor,
  bit_and,
  shift_left, shift_right, shift_right_unsigned,
  add, subtract, concat,
  multiply, divide, remainder, integer_divide,
};
// clang-format on

// Operators of one precedence (one line above), applied left to right: operators[i] follows operands[i].
struct Chain {
  std::vector<Expr> operands;
  std::vector<BinaryOperator> operators;
};

struct Between {
  Box<Expr> value, low, high;
  bool negated = false;
};
struct InList {
  Box<Expr> value;
  std::vector<Expr> items;
  bool negated = false;
};
struct InQuery {
  Box<Expr> value;
  Box<Query> query;
  bool negated = false;
};
enum class LikeKind { like, ilike, rlike };
enum class LikeQuantifier { one, any, all };
struct Like {
  Box<Expr> value;
  LikeKind kind = LikeKind::like;
  LikeQuantifier quantifier = LikeQuantifier::one;
  std::vector<Expr> patterns;
  std::optional<std::string> escape;
  bool negated = false;
};
enum class IsTest { null, true_, false_, unknown };
struct Is {
  Box<Expr> value;
  IsTest test = IsTest::null;
  bool negated = false;
};
struct IsDistinct {
  Box<Expr> left, right;
  bool negated = false;
};

struct When;
struct Case {
  Box<Expr> operand;  // Optional.
  std::vector<When> branches;
  Box<Expr> otherwise;  // Optional.
};
struct Cast {
  Box<Expr> value;
  Box<DataType> type;
  bool is_try = false;
};
struct Collate {
  Box<Expr> value;
  std::vector<std::string> collation;
};

struct SortKey;
enum class FrameBoundKind { unbounded_preceding, preceding, current_row, following, unbounded_following };
struct FrameBound {
  FrameBoundKind kind = FrameBoundKind::current_row;
  Box<Expr> distance;  // For `preceding` and `following`.
};
struct Frame {
  bool by_range = false;
  FrameBound start;
  std::optional<FrameBound> end;
};
struct Window {
  std::optional<std::string> name;  // OVER w
  std::vector<Expr> partition_by;
  std::vector<SortKey> order_by;
  std::optional<Frame> frame;
};

struct Argument;
enum class NullTreatment { unstated, ignore, respect };
// count(*) has one Star argument.
struct Call {
  Name name;
  std::vector<Argument> arguments;
  bool distinct = false;
  // Spelling only: substring(a FROM b), overlay(a PLACING b FROM c), position(a IN b), first(a IGNORE NULLS).
  bool uses_keywords = false;
  NullTreatment nulls = NullTreatment::unstated;
  std::vector<SortKey> within_group;
  Box<Expr> filter;  // Optional.
  Box<Window> over;  // Optional.
};
// The bare word that starts timestampadd(DAY, ...), dateadd, timestampdiff, datediff and their kin; upper case.
struct TimeUnit {
  std::string unit;
};
struct Extract {
  std::string field;  // As written.
  Box<Expr> source;
};
enum class TrimSide { both, leading, trailing };
struct Trim {
  TrimSide side = TrimSide::both;
  Box<Expr> characters;  // Optional.
  Box<Expr> source;
};
struct Lambda {
  std::vector<std::string> parameters;
  Box<Expr> body;
};

struct NamedExpr;
// (a, b AS c): a struct, or one row of VALUES, of an IN list or of GROUPING SETS.
struct Row {
  std::vector<NamedExpr> items;
};
struct Subscript {
  Box<Expr> value, index;
};
// f(x).name; a field of a column is part of its ColumnRef.
struct Field {
  Box<Expr> value;
  std::string name;
};
enum class PathStepKind { field, quoted_field, key, index, every };  // .a  .`a`  ['a']  [0]  [*]
struct PathStep {
  PathStepKind kind = PathStepKind::field;
  std::string text;
};
// raw:a.b[0]
struct JsonPath {
  Box<Expr> value;
  std::vector<PathStep> steps;
};

struct Subquery {
  Box<Query> query;
};
struct Exists {
  Box<Query> query;
};
// TABLE(t) or TABLE(query), as an argument of a table function.
struct TableArgument {
  Box<Query> query;
  bool single_partition = false;
  std::vector<Expr> partition_by;
  std::vector<SortKey> order_by;
};
enum class GroupingKind { rollup, cube, sets };
// A key of GROUP BY. Each set is one expression, a Row, or a further Grouping.
struct Grouping {
  GroupingKind kind = GroupingKind::sets;
  std::vector<Expr> sets;
};

struct Expr {
  using Node = std::variant<NullLiteral, BooleanLiteral, NumberLiteral, StringLiteral, TypedLiteral, IntervalLiteral,
                            Parameter, ColumnRef, Star, Unary, Chain, Between, InList, InQuery, Like, Is, IsDistinct,
                            Case, Cast, Collate, Call, TimeUnit, Extract, Trim, Lambda, Row, Subscript, Field, JsonPath,
                            Subquery, Exists, TableArgument, Grouping>;

  template <typename T>
    requires(!std::same_as<std::remove_cvref_t<T>, Expr> && std::is_class_v<std::remove_cvref_t<T>>)
  explicit Expr(T&& value, Position position = {}) : node(std::forward<T>(value)), at(position) {}

  // Defined in tree.cpp, so that the variant's machinery is compiled once.
  Expr();
  Expr(const Expr&);
  Expr(Expr&&) noexcept;
  Expr& operator=(const Expr&);
  Expr& operator=(Expr&&) noexcept;
  ~Expr();

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&node);
  }
  template <typename T>
  T* as() {
    return std::get_if<T>(&node);
  }

  Node node;
  Position at;
};

struct When {
  Expr condition, result;
};
enum class Direction { unstated, ascending, descending };
enum class NullOrder { unstated, first, last };
struct SortKey {
  Expr value;
  Direction direction = Direction::unstated;
  NullOrder nulls = NullOrder::unstated;
};
struct Argument {
  Expr value;
  std::optional<std::string> name;   // name => value
  std::optional<std::string> alias;  // struct(value AS alias)
};
struct NamedExpr {
  Expr value;
  std::vector<std::string> aliases;  // None, one, or several: posexplode(a) AS (position, value).
};

}  // namespace sluice::sql
