#include "base/cancellation.h"
#include "files/dbf_reader.h"
#include "files/paths.h"
#include "options/switched_text.h"
#include "sdk/step.h"
#include "steps/added_field.h"
#include "steps/files/file_facts.h"
#include "steps/files/file_names.h"
#include "steps/files/text_options.h"

namespace decant {
namespace {

struct ReadDbfOptions {
  Text file;
  Text encoding;
  int limit = 0;
  std::string file_field;
  std::string file_step;
  std::string row_number_field;
  std::string file_name_field;
};

void declare(ReadDbfOptions& dbf, Options& options) {
  options.text(dbf.file, "file").xml("file_dbf").role(Role::Path).help("The .dbf file.");
  options.text(dbf.encoding, "encoding")
      .xml("charset_name")
      .role(Role::Charset)
      .help("The character set. By default, the project's; with Kettle's behaviour, ISO-8859-1.");
  options.number(dbf.limit, "limit").help("The most rows.");
  declare_file_names(dbf.file_field, dbf.file_step, options);
  options
      .custom("row_number_field", switched_text(dbf.row_number_field, "add_rownr", "field_rownr"))
      .xml("")
      .help("Adds the row's number, from 1.");
  options.custom("file_name_field", switched_text(dbf.file_name_field, "include", "include_field"))
      .xml("")
      .help("Adds the file's URL.");
  options.passes_over("add_rownr|field_rownr|include|include_field");
  options.after_kettle(
      [&dbf](const Node& step) { adjust_file_names(dbf.file_field, dbf.file_step, step); });
}

Type type_of(const files::DbfColumn& column, bool kettle) {
  constexpr int kDigitsOfInteger = 18;
  if (column.code == 'C' || column.code == 'M') return Type::String;
  if (column.code == 'L') return Type::Boolean;
  if (column.code == 'D' || column.code == 'T') return Type::Date;
  if (kettle || column.code == 'F' || column.code == 'B') return Type::Number;
  const bool is_whole =
      column.code != 'Y' && column.decimals == 0 && column.length <= kDigitsOfInteger;
  return is_whole ? Type::Integer : Type::BigNumber;
}

class ReadDbf : public Step {
 public:
  ReadDbf(const ReadDbfOptions& dbf, const BindContext& context)
      : dbf_(dbf),
        kettle_(context.conventions().kettle),
        charset_(charset_of(kettle_ && dbf.encoding.empty() ? Text("ISO-8859-1") : dbf.encoding,
                            context)) {}

  void consume(const Batch& batch, StepContext& context) override {
    if (!dbf_.file_field.empty() && dbf_.file_step.empty())
      add_named_files(batch, dbf_.file_field, context, files_);
  }

  void finish(StepContext& context) override {
    if (dbf_.file_field.empty()) files_.push_back(file_named(context.resolve(dbf_.file), context));
    add_files_of_step(dbf_.file_step, dbf_.file_field, context, files_);
    for (const files::FileInfo& file : files_) {
      try {
        if (!is_at_limit()) read(file.path, context);
      } catch (Error& error) {
        error.at({file.path});
        throw;
      }
    }
    context.emit(output_ ? Batch(output_) : Batch());
  }

 private:
  bool is_at_limit() const { return dbf_.limit > 0 && rows_ >= dbf_.limit; }

  SchemaPtr fields_of(const files::DbfReader& table, const Scope& scope) const {
    Schema schema;
    for (const files::DbfColumn& column : table.columns()) {
      Field field = added_field(column.name, type_of(column, kettle_), scope);
      if (column.code == 'C' || (kettle_ && is_numeric(field.type)))
        field.format.length = column.length;
      if (kettle_ && is_numeric(field.type)) field.format.precision = column.decimals;
      schema.add(std::move(field));
    }
    if (!dbf_.row_number_field.empty())
      schema.add(added_field(dbf_.row_number_field, Type::Integer, scope));
    if (!dbf_.file_name_field.empty())
      schema.add(added_field(dbf_.file_name_field, Type::String, scope, 100));
    return share(std::move(schema));
  }

  void append_value(files::DbfReader& table, size_t index, const TextParser& parser,
                    ColumnBuilder& column) const {
    const files::DbfColumn& stored = table.columns()[index];
    const auto text = table.text(index);
    if (!text)
      return kettle_ && stored.code == 'L' ? column.append_boolean(false) : column.append_null();
    if (parser.append(*text, column)) return;
    throw Error("bad_value", "record {}: {}", table.number(), parser.problem(*text))
        .field(stored.name);
  }

  void read(const std::string& path, StepContext& context) {
    files::DbfReader table(path, charset_);
    const SchemaPtr fields = fields_of(table, context);
    if (!output_) output_ = fields;
    // Kettle goes by place, whatever the names.
    if (!fields->has_types_of(*output_) || (!kettle_ && fields->names() != output_->names())) {
      throw Error("bad_header", "this table has other columns than the first one")
          .note("its columns are " + join(fields->names(), ", "));
    }
    context.add_result_file(path);
    const Conventions plain{
        .kettle = false, .empty_is_null = false, .zone = context.conventions().zone};
    std::vector<TextParser> parsers;
    parsers.reserve(table.columns().size());
    for (size_t index = 0; index < table.columns().size(); ++index)
      parsers.emplace_back(Field{.type = (*output_)[index].type}, plain);
    BatchBuilder rows(output_);
    const auto flush = [&] {
      throw_if_stopped(context.stop());
      context.count({.input = rows.rows()});
      context.emit(rows.finish());
    };
    while (!is_at_limit() && table.next()) {
      size_t index = 0;
      for (; index < parsers.size(); ++index)
        append_value(table, index, parsers[index], rows[index]);
      ++rows_;
      if (!dbf_.row_number_field.empty()) rows[index++].append_integer(rows_);
      if (!dbf_.file_name_field.empty()) rows[index].append_text(files::uri_of(path));
      rows.end_row();
      if (rows.rows() >= context.batch_rows() || rows.bytes() >= kBatchBytes) flush();
    }
    flush();
  }

  ReadDbfOptions dbf_;
  bool kettle_;
  files::Charset charset_;
  std::vector<files::FileInfo> files_;
  SchemaPtr output_;
  int64_t rows_ = 0;
};

Bound bind(const ReadDbfOptions& dbf, BindContext& context) {
  if (dbf.file.empty() && dbf.file_field.empty())
    throw Error("missing_option", "no file is given").help("set \"file\"");
  check_file_names(std::vector<FileChoice>(dbf.file.empty() ? 0 : 1, {dbf.file}), dbf.file_field,
                   dbf.file_step, context);
  return {nullptr, std::make_unique<ReadDbf>(dbf, context)};
}

void describe(StepSpec<ReadDbfOptions>& step) {
  step.name = "read_dbf";
  step.kettle = "XBaseInput";
  step.family = "Files";
  step.summary = "Reads a table of dBASE or FoxPro, such as that of a shapefile.";
  step.example = "- read_dbf:\n    file: towns.dbf\n    encoding: windows-1252";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
