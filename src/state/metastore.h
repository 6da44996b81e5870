#pragma once

#include <functional>

#include "base/log.h"
#include "state/metastore_lock.h"

namespace decant::state {

struct SavedJob {
  std::string name;
  /// Says who can read the definition: "copy".
  std::string kind;
  std::string definition;
};

/// What a run did with one table. A text is empty where it does not apply.
struct TableRun {
  std::string table;
  std::string target;
  std::string status;
  std::string mode;
  std::string cursor;
  std::string last_value_before;
  std::string last_value;
  std::string settled_value;
  std::string guarantee;
  std::string error;
  uint64_t rows = 0;
  double seconds = 0;
};

struct JobRun {
  /// From 1, for each job.
  int64_t number = 0;
  std::string started;
  /// "running", "finished", "failed", "stopped", or "killed" for one that ended without a word.
  std::string status;
  /// One that is not about a single table.
  std::string error;
  double seconds = 0;
  std::vector<TableRun> tables;
};

/// A copy of where a table stands. The target holds the true position.
struct MirroredPosition {
  std::string table;
  std::string target;
  std::string cursor;
  std::string last_value;
  std::string settled_value;
};

/// Whether a table of this name is one of a metastore's.
bool is_metastore_table(std::string_view name);

/// Saved jobs and their history, in SQLite, PostgreSQL or MySQL. Many processes may use one at
/// once. Whoever changes a job or runs it must `hold` it first.
class Metastore {
 public:
  static constexpr int64_t kRunsKept = 500;

  /// The SQLite file in $DECANT_HOME, or else in the XDG state folder. It makes that folder.
  static db::Address local();

  /// Makes its tables where they are missing. Throws "newer_format" for those of a newer decant.
  Metastore(const db::Address& address, std::stop_token stop);

  /// Waits while another process holds the job, and says so.
  std::unique_ptr<MetastoreLock> hold(const std::string& job, const Log& log);

  /// By name.
  std::vector<SavedJob> jobs();
  std::optional<SavedJob> find(const std::string& name);
  /// Throws "unknown_job".
  SavedJob job(const std::string& name);
  /// In place of any job of that name, whose history stays.
  void save(const SavedJob& job);
  void remove(const std::string& job);

  std::vector<MirroredPosition> positions(const std::string& job);
  /// In place of those with the same targets.
  void mirror(const std::string& job, const std::vector<MirroredPosition>& positions);
  void forget_positions(const std::string& job);

  /// Returns its number.
  int64_t begin_run(const std::string& job, const std::string& started);
  /// Mirrors the positions of the tables that finished, too.
  void end_run(const std::string& job, const JobRun& run);
  /// The newest runs, oldest first.
  std::vector<JobRun> history(const std::string& job, int64_t most = kRunsKept);

 private:
  using Row = std::vector<std::string>;

  void create_tables();
  std::string literal(std::string_view text) const;
  std::vector<Row> select(const std::string& sql);
  void insert(std::string_view table, const std::vector<Row>& rows);
  void erase(std::string_view table, const std::string& job, const std::string& condition = {});
  void in_transaction(const std::function<void()>& work);
  void write_positions(const std::string& job, const std::vector<MirroredPosition>& positions);

  std::stop_token stop_;
  std::unique_ptr<db::Database> database_;
};

}  // namespace decant::state
