#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "db/address.h"

namespace decant::db {

/// Ends the wait for a server that will never answer, and leaves a slow statement alone.
///
/// TCP notices a machine that is gone, but not a frozen server or a proxy that passes nothing on.
/// So while a wait hears nothing, the server is asked about the session on a second connection.
class SilenceWatch {
 public:
  /// Logs in within the seconds, and says whether the server shows the session as waiting for its
  /// client. It throws an Error when it cannot log in.
  using Probe = std::function<bool(unsigned seconds, const std::stop_token& stop)>;

  /// While it lives, its thread may be waiting on the socket. These nest.
  class Wait {
   public:
    Wait(SilenceWatch& watch, int socket);
    Wait(const Wait&) = delete;
    ~Wait();

   private:
    SilenceWatch& watch_;
  };

  SilenceWatch(const Address& address, Probe probe);

  /// Why it has shut the socket down. Empty if it has not.
  std::string complaint() const;

 private:
  using Clock = std::chrono::steady_clock;
  using Millis = std::chrono::milliseconds;

  void run(const std::stop_token& done);
  Millis patience() const;
  Millis silence() const;
  /// What speaks against the server. Empty when it may well be working.
  std::string ask_server(const std::stop_token& done) const;

  Millis patience_;
  Probe probe_;
  mutable std::mutex mutex_;  // guards the next four
  int waits_ = 0;
  int socket_ = -1;
  Clock::time_point since_;
  std::string complaint_;
  std::jthread thread_;
};

/// The address for a probe's own connection, which needs no watch.
Address unwatched(Address address);

}  // namespace decant::db
