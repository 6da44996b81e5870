#include "db/mysql/certificate.h"

#include <mariadb/errmsg.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <cstdio>

namespace decant::db::mysql {
namespace {

/// The start of MARIADB_TLS, whose header includes one that the library does not install.
struct Tls {
  void* data;
  void* socket;
  SSL* ssl;
};

int refuse(const Tls& tls, long reason) {
  NET& net = static_cast<MYSQL*>(SSL_get_app_data(tls.ssl))->net;
  net.last_errno = CR_SSL_CONNECTION_ERROR;
  std::snprintf(net.last_error, sizeof(net.last_error), "the server's certificate is refused: %s",
                X509_verify_cert_error_string(reason));
  return 1;
}

int check_authority(Tls* tls, unsigned /*flags*/) {
  if (SSL_get0_peer_certificate(tls->ssl) == nullptr) return refuse(*tls, X509_V_ERR_UNSPECIFIED);
  const long verdict = SSL_get_verify_result(tls->ssl);
  return verdict == X509_V_OK ? 0 : refuse(*tls, verdict);
}

int check_authority_and_name(Tls* tls, unsigned flags) {
  if (check_authority(tls, flags) != 0) return 1;
  X509* certificate = SSL_get0_peer_certificate(tls->ssl);
  const char* host = static_cast<MYSQL*>(SSL_get_app_data(tls->ssl))->host;
  const bool matches = X509_check_host(certificate, host, 0, 0, nullptr) == 1 ||
                       X509_check_ip_asc(certificate, host, 0) == 1;
  return matches ? 0 : refuse(*tls, X509_V_ERR_HOSTNAME_MISMATCH);
}

}  // namespace

void check_certificate(MYSQL* connection, bool with_host_name) {
  mysql_optionsv(connection, MARIADB_OPT_TLS_VERIFICATION_CALLBACK,
                 with_host_name ? check_authority_and_name : check_authority);
}

}  // namespace decant::db::mysql
