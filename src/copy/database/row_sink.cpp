#include "copy/database/row_sink.h"

#include <algorithm>

#include "db/range_loader.h"

namespace decant::copy {
namespace {

class DirectSink final : public RowSink {
 public:
  DirectSink(db::Database& database, const Destination& table, DropWatch* watch) : watch_(watch) {
    if (watch_ != nullptr) watch_->begin(DropWatch::Write::Insert);
    db::LoadOptions options{.table = table.place.sql(database)};
    for (const ColumnRoute& route : table.routes) {
      options.columns.push_back(database.dialect().quote(route.name));
    }
    loader_ = database.load(options, table.schema());
  }

  void write(const Batch& batch) override {
    loader_->write(batch);
    rows_ += static_cast<int64_t>(batch.rows());
  }

  void finish() override {
    loader_->flush();
    if (watch_ != nullptr) watch_->end(rows_, 0);
  }

 private:
  DropWatch* watch_;
  int64_t rows_ = 0;
  std::unique_ptr<db::Loader> loader_;
};

/// A statement that ends in a condition on the key columns, with the values of one row.
class KeyedStatement {
 public:
  /// `leading` are the columns for the question marks that `start` has.
  KeyedStatement(db::Database& database, const Destination& table, const std::string& start,
                 std::vector<size_t> leading)
      : indexes_(std::move(leading)) {
    Names conditions;
    for (size_t i = 0; i < table.routes.size(); ++i) {
      if (!table.routes[i].is_key) continue;
      conditions.push_back(database.dialect().quote(table.routes[i].name) + " = ?");
      keys_.push_back(i);
      indexes_.push_back(i);
    }
    const SchemaPtr all = table.schema();
    std::vector<Field> fields;
    fields.reserve(indexes_.size());
    for (const size_t index : indexes_) fields.push_back((*all)[index]);
    schema_ = share(Schema(std::move(fields)));
    statement_ = database.prepare(start + " WHERE " + join(conditions, " AND "), schema_);
  }

  int64_t execute(const Batch& batch, size_t row) {
    for (const size_t key : keys_) {
      if (!batch.stored()[key].is_null(row)) continue;
      throw Error("row_refused", "its key is NULL, which no row of this database matches")
          .field(batch.field(key).name);
    }
    return statement_->execute(batch.selected(schema_, indexes_), row);
  }

 private:
  std::vector<size_t> indexes_;
  std::vector<size_t> keys_;
  SchemaPtr schema_;
  std::unique_ptr<db::Statement> statement_;
};

class RowByRowMerge final : public RowSink {
 public:
  RowByRowMerge(db::Database& database, const Destination& table)
      : name_(table.place.sql(database)) {
    Names assignments;
    std::vector<size_t> assigned;
    const bool only_keys = std::ranges::all_of(table.routes, &ColumnRoute::is_key);
    for (size_t i = 0; i < table.routes.size(); ++i) {
      if (table.routes[i].is_key && !only_keys) continue;
      assignments.push_back(database.dialect().quote(table.routes[i].name) + " = ?");
      assigned.push_back(i);
    }
    update_.emplace(database, table,
                    message("UPDATE {} SET {}", name_.sql, join(assignments, ", ")), assigned);
    insert_ = database.prepare(message("INSERT INTO {} ({}) VALUES ({})", name_.sql,
                                       quoted_list(database, table.columns()),
                                       join(Names(table.routes.size(), "?"), ", ")),
                               table.schema());
  }

  void write(const Batch& batch) override {
    for (size_t row = 0; row < batch.rows(); ++row, ++written_) {
      try {
        if (update_->execute(batch, row) == 0) insert_->execute(batch, row);
      } catch (const Error& error) {
        throw db::in_loaded_rows(error, name_, written_);
      }
    }
  }

  void finish() override {}

 private:
  db::TableName name_;
  std::optional<KeyedStatement> update_;
  std::unique_ptr<db::Statement> insert_;
  int64_t written_ = 0;
};

}  // namespace

SchemaPtr Destination::schema() const {
  std::vector<Field> fields;
  fields.reserve(routes.size());
  for (const ColumnRoute& route : routes) fields.push_back({route.name, route.fitting.type()});
  return share(Schema(std::move(fields)));
}

Names Destination::columns() const {
  Names names;
  for (const ColumnRoute& route : routes) names.push_back(route.name);
  return names;
}

bool Destination::refers_to_itself() const {
  return std::ranges::count(foreign_keys, place, &ForeignKey::parent) > 0;
}

Destination Destination::keys() const {
  Destination narrow = *this;
  std::erase_if(narrow.routes, [](const ColumnRoute& route) { return !route.is_key; });
  return narrow;
}

std::unique_ptr<RowSink> direct_sink(db::Database& database, const Destination& table,
                                     DropWatch* watch) {
  return std::make_unique<DirectSink>(database, table, watch);
}

std::unique_ptr<RowSink> row_by_row_merge(db::Database& database, const Destination& table) {
  return std::make_unique<RowByRowMerge>(database, table);
}

void delete_row_by_row(db::Database& database, const Destination& keys, const Batch& batch) {
  KeyedStatement statement(database, keys, "DELETE FROM " + keys.place.sql(database).sql, {});
  for (size_t row = 0; row < batch.rows(); ++row) statement.execute(batch, row);
}

}  // namespace decant::copy
