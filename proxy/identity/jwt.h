// JSON Web Tokens and the keys that sign them. The only user of jwt-cpp.
#pragma once

#include <boost/json/fwd.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace sluice::proxy {

// Nothing in it can be trusted until a KeySet has verified it.
class Jwt {
 public:
  // Absent if it is not a signed JWT with an issuer, or if it needs an extension.
  static std::optional<Jwt> decode(const std::string& token);

  const std::string& issuer() const;
  const std::string& algorithm() const;
  const boost::json::object& claims() const;

 private:
  friend class KeySet;
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

// Immutable, and safe to share between threads.
class KeySet {
 public:
  // Keys that are weak, malformed or not meant for signing are left out. Absent if none remains.
  static std::optional<KeySet> parse(std::string_view jwks);

  bool verifies(const Jwt& jwt) const;
  // Whether it has the key that the token names. If it does not, the provider may have a newer one.
  bool knows_key_of(const Jwt& jwt) const;

 private:
  struct Keys;
  std::shared_ptr<const Keys> keys_;
};

}  // namespace sluice::proxy
