#include "elect/live/transport/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <memory>

#include "elect/support/error.hpp"

namespace elect::live {
namespace {

constexpr std::array<unsigned char, 5> key_identity{'e', 'l', 'e', 'c', 't'};
constexpr const char* cipher_name = "TLS_CHACHA20_POLY1305_SHA256";
constexpr std::array<unsigned char, 2> cipher_code{0x13, 0x03};

/// Asio uses the connection's first slot itself.
int key_slot() {
  static const int slot = SSL_get_ex_new_index(0, nullptr, nullptr, nullptr, nullptr);
  return slot;
}

/// OpenSSL takes an external key in the form of a session to resume.
SSL_SESSION* session_of_key(SSL* connection) {
  const auto& key = *static_cast<const Key*>(SSL_get_ex_data(connection, key_slot()));
  std::unique_ptr<SSL_SESSION, void (*)(SSL_SESSION*)> session(SSL_SESSION_new(), SSL_SESSION_free);
  const bool made = session &&
                    SSL_SESSION_set1_master_key(session.get(), key.bytes.data(), key.bytes.size()) &&
                    SSL_SESSION_set_cipher(session.get(), SSL_CIPHER_find(connection, cipher_code.data())) &&
                    SSL_SESSION_set_protocol_version(session.get(), TLS1_3_VERSION);
  return made ? session.release() : nullptr;
}

int offer_key(SSL* connection, const EVP_MD* /*digest*/, const unsigned char** identity, std::size_t* size,
              SSL_SESSION** session) {
  *identity = key_identity.data();
  *size = key_identity.size();
  *session = session_of_key(connection);
  return *session != nullptr;
}

int find_key(SSL* connection, const unsigned char* identity, std::size_t size, SSL_SESSION** session) {
  const bool known = std::ranges::equal(std::span(identity, size), key_identity);
  *session = known ? session_of_key(connection) : nullptr;
  return 1;  // Without a session the handshake fails, as there is no certificate.
}

}  // namespace

SSL_CTX* new_tls_context() {
  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> owner(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  SSL_CTX* context = owner.get();
  if (!owner || !SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) ||
      !SSL_CTX_set_max_proto_version(context, TLS1_3_VERSION) ||
      !SSL_CTX_set_ciphersuites(context, cipher_name) || !SSL_CTX_set_num_tickets(context, 0)) {
    throw InputError("OpenSSL cannot provide TLS 1.3 with {}; check its configuration", cipher_name);
  }
  SSL_CTX_clear_options(context, SSL_OP_ALLOW_NO_DHE_KEX | SSL_OP_ENABLE_MIDDLEBOX_COMPAT);
  SSL_CTX_set_options(context, SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_psk_use_session_callback(context, offer_key);
  SSL_CTX_set_psk_find_session_callback(context, find_key);
  return owner.release();
}

void use_key(SSL* connection, const Key& key) {
  if (SSL_set_ex_data(connection, key_slot(), const_cast<Key*>(&key)) == 0) throw std::bad_alloc();
}

// A server may ignore the key and show a certificate, and the handshake still succeeds.
bool has_proved_key(const SSL* connection) { return SSL_session_reused(connection) == 1; }

std::string explain_tls_error(unsigned long code) {
  const char* text = ERR_reason_error_string(code);
  const char* reason = text != nullptr ? text : "unknown error";
  switch (ERR_GET_REASON(code)) {
    case SSL_R_BINDER_DOES_NOT_VERIFY:
      return "it has a different key";
    case SSL_R_SSLV3_ALERT_ILLEGAL_PARAMETER:  // Which of the two depends on its version of OpenSSL.
    case SSL_R_TLSV1_ALERT_DECRYPT_ERROR:
      return fmt::format("it has a different key (TLS: {})", reason);
    default:
      return fmt::format("it does not speak TLS 1.3 with the key (TLS: {})", reason);
  }
}

}  // namespace elect::live
