// One version of the configuration file, read whole. Immutable, and safe to share between threads.
// Reading it touches no secret, no state folder and no network.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "policy/policy.h"
#include "proxy/audit/audit_settings.h"
#include "proxy/keys.h"

namespace sluice::proxy {

struct DatabricksSettings;
struct DeclaredTools;
struct EmbeddedSettings;
struct IdentitySettings;
struct ServerSettings;

enum class WarehouseType { databricks, duckdb, demo };

struct Settings {
  policy::Policy policy;
  std::string policy_hash;  // SHA-256 of the file's text, in hex.
  std::string file;         // What messages call the file.

  std::filesystem::path shadow_file;       // Empty if the file names no `shadow`.
  std::shared_ptr<const Settings> shadow;  // For whoever serves calls to load. Null if that failed.

  WarehouseType warehouse_type = WarehouseType::demo;
  policy::Namespace defaults;  // A part that is empty is the warehouse's to choose.

  std::filesystem::path state_dir;  // Empty if neither the file nor the environment says where.
  KeyFiles keys;
  AuditSettings audit;

  // Behind pointers, so that only their users include their headers. Only the warehouse in use has settings.
  std::shared_ptr<const DatabricksSettings> databricks;
  std::shared_ptr<const EmbeddedSettings> embedded;
  std::shared_ptr<const IdentitySettings> identity;
  std::shared_ptr<const ServerSettings> server;
  std::shared_ptr<const DeclaredTools> tools;
};

// `file` is only for messages; relative paths start at `folder`. Throws policy::ConfigError.
std::shared_ptr<const Settings> read_settings(std::string_view yaml, const std::string& file,
                                              const std::filesystem::path& folder);

// Throws policy::ConfigError if there is none.
const std::filesystem::path& state_folder(const Settings& settings);

}  // namespace sluice::proxy
