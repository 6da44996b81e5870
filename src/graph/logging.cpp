#include "graph/logging.h"

#include "base/text.h"

namespace decant::graph {
namespace {

using Kind = LogTable::Kind;

/// "-" marks a field that is off, and "=" a column with another name.
std::string field_list(Kind kind) {
  const std::string counts =
      " LINES_READ LINES_WRITTEN LINES_UPDATED LINES_INPUT LINES_OUTPUT LINES_REJECTED ERRORS ";
  const std::string run =
      "STARTDATE ENDDATE LOGDATE DEPDATE REPLAYDATE LOG_FIELD -EXECUTING_SERVER -EXECUTING_USER ";
  const std::string start = "ID_BATCH CHANNEL_ID LOG_DATE ";
  switch (kind) {
    case Kind::Transformation:
      return "ID_BATCH CHANNEL_ID TRANSNAME STATUS" + counts + run + "-CLIENT";
    case Kind::Job:
      return "ID_JOB CHANNEL_ID JOBNAME STATUS" + counts + run + "-START_JOB_ENTRY -CLIENT";
    case Kind::Step:
      return start + "TRANSNAME STEPNAME STEP_COPY" + counts + "-LOG_FIELD";
    case Kind::Entry:
      return start + "JOBNAME=TRANSNAME JOBENTRYNAME=STEPNAME" + counts +
             "RESULT NR_RESULT_ROWS NR_RESULT_FILES -LOG_FIELD -COPY_NR";
    case Kind::Channel:
      return start +
             "LOGGING_OBJECT_TYPE OBJECT_NAME OBJECT_COPY REPOSITORY_DIRECTORY FILENAME OBJECT_ID "
             "OBJECT_REVISION PARENT_CHANNEL_ID ROOT_CHANNEL_ID";
    case Kind::Performance:
      return "ID_BATCH SEQ_NR LOGDATE TRANSNAME STEPNAME STEP_COPY" + counts +
             "INPUT_BUFFER_ROWS OUTPUT_BUFFER_ROWS";
    case Kind::Metrics:
      break;
  }
  return start +
         "METRICS_DATE METRICS_CODE METRICS_DESCRIPTION METRICS_SUBJECT METRICS_TYPE METRICS_VALUE";
}

}  // namespace

std::vector<LogTable::Field> default_log_fields(Kind kind) {
  std::vector<LogTable::Field> fields;
  for (const std::string& word : split(field_list(kind), " ")) {
    const bool is_off = word.starts_with('-');
    const std::vector<std::string> names = split(word.substr(is_off ? 1 : 0), "=");
    fields.push_back({names.front(), names.back(), !is_off});
  }
  return fields;
}

std::vector<LogTable::Field> LogTable::all_fields() const {
  std::vector<Field> all = default_log_fields(kind);
  for (Field& field : all) {
    for (const Field& own : fields) {
      if (!equals_ignoring_case(own.id, field.id)) continue;
      if (!own.column.empty()) field.column = own.column;
      field.enabled = own.enabled;
      field.step = own.step;
    }
  }
  return all;
}

}  // namespace decant::graph
