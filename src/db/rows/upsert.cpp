#include "db/rows/upsert.h"

#include <algorithm>
#include <utility>

#include "db/rows/attempt.h"

namespace decant::db {
namespace {

UpsertShape shape_of(const Table& table, const UpsertOptions& options, const SchemaPtr& input,
                     const Conventions& conventions) {
  UpsertShape shape{.table = table,
                    .input = input,
                    .match = KeyMatch(table, options.keys, *input, conventions),
                    .conventions = conventions};
  for (const UpsertField& field : options.fields) {
    const std::string column = table.column(field.column);
    if (std::ranges::count(shape.inserted.columns(), column) > 0) {
      throw Error("bad_option", "column \"{}\" is written twice", field.column)
          .help("list each column once");
    }
    shape.inserted.add(column, field.field, *input);
    if (field.update) shape.updated.add(column, field.field, *input);
  }
  return shape;
}

}  // namespace

Upsert::Upsert(Database& database, const Table& table, const UpsertOptions& options,
               const SchemaPtr& input, const Conventions& conventions, Log log)
    : database_(database),
      shape_(shape_of(table, options, input, conventions)),
      reject_rows_(options.reject_rows),
      log_(std::move(log)),
      by_row_(database, shape_) {}

Upserted Upsert::write(const Batch& batch) {
  const Batch input = batch.converted();
  if (const auto counts = write_at_once(input)) return {.counts = *counts};
  Upserted done;
  const RowUpsert::Parameters parameters = by_row_.parameters(input);
  done.rejections = attempt_rows(database_, input.rows(), reject_rows_,
                                 [&](size_t row) { by_row_.apply(parameters, row, done.counts); });
  return done;
}

void Upsert::consider_batches() {
  considered_ = true;
  std::string why;
  const std::optional<Error> failure = attempt(database_, [&] {
    why = BatchUpsert::why_not(database_, shape_);
    if (why.empty()) by_batch_.emplace(database_, shape_, by_row_);
  });
  if (failure) why = failure->what();
  if (!why.empty()) log_.basic(message("Writing {} row by row: {}", shape_.table.name().sql, why));
}

std::optional<UpsertCounts> Upsert::write_at_once(const Batch& batch) {
  if (batch.rows() < BatchUpsert::kFewestRows || !database_.in_transaction()) return std::nullopt;
  if (!considered_) consider_batches();
  if (!by_batch_) return std::nullopt;
  UpsertCounts counts;
  const std::optional<Error> failure =
      attempt(database_, [&] { counts = by_batch_->apply(batch); });
  if (!failure) return counts;
  if (blames_the_row(*failure) || failure->code() == "doubtful_keys") {
    log_.write(std::exchange(has_doubted_, true) ? LogLevel::Detailed : LogLevel::Basic,
               message("Writing {} row by row: {}", counted(batch.rows(), "row"), failure->what()));
    by_batch_->forget_loaders();
  } else {
    log_.basic(message("Writing {} row by row: {}", shape_.table.name().sql, failure->what()));
    by_batch_.reset();
  }
  return std::nullopt;
}

}  // namespace decant::db
