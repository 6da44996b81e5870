#include <algorithm>
#include <map>

#include "files/scratch_file.h"
#include "files/sheets/sheet_table.h"
#include "steps/files/write_excel_options.h"

namespace decant {
namespace {

using files::CellMaker;
using files::CellPlace;
using files::NewCell;
using Settings = WriteExcelOptions;
using Shape = CellMaker::Shape;

CellPlace parsed_place(std::string_view text) {
  if (const auto place = CellPlace::parse(trim(text))) return *place;
  throw Error("bad_option", "{} is not a cell, such as B3", quoted_value(text));
}

files::WorkbookFormat format_of(const Settings& excel, const BindContext& context) {
  const std::string path = to_lower(excel.output.name.path(context, {}));
  if (path.ends_with(".xlsx")) return files::WorkbookFormat::Zipped;
  if (context.conventions().kettle || path.ends_with(".xls")) return files::WorkbookFormat::Xls;
  const bool has_source =
      !excel.output.template_file.empty() || excel.if_file_exists == Settings::IfExists::Keep;
  if ((has_source && path.ends_with(".xlsm")) || path.find("${") != std::string::npos)
    return files::WorkbookFormat::Zipped;
  throw Error("bad_option", "the file's name must end in .xlsx or .xls");
}

struct Plan {
  Plan(Settings settings, const BindContext& context)
      : excel(std::move(settings)),
        conventions(context.conventions()),
        log(context.log()),
        choice(sheet_choice(excel.output, context)) {
    if (!conventions.kettle) imply_settings();
    // Kettle does not split a file that it appends to, but still numbers it.
    if (conventions.kettle && excel.output.append && excel.output.split_every > 0) {
      excel.output.split_every = INT32_MAX;
    }
    choice.format = format_of(excel, context);
    choice.replaces = excel.if_sheet_exists == Settings::IfExists::Replace;
    if (!excel.template_sheet.empty()) choice.model = context.resolve(excel.template_sheet);
    choice.hides_model = excel.hide_template_sheet;
    choice.activates = excel.activate;
    const bool is_xls = choice.format == files::WorkbookFormat::Xls;
    if (conventions.kettle && !is_xls) choice.password.reset();
    const std::string cell = context.resolve(excel.start_cell);
    if (!cell.empty() && !cell.starts_with("${")) start = parsed_place(cell);
    has_unset_start = cell.starts_with("${");
    for (const Settings::Field& field : excel.fields) {
      columns.push_back(
          sheet_column(field.name, field.format.starts_with("Image") ? "" : field.format, context));
      if (!field.title.empty()) columns.back().title = field.title;
      if (field.formula && is_xls) {
        throw Error("unsupported_option", "decant does not support formulas in an xls file")
            .field(field.name)
            .help("write an xlsx file");
      }
    }
    if (excel.fields.empty()) columns = all_sheet_columns(context);
    details = excel.fields;
    details.resize(columns.size());
  }

  void imply_settings() {
    const bool has_template = !excel.output.template_file.empty();
    if (excel.output.append) excel.if_sheet_exists = Settings::IfExists::Keep;
    if (excel.if_sheet_exists == Settings::IfExists::Keep &&
        (excel.output.append || !has_template)) {
      excel.if_file_exists = Settings::IfExists::Keep;
    }
    if (has_template && excel.template_sheet.empty() &&
        excel.if_file_exists == Settings::IfExists::Replace) {
      excel.if_sheet_exists = Settings::IfExists::Keep;
    }
  }

  Settings excel;
  Conventions conventions;
  Log log;
  files::SheetChoice choice;
  CellPlace start;
  bool has_unset_start = false;
  std::vector<SheetColumn> columns;
  /// One for each column.
  std::vector<Settings::Field> details;
};

/// One sheet that is being written.
class Sheet {
 public:
  /// `is_old_file` says that the source is the target as it was, and no template.
  Sheet(const Plan& plan, const files::SheetChoice& choice, bool is_old_file)
      : plan_(plan),
        excel_(plan.excel),
        kettle_(plan.conventions.kettle),
        name_(choice.name),
        writer_(open_sheet_for(choice, plan.log)),
        next_(plan.start),
        cells_(plan.columns.size()) {
    for (size_t place = 0; place < cells_.size(); ++place) {
      const Settings::Field& details = plan.details[place];
      columns_.push_back({cell_maker(plan.columns[place].field, plan.conventions, *writer_),
                          style_from(details.style_cell), style_from(details.title_style_cell)});
    }
    const files::SheetWriter::Facts& facts = writer_->facts();
    const bool is_kept = facts.is_kept && (is_old_file || !kettle_);
    const int64_t filled = facts.filled_rows.empty() ? 0 : std::ranges::max(facts.filled_rows);
    bool has_header = excel_.output.header && !(is_kept && excel_.omit_header);
    if (is_kept && excel_.output.append) {
      next_.row = kettle_ ? facts.rows : std::max(filled, next_.row);
      if (!kettle_ && has_header && next_.row > plan.start.row) {
        check_header(choice);
        has_header = false;
      }
    }
    if (is_kept) next_.row += excel_.offset;
    const bool pushes = excel_.old_rows == Settings::OldRows::PushDown;
    if (pushes) writer_->push_down_from(next_.row);
    const int empty_rows = is_kept ? std::max(excel_.empty_rows, 0) : 0;
    // Where Kettle pushes rows down and does not append, the empty rows end up below the new ones.
    empty_rows_after_ = kettle_ && pushes && !excel_.output.append ? empty_rows : 0;
    next_.row += empty_rows - empty_rows_after_;
    fits_columns_ = excel_.output.fit_columns && (kettle_ || facts.rows == 0);
    if (has_header) write_titles();
  }

  bool is_full() const {
    return next_.row + (excel_.output.footer ? 1 : 0) >= writer_->facts().most_rows;
  }

  void write(const Batch& batch, size_t row) {
    for (size_t place = 0; place < cells_.size(); ++place) {
      const Column& values = batch.stored()[plan_.columns[place].index];
      NewCell& cell = cells_[place];
      Shape shape = Shape::Plain;
      if (plan_.details[place].formula || (kettle_ && values.type() == Type::Timestamp)) {
        columns_[place].maker.fill_with_text(values, row, cell);
      } else {
        shape = columns_[place].maker.fill(values, row, cell);
      }
      if (plan_.details[place].formula && cell.kind == NewCell::Kind::Text) {
        if (cell.text.starts_with('=')) cell.text.erase(0, 1);
        cell.kind = cell.text.empty() ? NewCell::Kind::Blank : NewCell::Kind::Formula;
      }
      // In Kettle a NULL leaves what the cell held.
      if (kettle_ && cell.kind == NewCell::Kind::Blank) cell.kind = NewCell::Kind::Unchanged;
      cell.style = style_for(place, shape);
      widen(place, shape);
    }
    writer_->put_row(next_, cells_);
    ++next_.row;
  }

  void save(files::ByteSink& sink) {
    if (excel_.output.footer) write_titles();
    if (empty_rows_after_ > 0) writer_->put_row({next_.row + empty_rows_after_ - 1}, {});
    for (size_t place = 0; place < cells_.size(); ++place) {
      if (columns_[place].width > 0) writer_->set_width(column_at(place), columns_[place].width);
    }
    writer_->save(sink);
  }

 private:
  struct Target {
    CellMaker maker;
    std::optional<int> style;
    std::optional<int> title_style;
    /// With the format applied, by the style that it started from and the shape of the value.
    std::map<std::pair<int, Shape>, int> formatted;
    size_t width = 0;
  };

  int column_at(size_t place) const { return next_.column + static_cast<int>(place); }

  std::optional<int> style_from(const std::string& reference) {
    if (reference.empty()) return std::nullopt;
    const size_t mark = reference.rfind('!');
    const CellPlace place = parsed_place(reference.substr(mark + 1));
    std::string sheet = mark == std::string::npos ? name_ : reference.substr(0, mark);
    if (sheet.starts_with('\'') && sheet.size() > 2)
      sheet = replace_all(sheet.substr(1, sheet.size() - 2), "''", "'");
    const auto style = writer_->style_in_sheet(sheet, place);
    if (!style && !kettle_)
      throw Error("bad_option", "the workbook has no cell {} to take a style from", reference);
    return style;
  }

  int style_of_column(size_t place) const {
    return writer_->column_style(column_at(place)).value_or(writer_->plain_style());
  }

  int style_for(size_t place, Shape shape) {
    Target& target = columns_[place];
    const auto own = writer_->style_at({next_.row, column_at(place)});
    if (own && excel_.keep_styles) return *own;
    // The first row's style is that of all.
    if (!target.style) target.style = own.value_or(style_of_column(place));
    const int style = excel_.fields.empty() ? own.value_or(*target.style) : *target.style;
    const std::string& format = plan_.columns[place].format;
    // Without a format, Kettle leaves a date to be shown as a number.
    if (format.empty() && (kettle_ || shape == Shape::Plain)) return style;
    const auto [known, is_new] = target.formatted.try_emplace({style, shape});
    if (is_new)
      known->second =
          writer_->with_format(style, format.empty() ? CellMaker::format_for(shape) : format);
    return known->second;
  }

  void widen(size_t place, Shape shape) {
    if (fits_columns_)
      columns_[place].width =
          std::max(columns_[place].width, CellMaker::width_of(cells_[place], shape));
  }

  void write_titles() {
    for (size_t place = 0; place < cells_.size(); ++place) {
      const auto own = writer_->style_at({next_.row, column_at(place)});
      const int style =
          own && excel_.keep_styles
              ? *own
              : columns_[place].title_style.value_or(own.value_or(style_of_column(place)));
      cells_[place] = {
          .kind = NewCell::Kind::Text, .text = plan_.columns[place].title, .style = style};
      widen(place, Shape::Plain);
    }
    writer_->put_row(next_, cells_);
    ++next_.row;
  }

  /// Rows that are appended must not land under other titles.
  void check_header(const files::SheetChoice& choice) const {
    const auto workbook = files::open_workbook(choice.source);
    std::vector<std::string> found(cells_.size());
    workbook->read(files::named_sheet(*workbook, choice.name), [&](const files::SheetRow& row) {
      for (const files::Cell& cell : row.cells) {
        const int place = cell.column - plan_.start.column;
        if (row.index == plan_.start.row && place >= 0 && place < std::ssize(found))
          found[place] = trim(cell.plain_text());
      }
      return row.index < plan_.start.row;
    });
    for (size_t place = 0; place < found.size(); ++place) {
      const std::string& title = plan_.columns[place].title;
      if (equals_ignoring_case(found[place], trim(title))) continue;
      throw Error("bad_header", "\"{}\" would be appended under {}, the title in cell {}", title,
                  quoted_value(found[place]), CellPlace{plan_.start.row, column_at(place)}.name())
          .help(
              "list the \"fields\" in the sheet's order, name its header in \"start_cell\", or set "
              "\"header: false\"");
    }
  }

  const Plan& plan_;
  const Settings& excel_;
  bool kettle_;
  std::string name_;
  std::unique_ptr<files::SheetWriter> writer_;
  CellPlace next_;
  std::vector<NewCell> cells_;
  std::vector<Target> columns_;
  int empty_rows_after_ = 0;
  bool fits_columns_ = false;
};

void write(const Plan& plan, const WorkbookRows& rows, files::ByteSink& sink) {
  if (plan.has_unset_start) parsed_place(plan.excel.start_cell.raw);
  files::SheetChoice choice = plan.choice;
  if (!rows.kept.empty()) choice.source = rows.kept;
  if (choice.replaces && std::ranges::count(rows.sheets_of_run, choice.name) > 0) {
    throw Error("written_twice", "sheet \"{}\" is written twice, so the first rows would be lost",
                choice.name)
        .help("give each step a sheet of its own, or let them append");
  }
  std::unique_ptr<files::ScratchFile> full_sheets;
  auto sheet = std::make_unique<Sheet>(plan, choice, !rows.kept.empty());
  int number = 1;
  rows.for_each([&](const Batch& batch) {
    for (size_t row = 0; row < batch.rows(); ++row) {
      while (sheet->is_full() && plan.excel.if_sheet_is_full == Settings::IfFull::NewSheet &&
             plan.start.row < UINT16_MAX - 2) {
        auto saved = std::make_unique<files::ScratchFile>();
        sheet->save(*saved);
        saved->close();
        full_sheets = std::move(saved);
        choice.source = full_sheets->path();
        choice.name = message("{} ({})", plan.choice.name, ++number);
        choice.activates = false;
        sheet = std::make_unique<Sheet>(plan, choice, true);
      }
      sheet->write(batch, row);
    }
  });
  sheet->save(sink);
}

Bound bind(const Settings& excel, BindContext& context) {
  const auto plan = std::make_shared<Plan>(excel, context);
  WorkbookOutput output{plan->excel.output, plan->excel.if_file_exists == Settings::IfExists::Keep};
  output.write = [plan](const WorkbookRows& rows, files::ByteSink& sink) {
    write(*plan, rows, sink);
  };
  return write_workbooks(std::move(output), context);
}

void before_rows(const Settings& excel, StepContext& context) {
  expect_workbook_output(excel.output, context);
}

void describe(StepSpec<Settings>& step) {
  step.name = "write_excel";
  step.kettle = "TypeExitExcelWriterStep";
  step.family = "Files";
  step.summary = "Writes rows to a sheet of a new or existing xlsx or xls workbook.";
  step.example =
      "- write_excel:\n    file: report.xlsx\n    sheet: Orders\n    if_file_exists: keep";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare_write_excel, bind);
  step.run_before_rows(before_rows);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
