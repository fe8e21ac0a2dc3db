// The secrets that Sluice signs and hashes with. Each comes from the file that the settings name, or else from the
// environment, or else from the state folder, where it is made on first use. Faults are thrown as policy::ConfigError.
#pragma once

#include <filesystem>
#include <string>

namespace sluice::proxy {

struct Settings;

enum class KeyUse { audit, handles, masks };

// Empty where the settings name no file.
struct KeyFiles {
  std::filesystem::path audit, handles, masks;

  bool operator==(const KeyFiles&) const = default;
};

std::string load_or_make_key(const Settings& settings, KeyUse use);
// For those who only check what was signed: a new key would be of no use to them.
std::string load_key(const Settings& settings, KeyUse use);
std::string read_key_file(const std::filesystem::path& file);

}  // namespace sluice::proxy
