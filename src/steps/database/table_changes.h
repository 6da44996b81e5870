#pragma once

#include "db/rows/upsert.h"
#include "steps/database/keyed_writer.h"
#include "values/conversion.h"

namespace decant {

enum class Change { Nothing, Insert, Update, Delete };

/// What a step does to the rows of a table that its keys find.
struct ChangePlan {
  WriterSetting setting;
  SchemaPtr output = setting.input;
  std::string error_code;
  std::vector<db::Key> keys;
  std::vector<db::UpsertField> fields;
  /// For all rows, unless there is `change_of`.
  Change change = Change::Update;
  /// Throws "bad_value" for a row that does not say.
  std::function<Change(const Batch&, size_t row)> change_of;
  /// Looks before it updates or deletes. A row that is there is updated only if it differs.
  bool looks = false;
  db::ChangeTest::Leader leader = db::ChangeTest::Leader::Column;
  /// Otherwise a row that is looked for and not found is rejected.
  bool ignores_missing = false;
  /// The output ends in a Boolean that says whether the row was found.
  bool tells_found = false;
};

std::unique_ptr<RowWriter> make_table_changes(Turn& turn, db::Table table, const ChangePlan& plan);

/// A row's keys for a message: `id = "7", part = NULL`.
std::string describe_keys(const Batch& keys, size_t row, const Conventions& conventions);

}  // namespace decant
