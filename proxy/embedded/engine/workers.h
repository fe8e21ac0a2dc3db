// The threads that run statements, each with a connection of its own, and the watch that stops them on time.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <list>
#include <optional>
#include <thread>

#include "proxy/embedded/engine/database.h"

namespace sluice::proxy::embedded {

// What a job has while it runs.
struct Turn {
  Connection& connection;
  // Turns true at the deadline or on request. It may be so from the start.
  const std::atomic<bool>& stopped;
  // Call before changing what others see. False if it is too late; if true, the job will not be stopped any more.
  std::function<bool()> commit;
};

struct Job {
  std::chrono::steady_clock::time_point deadline;
  std::stop_token stop;
  // Must not throw, and must own what it uses: DuckDB cannot always be stopped while it plans, so it may outlast
  // `done`.
  std::move_only_function<void(const Turn& turn)> run;
  // Called once, with whether `run` has ended. It must not submit another job itself.
  std::move_only_function<void(bool has_run)> done;
};

// Short jobs queue for one thread a core, which keeps its caches warm. A job that takes long stops counting as one.
class Workers {
 public:
  explicit Workers(const Database& database) : database_(database) {}
  ~Workers();

  void submit(Job job);

 private:
  struct Worker {
    explicit Worker(const Database& database) : connection(database) {}

    Connection connection;
    std::optional<Job> job;
    std::chrono::steady_clock::time_point started;
    std::atomic<bool> stopped = false;
    bool is_committed = false;
    std::condition_variable job_arrived;
    std::jthread thread;
  };

  void dispatch();
  void work(Worker& worker);
  bool commit(Worker& worker);
  static void stop(Worker& worker);
  void watch();
  bool is_overdue(const Job& job) const;

  const Database& database_;
  const std::ptrdiff_t cores_ = std::max(std::thread::hardware_concurrency(), 1U);
  std::mutex mutex_;
  std::condition_variable watch_needed_;
  std::deque<Job> queue_;
  std::vector<Worker*> idle_;  // The one that worked last is last.
  bool watching_ = false, closing_ = false;
  std::list<Worker> workers_;
  std::jthread watch_;
};

}  // namespace sluice::proxy::embedded
