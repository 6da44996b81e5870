#include "copy/repair.h"

#include "copy/table_copy.h"

namespace decant::copy {
namespace {

std::vector<Field> joined(std::vector<Field> fields, const std::vector<Field>& more) {
  fields.insert(fields.end(), more.begin(), more.end());
  return fields;
}

}  // namespace

Repair::Repair(CopyPlan& plan, TableSpec table, const Verdict& verdict, const Schema& source,
               TargetFields target, const CopyContext& context)
    : plan_(plan),
      table_(std::move(table)),
      source_(share(source)),
      target_(std::move(target)),
      stop_(context.stop),
      keys_to_remove_(target_.keys, context.runtime.memory),
      rows_to_write_(joined(source.fields(), target_.carried), context.runtime.memory) {
  table_.cursor.clear();
  table_.keys = verdict.has_key ? verdict.key_columns : std::vector<std::string>();
  // Without a key it can still make the table or add columns.
  table_.mode = verdict.has_key ? Mode::Merge : Mode::Append;
}

std::optional<Error> Repair::obstacle_to(DifferenceKind fault, const KeyGroup& group,
                                         bool key_has_null) const {
  if (table_.keys.empty()) {
    return Error("no_key", "a repair needs a key, and there is no primary key")
        .help("name the columns with --key, or copy the table again with --mode replace");
  }
  if (group.in_source > 1 || key_has_null) {
    return Error("bad_key", "nothing was repaired, since {}",
                 key_has_null ? "a key is NULL" : "the source repeats a key")
        .help("choose another --key, or copy the table again with --mode replace");
  }
  if (fault == DifferenceKind::Repeated && target_.has_others && !table_.columns.empty()) {
    return Error("bad_key",
                 "nothing was repaired, since a repeated key's row would lose the columns that are "
                 "not compared")
        .help("compare all columns");
  }
  return std::nullopt;
}

void Repair::note(DifferenceKind fault, const KeyGroup& group, bool key_has_null) {
  if (!obstacle_) obstacle_ = obstacle_to(fault, group, key_has_null);
  if (obstacle_) return;
  if (group.target && fault != DifferenceKind::Changed) {
    keys_to_remove_.append(*group.target, 0, target_.keys.size());
    keys_to_remove_.end_row();
  }
  if (!group.source) return;
  rows_to_write_.append(*group.source, 0, source_->size());
  if (group.target)
    rows_to_write_.append(*group.target, target_.keys.size(), target_.carried.size());
  rows_to_write_.end_row();
}

void Repair::commit() {
  if (obstacle_) throw Error(*obstacle_);
  const TableCopy copy(plan_, table_, now());
  Load load = copy.load();
  for (const Field& field : target_.carried) load.shape.columns.push_back({field.name, field});
  const SchemaPtr written = load.shape.schema();
  const std::unique_ptr<TableWriter> writer = plan_.target->open(load, stop_);
  // Removals first: a collation or another unique column may take an old and a new row for one.
  keys_to_remove_.for_each([&](const Batch& keys) { writer->remove(keys); });
  rows_to_write_.for_each([&](const Batch& rows) {
    const std::span<const Column> columns = rows.stored();
    const std::span<const Column> own = columns.first(source_->size());
    const Batch source_rows(source_, {own.begin(), own.end()}, rows.rows());
    writer->write(
        copy.with_added_columns(source_rows).extended(written, columns.subspan(own.size())));
  });
  writer->commit("");
}

}  // namespace decant::copy
