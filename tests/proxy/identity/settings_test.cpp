#include <gtest/gtest.h>

#include "proxy/http/server_settings.h"
#include "proxy/identity/identity_settings.h"

namespace sluice::proxy {
namespace {

const std::string digest(64, 'a');
const std::string provider = "issuer: https://id.example.com, audience: sluice";

std::string fault_in(const std::string& top, const std::string& principal = "") {
  try {
    const auto root = policy::Setting::parse(
        "{version: 1, roles: {r: {}}, principals: {one: {roles: [r], " + principal + "}}, " + top + "}", "f");
    read_identity_settings(root, policy::Policy::read(root), "/");
    read_server_settings(root, "/");
    root.reject_unknown_keys();
    return "";
  } catch (const policy::ConfigError& error) {
    return error.what();
  }
}

TEST(ServerSettings, NameTheCauseOfEachFault) {
  const std::vector<std::array<std::string, 3>> cases{
      {"", "token_sha256: [" + digest + ", " + std::string(64, 'A') + "]", "already belongs to `one`"},
      {"", "token_sha256: {digest: " + digest + ", expires: 01/02/2027}", "expected 2027-03-01"},
      {"", "token_sha256: {digest: " + digest + ", expires: 2027-02-30}", "expected 2027-03-01"},
      {"", "token_sha256: {digest: " + digest + ", expiry: 2027-02-01}", "unknown key"},
      {"", "oidc_subjects: [x]", "no `oidc` section"},
      {"oidc: {issuer: 'http://id.example.com', audience: x}", "", "https://"},
      {"oidc: {issuer: 'https://id.example.com'}", "", "`audience` is missing"},
      {"oidc: {" + provider + ", algorithms: [HS256]}", "", "unknown value `HS256`"},
      {"oidc: {" + provider + ", algorithms: [none]}", "", "unknown value `none`"},
      {"oidc: {" + provider + ", role_map: {staff: r}}", "", "`claims.roles`"},
      {"oidc: {" + provider + ", claims: {roles: groups}, role_map: {staff: x}}", "", "no role `x`"},
      {"oidc: [{" + provider + "}, {" + provider + ", name: b}]", "", "its own `name` and `issuer`"},
      {"oidc: [{" + provider + "}, {issuer: 'https://b', audience: x, name: b}]", "oidc_subjects: x",
       "provider's name"},
      {"server: {listen: 'example.com:80'}", "", "an IP address and a port"},
      {"server: {public_url: 'http://example.com'}", "", "https://"},
      {"server: {allowed_origins: ['*']}", "", "expected a URL"},
      {"server: {allowed_hosts: ['*.example.com']}", "", "one host's name"},
      {"server: {tls: {certificate: c.pem}}", "", "`key` is missing"},
  };
  for (const auto& [top, principal, cause] : cases) {
    const std::string fault = fault_in(top, principal);
    EXPECT_TRUE(fault.contains(cause)) << top << principal << " gave " << fault;
  }
  EXPECT_EQ(fault_in("oidc: {" + provider + ", algorithms: EdDSA}", "oidc_subjects: x"), "");
}

TEST(ServerSettings, NeverRepeatATokenThatWasPastedForItsDigest) {
  const std::string fault = fault_in("", "token_sha256: [sluice_secret]");
  EXPECT_TRUE(fault.contains("not the token itself"));
  EXPECT_FALSE(fault.contains("sluice_secret"));
}

TEST(ServerSettings, ReadAddresses) {
  const auto read = [](std::string_view text) { return parse_listen_address(text).transform(&ListenAddress::text); };
  EXPECT_EQ(read("8080"), "127.0.0.1:8080");
  EXPECT_EQ(read("LocalHost:0"), "127.0.0.1:0");
  EXPECT_EQ(read("[::]:443"), "[::]:443");
  for (const char* wrong : {"127.0.0.1", "127.0.0.1:", "127.0.0.1:65536", "::1", "a@127.0.0.1:1", ""}) {
    EXPECT_EQ(read(wrong), std::nullopt) << wrong;
  }
}

TEST(ServerSettings, ReadExpiriesInUtc) {
  using namespace std::chrono;
  EXPECT_EQ(parse_expiry("2027-03-01"), sys_days(2027y / March / 1));
  EXPECT_EQ(parse_expiry("2027-03-01T12:00:00+02:00"), sys_days(2027y / March / 1) + 10h);
  EXPECT_EQ(parse_expiry("27-03-01"), std::nullopt);
}

}  // namespace
}  // namespace sluice::proxy
