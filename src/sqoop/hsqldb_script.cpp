#include "sqoop/hsqldb_script.h"

#include <unistd.h>

#include <charconv>
#include <cstdlib>

#include "base/file_text.h"
#include "values/unicode.h"

namespace decant::sqoop {
namespace {

using Row = std::vector<std::optional<std::string>>;

Error unreadable(std::string_view what) {
  return Error("bad_metastore", "{}", what).help("name the metastore.db.script that Sqoop wrote");
}

/// HSQLDB writes all but printable ASCII as \uxxxx, in UTF-16. Other backslashes are themselves.
std::string unescaped(std::string_view line) {
  constexpr size_t kEscapeSize = 6;
  std::u16string units;
  for (size_t at = 0; at < line.size();) {
    uint16_t unit = static_cast<unsigned char>(line[at]);
    const std::string_view escape = line.substr(at, kEscapeSize);
    const bool is_escape = escape.size() == kEscapeSize && escape.starts_with("\\u");
    const char* end = escape.data() + escape.size();
    if (is_escape && std::from_chars(escape.data() + 2, end, unit, 16).ptr != end)
      throw unreadable("a \\u is not followed by four hex digits");
    units += static_cast<char16_t>(unit);
    at += is_escape ? kEscapeSize : 1;
  }
  return to_utf8(units);
}

std::string take_quoted(std::string_view& rest) {
  std::string text;
  for (;;) {
    const size_t quote = rest.find('\'', 1);
    if (quote == std::string_view::npos) throw unreadable("a text is not closed");
    text += rest.substr(1, quote - 1);
    rest.remove_prefix(quote + 1);
    if (!rest.starts_with('\'')) return text;
    text += '\'';
  }
}

/// From `('a',NULL,0)`.
Row values_of(std::string_view rest) {
  Row row;
  while (rest.starts_with(row.empty() ? '(' : ',')) {
    rest.remove_prefix(1);
    if (rest.starts_with('\'')) {
      row.emplace_back(take_quoted(rest));
      continue;
    }
    const std::string_view word = rest.substr(0, rest.find_first_of(",)"));
    row.push_back(word == "NULL" ? std::nullopt : std::optional<std::string>(word));
    rest.remove_prefix(word.size());
  }
  if (rest != ")") throw unreadable("a row is cut short");
  return row;
}

std::map<std::string, std::vector<Row>> read_tables(const std::string& path) {
  constexpr std::string_view kInsert = "INSERT INTO ";
  constexpr std::string_view kValues = " VALUES";
  std::map<std::string, std::vector<Row>> tables;
  Location place{path};
  for (const std::string& written : split(read_whole_file(path), "\n")) {
    ++place.line;
    if (!written.starts_with(kInsert)) continue;
    try {
      const std::string line = unescaped(trim(written));
      const size_t values = line.find(kValues);
      if (values == std::string::npos || values < kInsert.size())
        throw unreadable("a row is cut short");
      tables[replace_all(line.substr(kInsert.size(), values - kInsert.size()), "\"", "")].push_back(
          values_of(std::string_view(line).substr(values + kValues.size())));
    } catch (Error& error) {
      error.at(place);
      throw;
    }
  }
  return tables;
}

std::string job_table_in(const std::vector<Row>& root, const std::string& path) {
  for (const Row& row : root) {
    if (row.size() == 3 && row[1].value_or("").ends_with(".job.info.table"))
      return row[2].value_or("");
  }
  throw unreadable("this is not a metastore of Sqoop's: it names no table of jobs").at({path});
}

}  // namespace

std::string usual_script_path() {
  const char* home = std::getenv("HOME");
  return message("{}/.sqoop/metastore.db.script", home != nullptr ? home : "");
}

std::map<std::string, StoredJob> read_hsqldb_script(const std::string& path) {
  std::map<std::string, std::vector<Row>> tables = read_tables(path);
  std::map<std::string, StoredJob> jobs;
  for (const Row& row : tables[job_table_in(tables["SQOOP_ROOT"], path)]) {
    if (row.size() != 4 || !row[0] || !row[1])
      throw unreadable("the table of jobs has other columns than Sqoop's").at({path});
    StoredJob& job = jobs[*row[0]];
    if (!row[2]) continue;
    if (row[3] == "SqoopOptions") job.options[*row[1]] = *row[2];
    if (row[3] == "config") job.settings[*row[1]] = *row[2];
    if (row[3] == "schema" && row[1] == "sqoop.tool") job.tool = *row[2];
  }
  return jobs;
}

bool sqoop_has_job(const std::string& name) {
  try {
    return read_hsqldb_script(usual_script_path()).contains(name);
  } catch (const Error&) {
    return false;
  }
}

void refuse_unfinished_log(const std::string& script_path) {
  const std::string path = script_path.substr(0, script_path.rfind('.')) + ".log";
  if (access(path.c_str(), F_OK) != 0) return;
  const std::string log = read_whole_file(path);
  if (log.find("INSERT INTO ") == std::string::npos &&
      log.find("DELETE FROM ") == std::string::npos)
    return;
  throw Error("unfinished_metastore",
              "{} holds changes that the script lacks, so its last values may be old", path)
      .note("Sqoop is still using the metastore, or was killed")
      .help(
          "stop it, and run Sqoop's own `sqoop job --list` once, which takes the changes in; or, "
          "to do without them, name a copy of the script in another folder");
}

}  // namespace decant::sqoop
