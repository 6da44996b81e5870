#pragma once

#include <span>

#include "files/text/cells.h"
#include "values/batch.h"
#include "values/conversion.h"

namespace decant::files {

/// A field of a text file. One that is `lazy` keeps its text.
struct TextField {
  Field field;
  /// The text that stands for NULL, and the text that is read in place of a NULL.
  std::string null_text;
  std::string default_text;
  /// For a number that is known to have a NumberSpelling with this point. 0 goes by the format.
  char point = 0;
};

/// Rows of a file. A value that has a problem is NULL.
struct TextRows {
  Batch batch;
  std::vector<int64_t> lines;
  /// By row, then by field.
  std::vector<TextProblem> problems;
  std::optional<size_t> first_empty_row;

  /// One for each row that has problems.
  Rejections rejections(const std::string& path, std::string_view code) const;
};

/// Turns cells into typed columns. Any thread may use it.
class RowParser {
 public:
  RowParser(std::vector<TextField> fields, TextRules rules, const Conventions& conventions);

  const SchemaPtr& schema() const { return schema_; }

  /// `places` holds each field's index among the cells of a record. `block` is the text that they
  /// were cut from, and `charset` names what it was decoded from.
  TextRows parse(Cells cells, std::span<const size_t> places, std::string_view block,
                 const std::string& charset) const;

 private:
  struct Reader {
    TextField spec;
    TextParser parser;
  };
  /// The text to convert; one with a null pointer for NULL.
  std::string_view prepared(std::string_view text, const TextField& spec) const;
  std::string_view prepared_as_kettle_text(std::string_view text, const TextField& spec) const;
  Column read_column(size_t index, size_t place, Cells& cells) const;

  std::vector<Reader> readers_;
  TextRules rules_;
  bool empty_is_null_;
  SchemaPtr schema_;
};

/// Kettle pads or cuts its NULL text to the length of the value, and ignores letter case.
bool resembles(std::string_view text, std::string_view null_text);

}  // namespace decant::files
