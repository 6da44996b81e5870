#pragma once

#include "steps/files/read_text_options.h"

namespace decant {

/// The fields that `read_text` puts after a file's own: a row's errors, its number, and facts
/// about the file.
class AddedFields {
 public:
  AddedFields(const ReadTextOptions& text, const Scope& scope);

  void append_fields(Schema& schema) const;

  struct Numbers {
    /// Rows of this file before these, and rows that the step has written.
    int64_t in_file = 0;
    int64_t written = 0;
  };
  /// Appends a column for each field, with a value for each of the rows that are `kept`.
  void append_columns(const files::TextRows& rows, const Rows& kept, const files::FileInfo& file,
                      Numbers before, std::vector<Column>& columns) const;

 private:
  enum class Kind { ErrorCount, ErrorFields, ErrorText, Path, RowNumber };
  struct Added {
    Kind kind;
    Field field;
  };

  Value about_errors(Kind kind, const files::TextRows& rows,
                     std::span<const files::TextProblem> problems, int64_t number) const;

  std::vector<Added> added_;
  FileFacts facts_;
  bool numbers_by_file_;
  bool kettle_;
  std::string line_end_;
};

}  // namespace decant
