#include "cli/copy_session.h"

#include <cstdlib>

#include "cli/copy_flags.h"
#include "cli/interrupt.h"
#include "cli/project_flags.h"
#include "cli/spark_flags.h"
#include "db/credentials.h"

namespace decant::cli {

CopySession::CopySession(const CopyJob& job, const Arguments& arguments, const Log& log)
    : runtime_(make_runtime(job.project(), arguments.value(kMemoryFlag.name))),
      context_{.runtime = *runtime_, .log = log, .stop = stop_on_interrupt()} {
  use_cluster(*runtime_, arguments);
  const db::PasswordSources source{job.source_password_file, "DECANT_SOURCE_PASSWORD"};
  const db::PasswordSources target{job.target_password_file, "DECANT_TARGET_PASSWORD"};
  context_.complete_address = [this, source, target](db::Address& address, copy::End end) {
    db::find_password(address, end == copy::End::Source ? source : target, context_.stop);
    if (!address.password.empty()) passwords_.push_back(address.password);
  };
  plan_ = copy::plan_copy(job.spec, context_);
}

Log log_of(const Arguments& arguments) { return {log_level_of(arguments), tell}; }

state::Metastore open_metastore(const Arguments& arguments) {
  const char* variable = std::getenv("DECANT_METASTORE");
  const std::string url =
      arguments.value(kMetastoreFlag.name).value_or(variable != nullptr ? variable : "");
  if (url.empty()) return {state::Metastore::local(), stop_on_interrupt()};
  db::Address address = address_in(project_of(".", arguments), url);
  db::find_password(address, {.variable = "DECANT_METASTORE_PASSWORD"}, stop_on_interrupt());
  return {address, stop_on_interrupt()};
}

}  // namespace decant::cli
