#include "proxy/limits/budget_file.h"

#include <openssl/sha.h>

#include <condition_variable>
#include <cstring>
#include <system_error>

namespace sluice::proxy {
namespace {

constexpr std::size_t record_bytes = 512;

File open_budgets(const std::filesystem::path& folder) {
  make_private_folder(folder);
  return {folder / "budgets.v1", O_RDWR | O_CREAT};
}

}  // namespace

BudgetFile::BudgetFile(const std::filesystem::path& folder)
    : file_(open_budgets(folder)), flusher_([this](const std::stop_token& stop) { flush_until(stop); }) {
  static_assert(sizeof(Record) == record_bytes && std::is_trivially_copyable_v<Record>);
}

bool BudgetFile::try_lock() {
  std::unique_lock threads(mutex_);
  return file_.try_lock() && threads.release() != nullptr;
}

void BudgetFile::unlock() {
  file_.unlock();
  mutex_.unlock();
}

Meter BudgetFile::read(const std::string& name) {
  const Place& place = place_of(name);
  if (const auto record = read_at(place.offset); record && record->digest == place.digest) return record->meter;
  // Someone emptied the file, which resets every budget.
  places_.clear();
  offsets_.clear();
  scanned_ = 0;
  if (const auto record = read_at(place_of(name).offset)) return record->meter;
  throw std::system_error(std::make_error_code(std::errc::io_error), "cannot read " + file_.path().string());
}

void BudgetFile::write(const std::string& name, const Meter& meter) {
  const Place& place = place_of(name);
  write_at(place.offset, {.digest = place.digest, .meter = meter});
}

const BudgetFile::Place& BudgetFile::place_of(const std::string& name) {
  if (const auto known = places_.find(name); known != places_.end()) return known->second;
  Digest digest;
  SHA256(reinterpret_cast<const unsigned char*>(name.data()), name.size(), digest.data());
  for (; !offsets_.contains(digest); scanned_ += record_bytes) {
    const auto record = read_at(scanned_);
    if (!record) write_at(scanned_, {.digest = digest});
    offsets_.emplace(record ? record->digest : digest, scanned_);
  }
  return places_[name] = {.digest = digest, .offset = offsets_.at(digest)};
}

std::optional<BudgetFile::Record> BudgetFile::read_at(std::uint64_t offset) const {
  const std::string bytes = file_.read_at(offset, record_bytes);
  if (bytes.size() != record_bytes) return std::nullopt;
  Record record;
  std::memcpy(static_cast<void*>(&record), bytes.data(), record_bytes);
  return record;
}

void BudgetFile::write_at(std::uint64_t offset, const Record& record) {
  file_.write_at(offset, {reinterpret_cast<const char*>(&record), record_bytes});
  dirty_ = true;
}

void BudgetFile::flush_until(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any timer;
  std::unique_lock lock(mutex);
  for (bool last = false; !last;) {
    last = timer.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); });
    try {
      if (dirty_.exchange(false)) file_.flush();
    } catch (const std::system_error&) {
      dirty_ = true;
    }
  }
}

}  // namespace sluice::proxy
