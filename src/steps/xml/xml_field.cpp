#include "steps/xml/xml_field.h"

#include "base/diagnostic.h"
#include "files/xml/xml_printer.h"
#include "options/injection_keys.h"

namespace decant {

void declare_xml_field(XmlField& field, Options& options) {
  options.input_field(field.name, "name")
      .required()
      .injected("OUTPUT_FIELDNAME|OUTPUT_FIELD_NAME")
      .help("The field.");
  options.text(field.element, "element")
      .injected("OUTPUT_ELEMENTNAME|OUTPUT_ELEMENT_NAME")
      .help("The name of its element or attribute. By default, the field's.");
  declare_format(field.format, options, {.trim = ""});
  name_injection_keys(options, {{"format", "OUTPUT_FORMAT"},
                                {"length", "OUTPUT_LENGTH"},
                                {"precision", "OUTPUT_PRECISION"},
                                {"decimal", "OUTPUT_DECIMAL|OUTPUT_DECIMAL_SYMBOL"},
                                {"grouping", "OUTPUT_GROUP|OUTPUT_GROUPING_SYMBOL"},
                                {"currency", "OUTPUT_CURRENCY|OUTPUT_CURRENCY_SYMBOL"}});
  // Kettle goes by the type that the field has.
  options.passes_over("type");
}

void check_xml_name(const std::string& name) {
  if (files::is_xml_name(name)) return;
  throw Error("bad_option", "{} cannot be a name in XML", quoted_value(name))
      .help("give the field an \"element\" that starts with a letter and has no space");
}

Field with_format(Field field, const Format& format) {
  for (const auto part : {&Format::mask, &Format::decimal, &Format::grouping, &Format::currency}) {
    if (!(format.*part).empty()) field.format.*part = format.*part;
  }
  return field;
}

}  // namespace decant
