// Appends to the chain in a folder. Processes take turns through a lock file, and each finds what the others wrote.
// For one thread at a time. Every fault is thrown as a std::system_error, and the next call starts afresh.
#pragma once

#include <memory>
#include <span>

#include "proxy/audit/audit_settings.h"
#include "proxy/audit/chain.h"
#include "proxy/audit/record.h"
#include "proxy/file.h"

namespace sluice::proxy {

// The two steps that a full or failing disk breaks.
class Disk {
 public:
  virtual ~Disk() = default;
  virtual void write(const File& file, std::string_view bytes) { file.write(bytes); }
  virtual void flush(const File& file) { file.flush(); }
};

class ChainWriter {
 public:
  ChainWriter(AuditSettings settings, std::string_view key, Disk& disk);

  // Writes all the records or none. Flushing the file that it returns is up to the caller.
  std::shared_ptr<const File> append(std::span<const Record> records);
  const Head& head() const { return head_; }

 private:
  File lock_folder() const;
  void find_newest_file();
  void catch_up();
  void rotate();
  void apply_retention();
  void write(std::span<const Record> records);

  AuditSettings settings_;
  ChainKey key_;
  Disk& disk_;

  // As this process left them.
  Head head_;
  std::uint64_t number_ = 0;
  std::shared_ptr<const File> file_;
  std::uint64_t size_ = 0;
  std::string last_time_;  // Of the file's last record; empty if it has none.
};

}  // namespace sluice::proxy
