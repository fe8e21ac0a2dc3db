#include "proxy/databricks/dependencies.h"

#include <algorithm>
#include <ranges>

#include "grammar/parse.h"
#include "grammar/text.h"
#include "policy/builtins.h"
#include "policy/reach.h"

namespace sluice::proxy::databricks {
namespace {

// As in delta.`s3://lake/hr`. No table's name has a slash.
bool is_path(const policy::TableUse& table) {
  return table.name != nullptr &&
         std::ranges::any_of(table.name->parts, [](const std::string& part) { return part.contains('/'); });
}

bool reads_files(const policy::FunctionUse& function) {
  if (function.name == nullptr || function.name->parts.size() != 1) return false;
  const auto kind = policy::find_builtin(sql::lower_case(function.name->parts.front()));
  return kind == policy::Builtin::path || kind == policy::Builtin::storage;
}

bool names_a_path(const std::string& definition) {
  // In parentheses, a query and an expression parse alike.
  auto script = sql::parse("SELECT (" + definition + "\n)");
  if (!script) return false;
  const policy::Reach reach = policy::reach_of(script->statements.front());
  return std::ranges::any_of(reach.tables, is_path) || std::ranges::any_of(reach.functions, reads_files);
}

bool is_pure(const policy::FunctionUse& function) {
  if (function.name == nullptr) return true;
  const std::vector<std::string>& parts = function.name->parts;
  return parts.size() == 1 && policy::find_builtin(sql::lower_case(parts.front())) == policy::Builtin::pure;
}

}  // namespace

bool reads_nothing(const std::string& definition) {
  auto script = sql::parse("SELECT (" + definition + "\n)");
  if (!script || script->dynamic_name || script->statements.size() > 1) return false;
  const policy::Reach reach = policy::reach_of(script->statements.front());
  return reach.tables.empty() && !reach.script && std::ranges::all_of(reach.functions, is_pure);
}

std::optional<policy::Dependencies> dependencies_of(const json::value& list, const std::string& definition) {
  if (!list.is_object()) return std::nullopt;
  policy::Dependencies dependencies{.reaches_outside = names_a_path(definition)};
  for (const json::value& entry : items(list, "/dependencies")) {
    if (auto table = object_named(text(entry, "/table/table_full_name"))) {
      dependencies.tables.push_back(*std::move(table));
    } else if (auto function = object_named(text(entry, "/function/function_full_name"))) {
      dependencies.functions.push_back(*std::move(function));
    } else {
      dependencies.reaches_outside = true;
    }
  }
  return dependencies;
}

std::optional<policy::ObjectName> object_named(std::string_view full_name) {
  const auto parts = std::ranges::to<std::vector<std::string>>(std::views::split(sql::lower_case(full_name), '.'));
  if (parts.size() != 3) return std::nullopt;
  return policy::ObjectName{parts[0], parts[1], parts[2]};
}

}  // namespace sluice::proxy::databricks
