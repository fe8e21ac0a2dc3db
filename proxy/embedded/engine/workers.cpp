#include "proxy/embedded/engine/workers.h"

#include <algorithm>
#include <utility>

namespace sluice::proxy::embedded {
namespace {

constexpr std::size_t max_workers = 64;
constexpr std::chrono::milliseconds watch_period{20}, short_job{10};

}  // namespace

Workers::~Workers() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    for (Worker& worker : workers_) worker.job_arrived.notify_one();
  }
  watch_needed_.notify_all();
  if (watch_.joinable()) watch_.join();
}

void Workers::submit(Job job) {
  const std::scoped_lock lock(mutex_);
  if (!watch_.joinable()) watch_ = std::jthread([this] { watch(); });
  queue_.push_back(std::move(job));
  dispatch();
  if (!std::exchange(watching_, true)) watch_needed_.notify_one();
}

bool Workers::is_overdue(const Job& job) const {
  return closing_ || job.stop.stop_requested() || std::chrono::steady_clock::now() >= job.deadline;
}

void Workers::dispatch() {
  if (queue_.empty() || closing_) return;
  const auto now = std::chrono::steady_clock::now();
  const auto is_short = [&](const Worker& worker) { return worker.job && now - worker.started < short_job; };
  for (auto running = std::ranges::count_if(workers_, is_short); running < cores_ && !queue_.empty(); ++running) {
    if (idle_.empty() && workers_.size() == max_workers) return;
    if (idle_.empty()) {
      Worker& added = workers_.emplace_back(database_);
      added.thread = std::jthread([this, &added] { work(added); });
      idle_.push_back(&added);
    }
    Worker& worker = *idle_.back();
    idle_.pop_back();
    worker.job = std::move(queue_.front());
    queue_.pop_front();
    worker.started = now;
    worker.stopped = is_overdue(*worker.job);
    worker.is_committed = false;
    worker.job_arrived.notify_one();
  }
}

void Workers::work(Worker& worker) {
  while (true) {
    std::unique_lock lock(mutex_);
    worker.job_arrived.wait(lock, [&] { return closing_ || worker.job; });
    if (!worker.job) return;
    auto run = std::move(worker.job->run);
    lock.unlock();
    run({worker.connection, worker.stopped, [this, &worker] { return commit(worker); }});
    lock.lock();
    auto done = std::move(worker.job->done);
    worker.job.reset();
    idle_.push_back(&worker);
    dispatch();
    lock.unlock();
    if (done) done(true);
  }
}

bool Workers::commit(Worker& worker) {
  const std::scoped_lock lock(mutex_);
  worker.is_committed = !worker.stopped;
  return worker.is_committed;
}

// A job that has not ended one period after it was told to is left to itself, so that its caller waits no longer.
void Workers::stop(Worker& worker) {
  worker.connection.interrupt();
  if (worker.stopped.exchange(true) && worker.job->done) std::exchange(worker.job->done, nullptr)(false);
}

// It polls, because DuckDB forgets an interruption that comes just before a statement starts.
void Workers::watch() {
  std::unique_lock lock(mutex_);
  while (watching_ || !closing_) {
    if (watching_) {
      watch_needed_.wait_for(lock, watch_period);
    } else {
      watch_needed_.wait(lock, [&] { return watching_ || closing_; });
    }
    for (Worker& worker : workers_) {
      if (worker.job && !worker.is_committed && is_overdue(*worker.job)) stop(worker);
    }
    // With every worker busy, a job can run out of time in the queue.
    const auto overdue = [&](const Job& job) { return is_overdue(job); };
    for (auto found = std::ranges::find_if(queue_, overdue); found != queue_.end();
         found = std::ranges::find_if(queue_, overdue)) {
      Job job = std::move(*found);
      queue_.erase(found);
      job.done(false);
    }
    dispatch();
    watching_ = !queue_.empty() || idle_.size() < workers_.size();
  }
}

}  // namespace sluice::proxy::embedded
