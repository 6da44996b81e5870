#pragma once

#include <curl/curl.h>

#include <exception>
#include <memory>
#include <stop_token>
#include <vector>

#include "base/diagnostic.h"
#include "net/link.h"

namespace decant::net {

/// Lines for libcurl, such as headers. They must outlive the transfer that uses them.
class CurlList {
 public:
  void add(const std::string& line);
  curl_slist* get() const { return lines_.get(); }

 private:
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> lines_{nullptr, curl_slist_free_all};
};

/// One transfer after another, over connections that stay open in between. One thread at a time
/// may use it. Call `begin`, set what the protocol needs, then `perform`; or, to pull or push bytes
/// at one's own pace, pause in the callbacks and call `advance`.
class Curl {
 public:
  Curl(LinkSettings settings, std::stop_token stop);
  Curl(const Curl&) = delete;
  Curl& operator=(const Curl&) = delete;
  ~Curl();

  /// Forgets the last transfer's options. Any scheme but the `protocols` ("http,https") fails.
  void begin(const std::string& url, const char* protocols);
  template <typename Value>
  void set(CURLoption option, Value value) {
    check(curl_easy_setopt(handle(), option, value));
  }
  void set(CURLoption option, const std::string& text) { set(option, text.c_str()); }
  /// What these two throw comes out of `advance`. Without a receiver, bytes are dropped.
  void send_from(Sender sender);
  void receive_into(Receiver receiver);

  /// Moves what bytes it can, waiting briefly for some, and returns false once the transfer is
  /// complete. Throws "network", "certificate" or Cancelled.
  bool advance();
  void perform();

  /// How the last transfer ended.
  CURLcode outcome() const { return outcome_; }
  /// The server's last status, such as 404.
  int status() const;
  CURL* handle() const { return easy_.get(); }

 private:
  static size_t on_send(char* into, size_t size, size_t count, void* self);
  static size_t on_receive(char* bytes, size_t size, size_t count, void* self);
  void check(CURLcode code) const;
  void wait_for_bytes();
  void detach();
  Error failure(std::string_view reason) const;

  LinkSettings settings_;
  std::stop_token stop_;
  std::string shown_url_;
  Sender sender_;
  Receiver receiver_;
  std::exception_ptr thrown_;
  std::vector<char> reason_ = std::vector<char>(CURL_ERROR_SIZE);
  CURLcode outcome_ = CURLE_OK;
  bool attached_ = false;
  std::chrono::steady_clock::duration silence_{};
  std::unique_ptr<CURL, void (*)(CURL*)> easy_;
  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> multi_;
};

}  // namespace decant::net
