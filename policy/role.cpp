#include "policy/role.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "grammar/parse.h"
#include "grammar/text.h"
#include "policy/builtins.h"
#include "policy/paths.h"
#include "policy/reach.h"
#include "policy/setting.h"

namespace sluice::policy {
namespace {

struct ToolSet {
  std::string_view name;
  std::vector<std::string_view> tools;
};
const std::array<ToolSet, 6> tool_sets{{
    {"sql",
     {"list_tables", "describe_table", "sample_rows", "run_sql", "profile_table", "poll_sql_result", "cancel_sql"}},
    {"unity_catalog", {"list_uc_catalogs", "describe_uc_catalog", "describe_uc_schema", "describe_uc_table"}},
    {"notebooks", {"read_notebook"}},
    {"volumes", {"list_volume_files", "read_volume_file"}},
    {"genie",
     {"create_new_conversation", "query_genie_with_context", "get_conversation_history", "list_conversations"}},
    {"execute_sql_query", {"execute_sql_query"}},
}};

std::vector<Setting> items_of(const std::optional<Setting>& parent, std::string_view key) {
  const auto list = parent ? parent->find(key) : std::nullopt;
  return list ? list->items() : std::vector<Setting>();
}

std::vector<Setting> entries_of(const Setting& parent, std::string_view key) {
  const auto mapping = parent.find(key);
  return mapping ? mapping->entries() : std::vector<Setting>();
}

std::vector<std::string> parts_of(const Setting& setting, const std::string& text) {
  auto parts = split_name(text);
  if (!parts) setting.fail("`" + text + "` can never match: " + parts.error());
  return *std::move(parts);
}

// A last part that is `*` stands for all below it. Other short names could mean several things.
ObjectName pattern_of(const Setting& setting) {
  std::vector<std::string> parts = parts_of(setting, setting.text());
  if (parts.back() == "*") parts.resize(3, "*");
  if (parts.size() != 3) {
    setting.fail("`" + setting.text() + "` can never match: write catalog.schema.name, catalog.schema.* or catalog.*");
  }
  return {parts[0], parts[1], parts[2]};
}

ObjectName exact_table_of(const Setting& entry) {
  const std::vector<std::string> parts = parts_of(entry, entry.key());
  if (parts.size() != 3 || entry.key().contains('*')) entry.fail("name one table in full, as catalog.schema.table");
  return comparable({parts[0], parts[1], parts[2]});
}

void read_tables(const Setting& setting, Role& role) {
  const auto tables = setting.find("tables");
  for (const Setting& item : items_of(tables, "deny")) role.denied_tables.add(comparable(pattern_of(item)));
  for (const auto& [key, set] : {std::pair{"allow", &role.allowed_tables}, {"write", &role.writable_tables}}) {
    for (const Setting& item : items_of(tables, key)) {
      const ObjectName pattern = pattern_of(item);
      if (is_system(pattern.catalog, pattern.schema)) {
        item.fail("`" + item.text() + "` can never match: system tables are opened under `system_tables`, for reading");
      }
      if (role.denied_tables.contains(comparable(pattern))) {
        item.fail("`" + item.text() + "` can never match: this role's `deny` covers it, and a deny always wins");
      }
      set->add(pattern);
    }
  }
  for (const Setting& item : items_of(setting, "system_tables")) {
    const ObjectName pattern = pattern_of(item);
    if (!is_system(pattern.catalog, pattern.schema)) {
      item.fail("`" + item.text() +
                "` can never match: expected system.<schema>.<table> or <catalog>.information_schema.<table>");
    }
    role.system_tables.add(pattern);
  }
  for (const Setting& item : items_of(setting, "trusted")) {
    const ObjectName pattern = pattern_of(item);
    role.trusted.add(pattern);
    // To name one view or function is to grant it. A pattern only vouches for what is allowed elsewhere.
    if (item.text().contains('*')) continue;
    role.allowed_tables.add(pattern);
    role.allowed_functions.add(pattern);
  }
}

// A single word is a built-in, and must match one that Sluice knows.
ObjectName function_pattern_of(const Setting& item) {
  const std::vector<std::string> parts = parts_of(item, item.text());
  if (parts.size() > 1) return pattern_of(item);
  const auto matches = [&](std::string_view name) { return glob_matches(parts[0], name); };
  if (std::ranges::none_of(builtin_names(), matches)) {
    const auto nearest = sql::nearest_spelling(parts[0], builtin_names());
    item.fail("`" + item.text() + "` is no built-in function; " +
              (nearest ? "did you mean `" + std::string(*nearest) + "`? Otherwise " : "") +
              "write catalog.schema.name, or system.builtin.name for a built-in that Sluice does not know");
  }
  return {"system", "builtin", parts[0]};
}

void read_functions(const Setting& setting, Role& role) {
  const auto functions = setting.find("functions");
  for (const Setting& item : items_of(functions, "allow")) {
    const ObjectName pattern = function_pattern_of(item);
    if (pattern.catalog.contains('*')) item.fail("name the catalog; a star there would open `system` too");
    role.allowed_functions.add(pattern);
  }
  for (const Setting& item : items_of(functions, "deny"))
    role.denied_functions.add(comparable(function_pattern_of(item)));
}

void read_files(const Setting& setting, Role& role) {
  for (const Setting& item : items_of(setting, "files")) {
    const auto prefix = normal_path(item.text());
    if (!prefix || prefix->contains('*')) {
      item.fail(
          "`" + item.text() +
          "` can never match: write a folder such as /Volumes/main/raw/in or s3://bucket/in, without `..` or `*`");
    }
    role.path_prefixes.push_back(*prefix);
  }
}

PolicySql sql_of(const Setting& setting) {
  auto parsed = sql::parse_expression(setting.text());
  if (!parsed) setting.fail("not a SQL expression: " + parsed.error().message);
  const auto tree = std::make_shared<sql::Expr>(*std::move(parsed));
  PolicySql result{.text = setting.text(), .tree = tree};
  Reach reach = reach_of(*tree);
  if (reach.script) setting.fail("TRANSFORM cannot be used here");
  for (const TableUse& table : reach.tables) {
    if (table.name->parts.size() != 3) setting.fail("name each table in full, as catalog.schema.table");
    for (std::string& part : table.name->parts) part = sql::lower_case(part);
  }
  for (const FunctionUse& function : reach.functions) {
    if (function.name == nullptr) continue;
    for (std::string& part : function.name->parts) part = sql::lower_case(part);
    if (function.name->parts.size() != 3 &&
        (function.name->parts.size() != 1 || !find_builtin(function.name->parts[0]))) {
      setting.fail("`" + function.name->parts.back() + "` is no built-in function; name others as catalog.schema.name");
    }
  }
  for (const ParameterUse& parameter : reach.parameters) {
    if (parameter.marker->name.empty()) setting.fail("write an attribute as :name, not as ?");
    result.attributes.push_back(sql::lower_case(parameter.marker->name));
    parameter.marker->name = std::string(attribute_prefix) + result.attributes.back();
  }
  for (const ColumnUse& column : reach.columns) {
    if (!column.is_nested && !column.is_star) result.columns.push_back(sql::lower_case(column.parts.front()));
  }
  return result;
}

Mask mask_of(const Setting& setting) {
  Mask mask{.column = sql::lower_case(setting.key())};
  const std::string& text = setting.text();
  // A lone word is a kind of mask. Read as SQL, a misspelt one would show some other column.
  if (std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }) &&
      (text.empty() || std::isdigit(static_cast<unsigned char>(text[0])) == 0)) {
    mask.kind = static_cast<MaskKind>(setting.one_of({"deny", "redact", "hash", "last4"}));
  } else {
    mask.kind = MaskKind::expression;
    mask.expression = sql_of(setting);
  }
  return mask;
}

void read_protections(const Setting& setting, Role& role) {
  for (const Setting& table : entries_of(setting, "columns")) {
    const std::vector<Setting> columns = table.entries();
    if (columns.empty()) table.fail("expected columns and their masks, as in `{ssn: deny}`");
    for (const Setting& column : columns) role.masks.emplace(exact_table_of(table), mask_of(column));
  }
  for (const Setting& table : entries_of(setting, "rows")) {
    const std::vector<Setting> conditions = table.items();
    if (conditions.empty()) table.fail("expected a condition, as in `region = :region`");
    for (const Setting& condition : conditions)
      role.filters.emplace(exact_table_of(table), RowFilter{sql_of(condition)});
  }
}

std::vector<std::string_view> built_in_tool_names() {
  std::vector<std::string_view> names;
  for (const auto& [name, tools] : tool_sets) {
    names.push_back(name);
    if (tools.front() != name) names.insert(names.end(), tools.begin(), tools.end());
  }
  return names;
}

void read_tools(const Setting& setting, const ToolDeclarations& declared, Role& role) {
  std::vector<std::string_view> wanted{"sql", "unity_catalog"};
  if (const auto listed = setting.find("tools")) {
    std::vector<std::string_view> known = built_in_tool_names();
    for (const std::string& name : std::views::keys(declared)) known.emplace_back(name);
    wanted.clear();
    for (const Setting& item : listed->items()) wanted.push_back(known[item.one_of(known)]);
  }
  for (const auto& [name, tools] : tool_sets) {
    for (const std::string_view tool : tools) {
      if (std::ranges::contains(wanted, name) || std::ranges::contains(wanted, tool)) role.tools.emplace(tool);
    }
  }
  for (const std::string_view name : wanted) {
    const auto tool = declared.find(name);
    if (tool == declared.end()) continue;
    role.tools.insert(tool->second.name);
    // To list a function's tool is to grant the function.
    if (tool->second.function) role.allowed_functions.add(*tool->second.function);
  }
}

StatedLimits limits_of(const Setting& limits) {
  StatedLimits stated{.statements = limits.find("statements").transform(&Setting::count),
                      .rows = limits.find("rows").transform(&Setting::count),
                      .bytes = limits.find("bytes").transform(&Setting::bytes),
                      .concurrent = limits.find("concurrent").transform(&Setting::count),
                      .time = limits.find("time").transform(&Setting::duration),
                      .calls = limits.find("calls").transform(&Setting::count_quota),
                      .row_budget = limits.find("row_budget").transform(&Setting::count_quota),
                      .byte_budget = limits.find("byte_budget").transform(&Setting::byte_quota)};
  // LIMIT takes an INT.
  if (stated.rows > 1'000'000'000U) limits.at("rows").fail("expected at most 1000000000");
  return stated;
}

}  // namespace

ToolDeclarations read_tool_declarations(const Setting& root) {
  ToolDeclarations declared;
  for (const Setting& entry : entries_of(root, "tools")) {
    ToolDeclaration tool{.name = entry.key()};
    const std::string lower = sql::lower_case(tool.name);
    // The strictest that model providers ask of a tool's name.
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
    if (tool.name.empty() || tool.name.size() > 64 || !std::ranges::all_of(tool.name, is_plain)) {
      entry.fail("a tool's name has 1 to 64 ASCII letters, digits, `_` or `-`");
    }
    if (std::ranges::contains(built_in_tool_names(), lower)) entry.fail("Sluice has a tool or a set of this name");
    if (const auto function = entry.find("function")) {
      const std::vector<std::string> parts = parts_of(*function, function->text());
      if (parts.size() != 3 || function->text().contains('*')) {
        function->fail("name one function in full, as catalog.schema.function");
      }
      tool.function = {parts[0], parts[1], parts[2]};
    }
    if (!declared.emplace(lower, std::move(tool)).second) {
      entry.fail("this name is already used above; letter case does not tell names apart");
    }
  }
  return declared;
}

Role read_role(const Setting& setting, const ToolDeclarations& declared) {
  Role role{.name = sql::lower_case(setting.key())};
  read_tables(setting, role);
  read_functions(setting, role);
  read_files(setting, role);
  read_protections(setting, role);
  read_tools(setting, declared, role);
  if (const auto history = setting.find("history")) role.history = history->flag();
  if (const auto limits = setting.find("limits")) role.limits = limits_of(*limits);
  return role;
}

}  // namespace sluice::policy
