// Files and folders that the configuration names.
#pragma once

#include <filesystem>
#include <string>

#include "policy/setting.h"

namespace sluice::proxy {

// A leading ~ is the home folder, and a relative path starts at `folder`.
std::filesystem::path read_path(const policy::Setting& setting, const std::filesystem::path& folder);

// Throws a policy::ConfigError that names the file and the cause.
std::string read_file(const std::filesystem::path& file);

}  // namespace sluice::proxy
