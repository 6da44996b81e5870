#include "db/range_loader.h"

#include <algorithm>

#include "base/cancellation.h"

namespace decant::db {

RangeLoader::RangeLoader(Session& session, LoadOptions options, const SchemaPtr& fields)
    : options_(std::move(options)),
      parameters_(fields, session.address(), session.conventions()),
      session_(session) {
  parameters_.check_count(options_.columns.size());
  if (options_.columns.empty()) {
    throw Error("sql", "there are no fields to insert into {}", options_.table.sql);
  }
}

std::string RangeLoader::insert_prefix() const {
  return message("INSERT INTO {} ({}) VALUES ", options_.table.sql, join(options_.columns, ", "));
}

std::string RangeLoader::insert_with_marks() const {
  return insert_prefix() + "(" + join(std::vector<std::string>(parameters_.size(), "?"), ", ") +
         ")";
}

Error RangeLoader::cannot_hold(size_t column, std::string_view what) const {
  return Error("row_refused", "column {} cannot hold {}", options_.columns[column], what)
      .field(parameters_[column].name);
}

Loaded RangeLoader::write(const Batch& batch) {
  throw_if_stopped(session_.options().stop);
  if (session_.in_transaction()) return write_in_transaction(batch);
  session_.begin();
  try {
    Loaded loaded = write_in_transaction(batch);
    session_.commit();
    return loaded;
  } catch (...) {
    session_.rollback();
    throw;
  }
}

std::optional<Error> RangeLoader::attempt(const Range& range, ColumnBuilder& keys) {
  const bool guarded = recovery_ == Recovery::Savepoints;
  if (guarded) session_.savepoint();
  try {
    insert(range, keys);
  } catch (const Error& error) {
    if (error.code() != "row_refused") throw;
    try {
      if (guarded) session_.undo_savepoint();
    } catch (const Error& undoing) {
      throw Error("sql", "{}", error.what())
          .note(message("the rows could not be tried one by one: {}", undoing.what()));
    }
    keys.truncate(std::min(keys.size(), range.first));
    return error;
  }
  if (guarded) session_.keep_savepoint();
  return std::nullopt;
}

// The window halves at a refusal and doubles after a success, so a bad row costs a few attempts
// and no more rows than lie between it and the one before.
Loaded RangeLoader::write_in_transaction(const Batch& batch) {
  const Columns columns = parameters_.convert(batch);
  Loaded loaded;
  ColumnBuilder keys(Type::Integer);
  size_t window = batch.rows();
  size_t suspect_end = 0;  // A bad row lies before this one.
  for (size_t first = 0; first < batch.rows();) {
    size_t count = std::min(window, batch.rows() - first);
    if (first < suspect_end) count = std::max<size_t>(1, (suspect_end - first) / 2);
    if (recovery_ == Recovery::SingleRows) count = 1;
    const std::optional<Error> refusal = attempt({columns, first, first + count}, keys);
    if (!refusal) {
      first += count;
      window = 2 * count;
    } else if (count > 1 && recovery_ != Recovery::None) {
      suspect_end = first + count;
    } else if (options_.reject_rows && count == 1) {
      const Diagnostic& why = refusal->diagnostic();
      loaded.rejections.push_back({.row = first++, .message = why.message, .field = why.field});
      if (options_.return_keys) keys.append_null();
      suspect_end = 0;
      window = 1;
    } else {
      throw in_loaded_rows(*refusal, options_.table, given_ + first, count);
    }
  }
  given_ += batch.rows();
  if (options_.return_keys) loaded.keys = keys.finish();
  return loaded;
}

Error in_loaded_rows(const Error& error, const TableName& table, int64_t first, int64_t count) {
  if (error.code() != "row_refused") return error;
  Diagnostic located = error.diagnostic();
  const std::string rows = count == 1 ? "row " + with_commas(first + 1)
                                      : message("one of rows {} to {}", with_commas(first + 1),
                                                with_commas(first + count));
  located.message = message("table {} refused {}: {}", table.sql, rows, located.message);
  return Error(std::move(located));
}

}  // namespace decant::db
