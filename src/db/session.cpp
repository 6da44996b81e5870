#include "db/session.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/cancellation.h"
#include "base/secrets.h"

namespace decant::db {

Session::Session(const Address& address, SessionOptions options)
    : address_(address),
      dialect_(address),
      options_(std::move(options)),
      zone_(options_.conventions.zone) {}

void Session::use_traits(const KettleTraits& traits) {
  address_.kettle = traits;
  dialect_ = Dialect(address_);
}

void Session::set_product(Product product) {
  address_.product = product;
  dialect_ = Dialect(address_);
}

std::string Session::push_savepoint() { return message("decant_{}", ++savepoints_); }
std::string Session::pop_savepoint() { return message("decant_{}", savepoints_--); }

void Session::savepoint() {
  if (address_.product == Product::Redshift) {
    throw Error("unsupported_option", "Redshift has no savepoints, so it cannot reject single rows")
        .help("remove the error hop");
  }
  const bool sql_server = address_.product == Product::SqlServer;
  // SQL Server opens a transaction only at a statement that reads a table.
  execute((sql_server ? "IF @@TRANCOUNT = 0 SELECT TOP 0 1 FROM sys.objects; SAVE TRANSACTION "
                      : "SAVEPOINT ") +
          push_savepoint());
}

void Session::keep_savepoint() {
  const std::string name = pop_savepoint();
  if (address_.product == Product::SqlServer || address_.product == Product::Oracle) return;
  execute("RELEASE SAVEPOINT " + name);
}

void Session::undo_savepoint() {
  const bool sql_server = address_.product == Product::SqlServer;
  execute(
      message("ROLLBACK {} decant_{}", sql_server ? "TRANSACTION" : "TO SAVEPOINT", savepoints_));
  keep_savepoint();
}

void Session::truncate(const TableName& table) {
  // Elsewhere TRUNCATE commits.
  const bool can_undo =
      address_.product == Product::PostgreSql || address_.product == Product::SqlServer;
  execute((can_undo ? "TRUNCATE TABLE " : "DELETE FROM ") + table.sql);
}

SchemaPtr Session::schema_of(const std::vector<ColumnType>& columns) const {
  return db::schema_of(columns, address_, conventions());
}

std::vector<std::vector<std::string>> texts_of(Reader& reader) {
  std::vector<std::vector<std::string>> rows;
  while (const std::optional<Batch> batch = reader.next()) {
    for (size_t row = 0; row < batch->rows(); ++row) {
      std::vector<std::string>& cells = rows.emplace_back();
      for (const Column& column : batch->stored()) {
        const Value value = column.value(row);
        const bool is_text = value.is_null() || is_stored_as_text(value.type());
        cells.push_back(is_text ? value.text() : std::to_string(value.integer()));
      }
    }
  }
  return rows;
}

std::string Session::literal(std::string_view text) const {
  return dialect_.literal(Value::of_text(text), {.empty_is_null = false});
}

void run_unless_stopped(std::function<void()> call, const std::stop_token& stop) {
  throw_if_stopped(stop);
  if (!stop.stop_possible()) return call();
  struct Progress {
    std::mutex mutex;
    std::condition_variable_any changed;
    bool done = false;
  };
  const auto progress = std::make_shared<Progress>();
  std::thread thread([progress, call = std::move(call)] {
    call();
    const std::scoped_lock lock(progress->mutex);
    progress->done = true;
    progress->changed.notify_all();
  });
  std::unique_lock lock(progress->mutex);
  if (progress->changed.wait(lock, stop, [&] { return progress->done; })) return thread.join();
  thread.detach();
  throw Cancelled{};
}

Error cannot_connect(const Address& address, std::string_view reason) {
  return Error("connection", "cannot connect to {}: {}", address.display(),
               without_secrets(trim(reason)));
}

Error in_result_row(Error error, int64_t row) {
  return error.note(message("in row {} of the query's result", with_commas(row + 1)));
}

}  // namespace decant::db
