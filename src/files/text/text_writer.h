#pragma once

#include "files/byte_set.h"
#include "files/charset.h"
#include "values/batch.h"
#include "values/conversion.h"

namespace decant::files {

/// How rows are written as lines.
struct TextStyle {
  /// Kettle quotes only Strings, and not for a line break. Otherwise RFC 4180 applies, and an empty
  /// string is quoted to tell it from NULL.
  bool kettle = false;
  std::string separator = ",";
  std::string quote = "\"";
  std::string line_end = "\n";
  /// Quotes every String.
  bool quotes_always = false;
  /// Quotes a value that holds a separator or a quote.
  bool quotes_where_needed = true;
  /// Outside Kettle: pads each value that has a length to it. In Kettle: overrules `quotes_always`.
  bool pads = false;
  /// Kettle's "fast data dump": values as Java prints them, with no format.
  bool unformatted = false;
  Charset charset;
};

struct PrintedField {
  size_t index = 0;  ///< In the batch.
  Field field;       ///< With the format to write it in.
  std::string null_text;
  /// A lazy field's text is written as it was read.
  bool keeps_lazy_text = false;
};

struct PrintedRows {
  Bytes bytes;
  /// Where each row's line ends.
  std::vector<size_t> ends;
  /// The first field whose text Kettle's rules cut to its length, if one was.
  std::string cut_field;

  std::string_view lines(size_t first, size_t count) const {
    const size_t start = first == 0 ? 0 : ends[first - 1];
    return bytes.view().substr(start, ends[first + count - 1] - start);
  }
};

/// Prints rows as delimited or fixed-width lines, in the bytes of a character set. Any thread may
/// use it.
class TextWriter {
 public:
  TextWriter(std::vector<PrintedField> fields, TextStyle style, const Conventions& conventions);
  /// Every field, by RFC 4180.
  TextWriter(const Schema& schema, const Conventions& conventions);

  std::string header() const;
  /// Throws for a value that the character set, or a fixed width, cannot hold.
  PrintedRows print(const Batch& batch) const;
  /// The least that padding makes of a row, however short its values are.
  size_t padded_row_bytes() const;
  std::string encoded(std::string_view text) const;

 private:
  struct Printer {
    PrintedField spec;
    TextPrinter printer;
  };
  struct Texts;

  Texts texts_of(const Printer& printer, const Batch& batch, PrintedRows& rows) const;
  Column printed(const Printer& printer, const Batch& batch, PrintedRows& rows) const;
  bool is_fixed(const Field& field) const;
  bool needs_quotes(std::string_view text) const;
  void append_quoted(std::string_view text, Bytes& out) const;
  void append_cell(const Texts& texts, size_t row, Bytes& out) const;
  void print_recoded(const std::vector<Texts>& columns, size_t count, PrintedRows& rows) const;

  std::vector<Printer> printers_;
  TextStyle style_;
  ByteSet marks_;
  bool empty_is_null_;
};

}  // namespace decant::files
