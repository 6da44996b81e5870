#include "steps/database/table_changes.h"

#include <algorithm>
#include <utility>

#include "db/rows/key_lookup.h"
#include "db/rows/row_statements.h"

namespace decant {
namespace {

db::FieldColumns columns_of(const db::Table& table, const ChangePlan& plan, bool only_updated) {
  db::FieldColumns columns;
  for (const db::UpsertField& field : plan.fields) {
    if (only_updated && !field.update) continue;
    columns.add(table.column(field.column), field.field, *plan.setting.input);
  }
  return columns;
}

class TableChanges : public KeyedWriter {
 public:
  TableChanges(Turn& turn, db::Table table, const ChangePlan& plan)
      : KeyedWriter(turn, std::move(table), plan.setting, plan.error_code),
        plan_(plan),
        match_(table_, plan.keys, *setting_.input, setting_.conventions),
        insert_(database_, table_.name(), columns_of(table_, plan, false)),
        update_(database_, table_, columns_of(table_, plan, true), match_),
        delete_(database_, table_, {}, match_) {
    if (is_blind()) return;
    const db::FieldColumns compared = plan.looks ? update_.set() : db::FieldColumns();
    lookup_.emplace(database_, table_, match_, compared.columns(), "", false, setting_.conventions);
    change_test_.emplace(compared, *lookup_->fields(), setting_.conventions, plan.leader);
  }

 private:
  /// One statement for every row, which the server runs in their order.
  bool is_blind() const { return !plan_.looks && !plan_.change_of; }

  std::string prepare_for_batches() override {
    if (is_blind()) return {};
    // An insert could also meet a unique value that a later row deletes.
    const db::KeyGroups::Writes mixed{&insert_.columns(), insert_.columns()};
    return prepare_groups(match_, *setting_.input,
                          plan_.change_of ? mixed : db::KeyGroups::Writes{nullptr, update_.set()});
  }

  Applied apply(const Batch& rows) override {
    if (!is_blind()) return apply_each(rows);
    const bool deletes = plan_.change == Change::Delete;
    (deletes ? delete_ : update_).run(rows);
    // Kettle counts the rows that it was given, and calls a delete an update.
    return {.added = Column::repeat(Value::of_boolean(true), rows.rows()),
            .counts = {.input = deletes ? 0 : rows.rows(), .updated = rows.rows()}};
  }

  Applied apply_each(const Batch& rows) {
    Applied done;
    Rows inserts;
    Rows updates;
    Rows deletes;
    const auto write = [&] {
      if (!deletes.empty()) delete_.run(rows.take(std::exchange(deletes, {})));
      if (!updates.empty()) update_.run(rows.take(std::exchange(updates, {})));
      if (!inserts.empty()) insert_.run(rows.take(std::exchange(inserts, {})));
    };
    db::LookAhead ahead(*lookup_, rows, groups_of(rows), write);
    const Batch given = update_.set().of(rows);
    ColumnBuilder was_found(Type::Boolean, rows.rows());
    for (size_t row = 0; row < rows.rows(); ++row) {
      Change change = plan_.change_of ? plan_.change_of(rows, row) : plan_.change;
      if (plan_.looks && change != Change::Insert) {
        const auto [stored, place] = ahead.find(row);
        ++done.counts.input;
        was_found.append_boolean(stored != nullptr);
        if (stored == nullptr && !plan_.ignores_missing)
          done.rejections.push_back(missing(rows, row));
        if (stored == nullptr ||
            (change == Change::Update && !change_test_->differs(*stored, place, given, row))) {
          continue;
        }
      }
      if (change == Change::Nothing || (change == Change::Update && given.stored().empty()))
        continue;
      ahead.wait_for_group(row);
      ahead.will_write(row);
      Rows& put_off = change == Change::Update ? updates : deletes;
      (change == Change::Insert ? inserts : put_off).push_back(row);
      ++(change == Change::Insert ? done.counts.output : done.counts.updated);
    }
    write();
    done.added = was_found.finish();
    return done;
  }

  Rejection missing(const Batch& rows, size_t row) const {
    const Batch keys = match_.parameters(rows.slice(row, 1));
    return {.row = row,
            .message = message("table {} has no row with {}", table_.name().sql,
                               describe_keys(keys, 0, setting_.conventions)),
            .field = join(keys.schema()->names(), ", "),
            .code = plan_.error_code,
            .help = "give the step an error hop, or use upsert to insert such rows"};
  }

  void forget() override { insert_.forget_loader(); }

  std::optional<Type> added_type() const override {
    return plan_.tells_found ? std::optional(Type::Boolean) : std::nullopt;
  }

  Batch output_of(const Batch& input, const Column& added) const override {
    return plan_.tells_found ? input.extended(plan_.output, {&added, 1}) : input;
  }

  ChangePlan plan_;
  db::KeyMatch match_;
  db::RowInsert insert_;
  db::RowChange update_;
  db::RowChange delete_;
  std::optional<db::KeyLookup> lookup_;
  std::optional<db::ChangeTest> change_test_;
};

}  // namespace

std::unique_ptr<RowWriter> make_table_changes(Turn& turn, db::Table table, const ChangePlan& plan) {
  return std::make_unique<TableChanges>(turn, std::move(table), plan);
}

std::string describe_keys(const Batch& keys, size_t row, const Conventions& conventions) {
  std::vector<std::string> parts;
  for (size_t index = 0; index < keys.schema()->size(); ++index) {
    const Field& field = keys.field(index);
    if (keys.schema()->find(field.name) != index) continue;
    const Value value = keys.value(row, index);
    const std::string text = TextPrinter(field, conventions).print(value);
    parts.push_back(message("{} = {}", field.name, value.is_null() ? "NULL" : quoted_value(text)));
  }
  return join(parts, ", ");
}

}  // namespace decant
