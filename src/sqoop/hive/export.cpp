#include "copy/database/catalog.h"
#include "sqoop/hive/table.h"
#include "sqoop/hive/transfer.h"

namespace decant::sqoop {
namespace {

class HiveSource final : public copy::Source {
 public:
  HiveSource(const CommandLine& line, std::vector<ExportColumn> columns, RowOrigins& origins,
             const Session& session)
      : table_(line, HiveOptions::of(line, ""), session),
        columns_(std::move(columns)),
        origins_(origins) {
    for (const ExportColumn& column : columns_)
      shape_.columns.push_back({column.field().name, column.field()});
    origins.add(0, {table_.options().table, 1});
    sql_ = select();
  }

  std::string display() const override { return table_.options().table; }
  Words tables() override { return {}; }
  copy::TableShape describe(const copy::TableSpec& /*table*/) override { return shape_; }
  bool take_snapshot() override { return false; }

  std::vector<copy::Part> parts(const copy::TableSpec& /*table*/, const copy::TableShape& /*shape*/,
                                int /*most*/) override {
    return {
        [this](const copy::Receiver& receive, const std::stop_token& /*stop*/) { read(receive); }};
  }

 private:
  std::string select() const {
    const db::hive::Connection& hive = table_.connection();
    const db::hive::TableLayout layout = table_.layout();
    Words names;
    for (const db::ColumnType& column : layout.columns) names.push_back(column.name);
    const auto spelt = [&](const std::string& name) {
      if (const auto index = copy::find_name(names, name))
        return hive.dialect().quote(names[*index]);
      throw Error("unknown_column", "table {} in Hive has no column \"{}\"", display(), name)
          .note("its columns are " + join(names, ", "))
          .help("name the columns to fill with --columns");
    };
    Words selected;
    for (const ExportColumn& column : columns_) selected.push_back(spelt(column.field().name));
    Words conditions;
    for (const auto& [key, value] : table_.options().partition)
      conditions.push_back(spelt(key) + " = " + hive.literal(value));
    return message("SELECT {} FROM {}{}{}", join(selected, ", "), layout.name.sql,
                   conditions.empty() ? "" : " WHERE ", join(conditions, " AND "));
  }

  void read(const copy::Receiver& receive) const {
    const SchemaPtr fields = shape_.schema();
    const std::unique_ptr<db::Reader> reader = table_.connection().query(sql_);
    uint64_t rows = 0;
    while (const std::optional<Batch> batch = reader->next()) {
      std::vector<Column> values;
      for (const ExportColumn& column : columns_) {
        const files::Refusal refuse = [&](size_t row, const std::string& problem) {
          return Error("bad_value", "{}", problem)
              .at(origins_.of(rows + row))
              .field(column.field().name);
        };
        values.push_back(column.from_stored(batch->column(values.size()), {}, refuse));
      }
      rows += batch->rows();
      receive(Batch(fields, std::move(values), batch->rows()));
    }
  }

  HiveTable table_;
  std::vector<ExportColumn> columns_;
  RowOrigins& origins_;
  copy::TableShape shape_;
  std::string sql_;
};

}  // namespace

std::unique_ptr<copy::Source> hive_source(const CommandLine& line,
                                          std::vector<ExportColumn> columns, RowOrigins& origins,
                                          const Session& session) {
  return std::make_unique<HiveSource>(line, std::move(columns), origins, session);
}

}  // namespace decant::sqoop
