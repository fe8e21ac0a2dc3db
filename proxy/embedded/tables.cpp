#include "proxy/embedded/tables.h"

#include <mutex>

namespace sluice::proxy::embedded {

std::shared_ptr<const StoredTable> Tables::find(const policy::ObjectName& name) const {
  const std::shared_lock lock(mutex_);
  const auto found = tables_.find(name);
  return found == tables_.end() ? nullptr : found->second;
}

void Tables::put(StoredTable table) {
  auto held = std::make_shared<const StoredTable>(std::move(table));
  const std::scoped_lock lock(mutex_);
  // Dropping the old one takes a while, and so happens after the lock is given up.
  tables_[held->info->name].swap(held);
}

std::vector<std::shared_ptr<const policy::TableInfo>> Tables::list(const policy::Namespace& where) const {
  const auto is_inside = [&](const policy::ObjectName& name) {
    return (where.catalog.empty() || name.catalog == where.catalog) &&
           (where.schema.empty() || name.schema == where.schema);
  };
  std::vector<std::shared_ptr<const policy::TableInfo>> all;
  const std::shared_lock lock(mutex_);
  for (auto at = tables_.lower_bound({where.catalog, where.schema, ""}); at != tables_.end() && is_inside(at->first);
       ++at) {
    all.push_back(at->second->info);
  }
  return all;
}

}  // namespace sluice::proxy::embedded
