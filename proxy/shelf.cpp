#include "proxy/shelf.h"

namespace sluice::proxy {

void AnyShelf::Row::erase(std::string_view key) {
  const auto found = by_key.find(key);
  if (found == by_key.end()) return;
  const auto entry = found->second;
  bytes -= entry->bytes;
  by_key.erase(found);
  entries.erase(entry);
}

void AnyShelf::Row::erase_if(const std::function<bool(const Entry&)>& is_unwanted) {
  for (auto next = entries.begin(); next != entries.end();) {
    const Entry& entry = *next++;
    if (is_unwanted(entry)) erase(entry.key);
  }
}

void AnyShelf::put_any(const std::string& principal, std::string key, std::shared_ptr<void> thing, std::size_t bytes,
                       Duration idle_time, std::size_t spared) {
  const std::lock_guard lock(mutex_);
  Row& row = rows_[principal];
  row.erase(key);
  row.entries.push_back({std::move(key), std::move(thing), bytes, idle_time, Time::clock::now() + idle_time});
  row.by_key.emplace(row.entries.back().key, std::prev(row.entries.end()));
  row.bytes += bytes;
  while (row.entries.size() > limits_.count || (row.entries.size() > spared && row.bytes > limits_.bytes)) {
    row.erase(row.entries.front().key);
  }
}

std::shared_ptr<void> AnyShelf::find_any(const std::string& principal, std::string_view key) {
  const std::lock_guard lock(mutex_);
  const auto row = rows_.find(principal);
  if (row == rows_.end()) return nullptr;
  auto& [entries, by_key, bytes] = row->second;
  const auto found = by_key.find(key);
  const Time now = Time::clock::now();
  if (found == by_key.end() || found->second->expires <= now) return nullptr;
  entries.splice(entries.end(), entries, found->second);
  entries.back().expires = now + entries.back().idle_time;
  return entries.back().thing;
}

void AnyShelf::erase(const std::string& principal, std::string_view key) {
  const std::lock_guard lock(mutex_);
  if (const auto row = rows_.find(principal); row != rows_.end()) row->second.erase(key);
}

void AnyShelf::erase_any_if(const std::string& principal,
                            const std::function<bool(const std::shared_ptr<void>&)>& is_unwanted) {
  const std::lock_guard lock(mutex_);
  const auto row = rows_.find(principal);
  if (row != rows_.end()) row->second.erase_if([&](const Entry& entry) { return is_unwanted(entry.thing); });
}

void AnyShelf::sweep(Time now) {
  const std::lock_guard lock(mutex_);
  for (auto& [principal, row] : rows_) row.erase_if([&](const Entry& entry) { return entry.expires <= now; });
  std::erase_if(rows_, [](const auto& row) { return row.second.entries.empty(); });
}

}  // namespace sluice::proxy
