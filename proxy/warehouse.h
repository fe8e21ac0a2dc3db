// What the gateway needs of a warehouse. Nothing here is filtered by policy: that is the gateway's job.
// Every method may be called from any thread and blocks none. References outlive the task that they are passed to.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "policy/decision.h"
#include "proxy/failure.h"
#include "proxy/result_set.h"
#include "proxy/task.h"

namespace sluice::proxy {

class WorkspaceServices;

struct RunOptions {
  std::string audit_id;
  ResultCap cap;
  std::chrono::milliseconds time_limit{};  // Past it the statement is stopped and refused as `timeout`.
  std::chrono::milliseconds start_limit = std::chrono::minutes(10);  // For a cold or busy warehouse, apart from that.
  // When to give up waiting and answer StillRunning. A warehouse that cannot hand a statement back ignores it.
  Clock::time_point hand_back_at = Clock::time_point::max();
};

struct StillRunning {};
struct Execution {
  std::string statement_id;  // The warehouse's own, if it has one; set on failure too.
  Outcome<std::variant<ResultSet, StillRunning>> outcome;
  bool may_still_run = false;  // The failure of a `resume` ended only the wait.
};

// On whose behalf the warehouse is asked.
struct Errand {
  std::string principal;  // Chooses the upstream credential.
  std::stop_token stop;
  std::function<void(std::string_view message)> progress;  // May be empty. Call it on the task's executor.
  // Set for `lineage`. A statement of the warehouse's own goes through it: the gateway records the statement, sets
  // `audit_id`, executes it and records the outcome. Its rows go to the warehouse alone and count against no budget.
  std::function<Task<Execution>(const policy::ApprovedStatement& statement, RunOptions options)> run_recorded;
};

// A catalog or a schema.
struct NamespaceInfo {
  std::string name;
  std::string comment;
};

// A notebook or job that reads or writes a table.
struct LineageEntity {
  bool writes = false;
  std::string notebook_id, notebook_path, job_id, job_name, task;
};
struct Lineage {
  std::vector<policy::ObjectName> upstream, downstream;
  std::vector<LineageEntity> entities;
  std::string note;  // Why part of it is missing.
};

class Warehouse {
 public:
  virtual ~Warehouse() = default;

  // What Databricks' clients call it. Empty for one that is not at Databricks.
  virtual std::string id() const { return {}; }

  virtual Task<Execution> execute(const policy::ApprovedStatement& statement, const Errand& errand,
                                  const RunOptions& options) = 0;
  // For a statement that was StillRunning, here or on another replica.
  virtual Task<Execution> resume(const std::string& statement_id, const Errand& errand, const RunOptions& options) = 0;
  virtual Task<Outcome<>> cancel(const std::string& statement_id, const Errand& errand) = 0;

  // Where short names point if the file does not say.
  virtual Task<Outcome<policy::Namespace>> default_namespace(const Errand& errand) = 0;
  virtual Task<Outcome<std::vector<NamespaceInfo>>> catalogs(const Errand& errand) = 0;
  virtual Task<Outcome<std::vector<NamespaceInfo>>> schemas(const std::string& catalog, const Errand& errand) = 0;
  // With columns, but perhaps without keys and dependencies.
  virtual Task<Outcome<std::vector<policy::TableInfo>>> tables(const policy::Namespace& schema,
                                                               const Errand& errand) = 0;
  // Null if there is no such object.
  virtual Task<Outcome<std::shared_ptr<const policy::TableInfo>>> table(const policy::ObjectName& name,
                                                                        const Errand& errand) = 0;
  virtual Task<Outcome<std::shared_ptr<const policy::FunctionInfo>>> function(const policy::ObjectName& name,
                                                                              const Errand& errand) = 0;
  virtual Task<Outcome<Lineage>> lineage(const policy::ObjectName& table, const Errand& errand) = 0;
  virtual Task<Outcome<std::string>> notebook(const std::string& path, std::uint64_t max_bytes,
                                              const Errand& errand) = 0;
  // Genie, search and volumes under the errand's credential. Null for a warehouse that has none.
  virtual WorkspaceServices* services(const Errand& /*errand*/) { return nullptr; }
};

}  // namespace sluice::proxy
