#pragma once

#include <map>
#include <mutex>
#include <stop_token>
#include <string>

namespace sluice::mcp {

// The calls that a `notifications/cancelled` can reach. Safe to call from any thread.
class RunningCalls {
  using Calls = std::multimap<std::string, std::stop_source>;

 public:
  // Lists a call for as long as it exists.
  class Entry {
   public:
    Entry(RunningCalls& owner, std::string key, const std::stop_source& stop) : owner_(owner) {
      const std::lock_guard lock(owner_.mutex_);
      place_ = owner_.calls_.emplace(std::move(key), stop);
    }
    Entry(const Entry&) = delete;
    ~Entry() {
      const std::lock_guard lock(owner_.mutex_);
      owner_.calls_.erase(place_);
    }

   private:
    RunningCalls& owner_;
    Calls::iterator place_;
  };

  // Without sessions, two clients of one principal can share a key. Then neither is cancelled.
  void cancel(const std::string& key) {
    std::unique_lock lock(mutex_);
    if (calls_.count(key) != 1) return;
    std::stop_source stop = calls_.find(key)->second;
    lock.unlock();
    stop.request_stop();
  }

 private:
  std::mutex mutex_;
  Calls calls_;
};

}  // namespace sluice::mcp
