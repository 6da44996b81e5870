#include "steps/files/parquet_field.h"

#include <algorithm>
#include <cmath>

#include "values/decimal.h"
#include "values/instants.h"

namespace decant {
namespace {

using Kind = files::StoredType::Kind;
using Stored = ParquetFieldOptions::Stored;

constexpr int kMostDigits = 38;
constexpr int kKettleDigits = 20;

/// Kettle writes the numbers of its ParquetSpec, and in old files the names of its own types.
constexpr Choice kStoredChoices[] = {
    {Stored::ByValues, "by_values", "0"},
    {Stored::Text, "string", "21|UTF8|String"},
    {Stored::Boolean, "boolean", "2|Boolean"},
    {Stored::Int32, "int32", "5|Int32"},
    {Stored::Int64, "int64", "15|Int64|Integer"},
    {Stored::Float, "float", "4|Float"},
    {Stored::Double, "double", "3|Double|Number"},
    {Stored::Decimal, "decimal", "7|8|9|10|Decimal|BigNumber"},
    {Stored::Date, "date", "11|Date"},
    {Stored::Timestamp, "timestamp", "23|16|TimestampMillis|Int96|Timestamp"},
    {Stored::Binary, "binary", "1|ByteArray|Binary"},
};

Type type_for(Stored stored, Type own) {
  constexpr Type kTypes[] = {Type::String,    Type::Boolean, Type::Integer,   Type::Integer,
                             Type::Number,    Type::Number,  Type::BigNumber, Type::Date,
                             Type::Timestamp, Type::Binary};
  return stored == Stored::ByValues ? own : kTypes[static_cast<int>(stored) - 1];
}

}  // namespace

void declare_parquet_field(ParquetFieldOptions& field, Options& options) {
  options.input_field(field.name, "name")
      .required()
      .injected("FIELD_NAME")
      .help("The field to write.");
  options.text(field.column, "column")
      .xml("path")
      .injected("FIELD_PATH")
      .help("Its name in the file, if that differs.");
  options.choice(field.type, "type", kStoredChoices)
      .injected("FIELD_PARQUET_TYPE")
      .help("How it is stored.");
  options.number(field.precision, "precision")
      .injected("FIELD_DECIMAL_PRECISION")
      .help("A decimal's digits.");
  options.number(field.scale, "scale")
      .injected("FIELD_DECIMAL_SCALE")
      .help("Those after its point. Only Kettle's behaviour rounds to them.");
  options.flag(field.nullable, "nullable")
      .absent("Y")
      .injected("FIELD_NULLABLE")
      .help("Whether it may be NULL.");
  options.text(field.default_text, "default")
      .injected("FIELD_IF_NULL")
      .help("For a NULL in a column that may have none.");
}

ParquetField::ParquetField(const ParquetFieldOptions& options, const Field& field,
                           const Conventions& conventions)
    : options_(options),
      type_(type_for(options.type, field.type)),
      kettle_(conventions.kettle),
      has_zone_(kettle_ || field.native_type == "timestamptz" ||
                field.native_type == "timestamp with time zone"),
      converter_(field, type_, conventions),
      default_(type_),
      zone_(conventions.zone),
      seen_{.scale = field.type == Type::BigNumber
                         ? std::clamp<size_t>(std::max(field.format.precision, 0), 0, 18)
                         : 0} {
  if (!options.nullable && !options.default_text.empty()) {
    default_ = TextParser({field.name, type_}, conventions).parse(options.default_text);
  }
  if (options.type != Stored::Decimal) return;
  if (options_.precision <= 0) options_.precision = kettle_ ? kKettleDigits : kMostDigits;
  if (options_.precision > kMostDigits || options.scale < 0 || options.scale > options_.precision) {
    throw Error("bad_option",
                "a decimal has at most {} digits, and no more after its point than in all",
                kMostDigits)
        .field(field.name);
  }
}

Column ParquetField::rounded(const Column& values) const {
  ColumnBuilder result(type_, values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    const bool is_number = type_ == Type::Number;
    if (values.is_null(row) || (is_number && !std::isfinite(values.number(row)))) {
      result.append(values, row);
    } else if (is_number) {
      result.append_number(Decimal::of_number(values.number(row))
                               .with_scale(options_.scale, Rounding::HalfUp)
                               .to_number());
    } else {
      result.append_text(
          Decimal(values.text(row)).with_scale(options_.scale, Rounding::HalfUp).text());
    }
  }
  return result.finish();
}

Column ParquetField::convert(const Column& values) {
  Column converted = converter_.convert(values);
  if (!default_.is_null() && converted.may_have_nulls()) {
    ColumnBuilder filled(type_, values.size());
    for (size_t row = 0; row < values.size(); ++row)
      filled.append(converted.is_null(row) ? default_ : converted.value(row));
    converted = filled.finish();
  }
  if (kettle_ &&
      (options_.type == Stored::Decimal || (type_ == Type::Number && options_.scale > 0))) {
    converted = rounded(converted);
  }
  if (type_ == Type::BigNumber || is_temporal(type_)) observe(converted);
  return converted;
}

void ParquetField::observe(const Column& values) {
  for (size_t row = 0; row < values.size(); ++row) {
    if (values.is_null(row)) continue;
    if (is_temporal(type_)) {
      const Timestamp time = instant_at(values, row);
      seen_.has_nanos = seen_.has_nanos || time.nanos % 1000 != 0;
      seen_.has_time =
          seen_.has_time || time.nanos != 0 || zone_.to_local(time.seconds) % kSecondsPerDay != 0;
    } else if (const std::string_view text = values.text(row); is_finite_decimal(text)) {
      seen_.whole_digits = std::max(seen_.whole_digits, DecimalParts(text).whole.size());
      seen_.scale =
          std::max(seen_.scale, text.size() - 1 - std::min(text.find('.'), text.size() - 1));
    } else {
      seen_.whole_digits = kMostDigits + 1;
    }
  }
}

void ValueTraits::add(const ValueTraits& more) {
  whole_digits = std::max(whole_digits, more.whole_digits);
  scale = std::max(scale, more.scale);
  has_time |= more.has_time;
  has_nanos |= more.has_nanos;
}

ValueTraits ParquetField::deciding_traits() const {
  if (options_.type == Stored::Decimal || options_.type == Stored::Date) return {};
  ValueTraits traits = seen_;
  // So many fit beside any scale of everyday size.
  constexpr size_t kOrdinaryDigits = 18;
  if (traits.whole_digits <= kOrdinaryDigits && traits.scale <= kMostDigits - kOrdinaryDigits)
    traits.whole_digits = kOrdinaryDigits;
  traits.has_time &= type_ == Type::Date;
  return traits;
}

files::StoredColumn ParquetField::column() const {
  files::StoredType type;
  if (type_ == Type::Boolean) type = {Kind::Boolean};
  if (type_ == Type::Binary) type = {Kind::Binary};
  if (type_ == Type::Integer) type = {Kind::Integer, options_.type == Stored::Int32 ? 32 : 64};
  if (type_ == Type::Number) type = {Kind::Double, options_.type == Stored::Float ? 32 : 0};
  if (options_.type == Stored::Decimal) {
    type = {Kind::Decimal, options_.precision, options_.scale};
  } else if (type_ == Type::BigNumber && seen_.whole_digits + seen_.scale <= kMostDigits) {
    type = {Kind::Decimal, kMostDigits, static_cast<int>(seen_.scale)};
  } else if (options_.type == Stored::Date || (type_ == Type::Date && !seen_.has_time)) {
    type = {Kind::Date};
  } else if (is_temporal(type_)) {
    type = {has_zone_ ? Kind::Instant : Kind::Timestamp, 0, seen_.has_nanos ? 9 : 6};
  }
  return {options_.column.empty() ? options_.name : options_.column, type, options_.nullable};
}

Column ParquetField::stored(const Column& values) const {
  if (!is_temporal(type_)) return values;
  const files::StoredType type = column().type;
  ColumnBuilder times(type.type(), values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    Timestamp time = instant_at(values, row);
    // A date, or a time without a zone, is kept as if it were in UTC.
    if (type.kind != Kind::Instant) time.seconds = zone_.to_local(time.seconds);
    if (type.kind == Kind::Date && kettle_)
      time = {floor_divide(time.seconds, kSecondsPerDay) * kSecondsPerDay};
    if (values.is_null(row)) {
      times.append_null();
    } else {
      append_instant(time, times);
    }
  }
  return times.finish();
}

}  // namespace decant
