#include "proxy/databricks/connection.h"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <boost/url/parse.hpp>

#include "grammar/text.h"
#include "proxy/databricks/profiles.h"
#include "proxy/paths.h"

namespace sluice::proxy::databricks {
namespace {

[[noreturn]] void fail(const std::string& cause) { throw policy::ConfigError(cause); }

std::string trimmed(std::string_view text) { return boost::trim_copy(std::string(text)); }

std::string checked(const std::expected<std::string, std::string>& value, const std::string& origin) {
  if (!value) fail(origin + ": " + value.error());
  return *value;
}

// The value of any of several names for one thing. They must agree.
template <typename Clean>
std::string agreed(const Environment& environment, std::initializer_list<const char*> names, Clean clean) {
  std::string value;
  std::string first;
  for (const std::string name : names) {
    if (!environment.contains(name)) continue;
    const std::string other = checked(clean(environment.at(name)), name);
    if (!first.empty() && other != value) fail(first + " and " + name + " disagree; set only one of them");
    value = other;
    first = name;
  }
  return value;
}

std::string first_of(const Environment& environment, std::initializer_list<const char*> names) {
  const auto* found = std::ranges::find_if(names, [&](const char* name) { return environment.contains(name); });
  return found == names.end() ? "" : environment.at(*found);
}

// A credential, with what its source says beside it.
struct Login {
  Credential credential;
  std::string host;
  std::string warehouse_id;
};

// The environment and a profile have the same fields, under different names.
template <typename Field>
std::optional<Credential> token_or_client(Field field, const std::string& origin) {
  const std::string type = field("auth_type");
  const bool has_token = !field("token").empty();
  const bool has_client = !field("client_id").empty() || !field("client_secret").empty();
  if (type.empty() && has_token && has_client) {
    fail(origin + " has both a token and an OAuth client; remove one, or set the auth type to pat or oauth-m2m");
  }
  if (type == "pat" || (type.empty() && has_token)) {
    if (!has_token) fail(origin + " has the auth type pat, but no token");
    return Credential{AccessToken{{field("token")}}, "the token in " + origin};
  }
  if (type == "oauth-m2m" || (type.empty() && has_client)) {
    if (field("client_id").empty() || field("client_secret").empty()) {
      fail(origin + " needs both the id and the secret of its OAuth client");
    }
    return Credential{OAuthClient{field("client_id"), {field("client_secret")}, field("scopes")},
                      "the OAuth client in " + origin};
  }
  if (!type.empty() && type != "databricks-cli") {
    fail(origin + " has the auth type " + type + "; Sluice knows pat, oauth-m2m and databricks-cli");
  }
  return std::nullopt;
}

class Finder {
 public:
  Finder(const DatabricksSettings& settings, const Environment& environment)
      : settings_(settings),
        environment_(environment),
        environment_host_(agreed(environment, {"DATABRICKS_HOST", "DATABRICKS_SERVER_HOSTNAME"}, clean_host)) {}

  Connection find() {
    const Login login = settings_.credential ? named_login(*settings_.credential) : customary_login();
    Connection connection{.host = settings_.host, .credential = login.credential};
    if (connection.host.empty()) connection.host = login.host.empty() ? environment_host_ : login.host;
    if (connection.host.empty()) {
      fail("No Databricks host goes with " + login.credential.origin +
           ". Set DATABRICKS_HOST in the same place, or `warehouse.host` in the configuration file");
    }
    require_host(login, connection.host);
    for (const auto& [principal, source] : settings_.principal_credentials) {
      const Login own = named_login(source);
      require_host(own, connection.host);
      connection.principal_credentials.emplace(principal, own.credential);
    }
    connection.warehouse_id = warehouse_id(login);
    connection.ca_file = settings_.ca_file;
    if (connection.ca_file.empty())
      connection.ca_file = first_of(environment_, {"REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"});
    connection.proxy = {first_of(environment_, {"https_proxy", "HTTPS_PROXY"}),
                        first_of(environment_, {"no_proxy", "NO_PROXY"})};
    return connection;
  }

 private:
  static void require_host(const Login& login, const std::string& host) {
    if (login.host.empty() || login.host == host) return;
    fail("The host is " + host + ", but " + login.credential.origin + " belongs to " + login.host +
         ". Host and credential must come from one source");
  }

  std::string warehouse_id(const Login& login) const {
    if (!settings_.warehouse_id.empty()) return settings_.warehouse_id;
    std::string id =
        agreed(environment_, {"DATABRICKS_WAREHOUSE_ID", "DATABRICKS_SQL_WAREHOUSE_ID", "DATABRICKS_HTTP_PATH"},
               clean_warehouse_id);
    if (!id.empty()) return id;
    if (!login.warehouse_id.empty()) return checked(clean_warehouse_id(login.warehouse_id), login.credential.origin);
    fail(
        "No SQL warehouse is named. Set DATABRICKS_WAREHOUSE_ID, DATABRICKS_HTTP_PATH or `warehouse.warehouse_id`; "
        "the warehouse's page shows it under Connection details");
  }

  Secret secret_from(const SecretSource& source) const {
    // The name is not repeated: a secret pasted in its place would reach the screen.
    if (source.file.empty() && !environment_.contains(source.variable)) {
      const bool is_name = source.variable == sql::ascii_upper_case(source.variable);
      fail("The variable " + (is_name ? source.variable + " " : "") + "that a `credential` names is not set");
    }
    Secret secret{value_of(environment_, source.variable), source.file};
    reveal(secret);  // A file that cannot be read stops the start, not the first call.
    return secret;
  }

  Login named_login(const CredentialSource& source) {
    if (!source.profile.empty()) return profile_login(source.profile);
    if (!source.client_id.empty()) {
      return {{OAuthClient{source.client_id, secret_from(source.client_secret), source.scopes},
               "the OAuth client " + source.client_id}};
    }
    return {
        {AccessToken{secret_from(source.token)}, "the token in " + source.token.variable + source.token.file.string()}};
  }

  Login customary_login() {
    const auto field = [&](const char* name) {
      return trimmed(value_of(environment_, "DATABRICKS_" + sql::ascii_upper_case(name)));
    };
    const std::string profile = field("config_profile");
    if (const auto credential = token_or_client(field, "the environment")) {
      if (!profile.empty()) fail("DATABRICKS_CONFIG_PROFILE is set, and so is " + credential->origin + "; unset one");
      return {*credential, environment_host_};
    }
    Login login = profile_login(profile.empty() ? fitting_profile() : profile);
    if (!environment_host_.empty()) require_host(login, environment_host_);
    return login;
  }

  // The default profile, or the only one for a host that is known already.
  std::string fitting_profile() {
    const std::string& host = settings_.host.empty() ? environment_host_ : settings_.host;
    std::vector<std::string> fitting;
    for (const auto& [name, fields] : profiles().by_name) {
      if (fields.contains("host") && (host.empty() || clean_host(fields.at("host")) == host)) fitting.push_back(name);
    }
    if (std::ranges::contains(fitting, profiles().default_name)) return profiles().default_name;
    if (fitting.size() == 1 && !host.empty()) return fitting.front();
    if (!fitting.empty()) fail("Set DATABRICKS_CONFIG_PROFILE to choose a profile. " + profile_list());
    fail("No Databricks credential was found" + (host.empty() ? "" : " for " + host) +
         ". Set DATABRICKS_HOST and DATABRICKS_TOKEN (or DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET) in one "
         "place, or run `databricks auth login`. To try Sluice without Databricks, add --demo");
  }

  Login profile_login(const std::string& name) {
    const auto found = profiles().by_name.find(name);
    if (found == profiles().by_name.end()) fail("There is no profile `" + name + "`. " + profile_list());
    const auto field = [&](const char* key) { return value_of(found->second, key); };
    const std::string origin = "the profile `" + name + "`";
    return {token_or_client(field, origin).value_or(Credential{CliLogin{name, environment_}, "the login of " + origin}),
            checked(clean_host(field("host")), origin), field("warehouse_id")};
  }

  std::string profile_list() {
    std::string names;
    for (const auto& [name, fields] : profiles().by_name) names += (names.empty() ? "" : ", ") + name;
    return profiles().file.string() + " has: " + (names.empty() ? "none" : names);
  }

  const Profiles& profiles() {
    if (!profiles_) profiles_ = read_profiles(environment_);
    return *profiles_;
  }

  const DatabricksSettings& settings_;
  const Environment& environment_;
  std::string environment_host_;
  std::optional<Profiles> profiles_;
};

}  // namespace

std::string value_of(const Environment& variables, std::string_view name) {
  const auto found = variables.find(name);
  return found == variables.end() ? "" : found->second;
}

std::string reveal(const Secret& secret) {
  std::string value = trimmed(secret.file.empty() ? secret.value : read_file(secret.file));
  if (value.empty() || !std::ranges::all_of(value, [](char c) { return c > ' ' && c <= '~'; })) {
    fail((secret.file.empty() ? "A Databricks secret" : secret.file.string()) +
         " is empty, or has spaces or characters that no secret has");
  }
  return value;
}

std::expected<std::string, std::string> clean_host(std::string_view written) {
  std::string text = sql::lower_case(trimmed(written));
  if (!text.contains("://")) text.insert(0, "https://");
  const auto url = boost::urls::parse_uri(text);
  if (!url || url->encoded_host().empty() || url->has_userinfo()) {
    return std::unexpected("expected the workspace's address, such as https://dbc-1234.cloud.databricks.com");
  }
  std::string host = std::string(url->scheme()) + "://" + std::string(url->encoded_host());
  if (!url->port().empty() && !(url->scheme() == "https" && url->port() == "443"))
    host += ':' + std::string(url->port());
  if (!http::may_contact(host)) return std::unexpected("use https://; plain HTTP is allowed only to this machine");
  return host;
}

std::expected<std::string, std::string> clean_warehouse_id(std::string_view id_or_http_path) {
  std::string id = trimmed(id_or_http_path.substr(0, id_or_http_path.find('?')));
  if (id.contains("protocolv1")) return std::unexpected("this is the path of a cluster; Sluice needs a SQL warehouse");
  if (id.ends_with('/')) id.pop_back();
  for (const std::string_view folder : {"/warehouses/", "/endpoints/"}) {
    if (const std::size_t at = id.find(folder); at != std::string::npos) id.erase(0, at + folder.size());
  }
  if (id.empty() || !std::ranges::all_of(id, [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '_'; })) {
    return std::unexpected("expected a warehouse's id, or its HTTP path such as /sql/1.0/warehouses/1a2b3c4d5e6f7a8b");
  }
  return id;
}

Connection find_connection(const DatabricksSettings& settings, const Environment& environment) {
  return Finder(settings, environment).find();
}

}  // namespace sluice::proxy::databricks
