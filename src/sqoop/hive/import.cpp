#include <algorithm>

#include "copy/database/catalog.h"
#include "engine/run.h"
#include "sqoop/hive/column.h"
#include "sqoop/hive/table.h"
#include "sqoop/hive/transfer.h"
#include "sqoop/import/target.h"

namespace decant::sqoop {
namespace {

using db::hive::TableLayout;

constexpr std::string_view kLogSource = "hive.HiveImport";

/// Without its file system, and without a final slash.
std::string bare_path(std::string path) {
  const size_t host = path.find("://");
  const size_t start = host != std::string::npos ? host + 3 : path.starts_with("file:") ? 5 : 0;
  if (start > 0) path.erase(0, path.find('/', start));
  return path.substr(0, path.find_last_not_of('/') + 1);
}

/// What an import is made of.
struct HiveImport {
  CommandLine line;
  ImportOptions options;
  copy::Source& source;
  Session session;
  Selection selection;
  HiveTable table;
  uint64_t& bytes;
};

class HiveWriter final : public copy::TableWriter {
 public:
  explicit HiveWriter(HiveImport& import) : import_(import), hive_(import.table.connection()) {
    const TableLayout table = import.table.layout();
    const db::hive::Partition partition = import.table.partition(table);
    const bool overwrites = import.table.options().overwrites || replaces_own_folder(table);
    route_columns(table, partition.size());
    if (import.options.validates) expected_rows_ = import.selection.count_rows(import.source);

    db::LoadOptions load{.table = table.name};
    std::vector<Field> fields;
    for (const auto& [index, column] : routes_) {
      fields.push_back(column.field());
      load.columns.push_back(hive_.dialect().quote(fields.back().name));
    }
    fields_ = share(Schema(std::move(fields)));
    hive_.begin();
    hive_.choose_partition(table.name, partition);
    if (overwrites) hive_.truncate(table.name);
    loader_ = hive_.load(load, fields_);
  }

  void write(const Batch& batch) override {
    std::vector<Column> columns;
    for (const Route& route : routes_) {
      const files::Refusal refuse = [&](size_t row, const std::string& problem) {
        return Error("bad_value", "{}, column {}: {}",
                     label_of(import_.selection, batch, rows_, row), batch.field(route.index).name,
                     problem);
      };
      columns.push_back(route.column.stored(batch.column(route.index), refuse));
    }
    loader_->write(Batch(fields_, std::move(columns), batch.rows()));
    rows_ += batch.rows();
    import_.bytes += batch.bytes();
  }

  void remove(const Batch& /*keys*/) override {
    throw std::logic_error("an import removes no rows");
  }

  void commit(const std::string& /*position*/) override {
    check_row_count(expected_rows_, rows_);
    import_.session.info(kLogSource, "Loading uploaded data into Hive");
    hive_.commit();
    import_.table.keep();
  }

 private:
  struct Route {
    size_t index;
    HiveColumn column;
  };

  /// Sqoop's files pass through the target folder. Where that is the table's own, to delete it is
  /// to overwrite the table.
  bool replaces_own_folder(const TableLayout& table) const {
    const CommandLine& line = import_.line;
    if (!line.has("target-dir") && !line.has("warehouse-dir")) return false;
    const std::string folder = bare_path(
        line.value("target-dir")
            .value_or(bare_path(line.text("warehouse-dir")) + "/" + import_.options.table));
    std::string own = bare_path(table.fact("Location"));
    Words conditions{"TRUE"};
    for (const auto& [key, value] : import_.table.options().partition) {
      if (folder == own) {
        throw usage_error("the target folder is that of the table, with all its partitions")
            .help("leave it out: decant needs none for Hive");
      }
      own += message("/{}={}", to_lower(key), value);
      conditions.push_back(hive_.dialect().quote(key) + " = " + hive_.literal(value));
    }
    if (folder != own) return false;
    if (import_.options.deletes_target) return true;
    if (!copy::has_any(hive_, table.name.sql + " WHERE " + join(conditions, " AND "))) return false;
    throw Error("target_exists", "Output directory {} already exists", folder)
        .help(
            "give --delete-target-dir to replace the table's rows, or another folder to add some");
  }

  /// Sqoop's text files fill a table's columns in their order, and the others by name.
  std::optional<size_t> column_for(size_t index, const TableLayout& table) const {
    const std::string& name = import_.selection.shape.columns[index].name;
    Words names;
    for (const db::ColumnType& column : table.columns) names.push_back(column.name);
    std::optional<size_t> named = copy::find_name(names, name);
    if (!named) named = copy::find_name(names, avro_name(name));
    if (!is_text_import() || index >= table.stored_columns()) {
      return is_text_import() && named < table.stored_columns() ? std::nullopt : named;
    }
    if (named && named != index) {
      import_.session.warn(
          kLogSource, message("Columns go by their order, so {} fills {}", name, names[index]));
    }
    return index;
  }

  bool is_text_import() const {
    return !import_.table.options().by_hcatalog && import_.options.files.kind == FileKind::Text;
  }

  void route_columns(const TableLayout& table, size_t fixed_keys) {
    const Selection& selection = import_.selection;
    const Zone zone(import_.session.runtime.project.zone);
    const Zone shown_in = zone_of_instants(selection, import_.source, import_.session);
    for (size_t index = 0; index < selection.written; ++index) {
      const db::ColumnInfo& from = selection.shape.columns[index];
      const std::optional<size_t> to = column_for(index, table);
      if (!to) {
        throw Error("unknown_column", "table {} has no column for {}", table.name.sql, from.name)
            .help("add it with ALTER TABLE, or leave it out with --columns");
      }
      if (*to >= table.stored_columns() && *to < table.stored_columns() + fixed_keys) continue;
      routes_.push_back({index, HiveColumn(from, *import_.source.address(), import_.options,
                                           table.columns[*to], zone, shown_in)});
      if (is_text_import()) apply_null_marker(routes_.back().column, table);
    }
  }

  /// A marker that the user chose, and that Hive does not take for NULL, is a value.
  void apply_null_marker(HiveColumn& column, const TableLayout& table) const {
    const TextFormat& format = import_.options.files.text;
    const std::string& marker = column.is_string() ? format.null_string : format.null_non_string;
    if (import_.line.has(column.is_string() ? "null-string" : "null-non-string") &&
        marker != "\\N" && marker != table.text().value_or(db::hive::TextLayout()).null) {
      column.replace_nulls(marker);
    }
  }

  HiveImport& import_;
  db::hive::Connection& hive_;
  std::vector<Route> routes_;
  SchemaPtr fields_;
  std::unique_ptr<db::Loader> loader_;
  std::optional<uint64_t> expected_rows_;
  uint64_t rows_ = 0;
};

class HiveTarget final : public copy::Target {
 public:
  HiveTarget(const CommandLine& line, const ImportOptions& options, copy::CopyPlan& plan,
             const Session& session, uint64_t& bytes)
      : import_{line,
                options,
                *plan.source,
                session,
                Selection(options, *plan.source),
                HiveTable(line, HiveOptions::of(line, options.table), session),
                bytes} {
    for (const auto& [name, type] : options.values.java_types) {
      if (!options.is_one_of_all) import_.selection.written_column(name, "--map-column-java");
    }
    plan.tables = {import_.selection.table};
  }

  std::string display() const override { return import_.table.connection().address().display(); }
  int most_writers() const override { return 1; }
  Words parents(const std::string& /*table*/, const Words& /*tables*/) override { return {}; }
  Words changes(const copy::Load& /*load*/) override { return {}; }

  std::unique_ptr<copy::TableWriter> open(const copy::Load& load,
                                          std::stop_token /*stop*/) override {
    check_unchanged(load, import_.selection);
    import_.table.create(import_.options, import_.selection, *import_.source.address());
    return std::make_unique<HiveWriter>(import_);
  }

  // Only incremental copies and comparisons ask for these.

  bool has_rows(const std::string& /*table*/) override { throw only_loads(); }
  std::unique_ptr<copy::Source> as_source() override { throw only_loads(); }
  state::StoredPosition position(const std::string& /*table*/,
                                 const std::string& /*key*/) override {
    throw only_loads();
  }
  void move_position(const std::string& /*table*/, const state::StoredPosition& /*read*/,
                     const std::string& /*text*/) override {
    throw only_loads();
  }

 private:
  static Error only_loads() { return {"not_incremental", "an import to Hive has no position"}; }

  HiveImport import_;
};

}  // namespace

std::unique_ptr<copy::Target> hive_target(const CommandLine& line, const ImportOptions& options,
                                          copy::CopyPlan& plan, const Session& session,
                                          uint64_t& bytes) {
  return std::make_unique<HiveTarget>(line, options, plan, session, bytes);
}

}  // namespace decant::sqoop
