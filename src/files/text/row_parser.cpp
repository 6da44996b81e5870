#include "files/text/row_parser.h"

#include <algorithm>

#include "files/charset.h"
#include "files/table/number_spelling.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

constexpr std::string_view kNull;
constexpr std::string_view kEmpty = "";

std::string advice_for(const Field& field) {
  if (is_temporal(field.type)) return "give the field a \"format\" that fits, such as dd/MM/yyyy";
  if (!is_numeric(field.type)) return {};
  return "check the field's \"format\", \"decimal\" and \"grouping\"; \"null_if\" names a text for "
         "NULL";
}

std::string without_grouping(std::string_view text, char point) {
  return NumberSpelling::of(text, point) ? plain_number(text, point) : std::string(text);
}

bool is_utf8_throughout(const Column& column) {
  if (column.type() != Type::String) return true;
  for (size_t row = 0; row < column.size(); ++row) {
    // Two broken halves could make one whole character where they meet.
    if (!column.text(row).empty() && (column.text(row).front() & 0xC0) == 0x80) return false;
  }
  return is_utf8(column.all_text());
}

void report_bad_bytes(size_t index, size_t place, const std::string& charset, Cells& cells) {
  for (size_t row = 0; row < cells.rows(); ++row) {
    const std::string_view text = cells.texts[row * cells.width + place];
    if (is_utf8(text)) continue;
    const std::string shown = with_bad_bytes_shown(text);
    cells.problems.push_back(
        {row, index, shown, message("{} is not {} text", quoted_value(shown), charset),
         "set \"encoding\" to the file's character set, such as windows-1252"});
  }
}

}  // namespace

bool resembles(std::string_view text, std::string_view null_text) {
  const size_t shared = std::min(text.size(), null_text.size());
  return equals_ignoring_case(text.substr(0, shared), null_text.substr(0, shared)) &&
         text.find_first_not_of(' ', shared) == std::string_view::npos;
}

Rejections TextRows::rejections(const std::string& path, std::string_view code) const {
  Rejections all;
  for (const TextProblem& problem : problems) {
    const std::string field = problem.field == kWholeRow ? "" : batch.field(problem.field).name;
    if (all.empty() || all.back().row != problem.row) {
      all.push_back({problem.row, problem.message, field, std::string(code),
                     Location{path, lines[problem.row]}, problem.help});
    } else {
      all.back().message += ", " + problem.message;
      all.back().field += ", " + field;
      ++all.back().count;
    }
  }
  return all;
}

RowParser::RowParser(std::vector<TextField> fields, TextRules rules, const Conventions& conventions)
    : rules_(rules), empty_is_null_(conventions.empty_is_null) {
  Schema schema;
  for (TextField& spec : fields) {
    try {
      Field field = spec.field;
      // Only in Kettle does the pattern that read a value also print it, which may round it.
      if (rules == TextRules::Rfc4180) {
        field.format = {.length = field.format.length, .precision = field.format.precision};
      }
      schema.add(std::move(field));
      TextParser parser(spec.field, conventions);
      readers_.push_back({std::move(spec), std::move(parser)});
    } catch (Error& error) {
      error.field(spec.field.name);
      throw;
    }
  }
  schema_ = share(std::move(schema));
}

std::string_view RowParser::prepared_as_kettle_text(std::string_view text,
                                                    const TextField& spec) const {
  const bool is_string = spec.field.type == Type::String;
  if (text.empty() || (rules_ == TextRules::KettleText && text == spec.null_text)) text = kNull;
  if (!spec.default_text.empty() && resembles(text, spec.null_text)) text = spec.default_text;
  if (text.empty()) return is_string && !empty_is_null_ ? kEmpty : kNull;
  const bool is_blank =
      spec.null_text.empty()
          ? text.front() <= ' ' && trimmed(text, Trim::Left).empty()
          : text.size() >= spec.null_text.size() && resembles(text, spec.null_text);
  if (is_blank) return is_string ? kEmpty : kNull;
  return trimmed(text, spec.field.format.trim);
}

std::string_view RowParser::prepared(std::string_view text, const TextField& spec) const {
  const Field& field = spec.field;
  if (rules_ == TextRules::KettleCsv) {
    if (text.empty() && empty_is_null_) return kNull;
    return field.lazy ? text : trimmed(text, field.format.trim);
  }
  if (rules_ != TextRules::Rfc4180) return prepared_as_kettle_text(text, spec);
  const bool is_string = field.type == Type::String;
  if (text.data() != nullptr) text = trimmed(text, is_string ? field.format.trim : Trim::Both);
  if (text.empty() ? !is_string : text == spec.null_text) text = kNull;
  return text.data() == nullptr && !spec.default_text.empty() ? spec.default_text : text;
}

Column RowParser::read_column(size_t index, size_t place, Cells& cells) const {
  const auto& [spec, parser] = readers_[index];
  const bool keeps_text = spec.field.type == Type::String || spec.field.lazy;
  const bool is_plain =
      spec.field.format.trim == Trim::None && spec.null_text.empty() && spec.default_text.empty();
  const size_t rows = cells.rows();
  const size_t width = cells.width;
  const std::string_view* texts = cells.texts.data() + place;

  ColumnBuilder column(keeps_text ? Type::String : spec.field.type, rows);
  if (keeps_text) {
    size_t total = 0;
    for (size_t row = 0; row < rows; ++row) total += texts[row * width].size();
    column.characters().room(total);
  }
  for (size_t row = 0; row < rows; ++row) {
    std::string_view text = texts[row * width];
    // No rule touches a text that has no blank at either end.
    if (!is_plain || text.empty() || text.front() <= ' ' || text.back() <= ' ') {
      text = prepared(text, spec);
    }
    if (text.data() == nullptr) {
      column.append_null();
    } else if (keeps_text) {
      column.append_text(text);
    } else if (!(spec.point == 0 ? parser.append(text, column)
                                 : parser.append(without_grouping(text, spec.point), column))) {
      column.append_null();
      cells.problems.push_back(
          {row, index, std::string(text), parser.problem(text), advice_for(spec.field)});
    }
  }
  return column.finish();
}

TextRows RowParser::parse(Cells cells, std::span<const size_t> places, std::string_view block,
                          const std::string& charset) const {
  // The values of a row with the wrong count are in the wrong places.
  for (const TextProblem& problem : cells.problems) {
    std::fill_n(cells.texts.begin() + problem.row * cells.width, cells.width, kNull);
  }
  // Valid UTF-8 is not enough: a cut by bytes, or Kettle's way with quotes, may break a character.
  const bool is_sound = is_ascii(block);
  std::vector<Column> columns;
  columns.reserve(readers_.size());
  for (size_t i = 0; i < readers_.size(); ++i) {
    const size_t known = cells.problems.size();
    columns.push_back(read_column(i, places[i], cells));
    if (is_sound || readers_[i].spec.field.type == Type::Binary) continue;
    if (cells.problems.size() == known && is_utf8_throughout(columns.back())) continue;
    cells.problems.resize(known);
    report_bad_bytes(i, places[i], charset, cells);
    for (size_t at = known; at < cells.problems.size(); ++at) {
      cells.texts[cells.problems[at].row * cells.width + places[i]] = kNull;
    }
    columns.back() = read_column(i, places[i], cells);
  }
  std::ranges::stable_sort(cells.problems, {}, &TextProblem::row);
  const size_t rows = cells.rows();
  return {Batch(schema_, std::move(columns), rows), std::move(cells.lines),
          std::move(cells.problems), cells.first_empty_row};
}

}  // namespace decant::files
