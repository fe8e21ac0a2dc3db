#include "proxy/gateway/records.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "grammar/parse.h"
#include "proxy/crypto.h"
#include "proxy/gateway/shadow.h"
#include "proxy/identity/identity_settings.h"
#include "proxy/metadata.h"
#include "proxy/plain_text.h"

namespace sluice::proxy {
namespace {

// What a caller chooses is bounded, so that a refused call is a poor way to fill the disk.
constexpr std::size_t longest_name = 256;
constexpr std::size_t longest_text = 16'384;
constexpr std::size_t most_lookups = 1'000;

bool keeps_literals(const Call& call) { return call.settings->audit.literals; }

bool has_claims(const Call& call) { return !call.access->groups().empty(); }

// What an identity provider said of the caller, which the file does not have. Attributes' values stay out.
void add_claims(Record& record, const Call& call) {
  const policy::Access& access = *call.access;
  std::vector<std::string> missing;
  for (const OidcProvider& provider : call.settings->identity->providers) {
    if (!access.principal().starts_with(provider.name + ':')) continue;
    std::ranges::copy_if(std::views::keys(provider.attribute_claims), std::back_inserter(missing),
                         [&](const std::string& name) { return !access.attributes().contains(name); });
  }
  record.list("groups", access.groups());
  record.list("attributes", std::ranges::to<std::vector>(std::views::keys(access.attributes())));
  record.list("missing_attributes", missing);
}

std::vector<std::string> dotted_names(const std::vector<policy::ObjectName>& names) {
  std::vector<std::string> texts;
  for (const policy::ObjectName& name : names) texts.push_back(policy::dotted(name));
  return texts;
}

void add_dependencies(Fields& fact, const std::optional<policy::Dependencies>& dependencies) {
  if (!dependencies) return;
  Fields reads;
  reads.list("tables", dotted_names(dependencies->tables)).list("functions", dotted_names(dependencies->functions));
  if (dependencies->reaches_outside) reads.flag("outside", true);
  fact.json("reads", reads.object());
}

Fields table_fact(const policy::ObjectName& name, const policy::TableInfo* table, bool with_columns) {
  Fields fact;
  fact.text("table", policy::dotted(name));
  if (table == nullptr) return fact.flag("missing", true);
  fact.text("kind", table->kind);
  add_dependencies(fact, table->dependencies);
  if (with_columns) {
    std::vector<Fields> columns;
    for (const auto& column : table->columns)
      columns.emplace_back().text("name", column.name).text("type", column.type);
    fact.objects("columns", columns);
  }
  return fact;
}

Fields function_fact(const policy::ObjectName& name, const policy::FunctionInfo* function) {
  Fields fact;
  fact.text("function", policy::dotted(name));
  if (function == nullptr) return fact.flag("missing", true);
  add_dependencies(fact, function->dependencies);
  return fact;
}

}  // namespace

std::string_view error_class(FaultKind kind) {
  switch (kind) {
    case FaultKind::statement: return "statement";
    case FaultKind::not_found: return "not_found";
    case FaultKind::warehouse: return "warehouse";
    case FaultKind::audit: return "audit";
    case FaultKind::cancelled: return "cancelled";
  }
  std::unreachable();
}

Record record_of(const Call& call, std::string_view event, std::string_view id) {
  Record record(event, id);
  record.text("principal", call.access->principal()).text("identified_by", call.identified_by);
  record.text("client", call.client, longest_name).text("address", call.address, longest_name);
  record.text("entrance", call.entrance).text("tool", call.tool, longest_name);
  record.text("trace_id", call.trace_id, longest_name).text("policy", call.settings->policy_hash);
  if (!has_claims(call) || event == "outcome") return record;
  add_claims(record, call);
  // The others have them among their grounds.
  if (event == "call" || event == "poll" || event == "cancel") record.list("roles", call.access->role_names());
  return record;
}

void add_verdict(Record& record, const Failure* failure) {
  const auto* refusal = std::get_if<policy::Refusal>(failure);
  record.text("verdict", refusal != nullptr ? "deny" : "allow");
  if (refusal != nullptr) record.text("rule", policy::id_of(refusal->rule));
  if (const auto* fault = std::get_if<Fault>(failure)) record.text("error", error_class(fault->kind));
}

void add_early_verdict(Record& record, const Call& call, const Failure* failure) {
  if (const auto* fault = std::get_if<Fault>(failure)) {
    record.text("verdict", "undetermined").text("error", error_class(fault->kind));
    return;
  }
  add_verdict(record, failure);
  if (failure != nullptr && keeps_literals(call)) {
    record.text("message", std::get<policy::Refusal>(*failure).message, longest_text);
  }
}

void add_duration(Record& record, Clock::duration duration) {
  record.number("duration_us", static_cast<std::uint64_t>(duration / std::chrono::microseconds(1)));
}

void add_arguments(Record& record, const Call& call, const Failure* failure) {
  // Nothing limits the number of calls that are refused for their rate.
  const auto* refusal = std::get_if<policy::Refusal>(failure);
  const bool is_over_rate = refusal != nullptr && refusal->rule == policy::Rule::rate;
  if (keeps_literals(call))
    record.text("arguments", visit_of(call).arguments, is_over_rate ? longest_name : longest_text);
}

void add_received_sql(Record& record, const Call& call, std::string_view sql) {
  const bool is_too_large = sql.size() > sql::max_text_bytes;
  const std::string shape = sql::without_literals(is_too_large ? first_bytes(sql, longest_text) : sql);
  record.text("fingerprint", sha256_hex(shape).substr(0, 16));
  if (keeps_literals(call)) {
    record.text("sql", sql, is_too_large ? longest_text : sql.size());
  } else {
    record.text("sql", shape).flag("literals", false);
  }
}

void add_sent_sql(Record& record, const Call& call, std::span<const policy::ApprovedStatement> statements) {
  std::string sent;
  for (const policy::ApprovedStatement& statement : statements) {
    if (is_answered_from_catalog(statement.tree())) continue;
    if (!sent.empty()) sent += "; ";
    sent += keeps_literals(call) ? statement.sql() : sql::without_literals(statement.sql());
  }
  record.text("sql_sent", sent);
}

void add_parameters(Record& record, const Call& call, std::span<const policy::Parameter> parameters) {
  std::vector<Fields> entries;
  for (const policy::Parameter& parameter : parameters) {
    Fields& entry = entries.emplace_back();
    entry.text("name", parameter.name, longest_name).text("type", parameter.type, longest_name);
    if (parameter.secret || !keeps_literals(call)) continue;
    if (!parameter.value || parameter.value->empty()) {
      entry.json("value", parameter.value ? "\"\"" : "null");
    } else {
      entry.text("value", *parameter.value, sql::max_text_bytes);
    }
  }
  record.objects("parameters", entries);
}

void add_grounds(Record& record, const Call& call, const policy::Namespace& defaults, const policy::CatalogFacts& facts,
                 const std::set<policy::ObjectName>& described) {
  record.text("catalog", defaults.catalog).text("schema", defaults.schema);
  record.text("asked_catalog", call.defaults.catalog, longest_name)
      .text("asked_schema", call.defaults.schema, longest_name);
  record.list("roles", call.access->role_names());
  add_facts(record, call, facts, described);
}

void add_facts(Record& record, const Call& call, const policy::CatalogFacts& facts,
               const std::set<policy::ObjectName>& described) {
  std::vector<Fields> entries;
  for (const auto& [name, table] : facts.tables)
    entries.push_back(table_fact(name, table.get(), described.contains(name) || call.access->is_protected(name)));
  for (const auto& [name, function] : facts.functions) entries.push_back(function_fact(name, function.get()));
  record.objects("facts", entries);
}

void add_lookups(Record& record, const Call& call) {
  const Visit& visit = visit_of(call);
  record.list("tables", std::ranges::to<std::vector>(visit.tables));
  record.list("lookups", std::ranges::to<std::vector>(visit.lookups | std::views::take(most_lookups)));
  if (visit.lookups.size() > most_lookups) record.number("count", visit.lookups.size());
}

Record call_record(const Call& call, const Failure* failure, Clock::duration duration) {
  Record record = record_of(call, "call", new_record_id());
  add_verdict(record, failure);
  if (!visit_of(call).needs_tool) record.flag("needs_tool", false);
  const auto* refusal = std::get_if<policy::Refusal>(failure);
  if (refusal != nullptr && refusal->rule == policy::Rule::tool && call.access->may_use_tool(call.tool))
    record.flag("has_tool", true);
  add_lookups(record, call);
  add_arguments(record, call, failure);
  add_duration(record, duration);
  keep_for_shadow(call, record);
  return record;
}

Task<Outcome<>> record_step(Gateway::Parts& parts, const Call& call, Record record, Durability durability,
                            const Failure* failure) {
  keep_for_shadow(call, record);
  const Outcome<> recorded = co_await parts.audit.append(std::move(record), durability);
  if (!recorded) co_return recorded;
  visit_of(call).has_record = true;
  visit_of(call).has_record_of_failure = failure != nullptr;
  if (failure != nullptr) co_return std::unexpected(*failure);
  co_return recorded;
}

}  // namespace sluice::proxy
