#include "copy/files/shape_record.h"

#include <algorithm>
#include <map>

#include "files/json/json_lines.h"
#include "files/memory_source.h"

namespace decant::copy {
namespace {

constexpr std::string_view kVersion = "1";
/// In the order of db::Product.
constexpr std::array<std::string_view, 9> kProducts = {
    "postgresql", "redshift", "mysql", "sqlite", "oracle", "sqlserver", "other", "hive", "hbase"};

using Object = std::map<std::string, std::string>;

std::vector<Object> objects_of(std::string_view text) {
  std::vector<Object> objects;
  files::MemorySource source(text);
  files::read_json_lines(source, [&](const files::RawRows& rows) {
    for (size_t row = 0; row < rows.lines.size(); ++row) {
      Object& object = objects.emplace_back();
      for (size_t index = 0; index < rows.names.size(); ++index) {
        object[rows.names[index]] = rows.texts[index].text(row);
      }
    }
  });
  return objects;
}

int size_in(const std::string& text) { return static_cast<int>(parse_integer(text).value_or(-1)); }

ShapeRecord record_of(std::vector<Object> objects) {
  if (objects.empty() || objects[0]["decant_shape"] != kVersion) {
    throw Error("bad_record", "it is not of version {}", kVersion);
  }
  Object& table = objects[0];
  ShapeRecord record{.csv = {table["separator"], table["charset"], table["null_text"],
                             table["date_format"], table["decimal"], 0, table["header"] != "false"},
                     .fingerprint = table["fingerprint"]};
  if (const auto* const at = std::ranges::find(kProducts, table["product"]);
      at != kProducts.end()) {
    record.shape.product = static_cast<db::Product>(at - kProducts.begin());
  }
  std::map<int, std::string> key;
  for (Object& column : std::span(objects).subspan(1)) {
    const auto type = parse_type(column["type"]);
    if (!type) throw Error("bad_record", "{} is no type", quoted_value(column["type"]));
    Field field{.name = column["name"], .type = *type, .native_type = column["native_type"]};
    // A database target takes a type in the product's words only from a field with an origin.
    if (record.shape.product && column["added"] != "true") field.origin = "file";
    field.format.length = size_in(column["length"]);
    field.format.precision = size_in(column["precision"]);
    if (size_in(column["key"]) > 0) key[size_in(column["key"])] = field.name;
    record.shape.columns.push_back(
        {column["name"], std::move(field), column["nullable"] != "false"});
  }
  for (const auto& [place, name] : key) record.shape.primary_key.push_back(name);
  return record;
}

}  // namespace

std::string ShapeRecord::text() const {
  std::string lines = message("{{\"decant_shape\":{}", kVersion);
  const auto add = [&](std::string_view name, std::string_view value) {
    if (!value.empty()) lines += message(",\"{}\":{}", name, json_string(value));
  };
  if (shape.product) add("product", kProducts.at(static_cast<size_t>(*shape.product)));
  add("separator", csv.separator);
  add("charset", csv.charset);
  add("null_text", csv.null_text);
  add("date_format", csv.date_format);
  add("decimal", csv.decimal);
  add("fingerprint", fingerprint);
  lines += csv.header ? "}\n" : ",\"header\":false}\n";
  for (const db::ColumnInfo& column : shape.columns) {
    const Field& field = column.field;
    lines += message("{{\"name\":{}", json_string(column.name));
    add("type", type_name(field.type));
    add("native_type", field.native_type);
    if (shape.product && field.origin.empty()) lines += ",\"added\":true";
    const auto key = std::ranges::find(shape.primary_key, column.name);
    if (key != shape.primary_key.end()) {
      lines += message(",\"key\":{}", key - shape.primary_key.begin() + 1);
    }
    lines += message(",\"length\":{},\"precision\":{},\"nullable\":{}}}\n", field.format.length,
                     field.format.precision, column.nullable);
  }
  return lines;
}

ShapeRecord ShapeRecord::parse(std::string_view text, const std::string& path) {
  try {
    return record_of(objects_of(text));
  } catch (const Error& error) {
    throw Error("bad_record", "cannot understand the column types noted in {}: {}", path,
                error.what())
        .at({path})
        .help("if a newer version of decant wrote them, use that one");
  }
}

}  // namespace decant::copy
