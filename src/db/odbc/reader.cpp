#include <algorithm>

#include "base/number_text.h"
#include "db/odbc/connection.h"
#include "values/unicode.h"

namespace decant::db::odbc {
namespace {

// SQL Server's own types.
constexpr SQLSMALLINT kTime2 = -154;
constexpr SQLSMALLINT kTimestampOffset = -155;

/// Past this many characters a column counts as long, and only its start is fetched with the row.
constexpr int kLongestInRow = 4000;
constexpr size_t kStartOfLongValue = 2048;
constexpr size_t kMostRowsAtOnce = 1024;

SqlKind kind_of(SQLSMALLINT sql_type, bool is_unsigned) {
  switch (sql_type) {
    case SQL_CHAR:
    case SQL_VARCHAR:
    case SQL_LONGVARCHAR:
    case SQL_WCHAR:
    case SQL_WVARCHAR:
    case SQL_WLONGVARCHAR:
      return SqlKind::Text;
    case SQL_TINYINT:
      return SqlKind::TinyInt;
    case SQL_SMALLINT:
      return SqlKind::SmallInt;
    case SQL_INTEGER:
      return SqlKind::Int;
    case SQL_BIGINT:
      return is_unsigned ? SqlKind::UnsignedBigInt : SqlKind::BigInt;
    case SQL_DECIMAL:
    case SQL_NUMERIC:
      return SqlKind::Decimal;
    case SQL_REAL:
    case SQL_FLOAT:
    case SQL_DOUBLE:
      return SqlKind::Float;
    case SQL_BIT:
      return SqlKind::Boolean;
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY:
      return SqlKind::Binary;
    case SQL_TYPE_DATE:
      return SqlKind::Date;
    case SQL_TYPE_TIME:
    case kTime2:
      return SqlKind::Time;
    case SQL_TYPE_TIMESTAMP:
    case kTimestampOffset:
      return SqlKind::Timestamp;
    default:
      return SqlKind::Other;
  }
}

/// The buffers into which one column of many rows is fetched.
struct Slot {
  CellReader cell;
  SQLSMALLINT c_type = SQL_C_WCHAR;
  size_t width = 0;
  bool is_long = false;
  std::vector<char> values;
  std::vector<SQLLEN> lengths;

  bool is_variable() const { return c_type == SQL_C_WCHAR || c_type == SQL_C_BINARY; }
  /// Text ends in a zero character.
  size_t capacity() const { return width - (c_type == SQL_C_WCHAR ? sizeof(SQLWCHAR) : 0); }
};

void choose_form(const ResultColumn& column, Slot& slot) {
  const auto fixed = [&](SQLSMALLINT c_type, size_t width) {
    slot.c_type = c_type;
    slot.width = width;
  };
  const SqlKind kind = column.type.kind;
  if (kind >= SqlKind::TinyInt && kind <= SqlKind::BigInt)
    return fixed(SQL_C_SBIGINT, sizeof(int64_t));
  if (kind == SqlKind::Float && column.sql_type == SQL_REAL)
    return fixed(SQL_C_FLOAT, sizeof(float));
  if (kind == SqlKind::Float) return fixed(SQL_C_DOUBLE, sizeof(double));
  if (kind == SqlKind::Boolean) return fixed(SQL_C_BIT, 1);
  if (column.sql_type == SQL_TYPE_DATE || column.sql_type == SQL_TYPE_TIMESTAMP) {
    return fixed(SQL_C_TYPE_TIMESTAMP, sizeof(SQL_TIMESTAMP_STRUCT));
  }
  if (kind == SqlKind::Binary) slot.c_type = SQL_C_BINARY;
  const int size = column.type.precision;
  const bool is_sized = kind == SqlKind::Text || kind == SqlKind::Binary || kind == SqlKind::Other;
  slot.is_long = is_sized && (size <= 0 || size > kLongestInRow);
  // A character may take two units, and a number a sign, a point and leading zeros.
  const size_t units = is_sized ? 2 * size + 1 : std::max(size, 0) + 160;
  slot.width = slot.is_long ? kStartOfLongValue : units * sizeof(SQLWCHAR);
}

template <typename T>
T value_at(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

class RowReader final : public Reader {
 public:
  RowReader(Connection& connection, std::shared_ptr<Cursor> cursor)
      : connection_(connection), cursor_(std::move(cursor)) {}
  ~RowReader() override {
    if (!ended_) SQLCancel(cursor_->get());
    SQLFreeStmt(cursor_->get(), SQL_CLOSE);
    SQLFreeStmt(cursor_->get(), SQL_UNBIND);
    for (const SQLINTEGER pointer : {SQL_ATTR_ROWS_FETCHED_PTR, SQL_ATTR_ROW_STATUS_PTR}) {
      SQLSetStmtAttrW(cursor_->get(), pointer, nullptr, 0);
    }
  }

  void start() {
    // The counts of a batch's earlier statements come before its rows.
    while (!ended_ && cursor_->columns() == 0)
      ended_ = !cursor_->check(SQLMoreResults(cursor_->get()));
    std::vector<ResultColumn> columns;
    if (!ended_) columns = describe_columns(*cursor_, connection_.address().product);
    schema_ = schema_of(columns, connection_);
    size_t row_width = 1;
    for (const ResultColumn& column : columns) {
      slots_.push_back({CellReader((*schema_)[slots_.size()], column.type.kind, connection_.zone(),
                                   connection_.conventions())});
      choose_form(column, slots_.back());
      row_width += slots_.back().width;
    }
    bound_ = connection_.rereads_cells() || std::ranges::none_of(slots_, &Slot::is_long);
    statuses_.resize(bound_ ? std::clamp<size_t>(kBatchBytes / row_width, 1, kMostRowsAtOnce) : 1);
    cursor_->set(SQL_ATTR_ROW_ARRAY_SIZE, statuses_.size());
    cursor_->set(SQL_ATTR_ROWS_FETCHED_PTR, &fetched_);
    cursor_->set(SQL_ATTR_ROW_STATUS_PTR, statuses_.data());
    for (size_t i = 0; i < slots_.size(); ++i) {
      Slot& slot = slots_[i];
      slot.values.resize(slot.width * statuses_.size());
      slot.lengths.resize(statuses_.size());
      if (!bound_) continue;
      cursor_->check(SQLBindCol(cursor_->get(), i + 1, slot.c_type, slot.values.data(), slot.width,
                                slot.lengths.data()));
    }
  }

  const SchemaPtr& schema() const override { return schema_; }

  std::optional<Batch> next() override {
    if (ended_) return std::nullopt;
    cursor_->throw_if_stopped();
    BatchBuilder batch(schema_);
    while (!connection_.is_full(batch.rows(), batch.bytes()) && (row_ < fetched_ || fetch())) {
      try {
        for (size_t i = 0; i < slots_.size(); ++i) append(i, batch[i]);
      } catch (const Error& error) {
        throw in_result_row(error, rows_read_);
      }
      batch.end_row();
      ++row_;
      ++rows_read_;
    }
    if (batch.rows() == 0) return std::nullopt;
    return batch.finish();
  }

 private:
  bool fetch() {
    row_ = 0;
    if (!cursor_->check(SQLFetch(cursor_->get()))) {
      ended_ = true;
      // An error in a later statement of the batch shows only now.
      if (cursor_->check(SQLMoreResults(cursor_->get()))) cursor_->finish();
      return false;
    }
    if (std::count(statuses_.begin(), statuses_.begin() + fetched_, SQL_ROW_ERROR) > 0)
      throw cursor_->error();
    return true;
  }

  /// A whole value of the current row, piece by piece. False for NULL.
  bool get_whole(size_t index) {
    const Slot& slot = slots_[index];
    const size_t terminator = slot.width - slot.capacity();
    whole_.clear();
    for (size_t piece = slot.capacity();;) {
      SQLLEN length = 0;
      if (!cursor_->check(SQLGetData(cursor_->get(), index + 1, slot.c_type,
                                     whole_.room(piece + terminator), piece + terminator,
                                     &length))) {
        return true;
      }
      if (length == SQL_NULL_DATA) return false;
      const bool is_last =
          !slot.is_variable() || (length != SQL_NO_TOTAL && static_cast<size_t>(length) <= piece);
      whole_.advance(is_last && slot.is_variable() ? length : piece);
      if (is_last) return true;
      piece = length == SQL_NO_TOTAL ? 2 * piece : length - piece;
    }
  }

  void append(size_t index, ColumnBuilder& column) {
    const Slot& slot = slots_[index];
    if (bound_) {
      const SQLLEN length = slot.lengths[row_];
      if (length == SQL_NULL_DATA) return column.append_null();
      const char* value = slot.values.data() + row_ * slot.width;
      if (!slot.is_variable()) return decode(slot, {value, slot.width}, column);
      if (static_cast<size_t>(length) <= slot.capacity())
        return decode(slot, {value, static_cast<size_t>(length)}, column);
      if (!connection_.rereads_cells()) {
        throw Error("bad_value", "a value is longer than the ODBC driver said its column could be")
            .field((*schema_)[index].name)
            .help("CAST the column to a longer type in the query");
      }
      cursor_->check(SQLSetPos(cursor_->get(), row_ + 1, SQL_POSITION, SQL_LOCK_NO_CHANGE));
    }
    if (!get_whole(index)) return column.append_null();
    decode(slot, whole_.view(), column);
  }

  static void decode(const Slot& slot, std::string_view bytes, ColumnBuilder& column) {
    switch (slot.c_type) {
      case SQL_C_SBIGINT:
        return column.append_integer(value_at<int64_t>(bytes.data()));
      case SQL_C_FLOAT:
        return column.append_number(widen_float(value_at<float>(bytes.data())));
      case SQL_C_DOUBLE:
        return column.append_number(value_at<double>(bytes.data()));
      case SQL_C_BIT:
        return column.append_boolean(bytes[0] != 0);
      case SQL_C_BINARY:
        return column.append_text(bytes);
      case SQL_C_TYPE_TIMESTAMP: {
        const auto time = value_at<SQL_TIMESTAMP_STRUCT>(bytes.data());
        if (time.month == 0 || time.day == 0) {
          throw slot.cell.bad_value(message("{}-{}-{}", time.year, time.month, time.day),
                                    "is not a date");
        }
        const int64_t seconds =
            days_from_civil({time.year, time.month, time.day}) * kSecondsPerDay + time.hour * 3600 +
            time.minute * 60 + time.second;
        return slot.cell.append_wall_time({seconds, time.fraction}, column);
      }
      default:
        return slot.cell.append_text(to_utf8({reinterpret_cast<const char16_t*>(bytes.data()),
                                              bytes.size() / sizeof(char16_t)}),
                                     column);
    }
  }

  Connection& connection_;
  std::shared_ptr<Cursor> cursor_;
  SchemaPtr schema_;
  std::vector<Slot> slots_;
  /// Else each value is asked for by itself, a row at a time.
  bool bound_ = true;
  std::vector<SQLUSMALLINT> statuses_;
  SQLULEN fetched_ = 0;
  size_t row_ = 0;
  Bytes whole_;
  bool ended_ = false;
  int64_t rows_read_ = 0;
};

}  // namespace

std::vector<ResultColumn> describe_columns(const Cursor& cursor, Product product) {
  constexpr SQLSMALLINT kLongestName = 512;
  std::vector<ResultColumn> columns(cursor.columns());
  for (size_t i = 0; i < columns.size(); ++i) {
    ResultColumn& column = columns[i];
    std::u16string name(kLongestName, 0);
    std::u16string type_name(kLongestName, 0);
    SQLULEN size = 0;
    SQLSMALLINT scale = 0;
    SQLSMALLINT nullable = SQL_NULLABLE;
    SQLLEN is_unsigned = SQL_FALSE;
    cursor.check(SQLDescribeColW(cursor.get(), i + 1, wide(name), kLongestName, nullptr,
                                 &column.sql_type, &size, &scale, &nullable));
    SQLColAttributeW(cursor.get(), i + 1, SQL_DESC_TYPE_NAME, wide(type_name), kLongestName,
                     nullptr, nullptr);
    SQLColAttributeW(cursor.get(), i + 1, SQL_DESC_UNSIGNED, nullptr, 0, nullptr, &is_unsigned);
    column.nullable = nullable != SQL_NO_NULLS;

    ColumnType& type = column.type;
    const bool unlimited = size > kUnlimitedLength || column.sql_type == SQL_LONGVARCHAR ||
                           column.sql_type == SQL_WLONGVARCHAR ||
                           column.sql_type == SQL_LONGVARBINARY;
    type = {to_utf8(name.c_str()), kind_of(column.sql_type, is_unsigned == SQL_TRUE),
            unlimited ? 0 : static_cast<int>(size), scale, to_lower(to_utf8(type_name.c_str()))};
    if (type.kind == SqlKind::Float) {
      // Oracle's driver calls a NUMBER without a precision a double, though it has 38 digits.
      if (product == Product::Oracle && !type.native_type.starts_with("binary_"))
        type.kind = SqlKind::Decimal;
      type.precision = type.scale = -1;
    } else if (type.kind == SqlKind::Decimal && type.precision > 0) {
      type.native_type += message("({},{})", type.precision, type.scale);
    } else if (type.kind == SqlKind::Text && type.precision > 0) {
      type.native_type += message("({})", type.precision);
    }
  }
  return columns;
}

SchemaPtr schema_of(const std::vector<ResultColumn>& columns, const Connection& connection) {
  std::vector<ColumnType> types;
  types.reserve(columns.size());
  for (const ResultColumn& column : columns) types.push_back(column.type);
  return connection.schema_of(types);
}

std::unique_ptr<Reader> read_rows(Connection& connection, std::shared_ptr<Cursor> cursor) {
  auto reader = std::make_unique<RowReader>(connection, std::move(cursor));
  reader->start();
  return reader;
}

}  // namespace decant::db::odbc
