// For work that blocks, or takes too long for an event loop, and is rare enough to need no pool.
#pragma once

#include <future>
#include <thread>

#include "proxy/task.h"

namespace sluice::proxy {

// The job's exceptions pass through.
template <typename T>
Task<T> on_own_thread(std::function<T()> job) {
  std::packaged_task<T()> task(std::move(job));
  std::future<T> result = task.get_future();
  std::jthread worker;
  co_await suspend([&](Wake wake) {
    worker = std::jthread([&task, resume = std::move(wake)]() mutable {
      task();
      resume();
    });
  });
  co_return result.get();
}

}  // namespace sluice::proxy
