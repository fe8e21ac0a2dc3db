// Reads the lines of a log's folder in order, in memory that does not grow with the log. It takes no lock, so a
// running Sluice goes on writing. Faults are thrown as std::system_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

namespace sluice::proxy {

struct LogLine {
  std::uint64_t file = 0;
  std::uint64_t number = 0;
  std::string_view text;  // Valid during the visit.
  bool is_ended = true;   // By a line break.
};

class LogReader {
 public:
  // Called now and then with the share of the log that has been read, from 0 to 1.
  using Progress = std::function<void(double share)>;

  explicit LogReader(std::filesystem::path folder, Progress progress = nullptr);

  const std::filesystem::path& folder() const { return folder_; }
  // As they were when the reader was made.
  const std::vector<std::uint64_t>& files() const { return files_; }
  void for_each_line(const std::function<void(const LogLine&)>& visit) const;

 private:
  std::filesystem::path folder_;
  std::vector<std::uint64_t> files_;
  Progress progress_;
};

}  // namespace sluice::proxy
