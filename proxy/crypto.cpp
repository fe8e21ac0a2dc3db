#include "proxy/crypto.h"

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <sys/random.h>

#include <array>
#include <boost/algorithm/hex.hpp>
#include <stdexcept>

namespace sluice::proxy {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

void require(bool succeeded, const char* what) {
  if (!succeeded) throw std::runtime_error(std::string("the system could not give ") + what);
}

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

std::string digest_hex(const Digest& digest) {
  return to_hex({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

}  // namespace

std::string to_hex(std::string_view bytes) {
  std::string hex(2 * bytes.size(), '0');
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), hex.begin());
  return hex;
}

std::string random_hex(std::size_t bytes) {
  std::string random(bytes, '\0');
  require(getentropy(random.data(), random.size()) == 0, "random bytes");
  return to_hex(random);
}

std::string sha256_hex(std::string_view text) {
  // Looking the algorithm up costs more than hashing a statement.
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  Digest digest;
  require(EVP_Digest(text.data(), text.size(), digest.data(), nullptr, sha256, nullptr) == 1, "SHA-256");
  return digest_hex(digest);
}

bool is_same_secret(std::string_view one, std::string_view other) {
  return one.size() == other.size() && CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

Hmac::Hmac(std::string_view key) : context_(nullptr, EVP_MAC_CTX_free) {
  static EVP_MAC* const hmac = EVP_MAC_fetch(nullptr, "HMAC", nullptr);
  require(hmac != nullptr, "HMAC");
  context_.reset(EVP_MAC_CTX_new(hmac));
  std::string digest = "SHA256";
  const std::array parameters{OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
                              OSSL_PARAM_construct_end()};
  require(context_ && EVP_MAC_init(context_.get(), bytes_of(key), key.size(), parameters.data()) == 1, "HMAC");
}

std::string Hmac::hex(std::string_view message) {
  Digest digest;
  std::size_t size = 0;
  require(EVP_MAC_init(context_.get(), nullptr, 0, nullptr) == 1 &&
              EVP_MAC_update(context_.get(), bytes_of(message), message.size()) == 1 &&
              EVP_MAC_final(context_.get(), digest.data(), &size, digest.size()) == 1,
          "HMAC");
  return digest_hex(digest);
}

}  // namespace sluice::proxy
