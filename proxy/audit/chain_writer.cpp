#include "proxy/audit/chain_writer.h"

#include <algorithm>
#include <ranges>
#include <thread>

namespace sluice::proxy {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr auto longest_wait_for_lock = 10s;
constexpr std::size_t torn_text_kept = 4096;

std::string time_now() { return record_time(std::chrono::system_clock::now()); }
std::string_view day_of(std::string_view time) { return time.substr(0, time.find('T')); }

// How a file ends.
struct Tail {
  std::optional<Head> head;
  std::string time;
  bool is_closed = false;
  std::string unended;  // What follows the last line break.
};

Tail read_tail(const File& file) {
  const std::uint64_t size = file.size();
  for (std::uint64_t window = 4096;; window *= 4) {
    const bool is_whole = window >= size;
    const std::string text = file.read_at(is_whole ? 0 : size - window, std::min(window, size));
    Tail tail{.unended = text.substr(text.rfind('\n') + 1)};
    for (std::string_view rest = text;;) {
      const std::size_t line_break = rest.rfind('\n');
      if (line_break == std::string_view::npos && !is_whole) break;
      if (const auto link = parse_link(rest.substr(line_break + 1))) {
        tail.head = Head{link->seq, std::string(link->mac)};
        tail.time = link->time;
        tail.is_closed = link->event == rotation_event;
        return tail;
      }
      if (line_break == std::string_view::npos) return tail;
      rest = rest.substr(0, line_break);
    }
  }
}

}  // namespace

ChainWriter::ChainWriter(AuditSettings settings, std::string_view key, Disk& disk)
    : settings_(std::move(settings)), key_(key), disk_(disk) {
  lock_folder();
}

std::shared_ptr<const File> ChainWriter::append(std::span<const Record> records) {
  try {
    if (!file_ || !file_->is_at_its_path()) {
      file_.reset();
      make_private_folder(settings_.dir);
    }
    const File lock = lock_folder();
    if (!file_) find_newest_file();
    if (!file_ || file_->size() != size_) catch_up();
    // A file holds one day at most, so that retention can work on whole files.
    if (size_ >= settings_.file_size || (!last_time_.empty() && day_of(last_time_) < day_of(time_now()))) rotate();
    write(records);
    return file_;
  } catch (const std::system_error&) {
    file_.reset();
    throw;
  }
}

// It polls, so that a stopped process that holds the lock makes requests fail and not hang.
File ChainWriter::lock_folder() const {
  File lock(settings_.dir / ".lock", O_RDWR | O_CREAT);
  const auto deadline = std::chrono::steady_clock::now() + longest_wait_for_lock;
  while (!lock.try_lock()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::system_error(std::make_error_code(std::errc::timed_out),
                              "another process holds " + lock.path().string());
    }
    std::this_thread::sleep_for(100us);
  }
  return lock;
}

void ChainWriter::find_newest_file() {
  const std::vector<std::uint64_t> numbers = chain_files(settings_.dir);
  number_ = numbers.empty() ? std::max<std::uint64_t>(number_, 1) : numbers.back();
  for (const std::uint64_t number : numbers | std::views::reverse) {
    if (read_tail(File(chain_file(settings_.dir, number), O_RDONLY)).head) {
      number_ = number;
      return;
    }
  }
}

void ChainWriter::catch_up() {
  Tail tail;
  for (;;) {
    if (!file_) file_ = std::make_shared<File>(chain_file(settings_.dir, number_), O_RDWR | O_CREAT | O_APPEND);
    tail = read_tail(*file_);
    // A chain that got shorter was cut. Going on from the old head leaves the gap there to be found.
    if (tail.head && tail.head->seq > head_.seq) head_ = *tail.head;
    if (!tail.is_closed) break;
    file_.reset();
    // Likewise, a file that was deleted is not made again.
    if (!fs::exists(chain_file(settings_.dir, ++number_))) ++number_;
  }
  if (!tail.head) disk_.flush(File(settings_.dir, O_RDONLY));

  const bool is_torn = !tail.unended.empty() && !parse_link(tail.unended);
  if (is_torn) {
    file_->cut_to(file_->size() - tail.unended.size());
  } else if (!tail.unended.empty()) {
    disk_.write(*file_, "\n");
  }
  size_ = file_->size();
  last_time_ = tail.time;
  if (is_torn) {
    Record recovery(recovery_event);
    recovery.text("torn", tail.unended, torn_text_kept);
    write({&recovery, 1});
  }
}

// The next file exists before a record names it, and that record is on disk before the next file has any.
void ChainWriter::rotate() {
  const File next(chain_file(settings_.dir, number_ + 1), O_WRONLY | O_CREAT);
  disk_.flush(File(settings_.dir, O_RDONLY));
  Record rotation(rotation_event);
  rotation.text("next", next.path().filename().string());
  write({&rotation, 1});
  disk_.flush(*file_);
  catch_up();
  if (settings_.retention) apply_retention();
}

void ChainWriter::apply_retention() {
  const std::string oldest_time = record_time(std::chrono::system_clock::now() - *settings_.retention);
  std::vector<std::uint64_t> expired;
  std::uint64_t last_seq = 0;
  for (const std::uint64_t number : chain_files(settings_.dir)) {
    // It stops at a gap, so that a missing file is not explained away.
    if (number >= number_ || (!expired.empty() && number != expired.back() + 1)) break;
    const Tail tail = read_tail(File(chain_file(settings_.dir, number), O_RDONLY));
    if (!tail.is_closed || tail.time >= oldest_time) break;
    expired.push_back(number);
    last_seq = tail.head->seq;
  }
  if (expired.empty()) return;

  Record retention(retention_event);
  retention.number("first_file", expired.front()).number("last_file", expired.back()).number("last_seq", last_seq);
  write({&retention, 1});
  disk_.flush(*file_);
  for (const std::uint64_t number : expired) fs::remove(chain_file(settings_.dir, number));
}

void ChainWriter::write(std::span<const Record> records) {
  const std::string time = time_now();
  Head head = head_;
  std::string lines;
  for (const Record& record : records) key_.sign(record, time, head, lines);
  try {
    disk_.write(*file_, lines);
  } catch (const std::system_error&) {
    if (file_->size() > size_) file_->cut_to(size_);
    throw;
  }
  head_ = std::move(head);
  size_ += lines.size();
  last_time_ = time;
}

}  // namespace sluice::proxy
