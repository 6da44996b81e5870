#pragma once

#include "copy/endpoint.h"
#include "files/table/raw_rows.h"
#include "files/table/type_profile.h"

namespace decant::copy {

/// The columns of a file, and how each is spelled if the file is text.
struct Layout {
  TableShape shape;
  std::vector<files::TextForm> forms;
};

/// Finds for each column of some text files the type that holds every value. In doubt it is text.
class Inference {
 public:
  Inference(CsvSettings settings, FileFormat format);

  /// The rows that follow are from this file.
  void start_file(const std::string& path, const std::string& separator);
  void add(const files::RawRows& rows);
  /// Warns of columns that an option would give a type. Throws if the header looks like data.
  Layout finish(const Log& log) const;

 private:
  CsvSettings settings_;
  FileFormat format_;
  std::string path_;
  bool has_semicolons_ = false;
  std::vector<std::string> names_;
  std::vector<files::TypeProfile> profiles_;
};

}  // namespace decant::copy
