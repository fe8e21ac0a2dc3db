#include "policy/role.h"

#include <algorithm>
#include <array>
#include <functional>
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

const Clause* add_clause(Role& role, Clause clause) {
  clause.role = role.name;
  return role.clauses.emplace_back(std::make_unique<const Clause>(std::move(clause))).get();
}

const Clause* add_clause(Role& role, std::string_view key, const Setting& value, std::string target = {}) {
  return add_clause(role, {.line = value.line(), .key = key, .text = value.text(), .target = std::move(target)});
}

// The items under a key such as "files" or "tables.allow", each with its clause.
std::vector<std::pair<Setting, const Clause*>> listed(const Setting& setting, std::string_view key, Role& role) {
  const std::size_t dot = key.find('.');
  const auto parent = dot == std::string_view::npos ? setting : setting.find(key.substr(0, dot));
  std::vector<std::pair<Setting, const Clause*>> items;
  if (!parent) return items;
  for (const Setting& item : parent->items_of(key.substr(dot + 1)))
    items.emplace_back(item, add_clause(role, key, item));
  return items;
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
  for (const auto& [item, clause] : listed(setting, "tables.deny", role))
    role.denied_tables.add(comparable(pattern_of(item)), clause);
  for (const auto& [key, set] :
       {std::pair{"tables.allow", &role.allowed_tables}, {"tables.write", &role.writable_tables}}) {
    for (const auto& [item, clause] : listed(setting, key, role)) {
      const ObjectName pattern = pattern_of(item);
      if (is_system(pattern.catalog, pattern.schema)) {
        item.fail("`" + item.text() + "` can never match: system tables are opened under `system_tables`, for reading");
      }
      if (role.denied_tables.find(comparable(pattern)) != nullptr) {
        item.fail("`" + item.text() + "` can never match: this role's `deny` covers it, and a deny always wins");
      }
      set->add(pattern, clause);
    }
  }
  for (const auto& [item, clause] : listed(setting, "system_tables", role)) {
    const ObjectName pattern = pattern_of(item);
    if (!is_system(pattern.catalog, pattern.schema)) {
      item.fail("`" + item.text() +
                "` can never match: expected system.<schema>.<table> or <catalog>.information_schema.<table>");
    }
    role.system_tables.add(pattern, clause);
  }
  for (const auto& [item, clause] : listed(setting, "trusted", role)) {
    const ObjectName pattern = pattern_of(item);
    role.trusted.add(pattern, clause);
    // To name one view or function is to grant it. A pattern only vouches for what is allowed elsewhere.
    if (item.text().contains('*')) continue;
    role.allowed_tables.add(pattern, clause);
    role.allowed_functions.add(pattern, clause);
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
  for (const auto& [item, clause] : listed(setting, "functions.allow", role)) {
    const ObjectName pattern = function_pattern_of(item);
    if (pattern.catalog.contains('*')) item.fail("name the catalog; a star there would open `system` too");
    role.allowed_functions.add(pattern, clause);
  }
  for (const auto& [item, clause] : listed(setting, "functions.deny", role))
    role.denied_functions.add(comparable(function_pattern_of(item)), clause);
}

void read_files(const Setting& setting, Role& role) {
  for (const auto& [item, clause] : listed(setting, "files", role)) {
    const auto prefix = normal_path(item.text());
    if (!prefix || prefix->contains('*')) {
      item.fail(
          "`" + item.text() +
          "` can never match: write a folder such as /Volumes/main/raw/in or s3://bucket/in, without `..` or `*`");
    }
    role.path_prefixes.emplace(*prefix, clause);
  }
}

PolicySql sql_of(const Setting& setting, const Clause* clause) {
  auto parsed = sql::parse_expression(setting.text());
  if (!parsed) setting.fail("not a SQL expression: " + parsed.error().message);
  const auto tree = std::make_shared<sql::Expr>(*std::move(parsed));
  PolicySql result{.text = setting.text(), .tree = tree, .clause = clause};
  Reach reach = reach_of(*tree);
  if (reach.script) setting.fail("TRANSFORM cannot be used here");
  // As a mask, `*` would put all the raw columns in the masked one's place.
  const auto is_own_star = [](const ColumnUse& column) { return column.is_star && !column.is_nested; };
  if (reach.functions.empty() && std::ranges::any_of(reach.columns, is_own_star))
    setting.fail("in SQL a star stands for every column; a text needs quotes of its own, as in \"'***'\"");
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

Mask mask_of(const Setting& setting, const Clause* clause) {
  Mask mask{.column = sql::lower_case(setting.key()), .clause = clause};
  const std::string& text = setting.text();
  // A lone word is a kind of mask. Read as SQL, a misspelt one would show some other column.
  if (std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }) &&
      (text.empty() || std::isdigit(static_cast<unsigned char>(text[0])) == 0)) {
    mask.kind = static_cast<MaskKind>(setting.one_of({"deny", "redact", "hash", "last4"}));
  } else {
    mask.kind = MaskKind::expression;
    mask.expression = sql_of(setting, clause);
  }
  return mask;
}

void read_protections(const Setting& setting, Role& role) {
  for (const Setting& table : setting.entries_of("columns")) {
    const std::vector<Setting> columns = table.entries();
    if (columns.empty()) table.fail("expected columns and their masks, as in `{ssn: deny}`");
    const ObjectName name = exact_table_of(table);
    for (const Setting& column : columns) {
      const Clause* clause = add_clause(role, "columns", column, table.key() + '.' + column.key());
      const Mask& mask = role.masks.emplace(name, mask_of(column, clause))->second;
      role.masks_by_column.emplace(std::pair(name, sql::fold_case(mask.column)), &mask);
    }
  }
  for (const Setting& table : setting.entries_of("rows")) {
    const std::vector<Setting> conditions = table.items();
    if (conditions.empty()) table.fail("expected a condition, as in `region = :region`");
    for (const Setting& condition : conditions) {
      const Clause* clause = add_clause(role, "rows", condition, table.key());
      role.filters.emplace(exact_table_of(table), RowFilter{sql_of(condition, clause), clause});
    }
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

// `name` is that of a set, of one of Sluice's tools or of a declared one.
void grant_tools(std::string_view name, const Clause* clause, const ToolDeclarations& declared, Role& role) {
  for (const ToolSet& set : tool_sets) {
    for (const std::string_view tool : set.tools) {
      if (name == set.name || name == tool) role.tools.emplace(tool, clause);
    }
  }
  const auto tool = declared.find(name);
  if (tool == declared.end()) return;
  role.tools.emplace(tool->second.name, clause);
  // To list a function's tool is to grant the function.
  if (tool->second.function) role.allowed_functions.add(*tool->second.function, clause);
}

void read_tools(const Setting& setting, const ToolDeclarations& declared, Role& role) {
  if (!setting.find("tools")) {
    for (const char* name : {"sql", "unity_catalog"}) {
      const Clause* clause =
          add_clause(role, {.line = setting.line(), .key = "tools", .text = name, .is_default = true});
      grant_tools(name, clause, declared, role);
    }
    return;
  }
  std::vector<std::string_view> known = built_in_tool_names();
  for (const std::string& name : std::views::keys(declared)) known.emplace_back(name);
  for (const auto& [item, clause] : listed(setting, "tools", role))
    grant_tools(known[item.one_of(known)], clause, declared, role);
}

void read_limits(const Setting& limits, Role& role) {
  const auto read = [&](std::string_view key, auto& limit, auto measure) {
    if (const auto value = limits.find(key.substr(key.find('.') + 1)))
      limit = {std::invoke(measure, *value), add_clause(role, key, *value)};
  };
  StatedLimits& stated = role.limits;
  read("limits.statements", stated.statements, &Setting::count);
  read("limits.rows", stated.rows, &Setting::count);
  read("limits.bytes", stated.bytes, &Setting::bytes);
  read("limits.concurrent", stated.concurrent, &Setting::count);
  read("limits.time", stated.time, &Setting::duration);
  read("limits.calls", stated.calls, &Setting::count_quota);
  read("limits.row_budget", stated.row_budget, &Setting::count_quota);
  read("limits.byte_budget", stated.byte_budget, &Setting::byte_quota);
  // LIMIT takes an INT.
  if (stated.rows.value > 1'000'000'000U) limits.at("rows").fail("expected at most 1000000000");
}

}  // namespace

bool is_built_in_tool(std::string_view name) {
  return std::ranges::any_of(tool_sets, [&](const ToolSet& set) { return std::ranges::contains(set.tools, name); });
}

ToolDeclarations read_tool_declarations(const Setting& root) {
  ToolDeclarations declared;
  for (const Setting& entry : root.entries_of("tools")) {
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
  if (const auto history = setting.find("history"); history && history->flag())
    role.history = add_clause(role, "history", *history);
  if (const auto limits = setting.find("limits")) read_limits(*limits, role);
  return role;
}

}  // namespace sluice::policy
