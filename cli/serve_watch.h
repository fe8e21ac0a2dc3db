// Notices when files change, by looking at them now and then. That works alike for editors that replace a file, for
// mounted secrets behind symbolic links, and on network folders.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>

namespace sluice::cli {

class FileWatch {
 public:
  // Call it before reading the file, so that a change during the read is not missed.
  void note(const std::filesystem::path& file) { stamps_[file] = stamp_of(file); }
  bool is_unchanged() const;
  // True once after a change, when the files have then stood still for two more calls: half of a policy that is still
  // being written may be valid, and allow more than the whole.
  bool has_settled_after_change();

 private:
  using Stamp = std::array<std::int64_t, 4>;
  static Stamp stamp_of(const std::filesystem::path& file);

  std::map<std::filesystem::path, Stamp> stamps_;
  int looks_to_go_ = 0;
};

}  // namespace sluice::cli
