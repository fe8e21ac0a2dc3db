#include <iostream>

#include "cli/commands.h"
#include "policy/setting.h"
#include "proxy/file.h"

namespace sluice::cli {
namespace {

constexpr std::string_view starter =
#include "starter.yaml.inc"
    ;

}  // namespace

Exit init_command(const InitOptions& options) {
  try {
    proxy::File(options.file, O_WRONLY | O_CREAT | O_EXCL).write(starter);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::file_exists) throw policy::ConfigError(error.what());
    throw policy::ConfigError(options.file + " exists already, and was left as it is. Name another file, or remove it");
  }
  std::cout << "Wrote " << options.file << ". Name your tables under `allow`, then run: sluice doctor --config "
            << options.file << '\n';
  return Exit::done;
}

}  // namespace sluice::cli
