#include "base/cancellation.h"
#include "files/sheets/sheet_table.h"
#include "sdk/step.h"
#include "steps/added_field.h"
#include "steps/files/cell_reader.h"
#include "steps/files/read_excel_options.h"

namespace decant {
namespace {

using files::Cell;
using files::CellBlock;
using files::FileInfo;

constexpr std::string_view kEverySheet = "*";

class ReadExcel : public Step {
 public:
  ReadExcel(const ReadExcelOptions& excel, BindContext& context)
      : excel_(excel),
        kettle_(context.conventions().kettle),
        limit_(context.resolve_integer(excel.limit, 0, "the limit")),
        facts_(excel.facts, context),
        text_{context.resolve(excel.encoding)} {
    if (excel.engine == ReadExcelOptions::Engine::Jxl)
      text_.narrow_charset = charset_of(excel.encoding, context).name();
    std::vector<files::TextField> fields;
    fields.reserve(excel.fields.size());
    for (const auto& listed : excel.fields) fields.push_back(listed.resolved(context));
    if (!fields.empty()) set_fields(fields, context);
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    if (excel_.file_field.empty() || !excel_.file_step.empty()) return;
    add_named_files(batch, excel_.file_field, context, files_);
  }

  void finish(StepContext& context) override {
    find_files(context);
    if (excel_.fields.empty()) infer_fields(context);
    for (const FileInfo& file : files_) {
      if (room(taken_) == 0) break;
      if (excel_.add_to_result) context.add_result_file(file.path);
      visit_sheets(file, context, [&](const Reading& reading) { read_sheet(reading, context); });
    }
    if (bad_rows_ > 0) {
      context.log().warn(message("{} had errors, which were ignored", counted(bad_rows_, "row")));
    }
    if (excel_.fields.empty()) context.emit(Batch(output_));
  }

 private:
  /// A sheet that is being read.
  struct Reading {
    const FileInfo& file;
    files::Workbook& workbook;
    size_t sheet;
    files::TableRules rules;

    const std::string& name() const { return workbook.sheets()[sheet].name; }
  };

  void find_files(StepContext& context) {
    if (!excel_.file_field.empty()) {
      add_files_of_step(excel_.file_step, excel_.file_field, context, files_);
    } else {
      InputFiles input = find_input_files(excel_.files, context);
      for (const InputFiles::Missing& missing : input.missing) {
        if (!excel_.ignore_errors || (kettle_ && input.found.empty())) throw Error(missing.error);
        excel_.notes.note_missing(missing, context);
      }
      files_ = std::move(input.found);
    }
    // A pattern finds the lock file of a workbook that somebody has open.
    const auto is_lock = [](const FileInfo& file) { return files::is_lock_file(file.name()); };
    if (!std::ranges::all_of(files_, is_lock)) std::erase_if(files_, is_lock);
  }

  size_t room(int64_t taken) const {
    return limit_ > 0 ? std::max<int64_t>(limit_ - taken, 0) : SIZE_MAX;
  }

  void set_fields(const std::vector<files::TextField>& fields, const Scope& scope) {
    const KettleCellRules rules{excel_.strict_types,
                                excel_.engine == ReadExcelOptions::Engine::Jxl};
    Schema schema;
    for (const files::TextField& text : fields) {
      readers_.push_back(kettle_ ? kettle_cell_reader(text.field, rules, scope.conventions())
                                 : exact_cell_reader(text, scope.conventions()));
      Field field = text.field;
      field.format.trim = Trim::None;
      if (!kettle_)
        field.format = {.length = field.format.length, .precision = field.format.precision};
      field.origin = scope.name();
      schema.add(std::move(field));
      names_.push_back(text.field.name);
    }
    const auto add = [&](const std::string& name, Type type, int length) {
      if (!name.empty()) schema.add(added_field(name, type, scope, length));
    };
    add(excel_.file_name_field, Type::String, 250);
    add(excel_.sheet_field, Type::String, 250);
    add(excel_.sheet_row_field, Type::Integer, 10);
    add(excel_.row_number_field, Type::Integer, 10);
    facts_.append_fields(schema);
    output_ = share(std::move(schema));
  }

  files::TableRules rules_for(const ReadExcelOptions::Sheet& sheet) const {
    return {.first_row = int64_t{sheet.skip_rows} + excel_.skip_rows,
            .first_column = sheet.skip_columns,
            .header = excel_.header,
            .names = names_,
            .keeps_empty_rows = !excel_.skip_empty_rows,
            .stops_at_empty_row = excel_.stop_at_empty_row,
            .null_text = excel_.inference.null_text,
            .date_format = excel_.inference.date_format,
            .decimal = excel_.inference.decimal,
            .title_advice =
                "for a title above the header, set \"skip_rows\"; for a table without one, "
                "\"header: false\""};
  }

  void visit_sheets(const FileInfo& file, const Scope& scope,
                    const std::function<void(const Reading&)>& visit) const try {
    const auto workbook = files::open_workbook(file.path, text_);
    const auto listed =
        excel_.sheets.empty() ? std::vector<ReadExcelOptions::Sheet>(1) : excel_.sheets;
    for (const ReadExcelOptions::Sheet& sheet : listed) {
      const std::string name = scope.resolve(sheet.name);
      const auto visit_at = [&](size_t index) {
        visit({file, *workbook, index, rules_for(sheet)});
      };
      if (name == kEverySheet || (kettle_ && name.empty() && listed.size() == 1)) {
        for (size_t index = 0; index < workbook->sheets().size(); ++index) visit_at(index);
      } else if (!kettle_ && name.empty()) {
        visit_at(files::only_sheet(*workbook, "choose with \"sheets\"; \"*\" reads them all"));
      } else if (!kettle_ || workbook->find(name)) {
        visit_at(files::named_sheet(*workbook, name));
      } else if (!name.empty()) {
        scope.log().warn(message("{} has no sheet \"{}\"; its sheets are {}", file.path, name,
                                 join(workbook->names(), ", ")));
      }
    }
  } catch (Error& error) {
    error.at({file.path});
    throw;
  }

  void infer_fields(StepContext& context) {
    // The table's rules have applied the other options.
    FieldInference inference(
        {.infer_types = excel_.inference.infer_types},
        excel_.header ? FieldInference::Source::HeadedSheet : FieldInference::Source::Typed);
    std::optional<Schema> columns;
    int64_t seen = 0;
    for (const FileInfo& file : files_) {
      visit_sheets(file, context, [&](const Reading& reading) {
        files::read_sheet_table(
            reading.workbook, reading.sheet, reading.rules, [&](CellBlock& block) {
              throw_if_stopped(context.stop());
              if (block.rows.empty() && excel_.header) spell_as_first(block, columns, reading);
              inference.add(block.raw(), file.path);
              seen += std::ssize(block.rows);
              return room(seen) > 0 && (excel_.inference.infer_types || !excel_.header);
            });
      });
    }
    if (inference.empty() && !files_.empty()) throw missing_header().at({files_[0].path});
    set_fields(inference.fields(context.log()), context);
  }

  /// Every sheet must have the first one's columns, in any order and letter case.
  static void spell_as_first(CellBlock& block, std::optional<Schema>& first,
                             const Reading& reading) {
    if (!first) {
      first.emplace();
      for (const std::string& name : block.names) first->add({name});
    }
    for (std::string& name : block.names) {
      const auto place = first->find(name);
      if (!place) {
        throw Error("bad_header", "sheet \"{}\" has a column \"{}\" that the first one lacks",
                    reading.name(), name)
            .help("list the \"fields\" to read");
      }
      name = (*first)[*place].name;
    }
  }

  void read_sheet(const Reading& reading, StepContext& context) {
    last_values_.assign(readers_.size(), Value());
    const auto take = [&](CellBlock& block) {
      throw_if_stopped(context.stop());
      if (!block.rows.empty()) deliver(block, reading, context);
      return room(taken_) > 0;
    };
    if (room(taken_) == 0) return;
    if (kettle_) {
      read_as_kettle(reading, take);
    } else {
      files::read_sheet_table(reading.workbook, reading.sheet, reading.rules, take);
    }
    if (bad_lines_) std::exchange(bad_lines_, nullptr)->close();
  }

  /// By place, and a row is empty only if it is so outside the table too.
  void read_as_kettle(const Reading& reading, const std::function<bool(CellBlock&)>& take) const {
    CellBlock block{.columns = std::vector<std::vector<Cell>>(readers_.size())};
    bool goes_on = true;
    const auto add_row = [&](int64_t index) {
      if (block.is_full()) {
        goes_on = take(block);
        block.clear();
      }
      block.add_row(index);
    };
    const auto is_blank = [&](const Cell& cell) {
      return cell.is_blank() ||
             (cell.kind == Cell::Kind::Error && excel_.engine != ReadExcelOptions::Engine::Jxl);
    };
    int64_t next = reading.rules.first_row + (excel_.header ? 1 : 0);
    reading.workbook.read(reading.sheet, [&](files::SheetRow& row) {
      if (row.index < next) return true;
      for (; next < row.index && goes_on; ++next) {
        if (!excel_.skip_empty_rows) add_row(next);
        if (excel_.stop_at_empty_row) return false;
      }
      ++next;
      const bool is_empty = std::ranges::all_of(row.cells, is_blank);
      if (!is_empty || !excel_.skip_empty_rows) {
        add_row(row.index);
        for (Cell& cell : row.cells) {
          const int place = cell.column - reading.rules.first_column;
          if (place < 0 || place >= std::ssize(readers_)) continue;
          if (cell.kind == Cell::Kind::Uncalculated) {
            throw files::uncalculated_formula(reading.name(), {row.index, cell.column});
          }
          block.put(place, cell);
        }
      }
      return goes_on && !(is_empty && excel_.stop_at_empty_row);
    });
    if (goes_on) take(block);
  }

  /// The block's values, and the first fault of each row that has any.
  std::vector<Column> convert(const CellBlock& block, const Reading& reading, Rejections& faults) {
    std::vector<Column> columns;
    for (size_t index = 0; index < readers_.size(); ++index) {
      const size_t known = faults.size();
      columns.push_back(readers_[index]->read(block.columns[index], faults));
      for (Rejection& fault : std::span(faults).subspan(known)) {
        const files::CellPlace place{block.rows[fault.row] - 1,
                                     block.columns[index][fault.row].column};
        fault.message += message(", in cell {} of sheet \"{}\"", place.name(), reading.name());
        fault.field = names_[index];
        fault.location = {reading.file.path, block.rows[fault.row]};
      }
    }
    keep_first_of_each_row(faults);
    return columns;
  }

  void note_ignored(const Rejection& fault, const Reading& reading, StepContext& context) {
    ++bad_rows_;
    context.log().detailed(message("{}: {}", reading.file.path, fault.message));
    if (excel_.notes.line_numbers_folder.empty()) return;
    if (!bad_lines_) {
      const std::string name =
          message("{}_{}", reading.file.name(), replace_all(reading.name(), "/", "_"));
      bad_lines_ = excel_.notes.open_line_numbers(name, context);
    }
    bad_lines_->write(std::to_string(fault.location.line) + context.conventions().line_end);
  }

  void deliver(const CellBlock& block, const Reading& reading, StepContext& context) {
    Rejections faults;
    std::vector<Column> columns = convert(block, reading, faults);
    Rejections rejections;
    Rows kept;
    auto fault = faults.begin();
    for (size_t row = 0; row < block.rows.size() && kept.size() < room(taken_); ++row) {
      const bool is_bad = fault != faults.end() && fault->row == row;
      if (is_bad && excel_.ignore_errors) note_ignored(*fault, reading, context);
      if (is_bad && !excel_.ignore_errors) rejections.push_back(*fault);
      if (is_bad) ++fault;
      if (!is_bad || !excel_.ignore_errors || !excel_.skip_bad_rows) kept.push_back(row);
    }
    for (size_t index = 0; index < columns.size(); ++index) {
      if (kept.size() < block.rows.size()) columns[index] = columns[index].take(kept);
      if (excel_.fields.empty() || !excel_.fields[index].repeat) continue;
      columns[index] = with_nulls_repeated(columns[index], last_values_[index],
                                           context.conventions().empty_is_null);
    }
    add_columns(block, kept, reading, columns);
    taken_ += std::ssize(kept);
    context.count({.input = kept.size()});
    emit_rows({output_, std::move(columns), kept.size()}, rejections, context);
  }

  void add_columns(const CellBlock& block, const Rows& kept, const Reading& reading,
                   std::vector<Column>& columns) const {
    const auto add_text = [&](const std::string& text) {
      columns.push_back(Column::repeat(Value::of_text(text), kept.size()));
    };
    if (!excel_.file_name_field.empty()) add_text(reading.file.path);
    if (!excel_.sheet_field.empty()) add_text(reading.name());
    if (!excel_.sheet_row_field.empty()) {
      ColumnBuilder numbers(Type::Integer, kept.size());
      for (const size_t row : kept) numbers.append_integer(block.rows[row]);
      columns.push_back(numbers.finish());
    }
    if (!excel_.row_number_field.empty()) columns.push_back(counting_from(taken_ + 1, kept.size()));
    facts_.append_columns(reading.file, kept.size(), columns);
  }

  ReadExcelOptions excel_;
  bool kettle_;
  int64_t limit_;
  FileFacts facts_;
  files::XlsText text_;
  std::vector<FileInfo> files_;
  std::vector<std::string> names_;
  std::vector<std::unique_ptr<CellReader>> readers_;
  SchemaPtr output_;
  std::vector<Value> last_values_;
  std::unique_ptr<files::ByteSink> bad_lines_;
  int64_t taken_ = 0;
  uint64_t bad_rows_ = 0;
};

Bound bind(const ReadExcelOptions& excel, BindContext& context) {
  check_read_excel(excel, context);
  auto step = std::make_unique<ReadExcel>(excel, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<ReadExcelOptions>& step) {
  step.name = "read_excel";
  step.kettle = "ExcelInput";
  step.family = "Files";
  step.summary = "Reads the sheets of xlsx, xls and ods workbooks.";
  step.example = "- read_excel:\n    files: orders.xlsx\n    sheets: Orders\n    skip_rows: 2";
  step.source = true;
  step.implement(declare_read_excel, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
