// The tables that the embedded warehouse serves.
#pragma once

#include <functional>
#include <shared_mutex>

#include "policy/catalog.h"
#include "proxy/embedded/values/type.h"

namespace sluice::proxy::embedded {

class ScratchTable;

struct StoredTable {
  std::shared_ptr<const policy::TableInfo> info;
  std::vector<Type> types;  // Of info's columns.
  std::string source;       // For DuckDB's FROM. Its columns are stored as storage_of(type) says.
  // These make it ready to be read, or throw if a file can no longer be read as it was at the start.
  std::vector<std::function<void()>> before_use;
  bool is_file = false;
  std::shared_ptr<const ScratchTable> written;  // Holds the rows, once a statement has written to it.
};
using StoredTables = std::map<policy::ObjectName, std::shared_ptr<const StoredTable>>;

// For any thread. A table stays readable for as long as it is held, even if a write has replaced it.
class Tables {
 public:
  // Null if there is none.
  std::shared_ptr<const StoredTable> find(const policy::ObjectName& name) const;
  void put(StoredTable table);
  // In the order of their names. An empty part of `where` stands for any.
  std::vector<std::shared_ptr<const policy::TableInfo>> list(const policy::Namespace& where) const;

 private:
  mutable std::shared_mutex mutex_;
  StoredTables tables_;
};

}  // namespace sluice::proxy::embedded
