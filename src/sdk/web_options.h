#pragma once

#include "net/http.h"
#include "options/options.h"
#include "sdk/scope.h"

namespace decant {

// What the steps and entries that call web services share.

/// In milliseconds. What is empty or not positive leaves the link's own.
struct Timeouts {
  Text connect;
  Text read;
};
void declare_timeouts(Timeouts& timeouts, std::string_view connect_tag, std::string_view read_tag,
                      Options& options);
net::LinkSettings link_of(const Timeouts& timeouts, const Scope& scope);

/// "http://host:port", or nothing without a host. The port is 8080 unless it is given.
std::string proxy_of(const Text& host, const Text& port, const Scope& scope);
net::Login login_of(const Text& user, const Text& password, const Scope& scope);

/// Why a GET does not get an answer below 400; nothing when it does. It reads no body.
std::optional<Error> why_unavailable(const std::string& url, net::HttpClient& client);

/// For an answer that is not a success, with the start of its text.
Error refusal(const std::string& url, const net::HttpResponse& response);

}  // namespace decant
