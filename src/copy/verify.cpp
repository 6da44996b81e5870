#include "copy/verify.h"

#include <algorithm>
#include <numeric>

#include "base/cancellation.h"
#include "copy/next_append.h"
#include "copy/repair.h"
#include "copy/verify_rows.h"

namespace decant::copy {
namespace {

using Walk = SortedRows::Walk;

/// The column of exactly that name, or else one in another letter case.
std::optional<size_t> find_column(const Schema& fields, const std::string& name) {
  const auto exact = std::ranges::find(fields, name, &Field::name);
  return exact != fields.end() ? std::optional<size_t>(exact - fields.begin()) : fields.find(name);
}

class TableVerification {
 public:
  TableVerification(CopyPlan& plan, const TableSpec& table, const CopyContext& context,
                    const VerifyOptions& options, Verdict& verdict)
      : plan_(plan),
        table_(table),
        context_(context),
        options_(options),
        verdict_(verdict),
        spill_{context.runtime.memory, context.runtime.batch_rows, context.stop},
        shape_(plan.source->describe(table)),
        fields_(shape_.schema()) {
    choose_key();
    if (options.repair) next_append_ = next_append(plan, table, shape_);
  }

  void run() {
    // The target first, so that a row which a run delivers meanwhile does not seem deleted.
    std::optional<SortedRows> target;
    target.emplace(read_target(verdict_.found));
    const SortedRows source = read_source();
    Repair repair(plan_, table_, verdict_, *fields_, target_fields_, context_);
    compare(source, *target, verdict_.found, options_.repair ? &repair : nullptr);
    verdict_.agrees = is_whole(verdict_.found);
    if (verdict_.agrees || !options_.repair) return;

    target.reset();
    repair.commit();
    verdict_.repaired = true;
    Comparison after;
    compare(source, read_target(after), after, nullptr);
    verdict_.agrees = is_whole(after);
    if (verdict_.agrees) return;
    throw Error("still_differs", "after the repair there are still {}",
                counted(after.differences() - after.due, "difference"))
        .help(
            "verify again to list them: something else writes to the target, or it changes the "
            "values that it is given");
  }

 private:
  bool is_whole(const Comparison& comparison) const {
    return !comparison.lacks_table && comparison.lacked_columns.empty() &&
           comparison.differences() == (options_.repair ? comparison.due : 0);
  }

  void choose_key() {
    std::vector<std::string> names = options_.keys.empty() ? table_.keys : options_.keys;
    if (names.empty()) names = shape_.primary_key;
    verdict_.has_key = !names.empty();
    for (const std::string& name : verdict_.has_key ? names : fields_->names()) {
      const std::optional<size_t> index = find_column(*fields_, name);
      if (!index) {
        throw Error("unknown_column", "the key \"{}\" is not among the compared columns", name)
            .help(did_you_mean(name, fields_->names()));
      }
      keys_.push_back(*index);
      verdict_.key_columns.push_back((*fields_)[*index].name);
    }
  }

  /// Each of the source's columns that the target has, in the source's order.
  std::optional<TableSpec> target_columns(Source& target, Comparison& comparison) {
    TableSpec table{.name = table_.target};
    SchemaPtr fields;
    try {
      fields = target.describe(table).schema();
    } catch (const Error&) {
      if (plan_.target->has_rows(table.name)) throw;
      comparison.lacks_table = true;
      return std::nullopt;
    }
    for (const Field& field : *fields_) {
      const std::optional<size_t> index = find_column(*fields, field.name);
      if (index) table.columns.push_back((*fields)[*index].name);
      if (index) continue;
      if (verdict_.has_key && std::ranges::count(verdict_.key_columns, field.name) > 0) {
        throw Error("unknown_column", "the target has no column \"{}\", which is part of the key",
                    field.name);
      }
      comparison.lacked_columns.push_back(field.name);
    }
    target_fields_ = {};
    for (const Field& field : *fields) {
      const auto is_it = [&](const AddedColumn& added) {
        return equals_ignoring_case(added.name, field.name);
      };
      if (std::ranges::count(table.columns, field.name) > 0 ||
          std::ranges::any_of(plan_.spec.added, is_it))
        continue;
      target_fields_.has_others = true;
      if (!options_.repair || !verdict_.has_key || target.address() != nullptr) continue;
      target_fields_.carried.push_back(field);
      table.columns.push_back(field.name);
    }
    return table;
  }

  SortedRows read_target(Comparison& comparison) {
    const std::unique_ptr<Source> target = plan_.target->as_source();
    const std::optional<TableSpec> table = target_columns(*target, comparison);
    const TableShape shape = table ? target->describe(*table) : TableShape();
    const SchemaPtr fields = shape.schema();
    // The source's rows are read once, so its forms stay as the first look at the target made them.
    const bool is_first_look = forms_.empty();
    std::vector<ComparedColumn> columns;
    for (size_t i = 0; i < fields_->size(); ++i) {
      const Field& field = (*fields_)[i];
      const std::optional<size_t> index = find_column(*fields, field.name);
      if (is_first_look) forms_.emplace_back(field, index ? (*fields)[*index] : field);
      columns.push_back({index, forms_[i]});
    }
    target_keys_.clear();
    std::vector<size_t> kept;
    for (const size_t key : keys_) {
      target_keys_.push_back(columns[key].index ? kept.size() : kNoRow);
      if (columns[key].index) kept.push_back(*columns[key].index);
    }
    for (const size_t index : kept) target_fields_.keys.push_back((*fields)[index]);
    for (const Field& field : target_fields_.carried)
      kept.push_back(find_column(*fields, field.name).value());
    return sorted(table ? target->parts(*table, shape, 1) : std::vector<Part>(), columns, kept);
  }

  std::vector<ComparedColumn> source_columns() const {
    std::vector<ComparedColumn> columns;
    columns.reserve(forms_.size());
    for (const CanonicalForm& form : forms_) columns.push_back({columns.size(), form});
    return columns;
  }

  SortedRows read_source() {
    std::vector<size_t> kept(options_.repair ? fields_->size() : keys_.size());
    std::iota(kept.begin(), kept.end(), 0);
    source_keys_ = options_.repair ? keys_ : kept;
    return sorted(plan_.source->parts(table_, shape_, 1), source_columns(),
                  options_.repair ? kept : keys_);
  }

  SortedRows sorted(const std::vector<Part>& parts, const std::vector<ComparedColumn>& columns,
                    const std::vector<size_t>& kept) const {
    std::vector<ComparedColumn> keys;
    keys.reserve(keys_.size());
    for (const size_t key : keys_) keys.push_back(columns[key]);
    return {parts, keys, verdict_.has_key ? columns : std::vector<ComparedColumn>(), kept, spill_};
  }

  void compare(const SortedRows& source_rows, const SortedRows& target_rows, Comparison& comparison,
               Repair* repair) {
    comparison.source_rows = source_rows.size();
    comparison.target_rows = target_rows.size();
    std::array<uint64_t, 4> listed{};
    Walk source(source_rows);
    Walk target(target_rows);
    std::optional<Walk> due;
    while (!source.at_end() || !target.at_end()) {
      throw_if_stopped(context_.stop);
      KeyGroup group;
      if (!source.at_end() && (target.at_end() || source.key() <= target.key()))
        group.source = source;
      if (!target.at_end() && (source.at_end() || target.key() <= source.key()))
        group.target = target;
      if (group.source) group.in_source = source.pass(group.source->key());
      if (group.target) group.in_target = target.pass(group.target->key());
      const std::optional<DifferenceKind> fault = fault_of(group);
      if (!fault) continue;

      const auto kind = static_cast<size_t>(*fault);
      const uint64_t count = verdict_.has_key ? 1
                                              : std::max(group.in_source, group.in_target) -
                                                    std::min(group.in_source, group.in_target);
      comparison.counts[kind] += count;
      if (listed[kind]++ < options_.limit) comparison.listed.push_back(difference(*fault, group));
      const bool may_be_due = options_.repair && *fault != DifferenceKind::Extra &&
                              (!verdict_.has_key || group.in_source == 1);
      if (may_be_due && !due_rows_) due_rows_.emplace(sorted({next_append_}, source_columns(), {}));
      if (may_be_due && !due) due.emplace(*due_rows_);
      if (may_be_due && due->pass(group.source->key()) >= count) {
        comparison.due += count;
      } else if (repair != nullptr) {
        repair->note(*fault, group, std::ranges::any_of(key_of(group), &Value::is_null));
      }
    }
  }

  std::optional<DifferenceKind> fault_of(const KeyGroup& group) const {
    if (verdict_.has_key && group.in_source > 0 && std::max(group.in_source, group.in_target) > 1)
      return DifferenceKind::Repeated;
    if (group.in_source != group.in_target)
      return group.in_source > group.in_target ? DifferenceKind::Missing : DifferenceKind::Extra;
    if (group.source->values() != group.target->values()) return DifferenceKind::Changed;
    return std::nullopt;
  }

  std::vector<Value> key_of(const KeyGroup& group) const {
    const Walk& walk = group.source ? *group.source : *group.target;
    std::vector<Value> key;
    for (const size_t index : group.source ? source_keys_ : target_keys_) {
      key.push_back(index == kNoRow ? Value() : walk.batch().value(walk.row(), index));
    }
    return key;
  }

  Difference difference(DifferenceKind fault, const KeyGroup& group) const {
    Difference difference{fault, key_of(group), {}, group.in_source, group.in_target};
    if (fault != DifferenceKind::Changed) return difference;
    for (const size_t column : differing_columns(group.source->values(), group.target->values())) {
      difference.columns.push_back((*fields_)[column].name);
    }
    return difference;
  }

  CopyPlan& plan_;
  const TableSpec& table_;
  const CopyContext& context_;
  const VerifyOptions& options_;
  Verdict& verdict_;
  SpillSettings spill_;
  TableShape shape_;
  SchemaPtr fields_;
  /// Where the key's columns are among the source's fields, and among what each side's rows keep.
  std::vector<size_t> keys_;
  std::vector<size_t> source_keys_;
  std::vector<size_t> target_keys_;
  TargetFields target_fields_;
  std::vector<CanonicalForm> forms_;
  Part next_append_;
  /// Its keys, once a repair has asked for them.
  std::optional<SortedRows> due_rows_;
};

Verdict verify_table(CopyPlan& plan, const TableSpec& table, const CopyContext& context,
                     const VerifyOptions& options) {
  Verdict verdict{.table = table.name, .target = table.target};
  try {
    TableVerification(plan, table, context, options, verdict).run();
  } catch (const std::exception&) {
    verdict.error = current_error().at({"table " + table.name}).diagnostic();
  }
  return verdict;
}

}  // namespace

std::vector<Verdict> verify(CopyPlan& plan, const CopyContext& context,
                            const VerifyOptions& options) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(plan.tables.size());
  for (const TableSpec& table : plan.tables)
    verdicts.push_back(verify_table(plan, table, context, options));

  // A foreign key may have refused what it allows now that another table is mended.
  for (bool may_succeed = std::ranges::any_of(verdicts, &Verdict::repaired);
       std::exchange(may_succeed, false);) {
    for (size_t i = 0; i < verdicts.size(); ++i) {
      const std::optional<Diagnostic>& error = verdicts[i].error;
      if (!error || error->code != "row_refused" || verdicts[i].repaired) continue;
      verdicts[i] = verify_table(plan, plan.tables[i], context, options);
      may_succeed |= verdicts[i].repaired;
    }
  }
  return verdicts;
}

}  // namespace decant::copy
