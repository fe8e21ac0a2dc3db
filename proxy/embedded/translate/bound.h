// An expression once it is translated, the names that it may use, and the pieces that all expressions are built from.
#pragma once

#include <deque>
#include <set>

#include "grammar/query.h"
#include "proxy/embedded/translate/translate.h"

namespace sluice::proxy::embedded {

struct Bound {
  std::string sql;  // Needs no parentheses around it.
  Type type;
  std::string label;  // How Databricks prints it, which names a column without an alias.
  std::optional<Value> constant;
  std::optional<std::string> name;  // Of the column or field that it is.
  bool is_literal = false;
};

struct Column {
  std::string name;
  std::string key;  // The name with its case folded.
  Type type;
  std::string sql;
  std::vector<std::string> qualifier;  // Folded too.
  bool hidden = false;                 // A join's second USING column: only a qualified name reaches it.
  bool aggregates = false;             // An item of a select list that holds an aggregate.
  bool windows = false;
  bool uses_aliases = false;
  bool is_correlated = false;
};
using Columns = std::vector<Column>;
Column make_column(std::string name, Type type, std::string sql);

struct CommonTable {
  std::string key;
  std::string name;
  Columns columns;
  std::string definition;  // Empty while we are inside its recursive step.
  int uses = 0;
};

// What one statement's translation shares.
struct Context {
  const policy::ApprovedStatement& statement;
  const Tables& tables;
  KernelCalls& kernels;
  Evaluation evaluation;
  std::int64_t now;
  Translation result;
  std::deque<CommonTable> common_tables;
  int next_name = 0;
  int lambda_depth = 0;
  std::size_t copied_bytes = 0;
  int risky_calls = 0;  // Of what fails on ordinary values, and so is often guarded by a condition.
  int conditions = 0;

  std::string fresh(char prefix) { return prefix + std::to_string(++next_name); }
  // A column with a generated name of its own, so that no SQL needs a qualifier.
  Column fresh_column(std::string name, Type type);
  // Call for SQL that is written more than once. It keeps the whole within a fixed size.
  std::string copy_of(std::string sql);
  // A sentence for the result.
  void note(const std::string& sentence);
};

// What follows an aggregate or window function.
struct Modifiers {
  bool distinct = false;
  bool ignore_nulls = false;
  std::string filter;
  std::string order;  // WITHIN GROUP
  std::string over;
};

// What the expressions of one SELECT were found to hold.
struct Findings {
  int aggregates = 0;
  int windows = 0;
  int aliases = 0;
  int groupings = 0;
  int correlated_scalars = 0;
  std::set<std::string> columns;
};

// Stands for all the keys of GROUP BY until they are known. No other SQL of ours holds this byte.
inline constexpr char all_group_keys = '\0';

// Where a name is both a column and an alias in the select list.
enum class Precedence { column, alias, grouped_column };

struct Scope {
  Context& context;
  std::span<const Column> columns;
  const Scope* outer = nullptr;
  Findings* findings = nullptr;  // Null where aggregates and windows are not allowed.
  std::span<const Column> aliases;
  Precedence precedence = Precedence::column;
  std::span<const std::string> group_keys;
  std::span<const sql::NamedWindow> windows;
  std::vector<std::pair<std::string, Bound>> variables;  // Of lambdas, or of a function's definition.
  const Modifiers* inherited = nullptr;                  // Apply to every aggregate within.
  bool in_definition = false;
  bool under_not = false;
  bool in_item = false;  // Of the select list.
  bool takes_correlated_scalars = true;
  bool* is_correlated = nullptr;  // Set where this is the scope around a subquery, to learn whether that uses it.
};

Bound literal(const Value& value, const Type& type);
// A constant that reaches DuckDB apart from the SQL.
Bound bound_value(Context& context, const std::string& marker, const Value& value, const Type& type);
Bound of_column(const Column& column);
std::string cast_sql(const std::string& sql, const Type& type);
std::string sql_list(std::span<const Bound> items);
std::string label_list(std::span<const Bound> items);

// Runs the kernel at once if its arguments are constants. Equal names must mean equal kernels.
Bound call_kernel(Context& context, std::string_view name, Kernel kernel, Nulls nulls, std::span<const Bound> arguments,
                  const Type& result);
Bound call_kernel(Context& context, std::string_view name, const std::vector<Bound>& arguments, const Type& result);

[[noreturn]] void mismatch(const std::string& what, const std::string& problem);
// CAST. The label stays as it is.
Bound convert(Context& context, Bound value, const Type& to, bool is_try = false);
// Converts them all to their common type, and returns it.
Type unify(Context& context, std::span<Bound> values, const std::string& what);
Bound to_boolean(Context& context, Bound value);
// As that, where a string will not do.
Bound to_condition(Context& context, Bound value);

Bound make_array(std::span<const Bound> items, const Type& element);
Bound make_struct(std::span<const Bound> fields, std::vector<std::string> names = {});
Bound field_at(const Bound& structure, std::size_t index);
// SQL that DuckDB orders as Databricks orders the value.
std::string sortable(Context& context, const Bound& value);

bool is_volatile(const std::string& sql);
// For a `body` that writes the values more than once: long or random ones are worked out once, and renamed.
// So then are the subqueries among `others`, the rest of what it writes.
Bound sharing(Context& context, std::vector<Bound*> values, const std::function<Bound()>& body,
              std::span<Bound> others = {});

}  // namespace sluice::proxy::embedded
