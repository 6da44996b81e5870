#include "files/text/text_writer.h"

#include "files/byte_set.h"
#include "files/text/java_text.h"
#include "values/unicode.h"

namespace decant::files {

/// A field's values as text, and what is left to do to each.
struct TextWriter::Texts {
  enum class Quoting { Never, WhereNeeded, Always };

  Column column;
  Quoting quoting = Quoting::Never;
  const PrintedField* spec = nullptr;
};

namespace {

/// Kettle's length for a CLOB. From here on a length only says that the column has no limit, as the
/// 2,147,483,647 of PostgreSQL's `text` does.
constexpr int kUnlimitedLength = 9'999'999;

std::vector<PrintedField> all_of(const Schema& schema) {
  std::vector<PrintedField> fields;
  for (const Field& field : schema) fields.push_back({fields.size(), field});
  return fields;
}

bool holds(std::string_view text, std::string_view mark) {
  return !mark.empty() && text.find(mark) != std::string_view::npos;
}

/// The bytes that may call for quotes.
ByteSet marks_of(const TextStyle& style) {
  const char separator = style.separator.empty() ? '\n' : style.separator.front();
  return {separator, style.quote.empty() ? '\n' : style.quote.front(), '\n', '\r'};
}

bool holds_any(std::string_view text, const ByteSet& marks) {
  return marks.find(text.data(), text.data() + text.size()) != text.data() + text.size();
}

/// Kettle pads and cuts every String to its length, whatever the step says about padding.
Column fitted_as_kettle(const Column& column, const PrintedField& spec, PrintedRows& rows) {
  const Format& format = spec.field.format;
  if (format.length < 0 && format.trim == Trim::None) return column;
  ColumnBuilder fitted(Type::String, column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row) && (!spec.null_text.empty() || !format.pad)) {
      fitted.append_null();
      continue;
    }
    const std::string_view text = trimmed(column.text(row), format.trim);
    const size_t start = fitted.characters().size();
    fitted.characters().append(text);
    if (format.length >= 0) fit_length(fitted.characters(), start, format.length);
    const size_t kept = fitted.characters().size() - start;
    if (kept < text.size() && rows.cut_field.empty() && !trim(text.substr(kept)).empty()) {
      rows.cut_field = spec.field.name;
    }
    fitted.end_text();
  }
  return fitted.finish();
}

Column padded(const Column& texts, const PrintedField& spec) {
  const size_t length = spec.field.format.length;
  ColumnBuilder fitted(Type::String, texts.size());
  for (size_t row = 0; row < texts.size(); ++row) {
    const std::string_view text = texts.is_null(row) ? spec.null_text : texts.text(row);
    if (java_length(text) > length) {
      throw Error("bad_value", "{} does not fit a length of {}", quoted_value(text), length)
          .field(spec.field.name);
    }
    const size_t start = fitted.characters().size();
    fitted.characters().append(text);
    fit_length(fitted.characters(), start, length);
    fitted.end_text();
  }
  return fitted.finish();
}

Column with_empty_as_null(const Column& column) {
  Rows rows(column.size());
  for (size_t row = 0; row < rows.size(); ++row)
    rows[row] = column.text(row).empty() ? kNoRow : row;
  return column.take(rows);
}

bool has_empty_text(const Column& texts) {
  for (size_t row = 0; row < texts.size(); ++row) {
    if (texts.text(row).empty() && !texts.is_null(row)) return true;
  }
  return false;
}

Error cannot_encode(std::string_view text, const Charset& charset) {
  return Error("bad_encoding", "{} cannot be written in {}",
               quoted_value(with_bad_bytes_shown(text)), charset.name())
      .help("set \"encoding\" to UTF-8, or replace such characters first");
}

}  // namespace

TextWriter::TextWriter(std::vector<PrintedField> fields, TextStyle style,
                       const Conventions& conventions)
    : style_(std::move(style)),
      marks_(marks_of(style_)),
      empty_is_null_(conventions.empty_is_null) {
  for (PrintedField& spec : fields) {
    if (spec.field.format.length >= kUnlimitedLength) spec.field.format.length = -1;
    Field field = spec.field;
    // Kettle pads only Strings here, and by a rule of its own.
    field.format.pad = false;
    try {
      TextPrinter printer(style_.unformatted ? field_as_java_prints(field) : field, conventions);
      printers_.push_back({std::move(spec), std::move(printer)});
    } catch (Error& error) {
      error.field(field.name);
      throw;
    }
  }
}

TextWriter::TextWriter(const Schema& schema, const Conventions& conventions)
    : TextWriter(all_of(schema), {}, conventions) {}

std::string TextWriter::encoded(std::string_view text) const {
  if (style_.charset.is_utf8()) return std::string(text);
  Bytes bytes;
  if (!Recoder(style_.charset).encode(text, bytes)) throw cannot_encode(text, style_.charset);
  return std::string(bytes.view());
}

bool TextWriter::needs_quotes(std::string_view text) const {
  if (!holds_any(text, marks_)) return text.empty() && !style_.kettle;
  if (holds(text, style_.separator) || holds(text, style_.quote)) return true;
  // Part of a longer separator could make a whole one with the next.
  return !style_.kettle;
}

void TextWriter::append_quoted(std::string_view text, Bytes& out) const {
  const std::string& quote = style_.quote;
  out.append(quote);
  for (size_t at = 0; !quote.empty() && (at = text.find(quote)) != std::string_view::npos;) {
    out.append(text.substr(0, at + quote.size()));
    out.append(quote);
    text.remove_prefix(at + quote.size());
  }
  out.append(text);
  out.append(quote);
}

std::string TextWriter::header() const {
  Bytes line;
  for (const auto& [spec, printer] : printers_) {
    const Field& field = spec.field;
    if (&spec != &printers_.front().spec) line.append(style_.separator);
    const size_t start = line.size();
    const bool is_quoted = (style_.quotes_always && field.type == Type::String) ||
                           (style_.quotes_where_needed && needs_quotes(field.name));
    if (is_fixed(field)) {
      line.append(field.name);
      fit_length(line, start, field.format.length);
    } else if (is_quoted && !style_.kettle) {
      append_quoted(field.name, line);
    } else {
      // Kettle does not double a quote in a name.
      line.append(is_quoted ? style_.quote + field.name + style_.quote : field.name);
    }
  }
  line.append(style_.line_end);
  return encoded(line.view());
}

bool TextWriter::is_fixed(const Field& field) const {
  return !style_.kettle && style_.pads && field.format.length > 0;
}

size_t TextWriter::padded_row_bytes() const {
  size_t bytes = 0;
  for (const auto& [spec, printer] : printers_) {
    const Field& field = spec.field;
    const bool is_padded = is_fixed(field) || (style_.kettle && field.type == Type::String);
    if (is_padded && !style_.unformatted) bytes += std::max(field.format.length, 0);
  }
  return bytes;
}

Column TextWriter::printed(const Printer& each, const Batch& batch, PrintedRows& rows) const {
  const auto& [spec, printer] = each;
  const Column& stored = batch.stored()[spec.index];
  const bool is_lazy_text = spec.field.lazy && stored.type() == Type::String;
  if (is_lazy_text && (spec.keeps_lazy_text || style_.unformatted)) return stored;
  Column column = batch.column(spec.index);
  if (column.type() == Type::String && empty_is_null_ && !spec.null_text.empty()) {
    column = with_empty_as_null(column);
  }
  if (style_.kettle && column.type() == Type::Binary) return column;
  if (style_.unformatted) return print_as_java(column, printer);
  if (style_.kettle && column.type() == Type::String) return fitted_as_kettle(column, spec, rows);
  return is_fixed(spec.field) ? padded(printer.print(column), spec) : printer.print(column);
}

TextWriter::Texts TextWriter::texts_of(const Printer& printer, const Batch& batch,
                                       PrintedRows& rows) const {
  Texts texts{printed(printer, batch, rows), Texts::Quoting::Never, &printer.spec};
  const bool is_string = printer.spec.field.type == Type::String;
  if (style_.kettle && !is_string) return texts;
  if (is_string && style_.quotes_always && !style_.pads) {
    texts.quoting = Texts::Quoting::Always;
  } else if (style_.quotes_where_needed) {
    const bool may_need = holds_any(texts.column.all_text(), marks_) ||
                          !printer.spec.null_text.empty() ||
                          (!style_.kettle && has_empty_text(texts.column));
    if (may_need) texts.quoting = Texts::Quoting::WhereNeeded;
  }
  return texts;
}

void TextWriter::append_cell(const Texts& texts, size_t row, Bytes& out) const {
  const bool is_null = texts.column.is_null(row);
  const std::string_view text = is_null ? texts.spec->null_text : texts.column.text(row);
  // Kettle quotes its NULL text as it would a value, and never an empty value.
  const bool may_quote = style_.kettle ? !text.empty() : !is_null;
  if (texts.quoting == Texts::Quoting::Never || !may_quote) return out.append(text);
  if (texts.quoting != Texts::Quoting::Always && !needs_quotes(text)) return out.append(text);
  if (style_.quote.empty() && !style_.kettle) {
    if (text.empty() ||
        !(holds(text, style_.separator) || holds(text, "\n") || holds(text, "\r"))) {
      return out.append(text);
    }
    throw Error("bad_value", "{} holds a separator or a line break", quoted_value(text))
        .field(texts.spec->field.name)
        .help("give \"quote\" a character, so that the row can be read back");
  }
  append_quoted(text, out);
}

void TextWriter::print_recoded(const std::vector<Texts>& columns, size_t count,
                               PrintedRows& rows) const {
  Recoder recoder(style_.charset);
  const std::string separator = encoded(style_.separator);
  const std::string line_end = encoded(style_.line_end);
  const bool extends_ascii = style_.charset.extends_ascii();
  Bytes cell;
  for (size_t row = 0; row < count; ++row) {
    for (const Texts& texts : columns) {
      if (&texts != columns.data()) rows.bytes.append(separator);
      cell.clear();
      append_cell(texts, row, cell);
      if (texts.column.type() == Type::Binary || (extends_ascii && is_ascii(cell.view()))) {
        rows.bytes.append(cell.view());
      } else if (!recoder.encode(cell.view(), rows.bytes)) {
        throw Error(cannot_encode(cell.view(), style_.charset).field(texts.spec->field.name));
      }
    }
    rows.bytes.append(line_end);
    rows.ends.push_back(rows.bytes.size());
  }
}

PrintedRows TextWriter::print(const Batch& batch) const {
  PrintedRows rows;
  std::vector<Texts> columns;
  size_t size = batch.rows() * (printers_.size() * style_.separator.size() + 4);
  for (const Printer& printer : printers_) {
    columns.push_back(texts_of(printer, batch, rows));
    size += columns.back().column.all_text().size();
  }
  rows.bytes.room(size);
  rows.ends.reserve(batch.rows());
  if (!style_.charset.is_utf8()) {
    print_recoded(columns, batch.rows(), rows);
    return rows;
  }
  Bytes& out = rows.bytes;
  const std::string_view separator = style_.separator;
  for (size_t row = 0; row < batch.rows(); ++row) {
    for (const Texts& texts : columns) {
      if (texts.quoting == Texts::Quoting::Never && !texts.column.is_null(row)) {
        out.append(texts.column.text(row));
      } else {
        append_cell(texts, row, out);
      }
      if (separator.size() == 1) {
        out.append(separator.front());
      } else {
        out.append(separator);
      }
    }
    if (!columns.empty()) out.truncate(out.size() - separator.size());
    out.append(style_.line_end);
    rows.ends.push_back(out.size());
  }
  return rows;
}

}  // namespace decant::files
