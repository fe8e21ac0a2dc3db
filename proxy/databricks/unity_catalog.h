// Unity Catalog as one credential sees it, cached briefly. The methods are those of Warehouse and WorkspaceServices.
#pragma once

#include "proxy/databricks/api.h"
#include "proxy/tools/services.h"

namespace sluice::proxy::databricks {

class UnityCatalog {
 public:
  template <typename T>
  using Lookup = Task<Outcome<std::shared_ptr<const T>>>;

  explicit UnityCatalog(Api& api) : api_(api) {}

  Lookup<policy::Namespace> default_namespace(const Errand& errand);
  Lookup<std::vector<NamespaceInfo>> catalogs(const Errand& errand);
  Lookup<std::vector<NamespaceInfo>> schemas(const std::string& catalog, const Errand& errand);
  Lookup<std::vector<policy::TableInfo>> tables(const policy::Namespace& schema, const Errand& errand);
  Lookup<policy::TableInfo> table(const policy::ObjectName& name, const Errand& errand);
  Lookup<policy::FunctionInfo> function(const policy::ObjectName& name, const Errand& errand);
  Lookup<FunctionSignature> signature(const policy::ObjectName& name, const Errand& errand);

  // After a write, which may have made or replaced a table.
  void forget_tables();

 private:
  Api& api_;
  Cache<policy::Namespace> default_namespace_;
  Cache<std::vector<NamespaceInfo>> namespaces_;
  Cache<std::vector<policy::TableInfo>> table_lists_;
  Cache<policy::TableInfo> tables_;
  Cache<policy::FunctionInfo> functions_;
  Cache<FunctionSignature> signatures_;
};

// A missing object or grant is `not_found`, in words of Sluice's own about `subject`.
Failure lookup_failure(const ApiError& error, const std::string& subject);

}  // namespace sluice::proxy::databricks
