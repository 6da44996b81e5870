#include "net/link.h"

#include "base/diagnostic.h"

namespace decant::net {

std::string server_url(std::string_view scheme, std::string_view host, int64_t port) {
  constexpr int64_t kLastPort = 65535;
  host = trim(host);
  if (host.find("${") != std::string_view::npos) {
    throw Error("unset_variable", "the server is {}, and that variable is not set", host)
        .help("set it with -p NAME=VALUE");
  }
  if (host.empty() || host.find_first_of("/@?#\\ ") != std::string_view::npos) {
    throw Error("bad_option", "{} is not the name of a server", quoted_value(shown_url(host)));
  }
  if (port < 0 || port > kLastPort) throw Error("bad_option", "{} is not a port", port);
  const bool is_bare_ipv6 = host.find(':') != host.rfind(':') && !host.starts_with('[');
  const std::string name = is_bare_ipv6 ? message("[{}]", host) : std::string(host);
  return port == 0 ? message("{}://{}", scheme, name) : message("{}://{}:{}", scheme, name, port);
}

std::string shown_url(std::string_view url) {
  constexpr size_t kNone = std::string_view::npos;
  std::string shown(url);
  const size_t scheme = shown.find("://");
  const size_t host = scheme == kNone ? 0 : scheme + 3;
  // A password that was not encoded may hold "/", "?" or "@".
  const size_t colon = shown.find_first_of(":/?[", host);
  if (colon != kNone && shown[colon] == ':') {
    const size_t next = shown.find_first_not_of("0123456789", colon + 1);
    const bool is_port =
        next == kNone || (next > colon + 1 && shown.find_first_of("/?", next) == next);
    const size_t at = shown.rfind('@', shown.find('?', shown.find('@')));
    if (!is_port && at != kNone && at > colon) shown.replace(colon + 1, at - colon - 1, "***");
  }
  if (const size_t query = shown.find('?'); query != kNone) shown.replace(query + 1, kNone, "...");
  return shown;
}

}  // namespace decant::net
