// Statements other than plain queries.
#include "grammar/builder/builder.h"
#include "grammar/syntax/scanner.h"

namespace sluice::sql::syntax {
namespace {

Statement show(const P::ShowStatementContext* context) {
  const TokenType what = type_of(context->what);
  // Only built-ins are listed, which would be a wrong answer to SHOW USER FUNCTIONS.
  if (const std::string which = upper_text(context->which); !which.empty() && which != "SYSTEM" && which != "ALL")
    return {OtherStatement{"SHOW"}};
  Name scope = context->scope != nullptr ? name_of(context->scope) : Name{.at = position_of(context)};
  if (context->table != nullptr) {
    Name table = name_of(context->table);
    // In SHOW COLUMNS IN t IN s, a table that has its own schema keeps it.
    if (table.parts.size() == 1) table.parts.insert(table.parts.begin(), scope.parts.begin(), scope.parts.end());
    const TableFacet facet = what == P::COLUMNS      ? TableFacet::column_names
                             : what == P::PARTITIONS ? TableFacet::partitions
                             : what == P::CREATE     ? TableFacet::definition
                                                     : TableFacet::properties;
    return {DescribeTable{.facet = facet, .table = std::move(table)}};
  }
  Show show{.kind = ShowKind::schemas, .scope = std::move(scope)};
  if (what == P::CATALOGS) show.kind = ShowKind::catalogs;
  if (what == P::TABLES) show.kind = ShowKind::tables;
  if (what == P::VIEWS) show.kind = ShowKind::views;
  if (what == P::FUNCTIONS) show.kind = ShowKind::functions;
  if (context->pattern != nullptr) show.pattern = decode_string(token_of(context->pattern).text);
  return {std::move(show)};
}

void require_word(const antlr4::Token* token, const std::string& word) {
  if (upper_text(token) != word) fail(token_of(token), "Expected " + word + " after BY.");
}

}  // namespace

Statement Builder::statement(const P::StatementContext* context) {
  Statement statement = operand(context);
  statement.at = position_of(context);
  if (context->explain == nullptr) return statement;
  return {Explain{upper_text(context->style), std::move(statement)}, position_of(context)};
}

Statement Builder::operand(const P::StatementContext* context) {
  if (context->body != nullptr) return {query(context->ctes, context->body)};
  if (context->show != nullptr) return show(context->show);
  if (context->describe != nullptr) return describe(context->describe);
  if (context->insert != nullptr) return {insert(context->insert, with(context->ctes))};
  if (const auto* update = context->update) {
    return {Update{with(context->ctes), name_of(update->table), alias_of(update->alias), assignments(update->set),
                   optional(update->where)}};
  }
  if (const auto* remove = context->remove) {
    return {Delete{with(context->ctes), name_of(remove->table), alias_of(remove->alias), optional(remove->where)}};
  }
  if (const auto* merge = context->merge) {
    return {Merge{with(context->ctes), name_of(merge->table), alias_of(merge->alias), source(merge->from),
                  expression(merge->on),
                  build_each(merge->clauses, [&](auto* clause) { return merge_clause(clause); })}};
  }
  if (const auto* create = context->create) {
    return {CreateTableAs{create->orReplace != nullptr, create->ifNotExists != nullptr, name_of(create->table),
                          query(create->rows)}};
  }
  return {OtherStatement{upper_text(context->other)}};
}

Statement Builder::describe(const P::DescribeStatementContext* context) {
  if (context->operand != nullptr) return {DescribeQuery{query(context->operand)}};
  Name name = name_of(context->name);
  const bool extended = context->extended != nullptr;
  switch (type_of(context->what)) {
    case P::FUNCTION: return {DescribeFunction{extended, std::move(name)}};
    case P::CATALOG: return {DescribeNamespace{true, std::move(name)}};
    case P::SCHEMA:
    case P::DATABASE:
    case P::NAMESPACE: return {DescribeNamespace{false, std::move(name)}};
    case P::HISTORY: return {DescribeTable{TableFacet::history, std::move(name), {}, optional(context->limit)}};
    case P::DETAIL: return {DescribeTable{TableFacet::detail, std::move(name)}};
    default:
      return {DescribeTable{extended ? TableFacet::extended : TableFacet::columns, std::move(name),
                            context->column != nullptr ? name_of(context->column).parts : std::vector<std::string>()}};
  }
}

Insert Builder::insert(const P::InsertStatementContext* context, With with) {
  if (context->by != nullptr) require_word(context->by, "NAME");
  const auto partition_column = [&](const P::PartitionColumnContext* column) {
    return Assignment{name_of(column->column), column->value != nullptr ? expression(column->value) : Expr(Star{})};
  };
  return {.with = std::move(with),
          .overwrite = type_of(context->how) == P::OVERWRITE,
          .table = name_of(context->table),
          .partition = build_each(context->partition, partition_column),
          .columns = names_of(context->columns),
          .by_name = context->by != nullptr,
          .replace_where = optional(context->replaceWhere),
          .rows = query(context->rows)};
}

MergeClause Builder::merge_clause(const P::MergeClauseContext* context) {
  MergeClause clause{.condition = optional(context->condition)};
  if (context->negated != nullptr) {
    const bool by_source = upper_text(context->by) == "SOURCE";
    if (context->by != nullptr && !by_source) require_word(context->by, "TARGET");
    clause.when = by_source ? MergeCase::not_matched_by_source : MergeCase::not_matched;
  }
  const TokenType action = type_of(context->action);
  clause.action = action == P::UPDATE   ? MergeAction::update
                  : action == P::DELETE ? MergeAction::delete_
                                        : MergeAction::insert;
  if (context->set != nullptr) clause.assignments = assignments(context->set);
  std::vector<Name> columns = names_of(context->columns);
  std::vector<Expr> values = expressions(context->values);
  if (columns.size() != values.size()) fail(start_of(context->values), "Expected one value for each column.");
  for (auto [column, value] : std::views::zip(columns, values)) {
    clause.assignments.push_back({std::move(column), std::move(value)});
  }
  return clause;
}

std::vector<Assignment> Builder::assignments(const P::AssignmentsContext* context) {
  std::vector<Assignment> assignments;
  for (const auto [column, value] : std::views::zip(context->columns, context->values)) {
    assignments.push_back({name_of(column), expression(value)});
  }
  return assignments;
}

}  // namespace sluice::sql::syntax
