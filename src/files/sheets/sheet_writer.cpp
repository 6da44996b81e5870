#include "files/sheets/sheet_writer.h"

#include <stdexcept>

#include "files/charset.h"
#include "files/sheets/writers.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

std::string folded(std::string_view name) {
  Bytes out;
  for (size_t at = 0; at < name.size();) append_character(fold_case(next_character(name, at)), out);
  return std::string(out.view());
}

void check_text(const std::string& text, CellPlace place) {
  if (text.size() > kLongestCell && java_length(text) > kLongestCell) {
    throw Error("bad_value",
                "the text for cell {} is longer than the {} characters that a cell holds",
                place.name(), with_commas(kLongestCell));
  }
  if (is_ascii(text) || is_utf8(text)) return;
  throw Error("bad_value", "{} for cell {} is not UTF-8 text",
              quoted_value(with_bad_bytes_shown(text)), place.name());
}

}  // namespace

int SheetWriter::with_look(int /*style*/, const CellLook& /*look*/) {
  throw std::logic_error("only xls takes fonts and colours");
}

void SheetWriter::set_height(int64_t /*row*/, int /*height*/) {
  throw std::logic_error("only xls takes a row's height");
}

void SheetWriter::check_row(int64_t row) const {
  if (row < facts_.most_rows) return;
  throw Error("too_many_rows", "a sheet of this format holds at most {} rows",
              with_commas(facts_.most_rows));
}

void SheetWriter::put_row(CellPlace first, std::span<const NewCell> cells) {
  if (first.row < end_row_)
    throw Error("bad_option", "rows cannot be written above the first row of a sheet");
  check_row(first.row);
  int column = first.column;
  for (const NewCell& cell : cells) {
    if (column >= facts_.most_columns) {
      throw Error("too_many_columns", "a sheet of this format holds at most {} columns",
                  with_commas(facts_.most_columns));
    }
    if (cell.kind == NewCell::Kind::Text || cell.kind == NewCell::Kind::Formula)
      check_text(cell.text, {first.row, column});
    ++column;
  }
  write_row(first, cells);
  end_row_ = first.row + 1;
  end_column_ = std::max(end_column_, column);
}

void SheetWriter::note_filled(CellPlace place) {
  if (place.column >= std::ssize(facts_.filled_rows)) facts_.filled_rows.resize(place.column + 1);
  facts_.filled_rows[place.column] = std::max(facts_.filled_rows[place.column], place.row + 1);
}

std::unique_ptr<SheetWriter> open_sheet(const SheetChoice& choice) {
  check_sheet_name(choice.name);
  const bool is_xls = choice.format == WorkbookFormat::Xls;
  if (!choice.source.empty() && workbook_format_of(choice.source) != choice.format) {
    throw Error("mixed_formats", "the workbook to write into is not an {} file, whatever its name",
                is_xls ? "xls" : "xlsx")
        .help("save it in that format");
  }
  return is_xls ? open_xls_sheet(choice) : open_xlsx_sheet(choice);
}

void check_sheet_name(const std::string& name) {
  constexpr size_t kLongestName = 31;
  if (!name.empty() && java_length(name) <= kLongestName && name.front() != '\'' &&
      name.back() != '\'' && name.find_first_of("\\/?*[]:\r\n\t") == std::string::npos) {
    return;
  }
  throw Error("bad_option", "{} cannot name a sheet", quoted_value(name))
      .help("give 1 to 31 characters, without \\ / ? * [ ] or :");
}

std::optional<size_t> find_sheet(const std::vector<std::string>& names, std::string_view name) {
  for (size_t index = 0; index < names.size(); ++index) {
    if (folded(names[index]) == folded(name)) return index;
  }
  return std::nullopt;
}

SheetPlan::SheetPlan(const SheetChoice& choice, const std::vector<std::string>& names)
    : index(find_sheet(names, choice.name).value_or(names.size())),
      is_added(index == names.size()),
      is_kept(!is_added && !choice.replaces) {
  if (is_kept || !choice.model) return;
  model = choice.model->empty() ? 0 : find_sheet(names, *choice.model).value_or(names.size());
  if (*model < names.size()) return;
  throw Error("unknown_sheet", "the workbook has no sheet \"{}\" to copy", *choice.model)
      .note("its sheets are " + join(names, ", "));
}

uint16_t password_verifier(std::string_view password) {
  const std::u16string units = to_utf16(password);
  if (units.empty()) return 0;
  uint32_t verifier = 0;
  const auto mix = [&](uint32_t byte) {
    verifier = ((verifier >> 14 & 1) | (verifier << 1 & 0x7FFF)) ^ byte;
  };
  for (size_t at = units.size(); at-- > 0;) mix(units[at] & 0xFF);
  mix(units.size());
  return verifier ^ 0xCE4B;
}

Error cannot_push_down() {
  return Error("unsupported_option",
               "decant cannot push rows down where formulas, names, links or merged cells may "
               "refer to them")
      .help("write below those rows, or over them");
}

Error overwrites_shared_formula(CellPlace place) {
  return Error("unsupported_option",
               "cell {} holds a formula that other cells share, so it cannot be overwritten",
               place.name())
      .help("clear those cells in the workbook, or write elsewhere");
}

}  // namespace decant::files
