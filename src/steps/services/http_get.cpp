#include "steps/services/web_call.h"

namespace decant {
namespace {

struct GetOptions {
  WebCallOptions call;
  std::vector<NamedField> parameters;
  std::vector<NamedField> headers;
  Text charset;
};

void declare(GetOptions& get, Options& options) {
  declare_web_call(get.call, true, options);
  options.list(get.parameters, "parameters", declare_parameter_field)
      .xml("lookup/arg")
      .help("For the URL's query.");
  options.list(get.headers, "headers", declare_parameter_field)
      .xml("lookup/header")
      .help("To send.");
  options.text(get.charset, "charset")
      .xml("encoding")
      .role(Role::Charset)
      .help("Of an answer that names none.");
}

Bound bind(const GetOptions& options, BindContext& context) {
  const NamedValues parameters(options.parameters, context);
  const NamedValues headers(options.headers, context);
  const auto prepare = [=](net::HttpRequest& request, const Batch& batch, size_t row,
                           StepContext& /*running*/) {
    request.url = with_query(request.url, parameters.form(batch, row));
    request.headers = headers.headers(batch, row);
  };
  return call_for_each_row(options.call,
                           {.charset = context.resolve(options.charset), .error_code = "HTTP001"},
                           context, prepare);
}

void describe(StepSpec<GetOptions>& step) {
  step.name = "http_get";
  step.kettle = "HTTP";
  step.family = "Services";
  step.summary = "Sends a GET for each row, with fields as its query, and adds the answer.";
  step.example =
      "- http_get: {url: 'https://example.com/find', parameters: [{name: q, field: id}]}";
  step.side_effects = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
