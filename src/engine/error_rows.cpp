#include "engine/error_rows.h"

#include "base/secrets.h"
#include "values/conversion.h"

namespace decant {

ErrorRows::ErrorRows(const graph::ErrorHandling& handling, const Scope& scope)
    : max_errors_(scope.resolve_integer(handling.max_errors, 0, "the most errors allowed")),
      max_percent_(scope.resolve_integer(handling.max_percent, 0, "the share of errors allowed")),
      min_rows_(scope.resolve_integer(handling.min_rows, 0, "the rows before that share counts")) {
  const auto add = [&](Extra extra, const Text& name, Type type) {
    if (scope.resolve(name).empty()) return;
    Field field = make_field(scope.resolve(name), type, scope.conventions());
    if (extra == Extra::Count) field.format.length = 3;
    extras_.emplace_back(extra, std::move(field));
  };
  add(Extra::Count, handling.count_field, Type::Integer);
  add(Extra::Description, handling.description_field, Type::String);
  add(Extra::Fields, handling.fields_field, Type::String);
  add(Extra::Codes, handling.codes_field, Type::String);
}

SchemaPtr ErrorRows::fields_for(const SchemaPtr& rejected) {
  if (rejected != rejected_fields_) {
    Schema schema = *rejected;
    for (const auto& [extra, field] : extras_) schema.add(field);
    rejected_fields_ = rejected;
    fields_ = share(std::move(schema));
  }
  return fields_;
}

std::optional<Error> ErrorRows::count_one(uint64_t rows_seen) {
  const auto rejected = static_cast<int64_t>(++rejected_);
  const auto seen = std::max(rejected, static_cast<int64_t>(rows_seen));
  if (max_errors_ > 0 && rejected > max_errors_) {
    return Error("too_many_errors", "{} were rejected, and the limit is {}",
                 counted(rejected, "row"), max_errors_);
  }
  const int64_t percent = (100 * rejected + seen - 1) / seen;
  if (max_percent_ > 0 && seen >= min_rows_ && percent > max_percent_) {
    return Error("too_many_errors", "{} of {} were rejected, which is {}%, and the limit is {}%",
                 rejected, counted(seen, "row"), percent, max_percent_);
  }
  return std::nullopt;
}

ErrorRows::Outcome ErrorRows::take(const Batch& batch, const Rejections& rejections,
                                   uint64_t rows_before) {
  Outcome outcome;
  Rows rows;
  for (const Rejection& rejection : rejections) {
    rows.push_back(rejection.row);
    outcome.broken_limit = count_one(rows_before + rejection.row + 1);
    if (outcome.broken_limit) {
      outcome.broken_limit->at(rejection.location).note("the last one: " + rejection.message);
      break;
    }
  }
  std::vector<Column> columns;
  for (const auto& [extra, field] : extras_) {
    ColumnBuilder column(field.type, rows.size());
    for (const Rejection& rejection : std::span(rejections).first(rows.size())) {
      const std::string& text = extra == Extra::Description ? rejection.message
                                : extra == Extra::Fields    ? rejection.field
                                                            : rejection.code;
      if (extra == Extra::Count) {
        column.append_integer(rejection.count);
      } else if (text.empty()) {
        column.append_null();
      } else {
        column.append_text(extra == Extra::Description ? without_secrets(text) : text);
      }
    }
    columns.push_back(column.finish());
  }
  outcome.rows = batch.take(rows).extended(fields_for(batch.schema()), columns);
  return outcome;
}

Error as_error(const Rejection& rejection, uint64_t row) {
  Error error("bad_row", "{}", rejection.message);
  if (rejection.location.file.empty())
    error.note(message("in the step's row {}", with_commas(row)));
  return error.at(rejection.location)
      .field(rejection.field)
      .help(rejection.help)
      .help("correct the value, or give the step an error hop to set such rows aside");
}

}  // namespace decant
