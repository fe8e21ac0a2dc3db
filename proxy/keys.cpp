#include "proxy/keys.h"

#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>
#include <optional>
#include <utility>

#include "proxy/crypto.h"
#include "proxy/file.h"
#include "proxy/paths.h"
#include "proxy/settings.h"

namespace sluice::proxy {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t shortest_key = 32;

struct KeyPlaces {
  fs::path named_file;
  const char* variable;
  const char* state_file;
};

KeyPlaces places_of(const Settings& settings, KeyUse use) {
  switch (use) {
    case KeyUse::audit: return {settings.keys.audit, "SLUICE_AUDIT_KEY", "audit.key"};
    case KeyUse::handles: return {settings.keys.handles, "SLUICE_HANDLES_KEY", "handles.key"};
    case KeyUse::masks: return {settings.keys.masks, "SLUICE_MASKS_KEY", "masks.key"};
  }
  std::unreachable();
}

// What an editor or `echo` puts around a key is no part of it.
std::string cleaned(std::string key, const std::string& origin) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (key.starts_with(byte_order_mark)) key.erase(0, byte_order_mark.size());
  boost::algorithm::trim(key, std::locale::classic());
  if (key.size() < shortest_key) {
    throw policy::ConfigError(origin + ": a key needs at least 32 characters; `openssl rand -hex 32` makes one");
  }
  return key;
}

std::optional<std::string> supplied_key(const KeyPlaces& places) {
  if (!places.named_file.empty()) return read_key_file(places.named_file);
  const char* value = std::getenv(places.variable);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return cleaned(value, places.variable);
}

// The key gets its name only when it is whole, and of two first starts at once both keep the earlier key.
void make_key_file(const fs::path& file) {
  make_private_folder(file.parent_path());
  const File draft(file.string() + "." + random_hex(8), O_WRONLY | O_CREAT | O_EXCL);
  std::error_code linking;
  try {
    draft.write(random_hex(32) + "\n");
    draft.flush();
    fs::create_hard_link(draft.path(), file, linking);
  } catch (const std::system_error& error) {
    linking = error.code();
  }
  fs::remove(draft.path());
  if (linking && linking != std::errc::file_exists) throw std::system_error(linking, "cannot make " + file.string());
  File(file.parent_path(), O_RDONLY).flush();
}

}  // namespace

std::string read_key_file(const fs::path& file) { return cleaned(read_file(file), file.string()); }

std::string load_key(const Settings& settings, KeyUse use) {
  const KeyPlaces places = places_of(settings, use);
  if (auto key = supplied_key(places)) return *std::move(key);
  const fs::path file = state_folder(settings) / "keys" / places.state_file;
  if (fs::exists(file)) return read_key_file(file);
  throw policy::ConfigError("there is no key at " + file.string() + ", and " + places.variable + " is not set");
}

std::string load_or_make_key(const Settings& settings, KeyUse use) {
  const KeyPlaces places = places_of(settings, use);
  if (auto key = supplied_key(places)) return *std::move(key);
  const fs::path file = state_folder(settings) / "keys" / places.state_file;
  try {
    if (!fs::exists(file)) make_key_file(file);
  } catch (const std::system_error& error) {
    throw policy::ConfigError(std::string(error.what()) + "; set `state.dir` to a folder that Sluice may write");
  }
  return read_key_file(file);
}

}  // namespace sluice::proxy
