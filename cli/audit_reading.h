// What the commands that read audit logs share. Faults are thrown as policy::ConfigError.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "proxy/audit/reader.h"

namespace sluice::cli {

// A line on the terminal that counts up while a long log is read.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine() { clear(); }

  void show(double share);
  void clear();
  void print(std::string_view line);

 private:
  bool is_wanted_;
  bool shares_screen_;
  bool is_shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

// A folder that is named twice is read once.
std::vector<proxy::LogReader> open_logs(const std::vector<std::filesystem::path>& folders, ProgressLine& progress);

// As the log writes times. With `is_end`, it is the first moment after the day or the second that the text names.
std::string read_time(const std::string& option, const std::string& text, bool is_end);

// Says so and returns true if any lines were not records.
bool report_damage(std::uint64_t lines);

}  // namespace sluice::cli
