#include "files/xml/xml_schema.h"
#include "sdk/entry.h"

namespace decant {
namespace {

struct ValidateXmlOptions {
  Text file;
  Text schema;
  bool allow_doctype = false;
};

void declare(ValidateXmlOptions& xml, Options& options) {
  options.text(xml.file, "file")
      .xml("xmlfilename")
      .role(Role::Path)
      .required()
      .help("The XML file.");
  options.text(xml.schema, "schema")
      .xml("xsdfilename")
      .role(Role::Path)
      .required()
      .help("The XSD file.");
  options.flag(xml.allow_doctype, "allow_doctype")
      .xml("allowExternalEntities")
      .help("Lets a valid document have a DOCTYPE. What lies outside it is still not read.");
}

void run(const ValidateXmlOptions& xml, EntryContext& context, Result& result) {
  if (xml.file.empty() || xml.schema.empty()) {
    throw Error("missing_option", R"(give both a "file" and a "schema")");
  }
  const files::XmlSchema schema(context.path(xml.schema));
  const std::string path = context.path(xml.file);
  auto fault =
      schema.fault_in(files::XmlDocument::of_file(path, {.allows_doctype = xml.allow_doctype}));
  result.success = !fault;
  if (fault) context.log().report(fault->at({path}).diagnostic());
}

void describe(EntrySpec<ValidateXmlOptions>& entry) {
  entry.name = "validate_xml";
  entry.kettle = "XSD_VALIDATOR";
  entry.family = "Jobs";
  entry.summary = "Succeeds if an XML file is valid by an XML Schema.";
  entry.example = "- validate_xml:\n    file: orders.xml\n    schema: orders.xsd";
  entry.implement(declare, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
