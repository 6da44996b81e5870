#include "copy/files/csv_file.h"

#include <algorithm>

#include "files/compression.h"
#include "files/text/csv_reader.h"
#include "values/exact_conventions.h"

namespace decant::copy {
namespace {

constexpr size_t kSampleRows = 20;
constexpr size_t kSampleBytes = size_t{16} << 10;
constexpr std::string_view kTitleAdvice =
    "for a title above the header, give --skip-lines; for a file without a header, --no-header";
constexpr std::string_view kCharsetAdvice =
    "give the file's character set with --charset, such as windows-1252";
constexpr files::CsvSplitter::Shape kFirstFullRow{.skips_empty_rows = true};

struct OpenCsv {
  OpenCsv(const std::string& path, const CsvSettings& settings,
          size_t block_bytes = files::kBlockBytes)
      : text(files::open_compressed(path, files::Compression::ByName),
             files::Charset(settings.charset.empty() ? "UTF-8" : settings.charset)),
        reader(text, {.separator = settings.separator.empty() ? "," : settings.separator},
               settings.skip_lines, block_bytes) {}

  files::TextSource text;
  files::CsvReader reader;
};

/// Whether a space follows each separator of a record.
bool is_spaced(const files::Cells& record) {
  return std::all_of(record.texts.begin() + 1, record.texts.end(),
                     [](std::string_view text) { return text.starts_with(' '); });
}

/// How the first rows of a file fall apart at one separator.
struct Trial {
  std::string separator;
  std::vector<size_t> widths;
  /// A `sep=` line names it.
  bool is_declared = false;
  bool is_spaced = false;

  size_t first_width() const { return widths.empty() ? 0 : widths[0]; }
  bool is_even_from(size_t row) const {
    return row < widths.size() && widths[row] > 1 &&
           std::all_of(widths.begin() + row, widths.end(),
                       [&](size_t width) { return width == widths[row]; });
  }
};

Trial try_separator(const std::string& path, CsvSettings settings, const std::string& separator) {
  settings.separator = separator;
  OpenCsv file(path, settings, kSampleBytes);
  Trial trial{file.reader.dialect().separator};
  trial.is_declared = trial.separator != separator;
  try {
    while (trial.widths.size() < kSampleRows) {
      const files::Cells cells = file.reader.take_record(kFirstFullRow);
      if (cells.rows() == 0) break;
      trial.is_spaced = (trial.is_spaced || trial.widths.empty()) && is_spaced(cells);
      trial.widths.push_back(cells.width);
    }
  } catch (const Error&) {
    // The quotes do not fit this separator. If they fit none, reading the file says so.
    trial.widths.push_back(0);
  }
  return trial;
}

std::string shown(const std::string& separator) {
  return separator == "\t" ? "tab" : message("'{}'", separator);
}

Column with_null_text(const Column& texts, const std::string& null_text) {
  ColumnBuilder column(Type::String, texts.size());
  for (size_t row = 0; row < texts.size(); ++row) {
    if (texts.text(row) == null_text) {
      column.append_null();
    } else {
      column.append_text(texts.text(row));
    }
  }
  return column.finish();
}

Error row_error(const files::TextRows& rows, const std::vector<std::string>& names) {
  const files::TextProblem& problem = rows.problems.front();
  Error error("bad_row", "{}", problem.message);
  error.at({.line = rows.lines[problem.row]});
  if (problem.field != files::kWholeRow)
    return error.field(names[problem.field]).help(kCharsetAdvice);
  return error.help(message("check --separator and the row's quotes; {}", kTitleAdvice));
}

/// `tidy` sees each block while an empty value is still NULL.
void read_rows(OpenCsv& file, const CsvSettings& settings, const std::vector<std::string>& names,
               const std::function<void(files::RawRows&)>& tidy,
               const files::RawReceiver& deliver) {
  const auto pass_on = [&](const Batch& batch, std::vector<int64_t> lines) {
    files::RawRows rows{names, batch.stored(), std::vector<bool>(names.size()), std::move(lines)};
    if (tidy) tidy(rows);
    if (!settings.null_text.empty()) {
      for (Column& texts : rows.texts) texts = with_null_text(texts, settings.null_text);
    }
    deliver(std::move(rows));
  };
  std::vector<files::TextField> fields(names.size());
  for (size_t index = 0; index < fields.size(); ++index) {
    fields[index].field.name = std::to_string(index);
  }
  const files::RowParser parser(fields, files::TextRules::Rfc4180, exact_conventions());
  pass_on(Batch(parser.schema()), {});
  try {
    file.reader.read({.width = names.size()}, parser, files::places_in_order(names.size()),
                     [&](files::TextRows rows) {
                       if (!rows.problems.empty()) throw row_error(rows, names);
                       pass_on(rows.batch, std::move(rows.lines));
                     });
  } catch (const Error& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.help = replace_all(diagnostic.help, "\"separator\"", "--separator");
    throw Error(std::move(diagnostic));
  }
}

/// Distinct names, but none for a column that the header leaves blank. A first one is an index.
std::vector<std::string> names_in(const files::Cells& first, bool is_header) {
  std::vector<std::string> names;
  Schema distinct;
  for (const std::string_view text : first.texts) {
    if (text.find('\0') != std::string_view::npos || (is_header && !files::is_utf8(text))) {
      throw Error("bad_encoding", "the first row is not text in the expected character set")
          .at({.line = first.lines[0]})
          .help(kCharsetAdvice);
    }
    std::string name(is_header ? trim(text) : "");
    if (name.empty() && (!is_header || names.empty())) name = message("column{}", names.size() + 1);
    names.push_back(name.empty() ? name : distinct[distinct.add({name})].name);
  }
  return names;
}

void drop_nameless_columns(files::RawRows& rows) {
  for (size_t index = rows.names.size(); index-- > 0;) {
    if (!rows.names[index].empty()) continue;
    for (size_t row = 0; row < rows.lines.size(); ++row) {
      if (rows.texts[index].text(row).empty()) continue;
      throw Error("bad_header", "column {} holds {}, but the header gives it no name", index + 1,
                  quoted_value(rows.texts[index].text(row)))
          .at({.line = rows.lines[row]})
          .help(kTitleAdvice);
    }
    rows.names.erase(rows.names.begin() + index);
    rows.texts.erase(rows.texts.begin() + index);
  }
}

size_t drop_empty_rows(files::RawRows& rows) {
  Rows kept;
  for (size_t row = 0; row < rows.lines.size(); ++row) {
    const auto has_value = [&](const Column& texts) { return !texts.is_null(row); };
    if (std::ranges::none_of(rows.texts, has_value)) continue;
    rows.lines[kept.size()] = rows.lines[row];
    kept.push_back(row);
  }
  const size_t dropped = rows.lines.size() - kept.size();
  if (dropped == 0) return 0;
  rows.lines.resize(kept.size());
  for (Column& texts : rows.texts) texts = texts.take(kept);
  return dropped;
}

}  // namespace

CsvSettings checked(CsvSettings settings) {
  if (settings.separator == "\\t" || settings.separator == "tab") settings.separator = "\t";
  if (settings.separator.find_first_of("\"\r\n") != std::string::npos) {
    throw Error("bad_option", "--separator cannot hold a quote or a line break");
  }
  if (!settings.decimal.empty() && settings.decimal != "." && settings.decimal != ",") {
    throw Error("bad_option", "--decimal is a point or a comma, not {}",
                quoted_value(settings.decimal));
  }
  const std::string marks = "\"\r\n" + (settings.separator.empty() ? "," : settings.separator);
  if (settings.null_text.find_first_of(marks) != std::string::npos) {
    throw Error("bad_option", "--null-text cannot hold a quote, a separator or a line break");
  }
  if (!settings.charset.empty()) std::ignore = files::Charset(settings.charset);
  return settings;
}

files::TextForm written_form(files::StoredType type, const CsvSettings& settings) {
  using Kind = files::StoredType::Kind;
  const Kind patterned = files::shows_time(settings.date_format) ? Kind::Timestamp : Kind::Date;
  return {type.kind == patterned ? settings.date_format : "", settings.decimal == "," ? ',' : '\0'};
}

bool is_tab_separated(std::string_view path) {
  const std::string name = to_lower(path);
  return name.ends_with(".tsv") || name.ends_with(".tsv.gz");
}

std::string separator_of(const std::string& path, const CsvSettings& settings) {
  if (!settings.separator.empty()) return settings.separator;
  std::vector<Trial> trials;
  for (const char* separator : {"\t", ";", "|", ","}) {
    trials.push_back(try_separator(path, settings, separator));
    if (trials.back().is_declared) return trials.back().separator;
  }
  const auto rank = [](const Trial& trial) {
    return std::pair(trial.is_even_from(0), trial.first_width());
  };
  std::ranges::stable_sort(trials, std::greater(), rank);
  const Trial& best = trials[0];
  if (is_tab_separated(path)) return "\t";
  if (trials[1].is_even_from(0) && trials[1].first_width() == best.first_width()) {
    throw Error("unknown_separator", "both {} and {} fit as the separator", shown(best.separator),
                shown(trials[1].separator))
        .help("choose one with --separator");
  }
  if (best.first_width() > 1) return best.separator + (best.is_spaced ? " " : "");
  for (const Trial& trial : trials) {
    // The rows of a title may be many, so it is the last ones that tell.
    const size_t rows = trial.widths.size();
    if (rows < 3 || !trial.is_even_from(rows - 2)) continue;
    throw Error("bad_header", "the first row has one value, and later rows are split by {}",
                shown(trial.separator))
        .help(
            "for a title above the header, give --skip-lines; for a file of one column, a "
            "--separator that it does not hold");
  }
  return ",";
}

void read_own_csv(const std::string& path, const CsvSettings& settings,
                  const std::vector<std::string>& names, const files::RawReceiver& deliver) {
  OpenCsv file(path, settings);
  const files::Cells first =
      settings.header ? file.reader.take_record() : file.reader.peek_record();
  std::vector<std::string> own(first.texts.begin(), first.texts.end());
  if (!settings.header) {
    own = names;
    own.resize(std::clamp<size_t>(first.width, 1, names.size()));
  }
  if (!own.empty()) read_rows(file, settings, own, nullptr, deliver);
}

void read_foreign_csv(const std::string& path, const CsvSettings& settings, const Log& log,
                      const files::RawReceiver& deliver) {
  OpenCsv file(path, settings);
  const files::Cells first = settings.header ? file.reader.take_record(kFirstFullRow)
                                             : file.reader.peek_record(kFirstFullRow);
  if (first.rows() == 0) return;
  if (settings.header && first.width > 1 && is_spaced(first)) {
    log.warn(
        message("{}: a space after a separator is part of the value; if it is always there, "
                "give --separator '{} '",
                path, file.reader.dialect().separator));
  }
  size_t empty_rows = 0;
  const auto tidy = [&](files::RawRows& rows) {
    drop_nameless_columns(rows);
    // With one column, an empty line is how a NULL is written.
    if (first.width > 1) empty_rows += drop_empty_rows(rows);
  };
  read_rows(file, settings, names_in(first, settings.header), tidy, deliver);
  if (empty_rows == 0) return;
  log.warn(
      message("{}: left out {} with nothing but separators", path, counted(empty_rows, "row")));
}

}  // namespace decant::copy
