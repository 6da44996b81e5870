#include "steps/files/cell_reader.h"

#include <array>

#include "values/calendar.h"

namespace decant {
namespace {

using files::Cell;
using Kind = Cell::Kind;

class ExactCellReader final : public CellReader {
 public:
  ExactCellReader(const files::TextField& field, const Conventions& conventions)
      : field_(field),
        of_text_(field.field, conventions),
        of_others_({.type = field.field.type}, conventions) {}

  Column read(const std::vector<Cell>& cells, Rejections& rejections) override {
    const bool is_string = field_.field.type == Type::String;
    ColumnBuilder column(field_.field.type, cells.size());
    std::string plain;
    for (size_t row = 0; row < cells.size(); ++row) {
      const Cell& cell = cells[row];
      const bool is_text = cell.kind == Kind::Text;
      if (!is_text) plain = cell.plain_text();
      const std::string_view text =
          trimmed(is_text ? cell.text : plain, is_string ? field_.field.format.trim : Trim::Both);
      const TextParser& parser = is_text ? of_text_ : of_others_;
      if (text.empty() || text == field_.null_text) {
        column.append_null();
      } else if (!parser.append(text, column)) {
        column.append_null();
        rejections.push_back(
            {.row = row,
             .message = parser.problem(text),
             .help =
                 "check the field's \"type\" and \"format\"; \"null_if\" names a text for NULL"});
      }
    }
    return column.finish();
  }

 private:
  files::TextField field_;
  TextParser of_text_;
  TextParser of_others_;
};

class KettleCellReader final : public CellReader {
 public:
  KettleCellReader(Field field, KettleCellRules rules, const Conventions& conventions)
      : field_(std::move(field)),
        rules_(rules),
        conventions_(conventions),
        zone_(conventions.zone) {}

  Column read(const std::vector<Cell>& cells, Rejections& rejections) override {
    std::array<Part, 4> parts = {Part(Type::String), Part(Type::Number), Part(Type::Date),
                                 Part(Type::Boolean)};
    for (size_t row = 0; row < cells.size(); ++row) {
      const Cell& cell = cells[row];
      if (cell.kind == Kind::Text)
        parts[0].at(row).append_text(trimmed(cell.text, field_.format.trim));
      if (cell.kind == Kind::Number) parts[1].at(row).append_number(cell.number);
      if (cell.kind == Kind::Date || cell.kind == Kind::Time)
        parts[2].at(row).append_integer(instant_of(cell));
      if (cell.kind == Kind::Boolean) parts[3].at(row).append_boolean(cell.number != 0);
    }
    std::vector<Column> converted;
    Rows order(cells.size(), kNoRow);
    size_t next = 0;
    for (Part& part : parts) {
      if (part.rows.empty()) continue;
      if (rules_.strict_types) check_type(part, cells, rejections);
      converted.push_back(convert(part, rejections));
      if (part.rows.size() == cells.size()) return converted.back();
      for (const size_t row : part.rows) order[row] = next++;
    }
    if (converted.empty()) return Column::nulls(field_.type, cells.size());
    return Column::concatenate(converted).take(order);
  }

 private:
  /// The cells of one type.
  struct Part {
    explicit Part(Type type) : values(type) {}
    ColumnBuilder& at(size_t row) {
      rows.push_back(row);
      return values;
    }

    ColumnBuilder values;
    Rows rows;
  };

  int64_t instant_of(const Cell& cell) const {
    int64_t millis = cell.millis;
    if (rules_.as_jxl) {
      constexpr int64_t kLastDayOf1899 = -25'568;
      if (floor_divide(millis, files::kMillisPerDay) == kLastDayOf1899)
        millis -= files::kMillisPerDay;
      millis = floor_divide(millis + 500, 1000) * 1000;
    }
    const Timestamp local = Timestamp::from_millis(millis);
    return Timestamp{zone_.from_local(local.seconds), local.nanos}.millis();
  }

  void check_type(const Part& part, const std::vector<Cell>& cells, Rejections& rejections) const {
    const Type from = part.values.type();
    const Type to = field_.type;
    const bool takes_text = to == Type::BigNumber || to == Type::Timestamp || to == Type::Binary;
    if (to == from || to == Type::String || (from == Type::Number && is_numeric(to)) ||
        (from == Type::String && takes_text)) {
      return;
    }
    for (const size_t row : part.rows) {
      rejections.push_back(
          {row, message("{} is a cell of the type {}, not {}",
                        quoted_value(cells[row].plain_text()), type_name(from), type_name(to))});
    }
  }

  Column convert(Part& part, Rejections& rejections) {
    Column values = part.values.finish();
    if (values.type() == field_.type) return values;
    std::optional<Converter>& converter = converters_[static_cast<size_t>(values.type())];
    try {
      // Not before such a cell turns up: the format may make no sense for its type.
      if (!converter) converter.emplace(source_field(values.type()), field_.type, conventions_);
    } catch (const Error& error) {
      for (const size_t row : part.rows) rejections.push_back({row, error.what()});
      return Column::nulls(field_.type, values.size());
    }
    Rejections own;
    values = converter->convert(values, own);
    for (Rejection& rejection : own) {
      rejection.row = part.rows[rejection.row];
      rejections.push_back(std::move(rejection));
    }
    return values;
  }

  Field source_field(Type type) const {
    const Format& format = field_.format;
    return {field_.name,
            type,
            {.mask = format.mask,
             .decimal = format.decimal,
             .grouping = format.grouping,
             .currency = format.currency}};
  }

  Field field_;
  KettleCellRules rules_;
  Conventions conventions_;
  Zone zone_;
  /// By the type of the cell.
  std::array<std::optional<Converter>, 8> converters_;
};

}  // namespace

std::unique_ptr<CellReader> exact_cell_reader(const files::TextField& field,
                                              const Conventions& conventions) {
  return std::make_unique<ExactCellReader>(field, conventions);
}

std::unique_ptr<CellReader> kettle_cell_reader(const Field& field, KettleCellRules rules,
                                               const Conventions& conventions) {
  return std::make_unique<KettleCellReader>(field, rules, conventions);
}

}  // namespace decant
