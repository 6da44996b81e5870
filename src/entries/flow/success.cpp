#include "sdk/entry.h"

namespace decant {
namespace {

void run(const NoOptions& /*options*/, EntryContext& /*context*/, Result& result) {
  result.success = true;
}

void describe(EntrySpec<NoOptions>& entry) {
  entry.name = "success";
  entry.kettle = "SUCCESS";
  entry.family = "Jobs";
  entry.summary = "Succeeds, and forgets the errors of the entry before it.";
  entry.example = "- success";
  entry.implement(declare_no_options, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
