#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "net/link.h"

namespace decant::net {

class Curl;

/// How long a server may still take to answer after a stop, so that work on it can be tidied away.
constexpr std::chrono::seconds kPatienceAfterStop{6};

/// A TCP connection, with TLS or without, through no proxy. One thread at a time may use it.
/// It throws "network", "certificate", or Cancelled once kPatienceAfterStop has run out.
class Socket {
 public:
  Socket(const std::string& host, int port, bool tls, const LinkSettings& settings,
         std::stop_token stop);
  ~Socket();

  void send(std::string_view bytes);
  /// Fills all of the buffer.
  void receive(char* into, size_t size);

 private:
  void fill();
  void wait_for(short event);
  [[noreturn]] void fail(std::string_view reason) const;

  std::string shown_;
  std::chrono::milliseconds idle_timeout_;
  std::stop_token stop_;
  std::unique_ptr<Curl> curl_;
  int descriptor_ = -1;
  std::vector<char> buffer_ = std::vector<char>(size_t{64} << 10);
  std::string_view unread_;
};

}  // namespace decant::net
