#include <map>

#include "base/cancellation.h"
#include "sdk/step.h"
#include "sdk/stylesheet_options.h"
#include "values/conversion.h"
#include "values/unicode.h"

namespace decant {
namespace {

using files::Stylesheet;

constexpr size_t kMostKeptStylesheets = 64;

struct XsltOptions : StylesheetOptions {
  Text stylesheet;
  std::string field;
  Text result = "result";
  bool from_field = false;
  std::string stylesheet_field;
  bool field_names_file = false;
};

void declare_parameter(StylesheetOptions::Pair& parameter, Options& options) {
  options.text(parameter.name, "name").required().help("The stylesheet's parameter.");
  options.text(parameter.value, "field").required().role(Role::InputField).help("Its value.");
}

void declare(XsltOptions& xslt, Options& options) {
  options.text(xslt.stylesheet, "stylesheet")
      .xml("xslfilename")
      .role(Role::Path)
      .help("The file of the stylesheet.");
  options.input_field(xslt.field, "field").xml("fieldname").required().help("The field with XML.");
  options.text(xslt.result, "result").xml("resultfieldname").help("The new field.");
  options.flag(xslt.from_field, "use_stylesheet_field")
      .xml("xslfilefielduse")
      .help("Takes each row's own stylesheet. Without Kettle's behaviour, naming the field does.");
  options.input_field(xslt.stylesheet_field, "stylesheet_field")
      .xml("xslfilefield")
      .help("The field with that stylesheet.");
  options.flag(xslt.field_names_file, "stylesheet_field_is_path")
      .xml("xslfieldisafile")
      .absent("Y")
      .help("That field has the path of a file, and not the text.");
  options.list(xslt.parameters, "parameters", declare_parameter)
      .xml("parameters/parameter")
      .help("Fields to hand to the stylesheet, as text.");
  declare_stylesheet(xslt, options, "xslfactory");
}

class Xslt : public Step {
 public:
  Xslt(const XsltOptions& xslt, BindContext& context)
      : xslt_(xslt), settings_(stylesheet_settings(xslt, context)) {
    Schema schema = *context.input();
    read_.push_back(schema.index(xslt.field));
    for (const auto& parameter : xslt.parameters) {
      names_.push_back(context.resolve(parameter.name));
      read_.push_back(schema.index(context.resolve(parameter.value)));
    }
    from_field_ =
        xslt.from_field || (!context.conventions().kettle && !xslt.stylesheet_field.empty());
    if (from_field_) {
      read_.push_back(schema.index(xslt.stylesheet_field));
    } else if (xslt.stylesheet.empty()) {
      throw Error("missing_option", "no \"stylesheet\" is named");
    }
    schema.add({.name = context.resolve(xslt.result), .origin = context.name()});
    output_ = share(std::move(schema));
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    std::vector<Column> texts;
    for (const size_t index : read_) {
      Field field = batch.field(index);
      if (field.type == Type::Integer) field.format = {.mask = "0"};
      texts.push_back(TextPrinter(field, context.conventions()).print(batch.column(index)));
    }
    if (!from_field_ && !only_)
      only_ = Stylesheet::of_file(context.path(xslt_.stylesheet), settings_);
    ColumnBuilder results(Type::String, batch.rows());
    Rejections rejections;
    for (size_t row = 0; row < batch.rows(); ++row) {
      throw_if_stopped(context.stop());
      try {
        results.append_text(transform(texts, row, context));
      } catch (const Error& error) {
        const Diagnostic& found = error.diagnostic();
        rejections.push_back(
            {row, found.message, xslt_.field, "XSLT01", found.location, found.help});
        results.append_null();
      }
    }
    context.emit_except(batch.extended(output_, std::array{results.finish()}), batch, rejections);
  }

 private:
  const Stylesheet& stylesheet_of(std::string_view given, const Scope& scope) {
    if (const auto known = kept_.find(given); known != kept_.end()) return known->second;
    if (kept_.size() == kMostKeptStylesheets) kept_.clear();
    const Stylesheet sheet = xslt_.field_names_file
                                 ? Stylesheet::of_file(scope.local_path(given), settings_)
                                 : Stylesheet::of_text(given, settings_);
    return kept_.emplace(given, sheet).first->second;
  }

  std::string transform(const std::vector<Column>& texts, size_t row, const Scope& scope) {
    const Stylesheet& sheet = only_ ? *only_ : stylesheet_of(texts.back().text(row), scope);
    files::NamedTexts parameters;
    for (size_t i = 0; i < names_.size(); ++i) {
      if (!texts[i + 1].is_null(row)) parameters.emplace_back(names_[i], texts[i + 1].text(row));
    }
    const auto document = files::XmlDocument::of_text(texts[0].text(row), Stylesheet::reading());
    return decode_text(sheet.apply(document, parameters), sheet.charset());
  }

  XsltOptions xslt_;
  Stylesheet::Settings settings_;
  bool from_field_ = false;
  /// The XML, the parameters, and perhaps the stylesheet.
  std::vector<size_t> read_;
  std::vector<std::string> names_;
  SchemaPtr output_;
  std::optional<Stylesheet> only_;
  std::map<std::string, Stylesheet, std::less<>> kept_;
};

Bound bind(const XsltOptions& xslt, BindContext& context) {
  auto step = std::make_unique<Xslt>(xslt, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<XsltOptions>& step) {
  step.name = "xslt";
  step.kettle = "XSLT";
  step.family = "XML and JSON";
  step.summary = "Applies an XSLT 1.0 stylesheet to the XML in a field.";
  step.example = "- xslt:\n    stylesheet: invoice.xsl\n    field: xml\n    result: html";
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
