#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

namespace decant::server {

/// A header that was not sent is empty.
struct Request {
  std::string method;
  std::string path;
  std::string host;
  std::string origin;
  std::string authorization;
  std::string body;
};

struct Response {
  int status = 200;
  std::string content_type = "application/json";
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

/// Listens on 127.0.0.1, and nowhere else.
class HttpServer {
 public:
  /// Is called on many threads at once.
  using Handler = std::function<Response(const Request&)>;

  /// Port 0 takes a free one. Throws "port_taken".
  explicit HttpServer(int port);
  ~HttpServer();

  int port() const { return port_; }
  /// Returns after the stop, once the requests under way are answered.
  void serve(const Handler& handler, const std::stop_token& stop);

 private:
  struct Listener;
  std::unique_ptr<Listener> listener_;
  int port_;
};

}  // namespace decant::server
