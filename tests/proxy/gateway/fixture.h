// A real gateway, policy, limiter and audit log in front of a warehouse that does as the test says.
#pragma once

#include <gtest/gtest.h>

#include "proxy/audit/audit_log.h"
#include "proxy/gateway.h"
#include "proxy/limits/limiter.h"
#include "proxy/metrics/metrics.h"
#include "proxy/settings.h"
#include "support/audit_folder.h"

namespace sluice::proxy {

// It has the tables main.sales.{orders, customers, secrets, leak} and vault.hr.salaries; `leak` is a view of the last.
class ScriptedWarehouse : public Warehouse {
 public:
  ScriptedWarehouse();

  // What the next statements give.
  std::uint64_t rows = 3;
  std::optional<Failure> failure;
  bool is_slow = false;
  std::optional<Failure> catalog_failure;
  std::function<void(const policy::ApprovedStatement&, const RunOptions&)> on_execute;
  std::optional<policy::ApprovedStatement> lineage_statement;

  std::vector<std::string> executed, resumed, cancelled, looked_up;

  Task<Execution> execute(const policy::ApprovedStatement& statement, const Errand& errand,
                          const RunOptions& options) override;
  Task<Execution> resume(const std::string& statement_id, const Errand& errand, const RunOptions& options) override;
  Task<Outcome<>> cancel(const std::string& statement_id, const Errand& errand) override;
  Task<Outcome<policy::Namespace>> default_namespace(const Errand& errand) override;
  Task<Outcome<std::vector<NamespaceInfo>>> catalogs(const Errand& errand) override;
  Task<Outcome<std::vector<NamespaceInfo>>> schemas(const std::string& catalog, const Errand& errand) override;
  Task<Outcome<std::vector<policy::TableInfo>>> tables(const policy::Namespace& schema, const Errand& errand) override;
  Task<Outcome<std::shared_ptr<const policy::TableInfo>>> table(const policy::ObjectName& name,
                                                                const Errand& errand) override;
  Task<Outcome<std::shared_ptr<const policy::FunctionInfo>>> function(const policy::ObjectName& name,
                                                                      const Errand& errand) override;
  Task<Outcome<Lineage>> lineage(const policy::ObjectName& table, const Errand& errand) override;
  Task<Outcome<std::string>> notebook(const std::string& path, std::uint64_t max_bytes, const Errand& errand) override;

 private:
  Execution answer(const RunOptions& options) const;

  std::vector<policy::TableInfo> tables_;
};

// The test's policy, with the first occurrence of `from` replaced.
std::shared_ptr<const Settings> test_settings(std::string_view from = "", std::string_view to = "");

struct Rig {
  static inline const std::string mask_key = "the-key-of-the-hash-mask-0123456789";

  testing::AuditFolder folder;
  testing::FailingDisk disk;
  Metrics metrics;
  AuditLog audit{{.dir = folder.dir()}, testing::audit_key, metrics, &disk};
  Limiter limiter{folder.root()};
  ScriptedWarehouse warehouse;
  Gateway gateway{warehouse, audit, limiter, metrics, {.handles = "the key of handles", .masks = mask_key}};

  std::shared_ptr<const Settings> settings = test_settings();
  std::string principal = "ada";

  // Serves one call of the tool, whose work is the gateway's method.
  template <typename T, typename... Parameters, typename... Arguments>
  Outcome<T> call(const std::string& tool, Task<Outcome<T>> (Gateway::*method)(const Call&, Parameters...),
                  const Arguments&... arguments) {
    const Call call = call_of(tool);
    std::optional<Outcome<T>> result;
    const Outcome<> served = run_blocking(gateway.serve(
        call, R"({"given":"argument"})", [&] { return keep((gateway.*method)(call, arguments...), result); }));
    if (!served) return std::unexpected(served.error());
    return *std::move(result);
  }

  Call call_of(const std::string& tool) const;
  Outcome<Answer> run(const std::string& sql, const std::vector<policy::Parameter>& parameters = {});
  boost::json::object last(const std::string& event) const;
  std::string log_text() const;

 private:
  template <typename T>
  static Task<Outcome<>> keep(Task<Outcome<T>> task, std::optional<Outcome<T>>& result) {
    result = co_await std::move(task);
    if (!*result) co_return std::unexpected(result->error());
    co_return Outcome<>();
  }
};

// "ok", the refusal's rule, or the fault's class.
std::string name_of_failure(const Failure& failure);
template <typename T>
std::string end_of(const Outcome<T>& outcome) {
  return outcome ? "ok" : name_of_failure(outcome.error());
}

// That the record has each of the fields of the JSON object; null means that it lacks the field.
void expect_fields(const boost::json::object& record, std::string_view expected);

}  // namespace sluice::proxy
