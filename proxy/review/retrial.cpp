#include "proxy/review/retrial.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "proxy/gateway/judgement.h"
#include "proxy/identity/identity_settings.h"
#include "proxy/review/declared_tools.h"
#include "proxy/review/stand_ins.h"

namespace sluice::proxy::review {
namespace {

using policy::Access;
using policy::CatalogFacts;
using policy::ObjectName;

// Who the caller would be.
struct Standing {
  std::shared_ptr<const Access> access;
  std::shared_ptr<const Access> at_best;  // With every attribute that it may have had, if that is more.
  bool is_known = true;
};

// Where the record lacks the groups, a role is taken to come from the same ones as then, if any can still give it.
std::vector<std::string> roles_now(const Claims& claims, const OidcProvider& provider, const policy::Policy& policy) {
  if (!claims.groups.empty()) return provider.roles_for(claims.groups, policy);
  if (!provider.role_map) return provider.roles_for(claims.roles, policy);
  const auto mapped = std::ranges::to<std::vector>(std::views::values(*provider.role_map) | std::views::join);
  std::vector<std::string> roles;
  std::ranges::set_intersection(policy.access_for("", mapped, {})->role_names(), claims.roles,
                                std::back_inserter(roles));
  return roles;
}

Standing standing_at(const OidcProvider& provider, const PastStep& past, const Claims& claims,
                     const policy::Policy& policy) {
  const auto listed = provider.subjects.find(past.principal.substr(provider.name.size() + 1));
  if (listed != provider.subjects.end()) return {listed->second};
  if (claims.roles.empty()) return {.is_known = false};
  const std::vector<std::string> roles = roles_now(claims, provider, policy);
  if (roles.empty()) return {};

  policy::Attributes sure;
  policy::Attributes possible;
  for (const std::string& name : std::views::keys(provider.attribute_claims)) {
    if (std::ranges::contains(claims.attributes, name)) sure[name];
    if (!std::ranges::contains(claims.missing_attributes, name)) possible[name];
  }
  return {policy.access_for(past.principal, roles, sure),
          sure == possible ? nullptr : policy.access_for(past.principal, roles, possible)};
}

Standing standing_of(const PastStep& past, const Settings& settings) {
  for (const OidcProvider& provider : settings.identity->providers) {
    if (past.claims && past.principal.starts_with(provider.name + ':'))
      return standing_at(provider, past, *past.claims, settings.policy);
  }
  return {settings.policy.find(past.principal)};
}

FactSource facts_from(const CatalogFacts& own, const CatalogFacts& more) {
  return {.table =
              [&](const ObjectName& name, CatalogFacts& facts) {
                if (own.tables.contains(name)) facts.tables[name] = own.tables.at(name);
                const auto other = more.tables.find(name);
                if (other == more.tables.end()) return;
                auto& known = facts.tables.insert(*other).first->second;
                if (!known || !known->columns.empty() || !other->second) return;
                auto both = std::make_shared<policy::TableInfo>(*known);
                both->columns = other->second->columns;
                known = std::move(both);
              },
          .function =
              [&](const ObjectName& name, CatalogFacts& facts) {
                for (const CatalogFacts* source : {&own, &more}) {
                  if (source->functions.contains(name)) facts.functions.emplace(name, source->functions.at(name));
                }
              }};
}

Step step_under(const Settings& settings, const PastStep& past) {
  Step step = past.step;
  if (!step.statement) return step;
  policy::Namespace& defaults = step.statement->defaults;
  defaults = completed_namespace(stated_namespace(settings.defaults, past.asked_namespace), defaults);
  if (!past.has_literals) step.statement->sql = with_stand_ins(step.statement->sql);
  return step;
}

// Whether stand-ins for the literals have made another statement of it, or one that no file could allow.
bool is_distorted(const PastStep& past, const Step& step, const Trial& trial) {
  if (past.has_literals || !step.statement || trial.rule == "tool") return false;
  const policy::Namespace& then = past.step.statement->defaults;
  const policy::Namespace& now = step.statement->defaults;
  const bool has_moved = then.catalog != now.catalog || then.schema != now.schema;
  const bool may_be_about_a_literal =
      trial.rule == "parse" || trial.rule == "dynamic_sql" || trial.rule == "file_access";
  return (may_be_about_a_literal && trial.clause == nullptr) || (!has_moved && trial.tables != past.tables);
}

// All that can be said of such a statement comes from the names that its record lists.
Trial try_by_names(const PastStep& past, const Access& access) {
  Step reads;
  for (const std::string& name : past.tables) {
    if (const auto table = past.is_query ? object_in(name) : std::nullopt) reads.tables.push_back(*table);
  }
  reads.tools = past.step.tools;
  Trial trial = try_step(reads, access, {});
  trial.tables = past.tables;
  if (trial.verdict == Verdict::deny) return trial;
  trial.verdict = Verdict::undetermined;
  trial.reason = "It depends on literals, which the record does not keep.";
  return trial;
}

Trial try_as(const Access& access, const PastStep& past, Step step, const FactSource& facts, Retrial& retrial) {
  Trial trial = try_step(step, access, facts);
  // This tool names the columns that the caller may see, and would have left a denied one out.
  if (trial.rule == "column" && past.tool == "profile_table" && trial.tables.size() == 1) {
    step.statement->sql = "SELECT * FROM " + policy::quoted(object_in(trial.tables[0]).value_or(ObjectName()));
    return try_step(step, access, facts);
  }
  retrial.hides_names = is_distorted(past, step, trial);
  return retrial.hides_names ? try_by_names(past, access) : trial;
}

}  // namespace

Retrial retry(PastStep past, const Settings& settings, const CatalogFacts& more_facts) {
  const bool is_whole = fit_to_tools(*settings.tools, past);
  const Standing standing = standing_of(past, settings);
  Retrial retrial{.access = standing.access};
  if (!standing.is_known) {
    retrial.trial = {.verdict = Verdict::undetermined, .reason = "No record says which roles this caller had."};
  } else if (!standing.access) {
    retrial.trial = {Verdict::deny, std::string(unknown_principal), "The file gives this caller no role."};
  } else {
    const Step step = step_under(settings, past);
    const FactSource facts = facts_from(past.facts, more_facts);
    retrial.trial = try_as(*standing.access, past, step, facts, retrial);
    if (retrial.trial.verdict == Verdict::deny && standing.at_best) {
      retrial.access = standing.at_best;
      retrial.trial = try_as(*standing.at_best, past, step, facts, retrial);
      if (retrial.trial.verdict == Verdict::allow) {
        retrial.trial.verdict = Verdict::undetermined;
        retrial.trial.reason = "It is not known whether this caller has an attribute that a rule needs.";
      }
    }
  }
  if (!is_whole) doubt_unfitted(retrial.trial);
  if (retrial.trial.tables.empty()) retrial.trial.tables = past.tables;
  // The very same file needs no guessing.
  if (retrial.trial.verdict == Verdict::undetermined && past.policy_hash == settings.policy_hash) {
    retrial.trial.verdict = past.rule.empty() ? Verdict::allow : Verdict::deny;
    retrial.trial.rule = past.rule;
  }
  return retrial;
}

policy::FactsNeeded Questions::not_yet_asked(policy::FactsNeeded needed) {
  std::erase_if(needed.tables, [&](const ObjectName& name) { return !tables_.insert(name).second; });
  std::erase_if(needed.functions, [&](const ObjectName& name) { return !functions_.insert(name).second; });
  return needed;
}

Change change_in(const PastStep& past, const Trial& trial) {
  if (trial.verdict == Verdict::undetermined) return Change::undetermined;
  if ((trial.verdict == Verdict::allow) == past.rule.empty()) return Change::none;
  return past.rule.empty() ? Change::refused : Change::allowed;
}

std::string_view name_of(Change change) {
  return std::to_array<std::string_view>({"none", "refused", "allowed", "undetermined"})
      .at(static_cast<std::size_t>(change));
}

}  // namespace sluice::proxy::review
