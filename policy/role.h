// One role of the file, checked and ready to be asked.
#pragma once

#include <map>
#include <memory>
#include <optional>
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
  const Clause* clause = nullptr;
};

// An agent may not use names of parameters that start so.
inline constexpr std::string_view reserved_prefix = "sluice_";
inline constexpr std::string_view attribute_prefix = "sluice_attribute_";

struct Mask {
  std::string column;  // In lower case.
  MaskKind kind = MaskKind::deny;
  PolicySql expression;  // For MaskKind::expression.
  const Clause* clause = nullptr;
};
struct RowFilter {
  PolicySql condition;
  const Clause* clause = nullptr;
};

template <typename T>
struct Stated {
  T value{};
  const Clause* clause = nullptr;  // Null if the role does not state it.
};
struct StatedLimits {
  Stated<std::uint64_t> statements, rows, bytes, concurrent;
  Stated<std::chrono::milliseconds> time;
  Stated<std::optional<Quota>> calls, row_budget, byte_budget;
};

// `denied_tables`, `denied_functions`, `masks` and `filters` hold names in their `comparable` form.
struct Role {
  std::string name;
  std::vector<std::unique_ptr<const Clause>> clauses;  // All that the rest points to.
  NameSet allowed_tables, denied_tables, writable_tables, system_tables, trusted;
  NameSet allowed_functions, denied_functions;  // A built-in is system.builtin.<name>.
  std::map<std::string, const Clause*> path_prefixes;
  const Clause* history = nullptr;
  std::multimap<ObjectName, Mask> masks;
  std::multimap<std::pair<ObjectName, std::string>, const Mask*> masks_by_column;  // The column's name is folded.
  std::multimap<ObjectName, RowFilter> filters;
  std::map<std::string, const Clause*, std::less<>> tools;
  StatedLimits limits;
};

// An entry under the file's `tools`, as far as roles are concerned.
struct ToolDeclaration {
  std::string name;
  std::optional<ObjectName> function;
};
using ToolDeclarations = std::map<std::string, ToolDeclaration, std::less<>>;  // By name in lower case.

bool is_built_in_tool(std::string_view name);

// Both throw ConfigError.
ToolDeclarations read_tool_declarations(const Setting& root);
Role read_role(const Setting& setting, const ToolDeclarations& declared);

}  // namespace sluice::policy
