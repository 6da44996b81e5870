#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace decant::net {

struct Login {
  std::string user;
  std::string password;
};

/// How to reach a server, in any protocol. Certificates and host names are always verified.
struct LinkSettings {
  /// "http://host:8080" or "socks5h://host:1080". Without one, http_proxy, https_proxy, all_proxy
  /// and no_proxy in the environment apply.
  std::string proxy;
  Login proxy_login;
  /// A PEM file of the certificates to trust, in place of SSL_CERT_FILE or the host's own.
  std::string ca_file;
  std::chrono::milliseconds connect_timeout = std::chrono::minutes(1);
  /// The longest that a server may stay silent. Zero is for ever.
  std::chrono::milliseconds idle_timeout = std::chrono::minutes(30);
};

/// Fills a buffer with at least one byte to send, or returns 0 at the end.
using Sender = std::function<size_t(char* into, size_t size)>;
using Receiver = std::function<void(std::string_view bytes)>;

/// "smtp://host:25", without the port when it is 0. Throws for what is no host's name or no port.
std::string server_url(std::string_view scheme, std::string_view host, int64_t port);

/// A URL for messages: without its password, and without the query, which often holds a key.
std::string shown_url(std::string_view url);

}  // namespace decant::net
