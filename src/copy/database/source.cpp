#include "copy/database/source.h"

#include <algorithm>

#include "base/cancellation.h"
#include "copy/database/catalog.h"
#include "copy/database/reading.h"
#include "copy/database/snapshot.h"
#include "copy/database/sql_type.h"
#include "copy/spread_part.h"
#include "db/rows/table_ranges.h"
#include "db/settings.h"

namespace decant::copy {
namespace {

using db::Product;

/// A table is cut into ranges once it has as many of these as a batch has rows: 128 MB by default.
constexpr uint64_t kBytesWorthRanges = 16'384;

std::string only_statement(const db::Database& database, const std::string& query) {
  const Names statements = database.dialect().split_script(query);
  if (statements.size() != 1) {
    throw Error("sql", "a query to copy must be one statement, but this has {}", statements.size());
  }
  // The line end closes a comment.
  return statements.front() + "\n";
}

TableShape narrowed(TableShape shape, const TableSpec& table) {
  if (table.columns.empty()) return shape;
  const Names names = names_of(shape.columns);
  std::vector<db::ColumnInfo> chosen;
  for (const std::string& wanted : table.columns) {
    const std::optional<size_t> index = find_name(names, wanted);
    if (!index) {
      throw Error("unknown_column", "table {} has no column {}", table.name, quoted_value(wanted))
          .help(did_you_mean(wanted, names));
    }
    chosen.push_back(shape.columns[*index]);
  }
  shape.columns = std::move(chosen);
  const Names kept = names_of(shape.columns);
  const auto is_lost = [&](const std::string& key) { return std::ranges::count(kept, key) == 0; };
  if (std::ranges::any_of(shape.primary_key, is_lost)) shape.primary_key.clear();
  return shape;
}

/// PostgreSQL's ODBC driver turns money into a double, and infinity into the year 9999.
bool odbc_would_change(const Field& field) {
  return field.type == Type::Number || field.type == Type::BigNumber || is_temporal(field.type);
}

bool is_postgres_by_odbc(const db::Database& database) {
  return database.address().driver == db::Driver::Odbc &&
         product_of(database) == Product::PostgreSql;
}

class DatabaseSource final : public Source {
 public:
  DatabaseSource(const db::Address& address, const EndpointSettings& settings, bool may_be_missing)
      : pool_(std::make_shared<Pool>(address, settings, Pool::Role::Reads)),
        may_be_missing_(may_be_missing) {
    if (!may_be_missing && pool_->is_missing_file()) {
      throw Error("connection", "cannot connect to {}: there is no such file", address.display());
    }
  }

  std::string display() const override { return pool_->address().display(); }
  const db::Address* address() const override { return &pool_->address(); }

  Names tables() override {
    if (may_be_missing_ && pool_->is_missing_file()) return {};
    return Catalog::tables(*pool_->take());
  }

  TableShape describe(const TableSpec& table) override {
    const Lease database = pool_->take();
    TableShape shape{.product = product_of(*database)};
    TablePlace place;
    if (table.query.empty()) {
      FoundTable found = find(*database, table.name);
      place = found.place;
      shape.columns = std::move(found.info.columns);
      shape.primary_key = std::move(found.info.primary_key);
      for (size_t i = 0; i < shape.columns.size(); ++i) {
        std::string& native = shape.columns[i].field.native_type;
        if (native != found.base_types[i])
          native += message("{}{}", kDomainOver, found.base_types[i]);
      }
    } else {
      const std::string query = only_statement(*database, table.query);
      const SchemaPtr fields =
          database->query(message("SELECT * FROM ({}) q WHERE 1 = 0", query))->schema();
      for (const Field& field : *fields) shape.columns.push_back({field.name, field});
    }
    shape = narrowed(std::move(shape), table);
    if (shape.product == Product::Sqlite) type_by_values(*database, table, shape);
    const std::string origin = origin_of(pool_->identity(*database), place);
    for (db::ColumnInfo& column : shape.columns) {
      column.generated = false;
      column.field.origin = origin;
      if (shape.product == Product::PostgreSql && column.field.native_type == "money")
        column.field.type = Type::String;
      column.nullable |= is_temporal(column.field.type) &&
                         db::option(pool_->address(), "zerodatetimebehavior") == "converttonull";
      // SQLite's sizes bind nothing, and an ODBC driver makes some up where none was declared.
      const bool is_sized = column.field.native_type.find('(') != std::string::npos;
      if (shape.product == Product::Sqlite || (is_postgres_by_odbc(*database) && !is_sized)) {
        column.field.format.length = column.field.format.precision = -1;
      }
    }
    return shape;
  }

  bool take_snapshot() override {
    const std::shared_ptr<Snapshot> snapshot = Snapshot::take(pool_);
    const std::scoped_lock lock(mutex_);
    snapshot_ = snapshot;
    return snapshot != nullptr;
  }

  std::vector<Part> parts(const TableSpec& table, const TableShape& shape, int most) override {
    std::shared_ptr<Snapshot> snapshot = current_snapshot();
    std::optional<db::TableName> name;
    Names statements;
    {
      const Lease database = pool_->take();
      if (table.query.empty()) name = name_of(*database, table.name);
      Names ranges;
      if (name && most > 1 && product_of(*database) == Product::PostgreSql) {
        ranges = db::page_ranges(*database, *name, [&](uint64_t bytes) -> size_t {
          return bytes / kBytesWorthRanges < pool_->settings().batch_rows ? 1 : most;
        });
      }
      if (!ranges.empty() && !snapshot) snapshot = Snapshot::take(pool_);
      if (ranges.empty() || !snapshot) ranges = {""};
      for (const std::string& range : ranges) {
        statements.push_back(select_on(*database, table, shape, range, true));
      }
    }
    if (statements.size() > 1) {
      pool_->settings().log.detailed(
          message("reading {} in {} ranges", table.name, statements.size()));
    }
    std::vector<Part> parts;
    for (const std::string& sql : statements) {
      parts.emplace_back([pool = pool_, snapshot, reading = Reading{table.name, name, shape, sql}](
                             const Receiver& receive, const std::stop_token& stop) {
        const Lease database = snapshot ? snapshot->enter(stop) : pool->take(stop);
        read_rows(*database, reading, [&](const Batch& batch) {
          throw_if_stopped(stop);
          receive(batch);
        });
      });
    }
    return parts;
  }

  std::unique_ptr<RemoteReading> remote_reading(
      const TableSpec& table, const TableShape& shape, const std::string& condition,
      const std::function<size_t(uint64_t)>& count_for) override {
    const db::Address& address = pool_->address();
    if (address.driver != db::Driver::PostgreSql && address.driver != db::Driver::MySql)
      return nullptr;
    const std::shared_ptr<Snapshot> snapshot = current_snapshot();
    auto remote = std::make_unique<RemoteReading>(
        RemoteReading{address, snapshot ? snapshot->name() : "", {}, snapshot});
    const Lease database = pool_->take();
    Reading reading{table.name, {}, shape};
    if (table.query.empty()) reading.table = name_of(*database, table.name);
    Names ranges;
    if (reading.table && snapshot) ranges = db::page_ranges(*database, *reading.table, count_for);
    if (ranges.empty()) ranges = {""};
    for (std::string& range : ranges) {
      if (!condition.empty()) range += message("{}({})", range.empty() ? "" : " AND ", condition);
      reading.sql = select_on(*database, table, shape, range, true);
      remote->parts.push_back(reading);
    }
    return remote;
  }

  std::shared_ptr<db::Database> connect(bool in_snapshot) override {
    const std::shared_ptr<Snapshot> snapshot = in_snapshot ? current_snapshot() : nullptr;
    return snapshot ? snapshot->enter({}) : pool_->take();
  }

  std::string select(const TableSpec& table, const TableShape& shape) override {
    return select_on(*pool_->take(), table, shape);
  }

  void read_where(db::Database& database, const TableSpec& table, const TableShape& shape,
                  const std::string& condition, const Receiver& receive) override {
    const std::string range = condition.empty() ? "" : "(" + condition + ")";
    Reading reading{table.name, {}, shape, select_on(database, table, shape, range, true)};
    if (table.query.empty()) reading.table = name_of(database, table.name);
    read_rows(database, reading, receive);
  }

  std::optional<db::TableName> table_name(const TableSpec& table) override {
    if (!table.query.empty()) return std::nullopt;
    return name_of(*pool_->take(), table.name);
  }

 private:
  std::shared_ptr<Snapshot> current_snapshot() {
    const std::scoped_lock lock(mutex_);
    return snapshot_;
  }

  FoundTable find(db::Database& database, const std::string& typed) {
    std::optional<FoundTable> found = catalog_.find(database, typed);
    if (!found) {
      const Names known = pool_->is_missing_file() ? Names() : Catalog::tables(database);
      throw Error("unknown_table", "{} has no table {}", display(), quoted_value(typed))
          .help(did_you_mean(typed, known));
    }
    const std::scoped_lock lock(mutex_);
    places_[typed] = found->place;
    return std::move(*found);
  }

  db::TableName name_of(db::Database& database, const std::string& typed) {
    {
      const std::scoped_lock lock(mutex_);
      if (places_.contains(typed)) return places_[typed].sql(database);
    }
    return find(database, typed).place.sql(database);
  }

  /// With `any_as_text`, the reader parses the columns that come as text into their types.
  std::string select_on(db::Database& database, const TableSpec& table, const TableShape& shape,
                        const std::string& range = {}, bool any_as_text = false) {
    Names columns;
    for (const db::ColumnInfo& column : shape.columns) {
      const std::string name = database.dialect().quote(column.name);
      const bool as_text =
          is_postgres_by_odbc(database) &&
          (column.field.native_type == "money" || (any_as_text && odbc_would_change(column.field)));
      columns.push_back(as_text ? message("{0}::text AS {0}", name) : name);
    }
    Names conditions;
    if (!table.filter.empty()) conditions.push_back("(" + table.filter + "\n)");
    if (!range.empty()) conditions.push_back(range);
    const std::string from = table.query.empty()
                                 ? name_of(database, table.name).sql
                                 : "(" + only_statement(database, table.query) + ") q";
    return only_statement(database,
                          message("SELECT {} FROM {}{}{}", join(columns, ", "), from,
                                  conditions.empty() ? "" : " WHERE ", join(conditions, " AND ")));
  }

  /// A SQLite column without a known type has the one that its values give it.
  void type_by_values(db::Database& database, const TableSpec& table, TableShape& shape) {
    const SchemaPtr fields = database.query(select_on(database, table, shape))->schema();
    for (size_t i = 0; i < shape.columns.size(); ++i) {
      shape.columns[i].field = (*fields)[i];
      shape.columns[i].field.name = shape.columns[i].name;
    }
  }

  std::shared_ptr<Pool> pool_;
  bool may_be_missing_;
  Catalog catalog_;
  std::mutex mutex_;
  std::map<std::string, TablePlace> places_;
  std::shared_ptr<Snapshot> snapshot_;
};

}  // namespace

std::unique_ptr<Source> database_source(const db::Address& address,
                                        const EndpointSettings& settings) {
  return std::make_unique<DatabaseSource>(address, settings, false);
}

std::unique_ptr<Source> source_of_target(const db::Address& address,
                                         const EndpointSettings& settings) {
  return std::make_unique<DatabaseSource>(address, settings, true);
}

}  // namespace decant::copy
