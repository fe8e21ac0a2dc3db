#include "proxy/limits/budget_file.h"

#include <fcntl.h>
#include <openssl/sha.h>
#include <sys/file.h>
#include <unistd.h>

#include <condition_variable>
#include <system_error>

namespace sluice::proxy {
namespace {

constexpr off_t record_bytes = 512;

[[noreturn]] void fail(int error, const std::string& what) {
  throw std::system_error(error, std::generic_category(), what);
}

}  // namespace

BudgetFile::BudgetFile(const std::filesystem::path& folder) {
  static_assert(sizeof(Record) == record_bytes && std::is_trivially_copyable_v<Record>);
  std::filesystem::create_directories(folder);
  const std::filesystem::path path = folder / "budgets.v1";
  descriptor_ = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor_ < 0) fail(errno, "cannot open " + path.string());
  flusher_ = std::jthread([this](const std::stop_token& stop) { flush_until(stop); });
}

BudgetFile::~BudgetFile() {
  flusher_ = {};
  ::close(descriptor_);
}

bool BudgetFile::try_lock() {
  std::unique_lock threads(mutex_);
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) fail(errno, "cannot lock the file");
    return false;
  }
  return threads.release() != nullptr;
}

void BudgetFile::unlock() {
  ::flock(descriptor_, LOCK_UN);
  mutex_.unlock();
}

Meter BudgetFile::read(const std::string& name) {
  const Place& place = place_of(name);
  Record record;
  if (read_at(place.offset, record) && record.digest == place.digest) return record.meter;
  // Someone emptied the file, which resets every budget.
  places_.clear();
  offsets_.clear();
  scanned_ = 0;
  if (!read_at(place_of(name).offset, record)) fail(EIO, "cannot read the file");
  return record.meter;
}

void BudgetFile::write(const std::string& name, const Meter& meter) {
  const Place& place = place_of(name);
  write_at(place.offset, {.digest = place.digest, .meter = meter});
}

const BudgetFile::Place& BudgetFile::place_of(const std::string& name) {
  if (const auto known = places_.find(name); known != places_.end()) return known->second;
  Digest digest;
  SHA256(reinterpret_cast<const unsigned char*>(name.data()), name.size(), digest.data());
  for (Record record; !offsets_.contains(digest); scanned_ += record_bytes) {
    if (!read_at(scanned_, record)) {
      record = {.digest = digest};
      write_at(scanned_, record);
    }
    offsets_.emplace(record.digest, scanned_);
  }
  return places_[name] = {.digest = digest, .offset = offsets_.at(digest)};
}

bool BudgetFile::read_at(off_t offset, Record& record) const {
  const ssize_t count = ::pread(descriptor_, &record, sizeof record, offset);
  if (count < 0) fail(errno, "cannot read the file");
  return count == record_bytes;
}

void BudgetFile::write_at(off_t offset, const Record& record) {
  const ssize_t count = ::pwrite(descriptor_, &record, sizeof record, offset);
  if (count != record_bytes) fail(count < 0 ? errno : ENOSPC, "cannot write the file");
  dirty_ = true;
}

void BudgetFile::flush_until(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any timer;
  std::unique_lock lock(mutex);
  for (bool last = false; !last;) {
    last = timer.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); });
    if (dirty_.exchange(false) && ::fsync(descriptor_) != 0) dirty_ = true;
  }
}

}  // namespace sluice::proxy
