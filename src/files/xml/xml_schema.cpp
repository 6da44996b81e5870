#include "files/xml/xml_schema.h"

#include <libxml/xmlschemas.h>

#include "files/xml/libxml.h"

namespace decant::files {

XmlSchema::XmlSchema(const std::string& path) {
  const LibraryCall call(LibraryCall::Reach::Files);
  const Owned<xmlSchemaParserCtxt, xmlSchemaFreeParserCtxt> parser(
      xmlSchemaNewParserCtxt(path.c_str()));
  schema_.reset(xmlSchemaParse(parser.get()), xmlSchemaFree);
  if (!schema_) throw call.failure("bad_schema", "the schema cannot be used: ").at({path});
}

std::optional<Error> XmlSchema::fault_in(const XmlDocument& document) const {
  const LibraryCall call(LibraryCall::Reach::Nothing);
  const Owned<xmlSchemaValidCtxt, xmlSchemaFreeValidCtxt> validator(
      xmlSchemaNewValidCtxt(schema_.get()));
  if (xmlSchemaValidateDoc(validator.get(), document.raw()) == 0) return std::nullopt;
  return call.failure("invalid_xml", "");
}

}  // namespace decant::files
