#include "state/metastore.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "base/home.h"
#include "base/secrets.h"
#include "values/exact_conventions.h"

namespace decant::state {
namespace {

constexpr int kFormat = 1;
constexpr size_t kLongestName = 200;

constexpr std::string_view kVersion = "decant_metastore";
constexpr std::string_view kJobs = "decant_jobs";
constexpr std::string_view kPositions = "decant_job_positions";
constexpr std::string_view kRuns = "decant_job_runs";
constexpr std::string_view kRunTables = "decant_job_run_tables";

// Each begins with the column `job`. Rows are written and read in the order of these columns.
constexpr std::pair<std::string_view, std::string_view> kTables[] = {
    {kJobs, "kind TEXT, definition TEXT, PRIMARY KEY (job)"},
    {kPositions,
     "ordinal integer, source_table TEXT, target_table TEXT, cursor_column TEXT, value_last TEXT, "
     "value_settled TEXT, PRIMARY KEY (job, ordinal)"},
    {kRuns,
     "run bigint, started TEXT, status TEXT, failure TEXT, millis bigint, PRIMARY KEY (job, run)"},
    {kRunTables,
     "run bigint, ordinal integer, source_table TEXT, target_table TEXT, status TEXT, load_mode "
     "TEXT, "
     "cursor_column TEXT, value_before TEXT, value_last TEXT, value_settled TEXT, guarantee TEXT, "
     "failure TEXT, rows_copied bigint, millis bigint, PRIMARY KEY (job, run, ordinal)"},
};

int64_t number_in(const std::string& text) { return parse_integer(text).value_or(0); }
double seconds_in(const std::string& millis) {
  return static_cast<double>(number_in(millis)) / 1000;
}
std::string millis_of(double seconds) { return std::to_string(std::llround(seconds * 1000)); }

std::filesystem::path required_home() {
  if (const auto folder = home_folder()) return *folder;
  throw Error("no_home", "there is no folder for saved jobs").help("set DECANT_HOME");
}

void make_private_folder(const std::filesystem::path& folder) {
  if (std::filesystem::exists(folder)) return;
  make_private_folder(folder.parent_path());
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST)
    throw errno_error("cannot make " + folder.string(), errno);
}

/// SQLite would make a file that all may read, and it may come to hold passwords.
void make_private_file(const std::string& path) {
  const files::Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file.is_open() && errno != EEXIST) throw errno_error("cannot make " + path, errno);
}

void check_name(const std::string& name) {
  const auto is_control = [](char byte) { return byte >= 0 && byte < ' '; };
  if (name.empty() || name.size() > kLongestName || trim(name) != name ||
      std::ranges::any_of(name, is_control)) {
    throw Error("usage", "a job's name is one line of 1 to {} bytes, without blanks around it",
                kLongestName);
  }
}

std::string lock_name(const std::string& job) { return "job " + job; }

}  // namespace

bool is_metastore_table(std::string_view name) {
  return name == kVersion ||
         std::ranges::any_of(kTables, [&](const auto& table) { return table.first == name; });
}

db::Address Metastore::local() {
  const std::filesystem::path folder = required_home();
  make_private_folder(folder);
  return {.driver = db::Driver::Sqlite,
          .product = db::Product::Sqlite,
          .database = folder / "metastore.db"};
}

Metastore::Metastore(const db::Address& address, std::stop_token stop) : stop_(std::move(stop)) {
  if (address.driver == db::Driver::Odbc || address.product == db::Product::Redshift) {
    throw Error("unsupported_database", "a metastore is in SQLite, PostgreSQL or MySQL");
  }
  try {
    if (address.driver == db::Driver::Sqlite) make_private_file(address.database);
    // Without the stop, since a stopped run is still to be recorded.
    database_ = db::connect(address, {.conventions = exact_conventions()});
    const auto stored_format = [&] {
      if (!database_->table({std::string(kVersion)})) return int64_t{0};
      return number_in(select(message("SELECT MAX(format_version) FROM {}", kVersion)).at(0).at(0));
    };
    if (stored_format() == 0) {
      MetastoreLock lock(*database_, "tables");
      lock.take(stop_);
      if (stored_format() == 0) create_tables();
    }
    if (const int64_t format = stored_format(); format > kFormat) {
      throw Error("newer_format",
                  "the metastore is in format {}, and this decant reads up to format {}", format,
                  kFormat)
          .help("upgrade decant");
    }
  } catch (Error& error) {
    error.note("in the metastore " + address.display());
    throw;
  }
}

void Metastore::create_tables() {
  const bool mysql = database_->address().driver == db::Driver::MySql;
  const auto create = [&](std::string_view table, const std::string& columns) {
    database_->execute(message("CREATE TABLE IF NOT EXISTS {} ({}){}", table,
                               replace_all(columns, "TEXT", mysql ? "longtext" : "text"),
                               mysql ? " ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin" : ""));
  };
  in_transaction([&] {
    for (const auto& [table, columns] : kTables)
      create(table, message("job varchar({}) NOT NULL, {}", kLongestName, columns));
    // Last, since MySQL commits each table: one that is killed midway leaves the rest to the next.
    create(kVersion, "format_version integer PRIMARY KEY");
    insert(kVersion, {{std::to_string(kFormat)}});
  });
}

std::string Metastore::literal(std::string_view text) const {
  return database_->dialect().literal(Value::of_text(text), exact_conventions());
}

std::vector<Metastore::Row> Metastore::select(const std::string& sql) {
  std::vector<Row> rows;
  const auto reader = database_->query(sql);
  while (const std::optional<Batch> batch = reader->next()) {
    for (size_t row = 0; row < batch->rows(); ++row) {
      Row& cells = rows.emplace_back();
      for (size_t column = 0; column < batch->schema()->size(); ++column) {
        const Value value = batch->value(row, column);
        cells.push_back(value.type() == Type::Integer ? std::to_string(value.integer())
                                                      : value.text());
      }
    }
  }
  return rows;
}

void Metastore::insert(std::string_view table, const std::vector<Row>& rows) {
  std::vector<std::string> lists;
  for (Row row : rows) {
    for (std::string& cell : row) cell = literal(cell);
    lists.push_back("(" + join(row, ", ") + ")");
  }
  if (!rows.empty())
    database_->execute(message("INSERT INTO {} VALUES {}", table, join(lists, ", ")));
}

void Metastore::erase(std::string_view table, const std::string& job,
                      const std::string& condition) {
  database_->execute(message("DELETE FROM {} WHERE job = {}{}{}", table, literal(job),
                             condition.empty() ? "" : " AND ", condition));
}

void Metastore::in_transaction(const std::function<void()>& work) {
  // MySQL's gap locks would else deadlock the runs of two jobs whose names are neighbours.
  if (database_->address().driver == db::Driver::MySql)
    database_->execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
  database_->begin();
  try {
    work();
    database_->commit();
  } catch (const std::exception&) {
    database_->rollback();
    throw;
  }
}

std::unique_ptr<MetastoreLock> Metastore::hold(const std::string& job, const Log& log) {
  check_name(job);
  auto lock = std::make_unique<MetastoreLock>(*database_, lock_name(job));
  if (!lock->try_to_take()) {
    log.about(job).basic("Waiting for another run of this job to end");
    lock->take(stop_);
  }
  return lock;
}

std::vector<SavedJob> Metastore::jobs() {
  std::vector<SavedJob> jobs;
  for (const Row& row : select(message("SELECT * FROM {}", kJobs)))
    jobs.push_back({row[0], row[1], row[2]});
  std::ranges::sort(jobs, {}, &SavedJob::name);
  return jobs;
}

std::optional<SavedJob> Metastore::find(const std::string& name) {
  const std::vector<Row> rows =
      select(message("SELECT * FROM {} WHERE job = {}", kJobs, literal(name)));
  if (rows.empty()) return std::nullopt;
  return SavedJob{rows[0][0], rows[0][1], rows[0][2]};
}

SavedJob Metastore::job(const std::string& name) {
  if (const std::optional<SavedJob> found = find(name)) return *found;
  std::vector<std::string> names;
  for (const SavedJob& each : jobs()) names.push_back(each.name);
  throw Error("unknown_job", "there is no saved job {} in {}", quoted_value(name),
              database_->address().display())
      .help(did_you_mean(name, names))
      .help("`decant saved list` lists them");
}

void Metastore::save(const SavedJob& job) {
  in_transaction([&] {
    erase(kJobs, job.name);
    insert(kJobs, {{job.name, job.kind, job.definition}});
  });
}

void Metastore::remove(const std::string& job) {
  in_transaction([&] {
    for (const auto& [table, columns] : kTables) erase(table, job);
  });
}

std::vector<MirroredPosition> Metastore::positions(const std::string& job) {
  std::vector<MirroredPosition> positions;
  for (const Row& row : select(
           message("SELECT * FROM {} WHERE job = {} ORDER BY ordinal", kPositions, literal(job)))) {
    positions.push_back({row[2], row[3], row[4], row[5], row[6]});
  }
  return positions;
}

void Metastore::write_positions(const std::string& job,
                                const std::vector<MirroredPosition>& positions) {
  std::map<std::string, MirroredPosition> by_target;
  for (const MirroredPosition& position : this->positions(job))
    by_target[position.target] = position;
  for (const MirroredPosition& position : positions) by_target[position.target] = position;
  std::vector<Row> rows;
  rows.reserve(by_target.size());
  for (const auto& [target, each] : by_target) {
    rows.push_back({job, std::to_string(rows.size()), each.table, target, each.cursor,
                    each.last_value, each.settled_value});
  }
  forget_positions(job);
  insert(kPositions, rows);
}

void Metastore::mirror(const std::string& job, const std::vector<MirroredPosition>& positions) {
  in_transaction([&] { write_positions(job, positions); });
}

void Metastore::forget_positions(const std::string& job) { erase(kPositions, job); }

int64_t Metastore::begin_run(const std::string& job, const std::string& started) {
  const std::string name = literal(job);
  const int64_t number =
      1 +
      number_in(select(message("SELECT MAX(run) FROM {} WHERE job = {}", kRuns, name)).at(0).at(0));
  in_transaction([&] {
    database_->execute(message(
        "UPDATE {} SET status = 'killed' WHERE job = {} AND status = 'running'", kRuns, name));
    for (const std::string_view table : {kRuns, kRunTables})
      erase(table, job, message("run <= {}", number - kRunsKept));
    insert(kRuns, {{job, std::to_string(number), started, "running", "", "0"}});
  });
  return number;
}

void Metastore::end_run(const std::string& job, const JobRun& run) {
  const std::string number = std::to_string(run.number);
  std::vector<Row> rows;
  std::vector<MirroredPosition> positions;
  for (const TableRun& each : run.tables) {
    rows.push_back({job, number, std::to_string(rows.size()), each.table, each.target, each.status,
                    each.mode, each.cursor, each.last_value_before, each.last_value,
                    each.settled_value, each.guarantee, without_secrets(each.error),
                    std::to_string(each.rows), millis_of(each.seconds)});
    if (each.status == "finished")
      positions.push_back(
          {each.table, each.target, each.cursor, each.last_value, each.settled_value});
  }
  in_transaction([&] {
    erase(kRuns, job, "run = " + number);
    insert(kRuns, {{job, number, run.started, run.status, without_secrets(run.error),
                    millis_of(run.seconds)}});
    insert(kRunTables, rows);
    write_positions(job, positions);
  });
}

std::vector<JobRun> Metastore::history(const std::string& job, int64_t most) {
  MetastoreLock lock(*database_, lock_name(job));
  const bool is_idle = lock.try_to_take();
  std::map<int64_t, JobRun> runs;
  for (const Row& row : select(message("SELECT * FROM {} WHERE job = {} ORDER BY run DESC LIMIT {}",
                                       kRuns, literal(job), most))) {
    const std::string status = row[3] == "running" && is_idle ? "killed" : row[3];
    runs[number_in(row[1])] = {number_in(row[1]), row[2], status, row[4], seconds_in(row[5])};
  }
  if (runs.empty()) return {};
  for (const Row& row : select(message(
           "SELECT * FROM {} WHERE job = {} AND run BETWEEN {} AND {} ORDER BY run, ordinal",
           kRunTables, literal(job), runs.begin()->first, runs.rbegin()->first))) {
    runs[number_in(row[1])].tables.push_back(
        {row[3], row[4], row[5], row[6], row[7], row[8], row[9], row[10], row[11], row[12],
         static_cast<uint64_t>(number_in(row[13])), seconds_in(row[14])});
  }
  std::vector<JobRun> history;
  history.reserve(runs.size());
  for (auto& [number, run] : runs) history.push_back(std::move(run));
  return history;
}

}  // namespace decant::state
