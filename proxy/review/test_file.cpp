#include "proxy/review/test_file.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "grammar/text.h"
#include "policy/columns.h"
#include "policy/role.h"
#include "proxy/gateway/judgement.h"
#include "proxy/plain_text.h"
#include "proxy/review/clauses.h"
#include "proxy/review/declared_tools.h"
#include "proxy/review/test_facts.h"
#include "proxy/tools/declared.h"

namespace sluice::proxy::review {
namespace {

using policy::Access;
using policy::Setting;
using Texts = std::set<std::string>;

struct Expectation {
  Verdict verdict = Verdict::allow;
  std::string rule;
  std::optional<Texts> tables, masks, filters;
};

struct Test {
  std::string name;
  int line = 0;
  std::shared_ptr<const Access> access;
  Step step;
  bool is_whole = true;  // As `fit_to_tools` says.
  Expectation expected;
};

std::string text_under(const Setting& test, std::string_view key) {
  return test.find(key).transform([](const Setting& value) { return value.text(); }).value_or("");
}

std::shared_ptr<const Access> read_actor(const Setting& test, const std::optional<Setting>& usual,
                                         const policy::Policy& policy) {
  const auto principal = test.find("principal");
  const auto roles = test.find("roles");
  policy::Attributes attributes;
  for (const Setting& entry : test.entries_of("attributes")) {
    if (!roles) entry.fail("`attributes` go with `roles`; a principal has those of the policy");
    attributes[sql::lower_case(entry.key())] = entry.text();
  }
  if (roles) {
    if (principal) roles->fail("give either `principal` or `roles`, not both");
    std::vector<std::string> names;
    for (const Setting& role : roles->items()) {
      if (!policy.has_role(names.emplace_back(role.text()))) role.fail("the policy has no role `" + role.text() + "`");
    }
    return policy.access_for('[' + joined(names) + ']', names, std::move(attributes));
  }
  const auto named = principal ? principal : usual;
  auto access = named ? policy.find(named->text()) : policy.default_principal();
  if (access) return access;
  if (named) named->fail("the policy has no principal `" + named->text() + "`");
  test.fail("say who is acting, with `principal` or `roles`");
}

// Puts what is declared of the index where a record would have it.
void describe_search(const Retriever& retriever, const FactSource& source, PastStep& call) {
  call.index = policy::dotted(retriever.index);
  policy::CatalogFacts facts;
  source.table(retriever.index, facts);
  const policy::TableInfo* index = policy::find_table(&facts, retriever.index);
  if (index == nullptr || index->kind != index_kind) return;
  const bool is_copy = index->dependencies && !index->dependencies->tables.empty();
  call.tables = {policy::dotted(is_copy ? index->dependencies->tables.front() : retriever.index)};
  for (const policy::ColumnInfo& column : index->columns) call.searched_columns.push_back(column.name);
}

void read_step(const Setting& setting, const Settings& settings, const FactSource& facts, Test& test) {
  PastStep call{.tool = text_under(setting, "tool"), .step = {.path = text_under(setting, "path")}};
  auto sql = setting.find("sql").transform([](const Setting& value) { return value.text(); });
  if (const auto tool = setting.find("tool")) {
    const auto declared = settings.tools->by_name.find(call.tool);
    const bool is_declared = declared != settings.tools->by_name.end();
    // A misspelt tool would be refused, and pass a test that expects that.
    if (!is_declared && !policy::is_built_in_tool(call.tool)) tool->fail("there is no tool `" + call.tool + "`");
    // The right to the tool is all that its SQL needs.
    call.step.tools = {{call.tool}};
    call.step.is_callers_sql = false;
    if (is_declared && !sql) sql = sql_of(declared->second);
    if (const auto* retriever = is_declared ? std::get_if<Retriever>(&declared->second.source) : nullptr)
      describe_search(*retriever, facts, call);
  }
  test.is_whole = fit_to_tools(*settings.tools, call);
  test.step = std::move(call.step);
  if (sql) test.step.statement = {*sql, {}, completed_namespace(settings.defaults, {"main", "default"}), "unused"};
}

Texts table_names_in(const Setting& list) {
  Texts names;
  for (const Setting& item : list.items()) names.insert(policy::dotted(full_name_in(item, item.text())));
  return names;
}

std::string mask_text(const policy::ObjectName& table, std::string_view column, policy::MaskKind kind) {
  return policy::dotted(table) + '.' + sql::lower_case(column) + ": " + std::string(policy::name_of(kind));
}

Texts masks_in(const Setting& tables) {
  Texts masks;
  for (const Setting& table : tables.entries()) {
    for (const Setting& column : table.entries()) {
      const std::size_t kind = column.one_of({"deny", "redact", "hash", "last4", "expression"});
      masks.insert(mask_text(full_name_in(table, table.key()), column.key(), static_cast<policy::MaskKind>(kind)));
    }
  }
  return masks;
}

// Absent if the test expects nothing.
std::optional<Expectation> read_expectation(const Setting& test) {
  const auto verdict = test.find("verdict");
  const auto rule = test.find("rule");
  Expectation expected{.verdict = rule ? Verdict::deny : Verdict::allow,
                       .tables = test.find("tables").transform(table_names_in),
                       .masks = test.find("masks").transform(masks_in),
                       .filters = test.find("filters").transform(table_names_in)};
  if (verdict) expected.verdict = static_cast<Verdict>(verdict->one_of({"allow", "deny"}));
  if (rule) {
    const std::vector<std::string_view> ids = rule_ids();
    expected.rule = ids[rule->one_of(ids)];
    if (expected.verdict == Verdict::allow) rule->fail("only a refusal has a rule");
  }
  if (expected.verdict == Verdict::deny && (expected.masks || expected.filters))
    test.fail("a refusal has no `masks` or `filters`");
  if (!verdict && !rule && !expected.tables && !expected.masks && !expected.filters) return std::nullopt;
  return expected;
}

Test read_test(const Setting& setting, const std::optional<Setting>& usual_principal, const Settings& settings,
               const FactSource& facts) {
  Test test{.name = text_under(setting, "name"), .line = setting.line()};
  read_step(setting, settings, facts, test);
  const auto expected = read_expectation(setting);
  // First, since a misspelt key is the likeliest cause of what is missing.
  for (const char* key : {"principal", "roles"}) setting.find(key);
  setting.entries_of("attributes");
  setting.reject_unknown_keys();
  // Taken as absent, `masks:` would check nothing where no masks were meant.
  for (const Setting& entry : setting.entries()) {
    if (!setting.find(entry.key())) entry.fail("a value is missing; for none, write [] or {}");
  }

  test.access = read_actor(setting, usual_principal, settings.policy);
  std::string subject;
  for (const char* key : {"tool", "path", "sql"}) {
    if (const auto value = setting.find(key)) subject = value->text();
  }
  if (subject.empty()) setting.fail("say what is asked for, with `sql`, `tool` or `path`");
  if (!expected) setting.fail("say what is expected, with `verdict`, `rule`, `tables`, `masks` or `filters`");
  test.expected = *expected;
  if (test.name.empty()) test.name = test.access->principal() + ": " + std::string(first_bytes(subject, 200));
  return test;
}

std::string verdict_text(Verdict verdict, const std::string& rule) {
  return std::string(name_of(verdict)) + (rule.empty() ? "" : " (" + rule + ')');
}

std::vector<std::string> check_verdict(const Expectation& expected, const Trial& trial, const std::string& file) {
  // Every policy refuses a typing error, so such a test could never fail.
  if (expected.verdict == Verdict::deny && expected.rule.empty() && trial.rule == "parse")
    return {"the SQL does not parse, so no policy is tested; if that is meant, write `rule: parse`", trial.reason};
  if (trial.verdict == expected.verdict && (expected.rule.empty() || expected.rule == trial.rule)) return {};
  std::vector<std::string> lines{"expected " + verdict_text(expected.verdict, expected.rule) + ", but got " +
                                 verdict_text(trial.verdict, trial.rule)};
  if (trial.verdict == Verdict::undetermined) {
    lines.push_back(trial.reason + " Declare it under `facts`.");
  } else if (trial.verdict == Verdict::deny) {
    lines.push_back(trial.reason);
    if (trial.clause != nullptr) lines.push_back(cite(*trial.clause, file));
  } else {
    for (const policy::Clause* clause : clauses_of(trial.reliances)) lines.push_back(cite(*clause, file));
  }
  return lines;
}

std::vector<std::string> check_effects(const Expectation& expected, const Trial& trial, const Access& access) {
  Texts masks;
  Texts filters;
  for (const std::string& name : trial.tables) {
    const policy::ObjectName table = object_in(name).value_or(policy::ObjectName());
    for (const policy::Mask* mask : access.masks_on(table))
      masks.insert(mask_text(table, mask->column, *access.mask_of(table, mask->column)));
    if (!access.filters_on(table).empty()) filters.insert(name);
  }
  std::vector<std::string> lines;
  const auto compare = [&](const std::string& what, const std::optional<Texts>& wanted, const Texts& found) {
    if (!wanted || *wanted == found) return;
    lines.push_back("expected " + what + " [" + joined({wanted->begin(), wanted->end()}) + "], but got [" +
                    joined({found.begin(), found.end()}) + ']');
  };
  compare("the tables", expected.tables, {trial.tables.begin(), trial.tables.end()});
  compare("the masks", expected.masks, masks);
  compare("row filters on", expected.filters, filters);
  return lines;
}

// The other limits bound results and rates, which no verdict on a text can show.
bool can_be_exercised(const policy::Clause& clause) {
  return !clause.is_default && (!clause.key.starts_with("limits.") || clause.key == "limits.statements");
}

}  // namespace

std::optional<Setting> policy_named_in(const Setting& root) {
  return root.is_mapping() ? root.find("policy") : std::nullopt;
}

TestRun run_tests(const Setting& root, const Settings& settings) {
  if (root.is_text()) root.fail("expected a list of tests, or `tests:` and the list");
  const bool has_sections = root.is_mapping();
  if (const auto version = has_sections ? root.find("version") : std::nullopt; version && version->text() != "1")
    version->fail("this Sluice reads version 1, not `" + version->text() + "`");
  const std::optional<Setting> usual_principal = has_sections ? root.find("principal") : std::nullopt;
  const FactSource facts = read_test_facts(has_sections ? root.entries_of("facts") : std::vector<Setting>());
  const Setting list = has_sections ? root.at("tests") : root;
  if (list.items().empty()) list.fail("there are no tests");

  TestRun run;
  std::set<const policy::Clause*> exercised;
  for (const Setting& item : list.items()) {
    const Test test = read_test(item, usual_principal, settings, facts);
    Trial trial = try_step(test.step, *test.access, facts);
    if (!test.is_whole) doubt_unfitted(trial);
    std::vector<std::string> failure = check_verdict(test.expected, trial, settings.file);
    if (failure.empty()) failure = check_effects(test.expected, trial, *test.access);
    if (failure.empty()) {
      exercised.insert(trial.clause);
      for (const policy::Reliance& reliance : trial.reliances) exercised.insert(reliance.clause);
    }
    run.results.push_back({test.name, test.line, std::move(failure)});
  }
  root.reject_unknown_keys();

  for (const auto& role : std::views::values(settings.policy.roles())) {
    for (const auto& clause : role->clauses) {
      if (can_be_exercised(*clause) && !exercised.contains(clause.get())) run.unexercised.push_back(clause.get());
    }
  }
  std::ranges::stable_sort(run.unexercised, {}, &policy::Clause::line);
  return run;
}

}  // namespace sluice::proxy::review
