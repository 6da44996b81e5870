#include "db/hive/pending_load.h"

#include <algorithm>
#include <filesystem>

#include "base/hex.h"
#include "base/percent.h"
#include "db/settings.h"
#include "files/volume.h"

namespace decant::db::hive {
namespace {

constexpr std::string_view kStagingAdvice =
    "name a folder that both decant and the server may write to, as staging=hdfs://... in the "
    "address";

std::string server_setting(Session& session, const std::string& name) {
  const auto rows = session.texts("SET " + name);
  const std::string line = rows.empty() ? "" : rows[0].at(0);
  if (line.starts_with(name + "=")) return line.substr(name.size() + 1);
  throw Error("sql", "the server does not tell its {}", name).help(kStagingAdvice);
}

/// As the server names it, which has no place for a user.
std::string server_path(const std::string& path) {
  if (path.starts_with('/')) return "file://" + path;
  const size_t host = path.find("://") + 3;
  const size_t at = path.find('@', host);
  return at < path.find('/', host) ? path.substr(0, host) + path.substr(at + 1) : path;
}

void refuse_lossy_table(const TableLayout& table) {
  const auto refuse = [&](std::string_view why) {
    throw Error("unsupported_table", "decant cannot load {}: {}", table.name.sql, why)
        .help("load another table, and fill this one from it with SQL");
  };
  if (table.is_view()) refuse("it is a view");
  for (const char* key : {"skip.header.line.count", "skip.footer.line.count"}) {
    if (parse_integer(table.fact(key)).value_or(0) > 0) refuse(message("{} would hide rows", key));
  }
  if (table.text() && std::ranges::count(table.columns, SqlKind::Binary, &ColumnType::kind) > 0)
    refuse("Hive would garble the binary columns of a text table");
  const std::string charset = table.fact("serialization.encoding");
  if (!charset.empty() && to_lower(replace_all(charset, "-", "")) != "utf8")
    refuse(message("Hive would put ? for the characters that {} lacks", charset));
  const std::string serde = table.fact("SerDe Library");
  if (!table.text() && table.fact("InputFormat").ends_with("TextInputFormat") &&
      !serde.ends_with("JsonSerDe")) {
    refuse(message("{} would not keep NULLs and line breaks", serde));
  }
}

}  // namespace

PendingLoad::PendingLoad(Session& session, TableLayout table, Partition partition,
                         std::string folder)
    : session_(session),
      table_(std::move(table)),
      partition_(std::move(partition)),
      folder_(std::move(folder)),
      name_("decant_" + random_hex(16)),
      path_(folder_ + "/" + name_),
      is_direct_(table_.takes_text_files() && !has_dynamic_partitions()),
      file_layout_(is_direct_ ? table_.text().value_or(TextLayout()) : TextLayout()),
      filled_(table_.columns.size()) {
  refuse_lossy_table(table_);
}

PendingLoad::~PendingLoad() {
  try {
    remove_file();
    if (has_stage_) session_.execute("DROP TABLE " + name_);
  } catch (...) {  // NOLINT(bugprone-empty-catch): a staging table ends with its session
  }
}

files::ByteSink& PendingLoad::file() {
  if (file_) return *file_;
  try {
    // Nothing reads it before it is closed. And Hive lets no one list its scratch folder.
    const files::Volume& disk = files::volume_of(folder_);
    disk.make_folder(folder_);
    file_ = disk.start_file(path_, "", files::Blame::writing(path_));
  } catch (Error& error) {
    throw error.note("rows for Hive wait in " + folder_).note(kStagingAdvice);
  }
  return *file_;
}

void PendingLoad::remove_file() {
  if (!file_) return;
  file_.reset();
  files::volume_of(path_).remove(path_);
}

void PendingLoad::append(std::string_view lines) {
  if (lines.empty()) return;
  file().write(lines);
  has_rows_ = true;
}

void PendingLoad::replace() {
  remove_file();
  has_rows_ = false;
  replaces_ = true;
}

void PendingLoad::prepare() {
  if (!has_rows_ && (!replaces_ || has_dynamic_partitions())) return;
  file().close();
  if (is_direct_) return;
  try {
    create_stage();
    session_.execute(load_statement("INTO TABLE " + name_));
  } catch (const Error& error) {
    throw explained(error);
  }
  if (!has_dynamic_partitions()) return;
  session_.execute("SET hive.exec.dynamic.partition = true");
  session_.execute("SET hive.exec.dynamic.partition.mode = nonstrict");
  // Hive stops at 100 by default, which a table with a partition for each day soon has.
  for (const char* limit : {"partitions", "partitions.pernode"}) {
    session_.execute(message("SET hive.exec.max.dynamic.{} = 100000", limit));
  }
}

void PendingLoad::create_stage() {
  std::vector<std::string> columns;
  for (size_t i = 0; i < table_.columns.size(); ++i) {
    const ColumnType& column = table_.columns[i];
    if (is_fixed(i)) continue;
    columns.push_back(
        message("c{} {}", i, column.kind == SqlKind::Binary ? "string" : column.native_type));
  }
  session_.execute(
      message("CREATE TEMPORARY TABLE {} ({}) {} TBLPROPERTIES ('transactional' = 'false', {})",
              name_, join(columns, ", "), file_layout_.row_format(), file_layout_.properties()));
  has_stage_ = true;
}

void PendingLoad::publish(const Run& run) {
  if (!has_changes()) return;
  if (is_direct_) {
    try {
      return run(load_statement(message("{}INTO TABLE {}{}", replaces_ ? "OVERWRITE " : "",
                                        table_.name.sql, partition_clause(false))));
    } catch (const Error& error) {
      throw explained(error);
    }
  }
  // OVERWRITE would leave the partitions that get no rows as they are.
  if (!replaces_ || !has_dynamic_partitions()) return run(insert_statement(replaces_));
  run("TRUNCATE TABLE " + table_.name.sql + partition_clause(false));
  try {
    if (has_rows_) run(insert_statement(false));
  } catch (Error& error) {
    throw error.note(message("table {} was emptied already", table_.name.sql));
  }
}

std::string PendingLoad::partition_clause(bool with_dynamic) const {
  std::vector<std::string> parts;
  for (size_t i = 0; i < (with_dynamic ? table_.partition_columns : partition_.size()); ++i) {
    parts.push_back(session_.dialect().quote(table_.columns[table_.stored_columns() + i].name));
    if (i < partition_.size()) parts.back() += " = " + session_.literal(partition_[i]);
  }
  return parts.empty() ? "" : " PARTITION (" + join(parts, ", ") + ")";
}

std::string PendingLoad::load_statement(const std::string& destination) const {
  return message("LOAD DATA INPATH {} {}", session_.literal(server_path(path_)), destination);
}

std::string PendingLoad::insert_statement(bool overwrites) const {
  std::vector<std::string> columns;
  std::vector<std::string> values;
  bool leaves_out = false;
  for (size_t i = 0; i < table_.columns.size(); ++i) {
    if (is_fixed(i)) continue;
    // Only INSERT INTO takes a list of columns, which gives the others their defaults.
    if (!filled_[i] && !overwrites && table_.has_constraints) {
      leaves_out = true;
      continue;
    }
    columns.push_back(session_.dialect().quote(table_.columns[i].name));
    values.push_back(table_.columns[i].kind == SqlKind::Binary ? message("unhex(c{})", i)
                                                               : message("c{}", i));
  }
  return message("INSERT {} TABLE {}{}{} SELECT {} FROM {}", overwrites ? "OVERWRITE" : "INTO",
                 table_.name.sql, partition_clause(true),
                 leaves_out ? " (" + join(columns, ", ") + ")" : "", join(values, ", "), name_);
}

Error PendingLoad::explained(Error error) const {
  if (std::string_view(error.what()).find(name_) != std::string_view::npos)
    error.help(kStagingAdvice);
  return error;
}

std::string staging_folder(Session& session) {
  std::string folder = option(session.address(), "staging");
  if (folder.empty()) {
    folder = server_setting(session, "hive.exec.scratchdir");
    if (folder.starts_with('/')) {
      std::string home = server_setting(session, "fs.defaultFS");
      if (home.ends_with('/')) home.pop_back();
      folder.insert(0, home);
    }
  }
  while (folder.ends_with('/')) folder.pop_back();
  if (folder.starts_with("file:")) folder.erase(0, folder.find_first_not_of('/', 5) - 1);
  const size_t scheme = folder.find("://");
  if (scheme == std::string::npos) return std::filesystem::absolute(folder);
  // A server that acts as its user must own the file to move it.
  const std::string& user = session.address().user;
  if (!user.empty() && server_path(folder) == folder && folder[scheme + 3] != '/')
    folder.insert(scheme + 3, percent_encoded(user) + "@");
  return folder;
}

}  // namespace decant::db::hive
