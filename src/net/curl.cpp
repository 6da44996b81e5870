#include "net/curl.h"

#include <utility>

#include "base/cancellation.h"
#include "base/secrets.h"
#include "net/certificates.h"

namespace decant::net {
namespace {

constexpr int kPollMillis = 100;

CURL* new_handle() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  CURL* handle = started == CURLE_OK ? curl_easy_init() : nullptr;
  if (handle == nullptr) throw Error("network", "libcurl did not start");
  return handle;
}

}  // namespace

void CurlList::add(const std::string& line) {
  curl_slist* longer = curl_slist_append(lines_.get(), line.c_str());
  if (longer == nullptr) throw std::bad_alloc();
  if (!lines_) lines_.reset(longer);
}

Curl::Curl(LinkSettings settings, std::stop_token stop)
    : settings_(std::move(settings)),
      stop_(std::move(stop)),
      easy_(new_handle(), curl_easy_cleanup),
      multi_(curl_multi_init(), curl_multi_cleanup) {
  if (!multi_) throw std::bad_alloc();
  if (settings_.ca_file.empty()) settings_.ca_file = host_certificates();
  remember_secret(settings_.proxy_login.password);
}

Curl::~Curl() { detach(); }

void Curl::begin(const std::string& url, const char* protocols) {
  detach();
  curl_easy_reset(handle());
  shown_url_ = shown_url(url);
  sender_ = nullptr;
  receiver_ = nullptr;
  outcome_ = CURLE_OK;
  reason_.front() = '\0';
  if (url.find('\0') != std::string::npos) throw failure("the address holds a zero byte");
  set(CURLOPT_URL, url);
  set(CURLOPT_PROTOCOLS_STR, protocols);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TCP_KEEPALIVE, 1L);
  set(CURLOPT_ERRORBUFFER, reason_.data());
  set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(settings_.connect_timeout.count()));
  set(CURLOPT_READFUNCTION, on_send);
  set(CURLOPT_READDATA, this);
  set(CURLOPT_WRITEFUNCTION, on_receive);
  set(CURLOPT_WRITEDATA, this);
  if (!settings_.ca_file.empty()) {
    set(CURLOPT_CAINFO, settings_.ca_file);
    set(CURLOPT_PROXY_CAINFO, settings_.ca_file);
  }
  if (!settings_.proxy.empty()) set(CURLOPT_PROXY, settings_.proxy);
  if (!settings_.proxy_login.user.empty()) {
    set(CURLOPT_PROXYUSERNAME, settings_.proxy_login.user);
    set(CURLOPT_PROXYPASSWORD, settings_.proxy_login.password);
  }
}

void Curl::send_from(Sender sender) {
  sender_ = std::move(sender);
  set(CURLOPT_UPLOAD, 1L);
}

void Curl::receive_into(Receiver receiver) { receiver_ = std::move(receiver); }

size_t Curl::on_send(char* into, size_t size, size_t count, void* self) {
  auto& curl = *static_cast<Curl*>(self);
  try {
    return curl.sender_ ? curl.sender_(into, size * count) : 0;
  } catch (...) {
    curl.thrown_ = std::current_exception();
    return CURL_READFUNC_ABORT;
  }
}

size_t Curl::on_receive(char* bytes, size_t size, size_t count, void* self) {
  auto& curl = *static_cast<Curl*>(self);
  try {
    if (curl.receiver_) curl.receiver_({bytes, size * count});
    return size * count;
  } catch (...) {
    curl.thrown_ = std::current_exception();
    return CURL_WRITEFUNC_ERROR;
  }
}

bool Curl::advance() {
  if (attached_) {
    wait_for_bytes();
  } else {
    throw_if_stopped(stop_);
    curl_multi_add_handle(multi_.get(), handle());
    attached_ = true;
    silence_ = {};
  }
  int running = 0;
  const CURLMcode code = curl_multi_perform(multi_.get(), &running);
  if (code == CURLM_OK && running > 0) return true;

  int queued = 0;
  const CURLMsg* done = curl_multi_info_read(multi_.get(), &queued);
  outcome_ = done != nullptr ? done->data.result : CURLE_FAILED_INIT;
  detach();
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  if (code != CURLM_OK) throw failure(curl_multi_strerror(code));
  check(outcome_);
  return false;
}

void Curl::perform() {
  while (advance()) continue;
}

int Curl::status() const {
  long code = 0;
  curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &code);
  return static_cast<int>(code);
}

void Curl::wait_for_bytes() {
  const auto start = std::chrono::steady_clock::now();
  int ready = 0;
  curl_multi_poll(multi_.get(), nullptr, 0, kPollMillis, &ready);
  silence_ += std::chrono::steady_clock::now() - start;
  if (ready > 0) silence_ = {};
  const auto limit = settings_.idle_timeout;
  if (!stop_.stop_requested() && (limit.count() == 0 || silence_ < limit)) return;
  detach();
  throw_if_stopped(stop_);
  outcome_ = CURLE_OPERATION_TIMEDOUT;
  throw failure(message("the server was silent for {} ms", with_commas(limit.count())));
}

void Curl::detach() {
  if (std::exchange(attached_, false)) curl_multi_remove_handle(multi_.get(), handle());
}

void Curl::check(CURLcode code) const {
  if (code != CURLE_OK) throw failure(reason_.front() ? reason_.data() : curl_easy_strerror(code));
}

Error Curl::failure(std::string_view reason) const {
  const bool is_about_trust =
      outcome_ == CURLE_PEER_FAILED_VERIFICATION || outcome_ == CURLE_SSL_CACERT_BADFILE;
  Error error(is_about_trust ? "certificate" : "network", "{}: {}", shown_url_, reason);
  if (is_about_trust && !shown_url_.starts_with("sftp:")) {
    error.help(
        "use the name that the certificate has, or trust its issuer: name a PEM file in "
        "SSL_CERT_FILE");
  }
  return error;
}

}  // namespace decant::net
