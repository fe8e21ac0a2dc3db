#include "proxy/identity/identifier.h"

#include <algorithm>

#include "grammar/text.h"
#include "proxy/crypto.h"
#include "proxy/identity/claims.h"
#include "proxy/identity/key_source.h"
#include "proxy/settings.h"

namespace sluice::proxy {
namespace {

using Kind = Rejection::Kind;

constexpr std::size_t max_remembered = 10'000;
constexpr std::chrono::seconds remember_for{30};

std::chrono::sys_seconds now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

std::string_view bearer_token(std::string_view authorization) {
  constexpr std::string_view scheme = "BEARER ";
  if (sql::ascii_upper_case(authorization.substr(0, scheme.size())) != scheme) return {};
  return authorization.substr(std::min(authorization.find_first_not_of(' ', scheme.size()), authorization.size()));
}

std::unexpected<Rejection> no_token(std::string reason, const std::string& fault) {
  return std::unexpected(
      Rejection{Kind::no_token, std::move(reason), fault + " Send `Authorization: Bearer <token>`."});
}

std::unexpected<Rejection> unknown_token() { return bad_token("unknown_token", "The token is not known."); }

}  // namespace

Identifier::Identifier(std::shared_ptr<const Settings> settings, const Identifier* previous)
    : settings_(std::move(settings)), identity_(*settings_->identity) {
  const auto known = previous != nullptr ? previous->keys_ : std::vector<std::shared_ptr<KeySource>>();
  for (const OidcProvider& provider : identity_.providers) {
    const auto same = std::ranges::find_if(known, [&](const auto& keys) { return keys->serves(provider); });
    keys_.push_back(same != known.end() ? *same : std::make_shared<KeySource>(provider));
  }
}

Task<Identified> Identifier::identify(std::optional<std::string_view> authorization,
                                      std::span<const std::string> certificate_names) const {
  if (!authorization) co_return by_certificate(certificate_names);
  const std::string_view token = bearer_token(*authorization);
  if (token.empty()) co_return no_token("malformed", "The Authorization header holds no bearer token.");

  // Looking up a digest tells nothing of the token, however long it takes.
  std::string digest = sha256_hex(token);
  if (const auto listed = identity_.tokens.find(digest); listed != identity_.tokens.end()) {
    const TokenGrant& grant = listed->second;
    if (grant.expires && now() >= *grant.expires) co_return bad_token("expired", "The token has expired.");
    co_return Identity{grant.access, "token"};
  }
  if (identity_.providers.empty()) co_return unknown_token();
  if (auto access = recall(digest)) co_return Identity{std::move(access), "jwt"};
  co_return co_await by_jwt(std::string(token), std::move(digest));
}

Identified Identifier::by_certificate(std::span<const std::string> names) const {
  if (names.empty()) return no_token("missing", "The request has no token, and no trusted client certificate.");
  std::shared_ptr<const policy::Access> access;
  for (const std::string& name : names) {
    const auto listed = identity_.certificate_names.find(name);
    if (listed == identity_.certificate_names.end()) continue;
    if (access && access != listed->second) {
      return no_token("ambiguous_certificate", "The client certificate names more than one principal.");
    }
    access = listed->second;
  }
  if (!access) return no_token("unknown_certificate", "The client certificate names no principal.");
  return Identity{access, "certificate"};
}

Task<Identified> Identifier::by_jwt(std::string token, std::string digest) const {
  const auto jwt = Jwt::decode(token);
  if (!jwt) co_return unknown_token();
  const auto provider = std::ranges::find(identity_.providers, jwt->issuer(), &OidcProvider::issuer);
  if (provider == identity_.providers.end()) co_return bad_token("issuer", "The token's issuer is not trusted.");
  if (!std::ranges::contains(provider->algorithms, sql::lower_case(jwt->algorithm()))) {
    co_return bad_token("algorithm", "The token's algorithm is not allowed.");
  }
  KeySource& keys = *keys_[static_cast<std::size_t>(provider - identity_.providers.begin())];
  if (auto signed_well = co_await keys.verify(*jwt); !signed_well) co_return std::unexpected(signed_well.error());

  auto grant = grant_for(jwt->claims(), *provider, settings_->policy, now());
  if (!grant) co_return std::unexpected(std::move(grant.error()));
  remember(std::move(digest), *grant);
  co_return Identity{std::move(grant->access), "jwt"};
}

std::shared_ptr<const policy::Access> Identifier::recall(const std::string& digest) const {
  const std::lock_guard lock(mutex_);
  const auto found = passed_.find(digest);
  return found != passed_.end() && now() < *found->second.expires ? found->second.access : nullptr;
}

void Identifier::remember(std::string digest, TokenGrant grant) const {
  grant.expires = std::min(*grant.expires, now() + remember_for);
  const std::lock_guard lock(mutex_);
  if (passed_.size() >= max_remembered) passed_.clear();
  passed_.insert_or_assign(std::move(digest), std::move(grant));
}

}  // namespace sluice::proxy
