// Policies and decisions for tests.
#pragma once

#include <string>

#include "policy/decision.h"
#include "policy/policy.h"

namespace sluice::testing {

inline policy::Policy policy_of(const std::string& yaml) {
  const auto root = policy::Setting::parse(yaml, "test.yaml");
  root.find("warehouse").transform(&policy::Setting::entries);
  policy::Policy policy = policy::Policy::read(root);
  root.reject_unknown_keys();
  return policy;
}

// With a catalog it fetches facts as the gateway does; without one it judges by the text alone.
inline policy::Decision decide(const std::string& sql, const policy::Access& access,
                               const policy::CatalogFacts* catalog = nullptr,
                               const std::vector<policy::Parameter>& parameters = {}) {
  auto request = policy::resolve({sql, parameters, {"main", "sales"}, "key"}, access);
  policy::CatalogFacts facts;
  const auto copy = [](const auto& names, const auto& from, auto& to) {
    for (const auto& name : names) to[name] = from.contains(name) ? from.at(name) : nullptr;
  };
  while (catalog != nullptr) {
    const policy::FactsNeeded needed = policy::facts_needed(request, access, facts);
    if (needed.empty()) break;
    copy(needed.tables, catalog->tables, facts.tables);
    copy(needed.functions, catalog->functions, facts.functions);
  }
  return policy::authorize(std::move(request), access, catalog != nullptr ? &facts : nullptr);
}

// The rule's id, or "allow".
inline std::string verdict_of(const policy::Decision& decision) {
  return decision.verdict ? "allow" : std::string(policy::id_of(decision.verdict.error().rule));
}

}  // namespace sluice::testing
