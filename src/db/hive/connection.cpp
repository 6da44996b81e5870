#include "db/hive/connection.h"

#include <algorithm>

#include "base/cancellation.h"
#include "db/drivers.h"
#include "db/hive/reader.h"
#include "db/parameters.h"
#include "db/written_passwords.h"

namespace decant::db::hive {
namespace {

/// The server has no parameters, so each value is written into the SQL as a literal.
class TextStatement final : public Statement {
 public:
  TextStatement(Connection& connection, std::string_view sql, const SchemaPtr& fields)
      : connection_(connection),
        sql_(sql),
        marks_(connection.dialect().parameter_marks(sql)),
        parameters_(fields, connection.address(), connection.conventions()) {
    parameters_.check_count(marks_.size());
  }

  int64_t execute(const Batch& parameters, size_t row) override {
    return connection_.execute(filled(parameters_.convert(parameters, row)));
  }
  std::unique_ptr<Reader> query(const Batch& parameters, size_t row) override {
    return connection_.query(filled(parameters_.convert(parameters, row)));
  }
  SchemaPtr describe() override {
    const std::string sql = filled(Columns(marks_.size(), Column::nulls(Type::String, 1)));
    return connection_.query(message("SELECT * FROM ({}\n) q LIMIT 0", sql))->schema();
  }

 private:
  std::string filled(const Columns& values) const {
    Conventions conventions = connection_.conventions();
    conventions.empty_is_null = false;
    std::string sql;
    size_t copied = 0;
    for (size_t i = 0; i < marks_.size(); ++i) {
      conventions.zone = parameters_[i].zone.name();
      sql += sql_.substr(copied, marks_[i] - copied);
      sql += " " + connection_.dialect().literal(values[i].value(0), conventions) + " ";
      copied = marks_[i] + 1;
    }
    return sql + sql_.substr(copied);
  }

  Connection& connection_;
  std::string sql_;
  std::vector<size_t> marks_;
  Parameters parameters_;
};

bool is_among(const std::string& word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

}  // namespace

Connection::Connection(const Address& address, const SessionOptions& options)
    : Session(address, options), link_(address, options.stop) {}

void Connection::commit() {
  const std::vector<std::unique_ptr<PendingLoad>> loads = std::exchange(pending_, {});
  rollback();
  for (const auto& load : loads) load->prepare();
  throw_if_stopped(link_.stop());
  std::vector<std::string> loaded;
  for (const auto& load : loads) {
    try {
      // After a cancel, nobody could say whether the rows are in.
      load->publish([this](const std::string& sql) { Operation(link_, sql).wait({}); });
    } catch (Error& error) {
      error.note("while loading " + load->table().name.sql);
      if (!loaded.empty()) error.note("already loaded: " + join(loaded, ", "));
      throw;
    }
    loaded.push_back(load->table().name.sql);
  }
}

void Connection::rollback() noexcept {
  in_transaction_ = false;
  savepoints_.clear();
  known_.clear();
  std::exchange(pending_, {}).clear();
}

void Connection::undo_savepoint() {
  const bool has_changed = savepoints_.back() != changes_;
  savepoints_.pop_back();
  if (has_changed) throw Error("sql", "Hive cannot undo a part of a transaction");
}

std::unique_ptr<Operation> Connection::start(std::string_view sql) {
  throw_if_stopped(link_.stop());
  const std::vector<std::string> words = dialect().words(sql);
  const std::string verb = words.empty() ? "" : words.front();
  const bool changes_rows =
      is_among(verb, {"insert", "update", "delete", "merge"}) ||
      (is_among(verb, {"with", "from"}) && std::ranges::count(words, "insert") > 0);
  // The server has no such switch.
  if (options().read_only &&
      (changes_rows || is_among(verb, {"load", "truncate", "drop", "alter"})))
    throw Error("sql", "cannot {} on a connection that only reads", to_upper(verb));
  if (in_transaction_ && changes_rows) {
    throw Error("no_transactions", "Hive could not undo this {} if the run failed", to_upper(verb))
        .help("load the rows into another table, and apply them with an SQL entry");
  }
  for (const auto& load : pending_) {
    const TableLayout& table = load->table();
    if (!load->has_changes() || std::ranges::count(words, table.bare_name) == 0 ||
        verb == "describe") {
      continue;
    }
    throw Error("not_loaded_yet", "SQL names table {}, which Hive loads only when the run commits",
                table.name.sql)
        .help("run that SQL, lookup or update in a later transformation of the job");
  }
  const std::vector<std::string> statements = dialect().split_script(sql);
  // The server takes no semicolon after a statement.
  return std::make_unique<Operation>(link_, statements.size() == 1 ? statements[0] : sql);
}

int64_t Connection::execute(std::string_view sql) try {
  return start(sql)->wait(link_.stop());
} catch (Error& error) {
  hide_passwords(error, sql);
  throw;
}

std::unique_ptr<Reader> Connection::query(std::string_view sql) try {
  return read_result(*this, start(sql));
} catch (Error& error) {
  hide_passwords(error, sql);
  throw;
}

std::unique_ptr<Statement> Connection::prepare(std::string_view sql, SchemaPtr parameters) {
  return std::make_unique<TextStatement>(*this, sql, parameters);
}

std::unique_ptr<Loader> Connection::load(const LoadOptions& options, SchemaPtr fields) {
  if (options.return_keys) throw Error("unsupported_option", "Hive generates no keys");
  return make_loader(*this, options, fields);
}

void Connection::truncate(const TableName& table) {
  pending(table).replace();
  note_change();
  if (!in_transaction_) commit();
}

PendingLoad& Connection::pending(const TableName& table, const Partition& partition) {
  if (const auto found = known_.find(table.sql); found != known_.end()) return *found->second;
  std::optional<TableLayout> layout = describe_table(*this, table);
  if (!layout) {
    throw Error("unknown_table", "there is no table {} in {}", table.sql, address().display());
  }
  const auto is_same = [&](const auto& load) { return load->table().name.sql == layout->name.sql; };
  auto load = std::ranges::find_if(pending_, is_same);
  if (load == pending_.end()) {
    if (staging_folder_.empty()) staging_folder_ = staging_folder(*this);
    load = pending_.insert(
        load, std::make_unique<PendingLoad>(*this, std::move(*layout), partition, staging_folder_));
  }
  known_[table.sql] = load->get();
  return **load;
}

std::vector<TableInfo> Connection::tables() {
  const std::string database = texts("SELECT current_database()").at(0).at(0);
  Item listing = link_.call("GetTables", link_.request().with(3, Item::bytes(database))).take(2);
  std::vector<TableInfo> tables;
  const auto rows = read_result(*this, std::make_unique<Operation>(link_, std::move(listing)));
  for (const std::vector<std::string>& row : texts_of(*rows)) {
    // The database's name was taken for a pattern.
    if (!equals_ignoring_case(row.at(1), database)) continue;
    tables.push_back({.schema = row[1], .name = row.at(2), .is_view = row.at(3).ends_with("VIEW")});
  }
  return tables;
}

std::optional<TableInfo> Connection::table(const TableName& name) {
  const std::optional<TableLayout> layout = describe_table(*this, name);
  if (!layout) return std::nullopt;
  TableInfo info{
      .schema = layout->database, .name = layout->bare_name, .is_view = layout->is_view()};
  for (const ColumnType& column : layout->columns)
    info.columns.push_back({column.name, field_of(column, address(), conventions())});
  return info;
}

std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options) {
  return std::make_unique<Connection>(address, options);
}

}  // namespace decant::db::hive
