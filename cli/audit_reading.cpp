#include "cli/audit_reading.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <sstream>
#include <utility>

#include "policy/setting.h"
#include "proxy/audit/chain.h"

namespace sluice::cli {

using namespace std::chrono_literals;
using policy::ConfigError;

ProgressLine::ProgressLine()
    : is_wanted_(isatty(STDERR_FILENO) != 0),
      shares_screen_(isatty(STDOUT_FILENO) != 0),
      next_(std::chrono::steady_clock::now() + 200ms) {}

void ProgressLine::show(double share) {
  if (!is_wanted_ || std::chrono::steady_clock::now() < next_) return;
  next_ = std::chrono::steady_clock::now() + 200ms;
  if (shares_screen_) std::cout.flush();
  std::cerr << "\r\x1b[KReading the log: " << static_cast<int>(100 * share) << '%';
  is_shown_ = true;
}

void ProgressLine::clear() {
  if (std::exchange(is_shown_, false)) std::cerr << "\r\x1b[K";
}

void ProgressLine::print(std::string_view line) {
  if (shares_screen_) clear();
  if (!(std::cout << line << '\n')) throw std::runtime_error("the output could not be written");
}

std::vector<proxy::LogReader> open_logs(const std::vector<std::filesystem::path>& folders, ProgressLine& progress) {
  std::vector<proxy::LogReader> logs;
  for (const std::filesystem::path& folder : folders) {
    if (!std::filesystem::is_directory(folder))
      throw ConfigError("there is no folder " + folder.string() + "; name the log's folder with --config or --dir");
    const auto is_same = [&](const proxy::LogReader& log) { return std::filesystem::equivalent(log.folder(), folder); };
    if (std::ranges::none_of(logs, is_same))
      logs.emplace_back(folder, [&progress](double share) { progress.show(share); });
  }
  return logs;
}

std::string read_time(const std::string& option, const std::string& text, bool is_end) {
  if (text.empty()) return {};
  for (const std::string format : {"%F", "%FT%TZ", "%FT%T%Ez", "%F %TZ", "%F %T%Ez"}) {
    std::istringstream in(text);
    std::chrono::sys_time<std::chrono::microseconds> time;
    if (text.find('-') != 4 || !(in >> std::chrono::parse(format, time)) || in.peek() != EOF) continue;
    constexpr std::chrono::sys_days earliest{};
    constexpr std::chrono::sys_days latest{2200y / 1 / 1};
    const std::chrono::microseconds span = format == "%F" ? 24h : text.contains('.') ? 1us : 1s;
    return proxy::record_time(std::clamp<decltype(time)>(is_end ? time + span : time, earliest, latest));
  }
  try {
    return proxy::record_time(std::chrono::system_clock::now() - policy::Setting::parse(text, option).duration());
  } catch (const ConfigError&) {
    throw ConfigError(option + " takes a date (2026-01-31), a time with its zone (2026-01-31T09:30:00Z) or a time " +
                      "ago (24h, 7d), not `" + text + "`");
  }
}

bool report_damage(std::uint64_t lines) {
  if (lines > 0)
    std::cerr << "Lines that are not records were skipped (" << lines << "); `sluice audit verify` says where.\n";
  return lines > 0;
}

}  // namespace sluice::cli
