#include "proxy/paths.h"

#include <cstdlib>

#include "proxy/file.h"

namespace sluice::proxy {

std::filesystem::path read_path(const policy::Setting& setting, const std::filesystem::path& folder) {
  std::string text = setting.text();
  if (text.empty()) setting.fail("expected a path");
  if (text == "~" || text.starts_with("~/")) {
    const char* home = std::getenv("HOME");
    if (home == nullptr) setting.fail("~ has no meaning, because HOME is not set");
    text.replace(0, 1, home);
  }
  return (folder / text).lexically_normal();
}

std::string read_file(const std::filesystem::path& file) {
  constexpr std::size_t largest = std::size_t{64} << 20;
  try {
    const File input(file, O_RDONLY);
    std::string text;
    while (input.read_more(text, std::size_t{64} << 10)) {
      if (text.size() > largest) throw policy::ConfigError(file.string() + ": the file is larger than 64 MiB");
    }
    return text;
  } catch (const std::system_error& error) {
    throw policy::ConfigError(error.what());
  }
}

}  // namespace sluice::proxy
