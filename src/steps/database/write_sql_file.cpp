#include <utility>

#include "files/file_system.h"
#include "files/staging.h"
#include "sdk/step.h"
#include "steps/database/create_table_text.h"
#include "steps/database/table_options.h"
#include "steps/files/output_name.h"
#include "values/calendar.h"
#include "values/comparison.h"
#include "values/conversion.h"
#include "values/unicode.h"

namespace decant {
namespace {

struct SqlFileOptions {
  Text file;
  TableOptions target;
  Text extension;
  bool create = false;
  bool truncate = false;
  bool line_each = true;
  std::string date_format;
  Text charset;
  bool append = false;
  bool create_folder = true;
  bool only_with_rows = false;
  bool add_date = false;
  bool add_time = false;
  bool add_copy = false;
  int split_every = 0;
  bool add_to_result = false;
};

void declare(SqlFileOptions& sql, Options& options) {
  options.text(sql.file, "file").xml("file/name").role(Role::Path).required().help("The script.");
  declare_table(sql.target, options);
  options.text(sql.extension, "extension")
      .xml("file/extention")
      .help("Ends its name, after a dot.");
  options.flag(sql.create, "create").help("Starts it with a CREATE TABLE.");
  options.flag(sql.truncate, "truncate").help("Starts it with a statement that empties the table.");
  options.flag(sql.line_each, "line_each").xml("StartNewLine").help("Ends each statement's line.");
  options.text(sql.date_format, "date_format").xml("dateformat").help("A pattern for Date fields.");
  options.text(sql.charset, "charset")
      .xml("encoding")
      .role(Role::Charset)
      .help("Its character set.");
  options.flag(sql.append, "append").xml("file/append").help("Adds to a file that is there.");
  options.flag(sql.create_folder, "create_folder")
      .xml("file/create_parent_folder")
      .help("Makes its folder if need be.");
  options.flag(sql.only_with_rows, "only_with_rows")
      .xml("file/DoNotOpenNewFileInit")
      .help("Writes no file when no row comes.");
  options.flag(sql.add_date, "add_date")
      .xml("file/add_date")
      .help("Adds today's date to its name.");
  options.flag(sql.add_time, "add_time").xml("file/add_time").help("Adds the time to its name.");
  options.flag(sql.add_copy, "add_copy")
      .xml("file/split")
      .help("Adds the copy's number to its name.");
  options.number(sql.split_every, "split_every")
      .xml("file/splitevery")
      .help("Starts a further, numbered file after this many rows.");
  options.flag(sql.add_to_result, "add_to_result")
      .xml("AddToResult")
      .help("Names it in the result.");
  options.passes_over("file/haspartno");
}

/// Writes a field's values into a statement.
class Literals {
 public:
  Literals(Field field, const std::string& date_format, const db::Address& address,
           const Conventions& conventions)
      : dialect_(address),
        conventions_(conventions),
        is_mysql_(address.product == db::Product::MySql) {
    const bool has_format = field.type == Type::Date && !date_format.empty();
    for_oracle_ = conventions.kettle && !has_format && field.type == Type::Date &&
                  address.product == db::Product::Oracle;
    if (has_format || for_oracle_)
      field.format.mask = has_format ? date_format : "yyyy/MM/dd HH:mm:ss";
    if (has_format || (conventions.kettle && field.type != Type::Binary))
      printer_.emplace(field, conventions);
  }

  std::string of(const Column& column, size_t row) const {
    if (counts_as_null(column, row, conventions_)) return "null";
    if (!printer_) return dialect_.literal(column.value(row), conventions_);
    std::string text = printer_->print(column.value(row));
    // A mask may group digits or have a decimal comma, which would make two values of one.
    if (is_numeric(column.type())) {
      const bool is_plain = text.find_first_not_of("0123456789.-+E ") == std::string::npos;
      return is_plain ? text : dialect_.literal(column.value(row), conventions_);
    }
    if (for_oracle_) return message("TO_DATE('{}', 'YYYY/MM/DD HH24:MI:SS')", text);
    if (!is_mysql_ || !conventions_.kettle)
      return dialect_.literal(Value::of_text(text), conventions_);
    for (const auto& [from, to] :
         {std::pair{"\\", "\\\\"}, {"'", "\\'"}, {"\n", "\\n"}, {"\r", "\\r"}}) {
      text = replace_all(text, from, to);
    }
    return "'" + text + "'";
  }

 private:
  db::Dialect dialect_;
  Conventions conventions_;
  bool is_mysql_;
  bool for_oracle_ = false;
  std::optional<TextPrinter> printer_;
};

class SqlFile : public Step {
 public:
  SqlFile(SqlFileOptions options, const BindContext& context)
      : options_(std::move(options)),
        path_(context.path(options_.file)),
        charset_(context.resolve(options_.charset)) {
    files::check_writable_scheme(path_);
    const Conventions& conventions = context.conventions();
    if (charset_.empty()) charset_ = conventions.charset;
    const db::Address address = context.address(options_.target.connection);
    const db::Dialect dialect(address);
    const DatabaseUse use = options_.target.use(DatabaseUse::Kind::Write, context);
    const std::string table = dialect.table(use.schema, use.table).sql;
    const std::string end = ";" + conventions.line_end + conventions.line_end;
    if (options_.create)
      preamble_ = create_table_text(address, table, *context.input(), {}, conventions) + end;
    if (options_.truncate) {
      preamble_ += (address.product == db::Product::Sqlite ? "DELETE FROM " : "TRUNCATE TABLE ") +
                   table + end;
    }
    std::vector<std::string> names;
    for (const Field& field : *context.input()) {
      names.push_back(dialect.name(field.name));
      literals_.emplace_back(field, options_.date_format, address, conventions);
    }
    insert_ = message("INSERT INTO {}({}) VALUES (", table, join(names, ", "));
  }

  void consume(const Batch& batch, StepContext& context) override {
    if (!sink_) open(context);
    const Batch rows = batch.converted();
    std::string text = std::exchange(preamble_, {});
    // Kettle's first file is one row short.
    const uint64_t early = context.conventions().kettle ? 1 : 0;
    for (size_t row = 0; row < rows.rows(); ++row, ++written_) {
      if (written_ > 0 && options_.split_every > 0 &&
          (written_ + early) % options_.split_every == 0) {
        sink_->write(encode_text(std::exchange(text, {}), charset_));
        open(context);
      }
      text += insert_;
      for (size_t index = 0; index < literals_.size(); ++index) {
        if (index > 0) text += ',';
        text += literals_[index].of(rows.stored()[index], row);
      }
      text += ");";
      if (options_.line_each) text += context.conventions().line_end;
    }
    sink_->write(encode_text(text, charset_));
    context.count({.output = batch.rows()});
    context.emit(batch);
  }

  void finish(StepContext& context) override {
    if (!sink_ && !options_.only_with_rows) open(context);
    if (sink_) sink_->close();
  }

 private:
  void open(StepContext& context) {
    if (sink_) sink_->close();
    const OutputName name{
        .date = options_.add_date, .time = options_.add_time, .copy = options_.add_copy};
    std::string path = path_ + name.stamp(context);
    if (options_.split_every > 0) path += message("_{}", files_++);
    if (!options_.extension.empty()) path += "." + context.resolve(options_.extension);
    using Mode = files::Staging::Mode;
    sink_ = context.staging().open(path, options_.append ? Mode::Append : Mode::Replace,
                                   options_.create_folder);
    if (options_.add_to_result) context.add_result_file(path);
  }

  SqlFileOptions options_;
  std::string path_;
  std::string charset_;
  std::string preamble_;
  std::string insert_;
  std::vector<Literals> literals_;
  std::unique_ptr<files::ByteSink> sink_;
  uint64_t written_ = 0;
  int files_ = 0;
};

Bound bind(const SqlFileOptions& options, BindContext& context) {
  if (options.target.table.empty() || options.file.empty()) {
    throw Error("missing_option", "the step must name a table and a file");
  }
  return {context.input(), std::make_unique<SqlFile>(options, context)};
}

void describe(StepSpec<SqlFileOptions>& step) {
  step.name = "write_sql_file";
  step.kettle = "SQLFileOutput";
  step.family = "Databases";
  step.summary = "Writes the rows to a file as INSERT statements. It does not connect.";
  step.example = "- write_sql_file: {file: orders.sql, connection: dw, table: orders}";
  step.side_effects = true;
  step.rehearses = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
