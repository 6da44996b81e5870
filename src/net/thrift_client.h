#pragma once

#include <memory>
#include <stop_token>

#include "net/link.h"
#include "net/thrift.h"

namespace decant::net::thrift {

enum class Transport {
  Buffered,   ///< Messages as they are.
  Framed,     ///< Each after its length.
  SaslPlain,  ///< A login, then frames.
  Http,       ///< Each in a POST, with basic authentication if there is a user.
};

struct Server {
  std::string host;
  int port = 0;
  Transport transport = Transport::Buffered;
  bool tls = false;
  Login login;
  /// For HTTP: what follows the first slash, and whether to answer SPNEGO.
  std::string http_path;
  bool negotiate = false;
  LinkSettings link;
};

class Channel;

/// Calls a service in the binary protocol, for one thread at a time.
///
/// Calls still go out after a stop, so that scanners and sessions can be closed; they throw
/// Cancelled only when the server is slow to answer. Callers check for a stop between calls.
class Client {
 public:
  /// Throws "network", "certificate" or "login".
  Client(const Server& server, std::stop_token stop);
  ~Client();

  /// `arguments` is a struct. So is the reply: member 0 is the result, and any other an exception
  /// that the method declares. Throws "network", or "thrift" where the server knows no such call.
  Item call(std::string_view method, const Item& arguments);
  /// A call broke off halfway, so that every later one fails.
  bool is_broken() const { return broken_; }

 private:
  std::unique_ptr<Channel> channel_;
  int32_t sequence_ = 0;
  bool broken_ = false;
};

}  // namespace decant::net::thrift
