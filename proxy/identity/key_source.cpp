#include "proxy/identity/key_source.h"

#include <spdlog/spdlog.h>

#include <boost/json/parse.hpp>
#include <boost/scope/scope_exit.hpp>

namespace sluice::proxy {
namespace {

using namespace std::chrono_literals;

constexpr auto fresh_for = 5min;
constexpr auto usable_for = 1h;  // While the provider cannot be reached.
// Anyone can send a token that names an unknown key.
constexpr policy::Quota fetch_quota{10, 1min};

}  // namespace

KeySource::KeySource(const OidcProvider& provider)
    : issuer_(provider.issuer), jwks_url_(provider.jwks_url), ca_file_(provider.ca_file), client_(provider.ca_file) {}

bool KeySource::serves(const OidcProvider& provider) const {
  return provider.issuer == issuer_ && provider.jwks_url == jwks_url_ && provider.ca_file == ca_file_;
}

Task<std::expected<void, Rejection>> KeySource::verify(const Jwt& jwt) {
  const Held before = held();
  const bool passes = before.keys && before.keys->verifies(jwt);
  const bool is_fresh = before.keys && Clock::now() < before.fetched_at + fresh_for;
  if (passes && is_fresh) co_return std::expected<void, Rejection>();

  if (!is_fresh || !before.keys->knows_key_of(jwt)) {
    if (claim_fetch()) co_await refresh();
    // One caller fetches. The others wait for it only if the old keys do not serve them.
    while (!passes && held().fetching) co_await sleep_for(10ms, std::stop_token());
  }
  const Held after = held();
  if (after.keys && after.keys->verifies(jwt)) co_return std::expected<void, Rejection>();
  if (!after.keys || (after.last_failed && !after.keys->knows_key_of(jwt))) {
    co_return std::unexpected(Rejection{Rejection::Kind::cannot_check, "provider_unreachable",
                                        "Sluice cannot get the identity provider's keys just now."});
  }
  co_return bad_token("signature", "The token is not signed by any of its issuer's keys.");
}

KeySource::Held KeySource::held() const {
  const std::lock_guard lock(mutex_);
  Held held = held_;
  if (Clock::now() >= held.fetched_at + usable_for) held.keys.reset();
  return held;
}

bool KeySource::claim_fetch() {
  const std::lock_guard lock(mutex_);
  const WallTime now = steady_now();
  if (held_.fetching || fetches_.left(fetch_quota, now) == 0) return false;
  fetches_.spend(1, fetch_quota, now);
  held_.fetching = true;
  return true;
}

Task<> KeySource::refresh() {
  std::expected<KeySet, std::string> keys = std::unexpected("");
  const boost::scope::scope_exit finish([&] {
    const std::lock_guard lock(mutex_);
    if (keys) held_ = {.keys = *keys, .fetched_at = Clock::now()};
    held_.fetching = false;
    held_.last_failed = !keys;
  });
  keys = co_await fetch();
  if (!keys) spdlog::warn("Cannot get the keys of {}: {}", issuer_, keys.error());
}

Task<std::expected<KeySet, std::string>> KeySource::fetch() {
  std::expected<std::string, std::string> url = jwks_url_;
  if (jwks_url_.empty()) url = co_await discover();
  if (!url) co_return std::unexpected(url.error());
  const auto body = co_await get(*url);
  if (!body) co_return std::unexpected(body.error());
  if (auto keys = KeySet::parse(*body)) co_return *std::move(keys);
  co_return std::unexpected(*url + " holds no signing key that can be used");
}

Task<std::expected<std::string, std::string>> KeySource::discover() {
  const std::string url = issuer_ + (issuer_.ends_with('/') ? "" : "/") + ".well-known/openid-configuration";
  const auto body = co_await get(url);
  if (!body) co_return body;
  boost::system::error_code error;
  const boost::json::value document = boost::json::parse(*body, error);
  const boost::json::value* issuer = document.find_pointer("/issuer", error);
  const boost::json::value* found = document.find_pointer("/jwks_uri", error);
  if (issuer == nullptr || *issuer != boost::json::value(issuer_)) {
    co_return std::unexpected(url + " does not state exactly this issuer");
  }
  if (found == nullptr || !found->is_string() || !http::may_contact(std::string(found->get_string()))) {
    co_return std::unexpected(url + " states no https:// `jwks_uri`");
  }
  co_return std::string(found->get_string());
}

Task<std::expected<std::string, std::string>> KeySource::get(std::string url) {
  http::ClientRequest request{.url = url, .timeout = 5s, .max_response_bytes = 1'000'000};
  auto response = co_await client_.send(std::move(request));
  if (!response) co_return std::unexpected(url + ": " + response.error().message);
  if (response->status != 200) co_return std::unexpected(url + ": HTTP " + std::to_string(response->status));
  co_return std::move(response->body);
}

}  // namespace sluice::proxy
