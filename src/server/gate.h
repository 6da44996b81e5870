#pragma once

#include <atomic>

#include "server/http.h"

namespace decant::server {

/// Decides whose requests are answered. The API can run commands, so other users of the machine and
/// other sites in the browser must not reach it.
class Gate {
 public:
  Gate();

  const std::string& token() const { return token_; }
  /// A path that leads to the token once. A browser's command line shows to every user, so it is
  /// started with this.
  const std::string& launch_path() const { return launch_path_; }
  bool take_launch(const Request& request);

  /// Throws "forbidden" for a request to another host's name, or from another site's page.
  static void check_site(const Request& request);
  /// Throws "unauthorized".
  void check_token(const Request& request) const;

 private:
  std::string token_;
  std::string launch_path_;
  std::atomic<bool> launched_ = false;
};

}  // namespace decant::server
