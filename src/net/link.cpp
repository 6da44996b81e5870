#include "net/link.h"

namespace decant::net {

std::string shown_url(std::string_view url) {
  constexpr size_t kNone = std::string_view::npos;
  std::string shown(url);
  const size_t scheme = shown.find("://");
  const size_t host = scheme == kNone ? 0 : scheme + 3;
  // A password that was not encoded may hold "/" or "?", so a colon before any "@" starts one.
  const size_t colon = shown.find_first_of(":/?", host);
  const size_t at = shown.rfind('@');
  if (colon != kNone && shown[colon] == ':' && at != kNone && at > colon) {
    shown.replace(colon + 1, at - colon - 1, "***");
  }
  if (const size_t query = shown.find('?'); query != kNone) shown.replace(query + 1, kNone, "...");
  return shown;
}

}  // namespace decant::net
