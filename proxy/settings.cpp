#include "proxy/settings.h"

#include <cstdlib>

#include "grammar/text.h"
#include "proxy/crypto.h"
#include "proxy/databricks/databricks.h"
#include "proxy/embedded/embedded.h"
#include "proxy/http/server_settings.h"
#include "proxy/identity/identity_settings.h"
#include "proxy/paths.h"
#include "proxy/tools/declared.h"

namespace sluice::proxy {
namespace {

namespace fs = std::filesystem;
using policy::Setting;

fs::path usual_state_dir() {
  // The XDG specification says to ignore a relative path.
  const char* state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && *state == '/') return fs::path(state) / "sluice";
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? fs::path(home) / ".local/state/sluice" : fs::path();
}

fs::path path_under(const std::optional<Setting>& section, std::string_view key, const fs::path& folder) {
  const auto setting = section ? section->find(key) : std::nullopt;
  return setting ? read_path(*setting, folder) : fs::path();
}

std::string read_name_part(const Setting& warehouse, std::string_view key) {
  const auto setting = warehouse.find(key);
  if (!setting) return {};
  std::string_view name = setting->text();
  if (name.size() > 2 && name.starts_with('`') && name.ends_with('`')) name = name.substr(1, name.size() - 2);
  if (name.contains('.')) setting->fail("expected one name with no dot; `catalog` and `schema` are separate keys");
  return sql::lower_case(name);
}

void read_warehouse(const Setting& root, const fs::path& folder, Settings& settings) {
  const Setting warehouse = root.at("warehouse");
  settings.warehouse_type = static_cast<WarehouseType>(warehouse.at("type").one_of({"databricks", "duckdb", "demo"}));
  settings.defaults = {read_name_part(warehouse, "catalog"), read_name_part(warehouse, "schema")};
  if (settings.warehouse_type == WarehouseType::databricks) {
    settings.databricks = std::make_shared<DatabricksSettings>(read_databricks_settings(root, folder));
  } else {
    const bool demo = settings.warehouse_type == WarehouseType::demo;
    settings.embedded = std::make_shared<EmbeddedSettings>(read_embedded_settings(warehouse, demo, folder));
  }
}

void read_audit(const Setting& audit, const fs::path& folder, Settings& settings) {
  if (const auto dir = audit.find("dir")) {
    settings.audit.dir = read_path(*dir, folder);
    const fs::path key = settings.keys.audit.empty() ? settings.state_dir / "keys/audit.key" : settings.keys.audit;
    if (key.parent_path() / "" == settings.audit.dir / "") {
      dir->fail("this folder holds the key that signs the log, so whoever gets the log could forge it");
    }
  }
  if (const auto literals = audit.find("literals")) settings.audit.literals = literals->flag();
  if (const auto size = audit.find("file_size")) {
    settings.audit.file_size = size->bytes();
    if (settings.audit.file_size < 1'000) size->fail("expected a size with its unit, such as 100MB; at least 1KB");
  }
  if (const auto retention = audit.find("retention")) {
    settings.audit.retention = retention->duration();
    if (*settings.audit.retention < std::chrono::days(1)) {
      retention->fail("expected at least one day, as in 90d; `m` means minutes");
    }
  }
}

}  // namespace

std::shared_ptr<const Settings> read_settings(std::string_view yaml, const std::string& file, const fs::path& folder) {
  const Setting root = Setting::parse(yaml, file);
  auto settings = std::make_shared<Settings>();
  settings->policy = policy::Policy::read(root);
  settings->policy_hash = sha256_hex(yaml);
  settings->file = file;
  settings->shadow_file = path_under(root, "shadow", folder);
  read_warehouse(root, folder, *settings);
  settings->identity = std::make_shared<IdentitySettings>(read_identity_settings(root, settings->policy, folder));
  settings->server = std::make_shared<ServerSettings>(read_server_settings(root, folder));
  settings->tools = std::make_shared<DeclaredTools>(read_declared_tools(root, settings->databricks != nullptr));

  settings->state_dir = path_under(root.find("state"), "dir", folder);
  if (settings->state_dir.empty()) settings->state_dir = usual_state_dir();
  const auto keys = root.find("keys");
  settings->keys = {path_under(keys, "audit_file", folder), path_under(keys, "handles_file", folder),
                    path_under(keys, "masks_file", folder)};
  if (!settings->state_dir.empty()) settings->audit.dir = settings->state_dir / "audit";
  if (const auto audit = root.find("audit")) read_audit(*audit, folder, *settings);

  root.reject_unknown_keys();
  return settings;
}

const fs::path& state_folder(const Settings& settings) {
  if (settings.state_dir.empty()) {
    throw policy::ConfigError("Sluice has no folder for its state: set HOME, XDG_STATE_HOME or `state.dir`");
  }
  return settings.state_dir;
}

}  // namespace sluice::proxy
