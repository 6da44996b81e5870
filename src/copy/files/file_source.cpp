#include "copy/files/file_source.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "copy/database/catalog.h"
#include "copy/files/column_types.h"
#include "copy/files/csv_file.h"
#include "copy/files/row_filter.h"
#include "copy/files/stored_table.h"
#include "files/file_system.h"
#include "files/regex.h"
#include "files/text/header.h"

namespace decant::copy {
namespace {

/// A partition's folder counts, so that such a table is refused and not passed over.
bool holds_data(const files::FileInfo& folder) {
  if (!folder.is_readable) return true;
  const auto is_data = [](const files::FileInfo& entry) {
    const std::string name = entry.name();
    return is_data_name(name) && (entry.is_folder ? name.find('=') != std::string::npos
                                                  : format_by_name(name) != FileFormat::Unset);
  };
  return std::ranges::any_of(files::file_system_of(folder.path).list(folder.path), is_data);
}

class FileSource final : public Source {
 public:
  FileSource(std::string path, EndpointSettings settings, bool is_target)
      : path_(std::move(path)),
        settings_(std::move(settings)),
        chosen_(chosen_columns(settings_.csv)),
        is_file_(is_single_file(path_)),
        is_target_(is_target) {}

  std::string display() const override { return path_; }
  bool take_snapshot() override { return false; }

  std::vector<std::string> tables() override {
    if (is_file_) return {stem_of(path_)};
    // A run that was killed may have committed a table whose files are not in place yet.
    for (const files::FileInfo& record : entries(path_ + "/_decant")) {
      constexpr std::string_view kEnding = ".journal";
      const std::string name = record.name();
      if (!name.ends_with(kEnding)) continue;
      FilePlace::of_file(message("{}/{}", path_, name.substr(0, name.size() - kEnding.size())))
          .steady(settings_.stop);
    }
    std::set<std::string> names;
    for (const files::FileInfo& entry : entries(path_)) {
      if (entry.is_folder && is_data_name(entry.name()) && holds_data(entry)) {
        names.insert(table_of_folder(entry.name()));
      } else if (is_loose_table(entry)) {
        names.insert(stem_of(entry.path));
      }
    }
    return {names.begin(), names.end()};
  }

  TableShape describe(const TableSpec& table) override {
    const auto stored = examined(table);
    const TableShape whole = with_chosen_types(stored->shape());
    TableShape shape = with_columns(whole, table.columns);
    stored->files().back().check_readable(RowFilter(table.filter, shape, whole).columns_to_read());
    return shape;
  }

  /// One part, since the order of a table's rows decides which of a key's is the last.
  std::vector<Part> parts(const TableSpec& table, const TableShape& shape, int /*most*/) override {
    const auto stored = examined(table);
    const RowFilter filter(table.filter, shape, with_chosen_types(stored->shape()));
    return {[stored, filter, rows = settings_.batch_rows](const Receiver& receive,
                                                          const std::stop_token& stop) {
      const auto pass_on = [&](const Batch& batch) {
        if (const Batch kept = filter.applied(batch); !kept.empty()) receive(kept);
      };
      for (const DataFile& file : stored->files()) {
        file.read(filter.columns_to_read(), rows, pass_on, stop);
      }
    }};
  }

 private:
  static std::vector<files::FileInfo> entries(const std::string& folder) {
    const files::FileSystem& system = files::file_system_of(folder);
    return system.info(folder) ? system.list(folder) : std::vector<files::FileInfo>();
  }

  bool is_loose_table(const files::FileInfo& entry) const {
    return !is_target_ && !entry.is_folder && is_data_name(entry.name()) &&
           format_by_name(entry.path) != FileFormat::Unset;
  }

  Error unknown_table(const std::string& name) {
    return Error("unknown_table", "{} has no table \"{}\"", path_, name)
        .help(is_file_ ? message("a file is one table, here \"{}\"", stem_of(path_)) : "")
        .help(did_you_mean(name, tables()));
  }

  FilePlace place_of(const std::string& name) {
    if (is_file_) {
      if (!is_target_ && name != stem_of(path_)) throw unknown_table(name);
      return FilePlace::of_file(path_);
    }
    const FilePlace subfolder = FilePlace::in_folder(path_, name);
    std::vector<FilePlace> places;
    for (const files::FileInfo& entry : entries(path_)) {
      if (is_loose_table(entry) && stem_of(entry.path) == name) {
        places.push_back(FilePlace::of_file(message("{}/{}", path_, entry.name())));
      } else if (entry.is_folder && table_of_folder(entry.name()) == name && holds_data(entry)) {
        places.push_back(subfolder);
      }
    }
    // A CSV file often lies beside the workbook that it was saved from.
    const auto is_workbook = [](const FilePlace& place) {
      return place.is_file() && format_by_name(place.data()) == FileFormat::Xlsx;
    };
    if (!std::ranges::all_of(places, is_workbook)) std::erase_if(places, is_workbook);
    if (places.size() > 1) {
      throw Error("ambiguous_table", "both {} and {} would be the table \"{}\"", places[0].data(),
                  places[1].data(), name)
          .help("name the file itself as the source, or move one of them");
    }
    return places.empty() ? subfolder : places[0];
  }

  /// Examining may mean reading all of it, so that is done again only when its files have changed.
  std::shared_ptr<const StoredTable> examined(const TableSpec& table) {
    if (!table.query.empty()) {
      throw Error("unsupported", "a query needs a database, and {} is not one", path_)
          .help("choose rows and columns of a file with a filter and a list of columns");
    }
    const FilePlace place = place_of(table.name);
    std::shared_ptr<StoredTable> stored;
    {
      const auto steady = place.steady(settings_.stop);
      stored = std::make_shared<StoredTable>(place);
    }
    if (stored->files().empty()) throw unknown_table(table.name);
    {
      const std::scoped_lock lock(mutex_);
      const auto& known = examined_[table.name];
      if (known && known->version() == stored->version()) return known;
    }
    stored->examine(settings_.csv, settings_.log, settings_.stop);
    if (stored->shape().columns.empty()) {
      throw Error("empty_file", "{} is empty, so it names no columns", place.data());
    }
    check_chosen_types(table.name, stored->shape());
    const std::scoped_lock lock(mutex_);
    return examined_[table.name] = stored;
  }

  /// In a folder, a choice may be meant for another table.
  void check_chosen_types(const std::string& table, const TableShape& shape) const {
    if (is_file_) required_places(names_of(chosen_), shape);
    const auto places = places_among(names_of(chosen_), names_of(shape.columns));
    for (size_t index = 0; index < places.size(); ++index) {
      if (places[index] != kAbsent) continue;
      settings_.log.warn(message("--type: {} has no column \"{}\"", table, chosen_[index].name));
    }
  }

  TableShape with_chosen_types(TableShape shape) const {
    const auto places = places_among(names_of(chosen_), names_of(shape.columns));
    for (size_t index = 0; index < places.size(); ++index) {
      if (places[index] == kAbsent) continue;
      if (shape.product != db::Product::PostgreSql) shape = without_product(std::move(shape));
      shape.columns[places[index]].field = chosen_[index].field;
    }
    return shape;
  }

  std::string path_;
  EndpointSettings settings_;
  std::vector<db::ColumnInfo> chosen_;
  bool is_file_;
  bool is_target_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const StoredTable>> examined_;
};

}  // namespace

void check_folder_or_file(const std::string& path) {
  files::check_writable_scheme(path);
  const auto info = files::file_system_of(path).info(path);
  // Nobody means "out.json" or "shop.db" for a new folder.
  static const files::Regex file_name(
      R"((?i).*\.(json|txt|xml|xlsb|avro|orc|sql|db|sqlite3?|duckdb|gz|zip|zst|bz2))");
  if (is_single_file(path) || (info ? info->is_folder : !file_name.matches(path))) return;
  throw Error("unknown_format", "{} is neither a folder nor a file of a known format", path)
      .help(
          "a file's name ends in .csv, .tsv, .jsonl, .ndjson, .parquet or .xlsx, or for text in "
          ".gz "
          "after that; an SQLite database is sqlite:PATH");
}

std::unique_ptr<Source> source_of_target(const std::string& path,
                                         const EndpointSettings& settings) {
  return std::make_unique<FileSource>(path, settings, true);
}

std::unique_ptr<Source> file_source(const std::string& path, const EndpointSettings& settings) {
  check_folder_or_file(path);
  if (is_single_file(path)) FilePlace::of_file(path).steady(settings.stop);
  if (!files::file_system_of(path).info(path)) {
    throw Error("io", "there is no file or folder {}", path);
  }
  EndpointSettings own = settings;
  own.csv = checked(settings.csv);
  return std::make_unique<FileSource>(path, std::move(own), false);
}

}  // namespace decant::copy
