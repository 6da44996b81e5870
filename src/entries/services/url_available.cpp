#include "sdk/entry.h"
#include "sdk/web_options.h"

namespace decant {
namespace {

struct AvailableOptions {
  Text url;
  Timeouts timeouts;
};

void declare(AvailableOptions& available, Options& options) {
  options.text(available.url, "url").required().help("An http or https address.");
  declare_timeouts(available.timeouts, "connectTimeOut", "readTimeOut", options);
}

void run(const AvailableOptions& options, EntryContext& context, Result& result) {
  net::HttpClient client(link_of(options.timeouts, context), context.stop());
  if (const auto error = why_unavailable(context.resolve(options.url), client)) throw Error(*error);
  result.success = true;
}

void describe(EntrySpec<AvailableOptions>& entry) {
  entry.name = "url_available";
  entry.kettle = "WEBSERVICE_AVAILABLE";
  entry.family = "Services in jobs";
  entry.summary = "Succeeds when a web address answers a GET with a status below 400.";
  entry.example = "- url_available: https://example.com/health";
  entry.side_effects = true;
  entry.implement(declare, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
