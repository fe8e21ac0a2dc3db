// Things kept for a principal to come back to. Safe to use from any thread.
// Each expires when it has not been used for a while, and a principal's oldest make room for its newest, so what
// one principal keeps never costs another anything.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace sluice::proxy {

// For each principal.
struct ShelfLimits {
  std::size_t count = 1'000;
  std::size_t bytes = 32'000'000;
};

class AnyShelf {
 public:
  using Time = std::chrono::steady_clock::time_point;
  using Duration = std::chrono::steady_clock::duration;

  explicit AnyShelf(ShelfLimits limits = {}) : limits_(limits) {}

  void erase(const std::string& principal, std::string_view key);
  // Frees what has expired. Nothing expired is ever found, whether or not this is called.
  void sweep(Time now);

 protected:
  void put_any(const std::string& principal, std::string key, std::shared_ptr<void> thing, std::size_t bytes,
               Duration idle_time, std::size_t spared);
  std::shared_ptr<void> find_any(const std::string& principal, std::string_view key);
  void erase_any_if(const std::string& principal, const std::function<bool(const std::shared_ptr<void>&)>& is_unwanted);

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<void> thing;
    std::size_t bytes = 0;
    Duration idle_time{};
    Time expires;
  };
  struct Row {
    std::list<Entry> entries;  // The one that was used last is last.
    std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key;
    std::size_t bytes = 0;

    void erase(std::string_view key);
    void erase_if(const std::function<bool(const Entry&)>& is_unwanted);
  };

  ShelfLimits limits_;
  std::mutex mutex_;
  std::unordered_map<std::string, Row> rows_;
};

template <typename T>
class Shelf : public AnyShelf {
 public:
  using AnyShelf::AnyShelf;

  // Replaces what the key held. The `spared` things that were used last, this one among them, stay whatever their size.
  void put(const std::string& principal, std::string key, std::shared_ptr<T> thing, std::size_t bytes,
           Duration idle_time, std::size_t spared = 1) {
    put_any(principal, std::move(key), std::move(thing), bytes, idle_time, spared);
  }
  // Null if it is not here. Finding it counts as a use.
  std::shared_ptr<T> find(const std::string& principal, std::string_view key) {
    return std::static_pointer_cast<T>(find_any(principal, key));
  }
  void erase_if(const std::string& principal, const std::function<bool(const std::shared_ptr<T>&)>& is_unwanted) {
    erase_any_if(principal,
                 [&](const std::shared_ptr<void>& thing) { return is_unwanted(std::static_pointer_cast<T>(thing)); });
  }
};

}  // namespace sluice::proxy
