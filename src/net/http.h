#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "net/link.h"

namespace decant::net {

class Curl;

struct Header {
  std::string name;
  std::string value;
};

/// The value of the first header of that name, in any letter case.
std::optional<std::string> find_header(const std::vector<Header>& headers, std::string_view name);

/// In lower case. Throws "bad_url" for anything but an http or https address.
std::string host_of(const std::string& url);

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  /// A line break in one is an error. A range is asked for by its header.
  std::vector<Header> headers;
  /// For basic authentication.
  Login login;
  /// Answers a SPNEGO challenge with the user's Kerberos ticket.
  bool negotiate = false;

  std::string body;
  /// Streams the body instead. Without a size it goes in chunks.
  Sender upload;
  std::optional<int64_t> upload_size;
  /// Takes the body of a 2xx answer as it arrives, in place of `HttpResponse::body`.
  Receiver download;

  /// Lets the server compress the answer, and undoes that.
  bool compressed = false;
  /// Those of GET and HEAD, and any 303. Another host or port gets neither the login nor any
  /// header that could hold a key. A redirect that leaves http and https is an error.
  bool follow_redirects = true;
};

struct HttpResponse {
  int status = 0;
  std::vector<Header> headers;
  /// At most kLargestHttpBody.
  std::string body;
  /// Where a redirect that was not followed leads.
  std::string location;

  bool is_success() const { return status >= 200 && status < 300; }
  /// The charset of the Content-Type, or nothing.
  std::string charset() const;
};

constexpr size_t kLargestHttpBody = size_t{1} << 30;

/// Sends one request after another, and keeps its connections open. One thread at a time may use
/// it.
class HttpClient {
 public:
  HttpClient(LinkSettings settings, std::stop_token stop);
  HttpClient(HttpClient&& other) noexcept;
  ~HttpClient();

  /// Any status is an answer. Without a whole one it throws "network", "certificate", "bad_url",
  /// "bad_header" or Cancelled.
  HttpResponse send(HttpRequest request);

 private:
  HttpResponse exchange(const HttpRequest& request);

  std::unique_ptr<Curl> curl_;
};

}  // namespace decant::net
