#include "copy/spec_yaml.h"

#include "base/duration.h"
#include "copy/spec_words.h"
#include "documents/yaml_document.h"
#include "documents/yaml_outline.h"

namespace decant::copy {
namespace {

constexpr std::pair<const char*, std::string TableSpec::*> kTableTexts[] = {
    {"into", &TableSpec::target},
    {"where", &TableSpec::filter},
    {"incremental", &TableSpec::cursor},
    {"last_value", &TableSpec::last_value},
};
constexpr std::pair<const char*, std::vector<std::string> TableSpec::*> kTableLists[] = {
    {"columns", &TableSpec::columns},
    {"key", &TableSpec::keys},
};
constexpr std::pair<const char*, std::string CsvSettings::*> kCsvTexts[] = {
    {"separator", &CsvSettings::separator}, {"charset", &CsvSettings::charset},
    {"null_text", &CsvSettings::null_text}, {"date_format", &CsvSettings::date_format},
    {"decimal", &CsvSettings::decimal},     {"sheet", &CsvSettings::sheet},
};

std::vector<std::string> with_table_keys(std::vector<std::string> keys) {
  for (const auto& [key, member] : kTableTexts) keys.emplace_back(key);
  for (const auto& [key, member] : kTableLists) keys.emplace_back(key);
  keys.emplace_back("mode");
  return keys;
}

class SpecReader {
 public:
  explicit SpecReader(const std::string& file) : yaml_(file) {}

  CopySpec read(const Node& root) const {
    const Node* found = root.find("copy");
    if (found == nullptr) {
      const bool is_pipeline = root.find("steps") != nullptr || root.find("entries") != nullptr;
      throw yaml_.error(root, "this file has no \"copy\"")
          .help(is_pipeline ? "`decant run` runs a pipeline" : "");
    }
    if (root.find("decant") == nullptr) {
      throw yaml_.error(root, "this file does not say which format it is in")
          .help(message("start it with the line \"decant: {}\"", kYamlVersion));
    }
    yaml_.check_version(root, true);
    const Node& copy = *found;
    yaml_.allow_keys(copy, with_table_keys({"source", "target", "tables", "all", "exclude",
                                            "control_table", "add_columns", "load_time", "format",
                                            "csv", "lookback", "if_emptied", "parallel"}));
    CopySpec spec{.source = yaml_.text(copy, "source"),
                  .target = yaml_.text(copy, "target"),
                  .all = yaml_.flag(copy, "all"),
                  .excludes = names(copy, "exclude"),
                  .control_table = yaml_.text(copy, "control_table"),
                  .defaults = settings(copy)};
    for (const Node& item : yaml_.items(copy, "tables")) spec.tables.push_back(table(item));
    for (const Node& entry : yaml_.entries(copy, "add_columns"))
      spec.added.push_back({entry.name, yaml_.text(entry)});
    for (const std::string& name : names(copy, "load_time")) spec.added.push_back({name});
    set(spec.format, copy, "format", parse_file_format);
    set(spec.lookback, copy, "lookback", parse_duration);
    set(spec.if_emptied, copy, "if_emptied", parse_if_emptied);
    set(spec.parallel, copy, "parallel", parse_parallel);
    if (const Node* map = copy.find("csv")) spec.csv = csv(*map);
    return spec;
  }

 private:
  template <typename Setting, typename Parse>
  void set(Setting& setting, const Node& map, std::string_view key, const Parse& parse) const {
    const Node* value = map.find(key);
    if (value == nullptr) return;
    try {
      setting = parse(yaml_.text(*value));
    } catch (Error& error) {
      error.at({yaml_.file(), value->line});
      throw;
    }
  }

  /// A list, or one text with commas.
  std::vector<std::string> names(const Node& map, std::string_view key) const {
    const Node* value = map.find(key);
    if (value != nullptr && value->kind == Node::Kind::Scalar) return names_in(value->text);
    std::vector<std::string> names;
    for (const Node& item : yaml_.items(map, key)) names.push_back(yaml_.text(item));
    return names;
  }

  TableSpec settings(const Node& map) const {
    TableSpec table;
    for (const auto& [key, member] : kTableTexts) table.*member = yaml_.text(map, key);
    for (const auto& [key, member] : kTableLists) table.*member = names(map, key);
    set(table.mode, map, "mode", parse_mode);
    return table;
  }

  TableSpec table(const Node& item) const {
    if (item.kind == Node::Kind::Scalar) return {.name = item.text};
    yaml_.allow_keys(item, with_table_keys({"name", "query"}));
    TableSpec table = settings(item);
    table.name = yaml_.text(item, "name");
    table.query = yaml_.text(item, "query");
    if (table.name.empty() && table.query.empty())
      throw yaml_.error(item, R"(a table needs a "name" or a "query")");
    return table;
  }

  CsvSettings csv(const Node& map) const {
    std::vector<std::string> keys = {"skip_lines", "header", "types"};
    for (const auto& [key, member] : kCsvTexts) keys.emplace_back(key);
    yaml_.allow_keys(map, keys);
    CsvSettings csv;
    for (const auto& [key, member] : kCsvTexts) csv.*member = yaml_.text(map, key);
    csv.separator = parse_separator(csv.separator);
    // Unquoted, the likeliest text of all is YAML's own null.
    if (const Node* text = map.find("null_text");
        text != nullptr && text->kind == Node::Kind::Null) {
      throw yaml_.error(*text, "\"null_text\" has no text").help("put it in quotes");
    }
    set(csv.skip_lines, map, "skip_lines", parse_line_count);
    if (map.find("header") != nullptr) csv.header = yaml_.flag(map, "header");
    for (const Node& entry : yaml_.entries(map, "types"))
      csv.types.push_back(entry.name + "=" + yaml_.text(entry));
    return csv;
  }

  YamlOutline yaml_;
};

void add_text(Node& map, const std::string& key, const std::string& text) {
  if (!text.empty()) map.add(Node::scalar(key, text));
}

void add_unless_empty(Node& map, Node child) {
  if (!child.children.empty()) map.add(std::move(child));
}

void add_list(Node& map, const std::string& key, const std::vector<std::string>& texts) {
  Node list = Node::list(key);
  for (const std::string& text : texts) list.add(Node::scalar("", text));
  add_unless_empty(map, std::move(list));
}

void add_settings(Node& map, const TableSpec& table) {
  for (const auto& [key, member] : kTableTexts) add_text(map, key, table.*member);
  for (const auto& [key, member] : kTableLists) add_list(map, key, table.*member);
  add_text(map, "mode", word_for(table.mode));
}

Node tables_node(const std::vector<TableSpec>& tables) {
  Node list = Node::list("tables");
  for (const TableSpec& table : tables) {
    Node map = Node::map();
    add_text(map, "name", table.name);
    add_text(map, "query", table.query);
    add_settings(map, table);
    const bool is_only_a_name = map.children.size() == 1 && table.query.empty();
    list.add(is_only_a_name ? Node::scalar("", table.name) : map);
  }
  return list;
}

/// A later value takes the place of an earlier one, since YAML has each key once.
void put(Node& map, const std::string& key, const std::string& text) {
  std::erase_if(map.children, [&](const Node& entry) { return entry.name == key; });
  map.add(Node::scalar(key, text));
}

Node csv_node(const CsvSettings& csv) {
  Node map = Node::map("csv");
  for (const auto& [key, member] : kCsvTexts) add_text(map, key, csv.*member);
  if (csv.skip_lines > 0) add_text(map, "skip_lines", std::to_string(csv.skip_lines));
  if (!csv.header) add_text(map, "header", "false");
  Node types = Node::map("types");
  for (const std::string& type : csv.types)
    put(types, type.substr(0, type.rfind('=')), type.substr(type.rfind('=') + 1));
  add_unless_empty(map, std::move(types));
  return map;
}

}  // namespace

CopySpec read_spec(const Node& root, const std::string& file) {
  return SpecReader(file).read(root);
}

Node write_spec(const CopySpec& spec) {
  const CopySpec plain;
  Node copy = Node::map("copy");
  add_text(copy, "source", spec.source);
  add_text(copy, "target", spec.target);
  add_unless_empty(copy, tables_node(spec.tables));
  if (spec.all) add_text(copy, "all", "true");
  add_list(copy, "exclude", spec.excludes);
  add_text(copy, "control_table", spec.control_table);
  add_settings(copy, spec.defaults);
  Node constants = Node::map("add_columns");
  std::vector<std::string> load_times;
  for (const auto& [name, constant] : spec.added) {
    if (constant) {
      put(constants, name, *constant);
    } else {
      load_times.push_back(name);
    }
  }
  add_unless_empty(copy, std::move(constants));
  add_list(copy, "load_time", load_times);
  add_text(copy, "format", word_for(spec.format));
  add_unless_empty(copy, csv_node(spec.csv));
  if (spec.lookback) add_text(copy, "lookback", duration_text(*spec.lookback));
  if (spec.if_emptied != plain.if_emptied) add_text(copy, "if_emptied", word_for(spec.if_emptied));
  if (spec.parallel != plain.parallel) add_text(copy, "parallel", std::to_string(spec.parallel));

  Node root = Node::map();
  add_text(root, "decant", std::to_string(kYamlVersion));
  root.add(std::move(copy));
  return root;
}

}  // namespace decant::copy
