#include "documents/document.h"

#include <filesystem>

#include "documents/kettle_document.h"
#include "documents/xml.h"
#include "documents/yaml.h"
#include "documents/yaml_document.h"

namespace decant {

Syntax syntax_of(const std::string& path) {
  const std::string lower = to_lower(path);
  return lower.ends_with(".yaml") || lower.ends_with(".yml") ? Syntax::Yaml : Syntax::Kettle;
}

AnyDocument load_document(const std::string& path) {
  if (syntax_of(path) == Syntax::Yaml) return read_yaml_document(read_yaml_file(path), path);
  return read_kettle_document(read_xml(path), path);
}

std::string document_text(const AnyDocument& document, Syntax syntax) {
  if (syntax == Syntax::Yaml) return write_yaml_text(write_yaml_document(document));
  return write_xml(write_kettle_document(document));
}

const graph::Document& common_part(const AnyDocument& document) {
  return std::visit([](const auto& graph) -> const graph::Document& { return graph; }, document);
}

std::string file_stem(const std::string& path) { return std::filesystem::path(path).stem(); }

}  // namespace decant
