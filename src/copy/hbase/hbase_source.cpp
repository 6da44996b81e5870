#include <algorithm>
#include <mutex>

#include "copy/database/catalog.h"
#include "copy/files/column_types.h"
#include "copy/files/row_filter.h"
#include "copy/hbase/cell_text.h"
#include "copy/hbase/endpoints.h"
#include "copy/hbase/table_record.h"
#include "files/charset.h"

namespace decant::copy {
namespace {

using db::hbase::Cell;
using db::hbase::Row;
using db::hbase::shown;
using CellName = std::pair<std::string, std::string>;

constexpr const char* kKeyColumn = "row_key";
constexpr size_t kMostColumns = 10'000;

struct ExaminedTable {
  TableShape shape;
  /// For each column. The row key has no family.
  std::vector<CellName> cells;
  /// For a table that a copy wrote.
  std::optional<HBaseLayout> layout;

  void add(const std::string& name, CellName cell, bool is_text) {
    const Field field{.name = name,
                      .type = is_text ? Type::String : Type::Binary,
                      .native_type = is_text ? "text" : "bytea"};
    shape.columns.push_back({name, field, !cell.first.empty()});
    cells.push_back(std::move(cell));
  }
};

bool is_text(std::string_view bytes) {
  return bytes.find('\0') == std::string_view::npos && files::is_utf8(bytes);
}

/// HBase knows neither columns nor types, so only a look at every row finds them all.
ExaminedTable survey(db::hbase::Client& client, const std::string& table, bool has_one_family) {
  bool keys_are_text = true;
  std::map<CellName, bool> are_text;
  client.scan(table, {}, [&](const std::vector<Row>& rows) {
    for (const Row& row : rows) {
      keys_are_text &= is_text(row.key);
      for (const Cell& cell : row.cells)
        are_text.try_emplace({cell.family, cell.qualifier}, true).first->second &=
            is_text(cell.value);
    }
    if (are_text.size() <= kMostColumns) return;
    throw Error("limit", "the table has more than {} different cells", with_commas(kMostColumns))
        .help("the step read_hbase can give a row for each cell");
  });
  ExaminedTable examined{.shape = {.primary_key = {kKeyColumn}}};
  examined.add(kKeyColumn, {}, keys_are_text);
  for (const auto& [cell, holds_text] : are_text) {
    const auto& [family, qualifier] = cell;
    const bool is_plain = has_one_family && !qualifier.empty() && qualifier != kKeyColumn;
    examined.add((is_plain ? "" : family + ":") + shown(qualifier), cell, holds_text);
  }
  return examined;
}

/// Turns HBase's rows into some of a table's columns.
class RowDecoder {
 public:
  RowDecoder(const ExaminedTable& table, const TableShape& wanted, bool wants_all)
      : table_(table), wants_all_(wants_all), rows_(wanted.schema()) {
    for (const size_t place : required_places(names_of(wanted.columns), table.shape))
      cells_.push_back(table.cells[place]);
  }

  BatchBuilder& rows() { return rows_; }

  void add(const Row& row) {
    if (table_.layout && !table_.layout->fits(row)) {
      throw Error("bad_value", "the row \"{}\" lacks the cell of its key, {}", shown(row.key),
                  table_.shape.primary_key.front())
          .note("decant copied this table here, and another program has added the row");
    }
    size_t found = 0;
    for (size_t index = 0; index < cells_.size(); ++index) {
      const auto& [family, qualifier] = cells_[index];
      const Cell* cell = row.find(family, qualifier);
      if (cell != nullptr) ++found;
      if (cell == nullptr && !family.empty()) {
        rows_[index].append_null();
      } else if (const std::string& bytes = cell != nullptr ? cell->value : row.key;
                 !read_cell(bytes, rows_[index])) {
        const Field& field = (*rows_.schema())[index];
        throw Error("bad_value", "{} in the row \"{}\" is no {}", quoted_value(shown(bytes)),
                    shown(row.key), field.native_type)
            .field(field.name);
      }
    }
    if (wants_all_ && found < row.cells.size()) refuse_other_cell(row);
    rows_.end_row();
  }

 private:
  void refuse_other_cell(const Row& row) const {
    for (const Cell& cell : row.cells) {
      if (std::ranges::count(cells_, CellName(cell.family, cell.qualifier)) > 0) continue;
      throw Error("unknown_column", "another program has added the cell {}:{} to the row \"{}\"",
                  cell.family, shown(cell.qualifier), shown(row.key))
          .help("list what to copy with --columns, where such a cell is family:qualifier");
    }
  }

  const ExaminedTable& table_;
  bool wants_all_;
  std::vector<CellName> cells_;
  BatchBuilder rows_;
};

class HBaseSource final : public Source {
 public:
  HBaseSource(db::Address address, EndpointSettings settings)
      : address_(std::move(address)), settings_(std::move(settings)) {}

  std::string display() const override { return address_.display(); }
  bool take_snapshot() override { return false; }

  std::vector<std::string> tables() override {
    std::vector<std::string> names = db::hbase::Client(address_, settings_.stop).tables();
    std::erase_if(names, [](const std::string& name) {
      return name.substr(name.find(':') + 1) == kRecordTable;
    });
    return names;
  }

  TableShape describe(const TableSpec& table) override {
    const TableShape whole = examined(table).shape;
    TableShape shape = with_columns(whole, table.columns);
    const RowFilter checked(table.filter, shape, whole);
    return shape;
  }

  std::vector<Part> parts(const TableSpec& spec, const TableShape& shape, int /*most*/) override {
    return {[this, spec, shape](const Receiver& receive, const std::stop_token& stop) {
      const ExaminedTable table = examined(spec);
      const RowFilter filter(spec.filter, shape, table.shape);
      RowDecoder decoder(table, filter.columns_to_read(), spec.columns.empty());
      BatchBuilder& rows = decoder.rows();
      const auto pass_on = [&] {
        if (const Batch kept = filter.applied(rows.finish()); !kept.empty()) receive(kept);
      };
      db::hbase::Client(address_, stop).scan(spec.name, {}, [&](const std::vector<Row>& page) {
        for (const Row& row : page) {
          decoder.add(row);
          if (rows.rows() >= settings_.batch_rows || rows.bytes() >= kBatchBytes) pass_on();
        }
      });
      pass_on();
    }};
  }

 private:
  ExaminedTable examined(const TableSpec& spec) {
    if (!spec.query.empty()) {
      throw Error("unsupported", "HBase takes no query")
          .help("choose rows and columns with a filter and a list of columns");
    }
    const std::scoped_lock lock(mutex_);
    if (!examined_.contains(spec.name)) examined_.emplace(spec.name, examine(spec.name));
    ExaminedTable table = examined_.at(spec.name);
    for (const std::string& name : spec.columns) {
      const size_t colon = name.find(':');
      if (table.layout && colon != std::string::npos && !table.shape.schema()->find(name))
        table.add(name, {name.substr(0, colon), name.substr(colon + 1)}, true);
    }
    return table;
  }

  ExaminedTable examine(const std::string& name) const {
    db::hbase::Client client(address_, settings_.stop);
    const size_t families = client.required_families(name).size();
    const TableRecord record(client, name);
    const std::optional<HBaseLayout> layout = record.layout();
    const std::optional<Row> first = client.first_row(name);
    if (!layout || (first && !layout->fits(*first))) return survey(client, name, families == 1);
    if (record.unfinished() != TableRecord::Unfinished::No) {
      throw Error("unfinished_load", "a copy into {} has begun and not ended", name)
          .help("wait for that copy, or run it again");
    }
    ExaminedTable table{.shape = layout->shape, .layout = layout};
    for (const db::ColumnInfo& column : table.shape.columns)
      table.cells.emplace_back(layout->family, column.name);
    return table;
  }

  db::Address address_;
  EndpointSettings settings_;
  std::mutex mutex_;
  std::map<std::string, ExaminedTable> examined_;
};

}  // namespace

std::unique_ptr<Source> hbase_source(const db::Address& address, const EndpointSettings& settings) {
  return std::make_unique<HBaseSource>(address, settings);
}

}  // namespace decant::copy
