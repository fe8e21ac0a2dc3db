#include "proxy/gateway/services/look.h"

#include <spdlog/fmt/chrono.h>

#include "proxy/gateway/execution.h"

namespace sluice::proxy {

Task<Outcome<ResultCap>> Look::begin(const Failure* failure) {
  Outcome<ResultCap> cap;
  if (failure != nullptr) {
    cap = std::unexpected(*failure);
  } else {
    cap = co_await gateway.parts().limiter.allowance(*call.access);
  }
  Record decision = record_of(call, "decision", id);
  add_early_verdict(decision, call, failure_of(cap));
  subject_(decision);
  add_arguments(decision, call, failure_of(cap));
  decision.list("roles", call.access->role_names());
  const Outcome<> recorded =
      co_await record_step(gateway.parts(), call, std::move(decision), Durability::flushed, failure_of(cap));
  if (!recorded) co_return std::unexpected(recorded.error());
  cap_ = *cap;
  co_return cap;
}

Task<Outcome<>> Look::end(Amount found) {
  const Outcome<> charged = co_await charge(gateway.parts(), call, found.rows, found.bytes);
  co_return co_await record_outcome(failure_of(charged), found);
}

Task<Outcome<>> Look::end(ResultSet& rows, std::uint64_t more_bytes) {
  Outcome<> charged = co_await charge(gateway.parts(), call, 0, more_bytes);
  if (!charged) co_return co_await fail(charged.error());

  const ResultCap room{cap_.rows, cap_.bytes - std::min(more_bytes, cap_.bytes)};
  Execution execution{.outcome = std::move(rows)};
  co_await cap_and_charge(gateway.parts(), call, room, execution);
  if (!execution.outcome) co_return co_await fail(execution.outcome.error());
  rows = std::move(*rows_of(execution));
  co_return co_await record_outcome(nullptr, {rows.row_count(), rows.byte_count() + more_bytes, rows.truncated()});
}

Task<std::unexpected<Failure>> Look::fail(Failure failure) {
  const Outcome<> recorded = co_await record_outcome(&failure, {});
  co_return std::unexpected(recorded.error());
}

Task<Outcome<>> Look::record_outcome(const Failure* failure, Amount amount) {
  Record outcome = record_of(call, "outcome", id);
  add_verdict(outcome, failure);
  subject_(outcome);
  if (failure == nullptr)
    outcome.number("rows", amount.rows).number("bytes", amount.bytes).flag("truncated", amount.truncated);
  add_duration(outcome, Clock::now() - start_);
  const Outcome<> recorded =
      co_await record_step(gateway.parts(), call, std::move(outcome), Durability::written, failure);
  if (recorded)
    gateway.parts().metrics.count_result(call.access->principal(), amount.rows, amount.bytes, amount.truncated);
  co_return recorded;
}

std::string time_text(std::chrono::sys_seconds time) { return fmt::format("{:%FT%TZ}", time); }

}  // namespace sluice::proxy
