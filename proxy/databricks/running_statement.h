// One statement that Databricks has accepted. A caller and the background watch may share it, from different threads.
#pragma once

#include <atomic>
#include <mutex>

#include "proxy/databricks/api.h"
#include "proxy/databricks/error_text.h"
#include "proxy/databricks/results.h"
#include "proxy/warehouse.h"

namespace sluice::proxy::databricks {

class RunningStatement {
 public:
  using Reply = std::shared_ptr<const json::value>;

  RunningStatement(Api& api, std::string id, const RunOptions& options, Clock::time_point sent_at);

  Api& api;
  const std::string id;
  // Set before it is shared.
  ErrorFilter errors;
  ResultKind kind = ResultKind::rows;

  // Takes note of what Databricks says of the statement. A final reply is kept, since reading a result can close it.
  void observe(json::value reply, Clock::time_point as_of = Clock::now());
  Task<std::expected<void, ApiError>> refresh(Persistence persistence);
  // Null until the statement has ended.
  Reply final_reply() const;

  bool has_started() const;
  Clock::time_point sent_at() const { return sent_at_; }
  // The end of its time to start or, once it has started, to run.
  Clock::time_point deadline() const;

  // Cancels it, and waits briefly to see it end. False if that was not seen.
  Task<bool> cancel();
  bool was_cancelled() const { return was_cancelled_; }
  // Set if it was cancelled for being past its deadline.
  std::optional<policy::Refusal> timeout() const;

 private:
  const std::chrono::milliseconds start_limit_, time_limit_;
  const Clock::time_point sent_at_;
  std::atomic<bool> is_refreshing_ = false;
  std::atomic<bool> was_cancelled_ = false;

  mutable std::mutex mutex_;
  std::optional<Clock::time_point> started_at_;
  Reply final_reply_;
  std::optional<policy::Refusal> timeout_;
};

}  // namespace sluice::proxy::databricks
