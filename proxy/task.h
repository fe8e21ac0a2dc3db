// Sluice's coroutines. A task stays on the executor that it started on, which is one thread or a strand.
// Cancellation travels as a std::stop_token and never as an exception, so a cancelled call still gets its record.
#pragma once

#include <boost/asio/awaitable.hpp>
#include <chrono>
#include <functional>
#include <stop_token>

namespace sluice::proxy {

template <typename T = void>
using Task = boost::asio::awaitable<T>;

using Clock = std::chrono::steady_clock;

// Calls `start` with a function that wakes this task, and waits. Call that function once, from any thread.
using Wake = std::move_only_function<void()>;
Task<> suspend(std::move_only_function<void(Wake)> start);

// False if it was stopped first.
Task<bool> sleep_for(Clock::duration duration, std::stop_token stop);

// Runs a task to its end on the calling thread, for commands and tests. Its exceptions pass through.
void run_blocking(Task<> task);

template <typename T>
T run_blocking(Task<T> task) {
  std::optional<T> result;
  run_blocking([](Task<T> inner, std::optional<T>& out) -> Task<> { out.emplace(co_await std::move(inner)); }(
                                                            std::move(task), result));
  return std::move(*result);
}

}  // namespace sluice::proxy
