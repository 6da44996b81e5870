#include "net/socket.h"

#include <poll.h>

#include "base/cancellation.h"
#include "net/curl.h"

namespace decant::net {
namespace {

int on_progress(void* stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return static_cast<std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

}  // namespace

Socket::Socket(const std::string& host, int port, bool tls, const LinkSettings& settings,
               std::stop_token stop)
    : shown_(message("{}:{}", host, port)),
      idle_timeout_(settings.idle_timeout),
      stop_(std::move(stop)),
      curl_(std::make_unique<Curl>(settings, stop_)) {
  // libcurl only connects and shakes hands: no HTTP is spoken.
  curl_->begin(server_url(tls ? "https" : "http", host, port), "http,https");
  curl_->set(CURLOPT_CONNECT_ONLY, 1L);
  curl_->set(CURLOPT_PROXY, "");
  curl_->set(CURLOPT_SSL_ENABLE_ALPN, 0L);
  curl_->set(CURLOPT_NOPROGRESS, 0L);
  curl_->set(CURLOPT_XFERINFOFUNCTION, on_progress);
  curl_->set(CURLOPT_XFERINFODATA, &stop_);
  const CURLcode outcome = curl_easy_perform(curl_->handle());
  throw_if_stopped(stop_);
  if (outcome == CURLE_PEER_FAILED_VERIFICATION || outcome == CURLE_SSL_CACERT_BADFILE) {
    throw Error("certificate", "{}: {}", shown_, curl_easy_strerror(outcome))
        .help(
            "use the name that the certificate has, or trust its issuer: name a PEM file in "
            "SSL_CERT_FILE");
  }
  if (outcome != CURLE_OK) fail(curl_easy_strerror(outcome));
  curl_easy_getinfo(curl_->handle(), CURLINFO_ACTIVESOCKET, &descriptor_);
}

Socket::~Socket() = default;

void Socket::send(std::string_view bytes) {
  while (!bytes.empty()) {
    size_t sent = 0;
    const CURLcode outcome = curl_easy_send(curl_->handle(), bytes.data(), bytes.size(), &sent);
    if (outcome == CURLE_AGAIN) {
      wait_for(POLLOUT);
    } else if (outcome != CURLE_OK) {
      fail(curl_easy_strerror(outcome));
    }
    bytes.remove_prefix(sent);
  }
}

void Socket::receive(char* into, size_t size) {
  for (size_t filled = 0; filled < size;) {
    if (unread_.empty()) fill();
    const size_t copied = unread_.copy(into + filled, size - filled);
    unread_.remove_prefix(copied);
    filled += copied;
  }
}

void Socket::fill() {
  while (true) {
    size_t size = 0;
    const CURLcode outcome = curl_easy_recv(curl_->handle(), buffer_.data(), buffer_.size(), &size);
    if (outcome == CURLE_AGAIN) {
      wait_for(POLLIN);
      continue;
    }
    if (outcome != CURLE_OK) fail(curl_easy_strerror(outcome));
    if (size == 0) fail("the server closed the connection");
    unread_ = {buffer_.data(), size};
    return;
  }
}

void Socket::wait_for(short event) {
  constexpr int kPollMillis = 100;
  const auto start = std::chrono::steady_clock::now();
  pollfd watched{.fd = descriptor_, .events = event};
  while (::poll(&watched, 1, kPollMillis) <= 0) {
    const auto silence = std::chrono::steady_clock::now() - start;
    if (silence > kPatienceAfterStop) throw_if_stopped(stop_);
    if (idle_timeout_.count() != 0 && silence > idle_timeout_) {
      fail(message("the server was silent for {} ms", with_commas(idle_timeout_.count())));
    }
  }
}

void Socket::fail(std::string_view reason) const {
  throw Error("network", "{}: {}", shown_, reason);
}

}  // namespace decant::net
