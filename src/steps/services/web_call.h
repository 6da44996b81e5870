#pragma once

#include "sdk/web_options.h"
#include "steps/row_action.h"

namespace decant {

/// A header or parameter whose value is in a field.
struct NamedField {
  Text name;
  Text field;
};
/// As the HTTP client and HTTP post steps spell it.
void declare_parameter_field(NamedField& item, Options& options);

/// Named fields, found in the input.
class NamedValues {
 public:
  NamedValues(const std::vector<NamedField>& items, const BindContext& context);

  bool empty() const { return items_.empty(); }
  std::vector<net::Header> headers(const Batch& batch, size_t row) const;
  /// "a=1&b=2", the values in a character set. A NULL gives the name alone.
  std::string form(const Batch& batch, size_t row, const std::string& charset = "UTF-8") const;

 private:
  std::vector<std::pair<std::string, FieldText>> items_;
};

/// The URL with more for its query.
std::string with_query(const std::string& url, const std::string& query);
/// Throws "bad_text" for a character that the set lacks.
std::string in_charset(const std::string& text, const std::string& charset);

/// What the three steps that call a web service for each row share.
struct WebCallOptions {
  Text url;
  Text url_field;
  bool uses_url_field = true;
  Text user;
  Text password;
  Text proxy_host;
  Text proxy_port;
  Timeouts timeouts;
  Text body_as = "body";
  Text status_as;
  Text millis_as;
  Text headers_as;
};
/// The REST client has no tags for time-outs.
void declare_web_call(WebCallOptions& call, bool has_timeout_tags, Options& options);

/// Where Kettle's steps differ.
struct WebCallManner {
  /// The REST client takes a 401 for an answer, and reads UTF-8 unless it is told otherwise.
  bool is_rest = false;
  /// Of an answer that names none.
  std::string charset;
  std::string ca_file;
  std::string error_code;
};

/// Completes a row's request, which has its URL.
using PrepareRequest =
    std::function<void(net::HttpRequest&, const Batch&, size_t row, StepContext&)>;
Bound call_for_each_row(const WebCallOptions& options, WebCallManner manner,
                        const BindContext& context, PrepareRequest prepare);

}  // namespace decant
