#include <algorithm>

#include "db/odbc/connection.h"
#include "db/range_loader.h"
#include "values/unicode.h"

namespace decant::db::odbc {
namespace {

/// Every value of an array takes the room of its longest.
constexpr size_t kMostBoundBytes = size_t{8} << 20;
constexpr size_t kMostBoundRows = 4096;
constexpr size_t kLongestShortValue = 2000;
constexpr size_t kMostDecimalDigitsBound = 38;

/// A prepared statement that runs once for each row of arrays of parameters.
class ArrayStatement {
 public:
  ArrayStatement(Connection& connection, std::string_view sql, const Parameters& parameters)
      : cursor_(connection.new_cursor()),
        parameters_(parameters),
        product_(connection.address().product),
        arrays_(parameters.size()) {
    cursor_->prepare(sql);
  }

  const std::shared_ptr<Cursor>& cursor() const { return cursor_; }

  /// Leaves the results to be read.
  void execute(const Range& range) {
    cursor_->throw_if_stopped();
    SQLFreeStmt(cursor_->get(), SQL_CLOSE);
    for (size_t i = 0; i < arrays_.size(); ++i) bind(i, range);
    statuses_.assign(range.size(), SQL_PARAM_SUCCESS);
    cursor_->set(SQL_ATTR_PARAMSET_SIZE, range.size());
    cursor_->set(SQL_ATTR_PARAM_STATUS_PTR, statuses_.data());
    cursor_->check(SQLExecute(cursor_->get()));
    check_rows();
  }

  /// Some drivers call it a success when only some rows failed.
  void check_rows() const {
    if (std::ranges::count(statuses_, SQL_PARAM_ERROR) > 0) throw cursor_->error();
  }

 private:
  struct Array {
    std::vector<char> values;
    std::vector<SQLLEN> lengths;
    size_t width = 0;
  };

  /// How the driver is told of an array.
  struct Form {
    SQLSMALLINT c_type;
    SQLSMALLINT sql_type;
    size_t size = 0;
    size_t scale = 0;
  };

  template <typename Read>
  static void fill_fixed(Array& array, const Column& column, const Range& range, const Read& read) {
    array.width = sizeof(read(0));
    array.values.resize(array.width * range.size());
    for (size_t row = range.first; row < range.end; ++row) {
      if (column.is_null(row)) continue;
      const auto value = read(row);
      std::memcpy(&array.values[(row - range.first) * array.width], &value, array.width);
      array.lengths[row - range.first] = array.width;
    }
  }

  /// Returns the length of the longest value, in units.
  static size_t fill_variable(Array& array, const Column& column, const Range& range) {
    const size_t unit = column.type() == Type::String ? sizeof(SQLWCHAR) : 1;
    size_t longest = 1;
    for (size_t row = range.first; row < range.end; ++row)
      longest = std::max(longest, column.text(row).size());
    array.width = (longest + 1) * unit;
    array.values.assign(array.width * range.size(), 0);
    longest = 1;
    for (size_t row = range.first; row < range.end; ++row) {
      if (column.is_null(row)) continue;
      std::string_view bytes = column.text(row);
      const std::u16string text = unit > 1 ? to_utf16(bytes) : u"";
      if (unit > 1) bytes = {reinterpret_cast<const char*>(text.data()), text.size() * unit};
      bytes.copy(&array.values[(row - range.first) * array.width], bytes.size());
      array.lengths[row - range.first] = bytes.size();
      longest = std::max(longest, bytes.size() / unit);
    }
    return longest;
  }

  static Form decimal_form(const Column& column, const Range& range, size_t longest) {
    size_t whole = 1;
    size_t scale = 0;
    for (size_t row = range.first; row < range.end; ++row) {
      const std::string_view text = column.text(row);
      const size_t point = std::min(text.find('.'), text.size());
      whole = std::max(whole, point - (text.starts_with('-') ? 1 : 0));
      scale = std::max(scale, text.size() - std::min(point + 1, text.size()));
    }
    if (whole + scale > kMostDecimalDigitsBound) return {SQL_C_CHAR, SQL_VARCHAR, longest};
    return {SQL_C_CHAR, SQL_DECIMAL, whole + scale, scale};
  }

  size_t fraction_digits() const {
    return product_ == Product::Oracle ? 9 : product_ == Product::SqlServer ? 7 : 6;
  }

  SQL_TIMESTAMP_STRUCT time_struct(size_t index, Timestamp instant) const {
    if (fraction_digits() == 6) instant = round_to_micros(instant);
    if (fraction_digits() == 7) instant.nanos -= instant.nanos % 100;
    const Timestamp wall = wall_time(instant, parameters_[index].zone);
    if (!has_four_digit_year(wall)) {
      throw Error("row_refused", "ODBC cannot carry a date outside the years 1 to 9999")
          .field(parameters_[index].name);
    }
    const int64_t days = floor_divide(wall.seconds, kSecondsPerDay);
    const CivilDate date = civil_from_days(days);
    SQL_TIMESTAMP_STRUCT time{};
    time.year = date.year;
    time.month = date.month;
    time.day = date.day;
    if (parameters_[index].date_only) return time;
    const int64_t seconds = wall.seconds - days * kSecondsPerDay;
    time.hour = seconds / 3600;
    time.minute = seconds / 60 % 60;
    time.second = seconds % 60;
    time.fraction = wall.nanos;
    return time;
  }

  Form fill(size_t index, const Range& range) {
    const Column& column = range.columns[index];
    Array& array = arrays_[index];
    array.lengths.assign(range.size(), SQL_NULL_DATA);
    switch (column.type()) {
      case Type::Integer:
        // Oracle's driver has no 64-bit integers.
        if (product_ == Product::Oracle) {
          const Column digits =
              TextPrinter(Field{{}, Type::Integer}, {.kettle = false}).print(column);
          fill_variable(array, Column(Type::BigNumber, digits.array()), range);
          return {SQL_C_CHAR, SQL_DECIMAL, 19};
        }
        fill_fixed(array, column, range, [&](size_t row) { return column.integer(row); });
        return {SQL_C_SBIGINT, SQL_BIGINT, 19};
      case Type::Number:
        fill_fixed(array, column, range, [&](size_t row) { return column.number(row); });
        return {SQL_C_DOUBLE, SQL_DOUBLE, 15};
      case Type::Boolean:
        fill_fixed(array, column, range, [&](size_t row) { return column.boolean(row); });
        return {SQL_C_BIT, SQL_BIT, 1};
      case Type::Date:
      case Type::Timestamp:
        fill_fixed(array, column, range,
                   [&](size_t row) { return time_struct(index, instant_at(column, row)); });
        return {SQL_C_TYPE_TIMESTAMP, SQL_TYPE_TIMESTAMP, 20 + fraction_digits(),
                fraction_digits()};
      default:
        break;
    }
    const size_t longest = fill_variable(array, column, range);
    if (column.type() == Type::BigNumber) return decimal_form(column, range, longest);
    const bool is_long = longest > kLongestShortValue;
    if (column.type() == Type::Binary) {
      return {SQL_C_BINARY, static_cast<SQLSMALLINT>(is_long ? SQL_LONGVARBINARY : SQL_VARBINARY),
              longest};
    }
    return {SQL_C_WCHAR, static_cast<SQLSMALLINT>(is_long ? SQL_WLONGVARCHAR : SQL_WVARCHAR),
            std::max(longest, kLongestShortValue)};
  }

  void bind(size_t index, const Range& range) {
    const Form form = fill(index, range);
    Array& array = arrays_[index];
    cursor_->check(SQLBindParameter(cursor_->get(), index + 1, SQL_PARAM_INPUT, form.c_type,
                                    form.sql_type, form.size, form.scale, array.values.data(),
                                    array.width, array.lengths.data()));
  }

  std::shared_ptr<Cursor> cursor_;
  const Parameters& parameters_;
  Product product_;
  std::vector<Array> arrays_;
  std::vector<SQLUSMALLINT> statuses_;
};

class PreparedStatement final : public Statement {
 public:
  PreparedStatement(Connection& connection, std::string_view sql, const SchemaPtr& fields)
      : connection_(connection),
        parameters_(fields, connection.address(), connection.conventions()),
        statement_(connection, connection.without_last_semicolon(sql), parameters_) {
    parameters_.check_count(connection.dialect().parameter_marks(sql).size());
  }

  int64_t execute(const Batch& parameters, size_t row) override {
    statement_.execute({parameters_.convert(parameters, row), 0, 1});
    return statement_.cursor()->finish();
  }

  std::unique_ptr<Reader> query(const Batch& parameters, size_t row) override {
    statement_.execute({parameters_.convert(parameters, row), 0, 1});
    return read_rows(connection_, statement_.cursor());
  }

  SchemaPtr describe() override {
    return schema_of(describe_columns(*statement_.cursor(), connection_.address().product),
                     connection_);
  }

 private:
  Connection& connection_;
  Parameters parameters_;
  ArrayStatement statement_;
};

std::string key_query(Product product) {
  if (product == Product::SqlServer) return "; SELECT CAST(SCOPE_IDENTITY() AS bigint)";
  if (product == Product::PostgreSql) return "; SELECT lastval()";
  throw Error("unsupported_option", "decant cannot return generated keys from this database");
}

class TableLoader final : public RangeLoader {
 public:
  TableLoader(Connection& connection, const LoadOptions& options, const SchemaPtr& fields)
      : RangeLoader(connection, options, fields),
        connection_(connection),
        statement_(connection,
                   insert_with_marks() +
                       (options.return_keys ? key_query(connection.address().product) : ""),
                   parameters_) {
    // Savepoints name the refused row. Where the server may lack them, only rejecting needs them.
    const Product product = connection.address().product;
    if (!options.reject_rows && (product == Product::Other || product == Product::Redshift))
      recovery_ = Recovery::None;
  }

 private:
  void insert(const Range& range, ColumnBuilder& keys) override {
    for (size_t first = range.first; first < range.end;) {
      const size_t end = options_.return_keys ? first + 1 : end_of_array(range, first);
      statement_.execute({range.columns, first, end});
      if (options_.return_keys) {
        const auto rows = texts_of(*read_rows(connection_, statement_.cursor()));
        const std::optional<int64_t> key = rows.empty() ? std::nullopt : parse_integer(rows[0][0]);
        keys.append(key ? Value::of_integer(*key) : Value());
      } else {
        statement_.cursor()->finish();
        statement_.check_rows();
      }
      first = end;
    }
  }

  static size_t end_of_array(const Range& range, size_t first) {
    std::vector<size_t> widths(range.columns.size());
    const size_t last = std::min(range.end, first + kMostBoundRows);
    for (size_t row = first; row < last; ++row) {
      size_t row_width = 0;
      for (size_t i = 0; i < widths.size(); ++i) {
        if (!is_stored_as_text(range.columns[i].type())) continue;
        widths[i] = std::max(widths[i], range.columns[i].text(row).size() * sizeof(SQLWCHAR));
        row_width += widths[i];
      }
      if (row > first && row_width * (row + 1 - first) > kMostBoundBytes) return row;
    }
    return last;
  }

  Connection& connection_;
  ArrayStatement statement_;
};

}  // namespace

std::unique_ptr<Statement> make_statement(Connection& connection, std::string_view sql,
                                          const SchemaPtr& fields) {
  return std::make_unique<PreparedStatement>(connection, sql, fields);
}

std::unique_ptr<Loader> make_loader(Connection& connection, const LoadOptions& options,
                                    const SchemaPtr& fields) {
  return std::make_unique<TableLoader>(connection, options, fields);
}

}  // namespace decant::db::odbc
