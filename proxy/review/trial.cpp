#include "proxy/review/trial.h"

#include <algorithm>
#include <array>
#include <set>

#include "policy/name_set.h"
#include "policy/role.h"
#include "proxy/gateway/judgement.h"

namespace sluice::proxy::review {
namespace {

using policy::Access;
using policy::CatalogFacts;
using policy::ObjectName;
using policy::Rule;

void refuse(Trial& trial, Rule rule, std::string reason, const policy::Clause* clause) {
  trial.verdict = Verdict::deny;
  trial.rule = policy::id_of(rule);
  trial.reason = std::move(reason);
  trial.clause = clause;
}

void try_rights(const Step& step, const Access& access, Trial& trial) {
  for (const std::vector<std::string>& choices : step.tools) {
    if (std::ranges::any_of(choices, [&](const std::string& tool) { return access.may_use_tool(tool); })) continue;
    if (choices.empty()) return refuse(trial, Rule::tool, "The file declares no tool for it.", nullptr);
    return refuse(trial, Rule::tool, "The tool " + choices[0] + " is not available.",
                  access.on_using(choices[0]).clause);
  }
  for (const auto& [catalog, schema] : step.namespaces) {
    const auto sight = schema.empty() ? access.on_seeing(catalog, std::nullopt) : access.on_seeing(catalog, schema);
    if (sight) continue;
    const std::string name = schema.empty() ? catalog : catalog + '.' + schema;
    return refuse(trial, Rule::table, "Nothing in " + name + " may be read.", sight.clause);
  }
  for (const ObjectName& table : step.tables) {
    const policy::Ruling read = access.on_reading(table);
    if (read) continue;
    const policy::Refusal refusal = policy::refuse_table(table);
    return refuse(trial, refusal.rule, refusal.message, read.clause);
  }
  for (const ObjectName& function : step.functions) {
    if (const policy::Ruling call = access.on_calling(function); !call)
      return refuse(trial, Rule::function, "The function " + policy::dotted(function) + " may not be called.",
                    call.clause);
  }
  if (const auto open = step.path.empty() ? policy::Ruling{true} : access.on_opening(step.path); !open)
    return refuse(trial, Rule::file_access, "The path " + step.path + " is not open.", open.clause);
  if (const auto refusal = step.tools_own_rule ? step.tools_own_rule(access) : std::nullopt)
    refuse(trial, refusal->rule, refusal->message, nullptr);
}

// Adds what the decision asks for until it asks for nothing new. Returns what the source does not know.
policy::FactsNeeded gather(const policy::ResolvedRequest& request, const Access& access, const FactSource& source,
                           CatalogFacts& facts) {
  for (;;) {
    const std::size_t known = facts.tables.size() + facts.functions.size();
    policy::FactsNeeded needed = policy::facts_needed(request, access, facts);
    for (const ObjectName& name : needed.tables) source.table(name, facts);
    for (const ObjectName& name : needed.functions) source.function(name, facts);
    if (known == facts.tables.size() + facts.functions.size()) return needed;
  }
}

// The columns whose presence can only help a statement: those that rules name, and those that hide a built-in.
std::vector<policy::ColumnInfo> helpful_columns(const std::vector<std::string>& tables, const Access& access) {
  std::set<std::string> names{"user", "_metadata"};
  for (const std::string& name : tables) {
    const ObjectName table = object_in(name).value_or(ObjectName());
    for (const policy::Mask* mask : access.masks_on(table)) {
      names.insert(mask->column);
      names.insert(mask->expression.columns.begin(), mask->expression.columns.end());
    }
    for (const policy::RowFilter* filter : access.filters_on(table))
      names.insert(filter->condition.columns.begin(), filter->condition.columns.end());
  }
  std::vector<policy::ColumnInfo> columns;
  for (const std::string& name : names) columns.push_back({.name = name, .type = "STRING"});
  return columns;
}

// Fills each gap in the statement's favour: with a plain table that has `columns`, or a function that reads nothing.
FactSource at_best(const FactSource& source, std::vector<policy::ColumnInfo> columns) {
  return {.table =
              [&source, columns = std::move(columns)](const ObjectName& name, CatalogFacts& facts) {
                source.table(name, facts);
                const auto [known, is_new] = facts.tables.try_emplace(name);
                if (!is_new && (!known->second || !known->second->columns.empty())) return;
                policy::TableInfo table = is_new ? policy::TableInfo{.name = name, .kind = "MANAGED"} : *known->second;
                table.columns = columns;
                known->second = std::make_shared<const policy::TableInfo>(std::move(table));
              },
          .function =
              [&source](const ObjectName& name, CatalogFacts& facts) {
                source.function(name, facts);
                facts.functions.emplace(name,
                                        std::make_shared<const policy::FunctionInfo>(name, policy::Dependencies()));
              }};
}

std::string describe_gaps(const policy::FactsNeeded& unknown, const std::vector<ObjectName>& without_columns) {
  std::vector<std::string> gaps;
  for (const ObjectName& name : unknown.tables) gaps.push_back("whether " + policy::dotted(name) + " is a view");
  for (const ObjectName& name : unknown.functions) gaps.push_back("what " + policy::dotted(name) + " reads");
  for (const ObjectName& name : without_columns) gaps.push_back("which columns " + policy::dotted(name) + " has");
  return "It is not known " + joined(gaps) + '.';
}

// A statement that the known facts do not allow is tried again with every gap filled in its favour. If that is refused
// too, the refusal is sure. If not, the gaps decide.
void try_statement(const Step& step, const Access& access, const FactSource& source, Trial& trial) {
  const Access noting = access.noting(trial.reliances);
  CatalogFacts facts;
  policy::FactsNeeded unknown;
  const auto decide = [&](const FactSource& from) {
    facts = {};
    auto request = policy::resolve(*step.statement, noting);
    unknown = gather(request, noting, from, facts);
    policy::Decision decision = policy::authorize(std::move(request), noting, &facts);
    require_right_to_sql(decision, noting, step.is_callers_sql ? Author::caller : Author::tool);
    return decision;
  };
  policy::Decision decision = decide(source);
  trial.tables = decision.tables;
  if (decision.verdict) return;

  std::vector<ObjectName> without_columns;
  for (const auto& [name, table] : facts.tables) {
    const bool is_named = std::ranges::binary_search(trial.tables, policy::dotted(name));
    if (is_named && table && table->columns.empty()) without_columns.push_back(name);
  }
  // Those are sure to matter, and the others seldom do.
  const auto is_protected = [&](const ObjectName& table) { return access.is_protected(table); };
  if (std::ranges::any_of(without_columns, is_protected)) std::erase_if(without_columns, std::not_fn(is_protected));
  if (!unknown.empty() || !without_columns.empty()) {
    trial.reason = describe_gaps(unknown, without_columns);
    trial.lacking = unknown;
    trial.lacking.tables.insert(trial.lacking.tables.end(), without_columns.begin(), without_columns.end());
    decision = decide(at_best(source, helpful_columns(trial.tables, access)));
  }
  if (decision.verdict) {
    trial.verdict = Verdict::undetermined;
  } else {
    refuse(trial, decision.verdict.error().rule, decision.verdict.error().message, decision.refused_by);
  }
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  return std::to_array<std::string_view>({"allow", "deny", "undetermined"}).at(static_cast<std::size_t>(verdict));
}

Trial try_step(const Step& step, const Access& access, const FactSource& facts) {
  Trial trial;
  for (const ObjectName& table : step.tables) trial.tables.push_back(policy::dotted(table));
  try_rights(step, access.noting(trial.reliances), trial);
  if (trial.verdict == Verdict::allow && step.statement) try_statement(step, access, facts, trial);
  if (trial.verdict == Verdict::deny) trial.reliances.clear();
  std::ranges::sort(trial.reliances);
  trial.reliances.erase(std::ranges::unique(trial.reliances).begin(), trial.reliances.end());
  return trial;
}

std::optional<ObjectName> object_in(std::string_view dotted_name) {
  auto parts = policy::split_name(dotted_name);
  if (!parts || parts->size() != 3) return std::nullopt;
  return ObjectName{std::move((*parts)[0]), std::move((*parts)[1]), std::move((*parts)[2])};
}

std::vector<std::string_view> rule_ids() {
  std::vector<std::string_view> ids;
  for (int rule = 0; rule <= static_cast<int>(Rule::unsupported); ++rule)
    ids.push_back(policy::id_of(static_cast<Rule>(rule)));
  return ids;
}

std::string joined(const std::vector<std::string>& texts) {
  std::string list;
  for (const std::string& text : texts) list.append(&text == texts.data() ? "" : ", ").append(text);
  return list;
}

}  // namespace sluice::proxy::review
