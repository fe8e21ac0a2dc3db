#pragma once

#include <string>
#include <string_view>

namespace sluice::proxy {

// Bytes that wait to be written. More can be added while a write is under way.
class Outbox {
 public:
  void add(std::string_view bytes) { queued_ += bytes; }
  std::size_t size() const { return writing_.size() - written_ + queued_.size(); }
  bool empty() const { return size() == 0; }

  // What to write now. It stays in place until `consume`.
  std::string_view front() {
    if (writing_.empty()) writing_.swap(queued_);
    return std::string_view(writing_).substr(written_);
  }
  void consume(std::size_t count) {
    written_ += count;
    if (written_ < writing_.size()) return;
    written_ = 0;
    writing_.clear();
    // An idle connection must not hold the memory of its largest reply.
    if (writing_.capacity() > 16'384) writing_.shrink_to_fit();
  }

 private:
  std::string writing_;
  std::size_t written_ = 0;
  std::string queued_;
};

}  // namespace sluice::proxy
