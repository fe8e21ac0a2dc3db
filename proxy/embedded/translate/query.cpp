#include "proxy/embedded/translate/query.h"

#include <chrono>

namespace sluice::proxy::embedded {
namespace {

From bind_body(const sql::Query::Body& body, Context& context, const Scope* outer) {
  return std::visit(
      sql::Overloaded{
          [](const sql::Select&) -> From { std::unreachable(); },
          [&](const sql::RelationQuery& node) { return bind_relation(*node.relation, context, outer); },
          [&](const sql::NestedQuery& node) { return as_source(bind_query(*node.query, context, outer)); },
          [&](const sql::Pipeline& node) { return bind_pipeline(node, context, outer); },
          [&](const sql::SetOperation& node) {
            std::vector<Rows> operands;
            for (const sql::Query& operand : node.operands) operands.push_back(bind_query(operand, context, outer));
            return as_source(combine(std::move(operands), node.operators, context));
          },
      },
      body);
}

}  // namespace

From as_source(Rows rows) { return {"(" + rows.sql + ")", std::move(rows.columns)}; }

Rows as_rows(const From& from, Context& context) {
  Rows rows;
  for (const Column& column : from.columns) {
    if (column.hidden) continue;
    rows.columns.push_back(context.fresh_column(column.name, column.type));
    rows.sql += (rows.sql.empty() ? "SELECT " : ", ") + column.sql + " AS " + rows.columns.back().sql;
  }
  if (rows.columns.empty()) throw Unsupported("a query without columns");
  rows.sql += " FROM " + from.sql;
  return rows;
}

std::string extended(const From& from, const std::string& items, const std::string& clauses) {
  return "(SELECT *" + items + " FROM " + from.sql + clauses + ")";
}

Rows bind_query(const sql::Query& query, Context& context, const Scope* outer) {
  return with_common_tables(query.with, context, outer, [&] {
    const auto* select = std::get_if<sql::Select>(&query.body);
    if (select == nullptr)
      return as_rows(bind_ordering(bind_body(query.body, context, outer), query.ordering, context, outer), context);
    const From from = select->from ? bind_relation(*select->from, context, outer) : From();
    return bind_select(*select, query.ordering, select->from ? &from : nullptr, context, outer);
  });
}

Translation translate(const sql::Query& query, const policy::ApprovedStatement& statement, const Tables& tables,
                      KernelCalls& kernels, Evaluation evaluation) {
  return translate(statement, tables, kernels, evaluation,
                   [&](Context& context) { return bind_query(query, context, nullptr); });
}

Translation translate(const policy::ApprovedStatement& statement, const Tables& tables, KernelCalls& kernels,
                      Evaluation evaluation, const std::function<Rows(Context&)>& body) {
  const auto now = std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now());
  Context context{statement, tables, kernels, evaluation, now.time_since_epoch().count()};
  Rows rows = body(context);
  context.result.sql = std::move(rows.sql);
  context.result.can_fail_early =
      evaluation == Evaluation::any_order && context.risky_calls > 0 && context.conditions > 1;
  for (Column& column : rows.columns) {
    context.result.names.push_back(std::move(column.name));
    context.result.types.push_back(std::move(column.type));
  }
  return std::move(context.result);
}

}  // namespace sluice::proxy::embedded
