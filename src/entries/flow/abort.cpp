#include "sdk/entry.h"

namespace decant {
namespace {

struct AbortOptions {
  Text message;
};

void declare(AbortOptions& abort, Options& options) {
  options.text(abort.message, "message").help("The error to report.");
}

void run(const AbortOptions& options, EntryContext& context, Result& /*result*/) {
  context.stop_job();
  const std::string text = context.resolve(options.message);
  throw Error("aborted", "{}", text.empty() ? "the job was aborted" : text);
}

void describe(EntrySpec<AbortOptions>& entry) {
  entry.name = "abort";
  entry.kettle = "ABORT";
  entry.family = "Jobs";
  entry.summary = "Ends its job with an error, and stops the entries that run beside it.";
  entry.example = "- abort: The load failed.";
  entry.implement(declare, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
