// Writes records in batches, and flushes once for all who wait. It has two threads, so that records are written
// while a flush is under way. Safe to call from any thread.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "proxy/audit/audit_log.h"
#include "proxy/audit/chain_writer.h"

namespace sluice::proxy {

class GroupCommit {
 public:
  // Called once, on one of the log's threads.
  using Done = std::move_only_function<void(bool is_kept)>;

  // `each_second` runs on one of the log's threads, and may submit.
  GroupCommit(const AuditSettings& settings, std::string_view key, Metrics& metrics, Disk& disk,
              std::function<void()> each_second);
  // Writes and flushes what is left.
  ~GroupCommit();

  void submit(Record record, Durability durability, Done done = nullptr);
  // The two halves of `submit`, for a caller that may have more records to add in between.
  void queue(Record record, Durability durability, Done done);
  void start_writing();
  bool is_ready() const;

 private:
  using Lock = std::unique_lock<std::mutex>;
  struct Waiter {
    Durability durability;
    Done done;
    std::uint64_t failed_flushes_before = 0;
  };
  // Writing or flushing, which one thread does at a time.
  struct Stage {
    std::optional<Clock::time_point> busy_since;
    bool works = true;
  };

  void work();
  void write(Lock& lock);
  void flush(Lock& lock);
  void keep_house(Lock& lock);
  template <typename Step>
  void attempt(Lock& lock, Stage& stage, std::size_t records, Step step);
  std::optional<Head> take_new_head();

  Metrics& metrics_;
  Disk& disk_;
  ChainWriter chain_;
  std::function<void()> each_second_;

  mutable std::mutex mutex_;
  std::condition_variable has_work_;
  std::vector<Record> unwritten_;
  std::vector<Waiter> awaiting_write_, awaiting_flush_;
  std::vector<std::shared_ptr<const File>> unflushed_;
  Stage writing_, flushing_;
  bool is_writer_called_ = false;
  bool is_flush_due_ = false;
  bool is_closing_ = false;
  std::uint64_t failed_flushes_ = 0;
  std::uint64_t unreported_failures_ = 0;
  std::string last_fault_;
  Head written_head_, flushed_head_, logged_head_;
  Clock::time_point next_housekeeping_, next_head_log_;

  std::vector<std::jthread> threads_;
};

}  // namespace sluice::proxy
