#include "net/thrift_client.h"

#include <optional>

#include "base/diagnostic.h"
#include "net/http.h"
#include "net/socket.h"

namespace decant::net::thrift {

/// Carries a call to the server, and its reply back.
class Channel {
 public:
  virtual ~Channel() = default;
  virtual void send(std::string call) = 0;
  virtual void receive(char* into, size_t size) = 0;

  Item read(Kind kind) {
    return Item::read(kind, [this](char* into, size_t size) { receive(into, size); });
  }
};

namespace {

// A message starts with the protocol's version and one of these.
constexpr int32_t kVersionOne = static_cast<int32_t>(0x80010000);
constexpr int32_t kCall = kVersionOne | 1;
constexpr int32_t kReply = kVersionOne | 2;
constexpr int32_t kException = kVersionOne | 3;

class SocketChannel : public Channel {
 public:
  SocketChannel(const Server& server, std::stop_token stop)
      : socket_(server.host, server.port, server.tls, server.link, std::move(stop)) {
    if (server.transport == Transport::SaslPlain) log_in(server.login);
    framed_ = server.transport != Transport::Buffered;
  }

  void send(std::string call) override {
    if (!framed_) return socket_.send(call);
    std::string frame;
    Item::bytes(std::move(call)).write(frame);
    socket_.send(frame);
  }

  void receive(char* into, size_t size) override {
    if (!framed_) return socket_.receive(into, size);
    while (size > 0) {
      if (left_in_frame_ == 0) left_in_frame_ = frame_size();
      const size_t part = std::min(size, left_in_frame_);
      socket_.receive(into, part);
      into += part;
      size -= part;
      left_in_frame_ -= part;
    }
  }

 private:
  enum SaslStatus : int8_t { kStart = 1, kOk = 2, kBad = 3, kFault = 4, kComplete = 5 };

  size_t frame_size() {
    const Input unframed = [this](char* into, size_t size) { socket_.receive(into, size); };
    return static_cast<uint32_t>(Item::read(Kind::I32, unframed).number());
  }

  void log_in(const Login& login) {
    std::string greeting;
    Item::byte(kStart).write(greeting);
    Item::bytes("PLAIN").write(greeting);
    Item::byte(kOk).write(greeting);
    Item::bytes('\0' + login.user + '\0' + login.password).write(greeting);
    socket_.send(greeting);
    const int64_t status = read(Kind::Byte).number();
    if (status != kComplete && status != kBad && status != kFault) {
      throw Error("network", "the server does not answer a SASL login");
    }
    const Item reason = read(Kind::Bytes);
    if (status != kComplete) {
      throw Error("login", "the server refused user {}: {}", login.user, reason.text());
    }
  }

  Socket socket_;
  bool framed_ = false;
  size_t left_in_frame_ = 0;
};

class HttpChannel : public Channel {
 public:
  HttpChannel(Server server, std::stop_token stop)
      : server_(std::move(server)),
        stop_(std::move(stop)),
        url_(server_url(server_.tls ? "https" : "http", server_.host, server_.port) + "/" +
             server_.http_path),
        client_(std::in_place, server_.link, stop_) {}

  void send(std::string call) override {
    if (stop_.stop_requested()) {
      server_.link.connect_timeout = server_.link.idle_timeout = kPatienceAfterStop;
      client_.emplace(server_.link, std::stop_token());
    }
    HttpResponse response = client_->send({.method = "POST",
                                           .url = url_,
                                           .headers = {{"Content-Type", "application/x-thrift"},
                                                       {"Accept", "application/x-thrift"},
                                                       {"X-XSRF-HEADER", "true"}},
                                           .login = server_.login,
                                           .negotiate = server_.negotiate,
                                           .body = std::move(call),
                                           .follow_redirects = false});
    if (response.status == 401 || response.status == 403) {
      throw Error("login", "{} refused user {} with status {}", url_, server_.login.user,
                  response.status);
    }
    if (!response.is_success()) {
      throw Error("network", "{} answered with status {}", url_, response.status);
    }
    reply_ = std::move(response.body);
    taken_ = 0;
  }

  void receive(char* into, size_t size) override {
    if (reply_.copy(into, size, taken_) != size) {
      throw Error("network", "{}: the answer ends too soon", url_);
    }
    taken_ += size;
  }

 private:
  Server server_;
  std::stop_token stop_;
  std::string url_;
  std::optional<HttpClient> client_;
  std::string reply_;
  size_t taken_ = 0;
};

}  // namespace

Client::Client(const Server& server, std::stop_token stop) {
  if (server.transport == Transport::Http) {
    channel_ = std::make_unique<HttpChannel>(server, std::move(stop));
  } else {
    channel_ = std::make_unique<SocketChannel>(server, std::move(stop));
  }
}

Client::~Client() = default;

Item Client::call(std::string_view method, const Item& arguments) {
  if (broken_) throw Error("network", "the connection to the server was lost");
  std::string call;
  Item::i32(kCall).write(call);
  Item::bytes(std::string(method)).write(call);
  Item::i32(++sequence_).write(call);
  arguments.write(call);

  broken_ = true;
  channel_->send(std::move(call));
  const int64_t type = channel_->read(Kind::I32).number();
  if ((type != kReply && type != kException) || channel_->read(Kind::Bytes).text() != method ||
      channel_->read(Kind::I32).number() != sequence_) {
    throw Error("network", "the server's answer to {} is not in Thrift's binary protocol", method);
  }
  Item reply = channel_->read(Kind::Struct);
  broken_ = false;
  if (type == kException) {
    throw Error("thrift", "the server refused {}: {}", method, reply[1].text());
  }
  return reply;
}

}  // namespace decant::net::thrift
