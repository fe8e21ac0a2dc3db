#include "proxy/metadata.h"

#include <algorithm>
#include <ranges>

#include "grammar/print.h"
#include "grammar/statement.h"
#include "grammar/text.h"
#include "policy/builtins.h"
#include "policy/columns.h"
#include "policy/name_set.h"

namespace sluice::proxy {
namespace {

using Cell = std::variant<std::nullptr_t, bool, std::string>;

ResultSet result_of(const std::vector<std::string>& columns, ResultCap cap) {
  std::vector<ResultColumn> typed;
  for (const std::string& name : columns) typed.push_back({name, name.starts_with("is") ? "BOOLEAN" : "STRING"});
  return {std::move(typed), cap};
}

void add_row(ResultSet& result, const std::vector<Cell>& cells) {
  for (const Cell& cell : cells) {
    std::visit(sql::Overloaded{[&](std::nullptr_t) { result.add_json("null"); },
                               [&](bool value) { result.add_json(value ? "true" : "false"); },
                               [&](const std::string& text) { result.add_string(text); }},
               cell);
  }
  result.end_row();
}

Cell comment_cell(const std::string& comment) { return comment.empty() ? Cell(nullptr) : Cell(comment); }

// SHOW's patterns: `*` is any text and `|` separates choices. `.*` and `%`, which people also write, count as `*`.
class Pattern {
 public:
  explicit Pattern(const std::optional<std::string>& written) {
    std::string text;
    for (const char c : sql::lower_case(written.value_or("*"))) {
      if (c == '*' && text.ends_with('.')) text.pop_back();
      if (c != ' ') text += c == '%' ? '*' : c;
    }
    for (const auto choice : std::views::split(text, '|')) choices_.emplace_back(std::string_view(choice));
  }
  bool matches(std::string_view name) const {
    return std::ranges::any_of(choices_, [&](const std::string& choice) { return policy::glob_matches(choice, name); });
  }

 private:
  std::vector<std::string> choices_;
};

ResultSet list_namespaces(const std::string& column, const std::vector<NamespaceInfo>& all, const Pattern& pattern,
                          ResultCap cap) {
  ResultSet result = result_of({column}, cap);
  for (const NamespaceInfo& info : all) {
    if (pattern.matches(info.name)) add_row(result, {info.name});
  }
  return result;
}

ResultSet list_tables(bool only_views, const std::vector<policy::TableInfo>& all, const Pattern& pattern,
                      ResultCap cap) {
  ResultSet result =
      result_of({only_views ? "namespace" : "database", only_views ? "viewName" : "tableName", "isTemporary"}, cap);
  for (const policy::TableInfo& table : all) {
    if (pattern.matches(table.name.name) && (!only_views || table.kind.ends_with("VIEW"))) {
      add_row(result, {table.name.schema, table.name.name, false});
    }
  }
  return result;
}

ResultSet list_functions(const policy::Access& access, const Pattern& pattern, ResultCap cap) {
  ResultSet result = result_of({"function"}, cap);
  for (const std::string_view name : policy::builtin_names()) {
    if (pattern.matches(name) && access.may_call_builtin(name)) add_row(result, {std::string(name)});
  }
  return result;
}

// The namespaces one level below `scope`, which is empty or a catalog.
Task<Outcome<std::vector<NamespaceInfo>>> namespaces_in(std::span<const std::string> scope, Gateway& gateway,
                                                        const Call& call) {
  return scope.empty() ? gateway.catalogs(call) : gateway.schemas(call, scope[0]);
}

Task<Outcome<ResultSet>> show(const sql::Show& statement, Gateway& gateway, const Call& call, ResultCap cap) {
  const Pattern pattern(statement.pattern);
  const std::vector<std::string>& scope = statement.scope.parts;
  if (statement.kind == sql::ShowKind::functions) co_return list_functions(*call.access, pattern, cap);
  if (scope.size() < 2) {
    const auto all = co_await namespaces_in(scope, gateway, call);
    if (!all) co_return std::unexpected(all.error());
    co_return list_namespaces(scope.empty() ? "catalog" : "databaseName", *all, pattern, cap);
  }
  policy::Namespace schema{scope[0], scope[1]};
  const auto all = co_await gateway.tables(call, std::move(schema));
  if (!all) co_return std::unexpected(all.error());
  co_return list_tables(statement.kind == sql::ShowKind::views, *all, pattern, cap);
}

Task<Outcome<ResultSet>> describe_namespace(const sql::DescribeNamespace& statement, Gateway& gateway, const Call& call,
                                            ResultCap cap) {
  const std::vector<std::string>& parts = statement.name.parts;
  const auto all = co_await namespaces_in(std::span(parts).first(parts.size() - 1), gateway, call);
  if (!all) co_return std::unexpected(all.error());
  const auto found = std::ranges::find(*all, parts.back(), &NamespaceInfo::name);
  if (found == all->end())
    co_return std::unexpected(Fault{FaultKind::not_found, sql::quote_name(parts) + " does not exist."});
  ResultSet result = result_of({statement.is_catalog ? "info_name" : "database_description_item",
                                statement.is_catalog ? "info_value" : "database_description_value"},
                               cap);
  add_row(result, {"Catalog Name", parts[0]});
  if (!statement.is_catalog) add_row(result, {"Namespace Name", parts[1]});
  add_row(result, {"Comment", found->comment});
  co_return result;
}

Outcome<ResultSet> describe_column(const policy::TableInfo& table, const std::vector<std::string>& name,
                                   ResultCap cap) {
  const policy::ColumnInfo* column = name.size() == 1 ? policy::find_column(table, name[0]) : nullptr;
  if (column == nullptr) {
    return std::unexpected(
        Fault{FaultKind::not_found, policy::dotted(table.name) + " has no column " + sql::quote_name(name) + "."});
  }
  ResultSet result = result_of({"info_name", "info_value"}, cap);
  add_row(result, {"col_name", column->name});
  add_row(result, {"data_type", sql::lower_case(column->type)});
  add_row(result, {"comment", comment_cell(column->comment)});
  return result;
}

ResultSet describe_table(const policy::TableInfo& table, sql::TableFacet facet, const policy::Access& access,
                         ResultCap cap) {
  if (facet == sql::TableFacet::column_names) {
    ResultSet names = result_of({"col_name"}, cap);
    for (const policy::ColumnInfo& column : table.columns) add_row(names, {column.name});
    return names;
  }
  ResultSet result = result_of({"col_name", "data_type", "comment"}, cap);
  for (const policy::ColumnInfo& column : table.columns) {
    add_row(result, {column.name, sql::lower_case(column.type), comment_cell(column.comment)});
    if (const auto mask = access.mask_of(table.name, column.name)) {
      result.add_note("The column " + column.name + " is masked (" + std::string(policy::name_of(*mask)) + ").");
    }
  }
  if (facet == sql::TableFacet::extended) {
    const std::vector<std::pair<std::string, std::string>> details{{"", ""},
                                                                   {"# Detailed Table Information", ""},
                                                                   {"Catalog", table.name.catalog},
                                                                   {"Database", table.name.schema},
                                                                   {"Table", table.name.name},
                                                                   {"Type", table.kind},
                                                                   {"Comment", table.comment}};
    for (const auto& [label, value] : details) add_row(result, {label, value, ""});
  }
  return result;
}

}  // namespace

bool is_answered_from_catalog(const sql::Statement& statement) {
  const auto* table = std::get_if<sql::DescribeTable>(&statement.node);
  if (table != nullptr) return table->facet <= sql::TableFacet::column_names;
  return std::holds_alternative<sql::Show>(statement.node) ||
         std::holds_alternative<sql::DescribeNamespace>(statement.node);
}

Task<Outcome<ResultSet>> answer_from_catalog(const sql::Statement& statement, Gateway& gateway, const Call& call,
                                             ResultCap cap) {
  if (const auto* listing = std::get_if<sql::Show>(&statement.node))
    co_return co_await show(*listing, gateway, call, cap);
  if (const auto* scope = std::get_if<sql::DescribeNamespace>(&statement.node)) {
    co_return co_await describe_namespace(*scope, gateway, call, cap);
  }
  const auto& describe = std::get<sql::DescribeTable>(statement.node);
  const auto table = co_await gateway.table(call, sql::quote_name(describe.table.parts));
  if (!table) co_return std::unexpected(table.error());
  if (!describe.column.empty()) co_return describe_column(*table, describe.column, cap);
  co_return describe_table(*table, describe.facet, *call.access, cap);
}

}  // namespace sluice::proxy
