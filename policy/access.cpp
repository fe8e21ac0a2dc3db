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

using Roles = Access::Roles;
using Kind = Reliance::Kind;

template <typename Find>
const Clause* first_in(const Roles& roles, Find find) {
  for (const auto& role : roles) {
    if (const Clause* clause = find(*role)) return clause;
  }
  return nullptr;
}

const Clause* first_in(const Roles& roles, NameSet Role::* set, const ObjectName& name) {
  return first_in(roles, [&](const Role& role) { return (role.*set).find(name); });
}

// For the sets that restrict. Most are empty, which spares folding the name.
const Clause* denial_in(const Roles& roles, NameSet Role::* set, const ObjectName& name) {
  const bool has_none = std::ranges::all_of(roles, [&](const auto& role) { return ((*role).*set).empty(); });
  return has_none ? nullptr : first_in(roles, set, comparable(name));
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

// Returns the clause that states it, if any does.
template <typename T>
const Clause* take_smallest(T& limit, const Roles& roles, Stated<T> StatedLimits::* field) {
  const Clause* smallest = nullptr;
  for (const auto& role : roles) {
    const Stated<T>& stated = role->limits.*field;
    if (stated.clause == nullptr || (smallest != nullptr && strictness(stated.value) >= strictness(limit))) continue;
    limit = stated.value;
    smallest = stated.clause;
  }
  return smallest;
}

template <typename Rule, typename Key>
std::vector<const Rule*> rules_on(const ObjectName& table, const Roles& roles,
                                  std::multimap<ObjectName, Rule> Role::* rules, Key key,
                                  std::vector<Reliance>* reliances) {
  std::vector<const Rule*> found;
  for (const auto& role : roles) {
    if (((*role).*rules).empty()) continue;
    const auto [first, last] = ((*role).*rules).equal_range(comparable(table));
    for (const auto& entry : std::ranges::subrange(first, last)) found.push_back(&entry.second);
  }
  if (reliances != nullptr) {
    for (const Rule* rule : found) reliances->push_back({Kind::protection, table, rule->clause});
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

Access::Access(std::string principal, Roles roles, Attributes attributes, Origin origin)
    : principal_(std::move(principal)),
      roles_(std::move(roles)),
      attributes_(std::move(attributes)),
      groups_(std::move(origin.groups)),
      roles_clause_(std::make_shared<const Clause>(Clause{.line = origin.line, .key = "roles", .text = principal_})) {
  limit_clauses_ = {take_smallest(limits_.statements, roles_, &StatedLimits::statements),
                    take_smallest(limits_.rows, roles_, &StatedLimits::rows),
                    take_smallest(limits_.bytes, roles_, &StatedLimits::bytes),
                    take_smallest(limits_.time, roles_, &StatedLimits::time),
                    take_smallest(limits_.concurrent, roles_, &StatedLimits::concurrent),
                    take_smallest(limits_.calls, roles_, &StatedLimits::calls),
                    take_smallest(limits_.row_budget, roles_, &StatedLimits::row_budget),
                    take_smallest(limits_.byte_budget, roles_, &StatedLimits::byte_budget)};
  std::erase(limit_clauses_, nullptr);
}

Access Access::noting(std::vector<Reliance>& reliances) const {
  Access copy = *this;
  copy.reliances_ = &reliances;
  return copy;
}

std::vector<std::string> Access::role_names() const {
  std::vector<std::string> names;
  for (const auto& role : roles_) names.push_back(role->name);
  std::ranges::sort(names);
  return names;
}

const Clause* Access::limit_clause(std::string_view key) const {
  const auto found = std::ranges::find(limit_clauses_, key, &Clause::key);
  return found != limit_clauses_.end() ? *found : nullptr;
}

// Without a clause the answer is no, and it is the principal's choice of roles that decided.
Ruling Access::granted_by(const Clause* clause, Kind kind, const ObjectName& object) const {
  if (clause == nullptr) return {false, roles_clause_.get()};
  if (reliances_ != nullptr) reliances_->push_back({kind, object, clause});
  return {true, clause};
}

bool Access::denies(const ObjectName& table) const { return denial_in(roles_, &Role::denied_tables, table) != nullptr; }

Ruling Access::on_reading(const ObjectName& table) const {
  if (const Clause* denial = denial_in(roles_, &Role::denied_tables, table)) return {false, denial};
  const auto set = is_system(table.catalog, table.schema) ? &Role::system_tables : &Role::allowed_tables;
  return granted_by(first_in(roles_, set, table), Kind::read, table);
}

Ruling Access::on_writing(const ObjectName& table) const {
  if (is_system(table.catalog, table.schema)) return {};
  if (const Clause* denial = denial_in(roles_, &Role::denied_tables, table)) return {false, denial};
  const Clause* grant = first_in(roles_, &Role::writable_tables, table);
  if (const Clause* protection = grant != nullptr ? protection_of(table) : nullptr) return {false, protection};
  return granted_by(grant, Kind::write, table);
}

bool Access::may_write_anything() const {
  return std::ranges::any_of(roles_, [](const auto& role) { return !role->writable_tables.empty(); });
}

Ruling Access::on_seeing(std::string_view catalog, std::optional<std::string_view> schema) const {
  const ObjectName all{std::string(catalog), std::string(schema.value_or("*")), "*"};
  if (const Clause* denial = denial_in(roles_, &Role::denied_tables, all)) return {false, denial};
  const bool system = is_system(catalog, schema.value_or(""));
  const Clause* grant = first_in(roles_, [&](const Role& role) {
    const Clause* plain = system ? nullptr : role.allowed_tables.find_within(catalog, schema);
    return plain == nullptr && (system || !schema) ? role.system_tables.find_within(catalog, schema) : plain;
  });
  return granted_by(grant, Kind::see, {all.catalog, std::string(schema.value_or("")), ""});
}

Ruling Access::on_history() const {
  return granted_by(first_in(roles_, [](const Role& role) { return role.history; }), Kind::history, {});
}

Ruling Access::on_calling_builtin(std::string_view name) const {
  // The first four kinds are open; the judge bounds what their arguments name.
  const auto kind = find_builtin(name);
  const ObjectName function{"system", "builtin", std::string(name)};
  if (!kind || *kind > Builtin::path) return on_calling(function);
  const Clause* denial = denial_in(roles_, &Role::denied_functions, function);
  return {denial == nullptr, denial};
}

Ruling Access::on_calling(const ObjectName& function) const {
  if (const Clause* denial = denial_in(roles_, &Role::denied_functions, function)) return {false, denial};
  return granted_by(first_in(roles_, &Role::allowed_functions, function), Kind::call, function);
}

Ruling Access::on_trusting(const ObjectName& view_or_function) const {
  return granted_by(first_in(roles_, &Role::trusted, view_or_function), Kind::trust, view_or_function);
}

Ruling Access::on_using(std::string_view tool) const {
  const Clause* grant = first_in(roles_, [&](const Role& role) {
    const auto found = role.tools.find(tool);
    return found != role.tools.end() ? found->second : nullptr;
  });
  return granted_by(grant, Kind::tool, {.name = std::string(tool)});
}

Ruling Access::on_opening(std::string_view path) const {
  const auto normal = normal_path(path);
  if (!normal) return {};
  const Clause* grant = first_in(roles_, [&](const Role& role) -> const Clause* {
    for (const auto& [prefix, clause] : role.path_prefixes) {
      if (lies_under(*normal, prefix)) return clause;
    }
    return nullptr;
  });
  return granted_by(grant, Kind::path, {.name = *normal});
}

std::optional<std::string> Access::open_path(std::string_view path) const {
  return on_opening(path) ? normal_path(path) : std::nullopt;
}

std::vector<std::string> Access::path_prefixes() const {
  std::vector<std::string> prefixes;
  for (const auto& role : roles_)
    std::ranges::copy(std::views::keys(role->path_prefixes), std::back_inserter(prefixes));
  std::ranges::sort(prefixes);
  return prefixes;
}

std::vector<const Mask*> Access::masks_on(const ObjectName& table) const {
  const auto key = [](const Mask* mask) { return std::tie(mask->column, mask->kind, mask->expression.text); };
  return rules_on(table, roles_, &Role::masks, key, reliances_);
}

std::vector<const RowFilter*> Access::filters_on(const ObjectName& table) const {
  return rules_on(
      table, roles_, &Role::filters, [](const RowFilter* filter) { return std::tie(filter->condition.text); },
      reliances_);
}

const Clause* Access::protection_of(const ObjectName& table) const {
  return first_in(roles_, [&](const Role& role) -> const Clause* {
    if (role.masks.empty() && role.filters.empty()) return nullptr;
    const ObjectName name = comparable(table);
    if (role.filters.contains(name)) return role.filters.lower_bound(name)->second.clause;
    return role.masks.contains(name) ? role.masks.lower_bound(name)->second.clause : nullptr;
  });
}

std::optional<MaskKind> Access::mask_of(const ObjectName& table, std::string_view column) const {
  const Mask* first = nullptr;
  std::optional<MaskKind> kind;
  for (const auto& role : roles_) {
    if (role->masks.empty()) continue;
    const auto [begin, end] = role->masks_by_column.equal_range({comparable(table), sql::fold_case(column)});
    for (const Mask* mask : std::ranges::subrange(begin, end) | std::views::values) {
      if (reliances_ != nullptr) reliances_->push_back({Kind::protection, table, mask->clause});
      if (mask->kind == MaskKind::deny) return MaskKind::deny;
      if (first == nullptr) first = mask;
      // Of two different masks, only NULL is sure to show no more than either.
      const bool differs = mask->kind != first->kind || mask->expression.text != first->expression.text;
      kind = differs ? MaskKind::redact : kind.value_or(mask->kind);
    }
  }
  return kind;
}

}  // namespace sluice::policy
