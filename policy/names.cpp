#include "policy/names.h"

#include <algorithm>
#include <array>

#include "grammar/parse.h"
#include "grammar/text.h"
#include "policy/builtins.h"
#include "policy/name_set.h"

namespace sluice::policy {
namespace {

std::vector<std::string> parts_of(const ObjectName& name) { return {name.catalog, name.schema, name.name}; }

std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (&part == parts.data() ? "" : ".") + part;
  return text;
}

// Spark reads even text.name as a file, but never a name of three parts, which is what the warehouse gets.
// So only what cannot be the name of a table is taken for a path.
bool is_path(const std::vector<std::string>& parts) {
  return parts.size() == 2 && parts[1].find_first_of("/\\:.") != std::string::npos;
}

// `schema.table` in one pair of backticks is a habit from BigQuery. No table has a dot in its name, so it is refused,
// and listed as the table that was meant.
std::optional<ObjectName> misquoted_table(const std::vector<std::string>& parts, const Namespace& defaults) {
  if (parts.size() != 1 || !parts[0].contains('.')) return std::nullopt;
  const auto meant = split_name(parts[0]);
  return meant ? complete(*meant, defaults) : std::nullopt;
}

void resolve_table(TableUse& table, const Namespace& defaults) {
  std::vector<std::string>& parts = table.name->parts;
  if (is_path(parts)) {
    table.kind = TableUse::Kind::path;
    parts[0] = sql::lower_case(parts[0]);
  } else if (auto meant = misquoted_table(parts, defaults)) {
    table.kind = TableUse::Kind::misquoted;
    table.object = *std::move(meant);
  } else if (auto object = complete(parts, defaults)) {
    table.kind = TableUse::Kind::table;
    table.object = *std::move(object);
    parts = parts_of(table.object);
  }
}

void resolve_function(FunctionUse& function, const Namespace& defaults) {
  std::vector<std::string>& parts = function.name->parts;
  for (std::string& part : parts) part = sql::lower_case(part);
  const bool says_builtin =
      (parts.size() == 2 || (parts.size() == 3 && parts[0] == "system")) && parts.end()[-2] == "builtin";
  const auto kind = parts.size() == 1 || says_builtin ? find_builtin(parts.back()) : std::nullopt;
  if (kind && (*kind != Builtin::pattern_only || function.in_pattern)) {
    function.builtin = parts.back();
    parts.erase(parts.begin(), parts.end() - 1);
  } else if (says_builtin) {
    function.builtin = parts.back();
    parts = {"system", "builtin", function.builtin};
  } else {
    function.user_function = complete(parts, defaults);
    if (function.user_function) parts = parts_of(*function.user_function);
  }
}

// The table of table_changes('t', ...), if a constant names one.
TableUse changed_table(const FunctionUse& function, const Namespace& defaults) {
  TableUse table{.at = function.at, .use = Use::history};
  if (function.arguments.empty() || function.arguments[0].name) return table;
  auto* text = function.arguments[0].value.as<sql::StringLiteral>();
  const auto name = text != nullptr ? sql::parse_name(text->value) : std::unexpected(sql::ParseError());
  if (auto object = name && !is_path(name->parts) ? complete(name->parts, defaults) : std::nullopt) {
    table.kind = TableUse::Kind::table;
    table.object = *std::move(object);
    text->value = quoted(table.object);
  }
  // A second argument of that name could replace the first.
  for (const sql::Argument& argument : function.arguments) {
    if (argument.name) table.kind = TableUse::Kind::malformed;
  }
  return table;
}

void complete_namespace(sql::Name& name, std::size_t size, const Namespace& defaults) {
  for (std::string& part : name.parts) part = sql::lower_case(part);
  if (name.parts.empty() && size == 2) name.parts.push_back(defaults.schema);
  if (name.parts.size() + 1 == size) name.parts.insert(name.parts.begin(), defaults.catalog);
}

}  // namespace

std::optional<ObjectName> complete(std::span<const std::string> parts, const Namespace& defaults) {
  if (parts.size() > 3) return std::nullopt;
  return ObjectName{sql::lower_case(parts.size() == 3 ? parts[0] : defaults.catalog),
                    sql::lower_case(parts.size() >= 2 ? parts[parts.size() - 2] : defaults.schema),
                    sql::lower_case(parts.back())};
}

std::optional<BareWord> bare_word(const ColumnUse& column) {
  using Entry = std::pair<std::string_view, BareWord>;
  static constexpr auto words = std::to_array<Entry>({{"current_date", BareWord::clock},
                                                      {"current_time", BareWord::clock},
                                                      {"current_timestamp", BareWord::clock},
                                                      {"current_user", BareWord::identity},
                                                      {"session_user", BareWord::identity},
                                                      {"user", BareWord::user}});
  if (column.is_star || column.parts.size() != 1) return std::nullopt;
  const std::string name = sql::fold_case(column.parts[0]);
  const auto* found = std::ranges::find(words, name, &Entry::first);
  return found != words.end() ? std::optional(found->second) : std::nullopt;
}

std::size_t scope_size(sql::ShowKind kind) {
  if (kind == sql::ShowKind::tables || kind == sql::ShowKind::views) return 2;
  return kind == sql::ShowKind::schemas ? 1 : 0;
}

sql::Statement& subject_of(sql::Statement& statement) {
  auto* explain = std::get_if<sql::Explain>(&statement.node);
  return explain != nullptr ? *explain->operand : statement;
}

void resolve_names(sql::Statement& statement, Reach& reach, const Namespace& defaults) {
  for (TableUse& table : reach.tables) resolve_table(table, defaults);
  for (FunctionUse& function : reach.functions) {
    if (function.name != nullptr) resolve_function(function, defaults);
    if (function.builtin == "table_changes") reach.tables.push_back(changed_table(function, defaults));
  }
  for (const ColumnUse& column : reach.columns) {
    if (bare_word(column) == BareWord::identity)
      reach.functions.push_back({.at = column.at, .builtin = sql::fold_case(column.parts[0])});
  }
  auto& subject = subject_of(statement).node;
  if (auto* describe = std::get_if<sql::DescribeNamespace>(&subject)) {
    complete_namespace(describe->name, describe->is_catalog ? 1 : 2, defaults);
  }
  if (auto* show = std::get_if<sql::Show>(&subject)) complete_namespace(show->scope, scope_size(show->kind), defaults);
}

std::string listed_name(const TableUse& table) {
  if (table.kind == TableUse::Kind::table || table.kind == TableUse::Kind::misquoted) return dotted(table.object);
  if (table.name == nullptr) return {};
  return table.kind == TableUse::Kind::path ? joined(table.name->parts) : sql::lower_case(joined(table.name->parts));
}

std::string listed_name(const FunctionUse& function) {
  if (function.user_function) return dotted(*function.user_function);
  return function.builtin.empty() ? joined(function.name->parts) : function.builtin;
}

}  // namespace sluice::policy
