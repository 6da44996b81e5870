#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cstdlib>

#include "db/mysql/certificate.h"
#include "db/mysql/link.h"
#include "db/mysql/login_plugins.h"
#include "db/session.h"
#include "db/settings.h"
#include "net/certificates.h"

namespace decant::db::mysql {
namespace {

void set_text(MYSQL* connection, mysql_option name, const std::string& value) {
  if (!value.empty()) mysql_options(connection, name, value.c_str());
}

void set_tls(MYSQL* connection, const Address& address) {
  const std::string mode = option(address, "ssl-mode");
  const my_bool encrypt = mode == "disabled" ? 0 : 1;
  const my_bool verify = mode.starts_with("verify") ? 1 : 0;
  mysql_options(connection, MYSQL_OPT_SSL_ENFORCE, &encrypt);
  mysql_options(connection, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verify);
  if (encrypt == 0) return;
  set_text(connection, MYSQL_OPT_SSL_CERT, option(address, "ssl-cert"));
  set_text(connection, MYSQL_OPT_SSL_KEY, option(address, "ssl-key"));
  set_text(connection, MYSQL_OPT_TLS_VERSION, option(address, "tls-version"));
  if (verify != 0) {
    // With no authority named, the library would trust a local server's own certificate.
    std::string authority = option(address, "ssl-ca");
    if (authority.empty()) authority = net::host_certificates();
    set_text(connection, authority.empty() ? MYSQL_OPT_SSL_CAPATH : MYSQL_OPT_SSL_CA,
             authority.empty() ? "/etc/ssl/certs" : authority);
    check_certificate(connection, mode == "verify-identity" && option(address, "socket").empty());
  }
}

/// A server that vanishes without a word is then noticed within about a minute.
void keep_alive(int socket) {
  const auto set = [&](int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof(value));
  };
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set(IPPROTO_TCP, TCP_KEEPCNT, 3);
}

unsigned long flags_for(const Address& address) {
  unsigned long flags = CLIENT_MULTI_RESULTS;
  if (option(address, "useaffectedrows") != "yes") flags |= CLIENT_FOUND_ROWS;
  if (option(address, "allowmultiqueries") == "yes") flags |= CLIENT_MULTI_STATEMENTS;
  return flags;
}

}  // namespace

Handle log_in(const Address& address, const std::stop_token& stop, unsigned seconds, bool brief) {
  [[maybe_unused]] static const int started = mysql_library_init(0, nullptr, nullptr);
  struct Attempt {
    Handle handle{mysql_init(nullptr)};
    bool succeeded = false;
  };
  const auto attempt = std::make_shared<Attempt>();
  MYSQL* connection = attempt->handle.get();
  if (connection == nullptr) throw std::bad_alloc();

  const std::string socket = option(address, "socket");
  // As with JDBC, "localhost" is a host like any other.
  const unsigned protocol = socket.empty() ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET;
  const unsigned local_files = 1;
  const unsigned long longest_packet = 1UL << 30;
  mysql_options(connection, MYSQL_OPT_PROTOCOL, &protocol);
  mysql_options(connection, MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
  if (brief) {
    mysql_options(connection, MYSQL_OPT_READ_TIMEOUT, &seconds);
    mysql_options(connection, MYSQL_OPT_WRITE_TIMEOUT, &seconds);
  }
  mysql_options(connection, MYSQL_OPT_LOCAL_INFILE, &local_files);
  mysql_options(connection, MYSQL_OPT_MAX_ALLOWED_PACKET, &longest_packet);
  if (option(address, "usecompression") == "yes")
    mysql_options(connection, MYSQL_OPT_COMPRESS, nullptr);
  set_text(connection, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  set_text(connection, MYSQL_PLUGIN_DIR, login_plugin_folder());
  set_tls(connection, address);

  std::string password = address.password;
  const char* from_environment = std::getenv("MYSQL_PWD");
  if (password.empty() && from_environment != nullptr) password = from_environment;
  run_unless_stopped(
      [=] {
        const char* host =
            socket.empty() && !address.host.empty() ? address.host.c_str() : "localhost";
        const char* database = address.database.empty() ? nullptr : address.database.c_str();
        attempt->succeeded =
            mysql_real_connect(connection, host, address.user.c_str(), password.c_str(), database,
                               address.port, socket.empty() ? nullptr : socket.c_str(),
                               flags_for(address)) != nullptr;
      },
      stop);
  if (!attempt->succeeded) throw cannot_connect(address, mysql_error(connection));
  // Unless it is to verify, the library goes on in the clear with a server that has no TLS.
  if (option(address, "ssl-mode") == "required" && mysql_get_ssl_cipher(connection) == nullptr) {
    throw cannot_connect(address, "TLS is required, but the server does not offer it");
  }
  keep_alive(mysql_get_socket(connection));
  return std::move(attempt->handle);
}

}  // namespace decant::db::mysql
