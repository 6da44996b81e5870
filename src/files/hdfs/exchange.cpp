#include "files/hdfs/exchange.h"

#include "base/interruption.h"
#include "base/version.h"
#include "files/memory_source.h"

namespace decant::files::hdfs {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kSilenceAfterInterrupt{3};
constexpr size_t kLargestAnswer = size_t{256} << 20;
constexpr long kBufferBytes = 512 << 10;

Error not_webhdfs() {
  return Error("network", "the server's answer is not one of WebHDFS")
      .help("name the NameNode's web port, not that of another service");
}

void read_refusal(Answer& answer) {
  answer.reason = message("the server answered with HTTP status {}", answer.status);
  // Hadoop says so to a client that took its RPC port for the web's.
  if (answer.body.find("Hadoop IPC port") != std::string::npos) {
    answer.reason = "that is the NameNode's RPC port, which goes with hdfs://";
  }
  if (answer.body.find("\"RemoteException\"") == std::string::npos) return;
  const Json json(answer.body);
  answer.exception = json.at("RemoteException/exception").text();
  const auto said = json.at("RemoteException").member("message");
  const std::string_view text = said && said->is(JsonKind::String) ? said->text() : "";
  answer.reason = text.empty() ? answer.exception : text.substr(0, text.find('\n'));
}

}  // namespace

Json::Json(std::string_view text) {
  MemorySource source(text);
  reader_.start(source);
  try {
    if (reader_.has_value()) root_ = reader_.read_value();
  } catch (const Error&) {
    throw not_webhdfs();
  }
  if (!root_) throw not_webhdfs();
}

JsonValue Json::at(JsonValue from, std::string_view keys) {
  for (const std::string& key : split(keys, "/")) {
    const auto next = from.member(key);
    if (!next) throw not_webhdfs();
    from = *next;
  }
  return from;
}

Exchange::Exchange(net::Curl& curl, Request request) : curl_(curl), request_(std::move(request)) {
  curl_.begin(request_.url, "http,https");
  // HttpFS takes no other type.
  headers_.add("Content-Type: application/octet-stream");
  headers_.add("X-XSRF-HEADER: decant");
  if (!request_.negotiates) headers_.add("Expect:");
  curl_.set(CURLOPT_HTTPHEADER, headers_.get());
  curl_.set(CURLOPT_USERAGENT, message("decant/{}", version()));
  curl_.set(CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
  // As for Hadoop's own client, http_proxy is about the internet and not about the cluster.
  curl_.set(CURLOPT_NOPROXY, "*");
  if (request_.negotiates) {
    curl_.set(CURLOPT_HTTPAUTH, CURLAUTH_NEGOTIATE);
    curl_.set(CURLOPT_USERPWD, ":");
  }
  if (request_.upload) {
    curl_.set(CURLOPT_UPLOAD_BUFFERSIZE, kBufferBytes);
    curl_.send_from([this](char* into, size_t size) {
      silence_ = {};
      return request_.upload(into, size);
    });
  } else if (request_.method != "GET") {
    curl_.set(CURLOPT_POSTFIELDS, "");
  }
  if (request_.download) curl_.set(CURLOPT_BUFFERSIZE, kBufferBytes);
  curl_.set(CURLOPT_CUSTOMREQUEST, request_.method);
  curl_.receive_into([this](std::string_view bytes) {
    silence_ = {};
    answer_.status = curl_.status();
    if (request_.download && answer_.is_success()) return request_.download(bytes);
    if (answer_.body.size() > kLargestAnswer) throw Error("limit", "an answer is over 256 MB");
    answer_.body += bytes;
  });
}

bool Exchange::advance() {
  if (is_over_) return false;
  if (silence_ > kSilenceAfterInterrupt) {
    throw Error("network", "{} was still silent after the interrupt", net::shown_url(request_.url));
  }
  const Clock::time_point start = Clock::now();
  try {
    is_over_ = !curl_.advance();
  } catch (const Error&) {
    is_over_ = true;
    // A server that refuses an upload hangs up on the rest of it.
    if (curl_.status() < 400) throw;
  }
  if (was_interrupted()) silence_ += Clock::now() - start;
  return !is_over_;
}

void Exchange::resume() {
  if (!is_over_) curl_easy_pause(curl_.handle(), CURLPAUSE_CONT);
}

Answer Exchange::finish() {
  while (advance()) continue;
  answer_.status = curl_.status();
  const char* location = nullptr;
  curl_easy_getinfo(curl_.handle(), CURLINFO_REDIRECT_URL, &location);
  if (location != nullptr) answer_.location = location;
  if (!answer_.is_success()) read_refusal(answer_);
  return answer_;
}

}  // namespace decant::files::hdfs
