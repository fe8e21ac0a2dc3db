#include "proxy/http/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <system_error>

namespace sluice::proxy::http {
namespace {

void require(bool succeeded, const std::filesystem::path& file, const std::string& what) {
  if (succeeded) return;
  const unsigned long error = ERR_peek_error();
  ERR_clear_error();
  const char* reason = ERR_reason_error_string(error);
  const std::string cause = ERR_SYSTEM_ERROR(error) ? std::generic_category().message(ERR_GET_REASON(error))
                            : reason != nullptr     ? reason
                                                    : "unknown cause";
  throw policy::ConfigError(file.string() + ": cannot be used as " + what + " (" + cause + ')');
}

std::string text_of(const ASN1_STRING* text) {
  return {reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
          static_cast<std::size_t>(ASN1_STRING_length(text))};
}

std::vector<std::string> names_in(const X509* certificate) {
  std::vector<std::string> names;
  const std::unique_ptr<GENERAL_NAMES, decltype(&GENERAL_NAMES_free)> others(
      static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  for (int i = 0; i < sk_GENERAL_NAME_num(others.get()); ++i) {
    const GENERAL_NAME* name = sk_GENERAL_NAME_value(others.get(), i);
    if (name->type == GEN_DNS || name->type == GEN_URI || name->type == GEN_EMAIL) {
      names.push_back(text_of(name->d.ia5));
    }
  }
  const X509_NAME* subject = X509_get_subject_name(certificate);
  if (const int common = X509_NAME_get_index_by_NID(subject, NID_commonName, -1); names.empty() && common >= 0) {
    names.push_back(text_of(X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, common))));
  }
  return names;
}

void ask_for_certificates(SSL_CTX* context, const std::filesystem::path& authority) {
  require(SSL_CTX_load_verify_file(context, authority.c_str()) == 1, authority, "the clients' authority, in PEM");
  SSL_CTX_set_client_CA_list(context, SSL_load_client_CA_file(authority.c_str()));
  // The authority may be an intermediate, so that its siblings under the same root are not trusted.
  X509_STORE_set_flags(SSL_CTX_get_cert_store(context), X509_V_FLAG_PARTIAL_CHAIN);
  // The handshake proves that the client holds the key. `client_names` judges the certificate, so that a bad one gets
  // an answer in words and a record.
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, [](int, X509_STORE_CTX*) { return 1; });
  // A resumed session has no chain to judge.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_options(context, SSL_OP_NO_TICKET);
  SSL_CTX_set_num_tickets(context, 0);
}

}  // namespace

TlsContext::TlsContext(const TlsFiles& files) : context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free) {
  SSL_CTX* context = context_.get();
  ERR_clear_error();
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
  // OpenSSL would otherwise ask for a passphrase on the terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
  require(SSL_CTX_use_certificate_chain_file(context, files.certificate.c_str()) == 1, files.certificate,
          "a certificate in PEM");
  require(SSL_CTX_use_PrivateKey_file(context, files.key.c_str(), SSL_FILETYPE_PEM) == 1 &&
              SSL_CTX_check_private_key(context) == 1,
          files.key, "the certificate's key, in PEM and without a passphrase");
  if (!files.client_ca.empty()) ask_for_certificates(context, files.client_ca);
}

SSL* TlsContext::new_session() const {
  SSL* session = SSL_new(context_.get());
  if (session == nullptr) throw std::bad_alloc();
  return session;
}

bool TlsContext::is_for_host(std::string_view host) const {
  return X509_check_host(SSL_CTX_get0_certificate(context_.get()), host.data(), host.size(), 0, nullptr) == 1;
}

std::vector<std::string> TlsContext::client_names(const SSL& session) const {
  X509* certificate = SSL_get0_peer_certificate(&session);
  if (certificate == nullptr) return {};
  const std::unique_ptr<X509_STORE_CTX, decltype(&X509_STORE_CTX_free)> check(X509_STORE_CTX_new(),
                                                                              X509_STORE_CTX_free);
  const bool trusted = X509_STORE_CTX_init(check.get(), SSL_CTX_get_cert_store(context_.get()), certificate,
                                           SSL_get_peer_cert_chain(&session)) == 1 &&
                       X509_STORE_CTX_set_default(check.get(), "ssl_client") == 1 && X509_verify_cert(check.get()) == 1;
  ERR_clear_error();
  return trusted ? names_in(certificate) : std::vector<std::string>();
}

}  // namespace sluice::proxy::http
