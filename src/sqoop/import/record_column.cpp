#include "sqoop/import/record_column.h"

#include <cctype>

#include "base/hex.h"
#include "base/number_text.h"
#include "copy/database/row_label.h"
#include "db/settings.h"
#include "db/sql_text.h"
#include "files/byte_set.h"
#include "files/parquet/parquet_writer.h"
#include "sqoop/import/java_text.h"
#include "values/decimal.h"
#include "values/digits.h"

namespace decant::sqoop {
namespace {

using Kind = files::StoredType::Kind;
using files::Refusal;

constexpr int64_t kNanosPerMilli = 1'000'000;

constexpr std::string_view kReservedWords =
    " abstract assert boolean break byte case catch char class const continue default do double "
    "else enum extends false final finally float for goto if implements import instanceof int "
    "interface long native new null package private protected public return short static strictfp "
    "super switch synchronized this throw throws transient true try void volatile while "
    "PROTOCOL_VERSION ";

/// A column of what `append(row, column)` makes of each value.
template <typename Append>
Column each_value(const Column& values, Type type, const Append& append,
                  std::optional<std::string_view> null = std::nullopt) {
  ColumnBuilder column(type, values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    if (!values.is_null(row)) {
      append(row, column);
    } else if (null) {
      column.append_text(*null);
    } else {
      column.append_null();
    }
  }
  return column.finish();
}

bool is_point_in_time(JavaType type) {
  return type == JavaType::Date || type == JavaType::Timestamp;
}

bool can_become(JavaType from, JavaType to) {
  if (to == from || to == JavaType::String) return true;
  if (is_point_in_time(from)) return is_point_in_time(to) || to == JavaType::Long;
  if (from == JavaType::Time) return to == JavaType::Long;
  return from != JavaType::Bytes && (is_numeric(column_type_of(to)) || to == JavaType::Boolean);
}

}  // namespace

RecordColumn::RecordColumn(const db::ColumnInfo& column, const db::Address& source,
                           const ImportOptions& options, const std::string& mapped_to, Zone zone,
                           Zone shown_in)
    : name_(column.name),
      files_(options.files),
      options_(options.values),
      zone_(std::move(zone)),
      shown_in_(std::move(shown_in)),
      sql_(copy::sql_type(source.product, column.field.native_type, column.field)),
      natural_(java_type_of(sql_, column.field.type)),
      type_(natural_) {
  choose_type(source, mapped_to);
  field_.name = name_;
  if (files_.kind == FileKind::Text) return;
  field_.name = avro_name(name_);
  field_.type = stored_type(column.field);
  field_.attributes = {
      {"columnName", name_},
      {"sqlType", std::to_string(jdbc_number_of(is_mapped_ ? natural_ : type_, sql_))}};
}

void RecordColumn::choose_type(const db::Address& source, const std::string& mapped_to) {
  if (!mapped_to.empty()) {
    const std::optional<JavaType> wanted = java_type_named(mapped_to);
    if (!wanted || !can_become(natural_, *wanted)) {
      throw Error("unsupported_option", "--map-column-java cannot make {} of the {} column {}",
                  mapped_to, sql_.native, name_)
          .help(
              "any column can be a String, and a number an Integer, Long, Float, Double, "
              "Boolean or java.math.BigDecimal");
    }
    type_ = *wanted;
    is_mapped_ = true;
  } else if (sql_.product == db::Product::MySql && sql_.native == "tinyint(1)") {
    const std::string is_bit = db::option(source, "tinyint1isbit");
    if (is_bit != "no") type_ = JavaType::Boolean;
    is_mapped_ = !is_bit.empty();
  } else if (sql_.product == db::Product::PostgreSql && sql_.native == "bit(1)") {
    type_ = JavaType::Boolean;
  } else if (sql_.native.starts_with("bigint") && natural_ == JavaType::BigDecimal &&
             files_.kind != FileKind::Text) {
    type_ = JavaType::Long;
  }
}

files::StoredType RecordColumn::stored_type(const Field& field) const {
  switch (type_) {
    case JavaType::String:
      return {Kind::Text};
    case JavaType::Integer:
      return {Kind::Integer, 32};
    case JavaType::Float:
      return {Kind::Double, 32};
    case JavaType::Double:
      return {Kind::Double};
    case JavaType::Boolean:
      return {Kind::Boolean};
    case JavaType::Bytes:
      return {Kind::Binary};
    case JavaType::BigDecimal:
      break;
    default:
      return {Kind::Integer, 64};
  }
  if (!options_.typed_decimals) return {Kind::Text};
  const bool is_sized = field.type == Type::BigNumber && field.format.length > 0;
  const files::StoredType type{Kind::Decimal,
                               is_sized ? field.format.length : options_.default_precision,
                               is_sized ? field.format.precision : options_.default_scale};
  const bool fits = files_.kind != FileKind::Parquet || files::parquet_type(type) == type;
  if (fits && type.size > 0 && type.scale >= 0 && type.scale <= type.size) return type;
  throw Error("unsupported_type",
              "the column {} has no precision that the file's decimals can have", name_)
      .help(advice("String") +
            "; for a column that declares none, give "
            "-Dsqoop.avro.logical_types.decimal.default.precision and .scale");
}

std::string RecordColumn::advice(std::string_view type) const {
  return message("--map-column-java {}={} keeps every value", name_, type);
}

Column RecordColumn::stored(const Column& values, const Refusal& refuse) const {
  const Column java = type_ == natural_ ? values : as_java(values, refuse);
  return files_.kind == FileKind::Text ? as_text(java, refuse) : as_typed(java, refuse);
}

Column RecordColumn::cells(const Column& values, const Refusal& refuse) const {
  const Column java = type_ == natural_ ? values : as_java(values, refuse);
  return type_ == JavaType::String ? java : printed(java, std::nullopt);
}

Column RecordColumn::as_java(const Column& values, const Refusal& refuse) const {
  Bytes text;
  return each_value(values, column_type_of(type_), [&](size_t row, ColumnBuilder& column) {
    if (type_ == JavaType::String) {
      print_as_database(values, row, column.characters());
      return column.end_text();
    }
    if (type_ == JavaType::Date) {
      const int64_t day = floor_divide(wall_time(values, row).seconds, kSecondsPerDay);
      return append_instant({day * kSecondsPerDay, 0}, column);
    }
    if (type_ == JavaType::Timestamp) return column.append_timestamp(instant_at(values, row));
    if (is_temporal(values.type()) || natural_ == JavaType::Time)
      return column.append_integer(millis(values, row, refuse));
    text.clear();
    if (values.type() == Type::Boolean) {
      text.append(values.boolean(row) ? '1' : '0');
    } else {
      print_as_database(values, row, text);
    }
    if (append_parsed(trim(text.view()), column)) return;
    const bool is_bit = type_ == JavaType::Boolean;
    throw refuse(row, message("{} does not fit {}", copy::value_label(values, row),
                              is_bit ? "a Boolean" : "the column's Java type"))
        .help(advice(is_bit ? "Integer" : "String") +
              (sql_.native == "tinyint(1)" ? ", and so does tinyInt1isBit=false in the URL" : ""));
  });
}

bool RecordColumn::append_parsed(std::string_view text, ColumnBuilder& column) const {
  if (column.type() == Type::Number) {
    const auto number = read_whole<double>(text);
    if (!number) return false;
    column.append_number(type_ == JavaType::Float ? widen_float(static_cast<float>(*number))
                                                  : *number);
    return true;
  }
  std::optional<int64_t> whole = read_short_integer(text);
  if (!whole || type_ == JavaType::BigDecimal) {
    const std::optional<Decimal> number = Decimal::parse(text);
    if (!number) return false;
    if (type_ == JavaType::BigDecimal) {
      column.append_text(number->text());
      return true;
    }
    whole = number->to_integer();
    if (!whole || Decimal(*whole).compare(*number) != 0) return false;
  }
  if (type_ == JavaType::Boolean) {
    if (!is_mapped_ && *whole != 0 && *whole != 1) return false;
    column.append_boolean(*whole != 0);
    return true;
  }
  if (type_ == JavaType::Integer && *whole != static_cast<int32_t>(*whole)) return false;
  column.append_integer(*whole);
  return true;
}

/// As JDBC's `getString`.
void RecordColumn::print_as_database(const Column& values, size_t row, Bytes& out) const {
  const bool is_postgres = sql_.product == db::Product::PostgreSql;
  if (values.type() == Type::Boolean && is_postgres)
    return out.append(values.boolean(row) ? 't' : 'f');
  if (values.type() == Type::Boolean) return out.append(values.boolean(row) ? '1' : '0');
  if (values.type() == Type::Binary && !is_postgres) return out.append(values.text(row));
  if (values.type() == Type::Binary) {
    out.append("\\x");
    return print_hex(values.text(row), out);
  }
  if (values.type() != Type::Timestamp || db::is_infinite(values.timestamp(row)))
    return copy::print_value(values, row, out);
  if (!is_postgres || sql_.family != copy::Family::Instant)
    return db::print_date_time(wall_time(values, row), out);
  db::print_with_offset(values.timestamp(row), zone_, out);
  if (out.view().ends_with(":00")) out.truncate(out.size() - 3);
}

Timestamp RecordColumn::wall_time(const Column& values, size_t row) const {
  const Timestamp time = instant_at(values, row);
  return sql_.family == copy::Family::Instant ? db::wall_time(time, shown_in_) : time;
}

/// As `Date.getTime`, which takes a time without a zone to be in the JVM's.
int64_t RecordColumn::millis(const Column& values, size_t row, const Refusal& refuse) const {
  const auto misfit = [&](const std::string& problem) {
    return refuse(row, message("{} {}", copy::value_label(values, row), problem));
  };
  const std::optional<db::SqlTime> parsed = is_temporal(values.type())
                                                ? db::SqlTime{instant_at(values, row)}
                                                : db::parse_sql_time(values.text(row));
  if (!parsed) throw misfit("is no time of day").help(advice("String"));
  Timestamp time = parsed->wall;
  if (time.nanos % kNanosPerMilli != 0 && !(is_mapped_ && type_ == JavaType::Long)) {
    throw misfit("is finer than the milliseconds in which Sqoop's Avro and Parquet count")
        .help(message("{}, and {}=Long cuts them short as Sqoop does", advice("String"), name_));
  }
  const bool is_instant = sql_.family == copy::Family::Instant && values.type() == Type::Timestamp;
  if ((is_instant && shown_in_.name() == zone_.name()) || db::is_infinite(time))
    return time.millis();
  if (is_instant) time = db::wall_time(time, shown_in_);
  const int64_t seconds = zone_.from_local(time.seconds);
  if (values.type() == Type::Timestamp && zone_.to_local(seconds) != time.seconds) {
    throw misfit("is a time that the clocks skip in " + zone_.name())
        .help(advice("String") + ", and so does running with TZ=UTC");
  }
  return Timestamp{seconds, time.nanos}.millis();
}

Column RecordColumn::as_text(const Column& values, const Refusal& refuse) const {
  if (type_ != JavaType::String) return printed(values, files_.text.null_non_string);
  Column texts = options_.hive_replacement ? without_hive_delimiters(values) : values;
  const std::string_view marker = files_.text.null_string;
  for (size_t row = 0; row < texts.size(); ++row) {
    if (texts.text(row) != marker || texts.is_null(row)) continue;
    throw refuse(row, message("the text {} would be read back as NULL", quoted_value(marker)))
        .help(marker == "\\N" ? "choose another --null-string, or use --as-parquetfile"
                              : R"(choose another marker, as with --null-string '\\N')");
  }
  return texts;
}

Column RecordColumn::without_hive_delimiters(const Column& texts) const {
  const files::ByteSet delimiters('\n', '\r', '\1', '\1');
  return each_value(texts, Type::String, [&](size_t row, ColumnBuilder& column) {
    const std::string_view text = texts.text(row);
    for (const char* at = text.begin();; ++at) {
      const char* const start = std::exchange(at, delimiters.find(at, text.end()));
      column.characters().append({start, at});
      if (at == text.end()) return column.end_text();
      column.characters().append(*options_.hive_replacement);
    }
  });
}

Column RecordColumn::printed(const Column& values, std::optional<std::string_view> null) const {
  const auto each = [&](const auto& print) {
    const auto append = [&](size_t row, ColumnBuilder& column) {
      print(row, column.characters());
      column.end_text();
    };
    return each_value(values, Type::String, append, null);
  };
  switch (values.type()) {
    case Type::Integer:
      return each([&](size_t row, Bytes& out) { db::print_integer(values.integer(row), out); });
    case Type::Number:
      return each([&](size_t row, Bytes& out) { out.append(java_text(values.number(row))); });
    case Type::Boolean:
      return each(
          [&](size_t row, Bytes& out) { out.append(values.boolean(row) ? "true" : "false"); });
    case Type::Binary:
      return each([&](size_t row, Bytes& out) { print_bytes(values.text(row), out); });
    case Type::String:
      return each([&](size_t row, Bytes& out) { print_time(values.text(row), out); });
    case Type::BigNumber:
      if (options_.plain_decimals)
        return each([&](size_t row, Bytes& out) { out.append(values.text(row)); });
      return each([&](size_t row, Bytes& out) { print_scientific(values.text(row), out); });
    default:
      return each([&](size_t row, Bytes& out) {
        const Timestamp time = instant_at(values, row);
        if (db::is_infinite(time)) return out.append(time.seconds > 0 ? "infinity" : "-infinity");
        if (values.type() == Type::Date) return db::print_date(time, out);
        print_timestamp(wall_time(values, row), out);
      });
  }
}

Column RecordColumn::as_typed(const Column& values, const Refusal& refuse) const {
  if (is_point_in_time(type_) || type_ == JavaType::Time) {
    return each_value(values, Type::Integer, [&](size_t row, ColumnBuilder& column) {
      column.append_integer(millis(values, row, refuse));
    });
  }
  if (type_ == JavaType::String) files::check_utf8(values, refuse);
  if (type_ != JavaType::BigDecimal) return values;
  const auto [kind, precision, scale] = field_.type;
  if (kind == Kind::Text) return printed(values, std::nullopt);
  for (size_t row = 0; row < values.size(); ++row) {
    if (values.is_null(row)) continue;
    if (is_finite_decimal(values.text(row))) {
      const DecimalParts parts(values.text(row));
      if (std::ssize(parts.whole) <= precision - scale && std::ssize(parts.fraction) <= scale)
        continue;
    }
    throw refuse(row, message("{} does not fit decimal({},{})", values.text(row), precision, scale))
        .help(advice("String"));
  }
  return values;
}

std::string avro_name(std::string_view name) {
  std::string identifier;
  for (const unsigned char letter : name) {
    const bool is_kept = std::isalnum(letter) != 0 || letter >= 0x80;
    if (std::isspace(letter) == 0) identifier += is_kept ? static_cast<char>(letter) : '_';
  }
  const bool is_reserved = kReservedWords.find(" " + identifier + " ") != std::string_view::npos;
  const bool is_marked =
      identifier.empty() || is_digit(identifier[0]) || name[0] == '_' || is_reserved;
  return is_marked ? "_" + identifier : identifier;
}

}  // namespace decant::sqoop
