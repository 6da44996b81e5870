#include <algorithm>

#include "db/postgres/connection.h"
#include "db/postgres/copy_encoder.h"

namespace decant::db::postgres {
namespace {

constexpr std::string_view kBinaryHeader{"PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0", 19};
/// libpq tells of a refused row only when the COPY ends, so one is ended after this much.
constexpr size_t kLongestCopy = size_t{32} << 20;
constexpr size_t kMostParameters = 32'767;

class TableLoader final : public RangeLoader {
 public:
  TableLoader(Connection& connection, const LoadOptions& options, const SchemaPtr& fields)
      : RangeLoader(connection, options, fields),
        connection_(connection),
        link_(connection.link()) {
    const std::optional<CatalogTable> table = connection.look_up(options.table);
    const bool all_digits = !connection.conventions().kettle;
    std::vector<ServerType> types;
    path_ = table && !options.return_keys && connection.copy_equals_insert(*table)
                ? LoadPath::BinaryCopy
                : LoadPath::Inserts;
    for (size_t i = 0; i < parameters_.size(); ++i) {
      types.push_back(table ? type_of(*table, options.columns[i]) : ServerType{});
      path_ = std::min(path_, path_for(parameters_[i], types[i]));
      const bool as_numeric =
          all_digits && parameters_[i].type == Type::Number && types[i].id == kNumeric;
      parameter_types_.push_back(as_numeric ? kNumeric : parameter_type(parameters_[i].type));
    }
    encoder_.emplace(parameters_, std::move(types), all_digits);
    if (options.return_keys && table) returning_ = " RETURNING " + key_column(*table);
    // This finds what is wrong with the statement itself, such as a generated column, as INSERT
    // does.
    single_insert_ = prepare_insert(1);
    if (connection.is_redshift() && !options.reject_rows) recovery_ = Recovery::None;
  }
  ~TableLoader() override { connection_.retire(std::move(single_insert_)); }

  Loaded write(const Batch& batch) override {
    if (options_.reject_rows || connection_.is_redshift()) return RangeLoader::write(batch);
    throw_if_stopped(connection_.options().stop);
    const Columns columns = parameters_.convert(batch);
    const Range range{columns, 0, batch.rows()};
    ColumnBuilder keys(Type::Integer);
    if (encode(range)) {
      send_copy(range.size());
      if (link_.copy()->bytes >= kLongestCopy || !link_.in_transaction()) link_.end_copy();
    } else if (const std::optional<Refusal> refusal = send_inserts(range, keys)) {
      throw in_loaded_rows(refusal->error, options_.table, given_ + refusal->row);
    }
    given_ += batch.rows();
    return {.keys = options_.return_keys ? keys.finish() : Column()};
  }

  void flush() override {
    if (link_.copy()) link_.end_copy();
  }

 private:
  struct Refusal {
    size_t row;
    Error error;
  };

  ServerType type_of(const CatalogTable& table, const std::string& column) const {
    const std::string name = connection_.dialect().parts({column}).back();
    for (const CatalogColumn& candidate : table.columns) {
      if (candidate.info.name == name) return candidate.type;
    }
    return {};
  }

  // Kettle takes a new row's first column for its key.
  std::string key_column(const CatalogTable& table) const {
    auto key = std::ranges::find(table.columns, true, &CatalogColumn::is_counter);
    const bool first_will_do =
        !table.columns.empty() && table.columns[0].info.field.type == Type::Integer;
    if (first_will_do && (key == table.columns.end() || connection_.conventions().kettle)) {
      key = table.columns.begin();
    }
    if (key == table.columns.end()) {
      throw Error("sql", "table {} has no generated key to return", options_.table.sql);
    }
    return connection_.dialect().quote(key->info.name);
  }

  std::string prepare_insert(size_t rows) {
    std::vector<std::string> tuples;
    std::vector<Oid> types;
    for (size_t row = 0; row < rows; ++row) {
      std::vector<std::string> marks;
      for (const Oid type : parameter_types_) {
        types.push_back(type);
        marks.push_back(message("${}", types.size()));
      }
      tuples.push_back("(" + join(marks, ", ") + ")");
    }
    return connection_.prepare_named(insert_prefix() + join(tuples, ", ") + returning_, types);
  }

  void insert(const Range& range, ColumnBuilder& keys) override {
    if (connection_.is_redshift()) return insert_many_at_once(range);
    // A row is rejected only by an INSERT of its own, and in that statement's words.
    if (range.size() > 1 && encode(range)) {
      send_copy(range.size());
      link_.copy()->loader = nullptr;
      return link_.end_copy();
    }
    if (const std::optional<Refusal> refusal = send_inserts(range, keys))
      throw Error(refusal->error);
  }

  bool encode(const Range& range) {
    encoded_.clear();
    if (path_ == LoadPath::Inserts || range.size() == 0) return false;
    return path_ == LoadPath::BinaryCopy ? encoder_->encode_binary(range, encoded_)
                                         : encoder_->encode_text(range, encoded_);
  }

  void send_copy(size_t rows) {
    std::optional<OpenCopy>& copy = link_.copy();
    // A new loader may have the address of one that left its COPY open, but not its rows.
    if (!copy || copy->loader != this || copy->first_row + copy->rows != given_) {
      const bool binary = path_ == LoadPath::BinaryCopy;
      const std::string sql = message("COPY {} ({}) FROM STDIN{}", options_.table.sql,
                                      join(options_.columns, ", "), binary ? " WITH BINARY" : "");
      link_.sent(PQsendQuery(link_.idle(), sql.c_str()));
      const Result result = link_.next_result();
      if (PQresultStatus(result.get()) != PGRES_COPY_IN) {
        const Error error = link_.error_of(result.get());
        if (error.code() != "connection") link_.finish();
        throw Error(error);
      }
      copy = OpenCopy{this, options_.table, binary, given_};
      if (binary) link_.put_copy_data(kBinaryHeader);
    }
    copy->rows += rows;
    link_.put_copy_data(encoded_.view());
  }

  /// Sends an INSERT for each row without waiting, then reads the answers.
  std::optional<Refusal> send_inserts(const Range& range, ColumnBuilder& keys) {
    PGconn* connection = link_.idle();
    PQenterPipelineMode(connection);
    std::optional<Refusal> refusal;
    size_t end = range.first;
    for (; end < range.end; ++end) {
      try {
        values_.clear();
        values_.add_row(parameters_, range.columns, end);
      } catch (const Error& error) {
        refusal = {end, error};
        break;
      }
      if (values_.send(connection, single_insert_) != 1) throw link_.lost();
    }
    link_.sent(PQpipelineSync(connection));
    for (size_t row = range.first; row < end; ++row) {
      Value key;
      while (const Result result = link_.next_result()) {
        if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
          refusal = {row, link_.error_of(result.get())};
          if (refusal->error.code() == "connection") throw Error(refusal->error);
        } else if (options_.return_keys && PQntuples(result.get()) == 1) {
          const std::optional<int64_t> number = parse_integer(PQgetvalue(result.get(), 0, 0));
          if (number) key = Value::of_integer(*number);
        }
      }
      if (options_.return_keys) keys.append(key);
    }
    if (const std::optional<Error> error = link_.end_pipeline()) refusal = {end - 1, *error};
    return refusal;
  }

  /// Redshift takes about as long for a thousand rows as for one.
  void insert_many_at_once(const Range& range) {
    const size_t most = std::max<size_t>(1, kMostParameters / parameters_.size());
    for (size_t first = range.first; first < range.end; first += most) {
      const size_t count = std::min(most, range.end - first);
      values_.clear();
      for (size_t row = first; row < first + count; ++row) {
        values_.add_row(parameters_, range.columns, row);
      }
      const std::string name = prepare_insert(count);
      connection_.retire(name);
      link_.sent(values_.send(link_.get(), name));
      link_.finish();
    }
  }

  Connection& connection_;
  Link& link_;
  LoadPath path_;
  std::vector<Oid> parameter_types_;
  std::optional<CopyEncoder> encoder_;
  std::string returning_;
  std::string single_insert_;
  Bytes encoded_;
  BoundValues values_;
};

}  // namespace

std::unique_ptr<Loader> make_loader(Connection& connection, const LoadOptions& options,
                                    const SchemaPtr& fields) {
  if (connection.is_redshift() && options.return_keys) {
    throw Error("unsupported_option", "Redshift cannot return generated keys");
  }
  return std::make_unique<TableLoader>(connection, options, fields);
}

}  // namespace decant::db::postgres
