#include <algorithm>
#include <ranges>

#include "grammar/text.h"
#include "proxy/embedded/translate/query.h"

namespace sluice::proxy::embedded {
namespace {

constexpr std::string_view default_recursion_limit = "100";

void check_width(const Rows& rows, std::size_t width) {
  if (rows.columns.size() == width) return;
  throw SqlError("NUM_COLUMNS_MISMATCH", "Both sides of a set operation need as many columns, but they have " +
                                             std::to_string(width) + " and " + std::to_string(rows.columns.size()) +
                                             ".");
}

Rows converted(Rows rows, std::span<const Type> types, Context& context) {
  if (std::ranges::equal(rows.columns, types, {}, &Column::type)) return rows;
  From from = as_source(std::move(rows));
  for (std::size_t i = 0; i < types.size(); ++i) {
    from.columns[i].sql = convert(context, of_column(from.columns[i]), types[i]).sql;
    from.columns[i].type = types[i];
  }
  return as_rows(from, context);
}

// Halving keeps a long run of one operator shallow.
std::string balanced(std::span<const Rows> run, const std::string& word) {
  if (run.size() == 1) return run[0].sql;
  return "(" + balanced(run.first(run.size() / 2), word) + ")" + word + "(" +
         balanced(run.subspan(run.size() / 2), word) + ")";
}

Rows combine_run(std::span<Rows> run, sql::SetOperator op, Context& context) {
  std::vector<Type> types(run[0].columns.size());
  for (const Rows& rows : run) {
    check_width(rows, types.size());
    for (std::size_t i = 0; i < types.size(); ++i) {
      const auto both = common_type(types[i], rows.columns[i].type);
      if (!both || (!both->is_comparable() && !(op.all && op.kind == sql::SetOperatorKind::union_))) {
        throw SqlError("INCOMPATIBLE_COLUMN_TYPE", "Column " + std::to_string(i + 1) +
                                                       " of a set operation cannot take " + quoted(types[i]) + " and " +
                                                       quoted(rows.columns[i].type) + ".");
      }
      types[i] = *both;
    }
  }
  for (Rows& rows : run) rows = converted(std::move(rows), types, context);
  constexpr std::array<const char*, 3> words{" UNION ", " EXCEPT ", " INTERSECT "};
  return {balanced(run, words[static_cast<std::size_t>(op.kind)] + std::string(op.all ? "ALL " : "")),
          std::move(run[0].columns)};
}

// False if the table does not read itself. A last column counts the steps, as Databricks limits them.
bool bind_recursive(const sql::Cte& table, const std::string& name, Context& context, const Scope* outer) {
  const auto* both = std::get_if<sql::SetOperation>(&table.query->body);
  if (both == nullptr || both->operands.size() != 2 || !table.query->with.tables.empty() ||
      !sql::is_empty(table.query->ordering))
    return false;
  const Rows anchor = bind_query(both->operands[0], context, outer);
  CommonTable& common = context.common_tables.emplace_back(sql::fold_case(table.name), name, anchor.columns);
  rename(common.columns, table.columns);
  Rows step = bind_query(both->operands[1], context, outer);
  if (common.uses == 0) {
    context.copy_of(anchor.sql + step.sql);
    context.common_tables.pop_back();
    return false;
  }
  if (both->operators[0].kind != sql::SetOperatorKind::union_ || !both->operators[0].all) {
    throw SqlError("UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "A recursive table needs UNION ALL.");
  }
  check_width(step, anchor.columns.size());
  std::vector<Type> types;
  for (const Column& column : anchor.columns) {
    if (common_type(column.type, step.columns[types.size()].type) != column.type)
      throw Unsupported("a recursive step that widens a column's type");
    types.push_back(column.type);
  }
  const std::string level = context.fresh('l');
  const Bound limit =
      convert(context, literal(table.max_recursion_level.value_or(std::string(default_recursion_limit)), Kind::string),
              Kind::integer);
  const Bound next = call_kernel(
      context, "next_level", {{"(SELECT max(" + level + ") FROM " + name + ")", Kind::integer}, limit}, Kind::integer);
  common.definition = "SELECT *, 0 AS " + level + " FROM (" + anchor.sql + ") UNION ALL SELECT *, " + next.sql +
                      " FROM (" + converted(std::move(step), types, context).sql + ")";
  common.uses = 0;
  return true;
}

}  // namespace

Rows combine(std::vector<Rows> operands, std::span<const sql::SetOperator> operators, Context& context) {
  for (std::size_t start = 0; start < operators.size();) {
    const sql::SetOperator op = operators[start];
    std::size_t end = start + 1;
    while (end < operators.size() && op.kind != sql::SetOperatorKind::except && operators[end].kind == op.kind &&
           operators[end].all == op.all)
      ++end;
    operands[end] = combine_run(std::span(operands).subspan(start, end - start + 1), op, context);
    start = end;
  }
  return std::move(operands.back());
}

Rows with_common_tables(const sql::With& with, Context& context, const Scope* outer,
                        const std::function<Rows()>& body) {
  if (with.tables.empty()) return body();
  const std::size_t visible_before = context.common_tables.size();
  for (const sql::Cte& table : with.tables) {
    const std::string name = context.fresh('w');
    if (with.recursive && bind_recursive(table, name, context, outer)) continue;
    Rows rows = bind_query(*table.query, context, outer);
    rename(rows.columns, table.columns);
    context.common_tables.emplace_back(sql::fold_case(table.name), name, std::move(rows.columns), std::move(rows.sql));
  }
  Rows rows = body();
  // DuckDB might copy a table's plan to each use, which doubles with each table that uses the one before twice.
  const auto define = [](const CommonTable& table) {
    return table.name + (table.uses > 1 ? " AS MATERIALIZED (" : " AS (") + table.definition + ")";
  };
  rows.sql.insert(0, (with.recursive ? "WITH RECURSIVE " : "WITH ") +
                         joined(context.common_tables | std::views::drop(visible_before), ", ", define) + " ");
  context.common_tables.resize(visible_before);
  return rows;
}

}  // namespace sluice::proxy::embedded
