// Call rate and concurrency, for each principal apart and within this process.
#pragma once

#include <list>
#include <mutex>
#include <unordered_map>

#include "proxy/limits/limiter.h"
#include "proxy/limits/meter.h"

namespace sluice::proxy {

// A call that finds every place taken waits in its principal's own queue, first come first served.
struct QueueLimits {
  std::size_t length = 256;
  std::chrono::milliseconds wait = std::chrono::seconds(10);
};

// Must be owned by a shared_ptr, since an Admission keeps it alive.
class Turnstile : public std::enable_shared_from_this<Turnstile> {
 public:
  explicit Turnstile(QueueLimits queue = {}) : queue_(queue) {}

  Task<Outcome<Admission>> admit(const policy::Access& access, std::stop_token stop);

 private:
  class Ticket;
  struct Lane {
    Meter calls;
    WallTime forget_after;
    std::uint64_t places = 0;
    std::uint64_t running = 0;
    std::list<Ticket*> waiting;
  };

  Outcome<std::shared_ptr<Ticket>> enter(const policy::Access& access);
  static void advance(Lane& lane);
  void forget_idle_lanes(WallTime now);

  QueueLimits queue_;
  std::mutex mutex_;
  std::unordered_map<std::string, Lane> lanes_;
  std::size_t sweep_at_ = 0;
};

}  // namespace sluice::proxy
