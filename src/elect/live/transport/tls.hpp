#pragma once

#include <openssl/types.h>

#include <string>

#include "elect/live/key.hpp"

namespace elect::live {

/// For both ends: TLS 1.3 with an ephemeral key exchange, in which the shared key is the only proof.
/// The caller owns the result.
SSL_CTX* new_tls_context();

/// Before the handshake, which `key` must outlive.
void use_key(SSL* connection, const Key& key);

/// Whether the other end of a finished handshake has proved that it has the key.
bool has_proved_key(const SSL* connection);

/// The likely cause of an error code of OpenSSL's.
std::string explain_tls_error(unsigned long code);

}  // namespace elect::live
