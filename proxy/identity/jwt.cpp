#include "proxy/identity/jwt.h"

#include <jwt-cpp/traits/boost-json/traits.h>

#include <algorithm>
#include <functional>

namespace sluice::proxy {
namespace {

namespace json = boost::json;
namespace algorithm = jwt::algorithm;

std::string text_at(const json::object& object, std::string_view key) {
  const json::value* value = object.if_contains(key);
  return value != nullptr ? std::string(value->as_string()) : std::string();
}

std::string from_base64url(const std::string& text) {
  return jwt::base::decode<jwt::alphabet::base64url>(jwt::base::pad<jwt::alphabet::base64url>(text));
}

// One key, for one algorithm. A token chooses among these, and so cannot have a key used in a way that was not meant.
struct Key {
  std::string id;
  std::string algorithm;
  std::function<bool(const std::string& text, const std::string& signature)> verifies;
};

template <typename... Algorithm>
std::vector<Key> keys_for(const std::string& pem) {
  const auto key = [](const auto& checker) {
    return Key{.algorithm = checker.name(), .verifies = [checker](const auto& text, const auto& signature) {
                 std::error_code error;
                 checker.verify(text, signature, error);
                 ERR_clear_error();
                 return !error;
               }};
  };
  return {key(Algorithm(pem))...};
}

std::vector<Key> keys_in(const json::object& jwk) {
  const std::string type = text_at(jwk, "kty");
  const std::string curve = text_at(jwk, "crv");
  if (type == "RSA") {
    const std::string pem = jwt::helper::create_public_key_from_rsa_components(text_at(jwk, "n"), text_at(jwk, "e"));
    if (EVP_PKEY_get_bits(jwt::helper::load_public_key_from_string(pem).get()) < 2048) return {};
    using namespace algorithm;
    return keys_for<rs256, rs384, rs512, ps256, ps384, ps512>(pem);
  }
  if (type == "EC") {
    const auto pem = jwt::helper::create_public_key_from_ec_components(curve, text_at(jwk, "x"), text_at(jwk, "y"));
    if (curve == "P-256") return keys_for<algorithm::es256>(pem);
    if (curve == "P-384") return keys_for<algorithm::es384>(pem);
    if (curve == "P-521") return keys_for<algorithm::es512>(pem);
  }
  if (type == "OKP" && curve == "Ed25519") {
    // RFC 8410: a fixed prefix, then the key's own bytes.
    const std::string key = jwt::base::encode<jwt::alphabet::base64>(from_base64url(text_at(jwk, "x")));
    return keys_for<algorithm::ed25519>("-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEA" + key +
                                        "\n-----END PUBLIC KEY-----\n");
  }
  return {};
}

std::vector<Key> signing_keys_in(const json::value& entry) {
  try {
    const json::object& jwk = entry.as_object();
    if (jwk.contains("use") && jwk.at("use") != "sig") return {};
    std::vector<Key> keys = keys_in(jwk);
    const std::string only = text_at(jwk, "alg");
    std::erase_if(keys, [&](const Key& key) { return !only.empty() && key.algorithm != only; });
    for (Key& key : keys) key.id = text_at(jwk, "kid");
    return keys;
  } catch (const std::exception&) {
    ERR_clear_error();
    return {};
  }
}

}  // namespace

struct Jwt::Parts {
  std::string issuer, algorithm, key_id, signed_text, signature;
  json::object claims;
};

std::optional<Jwt> Jwt::decode(const std::string& token) {
  try {
    const jwt::decoded_jwt<jwt::traits::boost_json> decoded(token);
    if (decoded.has_header_claim("crit")) return std::nullopt;
    Jwt jwt;
    jwt.parts_ = std::make_shared<const Parts>(
        Parts{.issuer = decoded.get_issuer(),
              .algorithm = decoded.get_algorithm(),
              .key_id = decoded.has_key_id() ? decoded.get_key_id() : "",
              .signed_text = decoded.get_header_base64() + '.' + decoded.get_payload_base64(),
              .signature = decoded.get_signature(),
              .claims = decoded.get_payload_json()});
    return jwt;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

const std::string& Jwt::issuer() const { return parts_->issuer; }
const std::string& Jwt::algorithm() const { return parts_->algorithm; }
const json::object& Jwt::claims() const { return parts_->claims; }

struct KeySet::Keys : std::vector<Key> {};

std::optional<KeySet> KeySet::parse(std::string_view jwks) {
  boost::system::error_code error;
  const json::value document = json::parse(jwks, error);
  const json::value* entries = document.find_pointer("/keys", error);
  if (entries == nullptr || !entries->is_array()) return std::nullopt;
  Keys keys;
  for (const json::value& entry : entries->get_array()) {
    std::ranges::move(signing_keys_in(entry), std::back_inserter(keys));
  }
  if (keys.empty()) return std::nullopt;
  KeySet set;
  set.keys_ = std::make_shared<const Keys>(std::move(keys));
  return set;
}

bool KeySet::verifies(const Jwt& jwt) const {
  const Jwt::Parts& token = *jwt.parts_;
  return std::ranges::any_of(*keys_, [&](const Key& key) {
    return (token.key_id.empty() || key.id == token.key_id) && key.algorithm == token.algorithm &&
           key.verifies(token.signed_text, token.signature);
  });
}

bool KeySet::knows_key_of(const Jwt& jwt) const {
  return !jwt.parts_->key_id.empty() && std::ranges::contains(*keys_, jwt.parts_->key_id, &Key::id);
}

}  // namespace sluice::proxy
