#include "proxy/databricks/databricks.h"

#include "grammar/statement.h"
#include "proxy/databricks/lineage.h"
#include "proxy/databricks/services.h"
#include "proxy/databricks/statements.h"
#include "proxy/databricks/unity_catalog.h"
#include "proxy/databricks/workspace.h"

namespace sluice::proxy {
namespace {

// All that is known under one credential, so that no cache crosses to another.
struct Session {
  Session(http::Client& client, const std::string& host, const databricks::Credential& credential)
      : api(client, host, credential), catalog(api), services(api, catalog) {}

  databricks::Api api;
  databricks::UnityCatalog catalog;
  databricks::Services services;
};

template <typename T>
Task<Outcome<T>> copy_of(databricks::UnityCatalog::Lookup<T> lookup) {
  const auto found = co_await std::move(lookup);
  if (!found) co_return std::unexpected(found.error());
  co_return **found;
}

class DatabricksWarehouse final : public Warehouse {
 public:
  explicit DatabricksWarehouse(const databricks::Connection& connection)
      : client_(connection.ca_file, connection.proxy),
        shared_(client_, connection.host, connection.credential),
        statements_(connection.warehouse_id) {
    for (const auto& [principal, credential] : connection.principal_credentials) {
      own_.try_emplace(principal, client_, connection.host, credential);
    }
  }

  std::string id() const override { return statements_.warehouse_id(); }

  Task<Execution> execute(const policy::ApprovedStatement& statement, const Errand& errand,
                          const RunOptions& options) override {
    Execution execution = co_await statements_.execute(session(errand).api, statement, errand, options);
    if (std::holds_alternative<sql::CreateTableAs>(statement.tree().node)) session(errand).catalog.forget_tables();
    co_return execution;
  }
  Task<Execution> resume(const std::string& statement_id, const Errand& errand, const RunOptions& options) override {
    return statements_.resume(session(errand).api, statement_id, errand, options);
  }
  Task<Outcome<>> cancel(const std::string& statement_id, const Errand& errand) override {
    return statements_.cancel(session(errand).api, statement_id);
  }

  Task<Outcome<policy::Namespace>> default_namespace(const Errand& errand) override {
    return copy_of<policy::Namespace>(session(errand).catalog.default_namespace(errand));
  }
  Task<Outcome<std::vector<NamespaceInfo>>> catalogs(const Errand& errand) override {
    return copy_of<std::vector<NamespaceInfo>>(session(errand).catalog.catalogs(errand));
  }
  Task<Outcome<std::vector<NamespaceInfo>>> schemas(const std::string& catalog, const Errand& errand) override {
    return copy_of<std::vector<NamespaceInfo>>(session(errand).catalog.schemas(catalog, errand));
  }
  Task<Outcome<std::vector<policy::TableInfo>>> tables(const policy::Namespace& schema, const Errand& errand) override {
    return copy_of<std::vector<policy::TableInfo>>(session(errand).catalog.tables(schema, errand));
  }
  Task<Outcome<std::shared_ptr<const policy::TableInfo>>> table(const policy::ObjectName& name,
                                                                const Errand& errand) override {
    return session(errand).catalog.table(name, errand);
  }
  Task<Outcome<std::shared_ptr<const policy::FunctionInfo>>> function(const policy::ObjectName& name,
                                                                      const Errand& errand) override {
    return session(errand).catalog.function(name, errand);
  }
  Task<Outcome<Lineage>> lineage(const policy::ObjectName& table, const Errand& errand) override {
    return databricks::read_lineage(session(errand).api, table, errand);
  }
  Task<Outcome<std::string>> notebook(const std::string& path, std::uint64_t max_bytes, const Errand& errand) override {
    return databricks::read_notebook(session(errand).api, path, max_bytes, errand);
  }
  WorkspaceServices* services(const Errand& errand) override { return &session(errand).services; }

 private:
  Session& session(const Errand& errand) {
    const auto own = own_.find(errand.principal);
    return own == own_.end() ? shared_ : own->second;
  }

  http::Client client_;
  Session shared_;
  std::map<std::string, Session> own_;
  databricks::Statements statements_;  // Last, since its thread uses the others until it ends.
};

}  // namespace

std::unique_ptr<Warehouse> open_databricks_warehouse(const DatabricksSettings& settings,
                                                     const Environment& environment) {
  return std::make_unique<DatabricksWarehouse>(databricks::find_connection(settings, environment));
}

}  // namespace sluice::proxy
