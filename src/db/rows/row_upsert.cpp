#include "db/rows/row_upsert.h"

namespace decant::db {

ChangeTest::ChangeTest(const UpsertShape& shape, const Schema& stored)
    : stored_(stored), kettle_(shape.conventions.kettle) {
  for (size_t index = 0; index < shape.updated.size(); ++index) {
    comparers_.emplace_back(stored[index], shape.updated.fields()[index], shape.conventions);
  }
}

bool ChangeTest::differs(const Batch& stored, size_t stored_row, const Batch& given,
                         size_t given_row) const {
  bool different = false;
  // Kettle compares every field, so one that does not convert fails even after a difference.
  for (size_t index = 0; index < comparers_.size(); ++index) {
    try {
      different |= comparers_[index].compare(stored.stored()[index], stored_row,
                                             given.stored()[index], given_row) != 0;
    } catch (Error& error) {
      error.field(given.field(index).name);
      if (kettle_) throw;
      // The server may understand a text that decant does not.
      different = true;
    }
  }
  return different;
}

RowUpsert::RowUpsert(Database& database, const UpsertShape& shape)
    : database_(&database), shape_(&shape) {
  const std::string& table = shape.table.name().sql;
  const std::vector<std::string>& updated = shape.updated.columns();
  lookup_ = database.prepare(
      message("SELECT {} FROM {} WHERE {}", updated.empty() ? "1" : join(updated, ", "), table,
              shape.match.where()),
      shape.match.parameter_fields());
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
  if (!change_ || !change_->suits(*found->schema())) change_.emplace(*shape_, *found->schema());
  if (!change_->differs(*found, 0, parameters.updated, row)) return;
  if (!update_) {
    update_ = database_->prepare(
        message("UPDATE {} SET {} = ? WHERE {}", table, join(shape_->updated.columns(), " = ?, "),
                shape_->match.where()),
        update_fields_);
  }
  update_->execute(parameters.updated_and_keys, row);
  ++counts.updated;
}

std::optional<Batch> RowUpsert::look_up(const Batch& keys, size_t row) {
  const std::unique_ptr<Reader> reader = lookup_->query(keys, row);
  std::optional<Batch> first = reader->next();
  // Abandoning a query could cancel it, and the transaction with it.
  for (bool more = first.has_value(); more;) more = reader->next().has_value();
  return first;
}

}  // namespace decant::db
