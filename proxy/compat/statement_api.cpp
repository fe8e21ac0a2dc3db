#include "proxy/compat/statement_api.h"

#include "proxy/caller_text.h"
#include "proxy/compat/rest_replies.h"
#include "proxy/compat/statement_request.h"
#include "proxy/crypto.h"

namespace sluice::proxy::compat {
namespace {

Task<Outcome<Submitted>> submit_request(Desk& desk, const Call& call, StatementRequest& request) {
  if (const Outcome<> named = desk.judge_warehouse(request.warehouse_id); !named) {
    co_return std::unexpected(named.error());
  }
  if (request.wants_links) {
    co_return std::unexpected(policy::Refusal{.rule = policy::Rule::unsupported,
                                              .message = "Results are not given as links to storage.",
                                              .hint = "Use the disposition INLINE and the format JSON_ARRAY."});
  }
  auto submitted = co_await desk.submissions.submit(call, std::move(request.sql), request.submission);
  if (!submitted || submitted->rows || !request.cancels_when_late) co_return submitted;
  // A cancel can lose the race, so only a fetch tells.
  std::ignore = co_await desk.gateway.cancel(call, submitted->handle);
  co_return co_await desk.submissions.fetch(call, submitted->handle, Clock::duration::zero());
}

std::string id_argument(std::string_view id) { return one_argument("statement_id", clip(id)); }

http::Response empty_reply(const Outcome<>& outcome) {
  return outcome ? http::Response{.body = "{}"} : rest_error(outcome.error());
}

}  // namespace

Task<http::Response> StatementApi::execute(Call call, std::string body) {
  call.tool = tool_or_sql(call);
  auto request = read_statement_request(body);
  if (!request) co_return rest_error(co_await desk_.turn_down(call, one_argument("body", body), request.error()));
  call.defaults = request->defaults;
  const auto work = [&] { return submit_request(desk_, call, *request); };
  const auto submitted = co_await desk_.serve<Submitted>(call, one_argument("query", request->sql.sql), work);
  co_return submitted ? statement_reply(submitted->handle, submitted->rows) : remember(call, submitted.error());
}

// Some clients poll whatever the first answer said.
http::Response StatementApi::remember(const Call& call, const Failure& failure) {
  std::string id = to_hex(random_uuid());
  for (const std::size_t at : {20, 16, 12, 8}) id.insert(at, "-");
  http::Response reply = failed_statement_reply(id, failure);
  failures_.put(call.access->principal(), id, std::make_shared<Failure>(failure), reply.body.size(),
                std::chrono::minutes(15));
  return reply;
}

Task<Outcome<Failure>> StatementApi::recall(const Call& call, const std::string& id) {
  const auto failure = failures_.find(call.access->principal(), id);
  Outcome<> known;
  if (!failure) {
    known = std::unexpected(Fault{FaultKind::not_found,
                                  "You have no statement with this id here. It may have expired, or be known only to "
                                  "the replica of Sluice that ran it."});
  }
  known = co_await desk_.record(call, id_argument(id), known);
  if (!failure) co_return std::unexpected(known.error());
  co_return *failure;
}

Task<Outcome<Submitted>> StatementApi::fetch(const Call& call, const std::string& id) {
  if (co_await desk_.submissions.still_runs_here(call, id, time_to_hold)) co_return Submitted{id};
  const auto work = [&] { return desk_.submissions.fetch(call, id, time_to_hold); };
  co_return co_await desk_.serve<Submitted>(call, id_argument(id), work);
}

Task<http::Response> StatementApi::get(Call call, std::string id) {
  call.tool = tool_or_sql(call);
  if (!desk_.submissions.knows(call, id)) {
    const auto failure = co_await recall(call, id);
    co_return failure ? failed_statement_reply(id, *failure) : rest_error(failure.error());
  }
  const auto fetched = co_await fetch(call, id);
  if (fetched) co_return statement_reply(id, fetched->rows);
  const Failure& failure = fetched.error();
  // Only the asking failed, so the caller must not take the statement for dead.
  const auto* refusal = std::get_if<policy::Refusal>(&failure);
  if (refusal != nullptr ? refusal->rule == policy::Rule::rate : desk_.submissions.is_running(call, id)) {
    co_return rest_error(failure);
  }
  co_return is_fault(failure, FaultKind::not_found) ? closed_statement_reply(id, failure)
                                                    : failed_statement_reply(id, failure);
}

Task<http::Response> StatementApi::get_chunk(Call call, std::string id, std::string index) {
  call.tool = tool_or_sql(call);
  if (!desk_.submissions.knows(call, id)) {
    const auto failure = co_await recall(call, id);
    co_return rest_error(failure ? *failure : failure.error());
  }
  if (index != "0") {
    const Failure no_chunk = Fault{FaultKind::not_found, "A result has only the chunk 0, which holds all its rows."};
    co_return rest_error(co_await desk_.turn_down(call, id_argument(id), no_chunk));
  }
  const auto fetched = co_await fetch(call, id);
  if (!fetched) co_return rest_error(fetched.error());
  co_return fetched->rows ? chunk_reply(*fetched->rows)
                          : rest_error(bad_request("The statement is still running.").error());
}

Task<http::Response> StatementApi::cancel(Call call, std::string id) {
  call.tool = tool_or_sql(call);
  if (desk_.submissions.knows(call, id)) co_return empty_reply(co_await desk_.cancel(call, id));
  const auto failure = co_await recall(call, id);
  co_return empty_reply(failure.transform([](const Failure&) {}));
}

Task<http::Response> StatementApi::close(Call call, std::string id) {
  call.tool = tool_or_sql(call);
  if (!desk_.submissions.knows(call, id)) co_return co_await cancel(std::move(call), std::move(id));
  const Gateway::Work work = [&] { return desk_.submissions.close(call, id); };
  co_return empty_reply(co_await desk_.serve(call, id_argument(id), work));
}

}  // namespace sluice::proxy::compat
