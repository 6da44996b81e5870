#include <charconv>

#include "files/xml/xml_events.h"
#include "files/xml/xml_text.h"
#include "options/switched_text.h"
#include "steps/documents/document_input.h"
#include "steps/files/text_options.h"
#include "values/digits.h"

namespace decant {
namespace {

using files::XmlEvent;
using Kind = XmlEvent::Kind;

enum Part : size_t {
  kFile,
  kNumber,
  kTypeNumber,
  kType,
  kLine,
  kColumn,
  kId,
  kParentId,
  kLevel,
  kPath,
  kParentPath,
  kName,
  kValue,
  kParts
};

struct PartFacts {
  std::string_view key;
  std::string_view flag_tag;
  std::string_view name_tag;
  std::string_view kettle_name;
  /// 0 for an Integer, and -1 for the step's own length.
  int length;
  std::string_view help;
};

constexpr std::array<PartFacts, kParts> kFacts = {{
    {"file_name_field", "includeFilenameField", "filenameField", "xml_filename", 256,
     "Adds the file's path."},
    {"row_number_field", "includeRowNumberField", "rowNumberField", "xml_row_number", 0,
     "Adds the event's number in its document."},
    {"event_number_field", "includeDataTypeNumericField", "dataTypeNumericField",
     "xml_data_type_numeric", 0, "Adds the number that StAX has for the kind of event."},
    {"event_field", "includeDataTypeDescriptionField", "dataTypeDescriptionField",
     "xml_data_type_description", 25, "Adds the kind of event, such as START_ELEMENT."},
    {"line_field", "includeXmlLocationLineField", "xmlLocationLineField", "xml_location_line", 0,
     "Adds the line where it starts."},
    {"column_field", "includeXmlLocationColumnField", "xmlLocationColumnField",
     "xml_location_column", 0, "Adds the column."},
    {"id_field", "includeXmlElementIDField", "xmlElementIDField", "xml_element_id", 0,
     "Adds the element's number."},
    {"parent_id_field", "includeXmlParentElementIDField", "xmlParentElementIDField",
     "xml_parent_element_id", 0, "Adds that of its parent."},
    {"level_field", "includeXmlElementLevelField", "xmlElementLevelField", "xml_element_level", 0,
     "Adds how deep the element is."},
    {"path_field", "includeXmlPathField", "xmlPathField", "xml_path", 1024,
     "Adds the element's path."},
    {"parent_path_field", "includeXmlParentPathField", "xmlParentPathField", "xml_parent_path",
     1024, "Adds that of its parent."},
    {"name_field", "includeXmlDataNameField", "xmlDataNameField", "xml_data_name", -1,
     "Adds the name of the element or attribute."},
    {"value_field", "includeXmlDataValueField", "xmlDataValueField", "xml_data_value", -1,
     "Adds the text, or the attribute's value."},
}};

struct EventOptions {
  Text file;
  std::string field;
  std::array<std::string, kParts> names;
  Text skip;
  Text limit;
  Text length;
  Text encoding;
  bool namespaces = false;
  bool trim = true;
  bool add_to_result = false;
};

void declare(EventOptions& events, Options& options) {
  options.text(events.file, "file")
      .xml("filename")
      .role(Role::Path)
      .help("The file, or a field of the steps in `from` that names the files.");
  options.custom("field", switched_text(events.field, "sourceFromInput", "sourceFieldName"))
      .xml("")
      .help("A field of the steps in `from` that holds XML, in place of `file`.");
  options.passes_over("sourceFromInput|sourceFieldName");
  for (size_t part = 0; part < kParts; ++part) {
    const PartFacts& facts = kFacts[part];
    options.custom(facts.key, switched_text(events.names[part], facts.flag_tag, facts.name_tag))
        .xml("")
        .help(facts.help);
    options.passes_over(facts.flag_tag);
    options.passes_over(facts.name_tag);
  }
  options.text(events.skip, "skip")
      .xml("nrRowsToSkip")
      .help("The events to leave out at the start of each document.");
  options.text(events.limit, "limit")
      .xml("rowLimit")
      .help("Ends at the event of this number. 0 means never.");
  options.text(events.length, "length")
      .xml("defaultStringLen")
      .help("The length of the fields for the name and the value.");
  options.text(events.encoding, "encoding")
      .role(Role::Charset)
      .help("The character set. By default, the one that the file declares.");
  options.flag(events.namespaces, "namespaces")
      .xml("enableNamespaces")
      .help("Keeps prefixes in names, and gives an event for each namespace.");
  options.flag(events.trim, "trim")
      .xml("enableTrim")
      .help("Removes the blanks around texts, and drops those that are all blank.");
  options.flag(events.add_to_result, "add_to_result")
      .xml("addResultFile")
      .help("Adds the files to the result's files.");
  options.after_kettle([&events](const Node& step) {
    for (size_t part = 0; part < kParts; ++part) {
      if (!step.flag_at(kFacts[part].flag_tag) || !events.names[part].empty()) continue;
      events.names[part] = kFacts[part].kettle_name;
    }
  });
}

std::string_view kind_name(Kind kind) {
  switch (kind) {
    case Kind::StartElement:
      return "START_ELEMENT";
    case Kind::EndElement:
      return "END_ELEMENT";
    case Kind::Characters:
      return "CHARACTERS";
    case Kind::StartDocument:
      return "START_DOCUMENT";
    case Kind::EndDocument:
      return "END_DOCUMENT";
    case Kind::Attribute:
      return "ATTRIBUTE";
    case Kind::Cdata:
      return "CDATA";
    default:
      return "NAMESPACE";
  }
}

DocumentOptions document_options(const EventOptions& events, const BindContext& context) {
  DocumentOptions document{.field = events.field, .add_to_result = events.add_to_result};
  // Kettle's default would overrule what a file declares.
  if (!equals_ignoring_case(events.encoding.raw, "UTF-8") || !context.conventions().kettle) {
    document.encoding = events.encoding;
  }
  const std::string file = context.resolve(events.file);
  const bool names_field =
      context.input()->find(file) ||
      (context.has_input() && context.input_was_empty() && context.input()->size() == 0);
  if (document.field.empty() && names_field) {
    document.field = file;
    document.field_holds = DocumentOptions::Holds::File;
  }
  if (document.field.empty()) {
    // In a Kettle file it may be injected, so only a run can miss it.
    if (!file.empty()) document.files.push_back({events.file});
    document.needs_a_file = true;
  }
  const auto own_length =
      static_cast<int>(parse_integer(context.resolve(events.length)).value_or(1024));
  for (size_t part = 0; part < kParts; ++part) {
    if (events.names[part].empty()) continue;
    const int length = kFacts[part].length;
    const Type type = length == 0 ? Type::Integer : Type::String;
    Format format = make_field("", type, context.conventions()).format;
    if (context.conventions().kettle || (length < 0 && !events.length.empty())) {
      format.length = length < 0 ? own_length : length > 0 ? length : 10;
    }
    document.fields.push_back({events.names[part], {}, static_cast<TypeOrNone>(type), format});
  }
  return document;
}

class ReadXmlEvents : public DocumentInput {
 public:
  ReadXmlEvents(const EventOptions& events, BindContext& context)
      : DocumentInput(document_options(events, context), {}, context),
        kettle_(context.conventions().kettle),
        skip_(parse_integer(context.resolve(events.skip)).value_or(0)),
        limit_(parse_integer(context.resolve(events.limit)).value_or(0)),
        namespaces_(events.namespaces),
        trim_(events.trim ? Trim::Both : Trim::None) {
    size_t next = 0;
    for (size_t part = 0; part < kParts; ++part) {
      places_[part] = events.names[part].empty() ? kParts : next++;
    }
  }

 private:
  struct Element {
    int64_t id = 0;
    /// Where its name starts in the path.
    size_t name_start = 0;
  };

  void read(Document document, DocumentRows& rows, const Scope& /*scope*/) override {
    stop_at_limit();
    rows_out_ = &rows;
    file_ = document.path;
    number_ = last_id_ = 0;
    open_.assign(1, {});
    path_.clear();
    read_xml_events(*files::open_xml_text(std::move(document.bytes), document.charset),
                    [this](const XmlEvent& event) { take(event); });
  }

  std::string name_of(const XmlEvent& event) const {
    if (!namespaces_ || event.prefix.empty()) return std::string(event.name);
    return message("{}:{}", event.prefix, event.name);
  }

  std::string_view element_name() const {
    return std::string_view(path_).substr(open_.back().name_start);
  }

  void stop_at_limit() const {
    if (limit_ > 0 && number_ >= limit_) throw DocumentRows::LimitReached{};
  }

  void take(const XmlEvent& event) {
    // Kettle stops neither within a start tag nor just after an end tag.
    const bool is_in_tag = event.kind == Kind::Attribute || event.kind == Kind::Namespace;
    if (!is_in_tag && last_kind_ != Kind::EndElement) stop_at_limit();
    switch (event.kind) {
      case Kind::StartElement:
        path_ += '/';
        open_.push_back({++last_id_, path_.size()});
        path_ += name_of(event);
        return add_row(event, element_name(), {});
      case Kind::EndElement:
        add_row(event, element_name(), {});
        path_.resize(open_.back().name_start - 1);
        return open_.pop_back();
      case Kind::Characters:
      case Kind::Cdata:
        if (const auto text = trimmed(event.value, trim_); !text.empty() && has(kValue)) {
          add_row(event, element_name(), text);
        }
        return;
      case Kind::Namespace:
      case Kind::Attribute:
        if (namespaces_ || event.kind == Kind::Attribute)
          add_row(event, name_of(event), event.value);
        return;
      default:
        return add_row(event, {}, {});
    }
  }

  bool has(Part part) const { return places_[part] != kParts; }

  void set(Part part, std::optional<std::string_view> text) {
    if (has(part) && text) rows_out_->set(places_[part], *text);
  }

  void set_number(Part part, int64_t number) {
    if (!has(part)) return;
    DigitBuffer digits;
    set(part,
        std::string_view(digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr));
  }

  void add_row(const XmlEvent& event, std::optional<std::string_view> name,
               std::optional<std::string_view> value) {
    last_kind_ = event.kind;
    if (++number_ > skip_) {
      if (!file_.empty()) set(kFile, file_);
      set_number(kNumber, number_);
      set_number(kTypeNumber, static_cast<int>(event.kind));
      set(kType, kind_name(event.kind));
      set_number(kLine, event.line);
      set_number(kColumn, event.column);
      set_number(kId, open_.back().id);
      set_number(kLevel, std::ssize(open_) - 1);
      set(kPath, path_);
      if (open_.size() > 1) {
        set_number(kParentId, open_[open_.size() - 2].id);
        set(kParentPath, std::string_view(path_).substr(0, open_.back().name_start - 1));
      }
      set(kName, name);
      set(kValue, value);
      rows_out_->end_row(event.line);
    }
    if (!kettle_) stop_at_limit();
  }

  bool kettle_;
  int64_t skip_;
  int64_t limit_;
  bool namespaces_;
  Trim trim_;
  std::array<size_t, kParts> places_{};
  DocumentRows* rows_out_ = nullptr;
  std::string file_;
  int64_t number_ = 0;
  Kind last_kind_ = Kind::StartDocument;
  int64_t last_id_ = 0;
  std::vector<Element> open_;
  std::string path_;
};

Bound bind(const EventOptions& given, BindContext& context) {
  EventOptions events = given;
  if (!context.conventions().kettle) {
    context.resolve_integer(events.skip, 0, "\"skip\"");
    context.resolve_integer(events.limit, 0, "the limit");
    for (const auto& [part, name] : {std::pair(kType, "event"), std::pair(kPath, "path"),
                                     std::pair(kName, "name"), std::pair(kValue, "value")}) {
      if (events.names[part].empty()) events.names[part] = name;
    }
  }
  return bind_document_input<ReadXmlEvents>(events, context);
}

void describe(StepSpec<EventOptions>& step) {
  step.name = "read_xml_events";
  step.kettle = "XMLInputStream";
  step.family = "XML and JSON";
  step.summary =
      "Gives a row for each tag, attribute and text of XML of any size: its event, path, name and "
      "value.";
  step.example = "- read_xml_events:\n    file: dump.xml\n    line_field: line";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
