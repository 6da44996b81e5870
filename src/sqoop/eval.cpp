#include <algorithm>

#include "copy/database/row_label.h"
#include "db/column_type.h"
#include "db/open_transaction.h"
#include "engine/run.h"
#include "sqoop/local_session.h"
#include "values/unicode.h"

namespace decant::sqoop {
namespace {

using db::Product;

constexpr int kWidestColumn = 20;

struct TypeWidth {
  std::string_view type;
  int postgres;
  int mysql;
};

/// The display sizes that JDBC drivers report, where a type declares none.
constexpr TypeWidth kTypeWidths[] = {
    {"boolean", 1, 1},    {"bool", 1, 1},        {"tinyint", 4, 4},   {"smallint", 6, 6},
    {"int2", 6, 6},       {"mediumint", 9, 9},   {"integer", 11, 11}, {"int4", 11, 11},
    {"int", 11, 11},      {"oid", 10, 10},       {"real", 15, 12},    {"float4", 15, 12},
    {"float", 15, 12},    {"date", 13, 10},      {"time", 15, 10},    {"year", 4, 4},
    {"datetime", 19, 19}, {"timestamp", 20, 19},
};

int width_of(const Field& field, Product product) {
  const std::string& native = field.native_type;
  const db::ColumnType sizes = db::with_declared_sizes(native);
  const bool is_sized = native.find('(') != std::string::npos;
  if (field.type == Type::BigNumber && is_sized) return sizes.precision + (sizes.scale > 0 ? 2 : 1);
  if (is_sized && !native.starts_with("time") && !is_temporal(field.type)) return sizes.precision;
  const std::string base = native.substr(0, native.find_first_of("( "));
  const auto known = std::ranges::find(kTypeWidths, base, &TypeWidth::type);
  if (known == std::end(kTypeWidths) || native.ends_with("]")) return kWidestColumn;
  if (product != Product::MySql) return known->postgres;
  if (is_sized) return known->mysql + 1 + sizes.precision;
  return known->mysql - (native.ends_with("unsigned") ? 1 : 0);
}

/// Prints a result as Sqoop's table, whose cells are padded but never cut.
class ResultTable {
 public:
  ResultTable(const Schema& fields, const db::Address& address, const Session& session)
      : session_(session),
        zone_(session.runtime.project.zone),
        is_postgres_(address.product == Product::PostgreSql) {
    for (const Field& field : fields) {
      const int width = std::clamp(width_of(field, address.product), 0, kWidestColumn);
      columns_.push_back(
          {static_cast<size_t>(width), travels_as_instant(address, field.native_type)});
      rule_.append(columns_.back().width + 3, '-');
    }
    rule_ += "-\n";
    text_.append(rule_);
    add_line([&](size_t column) { text_.append(fields[column].name); });
    text_.append(rule_);
  }

  void add(const Batch& batch) {
    for (size_t row = 0; row < batch.rows(); ++row)
      add_line([&](size_t column) { add_value(batch.stored()[column], row, columns_[column]); });
    session_.print(text_.view());
    text_.clear();
  }

  void finish() {
    text_.append(rule_);
    session_.print(text_.view());
  }

 private:
  struct Layout {
    size_t width;
    bool is_instant;
  };

  void add_line(const std::function<void(size_t)>& add_cell) {
    text_.append("| ");
    for (size_t column = 0; column < columns_.size(); ++column) {
      const size_t start = text_.size();
      add_cell(column);
      const size_t width = columns_[column].width;
      if (java_length(text_.view().substr(start)) < width) fit_length(text_, start, width);
      text_.append(" | ");
    }
    text_.append('\n');
  }

  void add_value(const Column& column, size_t row, const Layout& layout) {
    if (column.is_null(row)) return text_.append("(null)");
    if (column.type() == Type::Boolean) {
      const std::string_view words = is_postgres_ ? "ft" : "01";
      return text_.append(words[column.boolean(row) ? 1 : 0]);
    }
    if (layout.is_instant && is_temporal(column.type()))
      return db::print_with_offset(instant_at(column, row), zone_, text_);
    if (column.type() == Type::Binary && !is_postgres_) return text_.append(column.text(row));
    if (column.type() == Type::Binary) text_.append("\\x");
    copy::print_value(column, row, text_);
  }

  const Session& session_;
  Zone zone_;
  bool is_postgres_;
  std::vector<Layout> columns_;
  std::string rule_;
  Bytes text_;
};

void log_count(int64_t rows, const Session& session) {
  session.info("tool.EvalSqlTool", message("{} row(s) updated.", rows));
}

/// Whether it is a change whose count is wanted. Anything else is run for its rows, if it has any.
bool only_changes_rows(db::Database& database, const std::string& statement) {
  const Words words = database.dialect().words(statement);
  if (words.empty() || std::ranges::count(words, "returning") > 0) return false;
  if (words[0] == "with" && database.dialect().parameter_marks(statement).empty())
    return database.prepare(statement, nullptr)->describe()->size() == 0;
  constexpr std::string_view kVerbs[] = {"insert", "update", "delete",   "merge", "replace",
                                         "load",   "create", "truncate", "alter", "drop"};
  return std::ranges::count(kVerbs, words[0]) > 0;
}

/// Outside PostgreSQL, the semicolons in a procedure's body are not in quotes.
bool holds_a_block(const db::Database& database, const std::string& script) {
  const Words words = database.dialect().words(script);
  return database.address().product != Product::PostgreSql &&
         std::ranges::count(words, "begin") > 0 && std::ranges::count(words, "end") > 0;
}

void run_statement(db::Database& database, const std::string& statement, const Session& session) {
  int64_t changed = 0;
  if (only_changes_rows(database, statement)) {
    changed = database.execute(statement);
  } else {
    const std::unique_ptr<db::Reader> reader = database.query(statement);
    std::optional<Batch> batch = reader->next();
    if (reader->schema()->size() > 0) {
      ResultTable table(*reader->schema(), database.address(), session);
      for (; batch; batch = reader->next()) table.add(*batch);
      return table.finish();
    }
  }
  log_count(changed, session);
}

void evaluate(const CommandLine& line, const Session& session) {
  const std::string script = line.required("query");
  const std::unique_ptr<db::Database> database = connect_like_jdbc(line, session);
  if (holds_a_block(*database, script)) return log_count(database->execute(script), session);
  const Words statements = database->dialect().split_script(script);
  // One statement commits by itself, which lets VACUUM and its like run too.
  if (statements.size() > 1) database->begin();
  for (const std::string& statement : statements) run_statement(*database, statement, session);
  if (database->in_transaction()) db::commit_or_doubt(*database);
}

const bool registered = register_tool({
    .name = "eval",
    .summary = "Evaluate a SQL statement and display the results",
    .flags = kEval,
    .failure = "tool.EvalSqlTool: SQL exception executing statement",
    .run = evaluate,
});

}  // namespace
}  // namespace decant::sqoop
