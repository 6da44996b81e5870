#include <deque>

#include "base/cancellation.h"
#include "db/settings.h"
#include "db/sql_text.h"
#include "db/sqlite/connection.h"
#include "spill/spill_file.h"

namespace decant::db::sqlite {
namespace {

/// A column without a declared type takes one from the values in this many rows or bytes.
constexpr size_t kRowsToLookAt = 10'000;
constexpr size_t kBytesToLookAt = size_t{16} << 20;

constexpr int64_t kLargestExactDouble = int64_t{1} << 53;
constexpr int64_t kFewestPlainMillis = 10'000'000'000;

struct FreeValue {
  void operator()(sqlite3_value* value) const { sqlite3_value_free(value); }
};
using HeldRow = std::vector<std::unique_ptr<sqlite3_value, FreeValue>>;

bool fits_double(int64_t value) {
  return value >= -kLargestExactDouble && value <= kLargestExactDouble;
}

std::string_view bytes_of(sqlite3_value* value) {
  const void* data = sqlite3_value_type(value) == SQLITE_BLOB ? sqlite3_value_blob(value)
                                                              : sqlite3_value_text(value);
  return {static_cast<const char*>(data), static_cast<size_t>(sqlite3_value_bytes(value))};
}

SqlKind kind_that_holds(const std::deque<HeldRow>& rows, size_t index) {
  std::set<int> seen;
  bool has_long_integer = false;
  for (const HeldRow& row : rows) {
    const int type = sqlite3_value_type(row[index].get());
    seen.insert(type);
    if (type == SQLITE_INTEGER)
      has_long_integer |= !fits_double(sqlite3_value_int64(row[index].get()));
  }
  if (seen.contains(SQLITE_BLOB)) return SqlKind::Binary;
  if (seen.contains(SQLITE_TEXT)) return SqlKind::Other;
  if (seen.contains(SQLITE_FLOAT)) return has_long_integer ? SqlKind::Decimal : SqlKind::Float;
  return seen.contains(SQLITE_INTEGER) ? SqlKind::BigInt : SqlKind::Other;
}

std::string_view declaration_of(const Program& program, int index) {
  const char* declaration = sqlite3_column_decltype(program.get(), index);
  return declaration == nullptr ? "" : declaration;
}

std::vector<ColumnType> column_types(const Program& program, const Conventions& conventions,
                                     const std::deque<HeldRow>& first_rows) {
  std::vector<ColumnType> columns;
  for (int i = 0; i < sqlite3_column_count(program.get()); ++i) {
    const std::optional<ColumnType> declared =
        declared_type(declaration_of(program, i), conventions);
    ColumnType column =
        declared ? *declared : ColumnType{{}, kind_that_holds(first_rows, i), -1, -1};
    column.name = sqlite3_column_name(program.get(), i);
    column.native_type = to_lower(declaration_of(program, i));
    columns.push_back(std::move(column));
  }
  return columns;
}

class RowReader final : public OpenReader {
 public:
  RowReader(Connection& connection, std::shared_ptr<const Program> program, Columns bound)
      : connection_(connection), program_(std::move(program)), bound_(std::move(bound)) {}
  ~RowReader() override { end(); }

  void start() {
    connection_.make_way_for(*program_);
    connection_.readers().insert(this);
    const int count = sqlite3_column_count(program_->get());
    bool all_declared = true;
    for (int i = 0; i < count; ++i) {
      all_declared &=
          declared_type(declaration_of(*program_, i), connection_.conventions()).has_value();
    }
    // The first step is taken in any case, since it fixes what the query sees.
    const size_t wanted = all_declared ? 1 : kRowsToLookAt;
    for (size_t bytes = 0; held_.size() < wanted && bytes < kBytesToLookAt && step();) {
      HeldRow& row = held_.emplace_back();
      for (int i = 0; i < count; ++i) {
        row.emplace_back(sqlite3_value_dup(sqlite3_column_value(program_->get(), i)));
        if (!row.back()) throw std::bad_alloc();
        const int type = sqlite3_value_type(row.back().get());
        bytes +=
            64 +
            (type == SQLITE_TEXT || type == SQLITE_BLOB ? bytes_of(row.back().get()).size() : 0);
      }
    }
    const std::vector<ColumnType> columns =
        column_types(*program_, connection_.conventions(), held_);
    schema_ = connection_.schema_of(columns);
    for (size_t i = 0; i < columns.size(); ++i) {
      cells_.emplace_back((*schema_)[i], columns[i].kind, connection_.zone(),
                          connection_.conventions());
    }
  }

  const SchemaPtr& schema() const override { return schema_; }
  const Program& program() const override { return *program_; }

  std::optional<Batch> next() override {
    throw_if_stopped(connection_.options().stop);
    if (!aside_.empty()) return aside_.pop();
    if (failure_) throw Error(*failure_);
    return read_batch();
  }

  void set_rest_aside() override {
    try {
      while (const std::optional<Batch> batch = read_batch()) aside_.push(*batch);
    } catch (const Error& error) {
      failure_ = error;
    }
    end();
  }

 private:
  void end() {
    if (connection_.readers().erase(this) > 0) sqlite3_reset(program_->get());
    ended_ = true;
  }

  bool step() {
    if (ended_) return false;
    ended_ = true;  // also if it throws, since another step would start over
    if (connection_.step(*program_)) {
      ended_ = false;
    } else {
      end();
    }
    return !ended_;
  }

  std::optional<Batch> read_batch() {
    BatchBuilder batch(schema_);
    while (!connection_.is_full(batch.rows(), batch.bytes()) && (!held_.empty() || step())) {
      for (size_t i = 0; i < cells_.size(); ++i) {
        try {
          append(held_.empty() ? sqlite3_column_value(program_->get(), static_cast<int>(i))
                               : held_.front()[i].get(),
                 cells_[i], batch[i]);
        } catch (Error& error) {
          throw in_result_row(
              error.help(
                  "SQLite lets a column hold any value: mend it, or CAST the column in the query"),
              rows_read_);
        }
      }
      if (!held_.empty()) held_.pop_front();
      batch.end_row();
      ++rows_read_;
    }
    if (batch.rows() == 0) return std::nullopt;
    return batch.finish();
  }

  void append(sqlite3_value* value, const CellReader& cell, ColumnBuilder& column) {
    const int type = sqlite3_value_type(value);
    if (type == SQLITE_NULL) return column.append_null();
    if (type == SQLITE_INTEGER) return append_integer(sqlite3_value_int64(value), cell, column);
    if (type == SQLITE_FLOAT) return append_real(sqlite3_value_double(value), cell, column);
    const std::string_view text = bytes_of(value);
    if (column.type() == Type::Date && !connection_.conventions().kettle) {
      if (const auto time = parse_sql_time(text); time && time->wall.nanos % 1'000'000 != 0) {
        throw cell.bad_value(text, "is finer than the milliseconds of a date");
      }
    }
    if (column.type() != Type::Boolean) return cell.append_text(text, column);
    const std::string word = " " + to_lower(text) + " ";
    const bool is_true = std::string_view(" 1 t true y yes ").find(word) != std::string_view::npos;
    if (!is_true && std::string_view(" 0 f false n no ").find(word) == std::string_view::npos) {
      throw cell.bad_value(text, "is neither true nor false");
    }
    column.append_boolean(is_true);
  }

  void append_integer(int64_t value, const CellReader& cell, ColumnBuilder& column) {
    if (column.type() == Type::Integer) return column.append_integer(value);
    if (is_temporal(column.type())) return append_millis(value, cell, column);
    digits_.clear();
    print_integer(value, digits_);
    if ((column.type() == Type::Number && !fits_double(value)) ||
        (column.type() == Type::Boolean && value != 0 && value != 1)) {
      throw cell.bad_value(digits_.view(), message("does not fit a {}", type_name(column.type())));
    }
    cell.append_text(digits_.view(), column);
  }

  // Most programs count seconds, which as milliseconds would all fall around 1970.
  void append_millis(int64_t value, const CellReader& cell, ColumnBuilder& column) const {
    if (value > -kFewestPlainMillis && value < kFewestPlainMillis &&
        !connection_.conventions().kettle &&
        option(connection_.address(), "date_class") != "integer") {
      throw cell.bad_value(std::to_string(value), "may count seconds or milliseconds")
          .help(
              "select datetime(column, 'unixepoch') for seconds, or give the connection the "
              "option date_class=integer for milliseconds");
    }
    append_instant(Timestamp::from_millis(value), column);
  }

  void append_real(double value, const CellReader& cell, ColumnBuilder& column) {
    if (column.type() == Type::Number) return column.append_number(value);
    digits_.clear();
    print_number(value, digits_);
    if (column.type() == Type::Boolean)
      throw cell.bad_value(digits_.view(), "does not fit a Boolean");
    cell.append_text(digits_.view(), column);
  }

  Connection& connection_;
  std::shared_ptr<const Program> program_;
  Columns bound_;
  std::deque<HeldRow> held_;
  SchemaPtr schema_;
  std::vector<CellReader> cells_;
  Bytes digits_;
  bool ended_ = false;
  int64_t rows_read_ = 0;
  SpillFile aside_;
  /// Met while rows were set aside, and thrown when they have been read.
  std::optional<Error> failure_;
};

}  // namespace

std::optional<ColumnType> declared_type(std::string_view declaration,
                                        const Conventions& conventions) {
  const std::string text = to_lower(declaration);
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  ColumnType column = with_declared_sizes(text);
  if (has("int") && !has("point") && !has("interval")) {
    column.kind = has("big") ? SqlKind::BigInt : SqlKind::Int;
  } else if (has("char") || has("clob") || has("text")) {
    column.kind = SqlKind::Text;
  } else if (has("blob") || has("binary")) {
    column.kind = SqlKind::Binary;
  } else if (has("real") || has("floa") || has("doub")) {
    column = {.kind = SqlKind::Float, .precision = -1, .scale = -1};
  } else if (has("bool")) {
    column.kind = SqlKind::Boolean;
  } else if (has("datetime") || has("timestamp")) {
    column = {.kind = SqlKind::Timestamp, .scale = -1};
  } else if (text == "date") {
    column.kind = SqlKind::Date;
  } else if (has("numeric") || has("decimal")) {
    // Kettle's driver knows only the integers and doubles that SQLite stores.
    if (conventions.kettle && column.precision == 0) return ColumnType{{}, SqlKind::Float, -1, -1};
    column.kind = SqlKind::Decimal;
  } else {
    return std::nullopt;
  }
  return column;
}

SchemaPtr declared_schema(const Connection& connection, const Program& program) {
  return connection.schema_of(column_types(program, connection.conventions(), {}));
}

std::unique_ptr<Reader> read_rows(Connection& connection, std::shared_ptr<const Program> program,
                                  Columns bound) {
  auto reader = std::make_unique<RowReader>(connection, std::move(program), std::move(bound));
  reader->start();
  return reader;
}

}  // namespace decant::db::sqlite
