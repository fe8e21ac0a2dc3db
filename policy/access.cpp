#include "policy/access.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <tuple>

#include "grammar/text.h"
#include "policy/builtins.h"
#include "policy/paths.h"
#include "policy/role.h"

namespace sluice::policy {
namespace {

using Roles = std::vector<std::shared_ptr<const Role>>;

template <typename Test>
bool any_role(const Roles& roles, Test test) {
  return std::ranges::any_of(roles, [&](const auto& role) { return test(*role); });
}

template <typename T>
T strictness(T limit) {
  return limit;
}
// The lowest rate, and of equal rates the shortest window. Unlimited is the largest.
std::tuple<bool, double, std::chrono::seconds> strictness(std::optional<Quota> quota) {
  if (!quota) return {true, 0, {}};
  return {false, static_cast<double>(quota->amount) / static_cast<double>(quota->window.count()), quota->window};
}

template <typename T>
void take_smallest(T& limit, const Roles& roles, std::optional<T> StatedLimits::* field) {
  bool is_stated = false;
  for (const auto& role : roles) {
    const std::optional<T>& stated = role->limits.*field;
    if (stated.has_value() && (!std::exchange(is_stated, true) || strictness(*stated) < strictness(limit)))
      limit = *stated;
  }
}

template <typename Rule, typename Key>
std::vector<const Rule*> rules_on(const ObjectName& table, const Roles& roles,
                                  std::multimap<ObjectName, Rule> Role::* rules, Key key) {
  std::vector<const Rule*> found;
  for (const auto& role : roles) {
    if (((*role).*rules).empty()) continue;
    const auto [first, last] = ((*role).*rules).equal_range(comparable(table));
    for (const auto& entry : std::ranges::subrange(first, last)) found.push_back(&entry.second);
  }
  std::ranges::sort(found, {}, key);
  found.erase(std::ranges::unique(found, {}, key).begin(), found.end());
  return found;
}

}  // namespace

std::string_view name_of(MaskKind kind) {
  constexpr auto names = std::to_array<std::string_view>({"deny", "redact", "hash", "last4", "expression"});
  return names[static_cast<std::size_t>(kind)];
}

Access::Access(std::string principal, Roles roles, Attributes attributes)
    : principal_(std::move(principal)), roles_(std::move(roles)), attributes_(std::move(attributes)) {
  take_smallest(limits_.statements, roles_, &StatedLimits::statements);
  take_smallest(limits_.rows, roles_, &StatedLimits::rows);
  take_smallest(limits_.bytes, roles_, &StatedLimits::bytes);
  take_smallest(limits_.time, roles_, &StatedLimits::time);
  take_smallest(limits_.concurrent, roles_, &StatedLimits::concurrent);
  take_smallest(limits_.calls, roles_, &StatedLimits::calls);
  take_smallest(limits_.row_budget, roles_, &StatedLimits::row_budget);
  take_smallest(limits_.byte_budget, roles_, &StatedLimits::byte_budget);
}

std::vector<std::string> Access::role_names() const {
  std::vector<std::string> names;
  for (const auto& role : roles_) names.push_back(role->name);
  std::ranges::sort(names);
  return names;
}

bool Access::denies(const ObjectName& table) const {
  return any_role(roles_, [name = comparable(table)](const Role& role) { return role.denied_tables.contains(name); });
}

bool Access::may_read(const ObjectName& table) const {
  if (denies(table)) return false;
  if (is_system(table.catalog, table.schema)) {
    return any_role(roles_, [&](const Role& role) { return role.system_tables.contains(table); });
  }
  return any_role(roles_, [&](const Role& role) { return role.allowed_tables.contains(table); });
}

bool Access::may_write(const ObjectName& table) const {
  return !denies(table) && !is_system(table.catalog, table.schema) && !is_protected(table) &&
         any_role(roles_, [&](const Role& role) { return role.writable_tables.contains(table); });
}

bool Access::may_write_anything() const {
  return any_role(roles_, [](const Role& role) { return !role.writable_tables.empty(); });
}

bool Access::may_see(std::string_view catalog, std::optional<std::string_view> schema) const {
  const ObjectName folded = comparable({std::string(catalog), std::string(schema.value_or("*")), "*"});
  if (any_role(roles_, [&](const Role& role) { return role.denied_tables.contains(folded); })) {
    return false;
  }
  const bool system = is_system(catalog, schema.value_or(""));
  return any_role(roles_, [&](const Role& role) {
    if ((system || !schema) && role.system_tables.touches(catalog, schema)) return true;
    return !system && role.allowed_tables.touches(catalog, schema);
  });
}

bool Access::may_see_catalog(std::string_view catalog) const { return may_see(catalog, std::nullopt); }
bool Access::may_see_schema(std::string_view catalog, std::string_view schema) const {
  return may_see(catalog, schema);
}

bool Access::may_read_history() const {
  return any_role(roles_, [](const Role& role) { return role.history; });
}

bool Access::may_call_builtin(std::string_view name) const {
  // The first four kinds are open; the judge bounds what their arguments name.
  const auto kind = find_builtin(name);
  const bool is_open = kind && *kind <= Builtin::path;
  if (is_open && !any_role(roles_, [](const Role& role) { return !role.denied_functions.empty(); })) return true;
  const ObjectName function{"system", "builtin", std::string(name)};
  return is_open ? !denies_function(function) : may_call(function);
}

bool Access::denies_function(const ObjectName& function) const {
  return any_role(roles_,
                  [name = comparable(function)](const Role& role) { return role.denied_functions.contains(name); });
}

bool Access::may_call(const ObjectName& function) const {
  return !denies_function(function) &&
         any_role(roles_, [&](const Role& role) { return role.allowed_functions.contains(function); });
}

bool Access::trusts(const ObjectName& view_or_function) const {
  return any_role(roles_, [&](const Role& role) { return role.trusted.contains(view_or_function); });
}

bool Access::may_use_tool(std::string_view tool) const {
  return any_role(roles_, [&](const Role& role) { return role.tools.contains(tool); });
}

std::optional<std::string> Access::open_path(std::string_view path) const {
  auto normal = normal_path(path);
  const auto covers = [&](const std::string& prefix) { return lies_under(*normal, prefix); };
  const auto opens = [&](const Role& role) { return std::ranges::any_of(role.path_prefixes, covers); };
  return normal && any_role(roles_, opens) ? normal : std::nullopt;
}

std::vector<std::string> Access::path_prefixes() const {
  std::vector<std::string> prefixes;
  for (const auto& role : roles_)
    prefixes.insert(prefixes.end(), role->path_prefixes.begin(), role->path_prefixes.end());
  std::ranges::sort(prefixes);
  return prefixes;
}

std::vector<const Mask*> Access::masks_on(const ObjectName& table) const {
  const auto key = [](const Mask* mask) { return std::tie(mask->column, mask->kind, mask->expression.text); };
  return rules_on(table, roles_, &Role::masks, key);
}

std::vector<const RowFilter*> Access::filters_on(const ObjectName& table) const {
  return rules_on(table, roles_, &Role::filters,
                  [](const RowFilter* filter) { return std::tie(filter->condition.text); });
}

bool Access::is_protected(const ObjectName& table) const {
  return !masks_on(table).empty() || !filters_on(table).empty();
}

std::optional<MaskKind> Access::mask_of(const ObjectName& table, std::string_view column) const {
  const std::string name = sql::fold_case(column);
  std::optional<MaskKind> kind;
  for (const Mask* mask : masks_on(table)) {
    if (sql::fold_case(mask->column) != name) continue;
    // Of two different masks, only NULL is sure to show no more than either.
    const bool is_denied = kind == MaskKind::deny || mask->kind == MaskKind::deny;
    kind = is_denied ? MaskKind::deny : kind ? MaskKind::redact : mask->kind;
  }
  return kind;
}

}  // namespace sluice::policy
