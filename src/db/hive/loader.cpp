#include <algorithm>

#include "db/hive/cell_text.h"
#include "db/hive/connection.h"
#include "db/range_loader.h"
#include "files/byte_set.h"

namespace decant::db::hive {
namespace {

using Fault = std::string_view;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr Fault kHasBreak = "holds a line break, which the table's files cannot keep";
constexpr Fault kHasSeparator = "holds the separator of the table's files";
constexpr Fault kNoPartition = "names no partition";

/// What keeps a cell from being read back from a file of this layout.
Fault layout_fault(std::string_view cell, const TextLayout& layout, bool is_text) {
  const auto has = [&](char byte) { return cell.find(byte) != std::string_view::npos; };
  const bool is_escaped = is_text && layout.escape != 0;
  if (cell == layout.null && !(is_escaped && has(layout.escape))) return "would be read as NULL";
  if (!layout.escapes_line_breaks && (has('\n') || has('\r'))) return kHasBreak;
  return !is_escaped && has(layout.separator) ? kHasSeparator : Fault();
}

void append_escaped(std::string_view cell, const TextLayout& layout, Bytes& out) {
  if (layout.escape == 0) return out.append(cell);
  // Hadoop drops one from the start of a file.
  if (cell.starts_with(kByteOrderMark)) out.append(layout.escape);
  const files::ByteSet special(layout.separator, layout.escape, '\n', '\r');
  for (const char* at = cell.begin();; ++at) {
    const char* const start = std::exchange(at, special.find(at, cell.end()));
    out.append({start, at});
    if (at == cell.end()) return;
    out.append(layout.escape);
    out.append(*at == '\n' ? 'n' : *at == '\r' ? 'r' : *at);
  }
}

/// Prints rows as the lines of a table's pending file.
class LineLoader final : public Loader {
 public:
  LineLoader(Connection& connection, LoadOptions options, const SchemaPtr& fields)
      : connection_(connection),
        options_(std::move(options)),
        parameters_(fields, connection.address(), connection.conventions()) {
    const PendingLoad& load = connection.pending(options_.table);
    const TableLayout& table = load.table();
    file_layout_ = load.file_layout();
    table_layout_ = table.text();
    for (size_t i = 0; i < table.columns.size(); ++i) {
      if (!load.is_fixed(i)) cells_.push_back({table.columns[i], i, i >= table.stored_columns()});
    }
    for (size_t field = 0; field < options_.columns.size(); ++field) connect_field(field);
    for (const Cell& cell : cells_) {
      if (!cell.is_partition || cell.text) continue;
      throw Error("unknown_column", "table {} is partitioned by {}, which the rows lack",
                  table.name.sql, cell.column.name);
    }
  }

  Loaded write(const Batch& batch) override {
    const Columns columns = parameters_.convert(batch);
    Loaded loaded;
    lines_.clear();
    for (size_t row = 0; row < batch.rows(); ++row) {
      const size_t start = lines_.size();
      std::optional<Rejection> refusal = print_line(columns, row);
      if (!refusal) continue;
      lines_.truncate(start);
      if (!options_.reject_rows) {
        throw in_loaded_rows(
            Error("row_refused", "{}", refusal->message).field(refusal->field).help(refusal->help),
            options_.table, given_ + static_cast<int64_t>(row));
      }
      loaded.rejections.push_back(std::move(*refusal));
    }
    given_ += static_cast<int64_t>(batch.rows());
    PendingLoad& load = connection_.pending(options_.table);
    for (const Cell& cell : cells_) {
      if (cell.text) load.fills(cell.index);
    }
    load.append(lines_.view());
    connection_.note_change();
    return loaded;
  }

  void flush() override {
    if (!connection_.in_transaction()) connection_.commit();
  }

 private:
  struct Cell {
    ColumnType column;
    size_t index;
    bool is_partition;
    size_t field = 0;
    /// Nothing if no field fills it.
    std::optional<CellText> text;
  };

  void connect_field(size_t field) {
    const std::string name = connection_.dialect().parts({options_.columns[field]}).back();
    const auto cell = std::ranges::find_if(
        cells_, [&](const Cell& each) { return equals_ignoring_case(each.column.name, name); });
    if (cell == cells_.end()) {
      throw Error("unknown_column", "table {} has no column \"{}\"", options_.table.sql, name);
    }
    if (cell->text) throw Error("sql", "two fields go to the column \"{}\"", name);
    cell->field = field;
    cell->text.emplace(cell->column, parameters_[field]);
  }

  std::optional<Rejection> print_line(const Columns& columns, size_t row) {
    for (const Cell& cell : cells_) {
      const bool is_null = !cell.text || columns[cell.field].is_null(row);
      value_.clear();
      Fault fault = is_null ? Fault() : cell.text->print(columns[cell.field], row, value_);
      if (fault.empty()) fault = place_fault(cell, is_null);
      if (!fault.empty()) {
        return refusal(cell, row, is_null ? "NULL" : cell.text->shown(columns[cell.field], row),
                       fault);
      }
      if (is_null) {
        lines_.append(file_layout_.null);
      } else {
        append_escaped(value_.view(), file_layout_, lines_);
      }
      lines_.append(&cell == &cells_.back() ? '\n' : file_layout_.separator);
    }
    return std::nullopt;
  }

  Fault place_fault(const Cell& cell, bool is_null) const {
    const bool is_text = cell.column.kind == SqlKind::Text;
    // Both would come back as "__HIVE_DEFAULT_PARTITION__".
    if (cell.is_partition) return is_text && value_.empty() ? kNoPartition : Fault();
    if (is_null || !table_layout_ || cell.column.kind == SqlKind::Binary) return {};
    return layout_fault(value_.view(), *table_layout_, is_text);
  }

  Rejection refusal(const Cell& cell, size_t row, const std::string& value, Fault fault) const {
    Rejection rejection{.row = row,
                        .message = message("{} for the {} column {} {}", value,
                                           cell.column.native_type, cell.column.name, fault),
                        .field = parameters_[cell.field].name};
    if (fault == kHasBreak || fault == kHasSeparator) {
      rejection.help =
          "mend the value (Sqoop has --hive-drop-import-delims), or load an ORC or Parquet table "
          "or one that decant made";
    }
    return rejection;
  }

  Connection& connection_;
  LoadOptions options_;
  Parameters parameters_;
  TextLayout file_layout_;
  std::optional<TextLayout> table_layout_;
  std::vector<Cell> cells_;
  Bytes value_;
  Bytes lines_;
  int64_t given_ = 0;
};

}  // namespace

std::unique_ptr<Loader> make_loader(Connection& connection, const LoadOptions& options,
                                    const SchemaPtr& fields) {
  return std::make_unique<LineLoader>(connection, options, fields);
}

}  // namespace decant::db::hive
