#include <algorithm>

#include "sdk/step.h"
#include "spill/gatherer.h"
#include "spill/key_table.h"
#include "spill/spilled_lookup.h"
#include "steps/fields/literal.h"
#include "steps/rows/keys.h"
#include "values/conversion.h"
#include "values/digits.h"

namespace decant {
namespace {

struct LookupKey {
  const std::string& in_table() const { return field.empty() ? name : field; }

  std::string name;
  std::string field;
};

struct LookupValue {
  std::string name;
  std::string rename;
  std::string otherwise;
  TypeOrNone type = TypeOrNone::None;
};

struct LookupOptions {
  std::string table;
  std::vector<LookupKey> keys;
  std::vector<LookupValue> values;
  bool preserve_memory = false;
  bool sorted_list = false;
};

/// A Kettle file spells it out even where both keys have one name.
CustomOption table_key_option(LookupKey& key) {
  return {
      .read = [&key](const Node& node, Syntax) { key.field = node.text; },
      .write =
          [&key](Node& node, Syntax syntax) {
            if (syntax == Syntax::Yaml && key.in_table() == key.name) return;
            node.kind = Node::Kind::Scalar;
            node.text = key.in_table();
          },
      .json_schema = R"({"type":"string"})",
  };
}

void declare_key(LookupKey& key, Options& options) {
  options.input_field(key.name, "name")
      .required()
      .help("The key in the rows that pass through.")
      .injected("KEY_STREAM");
  options.custom("field", table_key_option(key))
      .help("The table's key, if named otherwise.")
      .injected("KEY_LOOKUP");
}

void declare_value(LookupValue& value, Options& options) {
  options.text(value.name, "name").required().help("The table's field.").injected("RETRIEVE_VALUE");
  options.text(value.rename, "rename")
      .help("Its name in the output.")
      .injected("RETRIEVE_VALUE_NAME");
  options.text(value.otherwise, "default")
      .help("The value without a match; NULL when left out.")
      .injected("RETRIEVE_VALUE_DEFAULT");
  options.choice(value.type, "type", kTypeOrNoneChoices)
      .help("The type that `default` is written in, if not the field's own.")
      .injected("RETRIEVE_DEFAULT_TYPE");
}

void declare(LookupOptions& lookup, Options& options) {
  options.text(lookup.table, "table")
      .xml("from")
      .role(Role::InfoStep)
      .required()
      .help("The step whose rows are looked up. Of those with equal keys the last counts.");
  options.list(lookup.keys, "keys", declare_key)
      .xml("lookup/key")
      .required()
      .help("The fields that must be equal, in the table's types. NULL matches NULL.");
  options.list(lookup.values, "values", declare_value).xml("lookup/value").help("What to add.");
  options.flag(lookup.preserve_memory, "preserve_memory")
      .help("Kettle's setting, under which an empty string does not match NULL.");
  options.flag(lookup.sorted_list, "sorted_list")
      .help("With `preserve_memory`, keys match as the table's sort: in any case, if it says so.");
  options.passes_over("input_sorted|integer_pair");
}

/// Java's `toString` for numbers, and Kettle's default mask for dates, whatever the field's own.
Column java_texts(const Column& column, const Conventions& conventions) {
  if (column.type() != Type::Number) {
    const Field plain = make_field("", column.type(), conventions);
    return TextPrinter(plain, conventions).print(column);
  }
  ColumnBuilder texts(Type::String, column.size());
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      texts.append_null();
    } else {
      texts.append_text(java_text(column.number(row)));
    }
  }
  return texts.finish();
}

using KeyConversion = std::function<Column(const Column&)>;

KeyConversion key_conversion(const Field& from, Type to, const Conventions& conventions) {
  if (from.type == to) return [](const Column& column) { return column; };
  const bool ignores_mask =
      from.type == Type::Integer || from.type == Type::Number || from.type == Type::Date;
  if (conventions.kettle && to == Type::String && ignores_mask) {
    return [conventions](const Column& column) { return java_texts(column, conventions); };
  }
  return [converter = Converter(from, to, conventions), name = from.name](const Column& column) {
    try {
      return converter.convert(column);
    } catch (Error& error) {
      error.field(name).note("a key is converted to the type of the lookup table's key");
      throw;
    }
  };
}

/// Kettle reads a default as Java would, by the type beside it, and takes a bad one for NULL.
Value kettle_default(const LookupValue& value, Type type, const Conventions& conventions) {
  if (value.otherwise.empty() && type != Type::Boolean) return Value(type);
  try {
    if (type != Type::Date) {
      const std::string_view text = type == Type::Number ? trim(value.otherwise) : value.otherwise;
      return parse_java_literal(text, type, conventions);
    }
    const Field date{.type = type, .format = {.mask = "M/d/yy h:mm a", .lenient_date = true}};
    return TextParser(date, conventions).parse(value.otherwise);
  } catch (const Error&) {
    return Value(type);
  }
}

Value default_of(const LookupValue& value, const Field& field, const Scope& scope) {
  const Conventions& conventions = scope.conventions();
  const Field written = make_field("", type_or(value.type, field.type), conventions);
  if (value.otherwise.empty() && value.type != TypeOrNone::Boolean) return Value(field.type);
  try {
    const Value given =
        conventions.kettle ? kettle_default(value, written.type, conventions)
                           : TextParser(written, conventions).parse(scope.resolve(value.otherwise));
    if (given.is_null()) return Value(field.type);
    return key_conversion(written, field.type, conventions)(Column::repeat(given, 1)).value(0);
  } catch (const Error& error) {
    throw Error("bad_option", "the default does not suit the field: {}", error.what())
        .field(field.name);
  }
}

struct Plan {
  LookupOptions options;
  Rows input_keys;
  Rows table_keys;
  Rows table_values;
  /// What the step adds, and all that it gives.
  SchemaPtr values;
  SchemaPtr output;
};

void set_values(std::vector<Field> values, const BindContext& context, Plan& plan) {
  Schema output = *context.input();
  for (size_t i = 0; i < values.size(); ++i) {
    const LookupValue& value = plan.options.values[i];
    values[i].name = value.rename.empty() ? value.name : value.rename;
    output.add(values[i]);
  }
  plan.values = share(Schema(std::move(values)));
  plan.output = share(std::move(output));
}

/// Without a row in the table, Kettle takes the fields' types from their defaults.
std::vector<Field> fields_of_defaults(const LookupOptions& options,
                                      const Conventions& conventions) {
  std::vector<Field> fields;
  fields.reserve(options.values.size());
  for (const LookupValue& value : options.values) {
    fields.push_back(make_field("", type_or(value.type, Type::String), conventions));
  }
  return fields;
}

class Lookup : public Step {
 public:
  explicit Lookup(Plan plan) : plan_(std::move(plan)) {}

  void start(StepContext& context) override {
    share_.emplace(context.memory());
    while (const std::optional<Batch> batch = context.read_info(plan_.options.table)) {
      if (!encoder_) prepare_keys(*batch->schema(), context);
      add_to_table(*batch);
      if (outgrows(context.memory())) spill(context);
    }
    if (!encoder_ && context.conventions().kettle) {
      set_values(fields_of_defaults(plan_.options, context.conventions()), context, plan_);
    }
    default_values_ = row_of_defaults(context);
    if (spilled_) return;
    defaults_ = {static_cast<uint32_t>(parts_.size()), 0};
    parts_.push_back(default_values_);
    values_.emplace(parts_);
    parts_.clear();
  }

  void consume(const Batch& batch, StepContext& context) override {
    if (spilled_) {
      return spilled_->add_rows(batch, encode(batch, plan_.input_keys, input_conversions_));
    }
    std::vector<RowAddress> found(batch.rows(), defaults_);
    const Rows numbers = find(batch);
    for (size_t row = 0; row < found.size(); ++row) {
      if (numbers[row] != kNoRow) {
        found[row] = rows_[numbers[row]];
      } else if (bad_default_) {
        throw Error(*bad_default_);
      }
    }
    context.emit(batch.extended(plan_.output, values_->batch(plan_.values, found).stored()));
  }

  void finish(StepContext& context) override {
    if (!spilled_) return;
    if (!spilled_->match(default_values_) && bad_default_) throw Error(*bad_default_);
    spilled_->drain([&](const Batch& rows, const Batch& values) {
      context.emit(rows.extended(plan_.output, values.stored()));
    });
  }

 private:
  void prepare_keys(const Schema& table, const BindContext& context) {
    Conventions conventions = context.conventions();
    std::vector<Field> keys = fields_at(table, plan_.table_keys);
    for (size_t i = 0; i < keys.size(); ++i) {
      const Field& input = (*context.input())[plan_.input_keys[i]];
      // Without Kettle's history, 1.5 is not rounded to match the Integer 2.
      const bool widens = !conventions.kettle && are_kin(input.type, keys[i].type);
      const Type type = widens ? common_type(keys[i].type, input.type, conventions) : keys[i].type;
      input_conversions_.push_back(key_conversion(input, type, conventions));
      table_conversions_.push_back(key_conversion(keys[i], type, conventions));
      keys[i].type = type;
    }
    if (plan_.options.preserve_memory && plan_.options.sorted_list) {
      encoder_.emplace(keys, conventions);
    } else {
      if (plan_.options.preserve_memory) conventions.empty_is_null = false;
      encoder_ = exact_key_encoder(keys, conventions);
    }
  }

  Column encode(const Batch& batch, const Rows& keys,
                const std::vector<KeyConversion>& conversions) const {
    std::vector<Column> columns = columns_at(batch, keys);
    for (size_t i = 0; i < columns.size(); ++i) columns[i] = conversions[i](columns[i]);
    return encoder_->encode(columns, batch.rows());
  }

  void add_to_table(const Batch& batch) {
    const Column keys = encode(batch, plan_.table_keys, table_conversions_);
    const Batch values = batch.selected(plan_.values, plan_.table_values);
    is_converted_.resize(values.stored().size());
    for (size_t i = 0; i < is_converted_.size(); ++i) {
      if (values.stored()[i].type() == values.field(i).type) is_converted_[i] = true;
    }
    if (spilled_) return spilled_->add_to_table(values, keys);
    const Rows numbers = table_.insert(keys);
    rows_.resize(table_.size());
    for (uint32_t row = 0; row < numbers.size(); ++row) {
      rows_[numbers[row]] = {static_cast<uint32_t>(parts_.size()), row};
    }
    parts_.push_back(values);
    value_bytes_ += parts_.back().bytes();
    share_->hold(value_bytes_ + table_.bytes() + rows_.size() * sizeof(RowAddress));
  }

  /// A lookup on disk is far slower, so it leaves the first spills to the run's sorts.
  bool outgrows(const MemoryBudget& budget) const {
    return share_->should_spill() && share_->held() > budget.limit() / 2;
  }

  void spill(StepContext& context) {
    const SpillSettings settings = spill_settings(context);
    spilled_.emplace(settings, plan_.values);
    const Gatherer values(std::exchange(parts_, {}));
    const KeyTable table = std::exchange(table_, {});
    const std::vector<RowAddress> rows = std::exchange(rows_, {});
    for (size_t first = 0; first < rows.size(); first += settings.batch_rows) {
      const size_t count = std::min(settings.batch_rows, rows.size() - first);
      spilled_->add_to_table(values.batch(plan_.values, std::span(rows).subspan(first, count)),
                             table.keys(first, count));
    }
    share_->hold(0);
  }

  Rows find(const Batch& batch) const {
    if (encoder_) return table_.find(encode(batch, plan_.input_keys, input_conversions_));
    Rows none(batch.rows(), kNoRow);
    return none;
  }

  Batch row_of_defaults(const Scope& scope) {
    std::vector<Column> columns;
    for (size_t i = 0; i < plan_.values->size(); ++i) {
      const Field& field = (*plan_.values)[i];
      Value value(field.type);
      try {
        value = default_of(plan_.options.values[i], field, scope);
      } catch (const Error& error) {
        bad_default_ = error.diagnostic();
      }
      // A NULL takes the form of the table's own values, so that lazy text can stay text.
      if (value.is_null() && !is_converted_.empty() && !is_converted_[i])
        value = Value(Type::String);
      columns.push_back(Column::repeat(value, 1));
    }
    return {plan_.values, std::move(columns), 1};
  }

  Plan plan_;
  std::optional<MemoryShare> share_;
  /// There is none while the table has no row.
  std::optional<KeyEncoder> encoder_;
  std::vector<KeyConversion> input_conversions_;
  std::vector<KeyConversion> table_conversions_;
  KeyTable table_;
  /// For each key's number, its row within `values_`.
  std::vector<RowAddress> rows_;
  RowAddress defaults_;
  std::vector<Batch> parts_;
  size_t value_bytes_ = 0;
  std::optional<Gatherer> values_;
  /// Takes the place of those once the table has outgrown memory.
  std::optional<SpilledLookup> spilled_;
  /// For each value, whether the table has given it as anything but lazy text.
  std::vector<bool> is_converted_;
  Batch default_values_;
  /// Kettle minds a default of the wrong type only when a row needs it.
  std::optional<Diagnostic> bad_default_;
};

Bound bind(const LookupOptions& options, BindContext& context) {
  if (options.keys.empty()) throw Error("bad_option", "a lookup needs at least one key");
  Plan plan{options};
  for (const LookupKey& key : options.keys)
    plan.input_keys.push_back(context.input()->index(key.name));
  const SchemaPtr table = context.info_fields(options.table);
  // An input that ends without rows may never say what its fields are.
  if (table->size() == 0) {
    set_values(fields_of_defaults(options, context.conventions()), context, plan);
    return {plan.output, std::make_unique<Lookup>(plan)};
  }
  try {
    for (const LookupKey& key : options.keys) {
      plan.table_keys.push_back(table->index(key.in_table()));
    }
    for (const LookupValue& value : options.values)
      plan.table_values.push_back(table->index(value.name));
  } catch (Error& error) {
    error.note(message("it is looked for in the rows of \"{}\"", options.table));
    throw;
  }
  set_values(fields_at(*table, plan.table_values), context, plan);
  for (size_t i = 0; !context.conventions().kettle && i < options.values.size(); ++i) {
    default_of(options.values[i], (*plan.values)[i], context);
  }
  return {plan.output, std::make_unique<Lookup>(plan)};
}

void describe(StepSpec<LookupOptions>& step) {
  step.name = "lookup";
  step.kettle = "StreamLookup";
  step.family = "Rows";
  step.summary = "Adds fields from the row of another step that has the same keys.";
  step.example =
      "- lookup:\n"
      "    table: countries\n"
      "    keys: {name: country, field: code}\n"
      "    values: {name: title, rename: country_name, default: unknown}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
