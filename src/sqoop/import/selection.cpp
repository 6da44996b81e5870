#include "sqoop/import/selection.h"

#include <algorithm>

#include "copy/database/catalog.h"
#include "copy/database/row_label.h"
#include "values/exact_conventions.h"

namespace decant::sqoop {
namespace {

/// Also as `t.id`, `"id"` or `[id]`.
std::optional<size_t> find_column(const Words& names, std::string_view written) {
  if (const auto index = copy::find_name(names, written)) return index;
  if (written.find('(') != std::string_view::npos) return std::nullopt;
  std::string name(written.substr(written.rfind('.') + 1));
  std::erase_if(name, [](char letter) {
    return std::string_view("\"`[]").find(letter) != std::string_view::npos;
  });
  return copy::find_name(names, name);
}

size_t required_column(const Words& names, const std::string& written, std::string_view flag) {
  if (const auto index = find_column(names, written)) return *index;
  throw Error("unknown_column", "there is no column {} for {}", quoted_value(written), flag)
      .help(did_you_mean(written, names))
      .help("the columns are " + join(names, ", "));
}

/// Empty if the rows are not split.
std::string split_by(const ImportOptions& options, const copy::TableShape& shape) {
  if (options.mappers == 1 && options.boundary_query.empty() && options.split_limit <= 0) return "";
  if (!options.split_by.empty()) return options.split_by;
  if (!shape.primary_key.empty()) return shape.primary_key.front();
  if (options.mappers == 1 || options.resets_to_one_mapper) return "";
  throw usage_error(message("No primary key could be found for table {}", options.table))
      .help("name a column with --split-by, or give -m 1 or --autoreset-to-one-mapper");
}

std::pair<Value, Value> ask_for_two(db::Database& database, const std::string& sql) {
  const auto reader = database.query(sql);
  const std::optional<Batch> rows = reader->next();
  if (!rows || rows->schema()->size() < 2)
    throw usage_error("--boundary-query must give a row with the least and the greatest value");
  while (reader->next()) {
  }
  return {rows->value(0, 0), rows->value(0, 1)};
}

std::optional<Bounds> bounds_of(const std::pair<Value, Value>& values) {
  if (values.first.is_null() || values.second.is_null()) return std::nullopt;
  const auto text_of = [](const Value& value) {
    Bytes text;
    copy::print_value(Column::repeat(value, 1), 0, text);
    return std::string(text.view());
  };
  return Bounds{text_of(values.first), text_of(values.second)};
}

}  // namespace

Selection::Selection(const ImportOptions& options, copy::Source& source)
    : table{
          .name = options.schema.empty() ? options.label() : options.schema + "." + options.label(),
          .query = replace_all(options.query, kConditions, "(1 = 1)"),
          .target = options.label(),
          .filter = options.where,
          .mode = copy::Mode::Append} {
  const copy::TableShape whole = source.describe(table);
  const Words names = copy::names_of(whole.columns);
  if (options.columns.empty()) table.columns = names;
  for (const std::string& name : options.columns)
    table.columns.push_back(names[required_column(names, name, "--columns")]);
  written = table.columns.size();
  const auto read_too = [&](const std::string& name) -> size_t {
    if (std::ranges::count(table.columns, name) == 0) table.columns.push_back(name);
    return std::ranges::find(table.columns, name) - table.columns.begin();
  };

  if (options.incremental != Incremental::None) {
    check_column = names[required_column(names, options.check_column, "--check-column")];
    read_too(check_column);
    for (const std::string& key : whole.primary_key) read_too(key);
  }
  if (std::string split = split_by(options, whole); !split.empty()) {
    mappers = options.mappers;
    const bool must_be_column =
        options.query.empty() && split.find_first_of("(%+-*/:") == std::string::npos;
    if (must_be_column || find_column(names, split)) {
      split_column = read_too(names[required_column(names, split, "--split-by")]);
      if (options.query.empty())
        split = db::Dialect(*source.address()).quote(table.columns[*split_column]);
    }
    if (!options.boundary_query.empty()) apply_boundaries(options, source, split);
  }
  shape = source.describe(table);
}

/// Sqoop reads only what lies between the boundaries, and scripts choose rows that way. An
/// incremental import would never come back for the others, so it reads them too.
void Selection::apply_boundaries(const ImportOptions& options, copy::Source& source,
                                 const std::string& split_sql) {
  const std::shared_ptr<db::Database> database = source.connect(false);
  const auto values =
      ask_for_two(*database, replace_all(options.boundary_query, kConditions, "(1 = 1)"));
  bounds = bounds_of(values);
  if (options.incremental != Incremental::None) return;
  const auto literal = [&](const Value& value) {
    return database->dialect().literal(value, exact_conventions());
  };
  const std::string range = message("(({0}) >= {1} AND ({0}) <= {2} OR ({0}) IS NULL)", split_sql,
                                    literal(values.first), literal(values.second));
  if (!options.query.empty()) {
    table.query = replace_all(options.query, kConditions, range);
  } else {
    table.filter = options.where.empty() ? range : message("({}\n) AND {}", options.where, range);
  }
}

size_t Selection::written_column(const std::string& name, std::string_view flag) const {
  return required_column(
      {table.columns.begin(), table.columns.begin() + static_cast<ptrdiff_t>(written)}, name, flag);
}

Splits Selection::splits(const ImportOptions& options, copy::Source& source,
                         const std::string& condition) const {
  if (!split_column) return Splits(mappers);
  const db::ColumnInfo& column = shape.columns[*split_column];
  const Type type = column.field.type;
  std::optional<Bounds> found = type == Type::Boolean ? Bounds{"0", "1"} : bounds;
  if (!found && Splits::has_ranges(type)) {
    const std::string rows = source.select(table, shape);
    const std::shared_ptr<db::Database> database = source.connect(true);
    try {
      found = bounds_of(ask_for_two(
          *database, message("SELECT MIN({0}), MAX({0}) FROM (\n{1}\n) decant_rows{2}{3}",
                             database->dialect().quote(column.name), rows,
                             condition.empty() ? "" : " WHERE ", condition)));
    } catch (const Error& error) {
      // Reading the rows meets the same value, such as a zero date, and can name its row.
      if (error.code() != "bad_value") throw;
    }
  }
  return {*split_column, type, found, options};
}

uint64_t Selection::count_rows(copy::Source& source) const {
  const std::string sql =
      message("SELECT COUNT(*) FROM (\n{}\n) decant_rows", source.select(table, shape));
  return parse_integer(copy::ask(*source.connect(true), sql)).value_or(0);
}

}  // namespace decant::sqoop
