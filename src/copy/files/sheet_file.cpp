#include "copy/files/sheet_file.h"

#include "copy/files/column_types.h"
#include "files/sheets/cell_maker.h"
#include "files/sheets/sheet_table.h"
#include "files/table/text_codec.h"

namespace decant::copy {
namespace {

using files::CellMaker;
using files::NewCell;

void read_table(files::Workbook& workbook, size_t sheet, const files::TableRules& rules,
                const files::RawReceiver& deliver) {
  files::read_sheet_table(workbook, sheet, rules, [&](const files::CellBlock& block) {
    deliver(block.raw());
    return true;
  });
}

class SheetPart final : public PartWriter {
 public:
  SheetPart(files::ByteSink& sink, const TableShape& shape)
      : sink_(sink),
        sheet_(files::open_sheet({.name = "Sheet1"})),
        styles_{0, sheet_->with_format(0, CellMaker::format_for(CellMaker::Shape::Day)),
                sheet_->with_format(0, CellMaker::format_for(CellMaker::Shape::DayAndTime))} {
    for (const db::ColumnInfo& column : shape.columns) {
      const auto print = [codec = files::TextCodec(stored_type(column, shape.product))](
                             const Column& values, size_t row) {
        if (values.type() == Type::String) return std::string(values.text(row));
        return std::string(codec.print(values.slice(row, 1), {}).text(0));
      };
      makers_.emplace_back(print, Zone(), false);
      cells_.push_back({.kind = NewCell::Kind::Text, .text = column.name});
      widths_.push_back(CellMaker::width_of(cells_.back(), CellMaker::Shape::Plain));
    }
    sheet_->put_row({row_++}, cells_);
  }

  void write(const Batch& batch, uint64_t /*rows_before*/) override {
    const Batch values = batch.converted();
    for (size_t row = 0; row < batch.rows(); ++row) {
      for (size_t index = 0; index < cells_.size(); ++index) {
        const CellMaker::Shape shape =
            makers_[index].fill(values.stored()[index], row, cells_[index]);
        cells_[index].style = styles_[static_cast<int>(shape)];
        widths_[index] = std::max(widths_[index], CellMaker::width_of(cells_[index], shape));
      }
      sheet_->put_row({row_++}, cells_);
    }
  }

  void finish() override {
    for (int index = 0; index < std::ssize(widths_); ++index)
      sheet_->set_width(index, widths_[index]);
    sheet_->save(sink_);
  }

 private:
  files::ByteSink& sink_;
  std::unique_ptr<files::SheetWriter> sheet_;
  /// By the shape of a value.
  std::array<int, 3> styles_;
  std::vector<CellMaker> makers_;
  std::vector<NewCell> cells_;
  std::vector<size_t> widths_;
  int64_t row_ = 0;
};

}  // namespace

void read_own_sheet(const std::string& path, const std::vector<std::string>& names,
                    const files::RawReceiver& deliver) {
  read_table(*files::open_workbook(path), 0,
             {.first_row = 1,
              .header = false,
              .names = names,
              .keeps_empty_rows = true,
              .keeps_empty_text = true},
             deliver);
}

void read_foreign_sheet(const std::string& path, const CsvSettings& settings,
                        const files::RawReceiver& deliver) {
  const auto workbook = files::open_workbook(path, {settings.charset});
  const size_t sheet = settings.sheet.empty()
                           ? files::only_sheet(*workbook, "choose one with --sheet")
                           : files::named_sheet(*workbook, settings.sheet);
  read_table(*workbook, sheet,
             {.first_row = settings.skip_lines,
              .header = settings.header,
              .null_text = settings.null_text,
              .date_format = settings.date_format,
              .decimal = settings.decimal,
              .title_advice = "for a title above the header, give --skip-lines; for a sheet "
                              "without a header, --no-header"},
             deliver);
}

void check_may_rewrite_workbook(const std::string& path, bool is_own, Mode mode) {
  if (is_own || (mode == Mode::Replace && files::open_workbook(path)->sheets().size() <= 1)) return;
  throw Error("unsupported",
              "{} was saved by another program, and a copy would lose its formats and other sheets",
              path)
      .help("copy to a new file, or write into this one with the step write_excel");
}

std::unique_ptr<PartWriter> sheet_part(files::ByteSink& sink, const TableShape& shape) {
  return std::make_unique<SheetPart>(sink, shape);
}

}  // namespace decant::copy
