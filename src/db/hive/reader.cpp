#include "db/hive/reader.h"

#include <algorithm>

namespace decant::db::hive {
namespace {

using net::thrift::Kind;

constexpr int kNanoseconds = 9;
/// The width of the rows is not known before some have come.
constexpr size_t kRowsOfFirstFetch = 256;

struct HiveType {
  std::string_view name;
  SqlKind kind = SqlKind::Other;
};

/// In the order of TTypeId.
constexpr HiveType kTypes[] = {{"boolean", SqlKind::Boolean},
                               {"tinyint", SqlKind::TinyInt},
                               {"smallint", SqlKind::SmallInt},
                               {"int", SqlKind::Int},
                               {"bigint", SqlKind::BigInt},
                               {"float", SqlKind::Float},
                               {"double", SqlKind::Float},
                               {"string", SqlKind::Text},
                               {"timestamp", SqlKind::Timestamp},
                               {"binary", SqlKind::Binary},
                               {"array"},
                               {"map"},
                               {"struct"},
                               {"uniontype"},
                               {"user_defined"},
                               {"decimal", SqlKind::Decimal},
                               {"void"},
                               {"date", SqlKind::Date},
                               {"varchar", SqlKind::Text},
                               {"char", SqlKind::Text},
                               {"interval_year_month"},
                               {"interval_day_time"},
                               {"timestamp with local time zone"}};

/// From a TPrimitiveTypeEntry, which the server sends for complex types too.
std::string declaration_of(const Item& entry) {
  const auto id = static_cast<size_t>(entry[1].number());
  if (!entry.exists() || id >= std::size(kTypes)) return "user_defined";
  const std::vector<Item>& qualifiers = entry[2][1].items();
  std::vector<std::string> sizes;
  for (const char* name : {"characterMaximumLength", "precision", "scale"}) {
    const auto found = std::ranges::find(qualifiers, name, &Item::text);
    if (found != qualifiers.end()) sizes.push_back(std::to_string((*std::next(found))[1].number()));
  }
  return std::string(kTypes[id].name) + (sizes.empty() ? "" : "(" + join(sizes, ",") + ")");
}

/// One column of a fetch: its values, and a bit for each that is NULL.
struct Cells {
  /// From a TColumn, a union.
  explicit Cells(const Item& column)
      : values(column.items().at(0)[1].items()), nulls(column.items().at(0)[2].text()) {}

  bool is_null(size_t row) const {
    return row / 8 < nulls.size() && ((nulls[row / 8] >> (row % 8)) & 1) != 0;
  }

  const std::vector<Item>& values;
  const std::string& nulls;
};

void append_value(const Item& value, const CellReader& reader, ColumnBuilder& out) {
  if (value.kind() == Kind::Bytes) return reader.append_text(value.text(), out);
  if (out.type() == Type::Boolean) return out.append_boolean(value.number() != 0);
  if (out.type() == Type::Integer) return out.append_integer(value.number());
  if (out.type() == Type::Number) return out.append_number(value.real());
  throw Error("connection", "the server sent values of another type than it announced");
}

class ResultReader final : public Reader {
 public:
  ResultReader(const Session& session, std::unique_ptr<Operation> operation)
      : operation_(std::move(operation)),
        most_rows_(session.options().batch_rows),
        wanted_rows_(std::min(most_rows_, kRowsOfFirstFetch)) {
    operation_->wait(session.options().stop);
    std::vector<ColumnType> types;
    for (const Item& column : operation_->has_rows() ? operation_->columns() : std::vector<Item>())
      types.push_back(column_type(column[1].text(), declaration_of(column[2][1].items().at(0)[1])));
    if (types.empty()) operation_.reset();
    schema_ = session.schema_of(types);
    for (size_t i = 0; i < types.size(); ++i)
      readers_.emplace_back((*schema_)[i], types[i].kind, session.zone(), session.conventions());
  }

  const SchemaPtr& schema() const override { return schema_; }

  std::optional<Batch> next() override {
    if (!operation_) return std::nullopt;
    const Item response = operation_->fetch(wanted_rows_);
    const std::vector<Item>& sent = response[3][3].items();
    if (response[3][4].exists() || (!sent.empty() && sent.size() != schema_->size())) {
      throw Error("unsupported_option", "the server sends its rows in a form that decant lacks")
          .help("set hive.server2.thrift.resultset.serialize.in.tasks=false in the address");
    }
    // Its `hasMoreRows` is always false: only an empty fetch tells the end.
    const size_t rows = sent.empty() ? 0 : Cells(sent[0]).values.size();
    if (rows == 0) {
      operation_.reset();
      return std::nullopt;
    }
    std::vector<Column> columns;
    columns.reserve(sent.size());
    for (const Item& each : sent) columns.push_back(column_of(Cells(each), columns.size(), rows));
    Batch batch(schema_, std::move(columns), rows);
    rows_read_ += static_cast<int64_t>(rows);
    wanted_rows_ = std::clamp<size_t>(kBatchBytes / (batch.bytes() / rows + 1), 1, most_rows_);
    return batch;
  }

 private:
  Column column_of(const Cells& cells, size_t index, size_t rows) const {
    ColumnBuilder out((*schema_)[index].type, rows);
    try {
      for (size_t row = 0; row < rows; ++row) {
        if (cells.is_null(row)) {
          out.append_null();
        } else {
          append_value(cells.values.at(row), readers_[index], out);
        }
      }
    } catch (const Error& error) {
      throw in_result_row(error, rows_read_ + static_cast<int64_t>(out.size()));
    }
    return out.finish();
  }

  std::unique_ptr<Operation> operation_;
  size_t most_rows_;
  size_t wanted_rows_;
  SchemaPtr schema_;
  std::vector<CellReader> readers_;
  int64_t rows_read_ = 0;
};

}  // namespace

ColumnType column_type(std::string name, const std::string& declared) {
  const std::string base = declared.substr(0, declared.find('('));
  const HiveType* known = std::ranges::find(kTypes, base, &HiveType::name);
  ColumnType type;
  if (known != std::end(kTypes)) {
    type = with_declared_sizes(declared);
    type.kind = known->kind;
  }
  if (type.kind == SqlKind::Timestamp) type.scale = kNanoseconds;
  type.name = std::move(name);
  type.native_type = declared;
  return type;
}

std::unique_ptr<Reader> read_result(const Session& session, std::unique_ptr<Operation> operation) {
  return std::make_unique<ResultReader>(session, std::move(operation));
}

}  // namespace decant::db::hive
