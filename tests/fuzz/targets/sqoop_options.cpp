// Input: an options file that holds a whole command line. No tool is run.

#include "../driver/target.h"
#include "sqoop/job_definition.h"
#include "sqoop/job_properties.h"

namespace decant::fuzz {
namespace {

using namespace sqoop;

void read_options(const std::string& path) {
  const Words words = expand_options_files({"--options-file", path});
  for (const std::string& word : words) {
    // The parser would read the file that follows.
    if (word.ends_with("-conf")) return;
  }
  CommandLine line = CommandLine::parse(words);
  accepts([&] { runnable(line); });
  accepts([&] { properties_of(line); });
  drop_passwords(line);
  source_of(line);
  target_of(line);
  read_definition(definition_of(line), "job");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string path = scratch_file("options.txt", Input(data, size).rest());
  accepts([&] { read_options(path); });
  return 0;
}

}  // namespace decant::fuzz
