#include "proxy/databricks/running_statement.h"

namespace sluice::proxy::databricks {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration cancel_patience = 3s;

policy::Refusal late(bool started, std::chrono::milliseconds limit) {
  const std::string time = limit % 1s == 0s ? std::to_string(limit / 1s) + " s" : std::to_string(limit / 1ms) + " ms";
  if (started) {
    return {.rule = policy::Rule::timeout,
            .message = "The statement ran past its time limit of " + time + " and was cancelled.",
            .hint = "Make it read less: filter on partition columns, or aggregate before joining."};
  }
  return {.rule = policy::Rule::timeout,
          .message = "The warehouse did not start the statement within " + time + ", so it was cancelled.",
          .hint = "The warehouse is starting or busy. Try again later."};
}

}  // namespace

RunningStatement::RunningStatement(Api& api, std::string id, const RunOptions& options, Clock::time_point sent_at)
    : api(api),
      id(std::move(id)),
      start_limit_(options.start_limit),
      time_limit_(options.time_limit),
      sent_at_(sent_at) {}

void RunningStatement::observe(json::value reply, Clock::time_point as_of) {
  const std::string state = text(reply, "/status/state");
  const std::scoped_lock lock(mutex_);
  if (final_reply_ || state.empty() || state == "PENDING") return;
  if (state == "SUCCEEDED" || state == "FAILED" || state == "CANCELED" || state == "CLOSED") {
    final_reply_ = std::make_shared<const json::value>(std::move(reply));
  } else if (!started_at_) {
    started_at_ = as_of;
  }
}

Task<std::expected<void, ApiError>> RunningStatement::refresh(Persistence persistence) {
  // One at a time: of two that crossed, one could take the result and the other report it closed.
  if (final_reply() || is_refreshing_.exchange(true)) co_return std::expected<void, ApiError>();
  ApiResult reply = co_await api.get(statement_path(id), std::move(persistence));
  if (!reply && is_missing(reply.error())) reply = json::object{{"status", json::object{{"state", "CLOSED"}}}};
  if (reply && text(*reply, "/status/state").empty()) {
    reply = std::unexpected(
        ApiError{.failure = Fault{FaultKind::warehouse, "Databricks' reply is malformed: it has no state."}});
  }
  if (reply) observe(std::move(*reply));
  is_refreshing_ = false;
  co_return reply.transform([](const json::value&) {});
}

RunningStatement::Reply RunningStatement::final_reply() const {
  const std::scoped_lock lock(mutex_);
  return final_reply_;
}

bool RunningStatement::has_started() const {
  const std::scoped_lock lock(mutex_);
  return started_at_.has_value();
}

Clock::time_point RunningStatement::deadline() const {
  const std::scoped_lock lock(mutex_);
  return started_at_ ? *started_at_ + time_limit_ : sent_at_ + start_limit_;
}

std::optional<policy::Refusal> RunningStatement::timeout() const {
  const std::scoped_lock lock(mutex_);
  return timeout_;
}

Task<bool> RunningStatement::cancel() {
  if (!was_cancelled_.exchange(true) && Clock::now() >= deadline()) {
    const std::scoped_lock lock(mutex_);
    timeout_ = late(started_at_.has_value(), started_at_ ? time_limit_ : start_limit_);
  }
  const Persistence briefly{.deadline = Clock::now() + cancel_patience};
  const ApiResult received = co_await api.post(statement_path(id) + "/cancel", "{}", briefly);
  // A cancel can lose the race, so only the state tells.
  for (auto pause = 50ms; co_await refresh(briefly); pause *= 2) {
    if (final_reply() || !received || Clock::now() + pause > briefly.deadline) break;
    co_await sleep_for(pause, {});
  }
  co_return final_reply() != nullptr;
}

}  // namespace sluice::proxy::databricks
