#include <algorithm>

#include "base/cancellation.h"
#include "db/hbase/changes.h"
#include "sdk/held_writes.h"
#include "sdk/step.h"
#include "steps/hbase/mapping.h"

namespace decant::hbase {
namespace {

using db::hbase::Change;

constexpr const char* kNullKey = "HBaseOutput001";
constexpr const char* kRefused = "HBaseOutput002";
constexpr const char* kBadTuple = "HBaseOutput003";
constexpr const char* kBadDelete = "HBaseOutput004";

struct WriteOptions {
  TableOptions table;
  bool deletes = false;
  bool skips_log = false;
};

void declare(WriteOptions& write, Options& options) {
  declare_table(write.table, Direction::Write, options);
  options.flag(write.deletes, "delete")
      .xml("delete_rows_by_key")
      .injected("DELETE_ROW_KEY")
      .help("Deletes the rows that have these keys.");
  options.flag(write.skips_log, "skip_wal")
      .xml("disable_wal")
      .injected("DISABLE_WRITE_TO_WAL")
      .help("Passes by the write-ahead log, so that a crash of the server may lose the rows.");
  options.passes_over("write_buffer_size");
}

/// One input field, and the cell that it becomes.
struct Source {
  size_t index;
  MappedColumn column;
};

/// The key comes first. For tuples, the family, the column, the value and any visibility follow.
std::vector<Source> sources_of(const Schema& input, const Mapping& mapping, bool deletes) {
  std::vector<Source> sources{{input.index(mapping.key.name), mapping.key}};
  if (deletes) return sources;
  if (mapping.has_tuples) {
    for (const char* name : {"Family", "Column"}) sources.push_back({input.index(name), {name}});
    sources.push_back({input.index("Value"), mapping.column("Value")});
    const auto index = input.find("Visibility");
    if (index && std::ranges::count(mapping.columns, "Visibility", &MappedColumn::name) > 0)
      sources.push_back({*index, mapping.column("Visibility")});
    return sources;
  }
  for (size_t index = 0; index < input.size(); ++index) {
    if (index != sources[0].index) sources.push_back({index, mapping.column(input[index].name)});
  }
  return sources;
}

/// A batch's rows as changes to the table.
class RowEncoder {
 public:
  RowEncoder(const Batch& batch, const std::vector<Source>& sources, const char* code,
             const Conventions& conventions)
      : sources_(sources), faults_(batch.rows()) {
    for (const Source& source : sources)
      cells_.push_back(encoded(batch, source, code, conventions));
  }

  void add_delete(size_t row) {
    if (!has_key(row, kBadDelete)) return;
    changes_.add({Change::Kind::EraseRow});
    changes_.end_row(cells_[0].text(row));
  }

  void add_row(size_t row) {
    if (!has_key(row, kNullKey)) return;
    bool has_cell = false;
    for (size_t index = 1; index < cells_.size(); ++index) {
      const MappedColumn& column = sources_[index].column;
      has_cell |= put(column.family, column.qualifier, cells_[index], row);
    }
    if (has_cell) return changes_.end_row(cells_[0].text(row));
    refuse(row, "every field but the key is NULL, and HBase has no row without a cell", "Unknown",
           kRefused);
  }

  void add_tuple(size_t row, const std::vector<std::string>& families) {
    if (!has_key(row, kBadTuple)) return;
    for (size_t index = 1; index <= 3; ++index) {
      const std::string& name = sources_[index].column.name;
      if (cells_[index].is_null(row))
        return refuse(row, message("the field {} is NULL", name), name, kBadTuple);
    }
    const std::string_view family = cells_[1].text(row);
    if (std::ranges::count(families, family) == 0) {
      return refuse(row, "the table has no column family " + quoted_value(family), "Family",
                    kRefused);
    }
    const ColumnOptions column{.qualifier = std::string(cells_[2].text(row))};
    put(family, MappedColumn::of(column).qualifier, cells_[3], row);
    if (cells_.size() > 4) put(family, "Visibility", cells_[4], row);
    changes_.end_row(cells_[0].text(row));
  }

  Batch changes() { return changes_.finish(); }

  Rejections rejections() const {
    Rejections all;
    for (const std::optional<Rejection>& fault : faults_) {
      if (fault) all.push_back(*fault);
    }
    return all;
  }

 private:
  Column encoded(const Batch& batch, const Source& source, const char* code,
                 const Conventions& conventions) {
    const Field& field = batch.field(source.index);
    const Encoding& encoding = source.column.encoding;
    const Type type = encoding.field_type();
    const Column given = batch.column(source.index);
    Rejections unconverted;
    const Column values = type == Type::String
                              ? TextPrinter(field, conventions).print(given)
                              : Converter(field, type, conventions).convert(given, unconverted);
    for (const Rejection& each : unconverted) refuse(each.row, each.message, field.name, code);
    const bool empty_is_null = conventions.empty_is_null && given.type() == Type::String;
    ColumnBuilder cells(Type::Binary, values.size());
    for (size_t row = 0; row < values.size(); ++row) {
      if (values.is_null(row) || (empty_is_null && given.text(row).empty())) {
        cells.append_null();
        continue;
      }
      const std::string problem = encoding.encode(values, row, cells.characters());
      if (!problem.empty()) refuse(row, problem, field.name, code);
      cells.end_text();
    }
    return cells.finish();
  }

  void refuse(size_t row, const std::string& problem, const std::string& field, const char* code) {
    if (!faults_[row]) faults_[row] = Rejection{row, problem, field, code};
  }

  bool has_key(size_t row, const char* code) {
    const std::string problem = cells_[0].is_null(row)
                                    ? "the row key is NULL"
                                    : db::hbase::fault_of_key(cells_[0].text(row));
    if (!problem.empty()) refuse(row, problem, sources_[0].column.name, code);
    return !faults_[row];
  }

  /// A NULL leaves the cell as it is.
  bool put(std::string_view family, std::string_view qualifier, const Column& cells, size_t row) {
    if (cells.is_null(row)) return false;
    changes_.add({Change::Kind::Put, family, qualifier, cells.text(row)});
    return true;
  }

  const std::vector<Source>& sources_;
  std::vector<std::optional<Rejection>> faults_;
  std::vector<Column> cells_;
  db::hbase::ChangeBuilder changes_;
};

class WriteHBase : public Step {
 public:
  explicit WriteHBase(WriteOptions options) : options_(std::move(options)) {}

  void consume(const Batch& batch, StepContext& context) override {
    if (!held_) open(*batch.schema(), context);
    const char* code = options_.deletes ? kBadDelete : has_tuples_ ? kBadTuple : kRefused;
    RowEncoder encoder(batch, sources_, code, context.conventions());
    for (size_t row = 0; row < batch.rows(); ++row) {
      if (options_.deletes) {
        encoder.add_delete(row);
      } else if (has_tuples_) {
        encoder.add_tuple(row, families_);
      } else {
        encoder.add_row(row);
      }
    }
    const Batch changes = encoder.changes();
    if (!changes.empty()) held_->add(changes);
    context.count({.output = changes.rows()});
    context.emit_except(batch, batch, encoder.rejections());
  }

  void finish(StepContext& context) override {
    if (!held_) return;
    const auto send = [client = client_, table = table_, held = held_,
                       skips_log = options_.skips_log, stop = context.stop()] {
      held->for_each([&](const Batch& changes) {
        db::hbase::send(*client, table, changes, {skips_log, [&] { throw_if_stopped(stop); }});
      });
    };
    const auto shared = context.share_in_run(HeldWrites::kName, std::make_shared<HeldWrites>());
    std::static_pointer_cast<HeldWrites>(shared)->add(
        {context.name(), message("sent some or all of its rows to the HBase table {}", table_),
         send});
  }

 private:
  void open(const Schema& input, StepContext& context) {
    client_ = std::make_shared<db::hbase::Client>(options_.table.gateway(context), context.stop());
    table_ = context.resolve(options_.table.table);
    families_ = client_->required_families(table_);
    const Mapping mapping = Mapping::of(options_.table, context, *client_);
    has_tuples_ = mapping.has_tuples;
    sources_ = sources_of(input, mapping, options_.deletes);
    for (const Source& source : sources_) {
      if (!has_tuples_) check_family(source.column, families_);
    }
    held_ = std::make_shared<RowBuffer>(context.memory());
  }

  WriteOptions options_;
  std::shared_ptr<db::hbase::Client> client_;
  std::string table_;
  std::vector<std::string> families_;
  bool has_tuples_ = false;
  std::vector<Source> sources_;
  std::shared_ptr<RowBuffer> held_;
};

Bound bind(const WriteOptions& options, BindContext& context) {
  options.table.check();
  const std::optional<Mapping> mapping = Mapping::embedded(options.table);
  if (mapping && !context.input_was_empty()) {
    for (const Source& source : sources_of(*context.input(), *mapping, options.deletes))
      source.column.encoding.field_type();
  }
  return {context.input(), std::make_unique<WriteHBase>(options)};
}

void describe(StepSpec<WriteOptions>& step) {
  step.name = "write_hbase";
  step.kettle = "HBaseOutput";
  step.family = "Databases";
  step.summary = "Puts rows into an HBase table, or deletes them, once all steps have finished.";
  step.example =
      "- write_hbase: {table: users, key: id, columns: [{name: age, family: f, type: long}]}";
  step.side_effects = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant::hbase
