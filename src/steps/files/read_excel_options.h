#pragma once

#include "steps/files/error_notes.h"
#include "steps/files/file_facts.h"
#include "steps/files/file_names.h"
#include "steps/files/inferred_fields.h"
#include "steps/files/text_options.h"

namespace decant {

struct ReadExcelOptions {
  /// The library that Kettle reads with. decant goes by a file's content.
  enum class Engine { Poi, Jxl, StreamingPoi, Ods };

  struct Field : InputFieldOptions {
    bool repeat = false;
  };
  struct Sheet {
    Text name;
    int skip_rows = 0;
    int skip_columns = 0;
  };

  std::vector<FileChoice> files;
  std::vector<Sheet> sheets;
  std::vector<Field> fields;
  InferenceOptions inference;
  int skip_rows = 0;
  bool header = true;
  bool skip_empty_rows = true;
  bool stop_at_empty_row = false;
  Text limit;
  Text encoding;
  Engine engine = Engine::Poi;
  bool add_to_result = false;
  std::string file_field;
  std::string file_step;

  bool strict_types = false;
  bool ignore_errors = false;
  bool skip_bad_rows = false;
  ErrorNoteOptions notes;

  std::string file_name_field;
  std::string sheet_field;
  std::string sheet_row_field;
  std::string row_number_field;
  FileFactOptions facts;
};

void declare_read_excel(ReadExcelOptions& excel, Options& options);
/// Throws for options that do not go together.
void check_read_excel(const ReadExcelOptions& excel, const BindContext& context);

}  // namespace decant
