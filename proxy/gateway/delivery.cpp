#include "proxy/gateway/delivery.h"

#include "proxy/gateway/execution.h"
#include "proxy/gateway/records.h"

namespace sluice::proxy {
namespace {

ResultCap smaller_cap(ResultCap cap, const CallerLimits& asked) {
  return {.rows = std::min(cap.rows, asked.rows), .bytes = std::min(cap.bytes, asked.bytes)};
}

policy::Refusal refuse_cut(const ResultSet& rows, ResultCap cap, ResultCap limits) {
  const bool by_rows = rows.row_count() == cap.rows;
  const std::uint64_t most = by_rows ? cap.rows : cap.bytes;
  const bool by_budget = most < (by_rows ? limits.rows : limits.bytes);
  return {.rule = by_budget ? policy::Rule::budget : policy::Rule::too_large,
          .message = "The result has more than the " + std::to_string(most) + (by_rows ? " rows" : " bytes") +
                     (by_budget ? " that are left of your budget" : " that one result may hold") +
                     ", and a driver cannot be told that a result was cut.",
          .hint = by_rows ? "Add a LIMIT of at most " + std::to_string(most) + ", or filter or aggregate."
                          : "Add a LIMIT, or select fewer or shorter columns."};
}

}  // namespace

Task<Outcome<ResultCap>> cap_for(Gateway::Parts& parts, const Call& call, const CallerLimits& asked) {
  const auto allowed = co_await parts.limiter.allowance(*call.access);
  co_return allowed.transform([&](ResultCap cap) { return smaller_cap(cap, asked); });
}

Task<Outcome<std::optional<ResultSet>>> deliver(Gateway::Parts& parts, const Call& call, const Handle& statement,
                                                ResultCap cap, Execution execution, Clock::time_point start) {
  const CallerLimits& asked = statement.limits;
  const ResultCap limits = smaller_cap({call.access->limits().rows, call.access->limits().bytes}, asked);
  if (ResultSet* rows = rows_of(execution); rows != nullptr && asked.refuses_cut) {
    hold_to_cap(*rows, cap);
    if (rows->truncated() && rows->row_count() != asked.rows) {
      execution.outcome = std::unexpected(refuse_cut(*rows, cap, limits));
    }
  }
  co_await cap_and_charge(parts, call, cap, execution, limits);
  const Outcome<> recorded =
      co_await record_step(parts, call, outcome_record(call, statement.audit_id, statement.tables, execution, start),
                           Durability::written, failure_of(execution.outcome));
  if (!recorded) co_return std::unexpected(recorded.error());
  ResultSet* rows = rows_of(execution);
  if (rows == nullptr) co_return std::nullopt;

  const std::string& principal = call.access->principal();
  parts.metrics.count_result(principal, rows->row_count(), rows->byte_count(), rows->truncated());
  for (const std::string& table : statement.tables) parts.metrics.count_table_read(principal, table);
  for (const std::string& note : statement.notes) rows->add_note(note);
  co_return std::move(*rows);
}

Outcome<Answer> answer_of(Outcome<Submitted> submitted) {
  if (!submitted) return std::unexpected(std::move(submitted.error()));
  if (submitted->rows) return *std::move(submitted->rows);
  return Pending{std::move(submitted->handle)};
}

}  // namespace sluice::proxy
