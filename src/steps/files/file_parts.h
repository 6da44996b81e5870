#pragma once

#include "files/charset.h"
#include "files/compression.h"
#include "files/file_system.h"
#include "files/text/row_parser.h"
#include "sdk/partitioning.h"

// Dividing input files among the tasks of a cluster.

namespace decant {

/// A whole file, or the lines in a range of its bytes.
struct FilePart {
  files::FileInfo file;
  int64_t begin = 0;
  /// -1 for the end of the file.
  int64_t end = -1;

  bool is_first() const { return begin == 0; }
  bool is_last() const { return end < 0; }

  /// In a task. Throws unless this machine has the file that the driver saw.
  void check_same() const;
  /// Where the header is: the part itself if it is the first, and otherwise the whole file.
  std::unique_ptr<files::ByteSource> open_start(files::Compression compression) const;
  std::unique_ptr<files::ByteSource> open_range() const;

  /// Of an error whose line counts from the part's start: the one to throw.
  Error located(const Error& error) const;
  /// The same for rows that a warning may point at.
  files::TextRows located(files::TextRows rows) const;
};

Error wrong_cut();

/// What one task reads.
struct TaskFiles {
  std::vector<FilePart> parts;
  /// Those that the driver found, for a step that lists none.
  std::vector<files::TextField> fields;

  static TaskFiles from_text(const std::string& text);
};

/// How text files may be cut at line ends.
struct LineCutting {
  files::Charset charset;
  std::string quote;
  /// False for a file that is packed.
  std::function<bool(const std::string& path)> is_plain;
};

/// A text for each task, in order. Without `lines`, files stay whole. The first attempt cuts at any
/// line end, the second where the count of quotes is even, and the third nowhere.
std::vector<std::string> divide_files(const std::vector<files::FileInfo>& found,
                                      const std::vector<files::TextField>& fields,
                                      const Portions& portions,
                                      const std::optional<LineCutting>& lines = {},
                                      int attempt = 0);

}  // namespace decant
