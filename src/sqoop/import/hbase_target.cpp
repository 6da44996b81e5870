#include "sqoop/import/hbase_target.h"

#include <algorithm>
#include <filesystem>

#include "base/cancellation.h"
#include "base/home.h"
#include "copy/database/row_label.h"
#include "copy/spec_words.h"
#include "db/hbase/changes.h"
#include "engine/surroundings.h"
#include "sdk/hbase_gateway.h"
#include "sqoop/hadoop.h"
#include "sqoop/import/target.h"
#include "state/row_hash.h"

namespace decant::sqoop {
namespace {

using db::hbase::Change;

constexpr std::string_view kLogSource = "mapreduce.HBaseImportJob";

db::Address gateway_of(const CommandLine& line, const Session& session) {
  const graph::Project& project = session.runtime.project;
  const graph::Document none;
  const Surrounded scope(
      {.project = &project, .document = &none, .variables = project.variables.over_environment()});
  return hbase_gateway({.zookeeper = setting(line, "hbase.zookeeper.quorum").value_or("")}, scope);
}

/// It has no siblings, whose positions an import could take for its own.
std::string records_path(const std::string& table) {
  const std::optional<std::string> home = home_folder();
  if (!home) {
    throw Error("no_home", "an incremental import into HBase has no place for its position")
        .help("set DECANT_HOME");
  }
  return message("{}/hbase/{:016x}/table", *home, state::hash_bytes(table));
}

}  // namespace

void check_hbase_flags(const CommandLine& line) {
  if (line.has("hbase-table") != line.has("column-family"))
    throw usage_error("Both --hbase-table and --column-family must be set together.");
  if (line.has("hbase-bulkload")) line.required("hbase-table");
  for (const char* flag : {"as-avrodatafile", "as-parquetfile", "hive-import", "hcatalog-table"})
    line.refuse_together("hbase-table", flag);
  const std::string nulls = line.value("hbase-null-incremental-mode").value_or("delete");
  if (nulls != "delete" && nulls != "ignore")
    throw usage_error("--hbase-null-incremental-mode takes ignore or delete");
  if (line.has("hbase-table") && setting(line, "sqoop.hbase.insert.put.transformer.class")) {
    throw Error("unsupported_option", "sqoop.hbase.insert.put.transformer.class is not supported")
        .help("decant runs no Java classes; the step write_hbase writes other kinds of cells");
  }
}

class HBaseImport::Writer final : public copy::TableWriter {
 public:
  Writer(HBaseImport& target, std::stop_token stop)
      : target_(target),
        stop_(std::move(stop)),
        erases_nulls_(target.erases_nulls_ && (target.key_was_chosen_ || target.has_rows(""))),
        sorted_({target.session_.runtime.memory, target.session_.runtime.batch_rows, stop_}) {
    if (target.options_.validates) expected_rows_ = target.selection_.count_rows(target.source_);
  }

  void write(const Batch& batch) override {
    std::vector<Column> cells;
    for (const RecordColumn& column : target_.columns_) {
      const size_t index = cells.size();
      cells.push_back(
          column.cells(batch.column(index), [&](size_t row, const std::string& problem) {
            return refusal(batch, row, message("column {}: {}", batch.field(index).name, problem));
          }));
    }
    db::hbase::ChangeBuilder changes;
    for (size_t row = 0; row < batch.rows(); ++row) {
      const std::string key = key_of(batch, cells, row);
      add_cells(cells, row, changes);
      changes.end_row(key);
    }
    rows_ += batch.rows();
    sorted_.add(changes.finish());
  }

  void remove(const Batch& /*keys*/) override {
    throw std::logic_error("an import removes no rows");
  }

  void commit(const std::string& position) override {
    check_row_count(expected_rows_, rows_);
    sort();
    for (const std::string& change : target_.changes({})) target_.session_.info(kLogSource, change);
    target_.client_.make_family(target_.table_, target_.family_);
    const std::string unfinished =
        message("Not undone: {} may hold some of the new rows; the next run completes them",
                target_.table_);
    try {
      sorted_.for_each([&](const Batch& changes) {
        db::hbase::send(target_.client_, target_.table_, changes,
                        {.before_calls = [&] { throw_if_stopped(stop_); }});
      });
      if (!target_.increment_) return;
      target_.change_records(
          [&](FolderChange& change) { target_.increment_->stage(position, change); });
    } catch (Error& error) {
      error.note(unfinished);
      throw;
    } catch (const Cancelled&) {
      target_.session_.error(kLogSource, unfinished);
      throw;
    }
  }

 private:
  Error refusal(const Batch& batch, size_t row, const std::string& problem) const {
    const std::string first = copy::key_label({batch.field(0).name}, {batch.column(0)}, row);
    return Error("bad_value", "{}, {}", copy::row_label(static_cast<int64_t>(rows_ + row), first),
                 problem)
        .note("nothing was written");
  }

  std::string key_of(const Batch& batch, const std::vector<Column>& cells, size_t row) const {
    std::string key;
    for (const size_t index : target_.key_columns_) {
      if (cells[index].is_null(row))
        throw refusal(batch, row, "null value for row-key column: " + batch.field(index).name);
      key.append(cells[index].text(row)).push_back('_');
    }
    key.pop_back();
    if (const std::string fault = db::hbase::fault_of_key(key); !fault.empty())
      throw refusal(batch, row, fault);
    return key;
  }

  void add_cells(const std::vector<Column>& cells, size_t row,
                 db::hbase::ChangeBuilder& changes) const {
    const auto is_key = [&](size_t index) {
      return std::ranges::count(target_.key_columns_, index) > 0;
    };
    bool has_value = false;
    for (size_t index = 0; index < cells.size(); ++index)
      has_value |= !is_key(index) && !cells[index].is_null(row);
    // A row without a cell does not exist, and so Sqoop loses it.
    const bool stores_key = target_.stores_key_ || !has_value;
    for (size_t index = 0; index < cells.size(); ++index) {
      if (is_key(index) && !stores_key) continue;
      const bool is_null = cells[index].is_null(row);
      if (is_null && !erases_nulls_) continue;
      changes.add({is_null ? Change::Kind::EraseCell : Change::Kind::Put, target_.family_,
                   target_.selection_.table.columns[index], cells[index].text(row)});
    }
  }

  void sort() {
    uint64_t repeats = 0;
    std::string example;
    // ("x_y", "z") and ("x", "y_z") are joined into one key.
    bool may_be_distinct = false;
    sorted_.sort([&](std::string_view key) {
      const auto parts = std::ssize(target_.key_columns_);
      may_be_distinct |= parts > 1 && std::ranges::count(key, '_') >= parts;
      if (repeats++ == 0) example = db::hbase::shown(key);
    });
    if (repeats == 0) return;
    const std::string problem =
        message("{} would overwrite another with the same row key, such as {}",
                counted(repeats, "row"), quoted_value(example));
    if (may_be_distinct) {
      throw Error("duplicate_key", "{}", problem)
          .note("nothing was written")
          .help("the key's values hold \"_\", which also joins them; make the key in a --query");
    }
    if (target_.key_was_chosen_) return target_.session_.warn(kLogSource, problem);
    throw Error("duplicate_key", "{}", problem)
        .note("nothing was written")
        .help("name all columns of the key with --hbase-row-key A,B");
  }

  HBaseImport& target_;
  std::stop_token stop_;
  bool erases_nulls_;
  db::hbase::SortedChanges sorted_;
  std::optional<uint64_t> expected_rows_;
  uint64_t rows_ = 0;
};

HBaseImport::HBaseImport(const CommandLine& line, ImportOptions options, copy::CopyPlan& plan,
                         const Session& session)
    : options_(std::move(options)),
      source_(*plan.source),
      session_(session),
      client_(gateway_of(line, session), session.stop),
      table_(line.text("hbase-table")),
      family_(line.text("column-family")),
      creates_(line.has("hbase-create-table")),
      erases_nulls_(line.text("hbase-null-incremental-mode") != "ignore"),
      stores_key_(is_set(line, "sqoop.hbase.add.row.key")),
      key_was_chosen_(line.has("hbase-row-key")),
      selection_(options_, source_) {
  const Zone shown_in = zone_of_instants(selection_, source_, session);
  columns_ = record_columns(options_, selection_, source_, shown_in, session);
  choose_key(line);
  plan.tables = {selection_.table};
  if (options_.incremental == Incremental::None) return;
  // A put replaces the row that has its key, so there is nothing to merge.
  options_.merge_key.clear();
  const db::Address& gateway = client_.address();
  folder_.emplace(records_path(
      message("{}:{} {} {}", gateway.host, gateway.port, client_.full_name(table_), family_)));
  increment_.emplace(options_, *folder_, plan, selection_.shape, selection_.check_column, shown_in);
}

void HBaseImport::choose_key(const CommandLine& line) {
  Words names = copy::names_in(line.value("hbase-row-key").value_or(options_.split_by));
  if (names.empty() && options_.query.empty()) {
    const Words primary_key = source_.describe({.name = selection_.table.name}).primary_key;
    if (!primary_key.empty()) names = {primary_key.front()};
  }
  if (names.empty()) {
    throw usage_error("Could not determine the row-key column")
        .help("name it with --hbase-row-key");
  }
  for (const std::string& name : names)
    key_columns_.push_back(selection_.written_column(name, "--hbase-row-key"));
}

void HBaseImport::hold() {
  if (!folder_) return;
  folder_->hold(session_);
  // An Increment asks its folder whether the rows that were delivered are still there.
  const std::string sign = folder_->path() + "/has_rows";
  if (!has_rows("")) {
    std::filesystem::remove(sign);
  } else {
    std::filesystem::create_directories(sign);
  }
}

bool HBaseImport::has_rows(const std::string& /*table*/) {
  return client_.families(table_) && client_.first_row(table_);
}

state::StoredPosition HBaseImport::position(const std::string& /*table*/, const std::string& key) {
  return increment_.value().position(key);
}

void HBaseImport::change_records(const std::function<void(FolderChange&)>& stage) {
  const std::unique_ptr<PartFormat> unused = part_format(options_.files, {});
  FolderChange change(folder_.value(), *unused, options_.base_name, true);
  stage(change);
  change.publish(session_.stop);
}

void HBaseImport::move_position(const std::string& /*table*/, const state::StoredPosition& /*read*/,
                                const std::string& text) {
  folder_.value().hold(session_);
  change_records([&](FolderChange& change) { increment_.value().stage_move(text, change); });
}

Words HBaseImport::changes(const copy::Load& /*load*/) {
  const auto families = client_.families(table_);
  if (families && std::ranges::count(*families, family_) > 0) return {};
  const std::string missing =
      families ? message("column family {} in table {}", family_, table_) : "HBase table " + table_;
  if (creates_) return {"Creating missing " + missing};
  throw Error("unknown_table", "Could not find {}", missing).help("give --hbase-create-table");
}

std::unique_ptr<copy::TableWriter> HBaseImport::open(const copy::Load& load, std::stop_token stop) {
  check_unchanged(load, selection_);
  return std::make_unique<Writer>(*this, std::move(stop));
}

std::unique_ptr<copy::Source> HBaseImport::as_source() {
  throw Error("unsupported_option",
              "the cells of a Sqoop import cannot be compared with their source");
}

}  // namespace decant::sqoop
