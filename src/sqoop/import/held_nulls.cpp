#include "sqoop/import/held_nulls.h"

#include "base/cancellation.h"
#include "copy/database/row_label.h"
#include "engine/run.h"
#include "state/row_hash.h"

namespace decant::sqoop {

Rows HeldNulls::match(const Column& check_values, const Batch& encoded) {
  Rows held;
  for (size_t row = 0; row < encoded.rows(); ++row) {
    if (!check_values.is_null(row)) continue;
    if (!std::exchange(has_read_, true)) read_folder();
    if (counts_.empty()) break;
    const auto found = counts_.find(hash_of(encoded, row));
    if (found == counts_.end()) continue;
    if (--found->second == 0) counts_.erase(found);
    held.push_back(row);
  }
  return held;
}

void HeldNulls::read_folder() {
  const auto count = [&](const Batch& encoded) {
    throw_if_stopped(session_.stop);
    const Column values = encoded.column(column_);
    for (size_t row = 0; row < encoded.rows(); ++row) {
      if (format_.is_null(values, row)) ++counts_[hash_of(encoded, row)];
    }
  };
  for (const std::string& path : folder_.data_files()) {
    try {
      format_.read(path, session_.runtime.batch_rows, count);
    } catch (const Error& error) {
      // Sqoop writes files that cannot be read back, and they must not stop every later run.
      session_.warn("tool.ImportTool",
                    message("Rows with NULL in the check column are imported even if {} holds "
                            "them, since it cannot be read: {}",
                            path, error.what()));
    }
  }
}

uint64_t HeldNulls::hash_of(const Batch& encoded, size_t row) const {
  Bytes text;
  for (const Column& column : encoded.stored()) {
    if (!format_.is_null(column, row)) {
      copy::print_value(column, row, text);
      text.append(std::to_string(text.size()));
    }
    text.append('\0');
  }
  return state::hash_bytes(text.view());
}

}  // namespace decant::sqoop
