// The Statement Execution API. A statement is sent at most once, and none is left running that nobody can fetch.
#pragma once

#include "proxy/databricks/watch.h"

namespace sluice::proxy::databricks {

// The methods are those of Warehouse. Every Api that is passed in outlives this object.
class Statements {
 public:
  explicit Statements(std::string warehouse_id) : warehouse_id_(std::move(warehouse_id)) {}

  const std::string& warehouse_id() const { return warehouse_id_; }

  Task<Execution> execute(Api& api, const policy::ApprovedStatement& approved, const Errand& errand,
                          const RunOptions& options);
  Task<Execution> resume(Api& api, const std::string& id, const Errand& errand, const RunOptions& options);
  Task<Outcome<>> cancel(Api& api, const std::string& id);

 private:
  using Result = decltype(Execution::outcome);
  using Shared = std::shared_ptr<RunningStatement>;

  Shared find(Api& api, const std::string& id, const RunOptions& options) const;
  Task<Result> await(Shared statement, const Errand& errand, const RunOptions& options, bool has_handle);
  Task<Result> give_up(Shared statement, Failure reason, const RunOptions& options);
  Task<Execution> cancel_lost(Api& api, Failure cause, const RunOptions& options);

  const std::string warehouse_id_;
  Watch watch_;
};

}  // namespace sluice::proxy::databricks
