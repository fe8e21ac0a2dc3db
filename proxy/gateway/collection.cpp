// Coming back for statements by their handles.
#include "proxy/gateway/delivery.h"
#include "proxy/gateway/execution.h"
#include "proxy/gateway/records.h"
#include "proxy/gateway/running.h"

namespace sluice::proxy {
namespace {

constexpr auto time_to_stop = std::chrono::seconds(10);

Fault unknown_handle() {
  return {FaultKind::not_found, "You have no statement with this id. Pass the statement_id exactly as it was given."};
}

Fault result_is_gone() { return {FaultKind::not_found, "This statement's result is no longer kept. Run it again."}; }

std::optional<Handle> open_handle(const Gateway::Parts& parts, const Call& call, std::string_view text) {
  return read_handle(text, call.access->principal(), parts.keys.handles);
}

Outcome<> judge_again(const Call& call, const Handle& handle) {
  if (std::chrono::system_clock::now() > handle.deadline) {
    return std::unexpected(policy::Refusal{
        .rule = policy::Rule::timeout, .message = "This statement has expired.", .hint = "Run it again."});
  }
  if (terms_under(*call.access, handle) != handle.terms) {
    return std::unexpected(policy::Refusal{.rule = policy::Rule::table,
                                           .message = "Your access has changed since this statement started.",
                                           .hint = "Run it again."});
  }
  return {};
}

Task<Execution> look_for(Gateway::Parts& parts, const Call& call, const RemoteRun& run, Keep keep) {
  const std::string& principal = call.access->principal();
  // In this order, since an end is kept before its place is left.
  if (const auto local = parts.custody->local(principal, run.options.audit_id)) {
    co_return co_await wait_for_local_run(call, *local, run.options.hand_back_at, call.stop);
  }
  if (const auto end = parts.custody->kept(principal, run.options.audit_id)) co_return *end;
  if (run.statement_id.empty()) co_return Execution{.outcome = std::unexpected(result_is_gone())};
  co_return co_await resume_remote_run(parts, call, run, keep);
}

Task<Outcome<Submitted>> collect(Gateway::Parts& parts, const Call& call, std::string text, Clock::duration wait,
                                 Keep keep) {
  const auto start = Clock::now();
  const auto handle = open_handle(parts, call, text);
  if (!handle) co_return std::unexpected(unknown_handle());

  Outcome<ResultCap> cap = judge_again(call, *handle).transform([] { return ResultCap(); });
  if (cap) cap = co_await cap_for(parts, call, handle->limits);
  Record record = record_of(call, "poll", handle->audit_id);
  add_early_verdict(record, call, failure_of(cap));
  record.list("tables", handle->tables).text("statement_id", handle->statement_id);
  const Outcome<> recorded = co_await record_step(parts, call, std::move(record), Durability::flushed, failure_of(cap));
  if (!recorded) co_return std::unexpected(recorded.error());

  const RemoteRun run{handle->statement_id,
                      {.audit_id = handle->audit_id,
                       .cap = *cap,
                       .time_limit = call.access->limits().time,
                       .hand_back_at = visit_of(call).start + wait}};
  Execution execution = co_await look_for(parts, call, run, keep);
  auto rows = co_await deliver(parts, call, *handle, *cap, std::move(execution), start);
  if (!rows) co_return std::unexpected(std::move(rows.error()));
  co_return Submitted{std::move(text), *std::move(rows)};
}

Task<Outcome<>> stop_statement(Gateway::Parts& parts, const Call& call, const Handle& handle) {
  const std::string& principal = call.access->principal();
  const Fault finished{FaultKind::statement, "The statement had finished already; its result can be polled."};
  if (const auto local = parts.custody->local(principal, handle.audit_id)) {
    local->stop.request_stop();
    Execution end = co_await wait_for_local_run(call, *local, Clock::now() + time_to_stop, call.stop);
    if (rows_of(end) != nullptr) co_return std::unexpected(finished);
    if (end.outcome) co_return std::unexpected(Fault{FaultKind::warehouse, "The statement has not stopped yet."});
    co_return Outcome<>();
  }
  if (const auto end = parts.custody->kept(principal, handle.audit_id)) {
    if (end->outcome) co_return std::unexpected(finished);
    co_return Outcome<>();
  }
  if (handle.statement_id.empty()) co_return std::unexpected(result_is_gone());
  const Errand errand = errand_for(call);
  const Outcome<> cancelled = co_await wait_for(call, parts.warehouse.cancel(handle.statement_id, errand));
  if (cancelled) parts.custody->leave_place(principal, handle.audit_id);
  co_return cancelled;
}

}  // namespace

Task<Outcome<Answer>> Gateway::poll(const Call& call, std::string handle) {
  co_return answer_of(co_await collect(*parts_, call, std::move(handle), hand_back_after, Keep::nothing));
}

// Stopping a statement is safe whatever the policy now says, and whether or not it can be recorded.
Task<Outcome<>> Gateway::cancel(const Call& call, std::string handle) {
  const auto running = open_handle(*parts_, call, handle);
  if (!running) co_return std::unexpected(unknown_handle());

  const Outcome<> cancelled = co_await stop_statement(*parts_, call, *running);
  Record record = record_of(call, "cancel", running->audit_id);
  add_verdict(record, failure_of(cancelled));
  record.list("tables", running->tables).text("statement_id", running->statement_id);
  co_return co_await record_step(*parts_, call, std::move(record), Durability::written, failure_of(cancelled));
}

Task<Outcome<Submitted>> Submissions::fetch(const Call& call, std::string handle, Clock::duration wait) {
  return collect(gateway_.parts(), call, std::move(handle), wait, Keep::end);
}

Task<Outcome<>> Submissions::close(const Call& call, std::string handle) {
  Custody& custody = *gateway_.parts().custody;
  const auto statement = open_handle(gateway_.parts(), call, handle);
  if (!statement) co_return std::unexpected(unknown_handle());
  const std::string& principal = call.access->principal();
  if (!custody.kept(principal, statement->audit_id)) {
    const Outcome<> cancelled = co_await gateway_.cancel(call, std::move(handle));
    const auto* fault = std::get_if<Fault>(failure_of(cancelled));
    if (!cancelled && (fault == nullptr || fault->kind != FaultKind::statement)) co_return cancelled;
  }
  custody.keep(principal, statement->audit_id,
               std::make_shared<Execution>(statement->statement_id, std::unexpected(result_is_gone())));
  custody.leave_place(principal, statement->audit_id);
  co_return Outcome<>();
}

bool Submissions::knows(const Call& call, std::string_view handle) const {
  Custody& custody = *gateway_.parts().custody;
  const auto statement = open_handle(gateway_.parts(), call, handle);
  const std::string& principal = call.access->principal();
  return statement && (!statement->statement_id.empty() || custody.has_place(principal, statement->audit_id) ||
                       custody.kept(principal, statement->audit_id));
}

bool Submissions::is_running(const Call& call, std::string_view handle) const {
  const auto statement = open_handle(gateway_.parts(), call, handle);
  return statement && gateway_.parts().custody->has_place(call.access->principal(), statement->audit_id);
}

Task<bool> Submissions::still_runs_here(const Call& call, std::string handle, Clock::duration wait) const {
  const auto statement = open_handle(gateway_.parts(), call, handle);
  const auto run = statement ? gateway_.parts().custody->local(call.access->principal(), statement->audit_id) : nullptr;
  if (!run) co_return false;
  co_await wait_for_local_run(call, *run, Clock::now() + wait, call.stop);
  co_return !run->ended.stop_requested();
}

Outcome<> Submissions::confirm(const Call& call, std::string_view handle) const {
  const auto statement = open_handle(gateway_.parts(), call, handle);
  if (!statement) return std::unexpected(unknown_handle());
  return judge_again(call, *statement);
}

void Submissions::sweep(Clock::time_point now) { gateway_.parts().custody->sweep(now); }

void Submissions::stop_all() { gateway_.parts().custody->stop_local_runs(); }

}  // namespace sluice::proxy
