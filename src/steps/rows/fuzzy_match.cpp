#include <unicode/unistr.h>

#include <algorithm>
#include <unordered_map>

#include "base/cancellation.h"
#include "expr/likeness.h"
#include "expr/phonetic.h"
#include "sdk/step.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"
#include "values/conversion.h"
#include "values/decimal.h"
#include "values/unicode.h"

namespace decant {
namespace {

/// Distances, then similarities, then sounds.
enum class Method {
  Levenshtein,
  Damerau,
  NeedlemanWunsch,
  Jaro,
  JaroWinkler,
  Pairs,
  Metaphone,
  DoubleMetaphone,
  Soundex,
  RefinedSoundex
};

constexpr bool is_distance(Method method) { return method < Method::Jaro; }
constexpr bool is_sound(Method method) { return method >= Method::Metaphone; }

constexpr Choice kMethods[] = {
    {Method::Levenshtein, "levenshtein", "levenshtein"},
    {Method::Damerau, "damerau_levenshtein", "dameraulevenshtein"},
    {Method::NeedlemanWunsch, "needleman_wunsch", "needlemanwunsch"},
    {Method::Jaro, "jaro", "jaro"},
    {Method::JaroWinkler, "jaro_winkler", "jarowinkler"},
    {Method::Pairs, "letter_pairs", "pairsimilarity"},
    {Method::Metaphone, "metaphone", "metaphone"},
    {Method::DoubleMetaphone, "double_metaphone", "doublemataphone"},
    {Method::Soundex, "soundex", "soundex"},
    {Method::RefinedSoundex, "refined_soundex", "refinedsoundex"},
};

struct MatchValue {
  std::string name;
  std::string rename;
};

struct FuzzyOptions {
  std::string table;
  Text field;
  Text table_field;
  Method method = Method::Levenshtein;
  bool ignore_case = false;
  Text min;
  Text max;
  bool all = false;
  Text separator = ",";
  Text match_field = "match";
  Text measure_field;
  std::vector<MatchValue> values;
};

void declare_value(MatchValue& value, Options& options) {
  options.text(value.name, "name").required().help("The table's field.");
  options.text(value.rename, "rename").help("Its name in the output.");
}

void declare(FuzzyOptions& match, Options& options) {
  options.text(match.table, "table")
      .xml("from")
      .role(Role::InfoStep)
      .required()
      .help("The step whose rows are held in memory.");
  options.text(match.field, "field")
      .xml("mainstreamfield")
      .role(Role::InputField)
      .required()
      .help("The text in the rows that pass through. NULL matches nothing.");
  options.text(match.table_field, "table_field")
      .xml("lookupfield")
      .required()
      .help("The text in the table.");
  options.choice(match.method, "algorithm", kMethods)
      .absent("levenshtein")
      .forgiving()
      .help("Three count edits, three give a similarity from 0 to 1, and four compare sounds.");
  options.flag(match.ignore_case, "ignore_case")
      .xml("caseSensitive")
      .inverted()
      .help(
          "In counting edits, capital and small letters are equal. The others always take them "
          "so.");
  options.text(match.min, "min")
      .xml("minimalValue")
      .help("The least distance or similarity that matches; 0 by default.");
  options.text(match.max, "max")
      .xml("maximalValue")
      .help("The greatest; by default 5 edits, or a similarity of 1.");
  options.flag(match.all, "all")
      .xml("closervalue")
      .inverted()
      .help("Lists all matches of a distance or similarity, and not the first of the closest.");
  options.text(match.separator, "separator").help("What stands between them.");
  options.text(match.match_field, "match_field")
      .xml("outputmatchfield")
      .help("The field for the table's text.");
  options.text(match.measure_field, "measure_field")
      .xml("outputvaluefield")
      .help("Without `all`, a field for the distance, similarity or code of the sound.");
  options.list(match.values, "values", declare_value)
      .xml("lookup/value")
      .help("Other fields to add from the one row that matches.");
}

std::optional<std::string> sound_of(std::string_view text, Method method) {
  if (method == Method::Metaphone) return expr::metaphone(text);
  if (method == Method::DoubleMetaphone) return expr::double_metaphone(text);
  return method == Method::Soundex ? expr::soundex(text) : expr::refined_soundex(text);
}

double limit_of(const Text& text, double otherwise, Method method, const Scope& scope) {
  const std::string written = scope.resolve(text);
  const std::optional<Decimal> number = Decimal::parse(trim(written));
  if (number && (!is_distance(method) || parse_integer(written))) return number->to_number();
  if (written.empty() || scope.conventions().kettle) return otherwise;
  throw Error("bad_option", "{} is not a {}", quoted_value(written),
              is_distance(method) ? "whole number" : "number");
}

class FuzzyMatch : public Step {
 public:
  FuzzyMatch(FuzzyOptions options, BindContext& context)
      : options_(std::move(options)),
        method_(options_.method),
        index_(context.input()->index(context.resolve(options_.field))),
        printer_((*context.input())[index_], context.conventions()),
        min_(limit_of(options_.min, 0, method_, context)),
        max_(limit_of(options_.max, is_distance(method_) ? 5 : 1, method_, context)),
        separator_(context.resolve(options_.separator)) {
    std::vector<Field> added = {
        new_field(context.resolve(options_.match_field), Type::String, context)};
    const std::string measure = context.resolve(options_.measure_field);
    gives_measure_ = !measure.empty() && !options_.all;
    const Type type =
        is_distance(method_) ? Type::Integer : (is_sound(method_) ? Type::String : Type::Number);
    if (gives_measure_) added.push_back(new_field(measure, type, context));
    measure_type_ = type;
    bind_table(*context.info_fields(options_.table), context);
    added.insert(added.end(), value_fields_->begin(), value_fields_->end());
    output_ = extended(*context.input(), added);
  }

  const SchemaPtr& output() const { return output_; }

  void start(StepContext& context) override {
    std::vector<Batch> values;
    size_t bytes = 0;
    while (const std::optional<Batch> batch = context.read_info(options_.table)) {
      const Column texts = TextPrinter(batch->field(table_index_), context.conventions())
                               .print(batch->column(table_index_));
      for (size_t row = 0; row < texts.size(); ++row) add_candidate(texts.text(row));
      values.push_back(batch->selected(value_fields_, value_indexes_));
      bytes += values.back().bytes() + 3 * texts.bytes() + texts.size() * sizeof(Candidate);
    }
    values_ = values.empty() ? Batch(value_fields_) : Batch::concatenate(values);
    share_.emplace(context.memory()).hold(bytes);
  }

  void consume(const Batch& batch, StepContext& context) override {
    const Column texts = printer_.print(batch.column(index_));
    ColumnBuilder matches(Type::String, batch.rows());
    ColumnBuilder measures(measure_type_, batch.rows());
    Rows rows;
    for (size_t row = 0; row < batch.rows(); ++row) {
      throw_if_stopped(context.stop());
      const Match match = texts.is_null(row) ? Match() : find(texts.text(row));
      matches.append(match.text);
      measures.append(match.measure);
      rows.push_back(match.row);
    }
    std::vector<Column> columns = {matches.finish()};
    if (gives_measure_) columns.push_back(measures.finish());
    for (const Column& column : values_.stored()) columns.push_back(column.take(rows));
    context.emit(batch.extended(output_, columns));
  }

 private:
  struct Candidate {
    std::string text;
    std::u16string compared;
  };
  struct Match {
    Value text = Value();
    Value measure = Value();
    size_t row = kNoRow;
  };

  void bind_table(const Schema& table, const Scope& scope) {
    // An input that ends without rows may never say what its fields are.
    const bool is_known = table.size() > 0;
    std::vector<Field> fields;
    try {
      if (is_known) table_index_ = table.index(scope.resolve(options_.table_field));
      for (const MatchValue& value : options_.values) {
        if (options_.all && !is_sound(method_)) break;
        if (is_known) value_indexes_.push_back(table.index(value.name));
        const Field field = is_known ? table[value_indexes_.back()] : Field();
        fields.push_back(copy_of(field, value.rename.empty() ? value.name : value.rename, scope));
      }
    } catch (Error& error) {
      error.note(message("it is looked for in the rows of \"{}\"", options_.table));
      throw;
    }
    value_fields_ = share(Schema(std::move(fields)));
  }

  std::u16string compared_form(std::string_view text) const {
    std::u16string units = to_utf16(text);
    if (is_distance(method_) && method_ != Method::NeedlemanWunsch && !options_.ignore_case)
      return units;
    icu::UnicodeString changed(units.data(), static_cast<int32_t>(units.size()));
    if (method_ == Method::Pairs) {
      changed.toUpper();
    } else {
      changed.toLower();
    }
    units.assign(changed.getBuffer(), changed.length());
    return method_ == Method::Pairs ? expr::letter_pairs(units) : units;
  }

  void add_candidate(std::string_view text) {
    if (is_sound(method_)) {
      if (const auto sound = sound_of(text, method_)) by_sound_[*sound] = candidates_.size();
    }
    candidates_.push_back({std::string(text), is_sound(method_) ? u"" : compared_form(text)});
  }

  Match find(std::string_view text) const {
    if (!is_sound(method_)) return find_by_measure(text);
    const std::optional<std::string> sound = sound_of(text, method_);
    const auto found = sound ? by_sound_.find(*sound) : by_sound_.end();
    if (found == by_sound_.end()) return {};
    return {Value::of_text(candidates_[found->second].text), Value::of_text(*sound), found->second};
  }

  /// A distance beyond `reach` may be given as any other beyond it.
  double measure(const Candidate& candidate, const Candidate& sought, double reach) const {
    const std::u16string& one = candidate.compared;
    const std::u16string& two = sought.compared;
    if (method_ == Method::Jaro) return expr::windowed_jaro(one, two);
    if (method_ == Method::JaroWinkler) return expr::windowed_jaro_winkler(one, two);
    if (method_ == Method::Pairs)
      return candidate.text.empty() && sought.text.empty() ? 1 : expr::shared_pairs(one, two);
    const auto gap = static_cast<double>(std::abs(std::ssize(one) - std::ssize(two)));
    return gap > reach ? gap
                       : static_cast<double>(expr::edits(one, two, method_ == Method::Damerau));
  }

  Match find_by_measure(std::string_view text) const {
    const Candidate sought{std::string(text), compared_form(text)};
    const bool counts_edits = is_distance(method_);
    std::vector<std::string> all;
    size_t closest = kNoRow;
    double best = counts_edits ? max_ + 1 : 0;
    for (size_t row = 0; row < candidates_.size(); ++row) {
      const Candidate& candidate = candidates_[row];
      const double value = measure(candidate, sought, options_.all ? max_ : best - 1);
      if (!(min_ <= value && value <= max_)) continue;
      if (options_.all) {
        all.push_back(candidate.text);
      } else if (counts_edits ? value < best
                              : (value > best || (value == 0 && candidate.text == text))) {
        closest = row;
        best = value;
      }
    }
    if (!all.empty()) return {Value::of_text(join(all, separator_))};
    if (closest == kNoRow) return {};
    return {Value::of_text(candidates_[closest].text),
            counts_edits ? Value::of_integer(static_cast<int64_t>(best)) : Value::of_number(best),
            closest};
  }

  FuzzyOptions options_;
  Method method_;
  size_t index_;
  TextPrinter printer_;
  double min_;
  double max_;
  std::string separator_;
  bool gives_measure_ = false;
  Type measure_type_ = Type::Integer;
  size_t table_index_ = 0;
  Rows value_indexes_;
  SchemaPtr value_fields_;
  SchemaPtr output_;

  std::optional<MemoryShare> share_;
  std::vector<Candidate> candidates_;
  /// The last candidate with each sound.
  std::unordered_map<std::string, size_t> by_sound_;
  Batch values_;
};

Bound bind(const FuzzyOptions& options, BindContext& context) {
  auto step = std::make_unique<FuzzyMatch>(options, context);
  return {step->output(), std::move(step)};
}

void describe(StepSpec<FuzzyOptions>& step) {
  step.name = "fuzzy_match";
  step.kettle = "FuzzyMatch";
  step.family = "Rows";
  step.summary = "Adds the text from another step's rows that is most like a field's.";
  step.example =
      "- fuzzy_match: {table: cities, field: city, table_field: name, max: 2, values: id}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
