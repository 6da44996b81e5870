#include "server/http.h"

#include <httplib.h>

#include "base/diagnostic.h"

namespace decant::server {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr size_t kLargestRequest = size_t{64} << 20;
// A browser holds six connections open, and each takes a thread.
constexpr size_t kThreads = 32;

}  // namespace

struct HttpServer::Listener : httplib::Server {};

HttpServer::HttpServer(int port) : listener_(std::make_unique<Listener>()), port_(port) {
  // The library's default is SO_REUSEPORT, with which a second server would share the port.
  listener_->set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });
  listener_->set_tcp_nodelay(true);
  listener_->set_keep_alive_timeout(2);
  listener_->set_payload_max_length(kLargestRequest);
  listener_->new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  if (port == 0) port_ = listener_->bind_to_any_port(kLoopback);
  if (port_ < 0 || (port != 0 && !listener_->bind_to_port(kLoopback, port))) {
    throw Error("port_taken", "cannot listen on port {}", port)
        .help("choose another with --port, or let --port 0 find a free one");
  }
}

HttpServer::~HttpServer() = default;

void HttpServer::serve(const Handler& handler, const std::stop_token& stop) {
  const auto answer = [&handler](const httplib::Request& request, httplib::Response& reply) {
    Response response = handler({.method = request.method,
                                 .path = request.path,
                                 .host = request.get_header_value("Host"),
                                 .origin = request.get_header_value("Origin"),
                                 .authorization = request.get_header_value("Authorization"),
                                 .body = request.body});
    reply.status = response.status;
    for (const auto& [name, value] : response.headers) reply.set_header(name, value);
    reply.set_content(std::move(response.body), response.content_type);
  };
  listener_->Get(".*", answer).Post(".*", answer);
  const std::jthread listening([this] { listener_->listen_after_bind(); });
  listener_->wait_until_ready();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait(lock, stop, [] { return false; });
  listener_->stop();
}

}  // namespace decant::server
