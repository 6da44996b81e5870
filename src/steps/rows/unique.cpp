#include "sdk/partitioning.h"
#include "sdk/step.h"
#include "spill/key_table.h"
#include "steps/rows/duplicates.h"
#include "steps/rows/keys.h"
#include "steps/rows/new_fields.h"

namespace decant {
namespace {

struct UniqueOptions {
  std::vector<std::string> by;
  DuplicateOptions duplicates;
};

void declare(UniqueOptions& unique, Options& options) {
  options.texts(unique.by, "by")
      .xml("fields/field#name")
      .role(Role::InputField)
      .help("The keys. By default, all fields.");
  declare_duplicates(unique.duplicates, options);
  // Without it Kettle compares hash codes alone, and so drops rows that are not duplicates.
  options.passes_over("store_values");
}

/// Keys go into a hash table until that has used its part of the budget. The rows after that are
/// sorted by their keys to find the first of each, and then back into their order.
class Unique : public Step {
 public:
  Unique(SchemaPtr fields, Rows keys, KeyEncoder encoder, Duplicates duplicates)
      : fields_(std::move(fields)),
        numbered_(extended(*fields_, {{.name = "row", .type = Type::Integer}})),
        keys_(std::move(keys)),
        encoder_(std::move(encoder)),
        duplicates_(std::move(duplicates)) {}

  void start(StepContext& context) override { share_.emplace(context.memory()); }

  void consume(const Batch& batch, StepContext& context) override {
    const Column keys = encoder_.encode(columns_at(batch, keys_), batch.rows());
    if (postponed_) return postpone(batch, keys);
    Rows firsts;
    const size_t known = table_.size();
    const Rows numbers = table_.insert(keys);
    for (size_t row = 0; row < numbers.size(); ++row) {
      if (numbers[row] == known + firsts.size()) firsts.push_back(row);
    }
    pass(batch, firsts, context);
    // The table doubles as it grows, and the sorts need their part.
    constexpr size_t kHeadroom = 3;
    share_->hold(kHeadroom * table_.bytes());
    if (share_->should_spill()) postponed_.emplace(spill_settings(context));
    share_->hold(table_.bytes());
  }

  void finish(StepContext& context) override {
    if (!postponed_) return;
    Sorter in_order(spill_settings(context));
    KeyBoundaries boundaries;
    postponed_->drain_with_keys([&](const Batch& rows, const Column& keys) {
      put_in_order(rows, boundaries.next(keys), table_.find(keys), in_order);
    });
    const Rows own_fields = indexes_except(*fields_, {});
    in_order.drain_with_keys([&](const Batch& rows, const Column& keys) {
      Rows firsts;
      for (size_t row = 0; row < rows.rows(); ++row) {
        if (keys.text(row).ends_with(kFirst)) firsts.push_back(row);
      }
      pass(rows.selected(fields_, own_fields), firsts, context);
    });
  }

 private:
  // In the second sort, one of these follows a row's number.
  static constexpr std::string_view kFirst = "F";
  static constexpr std::string_view kDuplicate = "D";

  void pass(const Batch& batch, const Rows& firsts, Output& output) const {
    duplicates_.take_others(batch, firsts, output);
    output.emit(firsts.size() == batch.rows() ? batch : batch.take(firsts));
  }

  void postpone(const Batch& batch, const Column& keys) {
    const Rows known = table_.find(keys);
    Rows rows;
    ColumnBuilder numbers(Type::Integer, batch.rows());
    for (size_t row = 0; row < known.size(); ++row) {
      if (known[row] != kNoRow && !duplicates_.are_rejected()) continue;
      rows.push_back(row);
      numbers.append_integer(postponed_rows_++);
    }
    postponed_->add(batch.take(rows).extended(numbered_, std::vector{numbers.finish()}),
                    keys.take(rows));
  }

  static void put_in_order(const Batch& rows, const Rows& starts, const Rows& known,
                           Sorter& sorter) {
    std::vector<bool> is_first(rows.rows());
    for (const size_t row : starts) is_first[row] = known[row] == kNoRow;
    Rows numbers;
    ColumnBuilder marks(Type::Binary, rows.rows());
    for (size_t row = 0; row < rows.rows(); ++row) {
      numbers.push_back(rows.stored().back().integer(row));
      marks.append_text(is_first[row] ? kFirst : kDuplicate);
    }
    sorter.add(rows, numbered_keys(numbers, marks.finish()));
  }

  SchemaPtr fields_;
  SchemaPtr numbered_;
  Rows keys_;
  KeyEncoder encoder_;
  Duplicates duplicates_;
  KeyTable table_;
  std::optional<MemoryShare> share_;
  std::optional<Sorter> postponed_;
  int64_t postponed_rows_ = 0;
};

Bound bind(const UniqueOptions& options, BindContext& context) {
  const SchemaPtr& fields = context.input();
  const Rows keys = indexes_or_all(*fields, options.by);
  Conventions conventions = context.conventions();
  conventions.empty_is_null = false;
  return {fields, std::make_unique<Unique>(
                      fields, keys, exact_key_encoder(fields_at(*fields, keys), conventions),
                      Duplicates(options.duplicates, options.by, "UNRH001", context))};
}

Partitioning partitioning(const UniqueOptions& options, const Scope& /*scope*/) {
  if (options.by.empty()) return Partitioning::single("it names no keys");
  return {Partitioning::Kind::ByKey, options.by};
}

void describe(StepSpec<UniqueOptions>& step) {
  step.name = "unique";
  step.kettle = "UniqueRowsByHashSet";
  step.family = "Rows";
  step.summary = "Keeps the first of the rows with equal keys. The input need not be sorted.";
  step.example = "- unique: email";
  step.implement(declare, bind);
  step.partitioned_by(partitioning);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
