#include "proxy/gateway/shadow.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <utility>

#include "policy/role.h"
#include "proxy/gateway/judgement.h"
#include "proxy/gateway/records.h"
#include "proxy/plain_text.h"
#include "proxy/review/retrial.h"

namespace sluice::proxy {
namespace {

using review::Change;
using review::PastStep;
using review::Retrial;

// What hides part of a table from the principal, as texts that can be compared.
std::vector<std::string> hiding_rules(const policy::Access& access, const policy::ObjectName& table, bool with_values) {
  std::vector<std::string> rules;
  const auto add_sql = [&](const policy::PolicySql& sql) {
    rules.push_back(sql.text);
    for (const auto& [name, value] : access.attributes()) {
      if (with_values && std::ranges::contains(sql.attributes, name)) rules.push_back(value);
    }
  };
  for (const policy::Mask* mask : access.masks_on(table)) {
    rules.push_back(mask->column + ' ' + std::string(policy::name_of(mask->kind)));
    add_sql(mask->expression);
  }
  for (const policy::RowFilter* filter : access.filters_on(table)) add_sql(filter->condition);
  return rules;
}

bool is_protected_otherwise(const PastStep& past, const policy::Access& live, const Retrial& shadow) {
  if (!past.step.statement || shadow.trial.verdict != review::Verdict::allow) return false;
  // An identity provider gives the same values under both files.
  const bool with_values = live.groups().empty();
  return std::ranges::any_of(past.tables, [&](const std::string& name) {
    const auto table = review::object_in(name);
    return table && hiding_rules(live, *table, with_values) != hiding_rules(*shadow.access, *table, with_values);
  });
}

Task<Retrial> retry_with_catalog(Gateway::Parts& parts, const Call& call, const PastStep& past) {
  Call unheard = call;
  unheard.progress = nullptr;
  policy::CatalogFacts facts;
  review::Questions questions;
  const std::string& sql = past.step.statement ? past.step.statement->sql : past.example;
  for (Retrial retrial;;) {
    co_await work_on(sql, [&] { retrial = review::retry(past, *call.settings->shadow, facts); });
    const policy::FactsNeeded fresh = questions.not_yet_asked(retrial.trial.lacking);
    if (retrial.trial.verdict != review::Verdict::undetermined || fresh.empty()) co_return retrial;
    const Outcome<> fetched = co_await fetch_facts(parts.warehouse, unheard, fresh, facts);
    if (!fetched) co_return retrial;
  }
}

Record shadow_record(const Call& call, const PastStep& past, const review::Trial& trial, std::string_view change) {
  Record record = record_of(call, "shadow", past.id);
  record.text("change", change).text("live_rule", past.rule).text("shadow_policy", call.settings->shadow->policy_hash);
  record.text("shadow_verdict", review::name_of(trial.verdict)).text("shadow_rule", trial.rule);
  if (trial.clause != nullptr && trial.clause->line > 0)
    record.number("shadow_line", static_cast<std::uint64_t>(trial.clause->line));
  if (call.settings->audit.literals) record.text("message", trial.reason, 1'000);
  record.list("tables", trial.tables);
  return record;
}

// True if the step makes a difference.
Task<bool> compare_step(Gateway::Parts& parts, const Call& call, const ShadowStep& step) {
  const boost::json::value fields = boost::json::parse(step.record);
  if (!review::is_replayable(fields.get_object())) co_return false;
  PastStep past = review::read_past_step(fields.get_object());
  if (step.request && past.step.statement) {
    past.step.statement->sql = step.request->sql;
    past.has_literals = true;
  }
  const Retrial retrial = co_await retry_with_catalog(parts, call, past);
  const Change verdicts = review::change_in(past, retrial.trial);
  if (verdicts == Change::none && !is_protected_otherwise(past, *call.access, retrial)) co_return false;

  const std::string_view change = verdicts == Change::none ? "protection" : review::name_of(verdicts);
  parts.metrics.count_shadow_difference(call.access->principal(), change,
                                        past.rule.empty() ? retrial.trial.rule : past.rule);
  // A failure to write it is counted and reported by the log itself.
  Record record = shadow_record(call, past, retrial.trial, change);
  static_cast<void>(co_await parts.audit.append(std::move(record), Durability::written));
  co_return true;
}

}  // namespace

void keep_for_shadow(const Call& call, const Record& record) {
  // An outcome asks for nothing, and may come long after its call has ended.
  if (!call.settings->shadow || record.members().starts_with(R"("event":"outcome")")) return;
  // A statement's request has started its step already.
  std::vector<ShadowStep>& steps = visit_of(call).shadow_steps;
  if (steps.empty() || !steps.back().record.empty()) steps.emplace_back();
  steps.back().record = record.object();
}

Task<> judge_in_shadow(Gateway::Parts& parts, const Call& call) {
  try {
    const std::vector<ShadowStep> steps = std::exchange(visit_of(call).shadow_steps, {});
    for (const ShadowStep& step : steps) {
      if (co_await compare_step(parts, call, step)) break;
    }
  } catch (const std::exception& error) {
    spdlog::error("The shadow policy could not judge a call to {}: {}", plain_text(call.tool),
                  plain_text(error.what()));
  }
}

}  // namespace sluice::proxy
