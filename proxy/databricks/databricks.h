// A Databricks SQL warehouse, reached through its REST APIs.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "policy/setting.h"

namespace sluice::proxy {

class Warehouse;

using Environment = std::map<std::string, std::string, std::less<>>;

// Where a secret is kept: in a variable or in a file. Neither is set if there is none.
struct SecretSource {
  std::string variable;
  std::filesystem::path file;

  bool operator==(const SecretSource&) const = default;
};

// A profile, a token, or an OAuth client with its secret.
struct CredentialSource {
  std::string profile;
  SecretSource token;
  std::string client_id;
  SecretSource client_secret;
  std::string scopes;  // What the client asks for, apart by spaces.

  bool operator==(const CredentialSource&) const = default;
};

// What is empty here comes from the environment or a profile.
// An open warehouse keeps the settings that it was opened with, so a reload must not change them.
struct DatabricksSettings {
  std::string host;
  std::string warehouse_id;
  std::filesystem::path ca_file;
  std::optional<CredentialSource> credential;
  std::map<std::string, CredentialSource, std::less<>> principal_credentials;

  bool operator==(const DatabricksSettings&) const = default;
};

// Reads `warehouse` and each principal's `credential`. Touches no secret and no network. Throws ConfigError.
DatabricksSettings read_databricks_settings(const policy::Setting& root, const std::filesystem::path& folder);

// Finds the host and the secrets, but contacts nobody. Throws ConfigError.
std::unique_ptr<Warehouse> open_databricks_warehouse(const DatabricksSettings& settings,
                                                     const Environment& environment);

}  // namespace sluice::proxy
