#include <algorithm>

#include "db/mysql/connection.h"
#include "db/settings.h"

namespace decant::db::mysql {
namespace {

/// Statements are sent together up to this size, which is well below any server's largest packet.
constexpr size_t kMostBytesTogether = size_t{128} << 10;

/// While it lives, the server takes several statements at once. Otherwise it must not, or a value
/// that a user's script pastes into its SQL could add one.
class SeveralStatements {
 public:
  explicit SeveralStatements(Connection& connection)
      : link_(connection.link()),
        always_(option(connection.address(), "allowmultiqueries") == "yes") {
    link_.idle();
    if (!set(MYSQL_OPTION_MULTI_STATEMENTS_ON)) link_.fail();
  }
  SeveralStatements(const SeveralStatements&) = delete;
  ~SeveralStatements() {
    if (!set(MYSQL_OPTION_MULTI_STATEMENTS_OFF)) link_.hang_up();
  }

 private:
  bool set(enum_mysql_set_option choice) {
    const auto blocking = link_.interruptible();
    return always_ || mysql_set_server_option(link_.get(), choice) == 0;
  }

  Link& link_;
  bool always_;
};

/// Like Connector/J, it writes the values into the SQL as literals.
class TextStatement final : public Statement, public Pipelined {
 public:
  TextStatement(Connection& connection, std::string_view sql, const SchemaPtr& fields)
      : connection_(connection),
        parameters_(fields, connection.address(), connection.conventions()) {
    const std::vector<std::string> statements = connection.dialect().split_script(sql);
    is_single_ = statements.size() == 1;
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

  bool send_each(const Batch& parameters, uint64_t most_each, const TakeAnswers& take) override {
    if (!is_single_ || (most_each > 0 && !answers_alike())) return false;
    const Columns columns = parameters_.convert(parameters);
    const SeveralStatements several(connection_);
    for (size_t row = 0; row < parameters.rows();) {
      const size_t first = row;
      text_.clear();
      for (; row < parameters.rows() && text_.size() < kMostBytesTogether; ++row) {
        if (row > first) text_.append("\n;");
        append_with_values(columns, row);
      }
      if (most_each > 0) {
        read_answers(connection_, text_.view(), first, most_each, take);
      } else {
        connection_.link().send(text_.view());
        connection_.link().finish();
      }
    }
    return true;
  }

 private:
  /// Whether each run gives one result, with the same columns, which text holds exactly. A value
  /// among the selected ones could change their types.
  bool answers_alike() {
    const std::vector<std::string> words =
        connection_.dialect().words(sql_.substr(0, marks_.empty() ? sql_.size() : marks_.front()));
    if (std::ranges::count(words, "from") == 0 || words.front() != "select") return false;
    if (connection_.conventions().kettle) return true;
    if (!binary_rows_) binary_rows_ = needs_binary_rows(connection_.prepare_on_server(sql_).get());
    return !*binary_rows_;
  }

  std::string_view with_values(const Batch& parameters, size_t row) {
    text_.clear();
    append_with_values(parameters_.convert(parameters, row), 0);
    return text_.view();
  }

  void append_with_values(const Columns& columns, size_t row) {
    const std::string_view sql = sql_;
    size_t copied = 0;
    for (size_t i = 0; i < marks_.size(); ++i) {
      text_.append(sql.substr(copied, marks_[i] - copied));
      text_.append(' ');
      connection_.print_literal(parameters_[i], zones_[i], columns[i], row, text_);
      text_.append(' ');
      copied = marks_[i] + 1;
    }
    text_.append(sql.substr(copied));
  }

  Connection& connection_;
  Parameters parameters_;
  std::string sql_;
  bool is_single_ = false;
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
