#include "steps/documents/document_options.h"

#include <algorithm>

#include "options/injection_keys.h"
#include "options/switched_text.h"
#include "steps/files/text_options.h"

namespace decant {
namespace {

using Holds = DocumentOptions::Holds;

constexpr std::array<std::string_view, 3> kHoldsWords = {"text", "file", "url"};

/// Kettle has a flag for each, and one more for using a field at all.
CustomOption holds_option(DocumentOptions& document) {
  const auto read = [&document](const Node& node, Syntax syntax) {
    if (syntax == Syntax::Kettle) {
      document.field_holds = node.flag_at("readurl") ? Holds::Url : Holds::Text;
      if (node.flag_at("IsAFile")) document.field_holds = Holds::File;
      return;
    }
    const auto* const word = std::ranges::find(kHoldsWords, node.text);
    if (word == kHoldsWords.end()) {
      throw Error("bad_option", "\"field_holds\" is text, file or url, not {}",
                  quoted_value(node.text));
    }
    document.field_holds = static_cast<Holds>(word - kHoldsWords.begin());
  };
  const auto write = [&document](Node& node, Syntax syntax) {
    const Holds holds = document.field_holds;
    if (syntax == Syntax::Kettle) {
      node.add_at("IsInFields", document.field.empty() ? "N" : "Y");
      node.add_at("IsAFile", holds == Holds::File ? "Y" : "N");
      node.add_at("readurl", holds == Holds::Url ? "Y" : "N");
    } else if (holds != Holds::Text) {
      node = Node::scalar(node.name, std::string(kHoldsWords[static_cast<size_t>(holds)]));
    }
  };
  return {read, write, R"({"enum": ["text", "file", "url"]})"};
}

}  // namespace

void declare_document_format(DocumentField& field, Options& options) {
  options.choice(field.type, "type", kTypeOrNoneChoices)
      .injected("FIELD_TYPE|INPUTFIELD_TYPE")
      .help("What its text is read as. With `none` it is inferred, or a string as in Kettle.");
  declare_format(field.format, options);
  name_injection_keys(options, {{"format", "FIELD_FORMAT|INPUTFIELD_FORMAT"},
                                {"length", "FIELD_LENGTH|INPUTFIELD_LENGTH"},
                                {"precision", "FIELD_PRECISION|INPUTFIELD_PRECISION"},
                                {"decimal", "FIELD_DECIMAL|INPUTFIELD_DECIMAL"},
                                {"grouping", "FIELD_GROUP|INPUTFIELD_GROUPING"},
                                {"currency", "FIELD_CURRENCY|INPUTFIELD_CURRENCY"},
                                {"trim", "FIELD_TRIM_TYPE|INPUTFIELD_TRIM_TYPE"}});
}

Option& declare_repeat(DocumentField& field, Options& options) {
  return options.flag(field.repeat, "repeat")
      .absent("Y")
      .injected("FIELD_REPEAT|INPUTFIELD_REPEAT")
      .help("Where it has no value, takes that of the row before.");
}

void declare_files(DocumentOptions& document, Options& options) {
  options.list(document.files, "files", declare_file_choice)
      .xml("file")
      .side_by_side()
      .help("The files to read.");
}

void declare_source_field(DocumentOptions& document, Options& options, std::string_view tag) {
  options.input_field(document.field, "field")
      .xml(tag)
      .injected("SOURCE_FIELD_NAME|XML_FIELD")
      .help("A field that gives a document for each row, in place of `files`.");
  options.custom("field_holds", holds_option(document))
      .xml("")
      .help("What that field holds: the document's `text`, the path of its `file`, or its `url`.");
  options.passes_over("IsInFields|IsAFile|readurl");
}

void drop_unused_source(DocumentOptions& document, const Node& step) {
  if (!step.flag_at("IsInFields")) {
    document.field.clear();
    return;
  }
  document.files.clear();
  if (document.field.empty()) {
    throw Error("missing_option", "the step reads from a field, but names none");
  }
}

void declare_document_rows(DocumentOptions& document, Options& options) {
  options.text(document.limit, "limit")
      .injected("ROW_LIMIT|ROWLIMIT")
      .help("The most rows to give. 0 means all.");
  options.flag(document.skip_empty_files, "skip_empty_files")
      .xml("IsIgnoreEmptyFile")
      .injected("IGNORE_EMPTY_FILE|IGNORE_EMPTY_FILES")
      .help("Passes over a file of no bytes.");
  options.flag(document.add_to_result, "add_to_result")
      .xml("addresultfile")
      .injected("ADD_RESULT_FILE")
      .help("Adds the files to the result's files.");
  options
      .custom("file_name_field",
              switched_text(document.file_name_field, "include", "include_field"))
      .xml("")
      .injected("FILE_NAME_FIELDNAME")
      .help("Adds a field with the file's path.");
  options
      .custom("row_number_field",
              switched_text(document.row_number_field, "rownum", "rownum_field"))
      .xml("")
      .injected("ROW_NUMBER_FIELDNAME|ROWNUMBER_FIELD")
      .help("Adds a field that counts the rows from 1.");
  options.passes_over("include|include_field|rownum|rownum_field");
}

void declare_parsed_source(DocumentOptions& document, Options& options) {
  options.text(document.url, "url")
      .yaml_only()
      .help("An http or https address to read, in place of `files`.");
  options.flag(document.needs_a_file, "needs_a_file")
      .xml("doNotFailIfNoFile")
      .inverted()
      .help("Fails if no file is found, though none of them is required.");
  declare_inference(document.inference, options);
}

void declare_file_facts(DocumentOptions& document, Options& options) {
  options.text(document.short_name_field, "short_name_field")
      .xml("shortFileFieldName")
      .injected("FILE_SHORT_FILE_FIELDNAME|SHORT_FILE_FIELDNAME")
      .help("Adds the file's name, without its folder.");
  options.text(document.extension_field, "extension_field")
      .xml("extensionFieldName")
      .injected("FILE_EXTENSION_FIELDNAME")
      .help("Adds its extension.");
  options.text(document.folder_field, "folder_field")
      .xml("pathFieldName")
      .injected("FILE_PATH_FIELDNAME")
      .help("Adds its folder.");
  options.text(document.hidden_field, "hidden_field")
      .xml("hiddenFieldName")
      .injected("FILE_HIDDEN_FIELDNAME")
      .help("Adds whether it is hidden.");
  options.text(document.modified_field, "modified_field")
      .xml("lastModificationTimeFieldName")
      .injected("FILE_LAST_MODIFICATION_FIELDNAME|FILE_MODIFICATION_FIELDNAME")
      .help("Adds when it was last changed.");
  options.text(document.uri_field, "uri_field")
      .xml("uriNameFieldName")
      .injected("FILE_URI_FIELDNAME|FILE_URI_NAME_FIELDNAME")
      .help("Adds its URI.");
  options.text(document.root_uri_field, "root_uri_field")
      .xml("rootUriNameFieldName")
      .injected("FILE_ROOT_URI_FIELDNAME")
      .help("Adds the root of that URI.");
}

void declare_file_size(DocumentOptions& document, Options& options) {
  options.text(document.size_field, "size_field")
      .xml("sizeFieldName")
      .injected("FILE_SIZE_FIELDNAME")
      .help("Adds the file's size in bytes.");
}

}  // namespace decant
