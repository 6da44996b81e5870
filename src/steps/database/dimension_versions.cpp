#include "steps/database/dimension_versions.h"

#include <algorithm>
#include <utility>

#include "db/rows/key_lookup.h"
#include "db/rows/row_upsert.h"
#include "values/calendar.h"

namespace decant {
namespace {

using Change = DimensionChange;
using db::KeyTest;

/// The fields that follow the input's in the rows that the statements are given.
enum Extra { kDate, kNow, kFrom, kTo, kEnd, kVersion, kOldVersion, kKey, kYes, kNo, kExtraCount };

Column same_date(Timestamp date, size_t rows) {
  return Column::repeat(Value::of_integer(date.millis(), Type::Date), rows);
}

SchemaPtr with_extras(Schema fields) {
  for (int extra = kDate; extra < kExtraCount; ++extra) {
    const Type otherwise = extra >= kYes ? Type::Boolean : Type::Integer;
    fields.add({"dimension value", extra <= kEnd ? Type::Date : otherwise});
  }
  return share(std::move(fields));
}

class DimensionVersions : public KeyedWriter {
 public:
  DimensionVersions(Turn& turn, const DimensionPlan& plan)
      : KeyedWriter(turn, turn.table(), plan.setting, "DIM001"),
        plan_(plan),
        dated_(plan.dated_fields()),
        fields_(with_extras(*setting_.input)),
        attributes_(columns({})),
        lookup_(database_, table_, match(plan.keys_and_range()), selected(), "", false,
                setting_.conventions),
        change_test_(attributes_, *lookup_.fields(), setting_.conventions,
                     db::ChangeTest::Leader::Field),
        insert_(turn, table_, plan.key, inserted(), *fields_, setting_.conventions),
        close_(database_, table_, closed(),
               match(plan.keys, {.column = plan.version_column, .field = at(kOldVersion)})),
        // Here alone Kettle stamps the row's date, and not the present time.
        overwrite_(database_, table_,
                   columns({{Change::WrittenAt, kDate}, {Change::UpdatedAt, kDate}}),
                   match({}, {.column = plan.key.column, .field = at(kKey)})),
        overwrite_all_(
            database_, table_,
            columns({{Change::WrittenAt, kNow}, {Change::UpdatedAt, kNow}}, Change::OverwriteAll),
            match(plan.keys)) {
    for (const DimensionPlan::Attribute& attribute : plan.attributes) {
      if (takes_a_field(attribute.change)) changes_.push_back(attribute.change);
    }
    add_unknown_row();
  }

 private:
  /// A row's writes, while they are put off.
  struct Write {
    size_t row = 0;
    /// Of the row that was found; 0 for none.
    int64_t version = 0;
    bool is_new = false;
  };
  struct Writes {
    std::vector<Write> inserts;
    std::vector<Write> closes;
    std::vector<Write> overwrites;
    std::vector<Write> overwrites_of_all;
  };

  size_t at(Extra extra) const { return setting_.input->size() + extra; }

  db::KeyMatch match(std::vector<db::Key> keys) const {
    return {table_, std::move(keys), *fields_, setting_.conventions};
  }
  db::KeyMatch match(std::vector<db::Key> keys, db::Key more) const {
    keys.push_back(std::move(more));
    return match(std::move(keys));
  }

  /// The attributes that take a field, from `least` on, and those with one of these stamps.
  db::FieldColumns columns(std::initializer_list<std::pair<Change, Extra>> stamps,
                           Change least = Change::NewVersion) const {
    db::FieldColumns chosen;
    for (const DimensionPlan::Attribute& attribute : plan_.attributes) {
      if (takes_a_field(attribute.change) && attribute.change >= least) {
        chosen.add(table_.column(attribute.column), attribute.field, *fields_);
      }
      for (const auto& [change, extra] : stamps) {
        if (attribute.change == change)
          chosen.add(table_.column(attribute.column), at(extra), *fields_);
      }
    }
    return chosen;
  }

  std::vector<std::string> selected() const {
    std::vector<std::string> all = attributes_.columns();
    all.push_back(table_.column(plan_.key.column));
    all.push_back(table_.column(plan_.version_column));
    return all;
  }

  db::FieldColumns inserted() const {
    db::FieldColumns all =
        columns({{Change::WrittenAt, kNow}, {Change::InsertedAt, kNow}, {Change::IsCurrent, kYes}});
    for (const db::Key& key : plan_.keys) {
      const std::string column = table_.column(key.column);
      if (!all.field_for(column)) all.add(column, key.field, *fields_);
    }
    all.add(table_.column(plan_.version_column), at(kVersion), *fields_);
    all.add(table_.column(plan_.from_column), at(kFrom), *fields_);
    all.add(table_.column(plan_.to_column), at(kTo), *fields_);
    return all;
  }

  db::FieldColumns closed() const {
    db::FieldColumns all =
        columns({{Change::WrittenAt, kNow}, {Change::UpdatedAt, kNow}, {Change::IsCurrent, kNo}},
                Change::WrittenAt);
    all.add(table_.column(plan_.to_column), at(kEnd), *fields_);
    return all;
  }

  /// In milliseconds. MySQL would round a version's start up to the next second, where the row
  /// that made it no longer finds it.
  int64_t date_unit() const {
    const db::ColumnInfo* from = table_.column_info(table_.column(plan_.from_column));
    const bool rounds = database_.address().product == db::Product::MySql && from != nullptr &&
                        from->field.native_type.find('(') == std::string::npos;
    return rounds ? 1000 : 1;
  }

  /// The row that facts point to when a lookup finds nothing.
  void add_unknown_row() {
    const db::Product product = database_.address().product;
    const std::string& table = table_.name().sql;
    const std::string key = table_.column(plan_.key.column);
    const std::string version = table_.column(plan_.version_column);
    const int64_t unknown = plan_.unknown_key(product);
    // On SQLite, Kettle looks for 1 and inserts 0.
    const int64_t stored = product == db::Product::Sqlite ? 0 : unknown;
    const auto reader = database_.query(
        message("SELECT COUNT(*) FROM {} WHERE {} IN ({}, {})", table, key, unknown, stored));
    if (db::first_value(*reader, Type::Integer, setting_.conventions).integer() > 0) return;
    try {
      database_.execute(
          product == db::Product::SqlServer && plan_.key.is_generated_on(product)
              ? message("INSERT INTO {} ({}) VALUES (1)", table, version)
              : message("INSERT INTO {} ({}, {}) VALUES ({}, 1)", table, key, version, stored));
    } catch (Error& error) {
      error.note(message("in the row for unknown keys, which has only {} and {}", key, version))
          .help(message("insert a row with the key {} yourself", stored));
      throw;
    }
  }

  std::string prepare_for_batches() override {
    db::FieldColumns updated = overwrite_.set();
    const db::FieldColumns& more = close_.set();
    for (size_t index = 0; index < more.size(); ++index) {
      updated.add(more.columns()[index], more.indexes()[index], *fields_);
    }
    return prepare_groups(lookup_.match(), *fields_, {&insert_.columns(), updated});
  }

  Applied apply(const Batch& input) override {
    const Column dates = plan_.dates.required_of(input);
    const Batch rows = input.extended(dated_, {&dates, 1});
    const Batch given = attributes_.of(rows);
    std::vector<int64_t> keys(rows.rows());
    Applied done{.counts = {.input = rows.rows()}};
    Writes writes;
    const auto write = [&] { carry_out(std::exchange(writes, {}), rows, keys, done.counts); };
    db::LookAhead ahead(lookup_, rows, groups_of(rows), write);
    for (size_t row = 0; row < rows.rows(); ++row) {
      const db::LookAhead::Found found = ahead.find(row);
      if (found.rows != nullptr) {
        keys[row] = technical_key_at(*found.rows, found.row, changes_.size(), setting_.conventions);
      }
      if (decide(found, given, row, writes)) ahead.will_write(row);
    }
    write();
    ColumnBuilder column(Type::Integer, keys.size());
    for (const int64_t key : keys) column.append_integer(key);
    done.added = column.finish();
    return done;
  }

  /// Whether the row has anything to write.
  bool decide(db::LookAhead::Found found, const Batch& given, size_t row, Writes& writes) const {
    if (found.rows == nullptr) {
      writes.inserts.push_back({.row = row, .is_new = true});
      return true;
    }
    bool differs = false;
    bool makes_version = false;
    bool reaches_all = false;
    for (size_t index = 0; index < changes_.size(); ++index) {
      if (!change_test_.differs_in(index, *found.rows, found.row, given, row)) continue;
      differs = true;
      makes_version |= changes_[index] == Change::NewVersion;
      reaches_all |= changes_[index] == Change::OverwriteAll;
    }
    if (makes_version) {
      const int64_t version =
          technical_key_at(*found.rows, found.row, changes_.size() + 1, setting_.conventions);
      writes.inserts.push_back({row, version});
      writes.closes.push_back({row, version});
    } else if (differs) {
      writes.overwrites.push_back({row});
    }
    if (reaches_all) writes.overwrites_of_all.push_back({row});
    return differs;
  }

  void carry_out(const Writes& writes, const Batch& rows, std::vector<int64_t>& keys,
                 Counts& counts) {
    if (!writes.inserts.empty()) {
      const Column made = insert_.insert(values_for(writes.inserts, rows, keys));
      for (size_t index = 0; index < made.size(); ++index) {
        keys[writes.inserts[index].row] = made.integer(index);
      }
    }
    for (const auto& [statement, some] : {std::pair{&close_, &writes.closes},
                                          {&overwrite_, &writes.overwrites},
                                          {&overwrite_all_, &writes.overwrites_of_all}}) {
      if (!some->empty()) statement->run(values_for(*some, rows, keys));
    }
    counts.output += writes.inserts.size();
    counts.updated += writes.overwrites.size() + writes.overwrites_of_all.size();
  }

  Batch values_for(const std::vector<Write>& writes, const Batch& all_rows,
                   const std::vector<int64_t>& keys) const {
    const Column& dates = all_rows.stored()[at(kDate)];
    Rows chosen;
    ColumnBuilder from(Type::Date);
    ColumnBuilder version(Type::Integer);
    ColumnBuilder old_version(Type::Integer);
    ColumnBuilder key(Type::Integer);
    for (const Write& write : writes) {
      chosen.push_back(write.row);
      const bool from_the_beginning = write.is_new && plan_.start != VersionStart::Now;
      const int64_t date = floor_divide(dates.integer(write.row), date_unit_) * date_unit_;
      from.append_integer(from_the_beginning ? plan_.earliest.millis() : date);
      version.append_integer(write.version + 1);
      old_version.append_integer(write.version);
      key.append_integer(keys[write.row]);
    }
    const Batch rows = all_rows.take(chosen);
    const Column present = same_date(now(), rows.rows());
    Column starts = from.finish();
    Column ends = plan_.start == VersionStart::Now ? present : starts;
    if (plan_.start == VersionStart::Null) {
      starts = ends = Column::nulls(Type::Date, rows.rows());
    } else if (plan_.start == VersionStart::RunStart || plan_.start == VersionStart::Field) {
      starts = plan_.starts.of(rows);
      ends = plan_.ends.of(rows);
    }
    const Column extras[] = {present,
                             starts,
                             same_date(plan_.latest, rows.rows()),
                             ends,
                             version.finish(),
                             old_version.finish(),
                             key.finish(),
                             Column::repeat(Value::of_boolean(true), rows.rows()),
                             Column::repeat(Value::of_boolean(false), rows.rows())};
    return rows.extended(fields_, extras);
  }

  void forget() override { insert_.forget(); }
  std::optional<Type> added_type() const override { return Type::Integer; }
  Batch output_of(const Batch& input, const Column& added) const override {
    return input.converted().extended(plan_.output, {&added, 1});
  }

  DimensionPlan plan_;
  SchemaPtr dated_;
  SchemaPtr fields_;
  /// Those that take a field, and what a difference in each does.
  db::FieldColumns attributes_;
  std::vector<Change> changes_;
  db::KeyLookup lookup_;
  db::ChangeTest change_test_;
  KeyedInserts insert_;
  db::RowChange close_;
  db::RowChange overwrite_;
  db::RowChange overwrite_all_;
  int64_t date_unit_ = date_unit();
};

}  // namespace

RowDates::RowDates(const Schema& input, size_t field, const Conventions& conventions)
    : field_(field), converter_(Converter(input[field], Type::Date, conventions)) {}

Column RowDates::of(const Batch& rows) const {
  return converter_ ? converter_->convert(rows.column(field_)) : same_date(fixed_, rows.rows());
}

Column RowDates::required_of(const Batch& rows) const {
  Column dates = of(rows);
  for (size_t row = 0; row < dates.size(); ++row) {
    if (!dates.is_null(row)) continue;
    throw Error("bad_value", "a row has no date by which to choose its version")
        .field(rows.field(field_).name)
        .help("give such rows a date, or filter them out");
  }
  return dates;
}

SchemaPtr DimensionPlan::dated_fields() const {
  Schema fields = *setting.input;
  fields.add({"date", Type::Date});
  return share(std::move(fields));
}

std::vector<db::Key> DimensionPlan::keys_and_range() const {
  const bool may_be_open = start == VersionStart::Null || start == VersionStart::Field;
  const size_t date = setting.input->size();
  std::vector<db::Key> all = keys;
  all.push_back(
      {from_column, may_be_open ? KeyTest::NullOrLessOrEqual : KeyTest::LessOrEqual, date});
  all.push_back({to_column, KeyTest::Greater, date});
  return all;
}

int64_t DimensionPlan::unknown_key(db::Product product) const {
  const bool counts_from_one = product == db::Product::MySql ||
                               (product == db::Product::Sqlite && setting.conventions.kettle);
  return counts_from_one && key.is_generated_on(product) ? 1 : 0;
}

std::unique_ptr<RowWriter> make_dimension_versions(Turn& turn, const DimensionPlan& plan) {
  return std::make_unique<DimensionVersions>(turn, plan);
}

}  // namespace decant
