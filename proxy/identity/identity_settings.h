// How callers prove who they are: the file's `oidc` section, and each principal's `token_sha256`,
// `certificate_names` and `oidc_subjects`. Reading them touches no file and no network.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "policy/policy.h"

namespace sluice::proxy {

using Principals = std::map<std::string, std::shared_ptr<const policy::Access>, std::less<>>;

struct TokenGrant {
  std::shared_ptr<const policy::Access> access;
  std::optional<std::chrono::sys_seconds> expires;
};

struct OidcProvider {
  std::string name = "oidc";  // A caller whom the file does not list is the principal "<name>:<claim>".
  std::string issuer;
  std::vector<std::string> audiences;
  std::vector<std::string> algorithms;
  std::vector<std::string> scopes;  // A token must carry all of them.
  std::string jwks_url;             // Empty leaves it to discovery.
  std::filesystem::path ca_file;

  std::string principal_claim = "sub";
  std::string roles_claim;
  std::map<std::string, std::string> attribute_claims;
  // From a value of the roles claim to roles. If absent, the values are themselves names of roles.
  std::optional<std::map<std::string, std::vector<std::string>, std::less<>>> role_map;
  Principals subjects;

  // The roles that these values of the roles claim give; sorted and distinct.
  std::vector<std::string> roles_for(std::span<const std::string> groups, const policy::Policy& policy) const;
};

struct IdentitySettings {
  std::map<std::string, TokenGrant, std::less<>> tokens;  // By SHA-256, in lower-case hex.
  Principals certificate_names;
  std::vector<OidcProvider> providers;

  bool admits_nobody() const { return tokens.empty() && certificate_names.empty() && providers.empty(); }
};

// `policy` was read from the same root. Relative paths start at `folder`.
IdentitySettings read_identity_settings(const policy::Setting& root, const policy::Policy& policy,
                                        const std::filesystem::path& folder);

// "2027-03-01" (the start of that day, in UTC) or an RFC 3339 time.
std::optional<std::chrono::sys_seconds> parse_expiry(const std::string& text);

}  // namespace sluice::proxy
