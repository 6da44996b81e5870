#include "db/mysql/connection.h"

namespace decant::db::mysql {
namespace {

/// Like Connector/J, it writes the values into the SQL as literals.
class TextStatement final : public Statement {
 public:
  TextStatement(Connection& connection, std::string_view sql, const SchemaPtr& fields)
      : connection_(connection),
        parameters_(fields, connection.address(), connection.conventions()) {
    const std::vector<std::string> statements = connection.dialect().split_script(sql);
    sql_ = join(statements, "\n;");
    marks_ = connection.dialect().parameter_marks(sql_);
    parameters_.check_count(marks_.size());
    for (size_t i = 0; i < parameters_.size(); ++i) {
      zones_.push_back(connection.zone_for(parameters_[i], {}));
    }
  }

  int64_t execute(const Batch& parameters, size_t row) override {
    connection_.link().send(with_values(parameters, row));
    return connection_.link().finish();
  }

  std::unique_ptr<Reader> query(const Batch& parameters, size_t row) override {
    const std::string_view sql = with_values(parameters, row);
    if (!connection_.conventions().kettle && (!binary_rows_ || *binary_rows_)) {
      ServerStatement statement = connection_.prepare_on_server(sql);
      binary_rows_ = needs_binary_rows(statement.get());
      if (*binary_rows_) return read_binary_rows(connection_, std::move(statement));
    }
    return read_text_rows(connection_, sql);
  }

  SchemaPtr describe() override {
    const ServerStatement statement = connection_.prepare_on_server(sql_);
    const Result description(statement ? mysql_stmt_result_metadata(statement.get()) : nullptr);
    return connection_.schema_of(column_types(description.get(), connection_));
  }

 private:
  std::string_view with_values(const Batch& parameters, size_t row) {
    const Columns columns = parameters_.convert(parameters, row);
    const std::string_view sql = sql_;
    text_.clear();
    size_t copied = 0;
    for (size_t i = 0; i < marks_.size(); ++i) {
      text_.append(sql.substr(copied, marks_[i] - copied));
      text_.append(' ');
      connection_.print_literal(parameters_[i], zones_[i], columns[i], 0, text_);
      text_.append(' ');
      copied = marks_[i] + 1;
    }
    text_.append(sql.substr(copied));
    return text_.view();
  }

  Connection& connection_;
  Parameters parameters_;
  std::string sql_;
  std::vector<size_t> marks_;
  std::vector<Zone> zones_;
  std::optional<bool> binary_rows_;
  Bytes text_;
};

}  // namespace

std::unique_ptr<Statement> make_statement(Connection& connection, std::string_view sql,
                                          const SchemaPtr& fields) {
  return std::make_unique<TextStatement>(connection, sql, fields);
}

}  // namespace decant::db::mysql
