#include "proxy/gateway/running.h"

#include <boost/asio/this_coro.hpp>
#include <boost/scope/scope_exit.hpp>

#include "proxy/gateway/execution.h"
#include "proxy/limits/turnstile.h"
#include "proxy/spawn.h"

namespace sluice::proxy {
namespace {

Task<> run_apart(Gateway::Parts& parts, Call call, policy::ApprovedStatement statement, RunOptions options,
                 std::vector<std::string> tables, std::shared_ptr<LocalRun> run) {
  const auto start = Clock::now();
  call.stop = run->stop.get_token();
  call.progress = nullptr;
  call.visit = nullptr;
  options.hand_back_at = Clock::time_point::max();
  run->end = std::make_shared<Execution>(
      "", std::unexpected(Fault{FaultKind::warehouse, "Sluice failed while running this statement."}));
  const boost::scope::scope_exit finish([&] {
    parts.custody->keep(call.access->principal(), options.audit_id, run->end);
    parts.custody->leave_place(call.access->principal(), options.audit_id);
    run->ended.request_stop();
  });
  const Errand errand = errand_for(call);
  *run->end = co_await await_warehouse(parts, call, parts.warehouse.execute(statement, errand, options),
                                       statement.parameters());
  if (!run->was_handed_back) co_return;
  Record record = outcome_record(call, options.audit_id, tables, *run->end, start);
  record.flag("returned", false);
  // If this fails, rows still cannot leave without the record of a poll.
  std::ignore = co_await parts.audit.append(std::move(record), Durability::written);
}

// Another try could go better, or another call may have taken the rows just before.
bool is_worth_keeping(const Call& call, const Execution& execution) {
  if (execution.outcome) return true;
  const auto* fault = std::get_if<Fault>(&execution.outcome.error());
  return !call.stop.stop_requested() &&
         (fault == nullptr || fault->kind == FaultKind::statement || fault->kind == FaultKind::cancelled);
}

}  // namespace

Task<Outcome<>> wait_for_place(Gateway::Parts& parts, const Call& call, const std::string& audit_id) {
  const auto deadline = Clock::now() + QueueLimits().wait;
  while (!parts.custody->take_place(*call.access, audit_id)) {
    if (call.stop.stop_requested()) co_return std::unexpected(Fault{FaultKind::cancelled, "The call was cancelled."});
    if (Clock::now() >= deadline) {
      co_return std::unexpected(policy::Refusal{.rule = policy::Rule::rate,
                                                .message = "Your earlier statements are still running; the limit is " +
                                                           std::to_string(call.access->limits().concurrent) +
                                                           " at once.",
                                                .hint = "Wait for one to end, or cancel one."});
    }
    // They may have ended without anyone polling, or have been collected on another replica.
    for (RemoteRun& run : parts.custody->due_for_a_look(call.access->principal())) {
      run.options.hand_back_at = Clock::now();
      co_await resume_remote_run(parts, call, run, Keep::end);
      if (parts.custody->take_place(*call.access, audit_id)) co_return Outcome<>();
      if (Clock::now() >= deadline) break;
    }
    co_await wait_for(call, sleep_for(std::chrono::milliseconds(10), call.stop));
  }
  co_return Outcome<>();
}

Task<std::shared_ptr<LocalRun>> start_local_run(Gateway::Parts& parts, const Call& call,
                                                const policy::ApprovedStatement& statement, const RunOptions& options,
                                                const std::vector<std::string>& tables) {
  const auto executor = co_await boost::asio::this_coro::executor;
  auto run = parts.custody->start_local(call.access->principal(), options.audit_id);
  spawn(executor, run_apart(parts, call, statement, options, tables, run));
  co_return run;
}

Task<Execution> wait_for_local_run(const Call& call, const LocalRun& run, Clock::time_point until,
                                   std::stop_token stop) {
  if (const auto left = until - Clock::now(); left > Clock::duration::zero()) {
    std::stop_source wake;
    const std::stop_callback on_end(run.ended.get_token(), [&wake] { wake.request_stop(); });
    const std::stop_callback on_stop(stop, [&wake] { wake.request_stop(); });
    co_await wait_for(call, sleep_for(left, wake.get_token()));
  }
  if (run.ended.stop_requested()) co_return *run.end;
  co_return Execution{.outcome = StillRunning{}};
}

Task<Execution> resume_remote_run(Gateway::Parts& parts, const Call& call, const RemoteRun& run, Keep keep) {
  const Errand errand = errand_for(call);
  Execution execution =
      co_await await_warehouse(parts, call, parts.warehouse.resume(run.statement_id, errand, run.options), {});
  if (execution.outcome ? rows_of(execution) == nullptr : execution.may_still_run) co_return execution;

  const std::string& principal = call.access->principal();
  if (keep == Keep::end && is_worth_keeping(call, execution)) {
    parts.custody->keep(principal, run.options.audit_id, std::make_shared<Execution>(execution));
  }
  parts.custody->leave_place(principal, run.options.audit_id);
  co_return execution;
}

}  // namespace sluice::proxy
