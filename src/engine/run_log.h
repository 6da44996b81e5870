#pragma once

#include <thread>

#include "engine/log_table.h"
#include "engine/log_tail.h"
#include "engine/run.h"
#include "engine/surroundings.h"
#include "sdk/logged_run.h"

namespace decant {

class RunLog;

/// The job entry that runs a transformation or job, as the log tables see it.
struct LogParent {
  RunLog* job = nullptr;
  std::string channel;
  /// Left by a transformation: the rows of the steps that its log table says to count.
  Counts counted;
};

/// One copy of a step, or the last run of a job entry.
struct LoggedPart {
  std::string name;
  int copy = 0;
  Counts counts;
  int64_t errors = 0;
  bool success = false;
  uint64_t result_rows = 0;
  uint64_t result_files = 0;
  std::string log_text;
  /// A step's is made up when it is needed.
  std::string channel;
  /// What precedes a step's name in the log: the mapping that holds it, and a slash.
  std::string path;
};

/// Records one run of a transformation or job in its log tables, on connections of their own.
/// A preview or a trial only reads them.
class RunLog {
 public:
  using Parts = std::function<std::vector<LoggedPart>()>;

  /// Finds the batch number and the date range, and writes the start record. The log of the
  /// surroundings is then kept, if a table wants it.
  void begin(Surroundings& surroundings, DocumentKind kind, LogParent* parent, Timestamp started,
             std::stop_token stop);
  /// From now until `end`, another thread may ask how the parts are doing.
  void watch(Parts parts);
  /// Writes the last records, once the run has committed or rolled back. Throws if the record of
  /// the run itself cannot be written, since the next date range depends on it.
  void end(const Result& result, bool was_stopped, std::vector<LoggedPart> parts);

  const LoggedRun& run() const { return run_; }
  bool wants_text_of_parts() const { return parts_ && parts_->field("LOG_FIELD") != nullptr; }
  /// For each run of an entry.
  LogParent enter_entry(const std::string& name);

 private:
  bool is_job() const { return kind_ == DocumentKind::Job; }
  const char* batch_field() const { return is_job() ? "ID_JOB" : "ID_BATCH"; }
  /// The field by which the start record is found again; null when there is none.
  const char* key_field() const;
  bool takes_samples() const { return performance_ && document_->logging.samples_steps; }
  void start_record(const Scope& scope);
  void end_record(LogRecord record) const;
  LogRecord run_record(const std::string& status, const Counts& counts, int64_t errors) const;
  LogRecord part_record(const LoggedPart& part) const;
  Counts counted(const std::vector<LoggedPart>& parts) const;
  void add_channel(LogRecord channel);
  void keep_watch(const Parts& parts, bool has_interval, const std::stop_token& stop);
  void sample(const std::vector<LoggedPart>& parts);
  void write_parts(std::vector<LoggedPart> parts);
  /// Also drops old records. Unless it `insists`, a failure is a warning, as in Kettle.
  void write_details(const std::optional<LogTableSettings>& table,
                     const std::vector<LogRecord>& records, bool insists) const;

  const graph::Document* document_ = nullptr;
  DocumentKind kind_ = DocumentKind::Transformation;
  LogParent* parent_ = nullptr;
  Log log_;
  LogTail tail_;
  bool writes_ = false;
  bool insists_on_details_ = false;
  bool has_started_ = false;
  std::string user_;
  Timestamp started_;
  Timestamp dependency_date_;
  LoggedRun run_;
  std::string channel_;

  std::optional<LogTableSettings> own_;
  std::optional<LogTableSettings> parts_;
  std::optional<LogTableSettings> channels_;
  std::optional<LogTableSettings> performance_;
  std::optional<LogTableSettings> metrics_;

  std::mutex channels_mutex_;
  std::vector<LogRecord> channel_records_;
  std::vector<LogRecord> samples_;
  int64_t sample_number_ = 0;
  std::jthread watcher_;
};

/// Throws for a log table whose connection decant cannot use.
void check_log_tables(const Scope& scope);

}  // namespace decant
