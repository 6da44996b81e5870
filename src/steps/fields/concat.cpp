#include <algorithm>

#include "expr/java_text.h"
#include "files/text/text_writer.h"
#include "options/field_options.h"
#include "options/injection_keys.h"
#include "sdk/partitioning.h"
#include "sdk/step.h"
#include "steps/files/printed_format.h"

namespace decant {
namespace {

struct Part {
  std::string name;
  Format format;
  std::string null_text;
};

struct ConcatOptions {
  std::vector<Part> parts;
  std::string as;
  int length = -1;
  bool remove = false;
  Text separator;
  Text quote;
  bool quote_strings = false;
  bool quote_where_needed = true;
  bool pad = false;
  bool unformatted = false;
  bool header = false;
  bool footer = false;
  Text last_line;
  std::string encoding;
};

void declare_part(Part& part, Options& options) {
  options.input_field(part.name, "name").injected("CONCAT_FIELDNAME").required().help("The field.");
  declare_format(part.format, options);
  name_injection_keys(options, {{"format", "CONCAT_FORMAT"},
                                {"length", "CONCAT_LENGTH"},
                                {"precision", "CONCAT_PRECISION"},
                                {"decimal", "CONCAT_DECIMAL"},
                                {"grouping", "CONCAT_GROUP"},
                                {"currency", "CONCAT_CURRENCY"},
                                {"trim", "CONCAT_TRIM"}});
  options.text(part.null_text, "null_as")
      .xml("nullif")
      .injected("CONCAT_NULL")
      .help("The text for a NULL. By default, none.");
  options.passes_over("type");
}

void declare(ConcatOptions& values, Options& options) {
  options.list(values.parts, "fields", declare_part)
      .xml("fields/field")
      .help("The fields to join. By default, all.");
  options.text(values.as, "as")
      .xml("ConcatFields/targetFieldName")
      .injected("TARGET_FIELDNAME")
      .required()
      .help("The new String.");
  options.number(values.length, "length")
      .xml("ConcatFields/targetFieldLength")
      .absent("0")
      .injected("TARGET_LENGTH")
      .help("Its declared length.");
  options.flag(values.remove, "remove")
      .xml("ConcatFields/removeSelectedFields")
      .injected("REMOVE_FIELDS")
      .help("Leaves the joined fields out of the rows.");
  options.text(values.separator, "separator")
      .injected("SEPARATOR")
      .help("What stands between values.");
  options.text(values.quote, "quote")
      .xml("enclosure")
      .injected("ENCLOSURE")
      .help("What stands around a quoted value.");
  options.flag(values.quote_strings, "quote_strings")
      .xml("enclosure_forced")
      .injected("FORCE_ENCLOSURE")
      .help("Quotes every string.");
  options.flag(values.quote_where_needed, "quote_where_needed")
      .xml("enclosure_fix_disabled")
      .inverted()
      .absent("Y")
      .injected("DISABLE_ENCLOSURE_FIX")
      .help("Quotes a value that holds a separator or a quote.");
  options.flag(values.pad, "pad")
      .xml("file/pad")
      .injected("RIGHT_PAD_FIELDS")
      .help("As in `write_text`.");
  options.flag(values.unformatted, "unformatted")
      .xml("file/fast_dump")
      .injected("FAST_DATA_DUMP")
      .help("With Kettle's behaviour, joins values as Java prints them.");
  options.flag(values.header, "header")
      .injected("HEADER")
      .help("Starts with a row of NULLs whose new field holds the names.");
  options.flag(values.footer, "footer").injected("FOOTER").help("Ends with such a row.");
  options.text(values.last_line, "last_line")
      .xml("endedLine")
      .injected("ADD_ENDING_LINE")
      .help("Ends with a row of NULLs whose new field holds this.");
  options.text(values.encoding, "encoding")
      .role(Role::Charset)
      .injected("ENCODING")
      .help("The character set in which the new field turns into bytes.");
  // Kettle's step inherits these from its text file output, and writes no file.
  options.passes_over("format|compression|fileNameInField|fileNameField|create_parent_folder|file");
  options.after_kettle([&values](const Node& step) {
    if (step.flag_at("file/append")) values.header = false;
    if (values.footer && parse_integer(step.text_at("file/splitevery")).value_or(0) > 0) {
      throw Error("unsupported_option",
                  "decant does not support a footer after every so many rows (<splitevery>)");
    }
  });
}

std::vector<files::PrintedField> printed_fields(const ConcatOptions& options,
                                                const BindContext& context) {
  const Schema& input = *context.input();
  const Conventions& conventions = context.conventions();
  std::vector<files::PrintedField> fields;
  for (size_t i = 0; options.parts.empty() && i < input.size(); ++i)
    fields.push_back({i, input[i]});
  for (const Part& part : options.parts) {
    const size_t index = input.index(part.name);
    Field field = input[index];
    field.format = (conventions.kettle ? kettle_format : overridden)(field.format, part.format);
    fields.push_back({index, field, part.null_text});
  }
  for (files::PrintedField& each : fields) {
    each.keeps_lazy_text = conventions.kettle && keeps_lazy_text(each.field, conventions.charset,
                                                                 !options.encoding.empty());
  }
  return fields;
}

/// Makes the new field's column.
using Join = std::function<Column(const Batch&)>;

Join as_lines(const files::TextWriter& writer) {
  return [writer](const Batch& batch) {
    const files::PrintedRows rows = writer.print(batch);
    ColumnBuilder out(Type::String, batch.rows());
    for (size_t row = 0; row < batch.rows(); ++row) out.append_text(rows.lines(row, 1));
    return out.finish();
  };
}

/// Kettle's "fast data dump" quotes either every value or none, and doubles no quote.
Join as_java_prints(const std::vector<files::PrintedField>& fields, const files::TextStyle& style,
                    const Conventions& conventions) {
  std::vector<expr::ToText> printers;
  printers.reserve(fields.size());
  for (const auto& each : fields) printers.push_back(expr::object_text(each.field, conventions));
  return [=, quote = style.quotes_always ? style.quote : ""](const Batch& batch) {
    std::vector<Column> texts;
    texts.reserve(fields.size());
    for (size_t i = 0; i < fields.size(); ++i)
      texts.push_back(printers[i](batch.column(fields[i].index)));
    ColumnBuilder out(Type::String, batch.rows());
    for (size_t row = 0; row < batch.rows(); ++row) {
      for (size_t i = 0; i < texts.size(); ++i) {
        if (i > 0) out.characters().append(style.separator);
        out.characters().append(quote);
        out.characters().append(texts[i].is_null(row) ? fields[i].null_text : texts[i].text(row));
        out.characters().append(quote);
      }
      out.end_text();
    }
    return out.finish();
  };
}

struct Plan {
  SchemaPtr output;
  Rows kept;
  size_t target = 0;
  Join join;

  void operator()(const Batch& batch, Output& out) const {
    std::vector<Column> columns;
    for (const size_t index : kept) columns.push_back(batch.stored()[index]);
    columns.push_back(join(batch));
    if (target < kept.size())
      columns[target] = std::exchange(columns.back(), Column::nulls(Type::String, batch.rows()));
    out.emit(Batch(output, std::move(columns), batch.rows()));
  }

  Batch lone_text(const std::string& text) const {
    std::vector<Value> values;
    for (const Field& field : *output) values.emplace_back(field.type);
    values[target] = Value::of_text(text);
    return Batch::of_row(output, values);
  }
};

/// Puts rows before and after the others, if there are any others.
class Framed : public Step {
 public:
  Framed(Plan plan, std::optional<std::string> before, std::vector<std::string> after)
      : plan_(std::move(plan)), before_(std::move(before)), after_(std::move(after)) {}

  void consume(const Batch& batch, StepContext& context) override {
    if (!has_rows_ && before_) context.emit(plan_.lone_text(*before_));
    has_rows_ = true;
    plan_(batch, context);
  }
  void finish(StepContext& context) override {
    for (size_t i = 0; has_rows_ && i < after_.size(); ++i)
      context.emit(plan_.lone_text(after_[i]));
  }

 private:
  Plan plan_;
  std::optional<std::string> before_;
  std::vector<std::string> after_;
  bool has_rows_ = false;
};

Plan plan_of(const ConcatOptions& options, const std::vector<files::PrintedField>& fields,
             const BindContext& context) {
  if (options.as.empty()) throw Error("missing_option", "the new field has no name");
  Plan plan;
  std::vector<Field> kept;
  for (size_t i = 0; i < context.input()->size(); ++i) {
    if (options.remove && std::ranges::count(fields, i, &files::PrintedField::index) > 0) continue;
    plan.kept.push_back(i);
    kept.push_back((*context.input())[i]);
  }
  Schema output(std::move(kept));
  plan.target = output.add({.name = options.as,
                            .format = {.length = options.length, .charset = options.encoding},
                            .origin = context.name()});
  // Where the name is taken, Kettle sets the old field and leaves the new one NULL.
  if (const size_t old = output.index(options.as);
      context.conventions().kettle && output[old].type == Type::String) {
    plan.target = old;
  }
  plan.output = share(std::move(output));
  return plan;
}

Bound bind(const ConcatOptions& options, BindContext& context) {
  const Conventions& conventions = context.conventions();
  const std::string quote = context.resolve(options.quote);
  const files::TextStyle style{
      .kettle = conventions.kettle,
      .separator = context.resolve(options.separator),
      .quote = quote,
      .line_end = "",
      .quotes_always = options.quote_strings && !quote.empty(),
      .quotes_where_needed = options.quote_where_needed && !quote.empty(),
      .pads = options.pad,
  };
  const std::vector<files::PrintedField> fields = printed_fields(options, context);
  const files::TextWriter writer(fields, style, conventions);
  Plan plan = plan_of(options, fields, context);
  plan.join = options.unformatted ? as_java_prints(fields, style, conventions) : as_lines(writer);

  std::vector<std::string> after;
  if (options.footer) after.push_back(writer.header());
  if (const std::string last = context.resolve(options.last_line); !trim(last).empty())
    after.push_back(last);
  if (!options.header && after.empty()) return map_batches(plan.output, plan);
  const auto before = options.header ? std::optional(writer.header()) : std::nullopt;
  return {plan.output, std::make_unique<Framed>(plan, before, after)};
}

Partitioning partitioning(const ConcatOptions& options, const Scope& /*scope*/) {
  const bool is_framed = options.header || options.footer || !options.last_line.empty();
  return {is_framed ? Partitioning::Kind::Single : Partitioning::Kind::RowWise};
}

void describe(StepSpec<ConcatOptions>& step) {
  step.name = "concat";
  step.kettle = "ConcatFields";
  step.family = "Fields";
  step.summary = "Joins the texts of some fields into a new one.";
  step.example = "- concat: {fields: [first_name, last_name], separator: ' ', as: name}";
  step.partitioned_by(partitioning);
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
