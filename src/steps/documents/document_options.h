#pragma once

#include "options/field_options.h"
#include "steps/files/file_facts.h"
#include "steps/files/inferred_fields.h"
#include "steps/files/input_files.h"

// The options of the steps that make rows of whole documents: XML, JSON, YAML, or any file.

namespace decant {

struct DocumentField {
  enum class Part { Content, Attribute, Size };
  enum class Form { Value, Markup };

  Text name;
  Text path;
  /// None is a String to Kettle, and otherwise inferred.
  TypeOrNone type = TypeOrNone::None;
  Format format;
  bool repeat = false;
  Part part = Part::Content;
  Form form = Form::Value;
};

struct DocumentOptions : FileFactOptions {
  enum class Holds { Text, File, Url };

  std::vector<FileChoice> files;
  Text url;
  std::string field;
  Holds field_holds = Holds::Text;
  bool remove_field = false;
  std::vector<DocumentField> fields;
  InferenceOptions inference;
  Text encoding;
  Text limit;
  bool skip_empty_files = false;
  bool skip_missing_files = false;
  bool needs_a_file = false;
  bool add_to_result = false;

  std::string file_name_field;
  std::string row_number_field;
};

/// Declares the type and the format.
void declare_document_format(DocumentField& field, Options& options);
Option& declare_repeat(DocumentField& field, Options& options);

void declare_files(DocumentOptions& document, Options& options);
/// Declares `field` and `field_holds`. Call `drop_unused_source` after Kettle's tags are read.
void declare_source_field(DocumentOptions& document, Options& options, std::string_view tag);
void drop_unused_source(DocumentOptions& document, const Node& step);
/// Declares the limit, what to do about empty files, and the fields for the path and row number.
void declare_document_rows(DocumentOptions& document, Options& options);
/// Declares `needs_a_file`, `url`, and the options of inference.
void declare_parsed_source(DocumentOptions& document, Options& options);
/// Declares the fields for the other facts of a file, but for its size.
void declare_file_facts(DocumentOptions& document, Options& options);
void declare_file_size(DocumentOptions& document, Options& options);

}  // namespace decant
