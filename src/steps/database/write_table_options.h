#pragma once

#include "steps/database/table_options.h"

namespace decant {

struct WriteTableOptions {
  struct Mapping {
    std::string column;
    std::string field;
  };
  enum class Period { Month, Day };

  TableOptions target;
  std::vector<Mapping> fields;
  bool all_fields = false;
  bool truncate = false;
  bool ignore_errors = false;
  bool batch_inserts = false;
  Text table_field;
  bool write_table_field = true;
  Text partition_field;
  Period partition_by = Period::Month;
  Text key_field;
  Text commit_size = "1000";

  bool writes_all_fields() const { return all_fields || fields.empty(); }
  bool rows_name_the_table() const { return !table_field.empty() || !partition_field.empty(); }
};

void declare_write_table(WriteTableOptions& write, Options& options);

}  // namespace decant
