// Where to connect and as whom, worked out from the settings, the environment and ~/.databrickscfg.
// A secret is only ever paired with the host that its own source names, or else with the one in the settings.
#pragma once

#include <expected>
#include <string_view>
#include <variant>

#include "proxy/databricks/databricks.h"
#include "proxy/http/client.h"

namespace sluice::proxy::databricks {

struct Secret {
  std::string value;
  std::filesystem::path file;  // If set, it is read afresh from time to time, so that it can be rotated.
};
// Throws ConfigError.
std::string reveal(const Secret& secret);

struct AccessToken {
  Secret token;
};
struct OAuthClient {
  std::string id;
  Secret secret;
  std::string scopes;
};
// A profile made by `databricks auth login`, whose tokens that program keeps.
struct CliLogin {
  std::string profile;
  Environment environment;
};

struct Credential {
  std::variant<AccessToken, OAuthClient, CliLogin> method;
  std::string origin;  // For messages: "DATABRICKS_TOKEN", "the profile `dev`".
};

struct Connection {
  std::string host;  // "https://name", with a port if it is not the usual one.
  std::string warehouse_id;
  std::filesystem::path ca_file;
  http::ProxyChoice proxy;
  Credential credential;
  std::map<std::string, Credential, std::less<>> principal_credentials;
};

// Throws ConfigError.
Connection find_connection(const DatabricksSettings& settings, const Environment& environment);

// Each takes what people copy from Databricks' pages. An error says what is wrong.
std::expected<std::string, std::string> clean_host(std::string_view written);
std::expected<std::string, std::string> clean_warehouse_id(std::string_view id_or_http_path);

// Empty if it is not set.
std::string value_of(const Environment& variables, std::string_view name);

}  // namespace sluice::proxy::databricks
