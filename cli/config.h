// From the command line to settings. Faults are thrown as policy::ConfigError.
#pragma once

#include "cli/commands.h"
#include "proxy/settings.h"

namespace sluice::cli {

struct ConfigText {
  std::string yaml;
  std::string file;              // For messages.
  std::filesystem::path folder;  // Where its relative paths start.
};

// --config, the demo's file or, with neither, what the environment stands for.
ConfigText find_config(const Source& source);

// Without its shadow policy, which only those who serve calls need.
std::shared_ptr<const proxy::Settings> read_config(const ConfigText& config);

// A shadow policy may change nothing, so one that cannot be read is logged and left out.
std::shared_ptr<const proxy::Settings> with_shadow(std::shared_ptr<const proxy::Settings> settings);

}  // namespace sluice::cli
