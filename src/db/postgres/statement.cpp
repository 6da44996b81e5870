#include <algorithm>

#include "db/postgres/connection.h"
#include "db/sql_tokens.h"

namespace decant::db::postgres {
namespace {

std::string with_numbered_marks(std::string_view sql, const Parameters& parameters) {
  std::string numbered;
  size_t copied = 0;
  size_t marks = 0;
  for (const Token& token : tokens(sql, Product::PostgreSql)) {
    if (!token.is("?") && !token.is("??")) continue;
    numbered += sql.substr(copied, token.offset_in(sql) - copied);
    numbered += token.is("?") ? message(" ${} ", ++marks) : "?";
    copied = token.offset_in(sql) + token.text.size();
  }
  parameters.check_count(marks);
  return numbered += sql.substr(copied);
}

class PreparedStatement final : public Statement, public Pipelined {
 public:
  PreparedStatement(Connection& connection, std::string_view sql, const SchemaPtr& fields)
      : connection_(connection),
        link_(connection.link()),
        parameters_(fields, connection.address(), connection.conventions()),
        name_(prepare(with_numbered_marks(sql, parameters_))) {}
  ~PreparedStatement() override { connection_.retire(std::move(name_)); }

  int64_t execute(const Batch& parameters, size_t row) override {
    send(parameters, row);
    link_.finish();
    return link_.changed();
  }

  std::unique_ptr<Reader> query(const Batch& parameters, size_t row) override {
    describe();
    send(parameters, row);
    return read_text_rows(connection_, *shape_);
  }

  bool send_each(const Batch& parameters, uint64_t most_each, const TakeAnswers& take) override {
    describe();
    send_in_pipeline(connection_, name_, parameters_, parameters, *shape_, most_each, take);
    return true;
  }

  SchemaPtr describe() override {
    if (!shape_) shape_ = connection_.describe(name_);
    return shape_->schema;
  }

 private:
  // The server types text and times by where they stand. Where it cannot, as in `? IS NULL`, it
  // names the parameter, which then gets the type of its field.
  std::string prepare(const std::string& sql) {
    std::vector<Oid> types;
    types.reserve(parameters_.size());
    for (size_t i = 0; i < parameters_.size(); ++i) {
      types.push_back(parameter_type(parameters_[i].type));
    }
    link_.idle();
    while (std::ranges::count(types, kUnspecified) > 0) {
      const bool guarded = connection_.in_transaction();
      if (guarded && connection_.is_redshift()) break;
      if (guarded) connection_.savepoint();
      try {
        std::string name = connection_.prepare_named(sql, types);
        if (guarded) connection_.keep_savepoint();
        return name;
      } catch (const Error& error) {
        if (error.code() == "connection") throw;
        if (guarded) connection_.undo_savepoint();
        if (error.code() != "sql") throw;
        give_types(error.what(), types);
      }
    }
    return connection_.prepare_named(sql, types);
  }

  void give_types(std::string_view complaint, std::vector<Oid>& types) const {
    const size_t dollar = complaint.rfind('$');
    const size_t number = dollar == std::string_view::npos
                              ? 0
                              : parse_integer(complaint.substr(dollar + 1)).value_or(0);
    const bool names_one =
        number > 0 && number <= types.size() && types[number - 1] == kUnspecified;
    for (size_t i = 0; i < types.size(); ++i) {
      if (types[i] != kUnspecified || (names_one && i != number - 1)) continue;
      types[i] = parameters_[i].type == Type::String ? kVarchar : kTimestampTz;
    }
  }

  void send(const Batch& parameters, size_t row) {
    values_.clear();
    values_.add_row(parameters_, parameters_.convert(parameters, row), 0);
    link_.sent(values_.send(link_.idle(), name_));
  }

  Connection& connection_;
  Link& link_;
  Parameters parameters_;
  std::string name_;
  std::optional<ResultShape> shape_;
  BoundValues values_;
};

}  // namespace

Oid parameter_type(Type type) {
  switch (type) {
    case Type::Integer:
      return kInt8;
    case Type::Number:
      return kFloat8;
    case Type::BigNumber:
      return kNumeric;
    case Type::Boolean:
      return kBool;
    case Type::Binary:
      return kBytea;
    default:
      return kUnspecified;
  }
}

void BoundValues::clear() {
  bytes_.clear();
  lengths_.clear();
  formats_.clear();
}

void BoundValues::add_row(const Parameters& parameters, const Columns& columns, size_t row) {
  for (size_t i = 0; i < columns.size(); ++i) {
    const Column& column = columns[i];
    formats_.push_back(column.type() == Type::Binary ? 1 : 0);
    if (column.is_null(row)) {
      lengths_.push_back(-1);
      continue;
    }
    const size_t start = bytes_.size();
    if (column.type() == Type::Integer) {
      print_integer(column.integer(row), bytes_);
    } else if (column.type() == Type::Number) {
      print_number(column.number(row), bytes_);
    } else if (column.type() == Type::Boolean) {
      bytes_.append(column.boolean(row) ? 't' : 'f');
    } else if (is_temporal(column.type())) {
      print_with_offset(instant_at(column, row), parameters[i].zone, bytes_,
                        parameters[i].date_only);
    } else if (column.type() == Type::String && column.text(row).find('\0') != std::string::npos) {
      throw Error("row_refused", "PostgreSQL cannot hold the zero byte in {}",
                  quoted_value(column.text(row)))
          .field(parameters[i].name);
    } else {
      bytes_.append(column.text(row));
    }
    lengths_.push_back(static_cast<int>(bytes_.size() - start));
    bytes_.append('\0');
  }
}

int BoundValues::send(PGconn* connection, const std::string& statement) {
  std::vector<const char*> values;
  values.reserve(lengths_.size());
  const char* next = bytes_.data();
  for (const int length : lengths_) {
    values.push_back(length < 0 ? nullptr : next);
    next += length + 1;
  }
  return PQsendQueryPrepared(connection, statement.c_str(), static_cast<int>(values.size()),
                             values.data(), lengths_.data(), formats_.data(), 0);
}

std::unique_ptr<Statement> make_statement(Connection& connection, std::string_view sql,
                                          const SchemaPtr& fields) {
  return std::make_unique<PreparedStatement>(connection, sql, fields);
}

}  // namespace decant::db::postgres
