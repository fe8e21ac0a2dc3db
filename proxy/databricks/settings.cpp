#include "proxy/databricks/connection.h"
#include "proxy/databricks/databricks.h"
#include "proxy/paths.h"

namespace sluice::proxy {
namespace {

using policy::Setting;

std::string optional_text(const Setting& parent, std::string_view key) {
  const auto setting = parent.find(key);
  return setting ? setting->text() : std::string();
}

SecretSource read_secret(const Setting& credential, const std::string& name, const std::filesystem::path& folder) {
  SecretSource secret{.variable = optional_text(credential, name + "_env")};
  if (const auto file = credential.find(name + "_file")) {
    if (!secret.variable.empty()) file->fail("give either `" + name + "_env` or `" + name + "_file`, not both");
    secret.file = read_path(*file, folder);
  }
  return secret;
}

CredentialSource read_credential(const Setting& credential, const std::filesystem::path& folder) {
  CredentialSource source{.profile = optional_text(credential, "profile"),
                          .token = read_secret(credential, "token", folder),
                          .client_id = optional_text(credential, "client_id"),
                          .client_secret = read_secret(credential, "client_secret", folder)};
  if (const auto scopes = credential.find("scopes")) {
    if (source.client_id.empty()) scopes->fail("only a `client_id` asks for scopes; a token has them from its making");
    for (const Setting& scope : scopes->items()) source.scopes += (source.scopes.empty() ? "" : " ") + scope.text();
  }
  const bool has_token = source.token != SecretSource{};
  const bool has_client = source.client_secret != SecretSource{};
  if (int{!source.profile.empty()} + int{has_token} + int{has_client} != 1 || has_client == source.client_id.empty()) {
    credential.fail(
        "expected exactly one of: `profile`; `token_env`; `token_file`; or `client_id` with `client_secret_env` or "
        "`client_secret_file`. A secret itself never goes in this file");
  }
  return source;
}

template <typename Clean>
std::string cleaned(const Setting& parent, std::string_view key, Clean clean) {
  const auto setting = parent.find(key);
  if (!setting) return {};
  auto value = clean(setting->text());
  if (!value) setting->fail(value.error());
  return *std::move(value);
}

}  // namespace

DatabricksSettings read_databricks_settings(const Setting& root, const std::filesystem::path& folder) {
  DatabricksSettings settings;
  if (const auto warehouse = root.find("warehouse")) {
    settings.host = cleaned(*warehouse, "host", databricks::clean_host);
    settings.warehouse_id = cleaned(*warehouse, "warehouse_id", databricks::clean_warehouse_id);
    if (const auto file = warehouse->find("ca_file")) settings.ca_file = read_path(*file, folder);
    if (const auto shared = warehouse->find("credential")) settings.credential = read_credential(*shared, folder);
  }
  if (const auto principals = root.find("principals")) {
    for (const Setting& principal : principals->entries()) {
      if (const auto own = principal.find("credential")) {
        settings.principal_credentials[principal.key()] = read_credential(*own, folder);
      }
    }
  }
  return settings;
}

}  // namespace sluice::proxy
