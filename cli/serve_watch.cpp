#include "cli/serve_watch.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

namespace sluice::cli {

FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& file) {
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  std::error_code ignored;
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctime,
          std::filesystem::last_write_time(file, ignored).time_since_epoch().count()};
}

bool FileWatch::is_unchanged() const {
  return std::ranges::all_of(stamps_, [](const auto& entry) { return stamp_of(entry.first) == entry.second; });
}

bool FileWatch::has_settled_after_change() {
  if (is_unchanged()) return std::exchange(looks_to_go_, std::max(looks_to_go_ - 1, 0)) == 1;
  for (auto& [file, stamp] : stamps_) stamp = stamp_of(file);
  looks_to_go_ = 2;
  return false;
}

}  // namespace sluice::cli
