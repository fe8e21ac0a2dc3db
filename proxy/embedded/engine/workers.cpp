#include "proxy/embedded/engine/workers.h"

#include <algorithm>
#include <utility>

namespace sluice::proxy::embedded {
namespace {

constexpr std::size_t max_workers = 64;
constexpr std::chrono::milliseconds watch_period{20};

}  // namespace

Workers::~Workers() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  work_arrived_.notify_all();
  watch_needed_.notify_all();
  if (watch_.joinable()) watch_.join();
}

void Workers::submit(Job job) {
  std::unique_lock lock(mutex_);
  if (idle_ <= queue_.size() && workers_.size() < max_workers) {
    Worker& worker = workers_.emplace_back(database_);
    worker.thread = std::jthread([this, &worker] { work(worker); });
    ++idle_;
  }
  if (!watch_.joinable()) watch_ = std::jthread([this] { watch(); });
  queue_.push_back(std::move(job));
  const bool wake_watch = !std::exchange(watching_, true);
  lock.unlock();
  work_arrived_.notify_one();
  if (wake_watch) watch_needed_.notify_one();
}

bool Workers::is_overdue(const Job& job) const {
  return closing_ || job.stop.stop_requested() || std::chrono::steady_clock::now() >= job.deadline;
}

void Workers::work(Worker& worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    work_arrived_.wait(lock, [&] { return closing_ || !queue_.empty(); });
    if (queue_.empty()) return;
    Job job = std::move(queue_.front());
    queue_.pop_front();
    --idle_;
    worker.job = &job;
    worker.stopped = is_overdue(job);
    lock.unlock();
    job.run(worker.connection, worker.stopped);
    lock.lock();
    worker.job = nullptr;
    ++idle_;
    lock.unlock();
    job.done();
    lock.lock();
  }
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
      if (worker.job == nullptr || !is_overdue(*worker.job)) continue;
      worker.stopped = true;
      worker.connection.interrupt();
    }
    // With every worker busy, a job can run out of time in the queue.
    const auto overdue = [&](const Job& job) { return is_overdue(job); };
    for (auto found = std::ranges::find_if(queue_, overdue); found != queue_.end();
         found = std::ranges::find_if(queue_, overdue)) {
      Job job = std::move(*found);
      queue_.erase(found);
      job.done();
    }
    watching_ = !queue_.empty() || idle_ < workers_.size();
  }
}

}  // namespace sluice::proxy::embedded
