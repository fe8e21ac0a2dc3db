#include "proxy/identity/identity_settings.h"

#include <algorithm>
#include <sstream>

#include "grammar/text.h"
#include "proxy/http/client.h"
#include "proxy/paths.h"

namespace sluice::proxy {
namespace {

using policy::Setting;

// Messages never repeat the value, which may be a token that was pasted here by mistake.
std::string read_digest(const Setting& setting) {
  std::string digest = sql::lower_case(setting.text());
  if (digest.size() != 64 || digest.find_first_not_of("0123456789abcdef") != std::string::npos) {
    setting.fail("expected a token's SHA-256 as 64 hex digits, not the token itself; `sluice token new` prints both");
  }
  return digest;
}

void read_token(const Setting& item, const std::shared_ptr<const policy::Access>& access, IdentitySettings& settings) {
  TokenGrant grant{.access = access};
  if (const auto expires = item.is_mapping() ? item.find("expires") : std::nullopt) {
    grant.expires = parse_expiry(expires->text());
    if (!grant.expires) expires->fail("expected 2027-03-01 or 2027-03-01T12:00:00Z, not `" + expires->text() + "`");
  }
  const auto [first, added] = settings.tokens.emplace(read_digest(item.is_mapping() ? item.at("digest") : item), grant);
  if (!added) item.fail("this token already belongs to `" + first->second.access->principal() + "`");
}

void add_name(const Setting& item, std::string name, const std::shared_ptr<const policy::Access>& access,
              Principals& names) {
  const auto [first, added] = names.emplace(std::move(name), access);
  if (!added) item.fail("this name already belongs to `" + first->second->principal() + "`");
}

std::string read_url(const Setting& setting) {
  if (!http::may_contact(setting.text())) setting.fail("expected an https:// URL, not `" + setting.text() + "`");
  return setting.text();
}

std::string read_scope(const Setting& setting) {
  if (!std::ranges::all_of(setting.text(), [](char c) { return c > ' ' && c <= '~' && c != '"' && c != '\\'; })) {
    setting.fail("a scope has no spaces or quotes; write several as a list");
  }
  return setting.text();
}

std::vector<std::string> read_algorithms(const Setting& provider) {
  // Only public-key algorithms: with a shared secret or `none`, whoever can check a token can forge one.
  const std::vector<std::string_view> known{"rs256", "rs384", "rs512", "ps256", "ps384",
                                            "ps512", "es256", "es384", "es512", "eddsa"};
  std::vector<std::string> chosen;
  for (const Setting& item : provider.items_of("algorithms")) chosen.emplace_back(known[item.one_of(known)]);
  return chosen.empty() ? std::vector<std::string>(known.begin(), known.end()) : chosen;
}

void read_claims(const Setting& claims, OidcProvider& provider) {
  if (const auto value = claims.find("principal")) provider.principal_claim = value->text();
  if (const auto value = claims.find("roles")) provider.roles_claim = value->text();
  if (const auto attributes = claims.find("attributes")) {
    for (const Setting& entry : attributes->entries()) {
      provider.attribute_claims[sql::lower_case(entry.key())] = entry.text();
    }
  }
}

void read_role_map(const Setting& map, const policy::Policy& policy, OidcProvider& provider) {
  if (provider.roles_claim.empty()) map.fail("name the claim that holds these values under `claims.roles`");
  provider.role_map.emplace();
  for (const Setting& entry : map.entries()) {
    for (const Setting& role : entry.items()) {
      if (!policy.has_role(role.text())) role.fail("there is no role `" + role.text() + "`");
      (*provider.role_map)[entry.key()].push_back(role.text());
    }
  }
}

OidcProvider read_provider(const Setting& section, const policy::Policy& policy, const std::filesystem::path& folder) {
  OidcProvider provider{.issuer = read_url(section.at("issuer")), .algorithms = read_algorithms(section)};
  for (const Setting& item : section.at("audience").items()) provider.audiences.push_back(item.text());
  if (provider.audiences.empty()) section.at("audience").fail("name at least one audience");
  for (const Setting& item : section.items_of("scopes")) provider.scopes.push_back(read_scope(item));
  if (const auto value = section.find("name")) {
    provider.name = sql::lower_case(value->text());
    if (provider.name.contains(':')) value->fail("a provider's name cannot hold a colon");
  }
  if (const auto value = section.find("jwks_url")) provider.jwks_url = read_url(*value);
  if (const auto value = section.find("ca_file")) provider.ca_file = read_path(*value, folder);
  if (const auto value = section.find("claims")) read_claims(*value, provider);
  if (const auto value = section.find("role_map")) read_role_map(*value, policy, provider);
  return provider;
}

// One provider's subject means nothing at another, so with several each subject says whose it is.
void read_subject(const Setting& item, const std::shared_ptr<const policy::Access>& access,
                  std::vector<OidcProvider>& providers) {
  if (providers.empty()) item.fail("the file has no `oidc` section");
  for (OidcProvider& provider : providers) {
    if (!item.text().starts_with(provider.name + ':')) continue;
    add_name(item, item.text().substr(provider.name.size() + 1), access, provider.subjects);
    return;
  }
  if (providers.size() > 1) item.fail("start with a provider's name, as in `" + providers[0].name + ":...`");
  add_name(item, item.text(), access, providers[0].subjects);
}

void read_principal(const Setting& principal, const policy::Policy& policy, IdentitySettings& settings) {
  for (const OidcProvider& provider : settings.providers) {
    if (sql::lower_case(principal.key()).starts_with(provider.name + ':')) {
      principal.fail("such names are kept for the provider's callers; list the subject under `oidc_subjects`");
    }
  }
  const auto access = policy.find(principal.key());
  for (const Setting& item : principal.items_of("token_sha256")) read_token(item, access, settings);
  for (const Setting& item : principal.items_of("oidc_subjects")) read_subject(item, access, settings.providers);
  for (const Setting& item : principal.items_of("certificate_names")) {
    add_name(item, item.text(), access, settings.certificate_names);
  }
}

}  // namespace

std::vector<std::string> OidcProvider::roles_for(std::span<const std::string> groups,
                                                 const policy::Policy& policy) const {
  std::vector<std::string> roles;
  if (roles_claim.empty()) return roles;
  for (const std::string& group : groups) {
    if (!role_map) {
      if (policy.has_role(group)) roles.push_back(group);
    } else if (const auto mapped = role_map->find(group); mapped != role_map->end()) {
      roles.insert(roles.end(), mapped->second.begin(), mapped->second.end());
    }
  }
  std::ranges::sort(roles);
  roles.erase(std::ranges::unique(roles).begin(), roles.end());
  return roles;
}

IdentitySettings read_identity_settings(const Setting& root, const policy::Policy& policy,
                                        const std::filesystem::path& folder) {
  IdentitySettings settings;
  for (const Setting& section : root.items_of("oidc")) {
    OidcProvider provider = read_provider(section, policy, folder);
    for (const OidcProvider& other : settings.providers) {
      if (other.name == provider.name || other.issuer == provider.issuer) {
        section.fail("each provider needs its own `name` and `issuer`");
      }
    }
    settings.providers.push_back(std::move(provider));
  }
  if (const auto principals = root.find("principals")) {
    for (const Setting& principal : principals->entries()) read_principal(principal, policy, settings);
  }
  return settings;
}

std::optional<std::chrono::sys_seconds> parse_expiry(const std::string& text) {
  for (const char* format : {"%F", "%FT%TZ", "%FT%T%Ez"}) {
    std::istringstream in(text);
    std::chrono::sys_seconds time;
    if (in >> std::chrono::parse(format, time) && in.peek() == EOF && text.find('-') == 4) return time;
  }
  return std::nullopt;
}

}  // namespace sluice::proxy
