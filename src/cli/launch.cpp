#include "cli/launch.h"

#include "cli/interrupt.h"
#include "engine/job_run.h"
#include "engine/transformation_run.h"

namespace decant::cli {

Status run_document(const AnyDocument& document, Runtime& runtime, Console& console,
                    const std::vector<std::string>& arguments,
                    const std::function<void(Launch&)>& adjust) {
  runtime.observer = &console;
  Launch launch{.runtime = runtime,
                .variables = runtime.project.variables,
                .parameters = runtime.project.parameters,
                .arguments = arguments,
                .log = console.log(),
                .stop = stop_on_interrupt()};
  if (adjust) adjust(launch);
  const auto* job = std::get_if<graph::Job>(&document);
  const Result result = job != nullptr
                            ? run_job(*job, launch)
                            : run_transformation(std::get<graph::Transformation>(document), launch);
  const Status status = result.success                 ? Status::Finished
                        : launch.stop.stop_requested() ? Status::Stopped
                                                       : Status::Failed;
  console.close(common_part(document).name, status);
  return status;
}

}  // namespace decant::cli
