#include <algorithm>

#include "sdk/step.h"
#include "steps/fields/literal.h"
#include "values/conversion.h"

namespace decant {
namespace {

/// Nothing is NULL.
using Cell = std::optional<std::string>;

struct Line {
  std::vector<Cell> cells;
  int line = 0;
};

struct RowsOptions {
  std::vector<LiteralField> fields;
  std::vector<Line> data;
};

Cell read_yaml_cell(const Node& item) {
  if (item.kind == Node::Kind::Null) return std::nullopt;
  if (item.kind == Node::Kind::Scalar) return item.text;
  throw Error("bad_option", "each row of \"data\" is a list of single values")
      .at({.line = item.line});
}

std::vector<Line> read_data(const Node& data, Syntax syntax) {
  std::vector<Line> lines;
  if (syntax == Syntax::Kettle) {
    for (const Node* row : data.find_all("line")) {
      Line& line = lines.emplace_back(Line{.line = row->line});
      for (const Node* item : row->find_all("item")) {
        line.cells.push_back(item->text.empty() ? Cell() : Cell(item->text));
      }
    }
    return lines;
  }
  if (data.kind != Node::Kind::List && data.kind != Node::Kind::Null) {
    throw Error("bad_option", "\"data\" is a list of rows").help("write it as [[1, a], [2, b]]");
  }
  for (const Node& row : data.children) {
    Line& line = lines.emplace_back(Line{.line = row.line});
    if (row.kind != Node::Kind::List) {
      line.cells.push_back(read_yaml_cell(row));
      continue;
    }
    for (const Node& item : row.children) line.cells.push_back(read_yaml_cell(item));
  }
  return lines;
}

void write_data(const std::vector<Line>& lines, Node& data, Syntax syntax) {
  const bool yaml = syntax == Syntax::Yaml;
  data.kind = yaml ? Node::Kind::List : Node::Kind::Map;
  for (const Line& line : lines) {
    Node& row = data.add(yaml ? Node::list() : Node::map("line"));
    for (const Cell& cell : line.cells) {
      row.add(yaml && !cell ? Node() : Node::scalar(yaml ? "" : "item", cell.value_or("")));
    }
  }
}

void declare(RowsOptions& rows, Options& options) {
  options.list(rows.fields, "fields", declare_literal_field)
      .xml("fields/field")
      .required()
      .help("The fields. A bare name is a string.");
  options
      .custom("data",
              {.read = [&rows](const Node& node,
                               Syntax syntax) { rows.data = read_data(node, syntax); },
               .write = [&rows](Node& node, Syntax syntax) { write_data(rows.data, node, syntax); },
               .json_schema = R"({"type":"array"})"})
      .help("The rows, each a list with a value for every field. `null` is NULL.");
}

void append_cell(const Cell& cell, const TextParser& parser, const Conventions& conventions,
                 ColumnBuilder& column) {
  const bool is_string = column.type() == Type::String;
  if (!conventions.kettle) {
    if (!cell) return column.append_null();
  } else if (!cell || cell->empty()) {
    // Kettle cannot tell the two apart here; KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL picks one.
    return is_string && !conventions.empty_is_null ? column.append_text("") : column.append_null();
  } else if (trim(*cell).empty()) {
    return is_string ? column.append_text("") : column.append_null();
  }
  if (!parser.append(*cell, column)) throw Error("bad_value", "{}", parser.problem(*cell));
}

Column column_of(const RowsOptions& options, size_t index, const Field& field, const Scope& scope) {
  if (options.fields[index].empty_string) {
    return Column::repeat(value_of(options.fields[index], field, scope), options.data.size());
  }
  const TextParser parser(field, scope.conventions());
  ColumnBuilder column(field.type, options.data.size());
  for (const Line& line : options.data) {
    try {
      const bool has_surplus =
          !scope.conventions().kettle && line.cells.size() > options.fields.size();
      if (index >= line.cells.size() || has_surplus) {
        throw Error("bad_option", "a row has {} for {}", counted(line.cells.size(), "value"),
                    counted(options.fields.size(), "field"));
      }
      append_cell(line.cells[index], parser, scope.conventions(), column);
    } catch (Error& error) {
      error.at({.line = line.line}).field(field.name);
      throw;
    }
  }
  return column.finish();
}

Bound bind(const RowsOptions& options, BindContext& context) {
  Schema fields;
  std::vector<Column> columns;
  for (size_t i = 0; i < options.fields.size(); ++i) {
    if (options.fields[i].name.empty()) continue;
    Field field = field_of(options.fields[i], context);
    columns.push_back(column_of(options, i, field, context));
    fields.add(std::move(field));
  }
  const Batch all(share(std::move(fields)), std::move(columns), options.data.size());
  return produce(all.schema(), [all](StepContext& running) {
    for (size_t first = 0; first < all.rows(); first += running.batch_rows()) {
      running.emit(all.slice(first, std::min(running.batch_rows(), all.rows() - first)));
    }
  });
}

void describe(StepSpec<RowsOptions>& step) {
  step.name = "rows";
  step.kettle = "DataGrid";
  step.family = "Sources";
  step.summary = "Gives rows that are written in the step itself.";
  step.example =
      "- rows:\n"
      "    fields: [{name: id, type: integer}, country]\n"
      "    data: [[1, Chile], [2, null]]";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
