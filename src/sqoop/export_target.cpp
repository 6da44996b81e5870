#include "sqoop/export_target.h"

#include "copy/database/catalog.h"
#include "db/open_transaction.h"

namespace decant::sqoop {
namespace {

constexpr std::string_view kLogSource = "mapreduce.ExportJobBase";
/// The server may read the whole table for each join.
constexpr size_t kBatchesToJoinAtOnce = 8;

class ExportWriter final : public copy::TableWriter {
 public:
  ExportWriter(db::Database& database, const ExportRules& rules, const SchemaPtr& fields,
               const RowOrigins& origins, const Session& session)
      : database_(database), rules_(rules), origins_(origins), session_(session) {
    database.begin();
    if (rules.staging_table) vacate(*rules.staging_table);
    if (rules.validate) rows_before_ = count_rows();
    if (rules.keys.empty()) {
      db::LoadOptions options{.table = rules.table};
      for (const Field& field : *fields)
        options.columns.push_back(database.dialect().quote(field.name));
      loader_ = database.load(options, fields);
    } else {
      update_.emplace(database, db::Table(database, database.dialect(), rules.table), fields,
                      rules.keys, rules.unmatched);
    }
  }

  void write(const Batch& batch) override try {
    records_ += batch.rows();
    if (loader_) {
      loader_->write(batch);
    } else {
      gathered_.push_back(batch);
      if (gathered_.size() == kBatchesToJoinAtOnce) update_gathered();
    }
  } catch (const Error& error) {
    throw located(error);
  }

  void remove(const Batch& /*keys*/) override {
    throw Error("internal", "an export deletes no rows");
  }

  void commit(const std::string& /*position*/) override try {
    if (loader_) loader_->flush();
    if (!gathered_.empty()) update_gathered();
    if (rules_.validate) validate();
    db::commit_or_doubt(database_);
    if (update_ && update_->skipped() > 0) {
      session_.warn(kLogSource, message("Skipped {} whose key matched no row.",
                                        counted(update_->skipped(), "record")));
    }
  } catch (const Error& error) {
    throw located(error);
  }

 private:
  void update_gathered() {
    update_->write(Batch::concatenate(gathered_));
    gathered_.clear();
  }

  void vacate(const db::TableName& staging) {
    if (!copy::has_any(database_, staging.sql)) return;
    if (!rules_.clear_staging_table) {
      throw Error("target_not_empty", "The specified staging table ({}) is not empty", staging.sql)
          .help("empty it, or give --clear-staging-table");
    }
    database_.execute("DELETE FROM " + staging.sql);
  }

  int64_t count_rows() {
    return parse_integer(copy::ask(database_, "SELECT COUNT(*) FROM " + rules_.table.sql)).value();
  }

  void validate() {
    const int64_t growth = count_rows() - rows_before_;
    const std::optional<uint64_t> inserted = update_ ? update_->inserted() : records_;
    if (update_ && update_->skipped() > 0) {
      throw Error("validation", "Validation failed: {} of {} matched no row",
                  with_commas(update_->skipped()), counted(records_, "record"));
    }
    if (inserted ? std::cmp_not_equal(growth, *inserted)
                 : growth < 0 || std::cmp_greater(growth, records_)) {
      throw Error("validation", "Validation failed: the table grew by {} rows, for {} to insert",
                  growth, counted(inserted.value_or(records_), "record"));
    }
    session_.info("validation.RowCountValidator", "Data successfully validated");
  }

  /// Turns the number in "table t refused row 12: " into a file and a line.
  Error located(const Error& error) const {
    constexpr std::string_view kRefused = " refused ";
    constexpr std::string_view kRow = " refused row ";
    Diagnostic why = error.diagnostic();
    const size_t start = why.message.find(kRow);
    if (error.code() != "row_refused" || start == std::string::npos) return error;
    const size_t digits = start + kRow.size();
    const size_t end = why.message.find(':', digits);
    const auto number =
        parse_integer(replace_all(why.message.substr(digits, end - digits), ",", ""));
    if (!number) return error;
    why.message.replace(start + kRefused.size(), end - start - kRefused.size(), "a record");
    why.location = origins_.of(*number - 1);
    return Error(std::move(why));
  }

  db::Database& database_;
  const ExportRules& rules_;
  const RowOrigins& origins_;
  const Session& session_;
  std::unique_ptr<db::Loader> loader_;
  std::optional<KeyedUpdate> update_;
  std::vector<Batch> gathered_;
  int64_t rows_before_ = 0;
  uint64_t records_ = 0;
};

/// Unlike a copy's database target it never changes the table, and can update without inserting.
class ExportTarget final : public copy::Target {
 public:
  ExportTarget(db::Database& database, const ExportRules& rules, const RowOrigins& origins,
               const Session& session)
      : database_(database), rules_(rules), origins_(origins), session_(session) {}

  std::string display() const override { return database_.address().display(); }
  int most_writers() const override { return 1; }
  bool has_rows(const std::string& /*table*/) override {
    return copy::has_any(database_, rules_.table.sql);
  }
  Words parents(const std::string& /*table*/, const Words& /*tables*/) override { return {}; }
  Words changes(const copy::Load& /*load*/) override { return {}; }

  std::unique_ptr<copy::TableWriter> open(const copy::Load& load,
                                          std::stop_token /*stop*/) override {
    return std::make_unique<ExportWriter>(database_, rules_, load.shape.schema(), origins_,
                                          session_);
  }

  std::unique_ptr<copy::Source> as_source() override {
    return copy::database_source(database_.address(), {.stop = session_.stop});
  }
  state::StoredPosition position(const std::string& /*table*/,
                                 const std::string& /*key*/) override {
    throw no_position();
  }
  void move_position(const std::string& /*table*/, const state::StoredPosition& /*read*/,
                     const std::string& /*text*/) override {
    throw no_position();
  }

 private:
  static Error no_position() { return {"not_incremental", "an export has no position"}; }

  db::Database& database_;
  const ExportRules& rules_;
  const RowOrigins& origins_;
  const Session& session_;
};

}  // namespace

std::unique_ptr<copy::Target> export_target(db::Database& database, const ExportRules& rules,
                                            const RowOrigins& origins, const Session& session) {
  return std::make_unique<ExportTarget>(database, rules, origins, session);
}

}  // namespace decant::sqoop
