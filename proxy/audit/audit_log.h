// The audit log of a running Sluice. Safe to call from any thread; its own threads do the writing.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "proxy/audit/audit_settings.h"
#include "proxy/failure.h"
#include "proxy/task.h"

namespace sluice::proxy {

class Disk;
class Metrics;
class Record;
struct Settings;

struct FailedLogin {
  std::string reason;  // A fixed word such as "missing", "unknown_token" or "expired": it labels a metric.
  std::string address;
  std::string client;
};

enum class Durability {
  written,  // It survives the process, and is flushed within about a second.
  flushed,  // It survives the machine.
};

class AuditLog {
 public:
  // Throws policy::ConfigError if the folder cannot be used. Tests pass a `disk` that fails.
  AuditLog(const AuditSettings& settings, const std::string& key, Metrics& metrics, Disk* disk = nullptr);
  // Writes and flushes what is left.
  ~AuditLog();

  // Fails as FaultKind::audit.
  Task<Outcome<>> append(Record record, Durability durability);

  // These do not wait for the disk, and they keep the matching metrics too.
  void record_start(std::string_view command, const Settings& settings);
  void record_reload(const Settings& settings);
  void record_failed_reload(std::string_view cause);
  // A flood is counted, not recorded one by one.
  void record_failed_login(const FailedLogin& login);

  // False from a failed write until the next good one, which the log tries by itself every second.
  bool is_ready() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sluice::proxy
