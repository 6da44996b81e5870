#include <map>

#include "base/cancellation.h"
#include "files/file_system.h"
#include "files/xml/xml_schema.h"
#include "sdk/siblings.h"
#include "sdk/step.h"
#include "values/conversion.h"

namespace decant {
namespace {

using files::XmlDocument;
using files::XmlSchema;

constexpr size_t kMostKeptSchemas = 64;

enum class SchemaSource { File, Field };
constexpr Choice kSources[] = {{SchemaSource::File, "file", "filename"},
                               {SchemaSource::Field, "field", "fieldname"}};

struct ValidateXmlOptions {
  Text schema;
  std::string field;
  bool field_is_path = false;
  SchemaSource source = SchemaSource::File;
  std::string schema_field;
  Text result = "valid";
  bool as_text = false;
  Text if_valid;
  Text if_invalid;
  bool adds_message = false;
  Text message_field;
  bool allow_doctype = false;
};

void declare(ValidateXmlOptions& xml, Options& options) {
  options.text(xml.schema, "schema").xml("xdsfilename").role(Role::Path).help("The XSD file.");
  options.input_field(xml.field, "field").xml("xmlstream").required().help("The field with XML.");
  options.flag(xml.field_is_path, "field_is_path")
      .xml("xmlsourcefile")
      .help("That field has the path of a file, and not the text.");
  options.choice(xml.source, "schema_from", kSources)
      .xml("xsdsource")
      .help("Which of `schema` and `schema_field` to use, where both are named.");
  options.input_field(xml.schema_field, "schema_field")
      .xml("xsddefinedfield")
      .help("A field with the path of each row's XSD file.");
  options.text(xml.result, "result").xml("resultfieldname").help("The new field, a Boolean.");
  options.flag(xml.as_text, "as_text")
      .xml("outputstringfield")
      .help("Makes it one of two texts instead.");
  options.text(xml.if_valid, "if_valid").xml("ifxmlvalid").help("The text for valid XML.");
  options.text(xml.if_invalid, "if_invalid").xml("ifxmlunvalid").help("The text for any other.");
  options.flag(xml.adds_message, "add_message")
      .xml("addvalidationmsg")
      .help("Adds the first fault. Without Kettle's behaviour, naming its field does.");
  options.text(xml.message_field, "message_field")
      .xml("validationmsgfield")
      .help("The field for that fault.");
  options.flag(xml.allow_doctype, "allow_doctype")
      .xml("allowExternalEntities")
      .help("Lets a valid document have a DOCTYPE. What lies outside it is still not read.");
}

class ValidateXml : public Step {
 public:
  ValidateXml(const ValidateXmlOptions& xml, BindContext& context)
      : xml_(xml), settings_{.allows_doctype = xml.allow_doctype} {
    const bool kettle = context.conventions().kettle;
    Schema schema = *context.input();
    field_ = schema.index(xml.field);
    if (xml.source == SchemaSource::Field || (xml.schema.empty() && !xml.schema_field.empty())) {
      schema_field_ = schema.index(xml.schema_field);
    } else if (xml.schema.empty()) {
      throw Error("missing_option", "no \"schema\" is named");
    }
    if (xml.result.empty()) throw Error("missing_option", "the \"result\" has no name");
    const auto text = [&](const Text& option) {
      return option.empty() ? Value() : Value::of_text(context.resolve(option));
    };
    valid_ = xml.as_text ? text(xml.if_valid) : Value::of_boolean(true);
    invalid_ = xml.as_text ? text(xml.if_invalid) : Value::of_boolean(false);
    schema.add({context.resolve(xml.result), valid_.type()});
    adds_message_ = (xml.adds_message || !kettle) && !xml.message_field.empty();
    if (adds_message_) schema.add({context.resolve(xml.message_field)});
    output_ = share(std::move(schema));
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    if (xml_.field_is_path) context.siblings().await_files();
    const auto texts = [&](size_t index) {
      return TextPrinter(batch.field(index), context.conventions()).print(batch.column(index));
    };
    const Column documents = texts(field_);
    const Column paths = schema_field_ ? texts(*schema_field_) : Column();
    // A schema that cannot be used fails the run, where Kettle would call every document invalid.
    if (!schema_field_ && !only_) only_.emplace(context.path(xml_.schema));
    ColumnBuilder results(valid_.type(), batch.rows());
    ColumnBuilder messages(Type::String, batch.rows());
    Rejections rejections;
    for (size_t row = 0; row < batch.rows(); ++row) {
      throw_if_stopped(context.stop());
      std::optional<Error> fault;
      try {
        const XmlSchema& schema = only_ ? *only_ : schema_at(context.local_path(paths.text(row)));
        fault = fault_in(documents.text(row), schema, context);
      } catch (const Error& error) {
        const Diagnostic& found = error.diagnostic();
        rejections.push_back(
            {row, found.message, xml_.field, "XSD001", found.location, found.help});
      }
      results.append(fault ? invalid_ : valid_);
      fault ? messages.append_text(fault->what()) : messages.append_null();
    }
    std::vector<Column> added{results.finish()};
    if (adds_message_) added.push_back(messages.finish());
    context.emit_except(batch.extended(output_, added), batch, rejections);
  }

 private:
  const XmlSchema& schema_at(const std::string& path) {
    if (kept_.size() == kMostKeptSchemas && !kept_.contains(path)) kept_.clear();
    return kept_.try_emplace(path, path).first->second;
  }

  std::optional<Error> fault_in(std::string_view given, const XmlSchema& schema,
                                const Scope& scope) const {
    const std::string path = xml_.field_is_path ? scope.local_path(given) : "";
    if (xml_.field_is_path && !files::file_system_of(path).info(path)) {
      throw errno_error("cannot read " + path, ENOENT);
    }
    try {
      return schema.fault_in(xml_.field_is_path ? XmlDocument::of_file(path, settings_)
                                                : XmlDocument::of_text(given, settings_));
    } catch (const Error& error) {
      if (error.code() == "io") throw;
      return error;
    }
  }

  ValidateXmlOptions xml_;
  files::XmlSettings settings_;
  size_t field_ = 0;
  std::optional<size_t> schema_field_;
  Value valid_;
  Value invalid_;
  bool adds_message_ = false;
  SchemaPtr output_;
  std::optional<XmlSchema> only_;
  std::map<std::string, XmlSchema> kept_;
};

Bound bind(const ValidateXmlOptions& xml, BindContext& context) {
  auto step = std::make_unique<ValidateXml>(xml, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<ValidateXmlOptions>& step) {
  step.name = "validate_xml";
  step.kettle = "XSDValidator";
  step.family = "XML and JSON";
  step.summary = "Adds whether each row's XML is valid by an XML Schema.";
  step.example = "- validate_xml:\n    schema: order.xsd\n    field: xml\n    message_field: fault";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
