#include "sdk/partitioning.h"
#include "steps/rows/keys.h"

namespace decant {
namespace {

struct SortKey {
  std::string name;
  Ordering ordering = {.collator_strength = 2};
  bool presorted = false;
};

struct SortOptions {
  std::vector<SortKey> by;
  bool unique = false;
  Text temp_folder;
};

void declare_key(SortKey& key, Options& options) {
  options.input_field(key.name, "name").required().help("The field.");
  options.flag(key.ordering.descending, "descending")
      .xml("ascending")
      .inverted()
      .help("From the greatest down. NULLs come first going up, and last going down.")
      .injected("SORT_ASCENDING");
  options.flag(key.ordering.ignore_case, "ignore_case")
      .xml("case_sensitive")
      .absent("Y")
      .inverted()
      .help("Capital and small letters are equal.")
      .injected("IGNORE_CASE");
  options.flag(key.ordering.collate, "collate")
      .xml("collator_enabled")
      .help("Orders text as the locale's dictionaries do, not by character code.");
  options.number(key.ordering.collator_strength, "strength")
      .xml("collator_strength")
      .help("With `collate`, what tells texts apart: 0 letters, 1 accents, 2 case, 3 anything.");
  options.flag(key.presorted, "presorted")
      .help("The input is in this field's order already, so rows go on each time it changes.");
}

void declare(SortOptions& sort, Options& options) {
  options.list(sort.by, "by", declare_key)
      .xml("fields/field")
      .required()
      .help("The keys. Rows with equal keys keep their order.");
  options.flag(sort.unique, "unique")
      .xml("unique_rows")
      .help("Of the rows with equal keys, passes only the first.")
      .injected("ONLY_PASS_UNIQUE_ROWS");
  options.text(sort.temp_folder, "temp_folder")
      .xml("directory")
      .help("Where rows go that outgrow `--memory`; $TMPDIR by default.")
      .injected("SORT_DIRECTORY");
  options.passes_over("prefix|sort_size|free_memory|compress|compress_variable");
}

struct Plan {
  SchemaPtr output;
  Rows keys;
  Rows presorted;
  bool unique;
  Text temp_folder;
};

class Sort : public Step {
 public:
  Sort(Plan plan, const BindContext& context)
      : plan_(std::move(plan)),
        encoder_(fields_at(*plan_.output, plan_.keys), context.conventions()),
        changes_(fields_at(*context.input(), plan_.presorted), context.conventions()) {}

  void start(StepContext& context) override {
    sorter_.emplace(spill_settings(context, plan_.temp_folder));
  }

  void consume(const Batch& batch, StepContext& context) override {
    const Batch rows = batch.relabelled(plan_.output);
    const Column keys = encoder_.encode(columns_at(rows, plan_.keys), rows.rows());
    if (plan_.presorted.empty()) return sorter_->add(rows, keys);

    // With its section's number before each key, one sort does all the sections that end here.
    const size_t open_section = section_;
    const Rows sections = number_sections(rows, context.conventions().kettle);
    const Column numbered = numbered_keys(sections, keys);
    size_t ended = 0;
    while (sections[ended] != section_) ++ended;
    sorter_->add(rows.slice(0, ended), numbered.slice(0, ended));
    if (section_ != open_section) finish(context);
    sorter_->add(rows.slice(ended, rows.rows() - ended),
                 numbered.slice(ended, rows.rows() - ended));
  }

  void finish(StepContext& context) override {
    if (!plan_.unique) return sorter_->drain([&](const Batch& rows) { context.emit(rows); });
    KeyBoundaries boundaries;
    sorter_->drain_with_keys([&](const Batch& rows, const Column& keys) {
      context.emit(rows.take(boundaries.next(keys)));
    });
  }

 private:
  /// A section is a stretch of rows that agree in the presorted fields.
  Rows number_sections(const Batch& rows, bool kettle) {
    const auto changes = changes_.next(columns_at(rows, plan_.presorted), rows.rows());
    auto change = changes.begin();
    Rows sections(rows.rows());
    for (size_t row = 0; row < sections.size(); ++row) {
      const bool changed = change != changes.end() && change->row == row;
      if (changed) ++change;
      // Kettle does not look at the row after one that began a section.
      section_just_began_ = changed && !(kettle && section_just_began_);
      if (section_just_began_) ++section_;
      sections[row] = section_;
    }
    return sections;
  }

  Plan plan_;
  KeyEncoder encoder_;
  KeyChanges changes_;
  std::optional<Sorter> sorter_;
  size_t section_ = 0;
  bool section_just_began_ = false;
};

void order_by(const SortKey& key, Field& field) {
  const std::string locale = field.ordering.collator_locale;
  field.ordering = key.ordering;
  field.ordering.collator_locale = locale;
  field.lazy = nullptr;
}

Bound bind(const SortOptions& options, BindContext& context) {
  Plan plan{.unique = options.unique, .temp_folder = options.temp_folder};
  Schema fields = *context.input();
  for (const SortKey& key : options.by) {
    if (key.ordering.collator_strength < 0 || key.ordering.collator_strength > 3) {
      throw Error("bad_option", "a collator's strength is 0, 1, 2 or 3").field(key.name);
    }
    const size_t index = fields.index(key.name);
    Field field = fields[index];
    order_by(key, field);
    fields.replace(index, std::move(field));
    plan.keys.push_back(index);
    if (key.presorted) plan.presorted.push_back(index);
  }
  plan.output = share(std::move(fields));
  return {plan.output, std::make_unique<Sort>(plan, context)};
}

Partitioning partitioning(const SortOptions& options, const Scope& /*scope*/) {
  Partitioning how{Partitioning::Kind::Sorts};
  for (const SortKey& key : options.by) {
    if (key.presorted) return Partitioning::single("it sorts one stretch of rows after another");
    how.keys.push_back(key.name);
  }
  how.as_compared = [&options](Field& key, size_t index) {
    // Of a field that is named twice, the later ordering counts.
    for (const SortKey& each : options.by) {
      if (equals_ignoring_case(each.name, options.by[index].name)) order_by(each, key);
    }
  };
  return how;
}

void describe(StepSpec<SortOptions>& step) {
  step.name = "sort";
  step.kettle = "SortRows";
  step.family = "Rows";
  step.summary = "Sorts rows, on disk where they outgrow memory.";
  step.example = "- sort: [country, {name: amount, descending: true}]";
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
