// Input: a .ktr or .kjb file. It is read and converted; no step is bound, and no called file read.

#include "../driver/target.h"
#include "check/tag_check.h"
#include "documents/yaml.h"
#include "documents/yaml_document.h"

namespace decant::fuzz {
namespace {

void convert(const std::string& path) {
  const AnyDocument document = load_document(path);
  note_unknown_tags(document);
  // This reads the options of every step and entry.
  const std::string yaml = document_text(document, Syntax::Yaml);
  document_text(read_yaml_document(read_yaml_text(yaml, path), path), Syntax::Kettle);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string path = scratch_file("input.ktr", Input(data, size).rest());
  accepts([&] { convert(path); });
  return 0;
}

}  // namespace decant::fuzz
