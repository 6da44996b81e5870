#include "sqoop/hive/column.h"

#include "copy/database/catalog.h"
#include "copy/database/row_label.h"
#include "sqoop/hive/table.h"
#include "values/exact_conventions.h"

namespace decant::sqoop {
namespace {

using copy::Family;

copy::SqlType type_in_hive(const db::ColumnType& column) {
  const Field field = db::field_of(column, {.product = db::Product::Hive}, exact_conventions());
  return copy::sql_type(db::Product::Hive, column.native_type, field);
}

/// `values`, but with `replacement` wherever `original` has a NULL.
Column with_nulls_as(const Column& values, const Column& original, const Value& replacement) {
  if (!original.may_have_nulls()) return values;
  ColumnBuilder out(values.type(), values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    if (original.is_null(row)) {
      out.append(replacement);
    } else {
      out.append(values, row);
    }
  }
  return out.finish();
}

}  // namespace

HiveColumn::HiveColumn(const db::ColumnInfo& from, const db::Address& source,
                       const ImportOptions& import, const db::ColumnType& to, const Zone& zone,
                       const Zone& shown_in)
    : name_(to.name),
      fitting_(from.field.type, copy::sql_type(source.product, from.field.native_type, from.field),
               type_in_hive(to), false) {
  const copy::SqlType type = copy::sql_type(source.product, from.field.native_type, from.field);
  const copy::SqlType target = fitting_.target();
  const std::string mapped = java_mapping_of(import, from.name);
  const JavaType java = java_type_named(mapped).value_or(java_type_of(type, from.field.type));
  is_string_ = java == JavaType::String;
  const bool is_time = is_temporal(from.field.type) || type.family == Family::Time;
  const bool counts_millis =
      import.files.kind == FileKind::Parquet && is_time && target.family == Family::Integer;
  // An instant goes as the time that Sqoop's clocks show.
  const bool is_printed = target.family == Family::Text || !mapped.empty() ||
                          (type.family == Family::Instant && to.kind != db::SqlKind::Other);
  if (counts_millis || is_printed) {
    ImportOptions options = import;
    options.files.kind = counts_millis ? FileKind::Parquet : FileKind::Text;
    // No text is this one, so none is refused for looking like a NULL.
    options.files.text.null_string = "\xFF";
    record_.emplace(from, source, options, mapped, zone, shown_in);
    fitting_ = copy::Fitting(counts_millis ? Type::Integer : Type::String, type, target, false);
  }
  if (fitting_.is_possible()) return;
  throw Error("type_conflict", "the {} column {} in Hive cannot hold the {} column {}",
              to.native_type, to.name, type.native, from.name);
}

void HiveColumn::replace_nulls(const std::string& text) {
  std::optional<Rejection> misfit;
  const Column value = copy::Fitting(Type::String, {}, fitting_.target(), false)
                           .apply(Column::repeat(Value::of_text(text), 1), misfit);
  if (!misfit) null_ = value.value(0);
}

Column HiveColumn::stored(const Column& values, const files::Refusal& refuse) const {
  const Column given =
      record_ ? with_nulls_as(record_->stored(values, refuse), values, Value(Type::String))
              : values;
  std::optional<Rejection> misfit;
  const Column sent = fitting_.apply(given, misfit);
  if (!misfit) return null_ ? with_nulls_as(sent, values, *null_) : sent;
  throw refuse(misfit->row, message("{} {} in Hive's {}", copy::value_label(given, misfit->row),
                                    misfit->message, fitting_.target().native))
      .help(message("make the table with a type that holds it, as by --map-column-hive {}=string",
                    name_));
}

}  // namespace decant::sqoop
