#include "files/sheets/cell_maker.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "files/table/stored_type.h"
#include "values/decimal.h"
#include "values/instants.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

constexpr size_t kShownDigits = 15;
constexpr int64_t kShownLimit = 1'000'000'000'000'000;
constexpr size_t kWidestColumn = 100;

}  // namespace

CellMaker::CellMaker(Printer print, Zone zone, bool from_1904, bool rounds_fractions)
    : print_(std::move(print)),
      zone_(std::move(zone)),
      from_1904_(from_1904),
      rounds_fractions_(rounds_fractions) {}

std::optional<double> CellMaker::exact_number(std::string_view digits) const {
  Cell nearest{Cell::Kind::Number};
  if (std::from_chars(digits.begin(), digits.end(), nearest.number).ec != std::errc())
    return std::nullopt;
  if (digits.size() <= kShownDigits) return nearest.number;
  const bool is_long = !(std::abs(nearest.number) < kShownLimit);
  if (!is_long && rounds_fractions_) return nearest.number;
  if (is_long && !rounds_fractions_) return std::nullopt;
  const auto kept = Decimal::parse(nearest.plain_text());
  const auto given = Decimal::parse(digits);
  return kept && given && kept->compare(*given) == 0 ? std::optional(nearest.number) : std::nullopt;
}

void CellMaker::fill_with_text(const Column& column, size_t row, NewCell& cell) const {
  cell.kind = column.is_null(row) ? NewCell::Kind::Blank : NewCell::Kind::Text;
  if (!column.is_null(row)) cell.text = print_(column, row);
}

CellMaker::Shape CellMaker::fill(const Column& column, size_t row, NewCell& cell) const {
  std::optional<double> number;
  Shape shape = Shape::Plain;
  const Type type = column.is_null(row) ? Type::String : column.type();
  if (type == Type::Boolean) {
    number = column.boolean(row) ? 1 : 0;
  } else if (type == Type::Number && std::isfinite(column.number(row))) {
    number = column.number(row);
  } else if (type == Type::Integer || type == Type::BigNumber) {
    cell.text = type == Type::Integer ? std::to_string(column.integer(row)) : column.text(row);
    number = exact_number(cell.text);
    cell.kind = NewCell::Kind::Text;
    if (!number) return shape;
  } else if (is_temporal(type)) {
    const Timestamp time = instant_at(column, row);
    if (time.nanos % 1'000'000 == 0 && time > kStartOfTime && time < kEndOfTime) {
      const int64_t local = Timestamp{zone_.to_local(time.seconds), time.nanos}.millis();
      number = serial_of(local, from_1904_);
      if (number) shape = local % kMillisPerDay == 0 ? Shape::Day : Shape::DayAndTime;
    }
  }
  if (number) {
    cell.kind = type == Type::Boolean ? NewCell::Kind::Boolean : NewCell::Kind::Number;
    cell.number = *number;
  } else {
    fill_with_text(column, row, cell);
  }
  return shape;
}

std::string CellMaker::format_for(Shape shape) {
  return shape == Shape::Day ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss";
}

size_t CellMaker::width_of(const NewCell& cell, Shape shape) {
  constexpr size_t kMargin = 2;
  if (shape != Shape::Plain) return (shape == Shape::Day ? 10 : 19) + kMargin;
  if (cell.kind == NewCell::Kind::Text)
    return std::min(java_length(cell.text) + kMargin, kWidestColumn);
  if (cell.kind != NewCell::Kind::Number) return 0;
  // Room for the marks between thousands, and for a sign and two decimals.
  const auto digits = static_cast<size_t>(std::log10(std::max(std::abs(cell.number), 1.0))) + 1;
  return std::min(digits + digits / 3 + 4 + kMargin, kWidestColumn);
}

}  // namespace decant::files
