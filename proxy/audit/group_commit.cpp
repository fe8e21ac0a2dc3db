#include "proxy/audit/group_commit.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "proxy/metrics/metrics.h"

namespace sluice::proxy {
namespace {

using namespace std::chrono_literals;

constexpr auto head_log_interval = 10s;
// A disk that hangs gives no error.
constexpr auto longest_healthy_step = 10s;

void log_head(const std::optional<Head>& head) {
  if (head) spdlog::info("Audit chain head {}", to_text(*head));
}

}  // namespace

GroupCommit::GroupCommit(const AuditSettings& settings, std::string_view key, Metrics& metrics, Disk& disk,
                         std::function<void()> each_second)
    : metrics_(metrics),
      disk_(disk),
      chain_(settings, key, disk),
      each_second_(std::move(each_second)),
      next_housekeeping_(Clock::now() + 1s) {
  for (int thread = 0; thread < 2; ++thread) threads_.emplace_back([this] { work(); });
}

GroupCommit::~GroupCommit() {
  {
    const Lock lock(mutex_);
    is_closing_ = true;
  }
  has_work_.notify_all();
  threads_.clear();
  log_head(take_new_head());
}

void GroupCommit::submit(Record record, Durability durability, Done done) {
  queue(std::move(record), durability, std::move(done));
  start_writing();
}

void GroupCommit::queue(Record record, Durability durability, Done done) {
  const Lock lock(mutex_);
  unwritten_.push_back(std::move(record));
  awaiting_write_.push_back({durability, std::move(done), failed_flushes_});
}

void GroupCommit::start_writing() {
  Lock lock(mutex_);
  // Otherwise a thread is already on its way.
  const bool needs_thread = !unwritten_.empty() && !writing_.busy_since && !std::exchange(is_writer_called_, true);
  lock.unlock();
  if (needs_thread) has_work_.notify_one();
}

bool GroupCommit::is_ready() const {
  const auto is_healthy = [](const Stage& stage) {
    return stage.works && (!stage.busy_since || Clock::now() - *stage.busy_since < longest_healthy_step);
  };
  const Lock lock(mutex_);
  return is_healthy(writing_) && is_healthy(flushing_);
}

void GroupCommit::work() {
  Lock lock(mutex_);
  for (;;) {
    const bool can_write = !unwritten_.empty() && !writing_.busy_since;
    const bool wants_flush = !awaiting_flush_.empty() || is_flush_due_ || is_closing_;
    const bool can_flush = wants_flush && !unflushed_.empty() && !flushing_.busy_since;
    if (!is_closing_ && Clock::now() >= next_housekeeping_) {
      keep_house(lock);
    } else if (can_flush) {
      if (can_write) has_work_.notify_one();
      flush(lock);
    } else if (can_write) {
      write(lock);
    } else if (is_closing_) {
      return;
    } else {
      has_work_.wait_until(lock, Clock::time_point(next_housekeeping_));
    }
  }
}

// Runs the step without the lock, and notes in the stage how it went.
template <typename Step>
void GroupCommit::attempt(Lock& lock, Stage& stage, std::size_t records, Step step) {
  stage.busy_since = Clock::now();
  const bool worked_before = stage.works;
  lock.unlock();
  std::optional<std::string> fault;
  try {
    step();
    if (!worked_before) spdlog::warn("The audit log can be written again");
  } catch (const std::exception& error) {
    fault = error.what();
    if (worked_before) spdlog::error("Requests are refused until the audit log can be written: {}", *fault);
  }
  lock.lock();
  stage = {.works = !fault};
  metrics_.set_audit_ready(writing_.works && flushing_.works);
  if (fault) {
    metrics_.count_audit_failures(std::max<std::size_t>(records, 1));
    unreported_failures_ += std::max<std::size_t>(records, 1);
    last_fault_ = *fault;
  }
}

void GroupCommit::write(Lock& lock) {
  is_writer_called_ = false;
  std::vector<Record> records = std::exchange(unwritten_, {});
  std::vector<Waiter> waiters = std::exchange(awaiting_write_, {});
  std::shared_ptr<const File> file;
  attempt(lock, writing_, records.size(), [&] {
    file = chain_.append(records);
    metrics_.count_audit_records(records.size());
    records.clear();
  });
  if (file) {
    written_head_ = chain_.head();
    if (!std::ranges::contains(unflushed_, file)) unflushed_.push_back(file);
    for (Waiter& waiter : waiters) {
      if (waiter.durability == Durability::flushed && waiter.done) awaiting_flush_.push_back(std::exchange(waiter, {}));
    }
  }
  lock.unlock();
  for (Waiter& waiter : waiters) {
    if (waiter.done) waiter.done(file != nullptr);
  }
  lock.lock();
}

void GroupCommit::flush(Lock& lock) {
  const std::vector<std::shared_ptr<const File>> files = std::exchange(unflushed_, {});
  std::vector<Waiter> waiters = std::exchange(awaiting_flush_, {});
  const Head head = written_head_;
  is_flush_due_ = false;
  attempt(lock, flushing_, waiters.size(), [&] {
    const auto start = Clock::now();
    for (const auto& file : files) disk_.flush(*file);
    metrics_.time_audit_flush(Clock::now() - start);
  });
  if (flushing_.works) {
    flushed_head_ = head;
  } else {
    ++failed_flushes_;
  }
  // The kernel reports a lost page once, so a good flush says nothing of what was written during a bad one.
  const std::uint64_t failed_flushes = failed_flushes_;
  lock.unlock();
  for (Waiter& waiter : waiters) waiter.done(waiter.failed_flushes_before == failed_flushes);
  lock.lock();
}

void GroupCommit::keep_house(Lock& lock) {
  next_housekeeping_ = Clock::now() + 1s;
  is_flush_due_ = !unflushed_.empty();
  const auto head = Clock::now() >= next_head_log_ ? take_new_head() : std::nullopt;
  const std::uint64_t failures = std::exchange(unreported_failures_, 0);
  const std::string fault = last_fault_;
  lock.unlock();

  log_head(head);
  // This record is also the probe by which the log recovers when no requests come.
  if (failures > 0) {
    Record report("write_failure");
    report.number("count", failures).text("message", fault);
    submit(std::move(report), Durability::flushed, [this, failures](bool is_kept) {
      const Lock counting(mutex_);
      if (!is_kept) unreported_failures_ += failures - 1;  // The report's own failure has been counted.
    });
  }
  metrics_.set_audit_ready(is_ready());
  each_second_();
  lock.lock();
}

// Only a flushed head is logged: a loss of power must not look like a cut tail.
std::optional<Head> GroupCommit::take_new_head() {
  if (flushed_head_ == logged_head_) return std::nullopt;
  logged_head_ = flushed_head_;
  next_head_log_ = Clock::now() + head_log_interval;
  return logged_head_;
}

}  // namespace sluice::proxy
