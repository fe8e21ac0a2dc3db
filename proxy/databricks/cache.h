// Keeps fetched values for a while, within a bound on memory. Callers that miss together share one fetch.
// Safe to use from any thread.
#pragma once

#include <algorithm>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "proxy/failure.h"
#include "proxy/task.h"

namespace sluice::proxy::databricks {

inline Fault cancelled() { return {FaultKind::cancelled, "The call was cancelled."}; }

template <typename T>
struct Fetched {
  std::shared_ptr<const T> value;  // Null is passed on, but not kept.
  Clock::duration lifetime{};
  std::size_t bytes = 0;
};

template <typename T>
class Cache {
 public:
  using Result = Outcome<std::shared_ptr<const T>>;
  using Fetch = std::function<Task<Outcome<Fetched<T>>>()>;

  explicit Cache(std::size_t max_bytes = std::size_t{32} << 20) : max_bytes_(max_bytes) {}

  Task<Result> get(std::string key, std::stop_token stop, Fetch fetch) {
    for (;;) {
      const auto [entry, is_mine] = claim(key);
      if (is_mine) co_return co_await fill(key, entry, fetch);
      for (auto pause = std::chrono::milliseconds(1); !entry->is_ready; pause = std::min(2 * pause, longest_pause)) {
        if (!co_await sleep_for(pause, stop)) co_return std::unexpected(cancelled());
      }
      // That another caller gave up is no answer for this one.
      const auto* fault = entry->result ? nullptr : std::get_if<Fault>(&entry->result.error());
      if (fault == nullptr || fault->kind != FaultKind::cancelled) co_return entry->result;
    }
  }

  template <typename Predicate>
  void forget_if(Predicate is_stale) {
    const std::scoped_lock lock(mutex_);
    drop_if([&](const Entry& entry) { return is_stale(**entry.result); });
  }

 private:
  static constexpr std::chrono::milliseconds longest_pause{50};

  // One that is ready and in the map holds a value.
  struct Entry {
    std::atomic<bool> is_ready = false;
    Result result;
    Clock::time_point expiry = Clock::time_point::max();
    std::size_t bytes = 0;
  };

  std::pair<std::shared_ptr<Entry>, bool> claim(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    auto& entry = entries_[key];
    if (entry && Clock::now() < entry->expiry) return {entry, false};
    if (entry) bytes_ -= entry->bytes;
    entry = std::make_shared<Entry>();
    return {entry, true};
  }

  Task<Result> fill(const std::string& key, std::shared_ptr<Entry> entry, const Fetch& fetch) {
    Outcome<Fetched<T>> fetched;
    try {
      fetched = co_await fetch();
    } catch (const std::exception& error) {
      // Others are waiting for this entry.
      fetched = std::unexpected(Fault{FaultKind::warehouse, error.what()});
    }
    const std::scoped_lock lock(mutex_);
    entry->result = fetched.transform([](const Fetched<T>& whole) { return whole.value; });
    if (fetched && fetched->value && fetched->bytes <= max_bytes_) {
      entry->expiry = Clock::now() + fetched->lifetime;
      entry->bytes = fetched->bytes + key.size() + sizeof(Entry);
      make_room(entry->bytes);
      bytes_ += entry->bytes;
    } else {
      entries_.erase(key);
    }
    entry->is_ready = true;
    co_return entry->result;
  }

  void make_room(std::size_t bytes) {
    if (bytes_ + bytes <= max_bytes_) return;
    drop_if([now = Clock::now()](const Entry& entry) { return entry.expiry <= now; });
    if (bytes_ + bytes > max_bytes_ / 2) drop_if([](const Entry&) { return true; });
  }

  template <typename Predicate>
  void drop_if(Predicate is_unwanted) {
    std::erase_if(entries_, [&](const auto& item) {
      const bool drop = item.second->is_ready && is_unwanted(*item.second);
      if (drop) bytes_ -= item.second->bytes;
      return drop;
    });
  }

  const std::size_t max_bytes_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Entry>> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace sluice::proxy::databricks
