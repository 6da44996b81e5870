#include "options/injection_keys.h"
#include "steps/files/text_options.h"
#include "steps/files/workbook_output.h"

namespace decant {
namespace {

using files::CellMaker;
using files::NewCell;

// Each of these has the number that an xls file keeps for it.
enum class Color { None = 0, Black = 8 };
enum class Underline { None };
enum class Rotation { None };
enum class Alignment { Left = 1 };
enum class FontName { Arial, Courier, Tahoma, Times };

constexpr Choice named(int number, std::string_view name) { return {number, name, name}; }

constexpr Choice kColors[] = {
    named(0, "none"),
    named(8, "black"),
    named(9, "white"),
    named(10, "red"),
    named(11, "bright_green"),
    named(12, "blue"),
    named(13, "yellow"),
    named(14, "pink"),
    {15, "turquoise", "turquoise|turqoise"},
    named(16, "dark_red"),
    named(17, "green"),
    named(18, "dark_blue"),
    named(19, "dark_yellow"),
    named(20, "violet"),
    named(21, "teal"),
    named(22, "grey_25pct"),
    named(23, "grey_50pct"),
    {24, "periwinkle", "periwinklepct"},
    named(25, "plum"),
    named(26, "ivory"),
    named(41, "light_turquoise"),
    named(28, "dark_purple"),
    named(29, "coral"),
    named(30, "ocean_blue"),
    named(31, "ice_blue"),
    named(40, "sky_blue"),
    named(42, "light_green"),
    named(43, "very_light_yellow"),
    named(44, "pale_blue"),
    named(45, "rose"),
    named(46, "lavender"),
    named(47, "tan"),
    named(48, "light_blue"),
    named(49, "aqua"),
    named(50, "lime"),
    named(51, "gold"),
    named(52, "light_orange"),
    named(53, "orange"),
    named(54, "blue_grey"),
    named(55, "grey_40pct"),
    named(56, "dark_teal"),
    named(57, "sea_green"),
    named(58, "dark_green"),
    named(59, "olive_green"),
    named(60, "brown"),
    named(63, "grey_80pct"),
};
constexpr Choice kUnderlines[] = {{0, "none", "no"},
                                  named(1, "single"),
                                  named(2, "double"),
                                  named(33, "single_accounting"),
                                  named(34, "double_accounting")};
constexpr Choice kRotations[] = {named(0, "horizontal"), named(45, "plus_45"),
                                 named(90, "plus_90"),   named(135, "minus_45"),
                                 named(180, "minus_90"), {255, "stacked", "stacked|vertical"}};
constexpr Choice kAlignments[] = {named(0, "general"), named(1, "left"), named(2, "center"),
                                  named(3, "right"),   named(4, "fill"), named(5, "justify")};
constexpr Choice kFonts[] = {named(0, "arial"), named(1, "courier"), named(2, "tahoma"),
                             named(3, "times")};
constexpr const char* kFontNames[] = {"Arial", "Courier New", "Tahoma", "Times New Roman"};
constexpr int kUsualHeight = 255;

struct WriteXlsOptions {
  struct Field {
    std::string name;
    std::string format;
  };
  struct Look {
    FontName font = FontName::Arial;
    Text size = "10";
    Color color = Color::Black;
    Color background = Color::None;
  };

  WorkbookOutputOptions output;
  std::vector<Field> fields;
  bool null_is_blank = true;
  Look header;
  bool bold = false;
  bool italic = false;
  Underline underline = Underline::None;
  Rotation rotation = Rotation::None;
  Alignment alignment = Alignment::Left;
  Text header_height;
  Look rows;
};

void declare_field(WriteXlsOptions::Field& field, Options& options) {
  options.input_field(field.name, "name").required().injected("NAME").help("The field to write.");
  options.text(field.format, "format").injected("FORMAT").help("How a number or a date is shown.");
  options.passes_over("type");
}

void declare_looks(WriteXlsOptions& xls, Options& options) {
  const auto choice = [&](auto& member, std::string_view key, std::span<const Choice> choices,
                          std::string_view tag, std::string_view help) {
    options.choice(member, key, choices).xml(tag).forgiving().help(help);
  };
  choice(xls.header.font, "header_font", kFonts, "custom/header_font_name", "The header's font.");
  options.text(xls.header.size, "header_font_size")
      .xml("custom/header_font_size")
      .help("In points.");
  options.flag(xls.bold, "header_bold").xml("custom/header_font_bold").help("Whether it is bold.");
  options.flag(xls.italic, "header_italic")
      .xml("custom/header_font_italic")
      .help("Whether it is italic.");
  choice(xls.underline, "header_underline", kUnderlines, "custom/header_font_underline",
         "Its underline.");
  choice(xls.rotation, "header_rotation", kRotations, "custom/header_font_orientation",
         "Its direction.");
  choice(xls.header.color, "header_color", kColors, "custom/header_font_color", "Its colour.");
  choice(xls.header.background, "header_background", kColors, "custom/header_background_color",
         "The colour behind it.");
  choice(xls.alignment, "header_alignment", kAlignments, "custom/header_alignment",
         "Its place in the cell.");
  options.text(xls.header_height, "header_height")
      .xml("custom/header_row_height")
      .help("Of its row, in twentieths of a point.");
  choice(xls.rows.font, "font", kFonts, "custom/row_font_name", "The font of the other rows.");
  options.text(xls.rows.size, "font_size").xml("custom/row_font_size").help("In points.");
  choice(xls.rows.color, "color", kColors, "custom/row_font_color", "Their colour.");
  choice(xls.rows.background, "background", kColors, "custom/row_background_color",
         "The colour behind them.");
  options.unsupported("custom/header_image", "a picture above the header", "");
}

void declare(WriteXlsOptions& xls, Options& options) {
  options.text(xls.output.name.file, "file")
      .xml("file/name")
      .role(Role::Path)
      .injected("FILENAME")
      .help("The file to write.");
  options.list(xls.fields, "fields", declare_field)
      .xml("fields/field")
      .help("The fields to write. By default, all.");
  options.flag(xls.output.append, "append")
      .help("Keeps a file that is there, and writes below the last values of its sheet.");
  options.flag(xls.null_is_blank, "null_is_blank")
      .xml("file/nullisblank")
      .help("Otherwise a NULL is an empty text.");
  options.flag(xls.output.create_folder, "create_folder")
      .xml("file/create_parent_folder")
      .help("Makes the file's folder if it is missing.");
  declare_workbook_output(xls.output, options);
  declare_looks(xls, options);
  // Text is always Unicode, and rows always go below those of a template.
  options.passes_over("encoding|file/usetempfiles|file/tempdirectory|template/append");
  name_injection_keys(options, {{"extension", "EXTENSION"},
                                {"header", "HEADER_ENABLED"},
                                {"footer", "FOOTER_ENABLED"},
                                {"split_every", "SPLIT_EVERY"},
                                {"copy_in_name", "STEP_NR_IN_FILENAME"},
                                {"date_in_name", "DATE_IN_FILENAME"},
                                {"time_in_name", "TIME_IN_FILENAME"},
                                {"time_format_in_name", "DATE_FORMAT"},
                                {"add_to_result", "FILENAME_TO_RESULT"},
                                {"protect", "PROTECT"},
                                {"template", "TEMPLATE_FILENAME"},
                                {"append", "APPEND"},
                                {"only_with_rows", "DONT_OPEN_NEW_FILE"},
                                {"create_folder", "CREATE_PARENT_FOLDER"},
                                {"fit_columns", "AUTOSIZE_COLUMNS"},
                                {"null_is_blank", "NULL_AS_BLANK"},
                                {"header_font", "HEADER_FONT_NAME"},
                                {"header_font_size", "HEADER_FONT_SIZE"},
                                {"header_bold", "HEADER_FONT_BOLD"},
                                {"header_italic", "HEADER_FONT_ITALIC"},
                                {"header_underline", "HEADER_FONT_UNDERLINE"},
                                {"header_rotation", "HEADER_FONT_ORIENTATION"},
                                {"header_alignment", "HEADER_ALIGNMENT"},
                                {"header_height", "HEADER_ROW_HEIGHT"},
                                {"font", "ROW_FONT_NAME"},
                                {"font_size", "ROW_FONT_SIZE"}});
}

files::CellLook resolved(const WriteXlsOptions::Look& options, const Scope& scope) {
  const int64_t points = parse_integer(scope.resolve(options.size)).value_or(10);
  files::CellLook look{kFontNames[static_cast<int>(options.font)],
                       static_cast<int>(std::clamp<int64_t>(points, 1, 409))};
  if (options.color > Color::Black) look.color = static_cast<int>(options.color);
  if (options.background != Color::None) look.background = static_cast<int>(options.background);
  return look;
}

/// Excel reads most of a Java pattern as it is.
std::string as_excel_format(const std::string& pattern, Type type) {
  if (is_numeric(type)) return replace_all(pattern, "E0", "E+0");
  return replace_all(replace_all(replace_all(pattern, "SSS", "000"), " a", " AM/PM"), "'", "\"");
}

class XlsLayout {
 public:
  XlsLayout(const WriteXlsOptions& xls, const BindContext& context)
      : xls_(xls),
        conventions_(context.conventions()),
        log_(context.log()),
        choice_(sheet_choice(xls.output, context)),
        header_look_(resolved(xls.header, context)),
        row_look_(resolved(xls.rows, context)),
        header_height_(parse_integer(context.resolve(xls.header_height)).value_or(kUsualHeight)) {
    for (const auto& field : xls.fields)
      columns_.push_back(sheet_column(field.name, field.format, context));
    if (xls.fields.empty()) columns_ = all_sheet_columns(context);
    choice_.format = files::WorkbookFormat::Xls;
    if (!choice_.source.empty()) choice_.model = "";
    header_look_.bold = xls.bold;
    header_look_.italic = xls.italic;
    header_look_.underline = static_cast<int>(xls.underline);
    header_look_.rotation = static_cast<int>(xls.rotation);
    header_look_.alignment = static_cast<int>(xls.alignment);
    // Kettle tests the header's colour before it sets that of the rows.
    if (conventions_.kettle && !header_look_.color) row_look_.color.reset();
  }

  void operator()(const WorkbookRows& rows, files::ByteSink& sink) const {
    files::SheetChoice choice = choice_;
    if (!rows.kept.empty()) choice.source = rows.kept;
    Pass pass{open_sheet_for(choice, log_), std::vector<size_t>(columns_.size())};
    const files::SheetWriter::Facts& facts = pass.sheet->facts();
    for (size_t column = 0; column < std::min(columns_.size(), facts.filled_rows.size());
         ++column) {
      pass.row = std::max(pass.row, facts.filled_rows[column]);
    }
    bool has_header = xls_.output.header && (rows.kept.empty() || pass.row == 0);
    // Kettle gives every sheet that it makes a header, whatever the step says, at the first row.
    if (conventions_.kettle)
      has_header = rows.count > 0 && (!facts.is_kept || (has_header && rows.kept.empty()));
    if (header_height_ > 0 && header_height_ != kUsualHeight)
      pass.sheet->set_height(0, static_cast<int>(header_height_));
    if (has_header) write_titles(pass);
    if (rows.count > 0) write_rows(rows, pass);
    if (xls_.output.footer) write_titles(pass);
    for (int column = 0; xls_.output.fit_columns && column < std::ssize(columns_); ++column) {
      if (pass.widths[column] > 0) pass.sheet->set_width(column, pass.widths[column]);
    }
    pass.sheet->save(sink);
  }

 private:
  struct Pass {
    std::unique_ptr<files::SheetWriter> sheet;
    std::vector<size_t> widths;
    int64_t row = 0;
  };

  void write_titles(Pass& pass) const {
    const int style = pass.sheet->with_look(pass.sheet->plain_style(), header_look_);
    std::vector<NewCell> cells;
    for (const SheetColumn& column : columns_) {
      size_t& width = pass.widths[cells.size()];
      cells.push_back({.kind = NewCell::Kind::Text, .text = column.title, .style = style});
      width = std::max(width, CellMaker::width_of(cells.back(), CellMaker::Shape::Plain));
    }
    pass.sheet->put_row({pass.row++}, cells);
  }

  /// Kettle writes only numbers and dates as such.
  bool is_text(Type type) const {
    return conventions_.kettle && !is_numeric(type) && type != Type::Date;
  }

  int style_of(int place, files::SheetWriter& sheet) const {
    const SheetColumn& column = columns_[place];
    const Type type = column.field.type;
    const auto of_template = choice_.source.empty() ? std::nullopt : sheet.column_style(place);
    if (of_template && (conventions_.kettle || !is_temporal(type))) return *of_template;
    const int style = of_template ? *of_template : sheet.with_look(sheet.plain_style(), row_look_);
    if (is_text(type) || !(is_numeric(type) || is_temporal(type))) return style;
    if (!column.format.empty())
      return sheet.with_format(style, as_excel_format(column.format, type));
    if (conventions_.kettle)
      return sheet.with_format(style, is_numeric(type) ? "#,###.00" : "M/d/yy H:mm");
    return is_numeric(type)
               ? style
               : sheet.with_format(style, CellMaker::format_for(CellMaker::Shape::DayAndTime));
  }

  void write_rows(const WorkbookRows& rows, Pass& pass) const {
    std::vector<CellMaker> makers;
    std::vector<int> styles;
    for (const SheetColumn& column : columns_) {
      styles.push_back(style_of(static_cast<int>(makers.size()), *pass.sheet));
      makers.push_back(cell_maker(column.field, conventions_, *pass.sheet));
    }
    std::vector<NewCell> cells(columns_.size());
    const NewCell null{.kind = xls_.null_is_blank ? NewCell::Kind::Blank : NewCell::Kind::Text,
                       .style = pass.sheet->plain_style()};
    rows.for_each([&](const Batch& batch) {
      for (size_t row = 0; row < batch.rows(); ++row) {
        for (size_t place = 0; place < cells.size(); ++place) {
          const Column& values = batch.stored()[columns_[place].index];
          NewCell& cell = cells[place];
          cell.style = styles[place];
          if (values.is_null(row)) {
            cell = null;
          } else if (is_text(values.type())) {
            makers[place].fill_with_text(values, row, cell);
          } else {
            makers[place].fill(values, row, cell);
          }
          const auto shape =
              is_temporal(values.type()) ? CellMaker::Shape::DayAndTime : CellMaker::Shape::Plain;
          pass.widths[place] = std::max(pass.widths[place], CellMaker::width_of(cell, shape));
        }
        pass.sheet->put_row({pass.row++}, cells);
      }
    });
  }

  WriteXlsOptions xls_;
  Conventions conventions_;
  Log log_;
  files::SheetChoice choice_;
  files::CellLook header_look_;
  files::CellLook row_look_;
  int64_t header_height_;
  std::vector<SheetColumn> columns_;
};

Bound bind(const WriteXlsOptions& xls, BindContext& context) {
  if (!context.conventions().kettle &&
      to_lower(xls.output.name.path(context, {})).ends_with(".xlsx")) {
    throw Error("bad_option", "write_xls writes only the format of Excel 97")
        .help("use write_excel for xlsx");
  }
  return write_workbooks({xls.output, xls.output.append, XlsLayout(xls, context)}, context);
}

void before_rows(const WriteXlsOptions& xls, StepContext& context) {
  expect_workbook_output(xls.output, context);
}

void describe(StepSpec<WriteXlsOptions>& step) {
  step.name = "write_xls";
  step.kettle = "ExcelOutput";
  step.family = "Files";
  step.summary = "Writes rows to a workbook of Excel 97, with fonts and colours.";
  step.example = "- write_xls:\n    file: report.xls\n    header_bold: true";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
  step.run_before_rows(before_rows);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
