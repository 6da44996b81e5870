// Input: the script of an HSQLDB metastore. No job is run.

#include "../driver/target.h"
#include "sqoop/hsqldb_script.h"
#include "sqoop/job_definition.h"
#include "sqoop/job_properties.h"

namespace decant::fuzz {
namespace {

using namespace sqoop;

void bring_over(const StoredJob& job) {
  CommandLine line = line_of(job);
  drop_passwords(line);
  accepts([&] { properties_of(line); });
  runnable(read_definition(definition_of(line), "job"));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string path = scratch_file("metastore.db.script", Input(data, size).rest());
  accepts([&] {
    for (const auto& [name, job] : read_hsqldb_script(path)) accepts([&] { bring_over(job); });
  });
  return 0;
}

}  // namespace decant::fuzz
