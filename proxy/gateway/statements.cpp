// Running statements, and coming back for those that were handed back.
#include <algorithm>

#include "proxy/gateway/execution.h"
#include "proxy/gateway/handle.h"
#include "proxy/gateway/judgement.h"
#include "proxy/gateway/records.h"
#include "proxy/metadata.h"

namespace sluice::proxy {
namespace {

using namespace std::chrono_literals;

// Clients commonly give up on a call after a minute.
constexpr auto hand_back_after = 45s;
// How long a finished statement's rows can still be fetched.
constexpr auto time_to_collect = 1h;

std::chrono::sys_seconds now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

Fault unknown_handle() {
  return {FaultKind::not_found, "You have no statement with this id. Pass the statement_id exactly as it was given."};
}

Handle handle_for(const Call& call, const Judgement& judgement, const RunOptions& options, std::string statement_id) {
  const auto lifetime = std::chrono::ceil<std::chrono::seconds>(options.start_limit + options.time_limit);
  Handle handle{.audit_id = options.audit_id,
                .statement_id = std::move(statement_id),
                .deadline = now() + lifetime + time_to_collect,
                .tables = judgement.decision.tables,
                .functions = judgement.decision.functions,
                .notes = judgement.decision.verdict->back().notes()};
  const auto add_reached = [&](const auto& facts, const std::vector<std::string>& named) {
    for (const auto& fact : facts) {
      std::string name = policy::dotted(fact.first);
      if (!std::ranges::binary_search(named, name)) handle.reached.push_back(std::move(name));
    }
  };
  add_reached(judgement.facts.tables, handle.tables);
  add_reached(judgement.facts.functions, handle.functions);
  handle.terms = terms_under(*call.access, handle);
  return handle;
}

// What the result may hold, if the principal may still have it.
Task<Outcome<ResultCap>> judge_again(Limiter& limiter, const Call& call, const Handle& handle) {
  if (now() > handle.deadline) {
    co_return std::unexpected(policy::Refusal{
        .rule = policy::Rule::timeout, .message = "This statement has expired.", .hint = "Run it again."});
  }
  if (terms_under(*call.access, handle) != handle.terms) {
    co_return std::unexpected(policy::Refusal{.rule = policy::Rule::table,
                                              .message = "Your access has changed since this statement started.",
                                              .hint = "Run it again."});
  }
  co_return co_await limiter.allowance(*call.access);
}

Task<Execution> execute(Gateway& gateway, Gateway::Parts& parts, const Call& call,
                        const policy::ApprovedStatement& statement, const RunOptions& options) {
  if (is_answered_from_catalog(statement.tree())) {
    auto rows = co_await answer_from_catalog(statement.tree(), gateway, call, options.cap);
    // The statement's own record covers its lookups.
    visit_of(call).lookups.clear();
    visit_of(call).tables.clear();
    co_return Execution{.outcome = std::move(rows)};
  }
  const Errand errand = errand_for(call);
  co_return co_await await_warehouse(parts, call, parts.warehouse.execute(statement, errand, options),
                                     statement.parameters());
}

// The last step before rows leave. Without rows the answer is a Pending, whose handle is the caller's to fill in.
Task<Outcome<Answer>> deliver(Gateway::Parts& parts, const Call& call, const RunOptions& options,
                              std::span<const std::string> tables, std::span<const std::string> notes,
                              Execution execution, Clock::time_point start) {
  co_await cap_and_charge(parts, call, options.cap, execution);
  const Outcome<> recorded =
      co_await record_step(parts, call, outcome_record(call, options.audit_id, tables, execution, start),
                           Durability::written, failure_of(execution.outcome));
  if (!recorded) co_return std::unexpected(recorded.error());
  ResultSet* rows = rows_of(execution);
  if (rows == nullptr) co_return Pending();

  const std::string& principal = call.access->principal();
  parts.metrics.count_result(principal, rows->row_count(), rows->byte_count(), rows->truncated());
  for (const std::string& table : tables) parts.metrics.count_table_read(principal, table);
  for (const std::string& note : notes) rows->add_note(note);
  co_return std::move(*rows);
}

// Their rows go nowhere, so they are not charged.
Task<Outcome<>> run_all_but_last(Gateway& gateway, Gateway::Parts& parts, const Call& call,
                                 const policy::Decision& decision, const RunOptions& options) {
  for (std::size_t index = 0; index + 1 < decision.verdict->size(); ++index) {
    const auto start = Clock::now();
    Execution execution = co_await execute(gateway, parts, call, (*decision.verdict)[index], options);
    Record record = outcome_record(call, options.audit_id, decision.tables, execution, start);
    record.flag("returned", false);
    const Outcome<> recorded =
        co_await record_step(parts, call, std::move(record), Durability::written, failure_of(execution.outcome));
    if (!recorded) co_return recorded;
  }
  co_return Outcome<>();
}

}  // namespace

Task<Outcome<Answer>> Gateway::run(const Call& call, SqlRequest request) {
  const auto start = Clock::now();
  RunOptions options{.audit_id = new_record_id(), .time_limit = call.access->limits().time};
  Judgement judgement = co_await judge(*this, *parts_, call, request);
  if (!judgement.failure) {
    const auto cap = co_await parts_->limiter.allowance(*call.access);
    if (cap) {
      options.cap = *cap;
    } else {
      judgement.failure = cap.error();
    }
  }
  // Record first: after a crash, a record with no statement is harmless; a statement with no record is not.
  Outcome<> step =
      co_await record_judgement(*parts_, call, record_of(call, "decision", options.audit_id), request, judgement);
  if (step) step = co_await run_all_but_last(*this, *parts_, call, judgement.decision, options);
  if (!step) co_return std::unexpected(step.error());

  const policy::ApprovedStatement& last = judgement.decision.verdict->back();
  if (request.may_hand_back) options.hand_back_at = visit_of(call).start + hand_back_after;
  Execution execution = co_await execute(*this, *parts_, call, last, options);
  const bool is_running = execution.outcome && rows_of(execution) == nullptr;
  const std::string statement_id = execution.statement_id;
  auto answer =
      co_await deliver(*parts_, call, options, judgement.decision.tables, last.notes(), std::move(execution), start);

  if (is_running && answer) {
    const Handle handle = handle_for(call, judgement, options, statement_id);
    answer = Pending{sign(handle, call.access->principal(), parts_->keys.handles)};
  } else if (is_running) {
    // No handle goes out, so nobody could collect it.
    const Errand errand{.principal = call.access->principal()};
    co_await wait_for(call, parts_->warehouse.cancel(statement_id, errand));
  }
  co_return answer;
}

Task<Outcome<Answer>> Gateway::poll(const Call& call, std::string handle) {
  const auto start = Clock::now();
  const auto running = read_handle(handle, call.access->principal(), parts_->keys.handles);
  if (!running) co_return std::unexpected(unknown_handle());

  const auto cap = co_await judge_again(parts_->limiter, call, *running);
  Record record = record_of(call, "poll", running->audit_id);
  add_early_verdict(record, call, failure_of(cap));
  record.list("tables", running->tables).text("statement_id", running->statement_id);
  const Outcome<> recorded =
      co_await record_step(*parts_, call, std::move(record), Durability::flushed, failure_of(cap));
  if (!recorded) co_return std::unexpected(recorded.error());

  const RunOptions options{.audit_id = running->audit_id,
                           .cap = *cap,
                           .time_limit = call.access->limits().time,
                           .hand_back_at = visit_of(call).start + hand_back_after};
  const Errand errand = errand_for(call);
  Execution execution =
      co_await await_warehouse(*parts_, call, parts_->warehouse.resume(running->statement_id, errand, options), {});
  auto answer = co_await deliver(*parts_, call, options, running->tables, running->notes, std::move(execution), start);
  if (answer && std::holds_alternative<Pending>(*answer)) answer = Pending{std::move(handle)};
  co_return answer;
}

// Stopping a statement is safe whatever the policy now says, and whether or not it can be recorded.
Task<Outcome<>> Gateway::cancel(const Call& call, std::string handle) {
  const auto running = read_handle(handle, call.access->principal(), parts_->keys.handles);
  if (!running) co_return std::unexpected(unknown_handle());

  const Errand errand = errand_for(call);
  const Outcome<> cancelled = co_await wait_for(call, parts_->warehouse.cancel(running->statement_id, errand));
  Record record = record_of(call, "cancel", running->audit_id);
  add_verdict(record, failure_of(cancelled));
  record.list("tables", running->tables).text("statement_id", running->statement_id);
  co_return co_await record_step(*parts_, call, std::move(record), Durability::written, failure_of(cancelled));
}

}  // namespace sluice::proxy
