#include <unordered_map>

#include "expr/java_text.h"
#include "options/field_options.h"
#include "sdk/partitioning.h"
#include "steps/number_key.h"
#include "steps/rows/aggregates/aggregation.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"
#include "values/conversion.h"

namespace decant {
namespace {

enum class Combine { Last, Sum, Average, Min, Max, Count, Concat };

constexpr Choice kCombinations[] = {
    {Combine::Last, "last", "-"},
    {Combine::Sum, "sum", "SUM"},
    {Combine::Average, "average", "AVERAGE"},
    {Combine::Min, "min", "MIN|Minimum"},
    {Combine::Max, "max", "MAX|Maximum"},
    {Combine::Count, "count_rows", "COUNT_ALL|Number of Values"},
    {Combine::Concat, "concat_comma", "CONCAT_COMMA|Concatenate strings separated by ,"},
};

struct PivotField {
  std::string name;
  Text key;
  std::string source;
  Combine function = Combine::Last;
  TypeOrNone type = TypeOrNone::None;
  Format format;
};

struct PivotOptions {
  std::string key_field;
  std::vector<std::string> by;
  std::vector<PivotField> fields;
};

void declare_field(PivotField& field, Options& options) {
  options.text(field.name, "name")
      .xml("target_name")
      .required()
      .injected("TARGET_NAME")
      .help("The new field.");
  options.text(field.key, "key")
      .xml("key_value")
      .injected("KEY_VALUE")
      .help("The value of `key_field` in the rows that fill it. By default, its name.");
  options.input_field(field.source, "field")
      .xml("field_name")
      .required()
      .injected("NAME")
      .help("The field that holds the value.");
  options.choice(field.function, "function", kCombinations)
      .xml("target_aggregation_type")
      .absent("-")
      .forgiving()
      .injected("TARGET_AGGREGATION")
      .help("What becomes of several such rows in one group.");
  options.choice(field.type, "type", kTypeOrNoneChoices)
      .xml("target_type")
      .injected("TARGET_TYPE")
      .help("By default, that of the values.");
  Format& format = field.format;
  options.text(format.mask, "format")
      .xml("target_format")
      .injected("TARGET_FORMAT")
      .help("A Java number or date pattern.");
  options.number(format.length, "length")
      .xml("target_length")
      .injected("TARGET_LENGTH")
      .help("The most characters or digits.");
  options.number(format.precision, "precision")
      .xml("target_precision")
      .injected("TARGET_PRECISION")
      .help("The digits after the decimal point.");
  options.text(format.decimal, "decimal")
      .xml("target_decimal_symbol")
      .injected("TARGET_DECIMAL")
      .help("The decimal symbol.");
  options.text(format.grouping, "grouping")
      .xml("target_grouping_symbol")
      .injected("TARGET_GROUP")
      .help("The symbol between thousands.");
  options.text(format.currency, "currency")
      .xml("target_currency_symbol")
      .injected("TARGET_CURRENCY")
      .help("The currency symbol.");
  options.passes_over("target_null_string");
}

void declare(PivotOptions& pivot, Options& options) {
  options.input_field(pivot.key_field, "key_field")
      .required()
      .help("The field that says which new field a row fills.");
  options.texts(pivot.by, "by")
      .xml("group/field#name")
      .role(Role::InputField)
      .help(
          "The keys of a group, by which the input must be sorted. Other fields come from its last "
          "row.");
  options.list(pivot.fields, "fields", declare_field)
      .xml("fields/field")
      .required()
      .help("The new fields.");
}

/// Kettle spells a NULL out once the list has begun.
class CommaLists : public Accumulator {
 public:
  explicit CommaLists(bool spells_null) : spells_null_(spells_null) {}

  void add(const Column& values, std::span<const size_t> groups, size_t count) override {
    lists_.resize(count);
    for (size_t row = 0; row < groups.size(); ++row) {
      std::optional<std::string>& list = lists_[groups[row]];
      if (values.is_null(row) && !(list && spells_null_)) continue;
      std::string& text = list ? list->append(",") : list.emplace();
      text += values.is_null(row) ? "null" : values.text(row);
    }
  }

  Column finish(size_t count) override {
    ColumnBuilder out(Type::String, count);
    for (const auto& list : std::exchange(lists_, {}))
      out.append(list ? Value::of_text(*list) : Value());
    return out.finish();
  }

  size_t bytes() const override { return 0; }

 private:
  bool spells_null_;
  std::vector<std::optional<std::string>> lists_;
};

/// One new field. Its accumulator knows only the groups that have a row for it.
struct Target {
  Field field;
  size_t source = 0;
  /// Applied to the values before they are accumulated, and to the results.
  std::optional<Converter> before;
  std::optional<Converter> after;
  /// None where the result is always NULL.
  AccumulatorPtr accumulator;
  bool counts = false;
  /// The groups that the accumulator knows, in its order.
  Rows groups;
};

Type type_of(const PivotField& options, const Field& source, const Conventions& conventions) {
  Type natural = source.type;
  if (options.function == Combine::Count) natural = Type::Integer;
  if (options.function == Combine::Average && natural == Type::Integer) natural = Type::Number;
  if (options.function == Combine::Concat || conventions.kettle) natural = Type::String;
  return type_or(options.type, natural);
}

AccumulatorPtr sum_accumulator(const Field& field, Conventions conventions) {
  if (is_numeric(field.type)) return total_accumulator(field.type, Total::Sum);
  if (!conventions.kettle || (field.type != Type::Boolean && field.type != Type::String)) {
    throw Error("bad_option", "a sum cannot be a {}", type_name(field.type))
        .field(field.name)
        .help("give the field a numeric type");
  }
  // Kettle adds Booleans by "or", and texts by joining them.
  if (field.type == Type::Boolean)
    return pick_accumulator(field, {Pick::Which::Greatest, Pick::Skip::Null}, conventions);
  conventions.kettle = false;
  return concat_accumulator("", conventions);
}

Target plan_target(const PivotField& options, const BindContext& context) {
  const Conventions& conventions = context.conventions();
  Target target{.source = context.input()->index(options.source)};
  Field source = (*context.input())[target.source];
  source.lazy = nullptr;
  source.ordering.descending = false;
  const Type type = type_of(options, source, conventions);
  target.field = copy_of({.type = type, .format = options.format}, options.name, context);
  // Kettle reads only dates by the new field's format.
  if (source.type == Type::String && !options.format.mask.empty() && is_temporal(type)) {
    source.format.mask = options.format.mask;
  } else if (source.type == Type::String && !conventions.kettle && type != Type::String) {
    source.format = options.format;
  }
  switch (options.function) {
    case Combine::Last:
      target.before.emplace(source, type, conventions);
      target.accumulator =
          pick_accumulator(target.field, {Pick::Which::Last, Pick::Skip::Nothing}, conventions);
      break;
    case Combine::Average:
      if (!is_numeric(type) && conventions.kettle) break;
      if (is_numeric(type)) target.accumulator = total_accumulator(type, Total::Average);
      [[fallthrough]];
    case Combine::Sum:
      target.before.emplace(source, type, conventions);
      if (!target.accumulator) target.accumulator = sum_accumulator(target.field, conventions);
      break;
    case Combine::Min:
      // With this setting, Kettle finds nothing less than the NULL that a group starts from.
      if (conventions.kettle && context.variables().is_on("KETTLE_AGGREGATION_MIN_NULL_IS_VALUED"))
        break;
      target.after.emplace(source, type, conventions);
      target.accumulator =
          pick_accumulator(source, {Pick::Which::Least, Pick::Skip::Null}, conventions);
      break;
    case Combine::Max:
      target.after.emplace(source, type, conventions);
      target.accumulator =
          pick_accumulator(source, {Pick::Which::Greatest, Pick::Skip::Null}, conventions);
      break;
    case Combine::Count:
      target.counts = true;
      target.after.emplace(make_field("", Type::Integer, conventions), type, conventions);
      target.accumulator = count_accumulator(false, conventions);
      break;
    case Combine::Concat:
      target.before.emplace(source, Type::String, conventions);
      target.after.emplace(Field{.format = source.format}, type, conventions);
      target.accumulator = std::make_unique<CommaLists>(conventions.kettle);
      break;
  }
  return target;
}

class Pivot : public Step {
 public:
  Pivot(const PivotOptions& options, const BindContext& context)
      : key_(context.input()->index(options.key_field)),
        key_text_(expr::compatible_text((*context.input())[key_], context.conventions())),
        by_(indexes_of(*context.input(), options.by)),
        starts_(fields_at(*context.input(), by_), context.conventions(),
                "sort it by the fields in `by`"),
        null_is_zero_(context.conventions().kettle &&
                      context.variables().is_on("KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO")) {
    const Field& key_field = (*context.input())[key_];
    if (is_numeric(key_field.type) && !context.conventions().kettle)
      by_value_ = exact_key_encoder({key_field}, context.conventions());
    Rows gone = {key_};
    std::vector<Field> added;
    for (const PivotField& field : options.fields) {
      const bool by_name = field.key.empty() && !context.conventions().kettle;
      const std::string key = by_name ? field.name : context.resolve(field.key);
      if (!key.empty())
        targets_by_key_[key_of(key, key_field, context.conventions())].push_back(targets_.size());
      const Target& target = targets_.emplace_back(plan_target(field, context));
      gone.push_back(target.source);
      added.push_back(target.field);
    }
    kept_ = indexes_except(*context.input(), gone);
    kept_fields_ = share(Schema(fields_at(*context.input(), kept_)));
    output_ = extended(*kept_fields_, added);
  }

  const SchemaPtr& output() const { return output_; }

  void consume(const Batch& batch, StepContext& context) override {
    const Rows starts = starts_.next(columns_at(batch, by_), batch.rows());
    const GroupCut cut(batch.rows(), starts);
    const Batch kept = batch.selected(kept_fields_, kept_);
    if (cut.ends_groups) {
      add(cut.head_of(batch), cut.head_groups);
      Rows lasts;
      for (const size_t start : starts) {
        if (start > 0) lasts.push_back(start - 1);
      }
      const Batch ended = kept.take(lasts);
      end_groups(starts.front() > 0 ? ended : Batch::concatenate(std::vector{last_, ended}),
                 context);
    }
    add(cut.tail_of(batch), cut.tail_groups);
    last_ = kept.slice(batch.rows() - 1, 1);
  }

  void finish(StepContext& context) override {
    if (!last_.empty()) end_groups(last_, context);
  }

 private:
  std::string key_of(const std::string& text, const Field& field,
                     const Conventions& conventions) const {
    return by_value_ ? number_key(text, field, *by_value_, conventions) : text;
  }

  void add(const Batch& batch, const Rows& groups) {
    const Column values = batch.column(key_);
    const Column keys =
        by_value_ ? by_value_->encode({&values, 1}, values.size()) : key_text_(values);
    std::vector<Rows> rows(targets_.size());
    std::string key;
    for (size_t row = 0; row < batch.rows(); ++row) {
      const auto found = targets_by_key_.find(key.assign(keys.text(row)));
      if (found == targets_by_key_.end()) continue;
      for (const size_t target : found->second) rows[target].push_back(row);
    }
    for (size_t i = 0; i < targets_.size(); ++i) {
      Target& target = targets_[i];
      if (rows[i].empty() || !target.accumulator) continue;
      try {
        add_to(target, batch, rows[i], groups);
      } catch (Error& error) {
        error.field(target.field.name);
        throw;
      }
    }
  }

  static void add_to(Target& target, const Batch& batch, const Rows& rows, const Rows& groups) {
    Rows places;
    for (const size_t row : rows) {
      if (target.groups.empty() || target.groups.back() != groups[row])
        target.groups.push_back(groups[row]);
      places.push_back(target.groups.size() - 1);
    }
    // Only these rows are converted: the others may hold values of another kind.
    Column values = batch.stored()[target.source].take(rows);
    const Field& source = batch.field(target.source);
    if (source.lazy && values.type() == Type::String) values = source.lazy->convert(values);
    if (target.before) values = target.before->convert(values);
    target.accumulator->add(values, places, target.groups.size());
  }

  Column results_of(Target& target, size_t groups) const {
    if (!target.accumulator) return Column::nulls(target.field.type, groups);
    Rows places(groups, kNoRow);
    for (size_t place = 0; place < target.groups.size(); ++place)
      places[target.groups[place]] = place;
    Column results =
        target.accumulator->finish(std::exchange(target.groups, {}).size()).take(places);
    if (target.counts) results = with_zero_for_null(results, {.type = Type::Integer});
    return target.after ? target.after->convert(results) : results;
  }

  /// `lasts` has the last row of each group.
  void end_groups(const Batch& lasts, Output& output) {
    std::vector<Column> columns;
    for (Target& target : targets_) {
      const Column results = results_of(target, lasts.rows());
      columns.push_back(null_is_zero_ ? with_zero_for_null(results, target.field) : results);
    }
    output.emit(lasts.extended(output_, columns));
  }

  size_t key_;
  expr::ToText key_text_;
  /// In its place for numbers, which match by value. To Kettle 1 is not 1.0.
  std::optional<KeyEncoder> by_value_;
  Rows by_;
  GroupStarts starts_;
  bool null_is_zero_;
  std::vector<Target> targets_;
  std::unordered_map<std::string, Rows> targets_by_key_;
  Rows kept_;
  SchemaPtr kept_fields_;
  SchemaPtr output_;
  Batch last_;
};

Bound bind(const PivotOptions& options, BindContext& context) {
  auto pivot = std::make_unique<Pivot>(options, context);
  return {pivot->output(), std::move(pivot)};
}

Partitioning partitioning(const PivotOptions& options, const Scope& /*scope*/) {
  if (options.by.empty()) return Partitioning::single("all its rows are one group");
  return {Partitioning::Kind::InKeyOrder, options.by};
}

void describe(StepSpec<PivotOptions>& step) {
  step.name = "pivot";
  step.kettle = "Denormaliser";
  step.family = "Rows";
  step.summary =
      "Turns each group of adjacent rows into one row, with a field for each chosen key.";
  step.example =
      "- pivot:\n"
      "    by: product\n"
      "    key_field: month\n"
      "    fields:\n"
      "      - {name: jan, field: amount, function: sum}\n"
      "      - {name: feb, field: amount, function: sum}";
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
