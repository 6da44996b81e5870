#include "net/http.h"

#include <algorithm>

#include "base/percent.h"
#include "base/secrets.h"
#include "base/version.h"
#include "net/curl.h"

namespace decant::net {
namespace {

constexpr int kMostRedirects = 20;
/// What a URL may hold unencoded. People write spaces and accents too, which browsers encode.
constexpr std::string_view kUrlMarks = "-._~:/?#[]@!$&'()*+,;=%";

/// The parts of a URL that say who gets the request.
struct Origin {
  std::string scheme;
  std::string host;
  std::string port;

  explicit Origin(const std::string& url) {
    const std::unique_ptr<CURLU, void (*)(CURLU*)> parts(curl_url(), curl_url_cleanup);
    const auto part = [&](CURLUPart which) {
      char* text = nullptr;
      curl_url_get(parts.get(), which, &text, CURLU_DEFAULT_PORT);
      const std::unique_ptr<char, void (*)(void*)> owned(text, curl_free);
      return to_lower(text != nullptr ? text : "");
    };
    if (curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK) {
      scheme = part(CURLUPART_SCHEME);
      host = part(CURLUPART_HOST);
      port = part(CURLUPART_PORT);
    }
    if (scheme != "http" && scheme != "https") {
      throw Error("bad_url", "{} is not an http or https address", quoted_value(shown_url(url)));
    }
  }

  bool trusts(const Origin& next) const {
    const bool turns_secure = port == "80" && next.scheme == "https" && next.port == "443";
    return host == next.host && (turns_secure || (scheme == next.scheme && port == next.port));
  }
};

/// A host's name stays as it is.
std::string encoded_url(std::string_view url) {
  const size_t path = std::min(url.find_first_of("/?", url.find("://") + 3), url.size());
  return std::string(url.substr(0, path)) + percent_encoded(url.substr(path), kUrlMarks);
}

bool is_token(std::string_view word) {
  return !word.empty() && percent_encoded(word, "!#$%&'*+-.^_`|~") == word;
}

CurlList header_lines(const std::vector<Header>& headers) {
  CurlList lines;
  for (const auto& [name, value] : headers) {
    if (!is_token(name)) throw Error("bad_header", "{} cannot name a header", quoted_value(name));
    if (value.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos) {
      throw Error("bad_header", "the header {} holds a line break or a zero byte", name);
    }
    // To libcurl "Name:" means no such header, and "Name;" an empty one.
    lines.add(trim(value).empty() ? name + ";" : message("{}: {}", name, value));
  }
  // Otherwise libcurl adds its own.
  for (const char* name : {"Content-Type", "Expect"}) {
    if (!find_header(headers, name)) lines.add(message("{}:", name));
  }
  return lines;
}

std::vector<Header> received_headers(CURL* handle) {
  std::vector<Header> headers;
  curl_header* each = nullptr;
  while ((each = curl_easy_nextheader(handle, CURLH_HEADER, -1, each)) != nullptr) {
    headers.push_back({each->name, each->value});
  }
  return headers;
}

void set_method_and_body(Curl& curl, const HttpRequest& request) {
  const std::string& method = request.method;
  if (!is_token(method)) throw Error("bad_header", "{} is no HTTP method", quoted_value(method));
  if (method == "HEAD") {
    curl.set(CURLOPT_NOBODY, 1L);
  } else if (request.upload) {
    curl.send_from(request.upload);
    curl.set(CURLOPT_INFILESIZE_LARGE, curl_off_t{request.upload_size.value_or(-1)});
  } else if (!request.body.empty() || method == "POST" || method == "PUT" || method == "PATCH") {
    curl.set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    curl.set(CURLOPT_POSTFIELDS, request.body.data());
  }
  curl.set(CURLOPT_CUSTOMREQUEST, method);
}

bool is_followed(const HttpRequest& request, const HttpResponse& response) {
  const bool only_reads = request.method == "GET" || request.method == "HEAD";
  return request.follow_redirects && !response.location.empty() &&
         (only_reads || response.status == 303);
}

void redirect(HttpRequest& request, const std::string& location) {
  if (!Origin(request.url).trusts(Origin(location))) {
    request.login = {};
    request.negotiate = false;
    std::erase_if(request.headers, [](const Header& header) {
      const std::string name = to_lower(header.name);
      return !name.starts_with("accept") && name != "range" && name != "user-agent";
    });
  }
  request.url = location;
  if (request.method != "HEAD") request.method = "GET";
  request.body.clear();
  request.upload = nullptr;
}

}  // namespace

std::optional<std::string> find_header(const std::vector<Header>& headers, std::string_view name) {
  for (const Header& header : headers) {
    if (equals_ignoring_case(header.name, name)) return header.value;
  }
  return std::nullopt;
}

std::string host_of(const std::string& url) { return Origin(encoded_url(trim(url))).host; }

std::string HttpResponse::charset() const {
  constexpr std::string_view kKey = "charset=";
  for (const std::string& part : split(find_header(headers, "Content-Type").value_or(""), ";")) {
    const std::string setting = to_lower(trim(part));
    if (setting.starts_with(kKey)) return replace_all(setting.substr(kKey.size()), "\"", "");
  }
  return {};
}

HttpClient::HttpClient(LinkSettings settings, std::stop_token stop)
    : curl_(std::make_unique<Curl>(std::move(settings), std::move(stop))) {}
HttpClient::HttpClient(HttpClient&& other) noexcept = default;
HttpClient::~HttpClient() = default;

HttpResponse HttpClient::send(HttpRequest request) {
  remember_secret(request.login.password);
  request.url = encoded_url(trim(request.url));
  std::ignore = Origin(request.url);
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    HttpResponse response = exchange(request);
    if (!is_followed(request, response)) return response;
    redirect(request, response.location);
  }
  throw Error("network", "{}: more than {} redirects", shown_url(request.url), kMostRedirects);
}

HttpResponse HttpClient::exchange(const HttpRequest& request) {
  Curl& curl = *curl_;
  const CurlList headers = header_lines(request.headers);
  curl.begin(request.url, "http,https");
  curl.set(CURLOPT_HTTPHEADER, headers.get());
  curl.set(CURLOPT_USERAGENT, message("decant/{}", version()));
  // HTTP/2 would change the letter case of the headers that pipelines look for.
  curl.set(CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
  if (request.compressed) curl.set(CURLOPT_ACCEPT_ENCODING, "gzip,deflate");
  if (request.negotiate) curl.set(CURLOPT_HTTPAUTH, CURLAUTH_NEGOTIATE);
  if (request.negotiate || !request.login.user.empty()) {
    curl.set(CURLOPT_USERNAME, request.login.user);
    curl.set(CURLOPT_PASSWORD, request.login.password);
  }
  set_method_and_body(curl, request);

  HttpResponse response;
  curl.receive_into([&](std::string_view bytes) {
    response.status = curl.status();
    if (request.download && response.is_success()) return request.download(bytes);
    if (response.body.size() + bytes.size() > kLargestHttpBody) {
      throw Error("limit", "{} answered with more than 1 GB", shown_url(request.url));
    }
    response.body += bytes;
  });
  curl.perform();

  response.status = curl.status();
  response.headers = received_headers(curl.handle());
  const char* location = nullptr;
  curl_easy_getinfo(curl.handle(), CURLINFO_REDIRECT_URL, &location);
  if (location != nullptr) response.location = location;
  return response;
}

}  // namespace decant::net
