#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "files/json/json_reader.h"
#include "net/curl.h"

namespace decant::files::hdfs {

struct Request {
  std::string method;
  std::string url;
  /// With the user's Kerberos ticket.
  bool negotiates = false;
  /// It may return CURL_READFUNC_PAUSE, which lasts until `Exchange::resume`.
  net::Sender upload;
  /// Takes the body of a 2xx answer, in place of `Answer::body`.
  net::Receiver download;
};

/// What a NameNode or DataNode said.
struct Answer {
  int status = 0;
  std::string body;
  std::string location;
  /// The Java class of a refusal, without its package.
  std::string exception;
  /// Of a refusal, in one line.
  std::string reason;
  /// An earlier try got no answer, and may have had its effect.
  bool was_repeated = false;

  bool is_success() const { return status >= 200 && status < 300; }
  bool is_missing() const { return exception == "FileNotFoundException"; }
  bool is_denial() const { return exception == "AccessControlException"; }
};

/// A body, parsed. Throws "network" for one that is not WebHDFS's.
class Json {
 public:
  explicit Json(std::string_view text);
  /// The value that the keys, such as "a/b", lead to.
  JsonValue at(std::string_view keys) const { return at(*root_, keys); }
  static JsonValue at(JsonValue from, std::string_view keys);

 private:
  JsonReader reader_{JsonSyntax::Strict};
  std::optional<JsonValue> root_;
};

/// One HTTP request, which moves only as its owner advances it. Destroying it cuts the connection.
/// All of it throws "network" or "certificate" when there is no whole answer.
class Exchange {
 public:
  Exchange(net::Curl& curl, Request request);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  /// False once it is over. After an interrupt it bears only a few seconds of silence.
  bool advance();
  void resume();
  Answer finish();

 private:
  net::Curl& curl_;
  Request request_;
  net::CurlList headers_;
  Answer answer_;
  bool is_over_ = false;
  std::chrono::steady_clock::duration silence_{};
};

}  // namespace decant::files::hdfs
