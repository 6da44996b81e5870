#pragma once

#include "files/text/line_reader.h"
#include "files/text/line_splitter.h"
#include "steps/files/error_notes.h"
#include "steps/files/file_facts.h"
#include "steps/files/inferred_fields.h"
#include "steps/files/input_files.h"
#include "steps/files/text_options.h"

namespace decant {

struct ReadTextOptions {
  enum class Layout { Delimited, Fixed };
  enum class Unit { Characters, Bytes };

  struct Field : InputFieldOptions {
    int position = -1;
    bool repeat = false;
  };
  struct Filter {
    Text text;
    int position = -1;
    bool keep = false;
    bool stop = false;
  };

  std::vector<FileChoice> files;
  std::vector<Field> fields;
  InferenceOptions inference;
  Layout layout = Layout::Delimited;
  Text separator = ",";
  Text quote = "\"";
  Text escape;
  Unit unit = Unit::Characters;
  Text encoding;
  files::Compression compression = files::Compression::ByName;
  files::LineEnds line_ends = files::LineEnds::Any;
  int skip_lines = 0;
  int header = 1;
  int footer = 0;
  int wraps = 0;
  int rows_per_page = 0;
  bool skip_empty_lines = true;
  bool skip_empty_rows = false;
  std::vector<Filter> filters;
  Text limit;
  bool lenient_dates = false;
  std::string date_locale;
  bool add_to_result = false;
  bool old_rules = false;
  bool header_names_fields = false;

  std::string file_field;
  std::string file_step;
  bool pass_fields = false;

  bool ignore_errors = false;
  bool skip_bad_rows = false;
  bool skip_bad_files = false;
  std::string error_count_field;
  std::string error_fields_field;
  std::string error_text_field;
  Text bad_file_field;
  Text bad_file_message_field;
  ErrorNoteOptions notes;

  std::string file_name_field;
  std::string row_number_field;
  bool row_numbers_by_file = false;
  FileFactOptions facts;
};

void declare_read_text(ReadTextOptions& text, Options& options);
/// Throws for options that do not go together.
void check_read_text(const ReadTextOptions& text, const BindContext& context);

files::Dialect dialect_of(const ReadTextOptions& text, const Scope& scope);
files::LineLayout layout_of(const ReadTextOptions& text, const Scope& scope);
std::vector<files::Extent> extents_of(const ReadTextOptions& text);

}  // namespace decant
