#include "server/gate.h"

#include <openssl/crypto.h>

#include "base/diagnostic.h"
#include "base/hex.h"

namespace decant::server {
namespace {

bool is_equal_in_constant_time(const std::string& given, const std::string& secret) {
  return given.size() == secret.size() &&
         CRYPTO_memcmp(given.data(), secret.data(), secret.size()) == 0;
}

}  // namespace

Gate::Gate() : token_(random_hex(24)), launch_path_("/launch/" + random_hex(24)) {}

bool Gate::take_launch(const Request& request) {
  return is_equal_in_constant_time(request.path, launch_path_) && !launched_.exchange(true);
}

void Gate::check_site(const Request& request) {
  // The port may be any, since an SSH tunnel changes it.
  const std::string name = to_lower(request.host.substr(0, request.host.rfind(':')));
  if (name != "127.0.0.1" && name != "localhost") {
    throw Error("forbidden", "the designer answers only as 127.0.0.1 or localhost");
  }
  if (!request.origin.empty() && request.origin != "http://" + request.host) {
    throw Error("forbidden", "the designer answers only its own page");
  }
}

void Gate::check_token(const Request& request) const {
  if (is_equal_in_constant_time(request.authorization, "Bearer " + token_)) return;
  throw Error("unauthorized", "this request lacks the designer's token")
      .help("open the address that `decant ui` printed");
}

}  // namespace decant::server
