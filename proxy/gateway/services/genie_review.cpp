#include "proxy/gateway/services/genie_review.h"

#include <algorithm>

#include "grammar/parse.h"
#include "grammar/print.h"
#include "grammar/text.h"
#include "policy/builtins.h"
#include "policy/reach.h"
#include "proxy/crypto.h"
#include "proxy/gateway/judgement.h"
#include "proxy/genie/wording.h"

namespace sluice::proxy {
namespace {

// A table that the credential cannot describe will stay so; other faults may pass.
bool is_undecided(const Judgement& judgement) {
  const auto* fault = judgement.failure ? std::get_if<Fault>(&*judgement.failure) : nullptr;
  return fault != nullptr && fault->kind != FaultKind::not_found;
}

Task<Judgement> judge_genie_query(Look& look, const GenieQuery& query) {
  const SqlRequest request{.sql = query.sql, .parameters = query.parameters, .author = Author::tool};
  Judgement judgement = co_await judge(look.gateway, look.gateway.parts(), look.call, request);
  if (!judgement.failure && judgement.decision.kind == sql::StatementKind::other) {
    judgement.failure = policy::Refusal{policy::Rule::read_only, "Genie may only read."};
  }
  co_return judgement;
}

Task<Outcome<>> record_review(Look& look, const Turn& turn, const GenieQuery& query, const Judgement& judgement) {
  const policy::Decision& decision = judgement.decision;
  Record record = record_of(look.call, "review", turn.audit_id.empty() ? look.id : turn.audit_id);
  add_early_verdict(record, look.call, judgement.failure ? &*judgement.failure : nullptr);
  record.list("tables", decision.tables).list("functions", decision.functions);
  if (decision.kind) record.text("kind", policy::name_of(*decision.kind));
  record.text("author", "genie").text("statement_id", query.statement_id, 256);
  add_received_sql(record, look.call, query.sql);
  add_parameters(record, look.call, query.parameters);
  add_grounds(record, look.call, judgement.defaults, judgement.facts);
  co_return co_await record_step(look.gateway.parts(), look.call, std::move(record), Durability::written, nullptr);
}

// Genie completes them with defaults of its own, so it may have read another object than the one that was judged.
bool has_short_names(const policy::Reach& reach) {
  const auto is_short_table = [](const policy::TableUse& use) {
    return use.name == nullptr || use.name->parts.size() < 3;
  };
  const auto is_short_function = [](const policy::FunctionUse& use) {
    if (use.name == nullptr || use.name->parts.size() == 3) return false;
    return use.name->parts.size() > 1 || !policy::find_builtin(sql::lower_case(use.name->parts.front()));
  };
  return std::ranges::any_of(reach.tables, is_short_table) || std::ranges::any_of(reach.functions, is_short_function);
}

struct Reading {
  GenieQuery printed;  // Without comments, which are prose.
  bool needs_rerun = false;
};

// For a query that the policy allows.
Reading read_genie_query(const GenieQuery& query, const policy::Decision& decision, const policy::Access& access) {
  // SHOW and DESCRIBE would name hidden things.
  Reading reading{.printed = {.parameters = query.parameters},
                  .needs_rerun = decision.kind != sql::StatementKind::query};
  for (const std::string& table : decision.tables) {
    const auto name = policy::resolve_table_name(table, {});
    if (name && access.is_protected(*name)) reading.needs_rerun = true;
  }
  sql::Script script = *sql::parse(query.sql);
  for (sql::Statement& statement : script.statements) {
    reading.printed.sql += (reading.printed.sql.empty() ? "" : "; ") + sql::print(statement);
    if (has_short_names(policy::reach_of(statement))) reading.needs_rerun = true;
  }
  return reading;
}

// Genie is told of all its space's tables, and can describe one without a query. The catalog is not asked, so that a
// forbidden name and a missing one look the same.
bool names_closed_object(std::string_view prose, const policy::Access& access) {
  return std::ranges::any_of(full_names_in(prose), [&](const MentionedName& mention) {
    if (access.may_read(mention.name) || access.may_call(mention.name)) return false;
    // Hosts and packages have dotted names too.
    return mention.is_code || access.may_see_catalog(mention.name.catalog) || access.denies(mention.name);
  });
}

// The names that a query on these tables has reason to use.
std::string vocabulary_of(const Judgement& judgement) {
  std::string names;
  for (const std::string& name : judgement.decision.tables) names += ' ' + name;
  for (const std::string& name : judgement.decision.functions) names += ' ' + name;
  for (const auto& [name, table] : judgement.facts.tables) {
    if (!table) continue;
    for (const policy::ColumnInfo& column : table->columns) names += ' ' + column.name + ' ' + column.type;
  }
  return names;
}

std::string terms_of(const policy::ApprovedStatement& statement) {
  std::string terms = sha256_hex(statement.sql());
  for (const policy::Parameter& parameter : statement.parameters()) terms += sha256_hex(parameter.value.value_or(""));
  return sha256_hex(terms);
}

}  // namespace

Task<Outcome<Review>> review_turn(Look& look, const Turn& turn, std::string prose, bool is_tainted,
                                  Recording recording) {
  Review review{.allows = is_tainted ? TurnState::rerun : TurnState::whole};
  // Once Genie has seen more than the principal may, a new value in its SQL may come from there.
  bool has_seen_more = is_tainted;
  std::string known = turn.question;
  const auto withhold = [&](policy::Rule rule) {
    if (std::exchange(review.allows, TurnState::withheld) != TurnState::withheld) review.rule = rule;
  };
  for (const GenieQuery& query : turn.queries) {
    const Judgement judgement = co_await judge_genie_query(look, query);
    if (recording == Recording::each_query) {
      const Outcome<> recorded = co_await record_review(look, turn, query, judgement);
      if (!recorded) co_return std::unexpected(recorded.error());
    }
    if (is_undecided(judgement)) co_return std::unexpected(*judgement.failure);
    review.tables.insert(review.tables.end(), judgement.decision.tables.begin(), judgement.decision.tables.end());
    if (judgement.failure) {
      const auto* refusal = std::get_if<policy::Refusal>(&*judgement.failure);
      withhold(refusal != nullptr ? refusal->rule : policy::Rule::table);
      continue;
    }
    const Reading reading = read_genie_query(query, judgement.decision, *look.call.access);
    // For its comments. In SQL, backticks are no sign of a table.
    std::ranges::remove_copy('\n' + query.sql, std::back_inserter(prose), '`');
    if (has_seen_more && adds_values(reading.printed, known + vocabulary_of(judgement))) withhold(policy::Rule::column);
    if (!has_seen_more) known += ' ' + reading.printed.sql;
    if (reading.needs_rerun) review.allows = std::max(review.allows, TurnState::rerun);
    has_seen_more = has_seen_more || reading.needs_rerun;
    review.printed.push_back(reading.printed);
    review.terms = reading.needs_rerun ? terms_of(judgement.decision.verdict->back()) : "";
  }
  if (review.allows == TurnState::whole && names_closed_object(prose, *look.call.access))
    review.allows = TurnState::rerun;
  if (review.allows == TurnState::rerun && turn.queries.empty()) withhold(policy::Rule::table);
  if (review.allows == TurnState::rerun) review.query = review.printed.back();
  if (review.allows == TurnState::whole && !turn.queries.empty()) review.query = turn.queries.back();
  co_return review;
}

Task<Outcome<Past>> review_past(Look& look, std::vector<Turn> turns) {
  Past past{.turns = std::move(turns)};
  for (const Turn& turn : past.turns) {
    Review& review = past.reviews.emplace_back(turn.state);
    if (!turn.is_answered()) continue;
    auto today = co_await review_turn(look, turn, prose_of(turn), past.taints(turn), Recording::none);
    if (!today) co_return std::unexpected(today.error());
    review = *std::move(today);
    if (review.allows > turn.state) past.last_spoiled = turn.number;
    review.allows = std::max(review.allows, turn.state);
  }
  co_return past;
}

}  // namespace sluice::proxy
