// What happens around every call: the right to the tool, admission, the record and the counts.
#include <spdlog/spdlog.h>

#include "proxy/gateway/custody.h"
#include "proxy/gateway/parts.h"
#include "proxy/gateway/records.h"
#include "proxy/gateway/shadow.h"
#include "proxy/plain_text.h"
#include "proxy/submissions.h"

namespace sluice::proxy {
namespace {

policy::Refusal refuse_tool(std::string_view tool) {
  return {.rule = policy::Rule::tool,
          .message = "The tool `" + plain_text(first_bytes(tool, 100)) + "` is not available to you.",
          .hint = "Use one of the tools that are listed."};
}

// Whether the call is the rest of one that was admitted.
enum class Turn { waits, had };

Task<Outcome<>> admit_and_work(Gateway::Parts& parts, const Call& call, const Gateway::Work& work, Gateway::Right right,
                               Turn turn) {
  try {
    Outcome<Admission> admission;
    if (turn == Turn::waits) admission = co_await wait_for(call, parts.limiter.admit(*call.access, call.stop));
    if (!admission) co_return std::unexpected(admission.error());
    if (right == Gateway::Right::tool && !call.access->may_use_tool(call.tool)) {
      co_return std::unexpected(refuse_tool(call.tool));
    }
    co_return co_await work();
  } catch (const std::exception& error) {
    spdlog::error("A call to {} failed: {}", call.tool, plain_text(error.what()));
  }
  co_return std::unexpected(
      Fault{FaultKind::warehouse, "Sluice failed while serving this call; its log has the cause."});
}

void count(Metrics& metrics, const Call& call, const Failure* failure) {
  const auto* refusal = std::get_if<policy::Refusal>(failure);
  const auto* fault = std::get_if<Fault>(failure);
  const std::string& principal = call.access->principal();
  metrics.count_decision(principal, refusal != nullptr ? policy::id_of(refusal->rule) : "");
  if (fault != nullptr) metrics.count_error(error_class(fault->kind));

  // The caller chooses the name of a tool that it may not use.
  const std::string_view tool = call.access->may_use_tool(call.tool) ? std::string_view(call.tool) : "_other";
  metrics.count_call(principal, tool, refusal != nullptr ? "refused" : fault != nullptr ? "error" : "ok");
}

Task<Outcome<>> serve_call(Gateway::Parts& parts, const Call& call, std::string arguments_json, Gateway::Work work,
                           Gateway::Right right, Turn turn) {
  call.visit = std::make_shared<Visit>();
  Visit& visit = *call.visit;
  visit.arguments = std::move(arguments_json);
  visit.needs_tool = right == Gateway::Right::tool;

  Outcome<> outcome = co_await admit_and_work(parts, call, work, right, turn);

  if (!visit.has_record || !visit.lookups.empty() || (!outcome && !visit.has_record_of_failure)) {
    Record record = call_record(call, failure_of(outcome), Clock::now() - visit.start);
    const Outcome<> recorded = co_await parts.audit.append(std::move(record), Durability::written);
    if (!recorded) outcome = recorded;
  }
  if (call.settings->shadow) co_await judge_in_shadow(parts, call);
  count(parts.metrics, call, failure_of(outcome));
  parts.metrics.time_proxy(Clock::now() - visit.start - visit.waited);
  co_return outcome;
}

Task<Outcome<>> fetch_into(Outcome<Submitted>& fetched, Task<Outcome<Submitted>> fetch) {
  fetched = co_await std::move(fetch);
  co_return fetched.transform([](const Submitted&) {});
}

}  // namespace

Gateway::Gateway(Warehouse& warehouse, AuditLog& audit, Limiter& limiter, Metrics& metrics, GatewayKeys keys)
    : parts_(
          std::make_unique<Parts>(warehouse, audit, limiter, metrics, std::move(keys), std::make_shared<Custody>())) {}

Gateway::~Gateway() = default;

Task<Outcome<>> Gateway::serve(const Call& call, std::string arguments_json, Work work, Right right) {
  return serve_call(*parts_, call, std::move(arguments_json), std::move(work), right, Turn::waits);
}

Task<Outcome<Submitted>> Submissions::finish(const Call& call, std::string handle) {
  Outcome<Submitted> fetched;
  Gateway::Work work = [&] { return fetch_into(fetched, fetch(call, handle, Clock::duration::zero())); };
  const Outcome<> served =
      co_await serve_call(gateway_.parts(), call, "{}", std::move(work), Gateway::Right::tool, Turn::had);
  if (!served) co_return std::unexpected(served.error());
  co_return fetched;
}

Visit& visit_of(const Call& call) {
  if (!call.visit) call.visit = std::make_shared<Visit>();
  return *call.visit;
}

Errand errand_for(const Call& call) {
  return {.principal = call.access->principal(), .stop = call.stop, .progress = call.progress};
}

Task<Outcome<>> charge(Gateway::Parts& parts, const Call& call, std::uint64_t rows, std::uint64_t bytes) {
  const auto left = co_await parts.limiter.charge(*call.access, rows, bytes);
  if (!left) co_return std::unexpected(left.error());
  if (left->rows) parts.metrics.set_rows_left(call.access->principal(), *left->rows);
  if (left->bytes) parts.metrics.set_bytes_left(call.access->principal(), *left->bytes);
  co_return Outcome<>();
}

}  // namespace sluice::proxy
