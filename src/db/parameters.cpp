#include "db/parameters.h"

#include <cmath>

#include "values/decimal.h"
#include "values/digits.h"

namespace decant::db {
namespace {

/// The column with `append` called for each value that is not NULL.
template <typename Append>
Column rebuilt(const Column& column, Type type, const Append& append) {
  ColumnBuilder builder(type, column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      builder.append_null();
    } else {
      append(row, builder);
    }
  }
  return builder.finish();
}

// Kettle rounds the digits that the double prints as, halves to even.
double rounded(double value, int places) {
  if (static_cast<size_t>(places) < kPowersOfTen.size()) {
    const auto factor = static_cast<double>(kPowersOfTen[places]);
    const double scaled = value * factor;
    const double whole = std::rint(scaled);
    if (std::abs(scaled) < 1e13 && std::abs(scaled - whole) < 0.49) return whole / factor + 0.0;
  }
  if (!std::isfinite(value)) return value;
  return Decimal::of_number(value).with_scale(places, Rounding::HalfEven).to_number();
}

Column without_empty_text(const Column& column) {
  bool has_empty = false;
  for (size_t row = 0; row < column.size() && !has_empty; ++row) {
    has_empty = column.text(row).empty() && !column.is_null(row);
  }
  if (!has_empty) return column;
  return rebuilt(column, Type::String, [&](size_t row, ColumnBuilder& out) {
    if (column.text(row).empty()) return out.append_null();
    out.append_text(column.text(row));
  });
}

}  // namespace

Parameters::Parameters(const SchemaPtr& fields, const Address& address,
                       const Conventions& conventions) {
  if (!fields) return;
  const Zone zone(conventions.zone);
  for (const Field& field : *fields) {
    Parameter& parameter = parameters_.emplace_back(field.name, field.type, zone);
    parameter.empty_is_null = conventions.empty_is_null && field.native_type != kVerbatimText;
    if (!conventions.kettle) continue;
    const Format& format = field.format;
    if (field.type == Type::Boolean && !address.kettle.booleans) parameter.type = Type::String;
    if (field.type == Type::Number && format.precision >= 0) parameter.places = format.precision;
    if (field.type == Type::Date && !format.zone.empty()) parameter.zone = Zone(format.zone);
    parameter.date_only = field.type == Type::Date && format.precision == 1;
    if (field.type == Type::String && (format.trim != Trim::None || format.pad)) {
      parameter.printer.emplace(field, conventions);
    }
  }
}

Columns Parameters::convert(const Batch& batch) const {
  Columns columns;
  columns.reserve(size());
  for (const Parameter& parameter : parameters_) {
    Column column = batch.column(columns.size());
    if (column.type() == Type::Boolean && parameter.type == Type::String) {
      column = rebuilt(column, Type::String, [&](size_t row, ColumnBuilder& out) {
        out.append_text(column.boolean(row) ? "Y" : "N");
      });
    } else if (column.type() != parameter.type) {
      throw Error("bad_value", "expected a {}, but the rows hold a {}", type_name(parameter.type),
                  type_name(column.type()))
          .field(parameter.name);
    } else if (parameter.places) {
      column = rebuilt(column, Type::Number, [&](size_t row, ColumnBuilder& out) {
        out.append_number(rounded(column.number(row), *parameter.places));
      });
    } else if (column.type() == Type::String) {
      if (parameter.empty_is_null) column = without_empty_text(column);
      if (parameter.printer) column = parameter.printer->print(column);
    }
    columns.push_back(std::move(column));
  }
  return columns;
}

Columns Parameters::convert(const Batch& batch, size_t row) const {
  if (parameters_.empty()) return {};
  return convert(batch.rows() == 1 ? batch : batch.slice(row, 1));
}

void Parameters::check_count(size_t marks) const {
  if (marks == size()) return;
  throw Error("sql", "the statement has {}, but is given {}", counted(marks, "question mark"),
              counted(size(), "field"));
}

}  // namespace decant::db
