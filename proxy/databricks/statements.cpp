#include "proxy/databricks/statements.h"

#include <boost/json/serialize.hpp>

#include "grammar/statement.h"

namespace sluice::proxy::databricks {
namespace {

using namespace std::chrono_literals;

// The shortest wait that Databricks offers. Until it ends there is no id to cancel by.
constexpr auto first_wait = 5s;
constexpr Clock::duration longest_poll_period = 2s;
constexpr int poll_attempts = 6;
constexpr std::string_view audit_tag = "sluice_audit_id";

// Databricks counts bytes in a form of its own, and fails an inline result above 25 MiB. The exact cap is ResultSet's.
std::uint64_t byte_limit(ResultCap cap) { return std::clamp<std::uint64_t>(8 * cap.bytes, 1 << 20, 16 << 20); }

ResultKind result_kind(const sql::Statement& statement) {
  if (std::holds_alternative<sql::Explain>(statement.node)) return ResultKind::plan;
  const auto* describe = std::get_if<sql::DescribeTable>(&statement.node);
  return describe != nullptr && describe->facet == sql::TableFacet::history ? ResultKind::history : ResultKind::rows;
}

std::string request_body(const policy::ApprovedStatement& approved, const std::string& warehouse_id,
                         const Errand& errand, const RunOptions& options) {
  json::array parameters;
  for (const auto& parameter : approved.parameters()) {
    json::object entry{{"name", parameter.name}, {"type", parameter.type}};
    if (parameter.value) entry["value"] = *parameter.value;
    parameters.push_back(std::move(entry));
  }
  const bool can_wait = options.time_limit >= first_wait && options.hand_back_at >= Clock::now() + first_wait;
  json::object body{{"statement", approved.sql()},
                    {"warehouse_id", warehouse_id},
                    {"wait_timeout", can_wait ? "5s" : "0s"},
                    {"on_wait_timeout", "CONTINUE"},
                    {"disposition", "INLINE"},
                    {"format", "JSON_ARRAY"},
                    {"row_limit", options.cap.rows},
                    {"byte_limit", byte_limit(options.cap)},
                    {"query_tags", json::array{json::object{{"key", "sluice_principal"}, {"value", errand.principal}},
                                               json::object{{"key", audit_tag}, {"value", options.audit_id}}}}};
  if (!parameters.empty()) body["parameters"] = std::move(parameters);
  // Only when it matters, since Databricks fails a statement whose namespace the credential may not use.
  if (const auto& place = approved.session_namespace()) {
    body["catalog"] = place->catalog;
    body["schema"] = place->schema;
  }
  return json::serialize(body);
}

Failure with_sentence(Failure failure, std::string_view sentence) {
  if (auto* fault = std::get_if<Fault>(&failure)) {
    fault->message += sentence;
  } else {
    std::get<policy::Refusal>(failure).hint += sentence;
  }
  return failure;
}

Failure failure_of(const RunningStatement& statement, const json::value& reply) {
  const std::string state = text(reply, "/status/state");
  if (state == "CLOSED") {
    return Fault{FaultKind::not_found, "Databricks no longer has this statement's result. Run it again."};
  }
  if (state == "CANCELED") {
    if (auto timeout = statement.timeout()) return *std::move(timeout);
    return Fault{FaultKind::cancelled, "The statement was cancelled: on request, or at its time limit."};
  }
  const std::string code = text(reply, "/status/error/error_code");
  const std::string sql_state = text(reply, "/status/sql_state");
  const std::string message = statement.errors.clean(text(reply, "/status/error/message"), sql_state);
  const bool is_about_sql = code == "BAD_REQUEST" || message.contains("SQLSTATE");
  return Fault{is_about_sql ? FaultKind::statement : FaultKind::warehouse,
               message.empty() ? "The statement failed, and Databricks did not say why." : message};
}

bool succeeded(const RunningStatement::Reply& reply) { return reply && text(*reply, "/status/state") == "SUCCEEDED"; }

void report(const RunningStatement& statement, const Errand& errand) {
  if (!errand.progress) return;
  errand.progress((statement.has_started() ? "Running (" : "Waiting for the warehouse to start the statement (") +
                  std::to_string((Clock::now() - statement.sent_at()) / 1s) + " s)");
}

bool has_tag(const json::value& query, const std::string& audit_id) {
  return std::ranges::any_of(items(query, "/query_tags"), [&](const json::value& tag) {
    return text(tag, "/key") == audit_tag && text(tag, "/value") == audit_id;
  });
}

}  // namespace

Task<Execution> Statements::execute(Api& api, const policy::ApprovedStatement& approved, const Errand& errand,
                                    const RunOptions& options) {
  const Persistence once{.stop = errand.stop, .at_most_once = true};
  const std::string body = request_body(approved, warehouse_id_, errand, options);
  const auto called_at = Clock::now();
  ApiResult reply = co_await api.post("/api/2.0/sql/statements", body, once);
  if (!reply && !reply.error().maybe_accepted) co_return Execution{.outcome = std::unexpected(reply.error().failure)};
  if (!reply) co_return co_await cancel_lost(api, reply.error().failure, options);

  const std::string id = text(*reply, "/statement_id");
  if (id.empty()) {
    const Fault nameless{FaultKind::warehouse, "Databricks' reply is malformed: it has no statement id."};
    co_return co_await cancel_lost(api, nameless, options);
  }
  // Time spent on being throttled is not the statement's.
  const auto sent_at = std::max(called_at, Clock::now() - first_wait);
  const auto statement = std::make_shared<RunningStatement>(api, id, options, sent_at);
  statement->errors = ErrorFilter(approved.sql(), approved.parameters());
  statement->kind = result_kind(approved.tree());
  statement->observe(*std::move(reply), options.time_limit >= first_wait ? sent_at : Clock::now());
  Result result = co_await await(statement, errand, options, /*has_handle=*/false);
  co_return Execution{id, std::move(result)};
}

Task<Execution> Statements::resume(Api& api, const std::string& id, const Errand& errand, const RunOptions& options) {
  const Shared statement = find(api, id, options);
  Result result = co_await await(statement, errand, options, /*has_handle=*/true);
  co_return Execution{id, std::move(result), /*may_still_run=*/!statement->final_reply()};
}

Task<Outcome<>> Statements::cancel(Api& api, const std::string& id) {
  const Shared statement = find(api, id, {});
  const bool has_ended = co_await statement->cancel();
  // The watch goes on cancelling, or keeps the result of a statement that won the race.
  if (!has_ended || succeeded(statement->final_reply())) watch_.add(statement);
  if (!has_ended) {
    co_return std::unexpected(
        Fault{FaultKind::warehouse, "Databricks has not confirmed that the statement stopped. Sluice keeps trying."});
  }
  if (succeeded(statement->final_reply())) {
    co_return std::unexpected(
        Fault{FaultKind::statement, "The statement had finished already; its result can be polled."});
  }
  co_return Outcome<>();
}

Statements::Shared Statements::find(Api& api, const std::string& id, const RunOptions& options) const {
  Shared statement = watch_.find(api, id);
  return statement ? statement : std::make_shared<RunningStatement>(api, id, options, Clock::now());
}

Task<Statements::Result> Statements::await(Shared statement, const Errand& errand, const RunOptions& options,
                                           bool has_handle) {
  for (Clock::duration pause = 0s; !statement->final_reply();) {
    co_await sleep_for(std::min({pause, statement->deadline() - Clock::now(), options.hand_back_at - Clock::now()}),
                       errand.stop);
    pause = std::min<Clock::duration>(pause * 3 / 2 + 50ms, longest_poll_period);
    Persistence patiently{.stop = errand.stop, .attempts = poll_attempts};
    patiently.deadline = std::min({patiently.deadline, statement->deadline(), options.hand_back_at});
    const auto refreshed = co_await statement->refresh(patiently);
    if (statement->final_reply()) break;

    // Only this wait ends: the handle can be polled again.
    if (has_handle && (errand.stop.stop_requested() || !refreshed)) {
      watch_.add(statement);
      co_return std::unexpected(refreshed ? cancelled() : refreshed.error().failure);
    }
    if (errand.stop.stop_requested()) co_return co_await give_up(statement, cancelled(), options);
    if (Clock::now() >= statement->deadline()) co_return co_await give_up(statement, cancelled(), options);
    if (Clock::now() >= options.hand_back_at) {
      // Whoever resumed it might not know to take anything out of its result.
      const Fault not_yet{FaultKind::warehouse, "The warehouse is starting or busy. Try again in a minute."};
      if (statement->kind != ResultKind::rows) co_return co_await give_up(statement, not_yet, options);
      watch_.add(statement);
      co_return StillRunning{};
    }
    if (!refreshed) co_return co_await give_up(statement, refreshed.error().failure, options);
    if (pause > 1s) report(*statement, errand);
  }
  const RunningStatement::Reply reply = statement->final_reply();
  watch_.remove(*statement);
  if (!succeeded(reply)) co_return std::unexpected(failure_of(*statement, *reply));
  co_return co_await read_result(statement->api, *reply, statement->kind, options.cap, errand.stop);
}

Task<Statements::Result> Statements::give_up(Shared statement, Failure reason, const RunOptions& options) {
  const bool has_ended = co_await statement->cancel();
  if (auto timeout = statement->timeout()) reason = *std::move(timeout);
  if (!has_ended) {
    watch_.add(statement);
    co_return std::unexpected(
        with_sentence(reason, " Databricks has not confirmed that the statement stopped. Sluice keeps trying."));
  }
  // It won the race. For a write above all, the caller and the record must know.
  const RunningStatement::Reply reply = statement->final_reply();
  if (succeeded(reply)) co_return co_await read_result(statement->api, *reply, statement->kind, options.cap, {});
  co_return std::unexpected(reason);
}

// The reply that held the statement's id was lost, but the query history knows the statement by its tag.
Task<Execution> Statements::cancel_lost(Api& api, Failure cause, const RunOptions& options) {
  const std::string live_queries =
      "/api/2.0/sql/history/queries?max_results=1000&filter_by.statuses=QUEUED&filter_by.statuses=RUNNING"
      "&filter_by.warehouse_ids=" +
      url_encoded(warehouse_id_);
  const Persistence briefly{.deadline = Clock::now() + 5s, .attempts = 1};
  std::string id;
  for (auto pause = 500ms; id.empty() && pause <= 2s; pause *= 2) {
    co_await sleep_for(pause, {});
    const ApiResult history = co_await api.get(live_queries, briefly);
    if (!history) break;
    for (const json::value& query : items(*history, "/res")) {
      if (has_tag(query, options.audit_id)) id = text(query, "/query_id");
    }
  }
  bool stopped = false;
  if (!id.empty()) stopped = (co_await cancel(api, id)).has_value();
  co_return Execution{id, std::unexpected(with_sentence(
                              std::move(cause),
                              stopped ? " The statement had started and is now cancelled; Sluice did not send it again."
                                      : " The statement may have run, so Sluice did not send it again."))};
}

}  // namespace sluice::proxy::databricks
