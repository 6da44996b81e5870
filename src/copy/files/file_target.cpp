#include <algorithm>

#include "copy/database/catalog.h"
#include "copy/files/column_types.h"
#include "copy/files/csv_file.h"
#include "copy/files/file_source.h"
#include "copy/files/file_writer.h"
#include "copy/files/position_file.h"
#include "copy/files/sheet_file.h"

namespace decant::copy {
namespace {

constexpr int kMostWriters = 16;

bool has_same_names(std::vector<std::string> one, std::vector<std::string> two) {
  for (auto* names : {&one, &two}) {
    for (std::string& name : *names) name = to_lower(name);
    std::ranges::sort(*names);
  }
  return one == two;
}

/// Whether the load cannot bring a primary key for a second time.
bool keeps_key_unique(const Load& load, const WritePlan& plan) {
  if (load.mode == Mode::Merge) return has_same_names(load.keys, plan.shape.primary_key);
  return load.mode == Mode::Replace || load.position || !plan.old.has_rows();
}

/// Rows with no column in common are the wrong table's, or one side was misread.
void check_shares_a_column(const WritePlan& plan, const Load& load) {
  const std::vector<db::ColumnInfo>& old = plan.old.shape().columns;
  if (old.empty() || plan.shape.columns.size() < old.size() + load.shape.columns.size()) return;
  throw Error("unknown_column", "{} has none of the new rows' columns", plan.place.data())
      .note("its columns are " + quoted_value(join(names_of(old), ", ")))
      .help("check the table's name, and that --separator and --no-header fit its files too");
}

std::string described(const db::ColumnInfo& column) {
  return std::string(trim(message("{} {}", column.name, column.field.native_type)));
}

class FileTarget final : public Target {
 public:
  FileTarget(std::string path, EndpointSettings settings)
      : path_(std::move(path)), settings_(std::move(settings)), is_file_(is_single_file(path_)) {}

  std::string display() const override { return path_; }
  int most_writers() const override { return is_file_ ? 1 : kMostWriters; }
  std::unique_ptr<Source> as_source() override { return source_of_target(path_, settings_); }
  std::vector<std::string> parents(const std::string& /*table*/,
                                   const std::vector<std::string>& /*tables*/) override {
    return {};
  }

  bool has_rows(const std::string& table) override {
    const FilePlace place = place_of(table);
    const auto steady = place.steady(settings_.stop);
    return StoredTable(place).has_rows();
  }

  state::StoredPosition position(const std::string& table, const std::string& key) override {
    const FilePlace place = place_of(table);
    const auto steady = place.steady(settings_.stop);
    return read_position(place, key);
  }

  std::vector<std::string> other_positions(const std::string& table,
                                           const std::string& key) override {
    const FilePlace place = place_of(table);
    const auto steady = place.steady(settings_.stop);
    return read_other_positions(place, key);
  }

  void move_position(const std::string& table, const state::StoredPosition& read,
                     const std::string& text) override {
    const FilePlace place = place_of(table);
    const files::Lock hold = place.hold(settings_.stop, settings_.log);
    check_unmoved(place, read);
    files::Staging staging;
    staging.keep_journal(place.record("journal"));
    stage_position(place, read, text, staging);
    staging.prepare();
    const files::Lock gate = place.gate(settings_.stop);
    staging.publish();
  }

  std::vector<std::string> changes(const Load& load) override {
    const FilePlace place = place_of(load.table);
    const auto steady = place.steady(settings_.stop);
    const WritePlan plan = plan_for(place, load, settings_.stop);
    std::vector<std::string> lines;
    if (plan.old.files().empty()) {
      for (const db::ColumnInfo& column : plan.shape.columns) lines.push_back(described(column));
      return {message("create {} as {} ({})", place.data(), extension_of(plan.format),
                      join(lines, ", "))};
    }
    if (load.mode == Mode::Replace) return {};
    const TableShape& old = plan.old.shape();
    for (size_t index = 0; index < plan.shape.columns.size(); ++index) {
      const db::ColumnInfo& column = plan.shape.columns[index];
      if (index >= old.columns.size()) {
        lines.push_back("add column " + described(column));
      } else if (stored_type(column, plan.shape.product) !=
                 stored_type(old.columns[index], old.product)) {
        lines.push_back("widen column " + described(column));
      }
    }
    return lines;
  }

  std::unique_ptr<TableWriter> open(const Load& load, std::stop_token stop) override {
    const FilePlace place = place_of(load.table);
    files::Lock hold = place.hold(stop, settings_.log);
    if (load.position) check_unmoved(place, *load.position);
    if (load.must_be_empty && StoredTable(place).has_rows()) {
      throw Error("target_not_empty", "{} already holds rows", place.data())
          .help("say what is to become of them with --mode replace, append or merge");
    }
    WritePlan plan = plan_for(place, load, stop);
    if (load.mode == Mode::Merge && plan.shape.columns.size() > load.shape.columns.size()) {
      settings_.log.warn(
          message("{} has columns that the new rows lack; they are NULL in each row "
                  "that is replaced",
                  place.data()));
    }
    return file_writer(std::move(hold), std::move(plan), load, settings_, std::move(stop));
  }

 private:
  FilePlace place_of(const std::string& table) const {
    return is_file_ ? FilePlace::of_file(path_) : FilePlace::in_folder(path_, table);
  }

  FileFormat format_for(const StoredTable& old, const Load& load) const {
    const FileFormat kept = is_file_ ? format_by_name(path_) : old.format();
    const FileFormat asked = settings_.format;
    if (asked == FileFormat::Unset) return kept == FileFormat::Unset ? FileFormat::Parquet : kept;
    if (kept == FileFormat::Unset || kept == asked || load.mode == Mode::Replace) return asked;
    throw Error("mixed_formats", "table \"{}\" has {} files, so it cannot take {}", load.table,
                extension_of(kept), extension_of(asked))
        .help("leave out --format, or change the table's format with --mode replace");
  }

  WritePlan plan_for(const FilePlace& place, const Load& load, const std::stop_token& stop) const {
    WritePlan plan{place, StoredTable(place)};
    plan.format = format_for(plan.old, load);
    if (is_file_ && plan.format == FileFormat::Xlsx && !plan.old.files().empty()) {
      check_may_rewrite_workbook(path_, plan.old.files()[0].is_own, load.mode);
    }
    const bool keeps_rows = load.mode != Mode::Replace && !plan.old.files().empty();
    if (keeps_rows) plan.old.examine(settings_.csv, {}, stop);
    plan.shape = joined(plan.old.shape(), load.shape);
    check_shares_a_column(plan, load);
    if (!keeps_key_unique(load, plan)) plan.shape.primary_key.clear();
    if (load.mode == Mode::Merge) required_places(load.keys, load.shape);
    if (plan.format != FileFormat::Csv) return plan;
    plan.csv = keeps_rows ? plan.old.dialect() : settings_.csv;
    if (plan.csv.separator.empty() && is_tab_separated(place.data())) plan.csv.separator = "\t";
    return plan;
  }

  std::string path_;
  EndpointSettings settings_;
  bool is_file_;
};

}  // namespace

std::unique_ptr<Target> file_target(const std::string& path, const EndpointSettings& settings) {
  check_folder_or_file(path);
  if (is_single_file(path) && settings.format != FileFormat::Unset &&
      settings.format != format_by_name(path)) {
    throw Error("mixed_formats", "the name {} does not fit --format {}", path,
                extension_of(settings.format));
  }
  if (is_single_file(path) && format_by_name(path) == FileFormat::Xlsx &&
      !to_lower(path).ends_with(".xlsx")) {
    throw Error("unknown_format",
                "{} can be a source, but a workbook that is written must be an .xlsx file", path);
  }
  EndpointSettings own = settings;
  own.csv = checked(settings.csv);
  // These describe the source's files. Here they would drop or change rows.
  own.csv.skip_lines = 0;
  own.csv.types.clear();
  own.csv.sheet.clear();
  return std::make_unique<FileTarget>(path, std::move(own));
}

}  // namespace decant::copy
