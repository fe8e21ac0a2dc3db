#include "proxy/databricks/connection.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

namespace sluice::proxy::databricks {
namespace {

constexpr std::string_view profiles =
    "\uFEFF; A comment\r\n[DEFAULT]\r\nhost = https://usual.test/\r\ntoken = usual-token\r\n\r\n"
    "[robot.prod]\nHost=robot.test\nclient_id = id\nclient_secret = robot-secret\nwarehouse_id = fromprofile\n"
    "[me]\nhost = https://me.test\nauth_type = databricks-cli\n"
    "[azure]\nhost = https://azure.test\nauth_type = azure-cli\n";

// "<host> <warehouse> <secret>", or the error. Nothing is contacted.
std::string found(const std::string& yaml, Environment environment, std::string_view profile_text = profiles) {
  const auto file = std::filesystem::temp_directory_path() / ("sluice-profiles-" + std::to_string(getpid()));
  std::ofstream(file) << profile_text;
  environment.emplace("DATABRICKS_CONFIG_FILE", file.string());
  environment.emplace("DATABRICKS_WAREHOUSE_ID", "w");
  std::erase_if(environment, [](const auto& variable) { return variable.second.empty(); });
  std::string summary;
  try {
    const auto connection =
        find_connection(read_databricks_settings(policy::Setting::parse(yaml, "f"), "/"), environment);
    summary = connection.host + ' ' + connection.warehouse_id + ' ';
    const auto& method = connection.credential.method;
    if (const auto* token = std::get_if<AccessToken>(&method)) summary += reveal(token->token);
    if (const auto* client = std::get_if<OAuthClient>(&method)) summary += reveal(client->secret);
    if (const auto* login = std::get_if<CliLogin>(&method)) summary += "cli:" + login->profile;
  } catch (const policy::ConfigError& error) {
    summary = error.what();
  }
  std::filesystem::remove(file);
  return summary;
}

struct Case {
  std::string yaml;
  Environment environment;
  std::string expected;
};

TEST(Connection, HostAndCredentialComeFromOneSource) {
  const std::pair<std::string, std::string> host{"DATABRICKS_HOST", "env.test"};
  const std::pair<std::string, std::string> token{"DATABRICKS_TOKEN", "env-token\n"};
  const std::string none = "{}";
  const std::vector<Case> cases{
      {none, {host, token}, "https://env.test w env-token"},
      {none, {}, "https://usual.test w usual-token"},
      {none, {{"DATABRICKS_CONFIG_PROFILE", "me"}}, "https://me.test w cli:me"},
      {none,
       {{"DATABRICKS_HOST", "robot.test"}, {"DATABRICKS_WAREHOUSE_ID", ""}},
       "https://robot.test fromprofile robot-secret"},
      {"warehouse: {host: file.test, warehouse_id: x}", {token}, "https://file.test x env-token"},
      {"warehouse: {credential: {profile: me}}", {host, token}, "https://me.test w cli:me"},
      {"warehouse: {credential: {token_env: MINE}}",
       {host, token, {"MINE", "my-token"}},
       "https://env.test w my-token"},
      {none, {host, token, {"DATABRICKS_CLIENT_ID", "id"}, {"DATABRICKS_AUTH_TYPE", "pat"}}, "w env-token"},

      {none, {token}, "No Databricks host goes with the token in the environment"},
      {none, {host}, "No Databricks credential was found for https://env.test"},
      {none, {host, {"DATABRICKS_CONFIG_PROFILE", "me"}}, "must come from one source"},
      {none, {host, token, {"DATABRICKS_CONFIG_PROFILE", "me"}}, "unset one"},
      {"warehouse: {host: file.test}", {host, token}, "must come from one source"},
      {"principals: {bot: {credential: {profile: me}}}", {host, token}, "must come from one source"},
      {"principals: {bot: {credential: {token_env: BOT}}}", {host, token}, "variable BOT that"},
      {"warehouse: {credential: {token_env: dapi123}}", {host}, "The variable that"},
      {none, {host, token, {"DATABRICKS_SERVER_HOSTNAME", "other.test"}}, "disagree"},
      {none, {host, token, {"DATABRICKS_HTTP_PATH", "/sql/1.0/warehouses/other"}}, "disagree"},
      {none, {host, token, {"DATABRICKS_WAREHOUSE_ID", ""}}, "No SQL warehouse is named"},
      {none, {host, token, {"DATABRICKS_CLIENT_ID", "id"}}, "both a token and an OAuth client"},
      {none, {host, {"DATABRICKS_CLIENT_ID", "id"}}, "both the id and the secret"},
      {none, {{"DATABRICKS_CONFIG_PROFILE", "azure"}}, "auth type azure-cli"},
      {none, {{"DATABRICKS_CONFIG_PROFILE", "mee"}}, "has: DEFAULT, azure, me, robot.prod"},
      {"warehouse: {credential: {token: dapi123}}", {}, "never goes in this file"},
      {"warehouse: {credential: {profile: me, token_env: T}}", {}, "exactly one of"},
      {"warehouse: {credential: {client_id: id}}", {}, "exactly one of"},
      {"warehouse: {host: 'http://plain.test'}", {}, "f:1: warehouse.host: use https://"},
  };
  for (const Case& one : cases) {
    const std::string summary = found(one.yaml, one.environment);
    EXPECT_TRUE(summary.contains(one.expected)) << summary << "\nlacks: " << one.expected;
  }
}

TEST(Connection, TheFileMayNameItsDefaultProfile) {
  EXPECT_EQ(found("{}", {}, std::string(profiles) + "[__settings__]\ndefault_profile = me"),
            "https://me.test w cli:me");
  EXPECT_TRUE(found("{}", {}, "[a]\nhost = a.test\ntoken = t").contains("Set DATABRICKS_CONFIG_PROFILE"));
  EXPECT_TRUE(found("{}", {}, "[a]\ndapi123").ends_with(":2: '=' character not found in line"));
}

TEST(Connection, TakesHostsAndWarehousesAsPeopleCopyThem) {
  for (const char* host : {"a.test", " HTTPS://A.test:443/ ", "https://a.test/?o=123", "https://a.test/sql/editor#x"}) {
    EXPECT_EQ(clean_host(host).value_or("error"), "https://a.test") << host;
  }
  for (const char* host : {"", "a b", "https://user@a.test", "http://a.test", "ftp://a.test", "<your-host>"}) {
    EXPECT_FALSE(clean_host(host)) << host;
  }
  for (const char* id :
       {"1a2b", "/sql/1.0/warehouses/1a2b", "sql/1.0/endpoints/1a2b/", "/sql/1.0/warehouses/1a2b?o=5"}) {
    EXPECT_EQ(clean_warehouse_id(id).value_or("error"), "1a2b") << id;
  }
  for (const char* id : {"", "../x", "My warehouse", "/sql/protocolv1/o/1/0101-abc"}) {
    EXPECT_FALSE(clean_warehouse_id(id)) << id;
  }
}

}  // namespace
}  // namespace sluice::proxy::databricks
