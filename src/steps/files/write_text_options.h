#pragma once

#include "steps/files/text_options.h"

namespace decant {

struct WriteTextOptions {
  enum class LineEnd { Default, Unix, Dos, Return, None };

  struct Field {
    std::string name;
    Format format;
    std::string null_text;
  };

  Text file;
  std::string cluster;
  std::vector<Field> fields;
  bool header = true;
  bool footer = false;
  Text last_line;
  Text separator = ",";
  Text quote = "\"";
  bool quote_strings = false;
  bool quote_where_needed = true;
  bool pad = false;
  bool unformatted = false;
  LineEnd line_end = LineEnd::Default;
  Text encoding;
  files::Compression compression = files::Compression::ByName;

  bool append = false;
  bool create_folder = true;
  bool only_with_rows = false;
  bool add_to_result = false;
  std::string file_field;
  Text extension;
  bool date_in_name = false;
  bool time_in_name = false;
  std::string time_format_in_name;
  bool copy_in_name = false;
  bool partition_in_name = false;
  Text split_every;
  bool one_file = false;
};

void declare_write_text(WriteTextOptions& text, Options& options);

}  // namespace decant
