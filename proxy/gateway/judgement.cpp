#include "proxy/gateway/judgement.h"

#include <algorithm>

#include "proxy/gateway/records.h"
#include "proxy/own_thread.h"

namespace sluice::proxy {
namespace {

constexpr std::size_t longest_text_in_place = 16'384;

// The caller's parameters, and those that the policy added.
std::vector<policy::Parameter> all_parameters(const SqlRequest& request,
                                              std::span<const policy::ApprovedStatement> approved) {
  std::vector<policy::Parameter> all = request.parameters;
  std::set<std::string_view> names;
  for (const policy::Parameter& parameter : request.parameters) names.insert(parameter.name);
  for (const policy::ApprovedStatement& statement : approved) {
    for (const policy::Parameter& parameter : statement.parameters()) {
      if (names.insert(parameter.name).second) all.push_back(parameter);
    }
  }
  return all;
}

}  // namespace

Task<> work_on(const std::string& sql, std::function<void()> job) {
  if (sql.size() <= longest_text_in_place) co_return job();
  co_await on_own_thread(std::move(job));
}

void require_right_to_sql(policy::Decision& decision, const policy::Access& access, Author author) {
  if (author == Author::tool || access.may_use_tool("run_sql")) return;
  const policy::Ruling other_name = access.on_using("execute_sql_query");
  if (other_name) return;
  decision.refused_by = other_name.clause;
  decision.verdict = std::unexpected(policy::Refusal{.rule = policy::Rule::tool,
                                                     .message = "You may not run SQL of your own.",
                                                     .hint = "Use one of the tools that are listed."});
}

Task<Outcome<>> fetch_facts(Warehouse& warehouse, const Call& call, const policy::FactsNeeded& needed,
                            policy::CatalogFacts& facts) {
  const Errand errand = errand_for(call);
  for (const policy::ObjectName& name : needed.tables) {
    const auto table = co_await wait_for(call, warehouse.table(name, errand));
    if (!table) co_return std::unexpected(table.error());
    facts.tables[name] = *table;
  }
  for (const policy::ObjectName& name : needed.functions) {
    const auto function = co_await wait_for(call, warehouse.function(name, errand));
    if (!function) co_return std::unexpected(function.error());
    facts.functions[name] = *function;
  }
  co_return Outcome<>();
}

std::set<policy::ObjectName> tables_to_describe(Gateway::Parts& parts, const policy::CatalogFacts& facts) {
  std::set<policy::ObjectName> due;
  if (facts.tables.empty()) return due;
  const auto now = Clock::now();
  const std::scoped_lock lock(parts.described_mutex);
  for (const auto& [name, table] : facts.tables) {
    if (!table) continue;
    const auto [last, is_new] = parts.described.try_emplace(name, now);
    if (!is_new && now - last->second < std::chrono::hours(1)) continue;
    last->second = now;
    due.insert(name);
  }
  return due;
}

policy::Namespace stated_namespace(policy::Namespace in_file, const policy::Namespace& asked) {
  if (!asked.catalog.empty() && asked.catalog != in_file.catalog) in_file = {asked.catalog, ""};
  if (!asked.schema.empty()) in_file.schema = asked.schema;
  return in_file;
}

policy::Namespace completed_namespace(policy::Namespace stated, const policy::Namespace& usual) {
  if (stated.catalog.empty()) stated.catalog = usual.catalog;
  if (stated.schema.empty()) stated.schema = stated.catalog == usual.catalog ? usual.schema : "default";
  return stated;
}

policy::Decision check_offline(const Call& call, SqlRequest request) {
  policy::Namespace defaults = completed_namespace(call.settings->defaults, {"main", "default"});
  policy::Request asked{std::move(request.sql), std::move(request.parameters), std::move(defaults), "offline"};
  policy::Decision decision = policy::authorize(policy::resolve(std::move(asked), *call.access), *call.access, nullptr);
  require_right_to_sql(decision, *call.access, request.author);
  return decision;
}

Task<Judgement> judge(Gateway& gateway, Gateway::Parts& parts, const Call& call, const SqlRequest& request) {
  Judgement judgement;
  const policy::Access& access = *call.access;
  auto defaults = co_await gateway.default_namespace(call);
  if (!defaults) {
    judgement.failure = defaults.error();
    co_return judgement;
  }
  judgement.defaults = *std::move(defaults);

  std::optional<policy::ResolvedRequest> resolved;
  policy::FactsNeeded needed;
  co_await work_on(request.sql, [&] {
    resolved.emplace(policy::resolve({request.sql, request.parameters, judgement.defaults, parts.keys.masks}, access));
    needed = policy::facts_needed(*resolved, access, judgement.facts);
  });
  while (!needed.empty()) {
    const Outcome<> fetched = co_await fetch_facts(parts.warehouse, call, needed, judgement.facts);
    if (!fetched) {
      judgement.failure = fetched.error();
      break;
    }
    needed = policy::facts_needed(*resolved, access, judgement.facts);
  }

  // After a fault the verdict is of no use, but the record still names the tables.
  const policy::CatalogFacts* facts = judgement.failure ? nullptr : &judgement.facts;
  co_await work_on(request.sql, [&] { judgement.decision = policy::authorize(*std::move(resolved), access, facts); });
  require_right_to_sql(judgement.decision, access, request.author);
  if (!judgement.failure && !judgement.decision.verdict) judgement.failure = judgement.decision.verdict.error();
  co_return judgement;
}

Task<Outcome<>> record_judgement(Gateway::Parts& parts, const Call& call, Record record, const SqlRequest& request,
                                 const Judgement& judgement) {
  const policy::Decision& decision = judgement.decision;
  const Failure* failure = judgement.failure ? &*judgement.failure : nullptr;
  std::span<const policy::ApprovedStatement> approved;
  if (failure == nullptr) approved = *decision.verdict;

  add_early_verdict(record, call, failure);
  record.list("tables", decision.tables).list("functions", decision.functions);
  if (decision.kind) record.text("kind", policy::name_of(*decision.kind));
  record.text("author", request.author == Author::caller ? "caller" : "tool");
  if (request.author == Author::tool) add_arguments(record, call, failure);
  co_await work_on(request.sql, [&] {
    add_received_sql(record, call, request.sql);
    add_sent_sql(record, call, approved);
  });
  add_parameters(record, call, all_parameters(request, approved));
  add_grounds(record, call, judgement.defaults, judgement.facts, tables_to_describe(parts, judgement.facts));
  if (call.settings->shadow) visit_of(call).shadow_steps.push_back({.request = request});

  const Durability durability = approved.empty() ? Durability::written : Durability::flushed;
  co_return co_await record_step(parts, call, std::move(record), durability, failure);
}

Task<Outcome<policy::Decision>> Gateway::check(const Call& call, SqlRequest request) {
  Judgement judgement = co_await judge(*this, *parts_, call, request);
  const Outcome<> recorded =
      co_await record_judgement(*parts_, call, record_of(call, "check", new_record_id()), request, judgement);
  if (!recorded && std::holds_alternative<Fault>(recorded.error())) co_return std::unexpected(recorded.error());
  if (!recorded) judgement.decision.verdict = std::unexpected(std::get<policy::Refusal>(recorded.error()));
  co_return std::move(judgement.decision);
}

}  // namespace sluice::proxy
