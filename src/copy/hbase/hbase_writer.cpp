#include "copy/hbase/hbase_writer.h"

#include <algorithm>

#include "base/cancellation.h"
#include "copy/database/catalog.h"
#include "copy/database/row_label.h"
#include "copy/files/column_types.h"
#include "copy/hbase/cell_text.h"
#include "db/hbase/changes.h"
#include "files/charset.h"

namespace decant::copy {
namespace {

using db::hbase::Cell;
using db::hbase::Change;
using db::hbase::Row;
using db::hbase::shown;
using Unfinished = TableRecord::Unfinished;

constexpr const char* kUsualFamily = "d";
constexpr size_t kKeysInACall = 500;

void check_keys(const Load& load) {
  if (load.keys.empty()) {
    throw Error("no_key", "HBase needs a row key, and there is no primary key")
        .help("name columns whose values are unique with --key");
  }
  if (load.position && load.mode == Mode::Append && load.keys != load.shape.primary_key) {
    throw Error("unsupported_option",
                "an incremental --mode append into HBase needs the primary key as its row key")
        .help("use --mode merge");
  }
}

/// A shape by which the old cells and the new ones can both be read.
TableShape widened(const TableShape& old, const Load& load) {
  const std::vector<std::string> names = names_of(load.shape.columns);
  if (places_among(old.primary_key, names) != places_among(load.keys, names)) {
    throw Error("bad_key", "the row keys of {} are made of {}, and not of {}", load.table,
                join(old.primary_key, ", "), join(load.keys, ", "))
        .help("give the same --key, or --mode replace");
  }
  TableShape shape = joined(old, load.shape);
  for (const TableShape* side : {&old, &load.shape}) {
    const std::vector<size_t> places = required_places(names_of(side->columns), shape);
    for (size_t index = 0; index < places.size(); ++index) {
      const Field& from = side->columns[index].field;
      const Field& to = shape.columns[places[index]].field;
      if (from.type == to.type || (from.type == Type::Integer && to.type == Type::BigNumber))
        continue;
      throw Error("column_changed", "column \"{}\" is {} in some rows and {} in others", to.name,
                  to.native_type, from.native_type)
          .help("replace the table, or copy these rows to another");
    }
  }
  shape.primary_key = old.primary_key;
  return shape;
}

class HBaseWriter final : public TableWriter {
 public:
  HBaseWriter(const db::Address& address, Load load, const EndpointSettings& settings,
              std::stop_token stop)
      : load_(std::move(load)),
        log_(settings.log),
        stop_(std::move(stop)),
        client_(address, stop_),
        design_(client_, load_, TableRecord(client_, load_.table)),
        qualifiers_(qualifiers_in(design_.layout)),
        key_places_(required_places(load_.keys, load_.shape)),
        sorted_({*settings.memory, settings.batch_rows, stop_}) {}

  void write(const Batch& batch) override {
    const Batch values = batch.converted();
    std::vector<Column> keys;
    keys.reserve(key_places_.size());
    for (const size_t place : key_places_) keys.push_back(values.column(place));
    const std::string& family = design_.layout.family;
    db::hbase::ChangeBuilder changes;
    Bytes text;
    for (size_t row = 0; row < values.rows(); ++row, ++rows_) {
      for (size_t index = 0; index < qualifiers_.size(); ++index) {
        const Column& column = values.stored()[index];
        if (column.is_null(row)) {
          if (erases_nulls()) changes.add({Change::Kind::EraseCell, family, qualifiers_[index]});
          continue;
        }
        text.clear();
        print_cell(column, row, text);
        if (column.type() == Type::String && !files::is_utf8(text.view()))
          throw refusal(keys, row, "the text is not UTF-8").field(qualifiers_[index]);
        changes.add({Change::Kind::Put, family, qualifiers_[index], text.view()});
      }
      changes.end_row(checked_key(keys, row));
    }
    sorted_.add(changes.finish());
  }

  void remove(const Batch& keys) override {
    const Batch values = keys.converted();
    db::hbase::ChangeBuilder changes;
    for (size_t row = 0; row < values.rows(); ++row) {
      changes.add({Change::Kind::EraseRow});
      changes.end_row(checked_key(values.stored(), row));
    }
    sorted_.add(changes.finish());
  }

  void commit(const std::string& position) override {
    TableLease::check_size(position);
    sorted_.sort([&](std::string_view key) {
      throw Error("duplicate_key", "two rows have the row key \"{}\", which is made of {}",
                  shown(key), join(load_.keys, ", "))
          .note("nothing was written")
          .help("name columns whose values are unique with --key");
    });
    lease_.emplace(client_, load_.table, log_, stop_);
    const Unfinished unfinished = look_again();
    client_.make_family(load_.table, design_.layout.family);
    if (load_.mode == Mode::Replace) lease_->forget_positions();
    lease_->begin(design_.layout, unfinished);
    try {
      send_all();
      lease_->finish(load_.position, position);
    } catch (Error& error) {
      error.note(unfinished_note());
      throw;
    } catch (const Cancelled&) {
      log_.write(LogLevel::Error, unfinished_note());
      throw;
    }
    lease_.reset();
  }

 private:
  /// A replace clears all old cells by itself, and an append meets none.
  bool erases_nulls() const {
    return design_.has_rows && (load_.mode == Mode::Merge || load_.position);
  }

  std::vector<std::string> qualifiers_in(const HBaseLayout& layout) const {
    std::vector<std::string> names;
    for (const size_t place : required_places(names_of(load_.shape.columns), layout.shape))
      names.push_back(layout.shape.columns[place].name);
    return names;
  }

  std::string unfinished_note() const {
    return message("Not undone: {} may hold some of the new rows; {} completes them", load_.table,
                   load_.position || load_.mode != Mode::Append ? "the next run" : "--mode merge");
  }

  Error refusal(const std::vector<Column>& keys, size_t row, const std::string& problem) const {
    return Error("bad_value", "{}: {}", row_label(rows_, key_label(load_.keys, keys, row)), problem)
        .note("nothing was written");
  }

  std::string checked_key(const std::vector<Column>& keys, size_t row) const {
    if (std::ranges::any_of(keys, [&](const Column& key) { return key.is_null(row); }))
      throw refusal(keys, row, "a row key cannot be made of NULL").help("choose another --key");
    std::string key = row_key(keys, row);
    if (const std::string fault = db::hbase::fault_of_key(key); !fault.empty())
      throw refusal(keys, row, fault);
    return key;
  }

  /// Checks the load against the table as it is, now that no other run writes it.
  Unfinished look_again() {
    const TableRecord record(client_, load_.table);
    if (load_.position) check_unmoved(record, *load_.position);
    HBaseDesign design(client_, load_, record);
    if (load_.must_be_empty && design.has_rows)
      throw Error("target_not_empty", "the target {} holds rows already", load_.table);
    if (design.has_rows != design_.has_rows || design.layout.family != design_.layout.family ||
        qualifiers_in(design.layout) != qualifiers_) {
      throw Error("concurrent_run", "another run has changed {} meanwhile", load_.table);
    }
    design_ = std::move(design);
    if (!design_.has_rows) return Unfinished::IntoEmpty;
    const bool resumes = load_.position && record.unfinished() != Unfinished::No;
    if (load_.mode == Mode::Append && !resumes)
      sorted_.for_each([&](const Batch& changes) { refuse_present_keys(changes); });
    return resumes ? record.unfinished() : Unfinished::IntoRows;
  }

  void keep_going() {
    throw_if_stopped(stop_);
    lease_->renew();
  }

  void refuse_present_keys(const Batch& changes) {
    for (size_t row = 0; row < changes.rows();) {
      std::vector<std::string> keys;
      for (; row < changes.rows() && keys.size() < kKeysInACall; ++row)
        keys.emplace_back(db::hbase::key_at(changes, row));
      keep_going();
      for (const Row& found : client_.get(load_.table, keys)) {
        if (found.cells.empty()) continue;
        throw Error("duplicate_key", "{} has the row \"{}\" already", load_.table, shown(found.key))
            .note("nothing was written")
            .help("--mode merge replaces such rows");
      }
    }
  }

  void send(const Batch& changes) {
    db::hbase::send(client_, load_.table, changes, {.before_calls = [this] { keep_going(); }});
  }

  void send_all() {
    const bool replaces = load_.mode == Mode::Replace && design_.has_rows;
    std::string start;
    sorted_.for_each([&](const Batch& changes) {
      send(changes);
      const std::string stop = std::string(db::hbase::key_at(changes, changes.rows() - 1)) + '\0';
      if (replaces) erase_others(changes, {start, stop});
      start = stop;
    });
    if (replaces) erase_others(Batch(), {start});
  }

  /// Erases all in a range that these changes did not write. So the table is never empty, and
  /// keeps its regions and settings.
  void erase_others(const Batch& written, db::hbase::Scan range) {
    range.without_values = true;
    size_t next = 0;
    client_.scan(load_.table, range, [&](const std::vector<Row>& rows) {
      db::hbase::ChangeBuilder erasures;
      for (const Row& row : rows) {
        while (next < written.rows() && db::hbase::key_at(written, next) < row.key) ++next;
        if (next < written.rows() && db::hbase::key_at(written, next) == row.key) {
          erase_other_cells(row, db::hbase::changes_at(written, next), erasures);
        } else {
          erasures.add({Change::Kind::EraseRow});
        }
        erasures.end_row(row.key);
      }
      keep_going();
      send(erasures.finish());
    });
  }

  static void erase_other_cells(const Row& row, const std::vector<Change>& written,
                                db::hbase::ChangeBuilder& erasures) {
    std::vector<bool> is_written(row.cells.size());
    for (const Change& change : written) {
      if (const Cell* cell = row.find(change.family, change.qualifier))
        is_written[cell - row.cells.data()] = true;
    }
    for (size_t index = 0; index < row.cells.size(); ++index) {
      const Cell& cell = row.cells[index];
      if (!is_written[index]) erasures.add({Change::Kind::EraseCell, cell.family, cell.qualifier});
    }
  }

  Load load_;
  Log log_;
  std::stop_token stop_;
  db::hbase::Client client_;
  HBaseDesign design_;
  /// For each of the load's columns.
  std::vector<std::string> qualifiers_;
  std::vector<size_t> key_places_;
  db::hbase::SortedChanges sorted_;
  std::optional<TableLease> lease_;
  int64_t rows_ = 0;
};

}  // namespace

HBaseDesign::HBaseDesign(db::hbase::Client& client, const Load& load, const TableRecord& record)
    : layout{kUsualFamily, load.shape} {
  check_keys(load);
  layout.shape.primary_key = load.keys;
  const auto families = client.families(load.table);
  if (!families) {
    changes = {message("create the table {} with the family {}", load.table, layout.family)};
    return;
  }
  if (std::ranges::count(*families, layout.family) == 0) layout.family = families->at(0);
  const std::optional<Row> first = client.first_row(load.table);
  has_rows = first.has_value();
  if (!has_rows || load.mode == Mode::Replace) return;
  const std::optional<HBaseLayout> old = record.layout();
  if (!old || !old->fits(*first)) {
    throw Error("target_not_empty", "{} holds rows that `decant copy` did not write", load.table)
        .help("use --mode replace, or add to it with the step write_hbase or `decant sqoop`");
  }
  layout = {old->family, widened(old->shape, load)};
}

void check_unmoved(const TableRecord& record, const state::StoredPosition& read) {
  const state::StoredPosition now = record.position(read.key);
  if (now.revision != read.revision || now.text != read.text)
    throw Error("concurrent_run", "another run has moved the position meanwhile");
}

std::unique_ptr<TableWriter> hbase_writer(const db::Address& address, const Load& load,
                                          const EndpointSettings& settings, std::stop_token stop) {
  return std::make_unique<HBaseWriter>(address, load, settings, std::move(stop));
}

}  // namespace decant::copy
