#include "base/secrets.h"

#include <algorithm>
#include <mutex>

#include "base/text.h"

namespace decant {
namespace {

constexpr size_t kShortestSecret = 4;

std::mutex mutex;
std::vector<std::string> secrets;  // longest first, so that one inside another leaves no rest

}  // namespace

void remember_secret(std::string_view secret) {
  if (secret.size() < kShortestSecret || secret.starts_with("${")) return;
  const std::scoped_lock lock(mutex);
  if (std::ranges::find(secrets, secret) != secrets.end()) return;
  const auto is_shorter = [&](const std::string& other) { return other.size() < secret.size(); };
  secrets.emplace(std::ranges::find_if(secrets, is_shorter), secret);
}

std::string without_secrets(std::string_view text) {
  std::string result(text);
  const std::scoped_lock lock(mutex);
  for (const std::string& secret : secrets) {
    if (result.find(secret) != std::string::npos) result = replace_all(result, secret, "***");
  }
  return result;
}

bool names_a_secret(std::string_view name) {
  const std::string lower = to_lower(name);
  for (const char* word : {"password", "passwd", "passphrase", "secret"}) {
    if (lower.find(word) != std::string::npos) return true;
  }
  for (const char* ending :
       {"_pwd", ".pwd", "_pass", ".pass", "_token", "_pw", ".pw", "dbpass", "dbpwd", "dbpw"}) {
    if (lower.ends_with(ending)) return true;
  }
  return false;
}

}  // namespace decant
