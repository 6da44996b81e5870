#include "steps/services/web_call.h"

#include <algorithm>
#include <utility>

#include "base/percent.h"
#include "files/charset.h"
#include "steps/added_field.h"

namespace decant {
namespace {

constexpr int kUnauthorized = 401;

/// A name that came several times has a list.
std::string headers_as_json(const std::vector<net::Header>& headers) {
  std::vector<std::string> members;
  for (const net::Header& header : headers) {
    if (&*std::ranges::find(headers, header.name, &net::Header::name) != &header) continue;
    std::vector<std::string> values;
    for (const net::Header& other : headers) {
      if (other.name == header.name) values.push_back(json_string(other.value));
    }
    members.push_back(message("{}:{}", json_string(header.name),
                              values.size() == 1 ? values[0] : "[" + join(values, ",") + "]"));
  }
  return "{" + join(members, ",") + "}";
}

class WebCall {
 public:
  WebCall(const WebCallOptions& options, WebCallManner manner, const BindContext& context,
          PrepareRequest prepare)
      : manner_(std::move(manner)),
        prepare_(std::move(prepare)),
        kettle_(context.conventions().kettle),
        url_(context.resolve(options.url)),
        url_field_(options.uses_url_field ? context.resolve(options.url_field) : "", context),
        link_(link_of(options.timeouts, context)),
        login_(login_of(options.user, options.password, context)),
        keeps_body_(!options.body_as.empty()),
        keeps_status_(!options.status_as.empty()) {
    // A step left over on the canvas gets no rows, and Kettle never looks at its URL.
    const bool is_idle = kettle_ && context.input_was_empty();
    if (options.url.empty() && !url_field_.is_chosen() && !is_idle) {
      throw Error("missing_option", "no URL is given");
    }
    if (!manner_.charset.empty()) std::ignore = files::Charset(manner_.charset);
    link_.ca_file = manner_.ca_file;
    link_.proxy = proxy_of(options.proxy_host, options.proxy_port, context);
    // In Kettle the one login is the proxy's, where there is one.
    if (kettle_ && !link_.proxy.empty()) link_.proxy_login = std::exchange(login_, {});
  }

  std::vector<Value> operator()(const Batch& batch, size_t row, StepContext& context) {
    if (!client_) client_ = std::make_shared<net::HttpClient>(link_, context.stop());
    const auto start = std::chrono::steady_clock::now();
    net::HttpRequest request = request_for(batch, row, login_, context);
    note_change(request, context);
    net::HttpResponse response = client_->send(request);
    if (response.status == kUnauthorized && !link_.proxy_login.user.empty() && !manner_.is_rest) {
      response = client_->send(request_for(batch, row, link_.proxy_login, context));
    }
    const auto time = std::chrono::steady_clock::now() - start;
    const bool is_refused = kettle_ ? response.status == kUnauthorized && !manner_.is_rest
                                    : !response.is_success() && !keeps_status_;
    if (is_refused) throw refusal(request.url, response);
    return {keeps_body_ ? Value::of_text(text_of(response, request.url)) : Value(),
            Value::of_integer(response.status),
            Value::of_integer(time / std::chrono::milliseconds(1)),
            Value::of_text(headers_as_json(response.headers))};
  }

 private:
  net::HttpRequest request_for(const Batch& batch, size_t row, const net::Login& login,
                               StepContext& context) const {
    net::HttpRequest request{.url = url_field_.is_chosen() ? url_field_.of(batch, row) : url_,
                             .login = login,
                             .compressed = true};
    prepare_(request, batch, row, context);
    return request;
  }

  void note_change(const net::HttpRequest& request, StepContext& context) {
    const std::string& method = request.method;
    if (has_changed_ || method == "GET" || method == "HEAD" || method == "OPTIONS") return;
    context.cannot_undo(
        message("sent requests, starting with {} {}", method, net::shown_url(request.url)));
    has_changed_ = true;
  }

  std::string charset_of(const net::HttpResponse& response) const {
    if (std::string named = response.charset(); !named.empty()) return named;
    if (!manner_.charset.empty()) return manner_.charset;
    const std::string type = net::find_header(response.headers, "Content-Type").value_or("");
    const bool is_utf8 = !kettle_ || manner_.is_rest || type.starts_with("application/json");
    return is_utf8 ? "UTF-8" : "ISO-8859-1";
  }

  std::string text_of(const net::HttpResponse& response, const std::string& url) const {
    const files::Charset charset(charset_of(response));
    Bytes text;
    files::Recoder(charset).decode(response.body, true, text);
    if (!files::is_utf8(text.view())) {
      throw Error("bad_text", "the answer from {} is not text in {}", net::shown_url(url),
                  charset.name())
          .help("name its character set, or fetch it into a file with the job entry `http`");
    }
    return std::string(text.view());
  }

  WebCallManner manner_;
  PrepareRequest prepare_;
  bool kettle_;
  std::string url_;
  FieldText url_field_;
  net::LinkSettings link_;
  net::Login login_;
  bool keeps_body_;
  bool keeps_status_;
  std::shared_ptr<net::HttpClient> client_;
  bool has_changed_ = false;
};

}  // namespace

void declare_parameter_field(NamedField& item, Options& options) {
  options.text(item.name, "name").xml("parameter").required().help("As the server knows it.");
  options.text(item.field, "field")
      .xml("name")
      .role(Role::InputField)
      .required()
      .help("Holds its value.");
}

NamedValues::NamedValues(const std::vector<NamedField>& items, const BindContext& context) {
  for (const auto& [written, field] : items) {
    const std::string name = context.resolve(written);
    items_.emplace_back(name, FieldText::required(context.resolve(field), name, context));
  }
}

std::vector<net::Header> NamedValues::headers(const Batch& batch, size_t row) const {
  std::vector<net::Header> headers;
  headers.reserve(items_.size());
  for (const auto& [name, field] : items_) headers.push_back({name, field.of(batch, row)});
  return headers;
}

std::string NamedValues::form(const Batch& batch, size_t row, const std::string& charset) const {
  std::vector<std::string> pairs;
  for (const auto& [name, field] : items_) {
    pairs.push_back(form_encoded(in_charset(name, charset)));
    if (field.is_null(batch, row)) continue;
    pairs.back() += "=" + form_encoded(in_charset(field.of(batch, row), charset));
  }
  return join(pairs, "&");
}

std::string with_query(const std::string& url, const std::string& query) {
  if (query.empty()) return url;
  const std::string sent(trim(url.substr(0, url.find('#'))));
  return message("{}{}{}", sent, sent.find('?') == std::string::npos ? '?' : '&', query);
}

std::string in_charset(const std::string& text, const std::string& charset) {
  if (equals_ignoring_case(charset, "UTF-8")) return text;
  Bytes bytes;
  if (!files::Recoder(files::Charset(charset)).encode(text, bytes)) {
    throw Error("bad_text", "the request holds a character that {} lacks", charset);
  }
  return std::string(bytes.view());
}

void declare_web_call(WebCallOptions& call, bool has_timeout_tags, Options& options) {
  options.text(call.url, "url").help("An http or https address.");
  options.text(call.url_field, "url_field")
      .xml("urlField")
      .role(Role::InputField)
      .help("Holds the address instead.");
  options.flag(call.uses_url_field, "use_url_field")
      .xml("urlInField")
      .help("False leaves `url_field` unused.");
  options.text(call.body_as, "as").xml("result/name").help("The new field for the answer's text.");
  options.text(call.status_as, "status_as")
      .xml("result/code")
      .help("A new field for its status. Without one, any but 2xx is an error, unlike in Kettle.");
  options.text(call.millis_as, "millis_as")
      .xml("result/response_time")
      .help("A new field for the time that it took.");
  options.text(call.headers_as, "headers_as")
      .xml("result/response_header")
      .help("A new field for its headers, as JSON.");
  options.text(call.user, "user").xml("httpLogin").help("For basic authentication.");
  options.text(call.password, "password")
      .xml("httpPassword")
      .role(Role::Password)
      .help("That user's.");
  options.text(call.proxy_host, "proxy_host").xml("proxyHost").help("An HTTP proxy.");
  options.text(call.proxy_port, "proxy_port").xml("proxyPort").help("8080 when it is empty.");
  declare_timeouts(call.timeouts, has_timeout_tags ? "connectionTimeout" : "",
                   has_timeout_tags ? "socketTimeout" : "", options);
  options.passes_over("closeIdleConnectionsTime");
}

Bound call_for_each_row(const WebCallOptions& options, WebCallManner manner,
                        const BindContext& context, PrepareRequest prepare) {
  const auto field = [&](const Text& name, Type type) {
    return added_field(context.resolve(name), type, context);
  };
  std::string code = manner.error_code;
  return act_on_each_row(
      context,
      {field(options.body_as, Type::String), field(options.status_as, Type::Integer),
       field(options.millis_as, Type::Integer), field(options.headers_as, Type::String)},
      std::move(code), WebCall(options, std::move(manner), context, std::move(prepare)));
}

}  // namespace decant
