// One role of the file, checked and ready to be asked.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "policy/access.h"
#include "policy/name_set.h"

namespace sluice::sql {
struct Expr;
}  // namespace sluice::sql

namespace sluice::policy {

class Setting;

// SQL from the file. Its table names have three parts, and each `:attribute` has become `:sluice_attribute_<name>`.
struct PolicySql {
  std::string text;  // As written.
  std::shared_ptr<const sql::Expr> tree;
  std::vector<std::string> columns;     // Of the protected table, in lower case; those in subqueries are not known.
  std::vector<std::string> attributes;  // In lower case.
};

// An agent may not use names of parameters that start so.
inline constexpr std::string_view reserved_prefix = "sluice_";
inline constexpr std::string_view attribute_prefix = "sluice_attribute_";

struct Mask {
  std::string column;  // In lower case.
  MaskKind kind = MaskKind::deny;
  PolicySql expression;  // For MaskKind::expression.
};
struct RowFilter {
  PolicySql condition;
};

// A limit that the role does not state is absent.
struct StatedLimits {
  std::optional<std::uint64_t> statements, rows, bytes, concurrent;
  std::optional<std::chrono::milliseconds> time;
  std::optional<std::optional<Quota>> calls, row_budget, byte_budget;
};

// `denied_tables`, `denied_functions`, `masks` and `filters` hold names in their `comparable` form.
struct Role {
  std::string name;
  NameSet allowed_tables, denied_tables, writable_tables, system_tables, trusted;
  NameSet allowed_functions, denied_functions;  // A built-in is system.builtin.<name>.
  std::vector<std::string> path_prefixes;
  bool history = false;
  std::multimap<ObjectName, Mask> masks;
  std::multimap<ObjectName, RowFilter> filters;
  std::set<std::string, std::less<>> tools;
  StatedLimits limits;
};

// An entry under the file's `tools`, as far as roles are concerned.
struct ToolDeclaration {
  std::string name;
  std::optional<ObjectName> function;
};
using ToolDeclarations = std::map<std::string, ToolDeclaration, std::less<>>;  // By name in lower case.

// Both throw ConfigError.
ToolDeclarations read_tool_declarations(const Setting& root);
Role read_role(const Setting& setting, const ToolDeclarations& declared);

}  // namespace sluice::policy
