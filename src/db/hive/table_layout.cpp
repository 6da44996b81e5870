#include "db/hive/table_layout.h"

#include <algorithm>
#include <charconv>

#include "db/hive/reader.h"

namespace decant::db::hive {
namespace {

std::string string_literal(std::string_view text) {
  return Dialect({.product = Product::Hive})
      .literal(Value::of_text(text), {.empty_is_null = false});
}

/// A property is shown as in Java's source, and filled up with spaces. Only ASCII matters here.
std::string unescaped(std::string_view shown) {
  constexpr std::string_view kLetters = "btnfr";
  constexpr std::string_view kControls = "\b\t\n\f\r";
  shown = shown.substr(0, shown.find_last_not_of(' ') + 1);
  std::string text;
  for (size_t at = 0; at < shown.size(); ++at) {
    if (shown[at] != '\\' || at + 1 == shown.size()) {
      text += shown[at];
      continue;
    }
    ++at;
    if (shown[at] == 'u' && at + 4 < shown.size()) {
      unsigned code = 0;
      std::from_chars(&shown[at + 1], &shown[at + 1] + 4, code, 16);
      text += static_cast<char>(code);
      at += 4;
    } else {
      const size_t control = kLetters.find(shown[at]);
      text += control == std::string_view::npos ? shown[at] : kControls[control];
    }
  }
  return text;
}

/// Hive takes a number for a byte's code. A space is lost among those that fill the line.
char delimiter_of(const std::string& value) {
  const std::optional<int64_t> code = parse_integer(value);
  if (code && *code >= INT8_MIN && *code <= INT8_MAX) return static_cast<char>(*code);
  return value.empty() ? ' ' : value[0];
}

void read_line(const std::vector<std::string>& cells, std::string& section, TableLayout& table) {
  const std::string first(trim(cells.at(0)));
  const std::string second(trim(cells.at(1)));
  if (first.starts_with("# ")) {
    if (first != "# col_name") section = first;
    table.has_constraints |= first == "# Constraints";
  } else if (section.empty() || section == "# Partition Information") {
    if (first.empty()) return;
    table.columns.push_back(column_type(first, second));
    if (!section.empty()) ++table.partition_columns;
  } else if (first.ends_with(':')) {
    table.facts.emplace(first.substr(0, first.size() - 1), second);
  } else if (first.empty() && !second.empty()) {
    // The table's properties come first, and outrank the SerDe's.
    table.facts.emplace(second, unescaped(cells.at(2)));
  }
}

}  // namespace

std::string TextLayout::row_format() const {
  return message("ROW FORMAT DELIMITED FIELDS TERMINATED BY {} ESCAPED BY {} STORED AS TEXTFILE",
                 string_literal({&separator, 1}), string_literal({&escape, 1}));
}

std::string TextLayout::properties() const {
  return message("'serialization.escape.crlf' = '{}', 'serialization.null.format' = {}",
                 escapes_line_breaks, string_literal(null));
}

std::string TableLayout::fact(const std::string& key) const {
  const auto found = facts.find(key);
  return found == facts.end() ? "" : found->second;
}

std::optional<TextLayout> TableLayout::text() const {
  const std::string serde = fact("SerDe Library");
  if (!serde.ends_with(".LazySimpleSerDe")) return std::nullopt;
  TextLayout layout{.escape = 0};
  for (const char* key : {"serialization.format", "field.delim"}) {
    if (facts.contains(key)) layout.separator = delimiter_of(fact(key));
  }
  if (facts.contains("escape.delim")) layout.escape = delimiter_of(fact("escape.delim"));
  layout.escapes_line_breaks =
      layout.escape != 0 && equals_ignoring_case(fact("serialization.escape.crlf"), "true");
  if (facts.contains("serialization.null.format")) layout.null = fact("serialization.null.format");
  return layout;
}

bool TableLayout::takes_text_files() const {
  return text() && fact("InputFormat") == "org.apache.hadoop.mapred.TextInputFormat" &&
         !equals_ignoring_case(fact("transactional"), "true") && !has_constraints &&
         parse_integer(fact("Num Buckets")).value_or(0) <= 0 && !facts.contains("Skewed Columns") &&
         !facts.contains("storage_handler") && !facts.contains("timestamp.formats");
}

std::optional<TableLayout> describe_table(Database& database, const TableName& name) {
  TableLayout table{.bare_name = to_lower(database.dialect().parts(name).back())};
  try {
    std::string section;
    for (const auto& cells : texts_of(*database.query("DESCRIBE FORMATTED " + name.sql)))
      read_line(cells, section, table);
  } catch (const Error& error) {
    if (error.code() == "unknown_table") return std::nullopt;
    throw;
  }
  table.database = table.fact("Database");
  table.name = {database.dialect().quote(table.database) + "." +
                database.dialect().quote(table.bare_name)};
  return table;
}

std::string add_column_statement(Database& database, const TableName& table,
                                 const std::string& column, const std::string& type) {
  // Without CASCADE, an old partition would show NULL for the values that it is given later.
  const bool cascades =
      describe_table(database, table).value_or(TableLayout()).partition_columns > 0;
  return message("ALTER TABLE {} ADD COLUMNS ({} {}){}", table.sql,
                 database.dialect().quote(column), type, cascades ? " CASCADE" : "");
}

std::string storage_clause(const std::vector<std::string>& types, const TextLayout& text,
                           const std::string& location) {
  const std::string place = location.empty() ? "" : " LOCATION " + string_literal(location);
  // Hive 4's jobs garble the binary columns of a text table.
  if (std::ranges::count(types, "binary") > 0) return "STORED AS PARQUET" + place;
  return message("{}{} TBLPROPERTIES ({})", text.row_format(), place, text.properties());
}

}  // namespace decant::db::hive
