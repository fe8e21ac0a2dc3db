#include "policy/columns.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "grammar/text.h"
#include "policy/names.h"
#include "policy/role.h"

namespace sluice::policy {
namespace {

using Names = std::set<std::string, std::less<>>;

Names folded(const std::vector<const std::string*>& names) {
  Names result;
  for (const std::string* name : names) result.insert(sql::fold_case(*name));
  return result;
}

std::set<ObjectName> distinct_tables(const Reach& reach) {
  return std::ranges::to<std::set>(reach.tables | std::views::transform(&TableUse::object));
}

// For each denied column, the tables that have it, with the clause.
using DeniedColumns = std::map<std::string, std::map<ObjectName, const Clause*>>;
DeniedColumns denied_columns(const Reach& reach, const Access& access) {
  DeniedColumns denied;
  std::set<ObjectName> seen;
  for (const TableUse& table : reach.tables) {
    if (!access.is_protected(table.object) || !seen.insert(table.object).second) continue;
    for (const Mask* mask : access.masks_on(table.object)) {
      if (mask->kind == MaskKind::deny) denied[sql::fold_case(mask->column)].emplace(table.object, mask->clause);
    }
  }
  return denied;
}

// Denied names that could also mean something else: an alias, or an open column of some table.
Names other_meanings(const Reach& reach, const CatalogFacts* facts, const DeniedColumns& denied) {
  Names open = folded(reach.column_aliases);
  for (const ObjectName& table : distinct_tables(reach)) {
    const TableInfo* info = find_table(facts, table);
    if (info == nullptr) continue;
    for (const ColumnInfo& column : info->columns) {
      const auto found = denied.find(sql::fold_case(column.name));
      if (found != denied.end() && !found->second.contains(table)) open.insert(found->first);
    }
  }
  return open;
}

bool is_metadata_name(std::string_view part) {
  return part.starts_with('_') &&
         sql::fold_case(part.substr(std::min(part.find_first_not_of('_'), part.size()))) == "metadata";
}

}  // namespace

const TableInfo* find_table(const CatalogFacts* facts, const ObjectName& name) {
  if (facts == nullptr) return nullptr;
  const auto found = facts->tables.find(name);
  return found == facts->tables.end() ? nullptr : found->second.get();
}

const ColumnInfo* find_column(const TableInfo& table, std::string_view name) {
  const auto found = std::ranges::find(table.columns, sql::fold_case(name),
                                       [](const ColumnInfo& column) { return sql::fold_case(column.name); });
  return found == table.columns.end() ? nullptr : &*found;
}

std::string exposed_name(const TableUse& table) {
  return table.source != nullptr && table.source->alias ? table.source->alias->name : table.object.name;
}

Finding judge_denied_columns(const Reach& reach, const Access& access, const CatalogFacts* facts) {
  const auto denied = denied_columns(reach, access);
  if (denied.empty()) return {};
  const Names open = other_meanings(reach, facts, denied);
  const Names relations = folded(reach.relation_aliases);
  std::set<std::pair<std::string, ObjectName>> known_as;
  for (const TableUse& table : reach.tables) known_as.emplace(sql::fold_case(exposed_name(table)), table.object);
  for (const ColumnUse& column : reach.columns) {
    // A column follows at most catalog, schema and table; later parts are fields.
    for (std::size_t i = 0; i < std::min<std::size_t>(column.parts.size(), 4) && !column.is_star; ++i) {
      const auto found = denied.find(sql::fold_case(column.parts[i]));
      if (found == denied.end()) continue;
      const std::string qualifier = i == 0 ? "" : sql::fold_case(column.parts[i - 1]);
      const bool is_table = i + 1 < column.parts.size() && relations.contains(found->first);
      const bool can_be_nothing_else =
          !open.contains(found->first) && !is_table && (i == 0 || relations.contains(qualifier));
      const auto named = std::ranges::find_if(
          found->second, [&](const auto& denial) { return known_as.contains({qualifier, denial.first}); });
      const bool is_named = named != found->second.end();
      if (!is_named && !can_be_nothing_else) continue;
      return Violation{Rule::column, column.at, "You may not read the column " + shown(column.parts[i]) + ".",
                       "Leave it out; * and describe_table give the columns that you may read.",
                       (is_named ? named : found->second.begin())->second};
    }
  }
  return {};
}

Finding judge_bare_user(const Reach& reach, const Access& access, const CatalogFacts* facts) {
  const auto bare = std::ranges::find(reach.columns, std::optional(BareWord::user), bare_word);
  if (bare == reach.columns.end()) return {};
  const auto may_have_it = [&](const ObjectName& table) {
    const TableInfo* info = find_table(facts, table);
    return info == nullptr || find_column(*info, "user") != nullptr;
  };
  const auto may_be_field = [](const ColumnUse& use) {
    return use.parts.size() > 1 ? sql::fold_case(use.parts.back()) == "user" : use.is_star && !use.parts.empty();
  };
  if (std::ranges::any_of(distinct_tables(reach), may_have_it) || std::ranges::any_of(reach.columns, may_be_field) ||
      folded(reach.column_aliases).contains("user")) {
    return {};
  }
  const Ruling call = access.on_calling_builtin("user");
  if (call) return {};
  return Violation{Rule::function, bare->at, "No column is called user, and you may not call the function user.",
                   "If it is a column, put its table's name before it.", call.clause};
}

Finding judge_metadata_columns(const Reach& reach, const Access& access, const CatalogFacts* facts) {
  std::set<std::string_view> checked;
  for (const ColumnUse& column : reach.columns) {
    const auto part = std::ranges::find_if(column.parts, is_metadata_name);
    if (part == column.parts.end() || !checked.insert(*part).second) continue;
    // A real column of that name takes the hidden one's place. Under an open path there is nothing to hide.
    const auto hides_nothing = [&](const TableUse& table) {
      const TableInfo* info = find_table(facts, table.object);
      return table.kind == TableUse::Kind::path || (info != nullptr && find_column(*info, *part) != nullptr);
    };
    if (std::ranges::all_of(reach.tables, hides_nothing)) continue;
    const Ruling call = access.on_calling_builtin("input_file_name");
    if (call) continue;
    return Violation{Rule::file_access, column.at, "The hidden column _metadata would show where files are stored.",
                     "Leave it out.", call.clause};
  }
  return {};
}

}  // namespace sluice::policy
