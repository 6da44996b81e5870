#include "cli/capture.h"

#include <cmath>
#include <mutex>
#include <set>

#include "base/plain_file.h"
#include "values/calendar.h"

namespace decant::cli {
namespace {

std::string json_value(const Column& column, size_t row) {
  if (column.is_null(row)) return "null";
  const bool is_bare = column.type() == Type::Integer || column.type() == Type::Boolean ||
                       (column.type() == Type::Number && std::isfinite(column.number(row)));
  return is_bare ? plain_text(column, row) : json_string(plain_text(column, row));
}

std::string fields_line(const std::string& step, const Schema& schema) {
  std::vector<std::string> fields;
  for (const Field& field : schema) {
    fields.push_back(
        message(R"({{"name":{},"type":"{}"}})", json_string(field.name), type_name(field.type)));
  }
  return message("{{\"step\":{},\"fields\":[{}]}}\n", json_string(step), join(fields, ","));
}

std::string row_lines(const std::string& step, const Batch& batch) {
  std::vector<Column> columns;
  columns.reserve(batch.schema()->size());
  for (size_t i = 0; i < batch.schema()->size(); ++i) columns.push_back(column_to_show(batch, i));
  const std::string start = message(R"({{"step":{},"row":[)", json_string(step));
  std::string lines;
  for (size_t row = 0; row < batch.rows(); ++row) {
    lines += start;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (i > 0) lines += ',';
      lines += json_value(columns[i], row);
    }
    lines += "]}\n";
  }
  return lines;
}

struct Capture {
  explicit Capture(const std::string& path) : file(path) {}

  PlainFile file;
  std::mutex mutex;
  std::set<std::string> described;
};

}  // namespace

RowTap capture_to(const std::string& path) {
  return [capture = std::make_shared<Capture>(path)](const std::string& step, const Batch& batch) {
    if (batch.empty()) return;
    const std::string lines = row_lines(step, batch);
    const std::scoped_lock lock(capture->mutex);
    if (capture->described.insert(step).second)
      capture->file.write(fields_line(step, *batch.schema()));
    capture->file.write(lines);
  };
}

}  // namespace decant::cli
