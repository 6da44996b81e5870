#include <algorithm>

#include "sdk/step.h"
#include "steps/hbase/cell_filter.h"

namespace decant::hbase {
namespace {

using db::hbase::Cell;
using db::hbase::Row;

struct ReadOptions {
  struct Output {
    ColumnOptions column;
    std::string format;
  };

  TableOptions table;
  std::vector<Output> fields;
  Text start;
  Text stop;
  std::vector<FilterOptions> filters;
  bool match_any = false;
};

void declare_output(ReadOptions::Output& output, Options& options) {
  ColumnOptions& column = output.column;
  options.text(column.name, "name")
      .xml("alias")
      .injected("OUTPUT_FIELD_ALIAS")
      .required()
      .help("The key or a column of the mapping.");
  options.text(output.format, "format").injected("OUTPUT_FIELD_FORMAT").help("The field's mask.");
  options.text(column.family, "family")
      .injected("OUTPUT_FIELD_FAMILY")
      .help("If it is given, this and the next three take the place of the mapping's.");
  options.text(column.qualifier, "column")
      .injected("OUTPUT_FIELD_COLUMN_NAME")
      .help("The cell's qualifier.");
  options.choice(column.type, "type", cell_types())
      .injected("OUTPUT_FIELD_TYPE")
      .help("How the cell holds its value.");
  options.text(column.labels, "allowed").xml("index_values").help("The only texts it may hold.");
  options.passes_over("table_name|mapping_name|key");
}

void declare(ReadOptions& read, Options& options) {
  declare_table(read.table, Direction::Read, options);
  options.list(read.fields, "fields", declare_output)
      .xml("output_fields/field")
      .help("Which of the mapping's fields to read; without any, all.");
  options.text(read.start, "start")
      .xml("key_start")
      .injected("START_KEY_VALUE")
      .help("The first key. A number or a date may have @ and its mask after it.");
  options.text(read.stop, "stop")
      .xml("key_stop")
      .injected("STOP_KEY_VALUE")
      .help("The key after the last. If it is the first, that one row is read.");
  options.list(read.filters, "filters", declare_filter)
      .xml("column_filters/filter")
      .help("Tests that a row must pass. One that lacks the cell fails.");
  options.flag(read.match_any, "match_any")
      .xml("match_any_filter")
      .injected("MATCH_ANY_FILTER")
      .help("One test is enough.");
  options.passes_over("scanner_cache_size");
}

/// Turns the rows of a scan into a step's.
class RowReader {
 public:
  RowReader(const ReadOptions& options, Mapping mapping, const Scope& scope)
      : mapping_(std::move(mapping)), match_any_(options.match_any) {
    choose_fields(options, scope);
    for (const FilterOptions& each : options.filters) {
      if (auto filter = CellFilter::of(each, mapping_, scope)) {
        filters_.push_back(std::move(*filter));
      } else {
        ignored_filters_.push_back(scope.resolve(each.field));
      }
    }
    choose_range(options, scope);
    // So Kettle never sees a row that has none of the chosen cells.
    if (scope.conventions().kettle && !options.fields.empty() && !mapping_.has_tuples)
      scan_only_chosen_cells();
  }

  const SchemaPtr& fields() const { return fields_; }
  const db::hbase::Scan& scan() const { return scan_; }
  const std::vector<std::string>& ignored_filters() const { return ignored_filters_; }

  void check_families(const std::vector<std::string>& families) const {
    for (const std::string& family : mapping_.tuple_families)
      check_family({.family = family}, families);
    if (mapping_.has_tuples) return;
    for (const MappedColumn& column : columns_) check_family(column, families);
    for (const CellFilter& filter : filters_) check_family(filter.column, families);
  }

  void read(const Row& row, BatchBuilder& out) const {
    if (!mapping_.has_tuples) return append(row, nullptr, out);
    for (const std::string& family : mapping_.tuple_families) {
      for (const Cell& cell : row.cells) {
        if (cell.family == family) append(row, &cell, out);
      }
    }
    if (!mapping_.tuple_families.empty()) return;
    for (const Cell& cell : row.cells) append(row, &cell, out);
  }

 private:
  void choose_fields(const ReadOptions& options, const Scope& scope) {
    Schema fields;
    const auto add = [&](const MappedColumn& column, const std::string& mask) {
      Field field = make_field(column.name, column.encoding.field_type(), scope.conventions());
      if (!mask.empty()) field.format.mask = mask;
      if (column.encoding.is_key) key_mask_ = mask;
      field.origin = scope.name();
      fields.add(std::move(field));
      columns_.push_back(column);
    };
    for (const auto& [own, mask] : options.fields) {
      const MappedColumn& mapped = mapping_.column(own.name);
      add(own.family.empty() || mapped.encoding.is_key ? mapped : MappedColumn::of(own), mask);
    }
    if (options.fields.empty()) {
      add(mapping_.key, "");
      for (const MappedColumn& column : mapping_.columns) add(column, "");
    }
    fields_ = share(std::move(fields));
  }

  void choose_range(const ReadOptions& options, const Scope& scope) {
    const auto bound = [&](const Text& text) {
      return key_bound(scope.resolve(text), mapping_.key.encoding, key_mask_, scope);
    };
    scan_.start = bound(options.start);
    // Kettle looks at the stop key only after a start key.
    if (!options.start.empty() || !scope.conventions().kettle) scan_.stop = bound(options.stop);
    if (!scan_.stop.empty() && scan_.stop == scan_.start) scan_.stop += '\0';
    if (match_any_ && filters_.size() > 1) return;
    for (const CellFilter& filter : filters_) {
      if (!filter.column.encoding.is_key || filter.prefix.empty()) continue;
      std::string after = filter.prefix;
      ++after.back();  // UTF-8 has no byte FF
      scan_.start = std::max(scan_.start, filter.prefix);
      scan_.stop = scan_.stop.empty() ? after : std::min(scan_.stop, after);
    }
  }

  void scan_only_chosen_cells() {
    for (const MappedColumn& column : columns_) {
      if (!column.encoding.is_key) scan_.columns.push_back({column.family, column.qualifier});
    }
    if (scan_.columns.empty()) return;
    for (const CellFilter& filter : filters_) {
      const MappedColumn& column = filter.column;
      if (!column.encoding.is_key) scan_.columns.push_back({column.family, column.qualifier});
    }
  }

  /// `tuple` is the cell that makes the row, if cells are rows.
  std::optional<std::string_view> bytes_of(const MappedColumn& column, const Row& row,
                                           const Cell* tuple) const {
    if (column.encoding.is_key) return row.key;
    if (tuple == nullptr) {
      const Cell* cell = row.find(column.family, column.qualifier);
      return cell != nullptr ? std::optional<std::string_view>(cell->value) : std::nullopt;
    }
    if (equals_ignoring_case(column.name, "Family")) return tuple->family;
    if (equals_ignoring_case(column.name, "Column")) return tuple->qualifier;
    if (equals_ignoring_case(column.name, "Value")) return tuple->value;
    if (!equals_ignoring_case(column.name, "Timestamp")) return std::nullopt;
    stamp_.clear();
    Encoding{CellType::Long}.encode(Column::repeat(Value::of_integer(tuple->timestamp), 1), 0,
                                    stamp_);
    return stamp_.view();
  }

  void append(const Row& row, const Cell* tuple, BatchBuilder& out) const {
    const MappedColumn* at = nullptr;
    try {
      const auto passes = [&](const CellFilter& filter) {
        at = &filter.column;
        const auto bytes = bytes_of(filter.column, row, tuple);
        return bytes && filter.passes(*bytes);
      };
      const bool needs_one = match_any_ && !filters_.empty();
      if (needs_one ? std::ranges::none_of(filters_, passes)
                    : !std::ranges::all_of(filters_, passes))
        return;
      for (size_t index = 0; index < columns_.size(); ++index) {
        at = &columns_[index];
        if (const auto bytes = bytes_of(*at, row, tuple)) {
          at->encoding.decode(*bytes, out[index]);
        } else {
          out[index].append_null();
        }
      }
      out.end_row();
    } catch (Error& error) {
      if (at != nullptr) error.field(at->name);
      error.note(message("in the HBase row \"{}\"", db::hbase::shown(row.key)));
      throw;
    }
  }

  Mapping mapping_;
  bool match_any_;
  std::vector<MappedColumn> columns_;
  SchemaPtr fields_;
  std::string key_mask_;
  std::vector<CellFilter> filters_;
  std::vector<std::string> ignored_filters_;
  db::hbase::Scan scan_;
  mutable Bytes stamp_;
};

void run(const ReadOptions& options, StepContext& context) {
  db::hbase::Client client(options.table.gateway(context), context.stop());
  const std::string table = context.resolve(options.table.table);
  const std::vector<std::string> families = client.required_families(table);
  const RowReader reader(options, Mapping::of(options.table, context, client), context);
  reader.check_families(families);
  for (const std::string& field : reader.ignored_filters()) {
    context.log().report(
        {.severity = Severity::Warning,
         .code = "ignored_filter",
         .message = message("as in Kettle, the comparison of the text {} has no effect", field),
         .help = "use a regular expression"});
  }
  BatchBuilder rows(reader.fields());
  const auto emit = [&] {
    context.count({.input = rows.rows()});
    context.emit(rows.finish());
  };
  client.scan(table, reader.scan(), [&](const std::vector<Row>& page) {
    for (const Row& row : page) {
      reader.read(row, rows);
      if (rows.rows() >= context.batch_rows() || rows.bytes() >= kBatchBytes) emit();
    }
  });
  emit();
}

Bound bind(const ReadOptions& options, BindContext& context) {
  options.table.check();
  const std::optional<Mapping> mapping = Mapping::embedded(options.table);
  // `decant check` binds too, and does not know the variables that a job will set.
  const auto is_unset = [&](const Text& text) {
    return context.resolve(text).find("${") != std::string::npos;
  };
  ReadOptions known = options;
  if (is_unset(known.start) || is_unset(known.stop)) known.start = known.stop = Text();
  std::erase_if(known.filters, [&](const FilterOptions& filter) {
    return is_unset(filter.field) || is_unset(filter.value) || is_unset(filter.format);
  });
  return produce(mapping ? RowReader(known, *mapping, context).fields() : nullptr,
                 [options](StepContext& running) { run(options, running); });
}

void describe(StepSpec<ReadOptions>& step) {
  step.name = "read_hbase";
  step.kettle = "HBaseInput";
  step.family = "Databases";
  step.summary = "Reads the rows of an HBase table, or a range of them.";
  step.example =
      "- read_hbase: {table: users, key: id, columns: [{name: age, family: f, type: long}]}";
  step.source = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant::hbase
