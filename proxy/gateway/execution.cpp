#include "proxy/gateway/execution.h"

#include <boost/scope/scope_exit.hpp>

#include "proxy/gateway/records.h"

namespace sluice::proxy {
namespace {

void hide(std::string& text, std::string_view secret) {
  constexpr std::string_view mark = "[secret]";
  if (secret.empty()) return;
  for (std::size_t at = text.find(secret); at != std::string::npos; at = text.find(secret, at + mark.size())) {
    text.replace(at, secret.size(), mark);
  }
}

ResultSet cut_to(const ResultSet& rows, ResultCap cap) {
  ResultSet cut(rows.columns(), cap);
  for (std::size_t row = 0; row < rows.row_count(); ++row) {
    for (std::size_t column = 0; column < rows.columns().size(); ++column) cut.add_json(rows.cell_json(row, column));
    if (!cut.end_row()) break;
  }
  for (const std::string& note : rows.notes()) cut.add_note(note);
  return cut;
}

// Empty where `truncated` says it all.
std::string reason_for_cut(const ResultSet& rows, ResultCap cap, ResultCap limits) {
  if (rows.row_count() == cap.rows) {
    return cap.rows < limits.rows ? "The result was cut because your row budget is spent." : "";
  }
  if (cap.bytes < limits.bytes) return "The result was cut because your byte budget is nearly spent.";
  return "The result was cut to fit " + std::to_string(cap.bytes) + " bytes. Select fewer or shorter columns.";
}

}  // namespace

ResultSet* rows_of(Execution& execution) {
  return execution.outcome ? std::get_if<ResultSet>(&*execution.outcome) : nullptr;
}

Task<Execution> await_warehouse(Gateway::Parts& parts, const Call& call, Task<Execution> statement,
                                std::span<const policy::Parameter> parameters) {
  parts.metrics.add_in_flight(1);
  const boost::scope::scope_exit count_end([&parts, start = Clock::now()] {
    parts.metrics.add_in_flight(-1);
    parts.metrics.time_warehouse(Clock::now() - start);
  });
  Execution execution = co_await wait_for(call, std::move(statement));
  if (!execution.outcome) {
    std::string& message =
        std::visit([](auto& failure) -> std::string& { return failure.message; }, execution.outcome.error());
    hide(message, parts.keys.masks);
    for (const policy::Parameter& parameter : parameters) {
      if (parameter.secret && parameter.value) hide(message, *parameter.value);
    }
  }
  co_return execution;
}

void hold_to_cap(ResultSet& rows, ResultCap cap) {
  if (rows.row_count() > cap.rows || rows.byte_count() > cap.bytes) rows = cut_to(rows, cap);
}

Task<> cap_and_charge(Gateway::Parts& parts, const Call& call, ResultCap cap, Execution& execution,
                      std::optional<ResultCap> limits) {
  ResultSet* rows = rows_of(execution);
  if (rows == nullptr) co_return;
  hold_to_cap(*rows, cap);

  if (!limits) limits = ResultCap{call.access->limits().rows, call.access->limits().bytes};
  if (rows->truncated()) {
    if (rows->row_count() == 0 && cap.bytes < limits->bytes) {
      // Not one row fits the budget, and the refusal says when one will.
      const ResultCap whole_result{.rows = 1, .bytes = limits->bytes};
      const auto allowed = co_await parts.limiter.allowance(*call.access, whole_result);
      if (!allowed) {
        execution.outcome = std::unexpected(allowed.error());
        co_return;
      }
    }
    if (std::string reason = reason_for_cut(*rows, cap, *limits); !reason.empty()) rows->add_note(std::move(reason));
  }
  const Outcome<> charged = co_await charge(parts, call, rows->row_count(), rows->byte_count());
  if (!charged) execution.outcome = std::unexpected(charged.error());
}

Record outcome_record(const Call& call, const std::string& audit_id, std::span<const std::string> tables,
                      Execution& execution, Clock::time_point start) {
  Record record = record_of(call, "outcome", audit_id);
  add_verdict(record, failure_of(execution.outcome));
  record.list("tables", tables).text("statement_id", execution.statement_id);
  if (const ResultSet* rows = rows_of(execution)) {
    record.number("rows", rows->row_count()).number("bytes", rows->byte_count()).flag("truncated", rows->truncated());
  } else if (execution.outcome) {
    record.flag("pending", true);
  }
  add_duration(record, Clock::now() - start);
  return record;
}

}  // namespace sluice::proxy
