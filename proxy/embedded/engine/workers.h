// The threads that run statements, each with a connection of its own, and the watch that stops them on time.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <list>
#include <thread>

#include "proxy/embedded/engine/database.h"

namespace sluice::proxy::embedded {

struct Job {
  std::chrono::steady_clock::time_point deadline;
  std::stop_token stop;
  // `stopped` turns true at the deadline or on request. It may be so from the start. Must not throw.
  std::move_only_function<void(Connection& connection, const std::atomic<bool>& stopped)> run;
  // Called last, also for a job that was stopped before it could run. It must not submit another itself.
  std::move_only_function<void()> done;
};

class Workers {
 public:
  explicit Workers(const Database& database) : database_(database) {}
  ~Workers();

  void submit(Job job);

 private:
  struct Worker {
    explicit Worker(const Database& database) : connection(database) {}

    Connection connection;
    const Job* job = nullptr;
    std::atomic<bool> stopped = false;
    std::jthread thread;
  };

  void work(Worker& worker);
  void watch();
  bool is_overdue(const Job& job) const;

  const Database& database_;
  std::mutex mutex_;
  std::condition_variable work_arrived_, watch_needed_;
  std::deque<Job> queue_;
  std::size_t idle_ = 0;
  bool watching_ = false, closing_ = false;
  std::list<Worker> workers_;
  std::jthread watch_;
};

}  // namespace sluice::proxy::embedded
