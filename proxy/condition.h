#pragma once

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/steady_timer.hpp>

#include "proxy/task.h"

namespace sluice::proxy {

// A condition variable for tasks that share one executor. Use it only there.
class Condition {
 public:
  explicit Condition(const boost::asio::any_io_executor& executor) : timer_(executor, Clock::time_point::max()) {}

  void notify() { timer_.cancel(); }
  // Each of these is awaited in a loop that checks what it waits for. Any number of tasks may wait with no deadline,
  // or one task with a deadline.
  auto wait() { return timer_.async_wait(boost::asio::as_tuple); }
  auto wait_until(Clock::time_point deadline) {
    timer_.expires_at(deadline);
    return wait();
  }

 private:
  boost::asio::steady_timer timer_;
};

}  // namespace sluice::proxy
