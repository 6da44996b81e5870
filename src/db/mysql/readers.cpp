#include <algorithm>

#include "base/number_text.h"
#include "db/mysql/connection.h"
#include "db/settings.h"

namespace decant::db::mysql {
namespace {

/// An abandoned query is read this far before a second connection is opened to end it.
constexpr int kRowsWorthSkipping = 1000;

/// Turns the text of cells into batches. A subclass fetches them.
class RowReader : public Reader {
 public:
  const SchemaPtr& schema() const override { return schema_; }

  std::optional<Batch> next() override {
    if (ended_) return std::nullopt;
    const auto blocking = link_.interruptible();
    BatchBuilder batch(schema_);
    for (size_t bytes = 0; !connection_.is_full(batch.rows(), bytes) && advance(); ++rows_read_) {
      try {
        for (size_t i = 0; i < decoders_.size(); ++i) {
          append(decoders_[i], cells_[i], lengths_[i], batch[i]);
          bytes += lengths_[i] + sizeof(int64_t);
        }
      } catch (const Error& error) {
        throw in_result_row(error, rows_read_);
      }
      batch.end_row();
    }
    if (batch.rows() == 0) return std::nullopt;
    return batch.finish();
  }

 protected:
  explicit RowReader(Connection& connection)
      : connection_(connection),
        link_(connection.link()),
        zero_dates_(option(connection.address(), "zerodatetimebehavior")) {}

  /// Sets `cells_` and `lengths_`. False after the last row, and at an error.
  virtual bool fetch() = 0;
  /// Throws if the rows ended at an error.
  virtual void finish() = 0;

  void start(MYSQL_RES* description) {
    const std::vector<ColumnType> columns = column_types(description, connection_);
    schema_ = connection_.schema_of(columns);
    for (const ColumnType& column : columns) {
      const Field& field = (*schema_)[decoders_.size()];
      const std::string_view base = base_type(column.native_type);
      Form form = Form::Plain;
      if (is_temporal(field.type) && base != "time")
        form = base == "year" ? Form::Year : Form::Date;
      if (base == "bit" && field.type == Type::Boolean) form = Form::Bit;
      decoders_.push_back(
          {CellReader(field, column.kind, connection_.zone_of(base), connection_.conventions()),
           form});
    }
    ended_ = description == nullptr;
    link_.reading = !ended_;
  }

  /// For a subclass's destructor.
  void abandon() noexcept {
    if (ended_) return;
    try {
      const auto blocking = link_.interruptible();
      for (int skipped = 0; advance(); ++skipped) {
        if (skipped == kRowsWorthSkipping) link_.kill_query();
      }
    } catch (...) {  // NOLINT(bugprone-empty-catch): a query that was killed ends in an error
    }
  }

  Connection& connection_;
  Link& link_;
  const char* const* cells_ = nullptr;
  const unsigned long* lengths_ = nullptr;

 private:
  enum class Form { Plain, Date, Year, Bit };
  struct Decoder {
    CellReader cell;
    Form form;
  };

  bool advance() {
    if (fetch()) return true;
    ended_ = true;
    link_.reading = false;
    finish();
    return false;
  }

  void append(const Decoder& decoder, const char* cell, size_t length,
              ColumnBuilder& column) const {
    if (cell == nullptr) return column.append_null();
    const std::string_view text(cell, length);
    switch (decoder.form) {
      case Form::Plain:
        return decoder.cell.append_text(text, column);
      case Form::Bit:
        return column.append_boolean(text != std::string_view("\0", 1) && text != "0");
      case Form::Year:
        return append_date(decoder.cell, message("{}-{}", text, text == "0000" ? "00-00" : "01-01"),
                           column);
      case Form::Date:
        return append_date(decoder.cell, text, column);
    }
  }

  void append_date(const CellReader& cell, std::string_view text, ColumnBuilder& column) const {
    if (text.size() < 10 || (text.substr(5, 2) != "00" && text.substr(8, 2) != "00")) {
      return cell.append_text(text, column);
    }
    if (zero_dates_ == "converttonull") return column.append_null();
    if (zero_dates_ == "round") return cell.append_text("0001-01-01", column);
    throw cell.bad_value(text, "is a zero date, which no calendar has")
        .help(
            "to read it as NULL, give the connection the option "
            "zeroDateTimeBehavior=convertToNull");
  }

  std::string zero_dates_;
  SchemaPtr schema_;
  std::vector<Decoder> decoders_;
  bool ended_ = true;
  int64_t rows_read_ = 0;
};

class TextReader final : public RowReader {
 public:
  TextReader(Connection& connection, std::string_view sql) : RowReader(connection) {
    link_.send(sql);
    // A procedure's rows may follow the answers to its other statements.
    while (mysql_field_count(link_.get()) == 0 && link_.next_result()) {
    }
    if (mysql_field_count(link_.get()) > 0) {
      result_.reset(mysql_use_result(link_.get()));
      if (!result_) link_.fail();
    }
    start(result_.get());
  }
  ~TextReader() override { abandon(); }

 private:
  bool fetch() override {
    cells_ = mysql_fetch_row(result_.get());
    lengths_ = mysql_fetch_lengths(result_.get());
    return cells_ != nullptr;
  }

  void finish() override {
    result_.reset();
    if (mysql_errno(link_.get()) != 0) link_.fail();
    if (link_.next_result()) link_.finish();
  }

  Result result_;
};

/// Reads the answers to several queries as one, going by the columns of the first.
class AnswersReader final : public RowReader {
 public:
  AnswersReader(Connection& connection, std::string_view sql, size_t first_row, uint64_t most_each)
      : RowReader(connection), row_(first_row), most_each_(most_each) {
    link_.send(sql);
    result_.reset(mysql_use_result(link_.get()));
    if (!result_) link_.fail();
    start(result_.get());
  }
  ~AnswersReader() override {
    most_each_ = 0;
    abandon();
  }

  /// Of the rows that were read since the last call.
  Rows take_askers() { return std::exchange(asked_by_, {}); }

 private:
  bool fetch() override {
    while (result_) {
      while ((cells_ = mysql_fetch_row(result_.get())) != nullptr) {
        if (taken_ >= most_each_) continue;
        ++taken_;
        lengths_ = mysql_fetch_lengths(result_.get());
        asked_by_.push_back(row_);
        return true;
      }
      result_.reset();
      ++row_;
      taken_ = 0;
      const bool more = mysql_errno(link_.get()) == 0 && mysql_next_result(link_.get()) == 0;
      if (more) result_.reset(mysql_use_result(link_.get()));
    }
    return false;
  }

  void finish() override {
    if (mysql_errno(link_.get()) != 0) link_.fail();
  }

  Result result_;
  size_t row_;
  uint64_t most_each_;
  uint64_t taken_ = 0;
  Rows asked_by_;
};

/// Has the library print every cell but the floating-point ones.
class BinaryReader final : public RowReader {
 public:
  BinaryReader(Connection& connection, ServerStatement statement)
      : RowReader(connection), statement_(std::move(statement)) {
    const auto blocking = link_.interruptible();
    if (mysql_stmt_execute(statement_.get()) != 0) link_.fail(statement_.get());
    const Result description(mysql_stmt_result_metadata(statement_.get()));
    const size_t count = mysql_stmt_field_count(statement_.get());
    slots_.resize(count);
    bindings_.resize(count);
    texts_.resize(count);
    sizes_.resize(count);
    for (size_t i = 0; i < count; ++i) {
      const enum_field_types type = mysql_fetch_field_direct(description.get(), i)->type;
      const bool is_float = type == MYSQL_TYPE_FLOAT || type == MYSQL_TYPE_DOUBLE;
      bindings_[i].buffer_type = is_float ? type : MYSQL_TYPE_STRING;
      bindings_[i].length = &sizes_[i];
      bindings_[i].is_null = &slots_[i].is_null;
      reserve(i, kLongestNumber);
    }
    cells_ = texts_.data();
    lengths_ = sizes_.data();
    start(description.get());
  }
  ~BinaryReader() override { abandon(); }

 private:
  static constexpr size_t kLongestNumber = 128;

  struct Slot {
    Bytes bytes;
    my_bool is_null = 0;
  };

  void reserve(size_t index, size_t size) {
    slots_[index].bytes.clear();
    bindings_[index].buffer = slots_[index].bytes.room(size);
    bindings_[index].buffer_length = size;
  }

  bool fetch() override {
    // Binding overwrites the lengths, so it waits until the last row has been used.
    if (std::exchange(buffers_moved_, false))
      mysql_stmt_bind_result(statement_.get(), bindings_.data());
    status_ = mysql_stmt_fetch(statement_.get());
    if (status_ != 0 && status_ != MYSQL_DATA_TRUNCATED) return false;
    for (size_t i = 0; i < slots_.size(); ++i) {
      Bytes& bytes = slots_[i].bytes;
      MYSQL_BIND& binding = bindings_[i];
      if (slots_[i].is_null != 0) {
        texts_[i] = nullptr;
        continue;
      }
      if (binding.buffer_type != MYSQL_TYPE_STRING) {
        const double value = binding.buffer_type == MYSQL_TYPE_FLOAT
                                 ? widen_float(*static_cast<float*>(binding.buffer))
                                 : *static_cast<double*>(binding.buffer);
        bytes.clear();
        print_number(value, bytes);
        sizes_[i] = bytes.size();
      } else if (sizes_[i] > binding.buffer_length) {
        reserve(i, 2 * sizes_[i]);
        status_ = mysql_stmt_fetch_column(statement_.get(), &binding, i, 0);
        if (status_ != 0) return false;
        buffers_moved_ = true;
      }
      texts_[i] = bytes.data();
    }
    return true;
  }

  void finish() override {
    if (status_ != MYSQL_NO_DATA) link_.fail(statement_.get());
    statement_.reset();
  }

  std::vector<Slot> slots_;
  std::vector<MYSQL_BIND> bindings_;
  std::vector<const char*> texts_;
  std::vector<unsigned long> sizes_;
  ServerStatement statement_;
  int status_ = 0;
  bool buffers_moved_ = true;
};

}  // namespace

bool needs_binary_rows(MYSQL_STMT* statement) {
  if (statement == nullptr) return false;
  const Result description(mysql_stmt_result_metadata(statement));
  if (!description) return false;
  const std::span fields(mysql_fetch_fields(description.get()),
                         mysql_num_fields(description.get()));
  return std::ranges::count(fields, MYSQL_TYPE_FLOAT, &MYSQL_FIELD::type) > 0;
}

std::unique_ptr<Reader> read_text_rows(Connection& connection, std::string_view sql) {
  return std::make_unique<TextReader>(connection, sql);
}

void read_answers(Connection& connection, std::string_view queries, size_t first_row,
                  uint64_t most_each, const TakeAnswers& take) {
  AnswersReader reader(connection, queries, first_row, most_each);
  while (const std::optional<Batch> rows = reader.next()) take(*rows, reader.take_askers());
}

std::unique_ptr<Reader> read_binary_rows(Connection& connection, ServerStatement statement) {
  return std::make_unique<BinaryReader>(connection, std::move(statement));
}

}  // namespace decant::db::mysql
