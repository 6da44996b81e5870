#include <algorithm>

#include "db/range_loader.h"
#include "db/sqlite/connection.h"
#include "values/decimal.h"

namespace decant::db::sqlite {
namespace {

class PreparedStatement final : public Statement {
 public:
  PreparedStatement(Connection& connection, std::string_view sql, const SchemaPtr& fields)
      : connection_(connection),
        sql_(sql),
        parameters_(fields, connection.address(), connection.conventions()),
        program_(std::make_shared<Program>(connection.compile(sql))) {
    parameters_.check_count(sqlite3_bind_parameter_count(program_->get()));
  }

  int64_t execute(const Batch& parameters, size_t row) override {
    const Columns bound = bind(parameters, row);
    return connection_.run(*program_);
  }

  std::unique_ptr<Reader> query(const Batch& parameters, size_t row) override {
    Columns bound = bind(parameters, row);
    return read_rows(connection_, program_, std::move(bound));
  }

  SchemaPtr describe() override { return declared_schema(connection_, *program_); }

 private:
  Columns bind(const Batch& parameters, size_t row) {
    // An earlier reader may still have the program.
    if (program_.use_count() > 1) program_ = std::make_shared<Program>(connection_.compile(sql_));
    Columns columns = parameters_.convert(parameters, row);
    connection_.bind(*program_, parameters_, columns, 0);
    return columns;
  }

  Connection& connection_;
  std::string sql_;
  Parameters parameters_;
  std::shared_ptr<Program> program_;
};

/// Whether a column of this declared type turns the text of a number into an integer or a double.
bool has_numeric_affinity(const std::string& declaration) {
  const auto has = [&](const char* word) { return declaration.find(word) != std::string::npos; };
  return has("int") ||
         !(declaration.empty() || has("char") || has("clob") || has("text") || has("blob"));
}

bool survives_as_number(std::string_view digits) {
  if (!is_finite_decimal(digits) || digits.size() <= 15 || parse_integer(digits)) return true;
  Bytes printed;
  print_number(decimal_to_number(digits), printed);
  const std::optional<Decimal> stored = Decimal::parse(printed.view());
  return stored && stored->compare(Decimal(digits)) == 0;
}

class TableLoader final : public RangeLoader {
 public:
  TableLoader(Connection& connection, const LoadOptions& options, const SchemaPtr& fields)
      : RangeLoader(connection, options, fields),
        connection_(connection),
        program_(connection.compile(insert_with_marks())) {
    recovery_ = Recovery::SingleRows;
    const std::optional<TableInfo> table = connection.table(options.table);
    if (!table || connection.conventions().kettle) return;
    for (size_t i = 0; i < parameters_.size(); ++i) {
      const std::string name = connection.dialect().parts({options.columns[i]}).back();
      const auto would_round = [&](const ColumnInfo& column) {
        return equals_ignoring_case(column.name, name) &&
               has_numeric_affinity(column.field.native_type);
      };
      if (parameters_[i].type == Type::BigNumber &&
          std::ranges::any_of(table->columns, would_round)) {
        at_risk_.push_back(i);
      }
    }
  }

 private:
  void insert(const Range& range, ColumnBuilder& keys) override {
    for (size_t row = range.first; row < range.end; ++row) {
      for (const size_t i : at_risk_) {
        const Column& column = range.columns[i];
        if (column.is_null(row) || survives_as_number(column.text(row))) continue;
        throw cannot_hold(i, "every digit of " + quoted_value(column.text(row)))
            .help("SQLite keeps about 15 digits of a number; declare the column TEXT");
      }
      connection_.bind(program_, parameters_, range.columns, row);
      const bool inserted = connection_.run(program_) > 0;
      if (options_.return_keys) {
        keys.append(inserted ? Value::of_integer(connection_.last_row_id()) : Value());
      }
    }
  }

  Connection& connection_;
  Program program_;
  /// The BigNumber fields that SQLite would round to a double.
  std::vector<size_t> at_risk_;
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

}  // namespace decant::db::sqlite
