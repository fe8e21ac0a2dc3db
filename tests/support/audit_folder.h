// A scratch folder for an audit log, and a disk that fails on demand.
#pragma once

#include <atomic>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>
#include <limits>
#include <thread>
#include <vector>

#include "proxy/audit/chain_writer.h"
#include "proxy/audit/search.h"
#include "proxy/audit/verify.h"

namespace sluice::testing {

inline const std::string audit_key(32, 'k');

class AuditFolder {
 public:
  AuditFolder() { proxy::make_private_folder(dir()); }
  AuditFolder(const AuditFolder&) = delete;
  ~AuditFolder() { std::filesystem::remove_all(root_); }

  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path dir() const { return root_ / "audit"; }
  std::filesystem::path file(std::uint64_t number) const { return proxy::chain_file(dir(), number); }

  proxy::Verification verify(const std::vector<proxy::Head>& heads = {}) const {
    return verify_log(proxy::LogReader(dir()), {&audit_key, 1}, heads);
  }

  std::vector<boost::json::object> records(const proxy::RecordFilter& filter = {}) const {
    std::vector<boost::json::object> found;
    search_log(proxy::LogReader(dir()), filter, [&](std::string_view, const boost::json::object& record) {
      found.emplace_back(record, boost::json::storage_ptr());
    });
    return found;
  }

 private:
  std::filesystem::path root_ = std::filesystem::temp_directory_path() / ("sluice-test-" + proxy::random_hex(8));
};

// Counts writes and flushes together, and fails those from `first_failure` to `last_failure`.
// A failing write gets half of its bytes out, as on a disk that fills up.
class FailingDisk : public proxy::Disk {
 public:
  static constexpr int never = std::numeric_limits<int>::max();

  std::atomic<int> steps = 0;
  std::atomic<int> first_failure = never;
  std::atomic<int> last_failure = never;
  std::atomic<std::uint64_t> flushed_bytes = 0;  // Of the log file that was flushed last.

  void write(const proxy::File& file, std::string_view bytes) override {
    const bool fails = take_step();
    file.write(fails ? bytes.substr(0, bytes.size() / 2) : bytes);
    if (fails) throw std::system_error(std::make_error_code(std::errc::no_space_on_device));
  }

  // It does not wait for the real disk, so that sweeps stay quick.
  void flush(const proxy::File& file) override {
    const std::uint64_t size = file.size();
    if (take_step()) throw std::system_error(std::make_error_code(std::errc::io_error));
    if (file.path().extension() == ".jsonl") flushed_bytes = size;
  }

 private:
  bool take_step() {
    const int step = steps++;
    return step >= first_failure && step <= last_failure;
  }
};

template <typename Condition>
bool eventually(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

}  // namespace sluice::testing
