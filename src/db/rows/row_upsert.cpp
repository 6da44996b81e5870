#include "db/rows/row_upsert.h"

namespace decant::db {
namespace {

std::string lookup_sql(const UpsertShape& shape) {
  const std::vector<std::string>& updated = shape.updated.columns();
  return message("SELECT {} FROM {} WHERE {}", updated.empty() ? "1" : join(updated, ", "),
                 shape.table.name().sql, shape.match.where());
}

}  // namespace

ChangeTest::ChangeTest(const FieldColumns& updated, const Schema& stored,
                       const Conventions& conventions, Leader leader)
    : stored_(stored), kettle_(conventions.kettle), leader_(leader) {
  for (size_t index = 0; index < updated.size(); ++index) {
    const Field& given = updated.fields()[index];
    comparers_.push_back(leader == Leader::Column ? Comparer(stored[index], given, conventions)
                                                  : Comparer(given, stored[index], conventions));
  }
}

bool ChangeTest::differs(const Batch& stored, size_t stored_row, const Batch& given,
                         size_t given_row) const {
  bool different = false;
  // Kettle compares every field, so one that does not convert fails even after a difference.
  for (size_t index = 0; index < comparers_.size(); ++index) {
    different |= differs_in(index, stored, stored_row, given, given_row);
  }
  return different;
}

bool ChangeTest::differs_in(size_t index, const Batch& stored, size_t stored_row,
                            const Batch& given, size_t given_row) const {
  const Column& column = stored.stored()[index];
  const Column& field = given.stored()[index];
  try {
    return (leader_ == Leader::Column
                ? comparers_[index].compare(column, stored_row, field, given_row)
                : comparers_[index].compare(field, given_row, column, stored_row)) != 0;
  } catch (Error& error) {
    error.field(given.field(index).name);
    if (kettle_) throw;
    // The server may understand a text that decant does not.
    return true;
  }
}

RowUpsert::RowUpsert(Database& database, const UpsertShape& shape)
    : database_(&database),
      shape_(&shape),
      lookup_(database, lookup_sql(shape), shape.match.parameter_fields()) {
  // A fault in the statement is not to be blamed on a row.
  lookup_.for_runs(0);
  std::vector<Field> fields = shape.updated.fields();
  const Schema& keys = *shape.match.parameter_fields();
  fields.insert(fields.end(), keys.begin(), keys.end());
  update_fields_ = share(Schema(std::move(fields)));
}

RowUpsert::Parameters RowUpsert::parameters(const Batch& input) const {
  Parameters all{shape_->match.parameters(input), shape_->inserted.of(input),
                 shape_->updated.of(input)};
  all.updated_and_keys = all.updated.extended(update_fields_, all.keys.stored());
  return all;
}

void RowUpsert::apply(const Parameters& parameters, size_t row, UpsertCounts& counts) {
  const std::string& table = shape_->table.name().sql;
  const std::optional<Batch> found = look_up(parameters.keys, row);
  if (!found) {
    if (!insert_) {
      const std::vector<std::string> marks(shape_->inserted.size(), "?");
      insert_ =
          database_->prepare(message("INSERT INTO {} ({}) VALUES ({})", table,
                                     join(shape_->inserted.columns(), ", "), join(marks, ", ")),
                             shape_->inserted.schema());
    }
    insert_->execute(parameters.inserted, row);
    ++counts.inserted;
    return;
  }
  if (!change_ || !change_->suits(*found->schema())) {
    change_.emplace(shape_->updated, *found->schema(), shape_->conventions);
  }
  if (!change_->differs(*found, 0, parameters.updated, row)) return;
  if (!update_) {
    update_.emplace(*database_,
                    message("UPDATE {} SET {} = ? WHERE {}", table,
                            join(shape_->updated.columns(), " = ?, "), shape_->match.where()),
                    update_fields_);
  }
  update_->for_runs(1).execute(parameters.updated_and_keys, row);
  ++counts.updated;
}

std::optional<Batch> RowUpsert::look_up(const Batch& keys, size_t row) {
  const std::unique_ptr<Reader> reader = lookup_.for_runs(1).query(keys, row);
  std::optional<Batch> first = reader->next();
  // Abandoning a query could cancel it, and the transaction with it.
  for (bool more = first.has_value(); more;) more = reader->next().has_value();
  return first;
}

}  // namespace decant::db
