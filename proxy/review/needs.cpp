#include "proxy/review/needs.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "policy/builtins.h"
#include "policy/name_set.h"
#include "policy/role.h"
#include "proxy/review/clauses.h"

namespace sluice::proxy::review {
namespace {

using policy::ObjectName;
using policy::Reliance;

Need as_today(const policy::Clause& clause) { return {clause.key, clause.text, clause.role}; }

// A name with a star in it would be read as a pattern.
Need by_name(std::string_view key, const ObjectName& object, const policy::Clause& clause) {
  std::string name = policy::dotted(object);
  return name.contains('*') ? as_today(clause) : Need{key, std::move(name), clause.role};
}

Need to_read(const ObjectName& table, const policy::Clause& clause) {
  return by_name(policy::is_system(table.catalog, table.schema) ? "system_tables" : "tables.allow", table, clause);
}

// A namespace shows only if something in it is open. So open a name there that today's pattern matches and no table
// has.
Need to_see(const Reliance& sight, const policy::Access& access) {
  const auto fill = [](const std::string& pattern) {
    return std::ranges::to<std::string>(std::views::split(pattern, '*') |
                                        std::views::join_with(std::string_view("listing_only")));
  };
  const ObjectName pattern = pattern_in(*sight.clause);
  const ObjectName name{sight.object.catalog, sight.object.schema.empty() ? fill(pattern.schema) : sight.object.schema,
                        fill(pattern.name)};
  const policy::Ruling read = access.on_reading(name);
  return read ? to_read(name, *read.clause) : as_today(*sight.clause);
}

Need to_open(const std::string& path, const policy::Clause& clause) {
  const std::string folder = path.substr(0, path.rfind('/', path.find('*')) + 1);
  return {"files", path.contains('*') ? folder : path, clause.role};
}

std::optional<Need> need_for(const Reliance& reliance) {
  const ObjectName& object = reliance.object;
  const policy::Clause& clause = *reliance.clause;
  switch (reliance.kind) {
    case Reliance::Kind::read: return to_read(object, clause);
    case Reliance::Kind::write: return by_name("tables.write", object, clause);
    case Reliance::Kind::call:
      if (object.catalog == "system" && object.schema == "builtin" && policy::find_builtin(object.name))
        return Need{"functions.allow", object.name, clause.role};
      return by_name("functions.allow", object, clause);
    // A full name under `trusted` would grant a table and a function too. A pattern grants nothing by itself.
    case Reliance::Kind::trust:
    case Reliance::Kind::history: return as_today(clause);
    case Reliance::Kind::path: return to_open(object.name, clause);
    case Reliance::Kind::tool: return Need{"tools", object.name, clause.role};
    case Reliance::Kind::see:
    case Reliance::Kind::protection: break;
  }
  return std::nullopt;
}

}  // namespace

void Usage::add(const PastStep& past, const Retrial& retrial) {
  std::vector<Reliance> more;
  const policy::Access noting = access_->noting(more);
  // A statement that is slow tomorrow is handed back through these. They open nothing else.
  if (past.step.statement && !std::exchange(has_run_sql_, true)) {
    for (const char* tool : {"poll_sql_result", "cancel_sql"}) noting.on_using(tool);
  }
  if (retrial.hides_names) {
    has_hidden_names_ = true;
    for (const ObjectName& table : std::views::keys(past.facts.tables)) noting.on_reading(table);
    for (const std::string& name : past.tables) {
      if (const auto table = object_in(name); table && noting.on_reading(*table)) noting.on_trusting(*table);
    }
    if (past.step.is_callers_sql && !noting.on_using("run_sql")) noting.on_using("execute_sql_query");
  }
  reliances_.insert(more.begin(), more.end());
  reliances_.insert(retrial.trial.reliances.begin(), retrial.trial.reliances.end());
}

std::set<Need> Usage::needs() const {
  std::set<Need> needs;
  std::set<std::pair<std::string, std::string>> in_sight;
  const auto bring_into_sight = [&](const ObjectName& object) {
    const bool is_new = in_sight.emplace(object.catalog, object.schema).second;
    in_sight.emplace(object.catalog, "");
    return is_new;
  };
  for (const Reliance& reliance : reliances_) {
    if (auto need = need_for(reliance)) needs.insert(*std::move(need));
    if (reliance.kind == Reliance::Kind::read) bring_into_sight(reliance.object);
  }
  // Backwards, a catalog's schemas come before it.
  for (const Reliance& reliance : reliances_ | std::views::reverse) {
    if (reliance.kind == Reliance::Kind::see && bring_into_sight(reliance.object))
      needs.insert(to_see(reliance, *access_));
  }
  if (!has_hidden_names_) return needs;
  constexpr auto not_in_the_record =
      std::to_array<std::string_view>({"files", "history", "functions.allow", "tables.write", "trusted"});
  for (const auto& role : access_->roles()) {
    for (const auto& clause : role->clauses) {
      if (std::ranges::contains(not_in_the_record, clause->key)) needs.insert(as_today(*clause));
    }
  }
  return needs;
}

}  // namespace sluice::proxy::review
