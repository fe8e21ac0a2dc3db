// The budgets' meters, in one file that several processes share. A write reaches the kernel at once, so it survives
// this process's crash, and reaches the disk within a second.
//
// The file is a row of 512-byte records: the SHA-256 of a meter's name, then the Meter. A record never moves, and never
// spans two sectors, so no crash tears it. Failures are thrown as std::system_error.
#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <unordered_map>

#include "proxy/file.h"
#include "proxy/limits/meter.h"

namespace sluice::proxy {

class BudgetFile {
 public:
  explicit BudgetFile(const std::filesystem::path& folder);

  // For std::unique_lock. False if another process holds the file, which it does for microseconds.
  bool try_lock();
  void unlock();

  // Both need the lock.
  Meter read(const std::string& name);
  void write(const std::string& name, const Meter& meter);

 private:
  using Digest = std::array<unsigned char, 32>;
  struct Record {
    Digest digest;
    Meter meter;
  };
  struct Place {
    Digest digest;
    std::uint64_t offset = 0;
  };

  const Place& place_of(const std::string& name);
  std::optional<Record> read_at(std::uint64_t offset) const;
  void write_at(std::uint64_t offset, const Record& record);
  void flush_until(const std::stop_token& stop);

  File file_;
  std::mutex mutex_;
  std::unordered_map<std::string, Place> places_;
  std::map<Digest, std::uint64_t> offsets_;  // Of all records before `scanned_`.
  std::uint64_t scanned_ = 0;
  std::atomic<bool> dirty_ = false;
  std::jthread flusher_;
};

}  // namespace sluice::proxy
