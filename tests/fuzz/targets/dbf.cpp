// Input: a dBASE table, and its memo file, which is tried both as a .dbt and as a .fpt file.

#include "../driver/target.h"
#include "base/text.h"
#include "files/dbf_reader.h"

namespace decant::fuzz {
namespace {

void read_table(const std::string& path) {
  files::DbfReader reader(path, files::Charset("windows-1252"));
  while (reader.next()) {
    for (size_t column = 0; column < reader.columns().size(); ++column)
      accepts([&] { reader.text(column); });
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Input input(data, size);
  const std::string table = input.take_until(kNextFile);
  for (const std::string kind : {"dbt", "fpt"}) {
    scratch_file(message("{0}.{0}", kind), input.rest());
    accepts([&] { read_table(scratch_file(kind + ".dbf", table)); });
  }
  return 0;
}

}  // namespace decant::fuzz
