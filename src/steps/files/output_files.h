#pragma once

#include <deque>
#include <unordered_map>

#include "steps/files/write_text_options.h"

namespace decant {

/// The files that one copy of `write_text` writes: their names, and which of them are open.
class OutputFiles {
 public:
  struct File {
    std::string path;
    files::Compression compression = files::Compression::None;
    /// Inside a zip archive.
    std::string entry;
    /// Whether the header belongs before its first row.
    bool wants_header = false;
    std::unique_ptr<files::ByteSink> sink;
  };

  /// The options must outlive it. `line_end` is in the file's character set.
  OutputFiles(const WriteTextOptions& text, std::string line_end, const BindContext& context);

  /// The file for a path as the step or a row gives it, and the number of its part if the output
  /// is split. The first call for a file opens it.
  File& file(const std::string& base, std::optional<int64_t> part, StepContext& context);
  void write(File& file, std::string_view bytes, StepContext& context);
  void close(File& file);
  /// The number of a part gets zeros in front, up to so many digits.
  void pad_parts_to(int digits) { part_digits_ = digits; }
  /// What `file` would name the one file for that path.
  File name_of(const std::string& base) const { return named(base, {}); }
  /// From now on a path is the whole name of its file.
  void keep_names() { keeps_names_ = true; }
  /// In the order that they were first opened.
  std::deque<File>& all() { return files_; }

 private:
  File named(const std::string& base, std::optional<int64_t> part) const;
  void begin(File& file, StepContext& context);
  void make_room();
  void open(File& file, files::Staging::Mode mode, StepContext& context);

  const WriteTextOptions& text_;
  Conventions conventions_;
  std::string line_end_;
  std::string mark_;
  std::string extension_;
  /// The date, time and copy.
  std::string suffix_;
  int part_digits_ = 1;
  bool keeps_names_ = false;
  std::deque<File> files_;
  std::unordered_map<std::string, File*> by_path_;
  std::deque<File*> open_;
};

}  // namespace decant
