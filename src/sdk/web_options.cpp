#include "sdk/web_options.h"

#include "base/kettle_password.h"
#include "sdk/whole_number.h"

namespace decant {

void declare_timeouts(Timeouts& timeouts, std::string_view connect_tag, std::string_view read_tag,
                      Options& options) {
  const auto declare = [&](Text& member, std::string_view key, std::string_view tag) -> Option& {
    Option& option = options.text(member, key);
    return tag.empty() ? option.yaml_only() : option.xml(tag);
  };
  declare(timeouts.connect, "connect_timeout_ms", connect_tag)
      .help("The longest wait for a connection; a minute when it is empty.");
  declare(timeouts.read, "read_timeout_ms", read_tag)
      .help("The longest that the server may stay silent; 30 minutes when it is empty.");
}

net::LinkSettings link_of(const Timeouts& timeouts, const Scope& scope) {
  const auto apply = [&](const Text& text, std::chrono::milliseconds& setting) {
    constexpr int64_t kLongest = 2'000'000'000;
    const int64_t millis = whole_number(text, 0, "the time-out", scope);
    if (millis > 0) setting = std::chrono::milliseconds(std::min(millis, kLongest));
  };
  net::LinkSettings link;
  apply(timeouts.connect, link.connect_timeout);
  apply(timeouts.read, link.idle_timeout);
  return link;
}

std::string proxy_of(const Text& host, const Text& port, const Scope& scope) {
  constexpr int64_t kUsualPort = 8080;
  const std::string name(trim(scope.resolve(host)));
  if (name.empty()) return {};
  return net::server_url("http", name, scope.resolve_integer(port, kUsualPort, "the proxy's port"));
}

net::Login login_of(const Text& user, const Text& password, const Scope& scope) {
  return {scope.resolve(user), reveal_password(scope.resolve(password))};
}

std::optional<Error> why_unavailable(const std::string& url, net::HttpClient& client) {
  constexpr int kFirstRefusal = 400;
  struct Answered {};
  try {
    const net::HttpResponse response =
        client.send({.url = url, .download = [](std::string_view) { throw Answered{}; }});
    if (response.status >= kFirstRefusal) return refusal(url, response);
  } catch (const Answered&) {
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

Error refusal(const std::string& url, const net::HttpResponse& response) {
  Error error("http_status", "{} answered with status {}", net::shown_url(url), response.status);
  if (!trim(response.body).empty()) error.note("it said " + quoted_value(trim(response.body)));
  return error;
}

}  // namespace decant
