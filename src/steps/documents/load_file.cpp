#include "files/memory_source.h"
#include "options/switched_text.h"
#include "steps/documents/document_input.h"
#include "steps/files/text_options.h"

namespace decant {
namespace {

using Part = DocumentField::Part;

constexpr size_t kLargestFile = size_t{1} << 30;
constexpr size_t kReadBytes = size_t{64} << 10;

constexpr Choice kParts[] = {{Part::Content, "content", "content"}, {Part::Size, "size", "size"}};

void declare_field(DocumentField& field, Options& options) {
  options.text(field.name, "name").required().help("The field's name.");
  options.choice(field.part, "holds", kParts)
      .xml("element_type")
      .forgiving()
      .help("The file's content, or its size in bytes.");
  declare_document_format(field, options);
  // A file always has a content and a size, so there is nothing to repeat.
  options.passes_over("repeat");
}

CustomOption field_option(DocumentOptions& load) {
  return switched_text(load.field, "IsInFields", "DynamicFilenameField");
}

void declare(DocumentOptions& load, Options& options) {
  declare_files(load, options);
  options.custom("file_field", field_option(load))
      .xml("")
      .help("A field of the steps in `from` that names the files, in place of `files`.");
  options.list(load.fields, "fields", declare_field)
      .xml("fields/field")
      .help("By default one string, named content.");
  options.text(load.encoding, "encoding")
      .role(Role::Charset)
      .help("The character set. By default, the project's.");
  options.flag(load.skip_missing_files, "skip_missing_files")
      .xml("IsIgnoreMissingPath")
      .help("Passes over a file that `file_field` names and that is not there.");
  declare_document_rows(load, options);
  declare_file_facts(load, options);
  options.passes_over("IsInFields|DynamicFilenameField");
  options.after_kettle([&load](const Node& step) { drop_unused_source(load, step); });
}

DocumentOptions completed(DocumentOptions load, const Scope& scope) {
  load.field_holds = DocumentOptions::Holds::File;
  if (load.fields.empty() && !scope.conventions().kettle) load.fields.push_back({"content"});
  for (DocumentField& field : load.fields) {
    if (field.type != TypeOrNone::None) continue;
    field.type = field.part == Part::Size ? TypeOrNone::Integer : TypeOrNone::String;
  }
  return load;
}

class LoadFile : public DocumentInput {
 public:
  LoadFile(const DocumentOptions& load, BindContext& context)
      : DocumentInput(load, {}, context),
        fields_(load.fields),
        charset_(charset_of(load.encoding, context)) {
    unpacks_ = false;
  }

 private:
  void read(Document document, DocumentRows& rows, const Scope& scope) override {
    Bytes bytes;
    while (document.bytes->append_to(bytes, kReadBytes) == kReadBytes) {
      if (bytes.size() > kLargestFile) throw Error("too_large", "the file is larger than 1 GB");
    }
    for (size_t i = 0; i < fields_.size(); ++i) {
      if (fields_[i].part == Part::Size) {
        rows.set(i, std::to_string(bytes.size()), true);
      } else if (fields_[i].type == TypeOrNone::Binary) {
        rows.set(i, bytes.view());
      } else {
        rows.set(i, decoded(bytes.view(), scope));
      }
    }
    rows.end_row(0);
  }

  std::string decoded(std::string_view bytes, const Scope& scope) const {
    Bytes text;
    if (scope.conventions().kettle) {
      // Kettle keeps a byte order mark.
      files::Recoder(charset_).decode(bytes, true, text);
    } else {
      files::TextSource source(std::make_unique<files::MemorySource>(bytes), charset_);
      while (source.append_to(text, kReadBytes) == kReadBytes) continue;
    }
    if (files::is_utf8(text.view())) return std::string(text.view());
    throw Error("bad_charset", "this file is not {} text", charset_.name())
        .help(R"(give its "encoding", or read it as "type: binary")");
  }

  std::vector<DocumentField> fields_;
  files::Charset charset_;
};

Bound bind(const DocumentOptions& load, BindContext& context) {
  return bind_document_input<LoadFile>(completed(load, context), context);
}

void describe(StepSpec<DocumentOptions>& step) {
  step.name = "load_file";
  step.kettle = "LoadFileInput";
  step.family = "Files";
  step.summary = "Gives a row for each file, with all of its content in one field.";
  step.example = "- load_file:\n    files: letters/*.txt\n    short_name_field: file";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
