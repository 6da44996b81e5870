#include "files/walk.h"
#include "steps/services/web_call.h"

namespace decant {
namespace {

struct PostOptions {
  struct Argument : NamedField {
    bool is_header = false;
  };

  WebCallOptions call;
  Text body_field;
  bool body_is_path = false;
  std::vector<Argument> arguments;
  std::vector<NamedField> form;
  Text charset;
};

void declare_argument(PostOptions::Argument& argument, Options& options) {
  declare_parameter_field(argument, options);
  options.flag(argument.is_header, "header").help("Sends it as a header.");
}

void declare(PostOptions& post, Options& options) {
  declare_web_call(post.call, true, options);
  options.text(post.body_field, "body_field")
      .xml("requestEntity")
      .role(Role::InputField)
      .help("Holds what to send, in place of any parameters.");
  options.flag(post.body_is_path, "body_is_path")
      .xml("postafile")
      .help("That field names a file to send.");
  options.list(post.arguments, "parameters", declare_argument)
      .xml("lookup/arg")
      .help("Headers, and the values to send as a form.");
  options.list(post.form, "query", declare_parameter_field)
      .xml("lookup/query")
      .help("Kettle's query parameters, which it sends as the form in place of the others.");
  options.text(post.charset, "charset")
      .xml("encoding")
      .role(Role::Charset)
      .help("Of what is sent.");
}

NamedValues arguments_of(const PostOptions& options, bool headers, const BindContext& context) {
  std::vector<NamedField> chosen;
  for (const PostOptions::Argument& argument : options.arguments) {
    if (argument.is_header == headers) chosen.push_back({argument.name, argument.field});
  }
  return {chosen, context};
}

void send_file(const std::string& path, net::HttpRequest& request) {
  const files::FileInfo file = files::existing_info(path);
  const std::shared_ptr source = files::file_system_of(path).open(path);
  request.upload = [source](char* into, size_t size) { return source->read(into, size); };
  request.upload_size = file.size;
}

Bound bind(const PostOptions& options, BindContext& context) {
  const NamedValues headers = arguments_of(options, true, context);
  const NamedValues form = options.form.empty() ? arguments_of(options, false, context)
                                                : NamedValues(options.form, context);
  const FieldText body(context.resolve(options.body_field), context);
  const std::string named = context.resolve(options.charset);
  const std::string charset = named.empty() ? "UTF-8" : named;
  in_charset("", charset);
  const bool kettle = context.conventions().kettle;
  const std::string form_charset = kettle && !options.form.empty() ? "ISO-8859-1" : charset;
  // Kettle calls even a form XML, and leaves out "charset=".
  std::string content_type = named.empty() ? "text/xml" : "text/xml; " + named;
  if (!kettle) {
    content_type =
        body.is_chosen() ? "text/xml; charset=" + charset : "application/x-www-form-urlencoded";
  }

  const auto prepare = [=, is_path = options.body_is_path](net::HttpRequest& request,
                                                           const Batch& batch, size_t row,
                                                           StepContext& running) {
    request.method = "POST";
    request.headers = headers.headers(batch, row);
    if (!net::find_header(request.headers, "Content-Type")) {
      request.headers.push_back({"Content-Type", content_type});
    }
    if (!body.is_chosen()) {
      request.body = form.form(batch, row, form_charset);
    } else if (is_path) {
      const std::string path = running.local_path(body.of(batch, row));
      refuse_unpublished(path, running);
      send_file(path, request);
    } else {
      request.body = in_charset(body.of(batch, row), charset);
    }
  };
  return call_for_each_row(options.call, {.error_code = "HTTPPOST001"}, context, prepare);
}

void describe(StepSpec<PostOptions>& step) {
  step.name = "http_post";
  step.kettle = "HTTPPOST";
  step.family = "Services";
  step.summary = "Posts a form, a text or a file for each row, and adds the answer.";
  step.example = "- http_post: {url: 'https://example.com/soap', body_field: envelope}";
  step.side_effects = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
