#include <algorithm>
#include <limits>

#include "base/hex.h"
#include "base/number_text.h"
#include "db/postgres/connection.h"

namespace decant::db::postgres {
namespace {

/// Holds the connection from when a query is sent until its rows end.
class QueryReader : public Reader {
 public:
  QueryReader(Connection& connection, ResultShape shape)
      : connection_(connection), link_(connection.link()), shape_(std::move(shape)) {
    link_.start_reading();
  }
  ~QueryReader() override {
    if (!ended_) link_.stop_reading(false);
  }

  const SchemaPtr& schema() const override { return shape_.schema; }

 protected:
  /// Takes the result that follows the last row, and throws if it is an error.
  void end(const Result& last) {
    ended_ = true;
    link_.stop_reading(true);
    if (PQresultStatus(last.get()) != PGRES_FATAL_ERROR) {
      link_.finish();
      return;
    }
    const Error error = link_.error_of(last.get());
    if (error.code() != "connection") link_.finish();
    throw Error(error);
  }

  Connection& connection_;
  Link& link_;
  ResultShape shape_;
  bool ended_ = false;
  int64_t rows_read_ = 0;
};

class TextReader final : public QueryReader {
 public:
  TextReader(Connection& connection, ResultShape shape)
      : QueryReader(connection, std::move(shape)) {
    // A row may be of any size, so memory is bounded only if libpq hands them over singly.
    PQsetSingleRowMode(link_.get());
  }

  std::optional<Batch> next() override {
    if (ended_) return std::nullopt;
    throw_if_stopped(connection_.options().stop);
    BatchBuilder batch(shape_.schema);
    for (size_t bytes = 0; !ended_ && !connection_.is_full(batch.rows(), bytes);) {
      const Result result = link_.next_result();
      if (PQresultStatus(result.get()) != PGRES_SINGLE_TUPLE) {
        end(result);
        break;
      }
      try {
        bytes += append_text_row(shape_, result.get(), 0, batch);
      } catch (const Error& error) {
        throw in_result_row(error, rows_read_);
      }
      ++rows_read_;
    }
    if (batch.rows() == 0) return std::nullopt;
    return batch.finish();
  }
};

void append_bytea(std::string_view text, ColumnBuilder& column) {
  size_t size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
      PQunescapeBytea(reinterpret_cast<const unsigned char*>(text.data()), &size), PQfreemem);
  if (!bytes) throw std::bad_alloc();
  column.append_text({reinterpret_cast<const char*>(bytes.get()), size});
}

/// Only dollars lose their signs, so that "1.234,50 €" is refused and not misread.
std::string without_currency(std::string_view text) {
  if (!text.starts_with('$') && !text.starts_with("-$")) return std::string(text);
  return replace_all(replace_all(text, "$", ""), ",", "");
}

void print_uuid(std::string_view bytes, Bytes& out) {
  for (const size_t size : {4, 2, 2, 2}) {
    print_hex(bytes.substr(0, size), out);
    out.append('-');
    bytes.remove_prefix(size);
  }
  print_hex(bytes, out);
}

Timestamp from_micros(int64_t micros) {
  if (micros == std::numeric_limits<int64_t>::max()) return kInfinity;
  if (micros == std::numeric_limits<int64_t>::min()) return kMinusInfinity;
  const int64_t seconds = floor_divide(micros, 1'000'000);
  return {seconds + kEpochSeconds, (micros - seconds * 1'000'000) * 1000};
}

Timestamp from_days(int32_t days) {
  if (days == std::numeric_limits<int32_t>::max()) return kInfinity;
  if (days == std::numeric_limits<int32_t>::min()) return kMinusInfinity;
  return {(days + kEpochDays) * kSecondsPerDay, 0};
}

/// Gathers a batch's rows as they came, then decodes them a column at a time.
class CopyReader final : public QueryReader {
 public:
  CopyReader(Connection& connection, ResultShape shape)
      : QueryReader(connection, std::move(shape)) {}

  void start() {
    const Result result = link_.next_result();
    if (PQresultStatus(result.get()) != PGRES_COPY_OUT) end(result);
  }

  std::optional<Batch> next() override {
    if (ended_) return std::nullopt;
    throw_if_stopped(connection_.options().stop);
    gather();
    if (cursors_.empty()) return std::nullopt;
    std::vector<Column> columns;
    for (size_t i = 0; i < shape_.types.size(); ++i) {
      ColumnBuilder column((*shape_.schema)[i].type, cursors_.size());
      try {
        decode(shape_.types[i].id, shape_.cells[i], column);
      } catch (const Error& error) {
        throw in_result_row(error, rows_read_ + column.size());
      }
      columns.push_back(column.finish());
    }
    rows_read_ += cursors_.size();
    return Batch(shape_.schema, std::move(columns), cursors_.size());
  }

 private:
  void gather() {
    constexpr size_t kHeaderBytes = 19;
    rows_.clear();
    cursors_.clear();
    while (!connection_.is_full(cursors_.size(), rows_.size())) {
      char* data = nullptr;
      const int size = PQgetCopyData(link_.get(), &data, 1);
      if (size == -1) return end(link_.next_result());
      if (size < 0) throw link_.lost();
      if (size == 0) {
        link_.receive();
        continue;
      }
      const std::unique_ptr<char, void (*)(void*)> owner(data, PQfreemem);
      // A row starts with its number of cells, and the trailer is that alone.
      const size_t skipped = (std::exchange(at_header_, false) ? kHeaderBytes : 0) + 2;
      if (static_cast<size_t>(size) <= skipped) continue;
      cursors_.push_back(rows_.size());
      rows_.append({data + skipped, size - skipped});
    }
  }

  /// Calls `append` with each row's next cell.
  template <typename Append>
  void each_cell(ColumnBuilder& column, const Append& append) {
    const char* const rows = rows_.data();
    for (size_t& cursor : cursors_) {
      const auto size = load<int32_t>(rows + cursor);
      cursor += 4;
      if (size < 0) {
        column.append_null();
        continue;
      }
      if (cursor + size > rows_.size()) throw Error("connection", "the server sent a broken row");
      append(std::string_view(rows + cursor, size));
      cursor += size;
    }
  }

  template <typename T>
  void decode_integers(ColumnBuilder& column) {
    each_cell(column, [&](std::string_view cell) { column.append_integer(load<T>(cell.data())); });
  }

  void decode_numerics(const CellReader& reader, ColumnBuilder& column) {
    Bytes text;
    each_cell(column, [&](std::string_view cell) {
      if (column.type() == Type::BigNumber) {
        print_numeric(cell, column.characters());
        return column.end_text();
      }
      if (const std::optional<double> value = short_numeric(cell)) {
        if (column.type() == Type::Number) return column.append_number(*value);
        return column.append_integer(static_cast<int64_t>(*value));
      }
      text.clear();
      print_numeric(cell, text);
      reader.append_text(text.view(), column);
    });
  }

  void decode(unsigned type, const CellReader& reader, ColumnBuilder& column) {
    using Cell = std::string_view;
    const auto append_wall_time = [&](Timestamp wall) {
      if (is_infinite(wall)) return append_instant(wall, column);
      reader.append_wall_time(wall, column);
    };
    switch (type) {
      case kBool:
        return each_cell(column, [&](Cell cell) { column.append_boolean(cell[0] != 0); });
      case kInt2:
        return decode_integers<int16_t>(column);
      case kInt4:
        return decode_integers<int32_t>(column);
      case kInt8:
        return decode_integers<int64_t>(column);
      case kOid:
        return decode_integers<uint32_t>(column);
      case kFloat4:
        return each_cell(column, [&](Cell cell) {
          column.append_number(widen_float(load<float>(cell.data())));
        });
      case kFloat8:
        return each_cell(column,
                         [&](Cell cell) { column.append_number(load<double>(cell.data())); });
      case kNumeric:
        return decode_numerics(reader, column);
      case kDate:
        return each_cell(
            column, [&](Cell cell) { append_wall_time(from_days(load<int32_t>(cell.data()))); });
      case kTimestamp:
        return each_cell(
            column, [&](Cell cell) { append_wall_time(from_micros(load<int64_t>(cell.data()))); });
      case kTimestampTz:
        return each_cell(column, [&](Cell cell) {
          append_instant(from_micros(load<int64_t>(cell.data())), column);
        });
      case kUuid:
        return each_cell(column, [&](Cell cell) {
          print_uuid(cell, column.characters());
          column.end_text();
        });
      case kJsonb:  // after a version byte
        return each_cell(column, [&](Cell cell) { column.append_text(cell.substr(1)); });
      default:
        return each_cell(column, [&](Cell cell) { column.append_text(cell); });
    }
  }

  Bytes rows_;
  /// For each row, where its next cell starts.
  std::vector<size_t> cursors_;
  bool at_header_ = true;
};

}  // namespace

size_t append_text_row(const ResultShape& shape, const PGresult* result, int row,
                       BatchBuilder& batch) {
  size_t bytes = 0;
  for (int i = 0; i < static_cast<int>(shape.types.size()); ++i) {
    const std::string_view text(PQgetvalue(result, row, i), PQgetlength(result, row, i));
    bytes += text.size() + sizeof(int64_t);
    if (text.empty() && PQgetisnull(result, row, i) != 0) {
      batch[i].append_null();
    } else if (shape.types[i].id == kBytea) {
      append_bytea(text, batch[i]);
    } else if (shape.types[i].id == kMoney && batch[i].type() == Type::Number) {
      shape.cells[i].append_text(without_currency(text), batch[i]);
    } else {
      shape.cells[i].append_text(text, batch[i]);
    }
  }
  batch.end_row();
  return bytes;
}

bool has_binary_reader(ServerType type) {
  constexpr unsigned kOthers[] = {kBool,    kBytea, kName,      kOid,         kFloat4, kFloat8,
                                  kNumeric, kDate,  kTimestamp, kTimestampTz, kUuid,   kJsonb};
  return type.is_text() || type.is_integer() || std::ranges::count(kOthers, type.id) > 0;
}

std::unique_ptr<Reader> read_text_rows(Connection& connection, ResultShape shape) {
  return std::make_unique<TextReader>(connection, std::move(shape));
}

std::unique_ptr<Reader> read_by_copy(Connection& connection, const std::string& query,
                                     ResultShape shape) {
  // The line end closes a comment at the end of the query.
  const std::string sql = "COPY (" + query + "\n) TO STDOUT WITH BINARY";
  connection.link().sent(PQsendQuery(connection.link().idle(), sql.c_str()));
  auto reader = std::make_unique<CopyReader>(connection, std::move(shape));
  reader->start();
  return reader;
}

}  // namespace decant::db::postgres
