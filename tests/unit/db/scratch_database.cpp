#include "scratch_database.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/cancellation.h"
#include "base/hex.h"
#include "db/sql_text.h"

namespace decant::db {
namespace {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr)
    throw Error("test", "{} is not set; run the tests through ./dev test", name);
  return value;
}

void print_cell(const Column& column, size_t row, Bytes& out) {
  if (column.is_null(row)) return out.append("NULL");
  if (column.type() == Type::Binary) return print_hex(column.text(row), out);
  if (is_stored_as_text(column.type())) return out.append(column.text(row));
  if (column.type() == Type::Integer) return print_integer(column.integer(row), out);
  if (column.type() == Type::Number) return print_number(column.number(row), out);
  if (column.type() == Type::Boolean) return out.append(column.boolean(row) ? "true" : "false");
  const Timestamp instant = instant_at(column, row);
  if (is_infinite(instant)) return print_with_offset(instant, Zone(), out);
  print_date_time(instant, out);
}

void append_cell(const std::string& text, ColumnBuilder& column) {
  if (text == "NULL") return column.append_null();
  if (is_stored_as_text(column.type())) return column.append_text(text);
  if (column.type() == Type::Integer) return column.append_integer(std::stoll(text));
  if (column.type() == Type::Number)
    return column.append_number(std::strtod(text.c_str(), nullptr));
  if (column.type() == Type::Boolean) return column.append_boolean(text == "true");
  append_instant(parse_sql_time(text).value().wall, column);
}

LoadOptions by_field_names(Database& database, const std::string& table, const Schema& fields,
                           LoadOptions options) {
  options.table = {table};
  for (const Field& field : fields) options.columns.push_back(database.dialect().name(field.name));
  return options;
}

}  // namespace

ScratchDatabase::ScratchDatabase(Driver driver) {
  static int count = 0;
  name_ = message("unit_{}_{}", getpid(), ++count);
  if (driver == Driver::Sqlite) {
    address = parse_url("sqlite:" + testing::TempDir() + name_ + ".db");
    return;
  }
  address =
      parse_url(setting(driver == Driver::MySql ? "DECANT_TEST_MYSQL" : "DECANT_TEST_POSTGRES"));
  server_ = connect(address, {});
  server_->execute("CREATE DATABASE " + name_);
  address.database = name_;
  if (driver != Driver::Odbc) return;
  address =
      parse_url(message("odbc:Driver={};Server={};Port={};Database={};Uid={};Pwd={{{}}};"
                        "BoolsAsChar=0;UseDeclareFetch=1",
                        setting("DECANT_TEST_ODBC_DRIVER"), address.host, address.port, name_,
                        address.user, address.password));
}

ScratchDatabase::~ScratchDatabase() {
  if (!server_) {
    std::remove(address.database.c_str());
    return;
  }
  const char* force = address.driver == Driver::MySql ? "" : " WITH (FORCE)";
  EXPECT_NO_THROW(server_->execute("DROP DATABASE " + name_ + force));
}

std::unique_ptr<Database> ScratchDatabase::open(const Conventions& conventions,
                                                std::stop_token stop) const {
  return connect(address, {.conventions = conventions, .stop = std::move(stop)});
}

Lines lines_of(Reader& reader) {
  Lines lines;
  while (const std::optional<Batch> batch = reader.next()) {
    for (size_t row = 0; row < batch->rows(); ++row) {
      Bytes line;
      for (const Column& column : batch->stored()) {
        line.append('|');
        print_cell(column, row, line);
      }
      lines.emplace_back(line.view().substr(1));
    }
  }
  return lines;
}

Lines rows(Database& database, std::string_view sql) { return lines_of(*database.query(sql)); }

std::string types(Database& database, std::string_view sql) {
  Lines shown;
  const SchemaPtr schema = database.query(sql)->schema();
  for (const Field& field : *schema) {
    const Format& format = field.format;
    shown.emplace_back(type_name(field.type));
    if (format.length >= 0) shown.back() += message("({},{})", format.length, format.precision);
  }
  return join(shown, " ");
}

Batch batch_of(const std::vector<Type>& types, const Lines& lines) {
  Schema schema;
  for (const Type type : types)
    schema.add({std::string(1, static_cast<char>('a' + schema.size())), type});
  BatchBuilder batch(share(schema));
  for (const std::string& line : lines) {
    const Lines cells = split(line + "|", "|");
    for (size_t i = 0; i < types.size(); ++i) append_cell(cells.at(i), batch[i]);
    batch.end_row();
  }
  return batch.finish();
}

Loaded load(Database& database, const std::string& table, const Batch& batch, LoadOptions options) {
  const auto loader = database.load(
      by_field_names(database, table, *batch.schema(), std::move(options)), batch.schema());
  Loaded loaded = loader->write(batch);
  loader->flush();
  return loaded;
}

void copy_rows(Database& from, std::string_view sql, Database& to, const std::string& table) {
  const auto reader = from.query(sql);
  to.begin();
  const auto loader = to.load(by_field_names(to, table, *reader->schema(), {}), reader->schema());
  while (const std::optional<Batch> batch = reader->next()) loader->write(*batch);
  to.commit();
}

std::string failure(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.code() + ": " +
           error.diagnostic().render().substr(std::string_view("error: ").size());
  } catch (const Cancelled&) {
    return "cancelled";
  }
  return "no failure";
}

}  // namespace decant::db
