#include "base/percent.h"
#include "steps/services/web_call.h"

namespace decant {
namespace {

enum class Content { Plain, Xml, Json, Bytes, Xhtml, Form, Atom, Svg, TextXml };
constexpr Choice kContents[] = {
    {Content::Plain, "text/plain", "TEXT PLAIN"},
    {Content::Xml, "application/xml", "XML"},
    {Content::Json, "application/json", "JSON"},
    {Content::Bytes, "application/octet-stream", "OCTET STREAM"},
    {Content::Xhtml, "application/xhtml+xml", "XHTML"},
    {Content::Form, "application/x-www-form-urlencoded", "FORM URLENCODED"},
    {Content::Atom, "application/atom+xml", "ATOM XML"},
    {Content::Svg, "application/svg+xml", "SVG XML"},
    {Content::TextXml, "text/xml", "TEXT XML"},
};

struct RestOptions {
  WebCallOptions call;
  Text method = "GET";
  Text method_field;
  bool uses_method_field = true;
  Text body_field;
  Content content = Content::Json;
  std::vector<NamedField> headers;
  std::vector<NamedField> parameters;
  std::vector<NamedField> matrix;
  Text ca_file;
};

void declare_item(NamedField& item, Options& options) {
  options.text(item.name, "name").required().help("As the server knows it.");
  options.text(item.field, "field").role(Role::InputField).required().help("Holds its value.");
}

void declare(RestOptions& rest, Options& options) {
  declare_web_call(rest.call, false, options);
  options.text(rest.method, "method").help("GET, POST, PUT, PATCH, DELETE, HEAD or OPTIONS.");
  options.text(rest.method_field, "method_field")
      .xml("methodFieldName")
      .role(Role::InputField)
      .help("Holds the method instead.");
  options.flag(rest.uses_method_field, "use_method_field")
      .xml("dynamicMethod")
      .help("False leaves `method_field` unused.");
  options.text(rest.body_field, "body_field")
      .xml("bodyField")
      .role(Role::InputField)
      .help("Holds what a POST, PUT or PATCH sends.");
  options.choice(rest.content, "content_type", kContents)
      .xml("applicationType")
      .absent("TEXT PLAIN")
      .forgiving()
      .help("Of that, unless a header says otherwise.");
  options.list(rest.headers, "headers", declare_item).xml("headers/header").help("To send.");
  options.list(rest.parameters, "parameters", declare_item)
      .xml("parameters/parameter")
      .help("For the URL's query. Kettle sends none with a GET.");
  options.list(rest.matrix, "matrix_parameters", declare_item)
      .xml("matrixParameters/matrixParameter")
      .help("For the URL's path, as `;name=value`.");
  options.text(rest.ca_file, "ca_file")
      .xml("trustStoreFile")
      .role(Role::Path)
      .help("A PEM file of the certificates to trust, in place of the host's.");
  // The login is always sent at once, and a PEM file has no password.
  options.passes_over("preemptive|trustStorePassword");
}

bool sends_body(std::string_view method) {
  return method == "POST" || method == "PUT" || method == "PATCH";
}

std::string ca_file_of(const RestOptions& options, const Scope& scope) {
  const std::string path = scope.path(options.ca_file);
  for (const char* ending : {".jks", ".keystore", ".p12", ".pfx", "cacerts"}) {
    if (!to_lower(path).ends_with(ending)) continue;
    throw Error("unsupported_option", "decant does not support Java's trust stores, as {}", path)
        .help("name a PEM file instead: `keytool -list -rfc -keystore FILE` prints one");
  }
  return path;
}

std::string with_matrix(const std::string& url, const std::vector<net::Header>& values) {
  std::string added;
  for (const auto& [name, value] : values) {
    added += message(";{}={}", percent_encoded(name), percent_encoded(value));
  }
  const size_t end = std::min(url.find_first_of("?#"), url.size());
  const bool has_path = url.find('/', url.find("://") + 3) < end;
  return url.substr(0, end) + (has_path || added.empty() ? "" : "/") + added + url.substr(end);
}

Bound bind(const RestOptions& options, BindContext& context) {
  const std::string method = context.resolve(options.method);
  const FieldText method_field(
      options.uses_method_field ? context.resolve(options.method_field) : "", context);
  // Kettle goes by the method that is written, even where a field gives another.
  const bool kettle = context.conventions().kettle;
  const bool has_body = !kettle || sends_body(method);
  const bool has_parameters = has_body || method == "DELETE";
  const std::vector<NamedField> none;
  const NamedValues headers(options.headers, context);
  const NamedValues parameters(has_parameters ? options.parameters : none, context);
  const NamedValues matrix(has_parameters ? options.matrix : none, context);
  const FieldText body(has_body ? context.resolve(options.body_field) : "", context);
  if (!kettle && body.is_chosen() && !method_field.is_chosen() && !sends_body(to_upper(method))) {
    throw Error("bad_option", "a {} sends no body", method).help("set `method: POST`");
  }
  const std::string content_type(kContents[static_cast<int>(options.content)].yaml);

  const auto prepare = [=](net::HttpRequest& request, const Batch& batch, size_t row,
                           StepContext& /*running*/) {
    request.method = to_upper(method_field.is_chosen() ? method_field.of(batch, row) : method);
    request.url = with_query(with_matrix(request.url, matrix.headers(batch, row)),
                             parameters.form(batch, row));
    request.headers = headers.headers(batch, row);
    if (!sends_body(request.method)) return;
    if (!net::find_header(request.headers, "Content-Type")) {
      request.headers.push_back({"Content-Type", content_type});
    }
    const std::string charset = net::HttpResponse{.headers = request.headers}.charset();
    request.body = in_charset(body.of(batch, row), charset.empty() ? "UTF-8" : charset);
  };
  return call_for_each_row(
      options.call,
      {.is_rest = true, .ca_file = ca_file_of(options, context), .error_code = "Rest001"}, context,
      prepare);
}

void describe(StepSpec<RestOptions>& step) {
  step.name = "http";
  step.kettle = "Rest";
  step.family = "Services";
  step.summary = "Sends an HTTP request for each row, and adds the answer.";
  step.example = "- http: {url: 'https://example.com/orders', method: POST, body_field: json}";
  step.side_effects = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
