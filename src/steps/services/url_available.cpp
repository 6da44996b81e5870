#include "sdk/web_options.h"
#include "steps/added_field.h"
#include "steps/row_action.h"

namespace decant {
namespace {

struct AvailableOptions {
  std::string field;
  std::string result_field = "available";
  Timeouts timeouts;
};

void declare(AvailableOptions& available, Options& options) {
  options.input_field(available.field, "field")
      .xml("urlField")
      .required()
      .help("Holds an http or https address.");
  options.text(available.result_field, "as").xml("resultfieldname").help("The new Boolean field.");
  declare_timeouts(available.timeouts, "connectTimeOut", "readTimeOut", options);
}

Bound bind(const AvailableOptions& options, BindContext& context) {
  if (options.result_field.empty()) throw Error("missing_option", "the new field has no name");
  const auto ask = [field = FieldText::required(options.field, "the URL", context),
                    link = link_of(options.timeouts, context),
                    client = std::shared_ptr<net::HttpClient>()](const Batch& batch, size_t row,
                                                                 StepContext& running) mutable {
    if (!client) client = std::make_shared<net::HttpClient>(link, running.stop());
    const std::string url = field.of(batch, row);
    const std::optional<Error> problem = why_unavailable(url, *client);
    // Kettle would try these, so "false" could be wrong.
    const bool is_beyond_us = url.starts_with("ftp:") || url.starts_with("file:");
    if (problem && (url.empty() || is_beyond_us)) throw Error(*problem);
    if (problem) running.log().detailed(problem->what());
    return std::vector{Value::of_boolean(!problem)};
  };
  return act_on_each_row(context, {added_field(options.result_field, Type::Boolean, context)},
                         "WebServiceAvailable001", ask);
}

void describe(StepSpec<AvailableOptions>& step) {
  step.name = "url_available";
  step.kettle = "WebServiceAvailable";
  step.family = "Services";
  step.summary = "Says whether the address in a field answers a GET with a status below 400.";
  step.example = "- url_available: {field: homepage, as: is_up}";
  step.side_effects = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
